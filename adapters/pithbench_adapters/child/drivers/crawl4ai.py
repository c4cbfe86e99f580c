"""Crawl4AI's pruned Markdown, by the steps that follow its fetch. No browser starts."""

import asyncio
import os
import sys
from importlib import import_module

from ..driver import Driver, Output, Page, PageFailure, Setup, SetupError, from_output
from ..options import check_options, keyword_defaults

# How the text starts that it returns in place of raising.
FAILURE = "Error generating fit markdown"
FOR_MARKDOWN = {"preserve_tags": ["pre", "code", "table"]}


def load(setup: Setup) -> Driver:
    if sys.prefix != sys.base_prefix:  # On import it makes folders, by default in the user's home.
        os.environ.setdefault("CRAWL4_AI_BASE_DIRECTORY", sys.prefix)
    crawl4ai = import_module("crawl4ai")
    filters = import_module("crawl4ai.content_filter_strategy")
    strategies = import_module("crawl4ai.async_crawler_strategy")

    defaults = keyword_defaults(filters.PruningContentFilter.__init__)
    check_options(setup.options, defaults)
    for name in ("preserve_classes", "preserve_tags"):
        if not isinstance(setup.options.get(name), list | None):  # It would take each letter.
            raise SetupError(f'option {name} takes a list, as in {name}=["one","two"]')
    added = FOR_MARKDOWN if setup.markdown and FOR_MARKDOWN.keys() <= defaults.keys() else {}
    options = {name: value for name, value in (added | setup.options).items() if value is not None}
    # Its README's choice is the same pruning on a faster parser, but that one takes fewer options.
    pruning = getattr(filters, "PruningContentFilterLXML", filters.PruningContentFilter)
    if options.keys() - keyword_defaults(pruning.__init__).keys():
        pruning = filters.PruningContentFilter
    generator = crawl4ai.DefaultMarkdownGenerator(content_filter=pruning(**options))
    config = crawl4ai.CrawlerRunConfig(markdown_generator=generator, verbose=False)
    crawler = crawl4ai.AsyncWebCrawler(
        crawler_strategy=strategies.AsyncHTTPCrawlerStrategy(),
        config=crawl4ai.BrowserConfig(verbose=False),
    )
    loop = asyncio.new_event_loop()

    def extract(page: Page) -> Output:
        steps = crawler.aprocess_html(page.url or "", page.html, None, config, None, None, False)
        result = loop.run_until_complete(steps)
        markdown, about = result.markdown.fit_markdown, result.metadata or {}
        if markdown.startswith(FAILURE):
            raise PageFailure(markdown)
        date = about.get("article:published_time")
        return Output(markdown, title=about.get("title"), author=about.get("author"), date=date)

    return Driver(extract, from_output, gives="markdown", added_options=added)
