"""Our port of Readability.js, with or without repairs."""

from pathlib import Path

import pithbench_readability as port
from pithbench_readability.options import PREDICTOR_OPTION_NAMES

from ..driver import Driver, Output, Page, PageFailure, Setup, from_output
from ..options import check_options


def load(setup: Setup) -> Driver:
    check_options(setup.options, dict.fromkeys([*port.OPTION_NAMES, *PREDICTOR_OPTION_NAMES]))
    parse_options, predictor_options = (
        {name: value for name, value in setup.options.items() if name in names}
        for names in (port.OPTION_NAMES, PREDICTOR_OPTION_NAMES)
    )

    def extract(page: Page) -> Output:
        try:
            article = port.parse(page.html, page.url, **parse_options)
        except port.LimitError as error:
            raise PageFailure(str(error), "limit") from None
        if article is None:
            return Output(None)
        text = article.markdown if setup.markdown else article.text_content
        return Output(text, title=article.title, author=article.byline, date=article.published_time)

    return Driver(
        extract,
        metadata=from_output,
        gives="markdown" if setup.markdown else "text",
        readerable=lambda page: port.is_probably_readerable(page.html, **predictor_options),
        sources=list(Path(port.__file__).parent.rglob("*.py")),
    )
