"""magic-html."""

from magic_html import GeneralExtractor

from ..driver import Driver, Output, Page, Setup, SetupError, from_output
from ..options import advice, check_options

# It takes any other word for "article".
HTML_TYPES = dict.fromkeys(("article", "forum", "weixin"))


def load(setup: Setup) -> Driver:
    check_options(setup.options, {"html_type": ""})
    if (wanted := str(setup.options.get("html_type", "article"))) not in HTML_TYPES:
        raise SetupError(f"unknown html_type {wanted!r}: {advice(wanted, HTML_TYPES)}")
    extractor = GeneralExtractor()

    def extract(page: Page) -> Output:
        found = extractor.extract(page.html, base_url=page.url or "", **setup.options)
        return Output(found["html"], title=found["title"])

    return Driver(extract, from_output, gives="html")
