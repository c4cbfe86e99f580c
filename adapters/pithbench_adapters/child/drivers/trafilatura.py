"""trafilatura, from release 0.5 on."""

from typing import Any

import trafilatura
from trafilatura.metadata import extract_metadata

from ..driver import Driver, Form, Metadata, Output, Page, Setup
from ..options import check_options, keyword_defaults

FOR_MARKDOWN = ("include_formatting", "include_links", "include_tables")
# With any of these, its "txt" is Markdown too.
MARKUP_OPTIONS = ("include_formatting", "include_images", "include_links")


def load(setup: Setup) -> Driver:
    defaults = keyword_defaults(trafilatura.extract, "url")
    check_options(setup.options, defaults)
    added: dict[str, Any] = {}
    if setup.markdown:
        added = {name: True for name in FOR_MARKDOWN if name in defaults}
        if "markdown" in (trafilatura.extract.__doc__ or ""):  # A format from release 1.9 on.
            added["output_format"] = "markdown"
    options = added | setup.options

    def extract(page: Page) -> Output:
        return Output(trafilatura.extract(page.html, url=page.url, **options))

    return Driver(extract, _metadata, gives=_form(options, setup.markdown), added_options=added)


def _form(options: dict[str, Any], markdown_run: bool) -> Form:
    chosen = options.get("output_format", "txt")
    if chosen == "markdown" or (chosen == "txt" and any(map(options.get, MARKUP_OPTIONS))):
        return "markdown"
    return "html" if chosen == "html" and markdown_run else "text"


def _metadata(page: Page, output: Output) -> Metadata:
    found: object = extract_metadata(page.html, page.url)
    if isinstance(found, dict):  # Early releases.
        return found["title"], found["author"], found["date"]
    title, author, date = (getattr(found, name, None) for name in ("title", "author", "date"))
    return title, author, date
