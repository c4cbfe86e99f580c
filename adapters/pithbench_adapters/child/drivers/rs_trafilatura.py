"""rs-trafilatura, through its Python package."""

from html import escape

import rs_trafilatura

from ..driver import Driver, Form, Output, Page, Setup, from_output
from ..links import with_absolute_links
from ..options import check_options, keyword_defaults

FOR_MARKDOWN = {"include_links": True, "include_tables": True}


def load(setup: Setup) -> Driver:
    check_options(setup.options, keyword_defaults(rs_trafilatura.extract, "url"))
    added = FOR_MARKDOWN if setup.markdown else {}
    options = added | setup.options
    # Its own Markdown loses text that its HTML keeps.
    gives: Form = "html" if setup.markdown else "text"
    if options.get("output_markdown"):
        gives = "markdown"

    def extract(page: Page) -> Output:
        found = rs_trafilatura.extract(page.html, url=page.url, **options)
        text = found.main_content
        # Its fallbacks find text alone, and its own integrations then return that.
        if gives == "html":
            text = found.content_html or _as_html(text)
        elif gives == "markdown" and found.content_markdown:
            text = with_absolute_links(found.content_markdown, page)
        return Output(text, title=found.title, author=found.author, date=found.date)

    return Driver(extract, from_output, gives=gives, added_options=added)


def _as_html(text: str) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())
