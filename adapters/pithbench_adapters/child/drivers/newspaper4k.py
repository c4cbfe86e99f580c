"""newspaper4k."""

import contextlib

from newspaper import Article, Config

from ..driver import Driver, Output, Page, Setup, from_output
from ..options import check_options

# The settings that bear on the text and metadata. The rest are for fetching, which stays off.
SETTINGS = ("language", "max_authors", "max_text", "max_title")
# It cannot do without a URL.
PLACEHOLDER_URL = "https://page.invalid/"


def load(setup: Setup) -> Driver:
    config = Config()
    defaults = {name: getattr(config, name) for name in SETTINGS if hasattr(config, name)}
    check_options(setup.options, defaults)
    with contextlib.suppress(ImportError):
        _tokenize_without_download()

    def extract(page: Page) -> Output:
        # Each article makes a new configuration: a shared one would keep a page's language.
        article = Article(page.url or PLACEHOLDER_URL, fetch_images=False, **setup.options)
        article.download(input_html=page.html, ignore_read_more=True)
        article.parse()
        return Output(
            article.article_html if setup.markdown else article.text,
            title=article.title,
            author="; ".join(article.authors),
            date=article.publish_date,
        )

    return Driver(extract, metadata=from_output, gives="html" if setup.markdown else "text")


def _tokenize_without_download() -> None:
    """For Korean it calls NLTK's `word_tokenize`, which raises unless a model was downloaded.

    The model only finds the ends of English sentences, so an untrained one serves as well.
    """
    import nltk

    sentences, words = nltk.PunktSentenceTokenizer(), nltk.NLTKWordTokenizer()
    nltk.word_tokenize = lambda text: [
        word for sentence in sentences.tokenize(text) for word in words.tokenize(sentence)
    ]
