"""The language of a code listing, as highlighters state it."""

import re
from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.source import nearest

_NAME: Final = r"([A-Za-z][\w+#.-]{0,30})"
_LANGUAGE_CLASS: Final = re.compile(
    r"(?:\A|\s)(?:(?:language|lang|highlight-source|highlight-text|highlight|mw-highlight-lang|src"
    rf"|enlighter-l|gatsby-code|prism-language)-|(?:brush|lang):\s*|sourceCode\s+(?:numberSource\s+)?){_NAME}"
)
_LANGUAGE_ATTRIBUTES: Final = (
    "data-language", "data-lang", "data-code-language", "data-code-lang", "data-enlighter-language",
    "data-tagsearch-lang", "language", "lang",
)  # fmt: skip
# Some highlighters give the language as a class with no prefix.
KNOWN_LANGUAGES: Final = frozenset(
    "bash c clojure console cpp csharp css dart diff dockerfile elixir erlang go haskell html ini "  # noqa: SIM905
    "java javascript js json julia kotlin latex lisp lua makefile markdown matlab perl php "
    "powershell py python r ruby rust scala sh shell sql swift toml ts typescript xml yaml".split()
)
_NO_LANGUAGE: Final = frozenset({
    "none", "default", "nohighlight", "undefined", "auto", "generic", "fallback", "wrap", "wrapper",
    "container", "code", "block", "line", "lines", "sourcecode", "js-code", "notranslate",
})  # fmt: skip


def language_of(node: LexborNode) -> str | None:
    attrs = node.attributes
    classes = attrs.get("class") or ""
    names = [attrs.get(name) or "" for name in _LANGUAGE_ATTRIBUTES]
    # The attribute is as often the language of the page.
    if node.tag not in ("pre", "code") or names[-1] not in KNOWN_LANGUAGES:
        names.pop()
    names += _LANGUAGE_CLASS.findall(classes)
    if node.tag in ("pre", "code") or "highlight" in classes or "codecolorer" in classes:
        names += [name for name in classes.split() if name in KNOWN_LANGUAGES]
    valid = (name.lower() for name in names if name and re.fullmatch(_NAME, name))
    return next((name for name in valid if name not in _NO_LANGUAGE), None)


def labelled_language(listing: LexborNode) -> str | None:
    """The language that a bar just above the code names."""
    for node in (listing, *nearest(listing, 2)):
        bar = node.prev
        if bar is not None and bar.is_empty_text_node:
            bar = bar.prev
        if bar is not None:
            words = bar.text(separator=" ").lower().split() if bar.tag == "div" else []
            is_label = set(words[1:]) <= {"copy", "code"}
            return words[0] if words and is_label and words[0] in KNOWN_LANGUAGES else None
    return None
