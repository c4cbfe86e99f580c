"""turbohtml's main-content mode."""

from functools import partial

import turbohtml

from ..driver import Driver, Metadata, Output, Page, Setup
from ..links import absolute
from ..options import check_options


def load(setup: Setup) -> Driver:
    check_options(setup.options, {})
    if setup.markdown:
        return Driver(_markdown, _metadata, gives="markdown")
    return Driver(lambda page: Output(turbohtml.parse(page.html).main_text()), _metadata)


def _markdown(page: Page) -> Output:
    document = turbohtml.parse(page.html)
    content = document.main_content()
    if content is None:
        return Output(None)
    if base := document.base_url(page.url or ""):
        content.rewrite_links(partial(absolute, base))
    return Output(content.to_markdown())


def _metadata(page: Page, output: Output) -> Metadata:
    article = turbohtml.parse(page.html).article()
    return article.title, article.byline, article.date
