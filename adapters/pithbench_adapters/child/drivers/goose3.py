"""goose3."""

from goose3 import Configuration, Goose

from ..driver import Driver, Output, Page, Setup, from_output
from ..options import check_options

# The settings that bear on the text. The rest are for fetching, which stays off.
SETTINGS = (
    "keep_footnotes",
    "parse_headers",
    "parse_lists",
    "parser_class",
    "pretty_lists",
    "target_language",
    "use_meta_language",
)


def load(setup: Setup) -> Driver:
    config = Configuration()
    defaults = {name: getattr(config, name) for name in SETTINGS if hasattr(config, name)}
    check_options(setup.options, defaults)
    goose = Goose(setup.options)

    def extract(page: Page) -> Output:
        article = goose.extract(raw_html=page.html)
        return Output(article.cleaned_text, title=article.title, author="; ".join(article.authors))

    return Driver(extract, metadata=from_output)
