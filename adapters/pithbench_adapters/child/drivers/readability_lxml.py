"""readability-lxml."""

from readability import Document

from ..driver import Driver, Metadata, Output, Page, Setup
from ..options import check_options, keyword_defaults

# What it returns where it finds none.
PLACEHOLDERS = ("[no-title]", "[no-author]")


def load(setup: Setup) -> Driver:
    check_options(setup.options, keyword_defaults(Document, "url"))

    # It would use the URL only to rewrite links, which the shared converter does.
    def extract(page: Page) -> Output:
        return Output(Document(page.html, **setup.options).summary(html_partial=True))

    return Driver(extract, metadata=_metadata, gives="html")


def _metadata(page: Page, output: Output) -> Metadata:
    document = Document(page.html)
    found = document.short_title(), document.author() if hasattr(document, "author") else None
    title, author = (None if value in PLACEHOLDERS else value for value in found)
    return title, author, None
