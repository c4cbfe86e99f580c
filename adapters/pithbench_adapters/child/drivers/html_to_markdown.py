"""html-to-markdown, which converts the whole page but for its navigation and forms."""

from dataclasses import asdict

from html_to_markdown import ConversionOptions, convert

from ..driver import Driver, Metadata, Output, Page, Setup
from ..options import check_options


def load(setup: Setup) -> Driver:
    defaults = asdict(ConversionOptions())
    for name in ("base_url", "output_format", "preprocessing", "visitor"):
        defaults.pop(name, None)
    check_options(setup.options, defaults)

    def extract(page: Page) -> Output:
        options = ConversionOptions(base_url=page.url, **setup.options)
        return Output(convert(page.html, options).content)

    return Driver(extract, _metadata, gives="markdown")


def _metadata(page: Page, output: Output) -> Metadata:
    found = convert(page.html).metadata.document
    return found.title, found.author, found.meta_tags.get("article-published_time")
