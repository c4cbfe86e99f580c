"""trafilatura, from release 0.5 on."""

import trafilatura
from trafilatura.metadata import extract_metadata

from ..driver import Driver, Metadata, Output, Page, Setup
from ..options import check_options, keyword_defaults


def load(setup: Setup) -> Driver:
    check_options(setup.options, keyword_defaults(trafilatura.extract, "url"))

    def extract(page: Page) -> Output:
        return Output(trafilatura.extract(page.html, url=page.url, **setup.options))

    return Driver(extract, metadata=_metadata)


def _metadata(page: Page, output: Output) -> Metadata:
    found: object = extract_metadata(page.html, page.url)
    if isinstance(found, dict):  # Early releases.
        return found["title"], found["author"]
    return getattr(found, "title", None), getattr(found, "author", None)
