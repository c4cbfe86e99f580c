"""Resiliparse's plain-text extraction."""

from resiliparse.extract.html2text import extract_plain_text

from ..driver import Driver, Output, Setup
from ..options import check_options, keyword_defaults


def load(setup: Setup) -> Driver:
    check_options(setup.options, keyword_defaults(extract_plain_text))
    return Driver(lambda page: Output(extract_plain_text(page.html, **setup.options)))
