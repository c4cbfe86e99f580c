"""rs-trafilatura, through its Python package."""

import rs_trafilatura

from ..driver import Driver, Output, Page, Setup, from_output
from ..links import with_absolute_links
from ..options import check_options, keyword_defaults

FOR_MARKDOWN = {"output_markdown": True, "include_links": True, "include_tables": True}


def load(setup: Setup) -> Driver:
    check_options(setup.options, keyword_defaults(rs_trafilatura.extract, "url"))
    added = FOR_MARKDOWN if setup.markdown else {}
    options = added | setup.options
    markdown = options.get("output_markdown")

    def extract(page: Page) -> Output:
        found = rs_trafilatura.extract(page.html, url=page.url, **options)
        text = found.main_content
        # Its fallbacks find text alone, and its own integrations then return that.
        if markdown and found.content_markdown:
            text = with_absolute_links(found.content_markdown, page)
        return Output(text, title=found.title, author=found.author, date=found.date)

    return Driver(
        extract, from_output, gives="markdown" if markdown else "text", added_options=added
    )
