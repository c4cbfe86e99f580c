"""ChromeRAG, with the model that it ships."""

from dataclasses import asdict

from chromerag import ChromeRAG, PipelineConfig

from ..driver import Driver, Metadata, Output, Page, Setup
from ..links import with_absolute_links
from ..options import check_options

FOR_MARKDOWN = {"include_links": True}


def load(setup: Setup) -> Driver:
    defaults = asdict(PipelineConfig())
    # The preset `content_priority` sets this one, with the thresholds that go with it.
    del defaults["strictness"]
    check_options(setup.options, defaults)
    added = FOR_MARKDOWN if setup.markdown else {}
    options = added | setup.options
    if priority := options.pop("content_priority", None):
        config = PipelineConfig.from_priority(priority, **options)
    else:
        config = PipelineConfig(**options)
    extractor = ChromeRAG(config=config)

    def extract(page: Page) -> Output:
        markdown = extractor.extract(page.html, url=page.url).markdown
        return Output(with_absolute_links(markdown, page))

    return Driver(extract, _metadata, gives="markdown", added_options=added)


def _metadata(page: Page, output: Output) -> Metadata:
    found = ChromeRAG().extract(page.html, url=page.url).front_matter
    return found.get("title"), found.get("author"), found.get("lastUpdated")
