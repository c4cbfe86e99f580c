"""Resiliparse's plain-text extraction."""

from resiliparse.extract.html2text import extract_plain_text

from ..driver import Driver, Output, Setup
from ..options import check_options, keyword_defaults

FOR_MARKDOWN = {"preserve_formatting": "minimal_html", "links": True}


def load(setup: Setup) -> Driver:
    # One option takes a flag or a word.
    check_options(setup.options, keyword_defaults(extract_plain_text) | {"preserve_formatting": ""})
    added = FOR_MARKDOWN if setup.markdown else {}
    options = added | setup.options
    is_html = setup.markdown and options["preserve_formatting"] == "minimal_html"
    return Driver(
        lambda page: Output(extract_plain_text(page.html, **options)),
        gives="html" if is_html else "text",
        added_options=added,
    )
