"""Ways to rewrite a page's markup that leave its text, and so its gold, as they are."""

import re
import zlib

from selectolax.lexbor import LexborHTMLParser

from pithbench.markup.tokens import Token, tokenize

SEMANTIC = frozenset(["article", "aside", "footer", "header", "main", "nav", "section"])
# These start a new line, and end an open <p>.
_FLOW = SEMANTIC | {
    *("address", "blockquote", "div", "dl", "fieldset", "figcaption", "figure", "hr"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "ol", "p", "pre", "ul"),
}
_BLOCKS = _FLOW | {
    *("html", "head", "body", "form", "li", "dd", "dt"),
    *("table", "thead", "tbody", "tfoot", "tr", "td", "th"),
}
# An end tag may go before one of these start tags, or before the end of one of these parents.
_OPTIONAL_END = {
    "p": (_FLOW, _FLOW | {"li", "dd", "td", "th"}),
    "li": ({"li"}, {"ul", "ol"}),
    "dt": ({"dt", "dd"}, set()),
    "dd": ({"dt", "dd"}, {"dl"}),
    "option": ({"option"}, {"select"}),
    "td": ({"td", "th"}, {"tr"}),
    "th": ({"td", "th"}, {"tr"}),
    "tr": ({"tr"}, {"thead", "tbody", "tfoot"}),
    "thead": ({"tbody", "tfoot"}, set()),
    "tbody": ({"tbody", "tfoot"}, {"table"}),
    "head": ({"body"}, set()),
    "body": (set(), {"html"}),
}
_RAW = ("script", "style", "textarea", "xmp", "iframe", "noembed", "noframes")
_ATTRIBUTE = re.compile(r' ([^\s="]+)="([^"]*)"')
_SPACE = re.compile("[ \t\n\r\f]+")


def reparsed(html: str) -> str:
    """The page as a browser would save it: lower-case names, double quotes, every end tag."""
    return LexborHTMLParser(html).html or ""


def _tokens(html: str) -> list[Token]:
    return list(tokenize(reparsed(html), _RAW))


def semantic_tags_to_divs(html: str) -> str:
    return "".join(
        token.markup.replace(token.name, "div", 1) if token.name in SEMANTIC else token.markup
        for token in _tokens(html)
    )


def neutral_names(html: str) -> str:
    """Each class and id becomes a number, the same for the same name, as in CSS modules."""

    def renamed(attribute: re.Match[str]) -> str:
        if attribute[1] not in ("class", "id"):
            return attribute[0]
        names = (f"n{zlib.crc32(name.encode())}" for name in attribute[2].split())
        return f' {attribute[1]}="{" ".join(names)}"'

    return "".join(
        _ATTRIBUTE.sub(renamed, markup) if kind == "start" and name not in _RAW else markup
        for kind, name, markup, _ in _tokens(html)
    )


def minified(html: str) -> str:
    """Without comments, and without the white space that a browser would not show."""
    tokens = [token for token in _tokens(html) if token.kind != "comment"]
    parts = []
    open_pres = 0
    for index, token in enumerate(tokens):
        markup = token.markup
        if token.name == "pre":
            open_pres += 1 if token.kind == "start" else -1
        elif token.kind == "text" and not open_pres:
            markup = _SPACE.sub(" ", markup)
            if tokens[index - 1].name in _BLOCKS:
                markup = markup.lstrip(" ")
            if any(following.name in _BLOCKS for following in tokens[index + 1 : index + 2]):
                markup = markup.rstrip(" ")
        parts.append(markup)
    return "".join(parts)


def without_optional_end_tags(html: str) -> str:
    """Without the end tags that the HTML standard lets an author leave out."""
    parts = []
    following = None
    for token in reversed(_tokens(html)):
        if not (token.kind == "end" and _is_optional(token.name, following)):
            parts.append(token.markup)
        if token.kind != "text" or _SPACE.sub("", token.markup):
            following = token
    return "".join(reversed(parts))


def _is_optional(name: str, following: Token | None) -> bool:
    if following is None:
        return name == "html"
    starts, ends = _OPTIONAL_END.get(name, ((), ()))
    return following.name in (ends if following.kind == "end" else starts)
