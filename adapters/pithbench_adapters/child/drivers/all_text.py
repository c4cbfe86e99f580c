"""The whole page through the shared converter: what an extractor has to improve on."""

from ..converters import html_to_text
from ..driver import Driver, Output, Page, PageFailure, Setup
from ..options import check_options


def load(setup: Setup) -> Driver:
    check_options(setup.options, {})
    if not setup.markdown:
        return Driver(lambda page: Output(html_to_text(page.html)))

    # The very writer that our own extractors have, so that none of them leads by its writer.
    from pithbench_readability import LimitError
    from pithbench_readability.markdown.writer import page_to_markdown

    def extract(page: Page) -> Output:
        try:
            return Output(page_to_markdown(page.html, page.url))
        except LimitError as error:
            raise PageFailure(str(error), "limit") from None

    return Driver(extract, gives="markdown")
