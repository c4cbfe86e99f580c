"""jusText, which must be told the language of each page by a stoplist."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import justext

from ..driver import Driver, Output, Page, Setup, SetupError
from ..options import advice, check_options, keyword_defaults

# jusText's documented mode for a language that it has no list for, such as Chinese.
LANGUAGE_INDEPENDENT = {"stopwords_low": 0, "stopwords_high": 0}
# Half of the share of stop words that jusText expects of running text.
MIN_STOPLIST_COVERAGE = 0.15
NO_STOPLIST: frozenset[str] = frozenset()
# The lists that do not go by the language's English name.
LIST_NAMES = {
    "bn": "bengali",
    "fil": "tagalog",
    "ht": "haitian",
    "nb": "norwegian_bokmal",
    "nn": "norwegian_nynorsk",
    "no": "norwegian_bokmal",
}


def load(setup: Setup) -> Driver:
    check_options(setup.options, keyword_defaults(justext.justext))
    options = dict(setup.options)
    wanted = str(options.pop("stoplist")).lower()
    built_in = {name.lower(): justext.get_stoplist(name) for name in justext.get_stoplists()}
    stoplists: dict[str, frozenset[str]] = dict(sorted(built_in.items())) | {"none": NO_STOPLIST}
    if wanted != "auto" and wanted not in stoplists:
        raise SetupError(f"unknown stoplist {wanted!r}: {advice(wanted, stoplists)}")

    @lru_cache(maxsize=1)
    def stoplist_for(page: Page) -> frozenset[str]:
        if wanted != "auto":
            return stoplists[wanted]
        if not page.language:
            return _best_stoplist(page.html, stoplists.values())
        told = stoplists.get(_list_name(page))
        return _best_stoplist(page.html, [told]) if told else NO_STOPLIST

    def extract(page: Page) -> Output:
        stoplist = stoplist_for(page)
        settings = options if stoplist else LANGUAGE_INDEPENDENT | options
        paragraphs = justext.justext(page.html, stoplist, **settings)
        return Output("\n".join(each.text for each in paragraphs if not each.is_boilerplate))

    return Driver(extract, before=stoplist_for, takes_language=wanted == "auto")


def _best_stoplist(html: str, stoplists: Iterable[frozenset[str]]) -> frozenset[str]:
    """The list that covers most words of the prose. With one that covers few, nothing is kept."""
    paragraphs = justext.justext(html, NO_STOPLIST, **LANGUAGE_INDEPENDENT)
    prose = [each for each in paragraphs if not each.is_boilerplate] or paragraphs
    words = Counter(word for each in prose for word in each.text.lower().split())
    vocabulary = set(words)

    def covered(stoplist: frozenset[str]) -> int:
        return sum(words[word] for word in stoplist & vocabulary)

    best = max(stoplists, key=covered)
    return best if covered(best) >= MIN_STOPLIST_COVERAGE * words.total() else NO_STOPLIST


def _list_name(page: Page) -> str:
    name = (page.language_name or "").lower().replace(" ", "_")
    return LIST_NAMES.get(page.language or "", name)
