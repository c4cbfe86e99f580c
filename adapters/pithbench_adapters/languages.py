"""A language as people tag pages with it, and as extractors want to be told it."""

from functools import cache, lru_cache
from typing import NamedTuple

# Codes that stand for "several", "none" and "unknown".
_NO_LANGUAGE = ("mul", "root", "und", "zxx")


class Language(NamedTuple):
    #: ISO 639-1, where the language has such a code.
    code: str
    #: In English.
    name: str


@lru_cache(maxsize=1024)
def find_language(tag: str | None) -> Language | None:
    """From `de`, `de-AT`, `deu`, `German` and the like, in any letter case."""
    if not tag:
        return None
    known = _known()
    folded = tag.strip().casefold()
    return known.get(folded) or known.get(folded.replace("_", "-").partition("-")[0])


@cache
def _known() -> dict[str, Language]:
    from babel import Locale
    from babel.core import get_global

    by_code = {
        code: Language(code, name)
        for code, name in Locale("en").languages.items()
        if "_" not in code and code not in _NO_LANGUAGE
    }
    aliases = {
        alias: by_code[code]
        for alias, locale in get_global("language_aliases").items()
        if (code := locale.partition("_")[0]) in by_code
    }
    return {each.name.casefold(): each for each in by_code.values()} | aliases | by_code
