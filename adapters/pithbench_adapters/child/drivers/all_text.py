"""The whole page through the shared converter: what an extractor has to improve on."""

from ..converters import html_to_markdown, html_to_text
from ..driver import Driver, Output, Setup
from ..options import check_options


def load(setup: Setup) -> Driver:
    check_options(setup.options, {})
    if setup.markdown:
        return Driver(lambda page: Output(html_to_markdown(page.html, page.url)), gives="markdown")
    return Driver(lambda page: Output(html_to_text(page.html)))
