"""goose3."""

from goose3 import Configuration, Goose, text

from ..driver import Driver, Output, Page, Setup, SetupError, from_output
from ..options import advice, check_options

# The settings that bear on the text. The rest are for fetching, which stays off.
SETTINGS = (
    "keep_footnotes",
    "parse_headers",
    "parse_lists",
    "parser_class",
    "pretty_lists",
    "stopwords_class",
    "target_language",
    "use_meta_language",
)


def load(setup: Setup) -> Driver:
    config = Configuration()
    defaults = {name: getattr(config, name) for name in SETTINGS if hasattr(config, name)}
    check_options(setup.options, defaults)
    options = dict(setup.options)
    if "stopwords_class" in options:
        options["stopwords_class"] = _stopwords_class(str(options["stopwords_class"]))
    goose = Goose(options)

    def extract(page: Page) -> Output:
        article = goose.extract(raw_html=page.html)
        content = article.top_node_raw_html if setup.markdown else article.cleaned_text
        author = "; ".join(article.authors)
        return Output(content, title=article.title, author=author, date=article.publish_date)

    return Driver(extract, metadata=from_output, gives="html" if setup.markdown else "text")


def _stopwords_class(name: str) -> object:
    known = {kind.__name__: kind for kind in (text.StopWords, *text.StopWords.__subclasses__())}
    if name not in known:
        raise SetupError(f"unknown stopwords_class {name!r}: {advice(name, known)}")
    return known[name]
