"""newspaper4k."""

import contextlib
from functools import cache

from newspaper import Article, Config
from newspaper.text import StopWords

from ..driver import Driver, Output, Page, Setup, from_output
from ..options import check_options

# The settings that bear on the text and metadata. The rest are for fetching, which stays off.
SETTINGS = ("clean_article_html", "language", "max_authors", "max_text", "max_title")
# It cannot do without a URL.
PLACEHOLDER_URL = "https://page.invalid/"


def load(setup: Setup) -> Driver:
    config = Config()
    defaults = {name: getattr(config, name) for name in SETTINGS if hasattr(config, name)}
    check_options(setup.options, defaults)
    # Its clean-up for display takes out tables, among other tags.
    added = {"clean_article_html": False} if setup.markdown else {}
    with contextlib.suppress(ImportError):
        _tokenize_without_download()

    def extract(page: Page) -> Output:
        # Each article makes a new configuration: a shared one would keep a page's language.
        options = _told(page.language) | added | setup.options
        article = Article(page.url or PLACEHOLDER_URL, fetch_images=False, **options)
        article.download(input_html=page.html, ignore_read_more=True)
        article.parse()
        return Output(
            article.article_html if setup.markdown else article.text,
            title=article.title,
            author="; ".join(article.authors),
            date=article.publish_date,
        )

    return Driver(
        extract,
        metadata=from_output,
        before=lambda page: _told(page.language),
        gives="html" if setup.markdown else "text",
        added_options=added,
        takes_language="language" not in setup.options,
    )


@cache
def _told(language: str | None) -> dict[str, str]:
    """A language that it has no stop words or tokenizer for is left to its own guess."""
    if not language or len(language) != 2:
        return {}
    try:
        StopWords(language).get_stopword_count("A word.")  # It loads its dictionary, off the clock.
    except (ImportError, FileNotFoundError):
        return {}
    return {"language": language}


def _tokenize_without_download() -> None:
    """For Korean it calls NLTK's `word_tokenize`, which raises unless a model was downloaded.

    The model only finds the ends of English sentences, so an untrained one serves as well.
    """
    import nltk

    sentences, words = nltk.PunktSentenceTokenizer(), nltk.NLTKWordTokenizer()
    nltk.word_tokenize = lambda text: [
        word for sentence in sentences.tokenize(text) for word in words.tokenize(sentence)
    ]
