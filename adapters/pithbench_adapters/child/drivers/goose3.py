"""goose3."""

from functools import cache
from pathlib import Path
from typing import Any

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
LANGUAGE_SETTINGS = {"stopwords_class", "target_language", "use_meta_language"}
SPLITTERS = {
    "ar": "StopWordsArabic",
    "ja": "StopWordsJapanese",
    "ko": "StopWordsKorean",
    "zh": "StopWordsChinese",
}


def load(setup: Setup) -> Driver:
    config = Configuration()
    defaults = {name: getattr(config, name) for name in SETTINGS if hasattr(config, name)}
    check_options(setup.options, defaults)
    options = dict(setup.options)
    if "stopwords_class" in options:
        options["stopwords_class"] = _stopwords_class(str(options["stopwords_class"]))
    takes_language = not options.keys() & LANGUAGE_SETTINGS

    @cache
    def goose_for(language: str | None) -> Any:
        return Goose(options | _told(language))

    def extract(page: Page) -> Output:
        article = goose_for(page.language).extract(raw_html=page.html)
        content = article.top_node_raw_html if setup.markdown else article.cleaned_text
        author = "; ".join(article.authors)
        return Output(content, title=article.title, author=author, date=article.publish_date)

    return Driver(
        extract,
        metadata=from_output,
        before=lambda page: goose_for(page.language),
        gives="html" if setup.markdown else "text",
        takes_language=takes_language,
    )


def _told(language: str | None) -> dict[str, Any]:
    """A language that it has no stop words for is left to its own guess."""
    if not (Path(text.__file__).parent / f"resources/text/stopwords-{language}.txt").is_file():
        return {}
    splitter = getattr(text, SPLITTERS.get(language or "", ""), text.StopWords)
    splitter(language).get_stopword_count("A word.")  # It loads its dictionary, off the clock.
    return {"target_language": language, "use_meta_language": False, "stopwords_class": splitter}


def _stopwords_class(name: str) -> object:
    known = {kind.__name__: kind for kind in (text.StopWords, *text.StopWords.__subclasses__())}
    if name not in known:
        raise SetupError(f"unknown stopwords_class {name!r}: {advice(name, known)}")
    return known[name]
