"""Parse HTML with lexbor, within the port's limits, and ask questions of lexbor's nodes."""

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from ..errors import LimitError, OptionError

MAX_CHARACTERS = 32_000_000
MAX_DEPTH = 5_000

# Fewer tags than this parse in well under a second, however they nest.
_ALWAYS_QUICK_TAGS = 15_000
_PROBE_CHARACTERS = 50_000

# Readability lists MATH too, but a parsed <math> never has that name in upper case.
PHRASING_TAGS = frozenset({
    "abbr", "audio", "b", "bdo", "br", "button", "cite", "code", "data", "datalist", "dfn", "em",
    "embed", "i", "img", "input", "kbd", "label", "mark", "meter", "noscript", "object", "output",
    "progress", "q", "ruby", "samp", "script", "select", "small", "span", "strong", "sub", "sup",
    "textarea", "time", "var", "wbr", "-text",
})  # fmt: skip
TRANSPARENT_TAGS = frozenset({"a", "del", "ins"})


def parse_document(html: str) -> LexborHTMLParser:
    if not isinstance(html, str):
        raise OptionError(f"html must be a str, not {type(html).__name__}; decode the page first")
    if len(html) > MAX_CHARACTERS:
        raise LimitError(
            f"the page has {len(html):,} characters, over the limit of {MAX_CHARACTERS:,}; "
            "split it or leave it out"
        )
    if html.count("<") > _ALWAYS_QUICK_TAGS:
        _refuse_runaway_nesting(html)
    return _parse(html)


def reparse(body: LexborNode) -> LexborNode:
    """A new body made from this one's markup, which settles nesting that HTML does not allow."""
    return body_of(_parse(f"<!doctype html><{body.tag}>{body.inner_html or ''}"))


def body_of(document: LexborHTMLParser) -> LexborNode:
    body = document.body or document.css_first("frameset")
    assert body is not None, "an HTML parser always makes a body or a frameset"
    return body


def too_deep() -> LimitError:
    return LimitError(
        f"the page nests elements more than {MAX_DEPTH:,} deep; close its tags or leave it out"
    )


def is_phrasing(node: LexborNode) -> bool:
    """Whether the node may stand inside a paragraph."""
    pending = [node]
    while pending:
        node = pending.pop()
        tag = node.tag
        if tag in TRANSPARENT_TAGS:
            pending.extend(node.iter(include_text=True))
        elif tag not in PHRASING_TAGS:
            return False
    return True


def has_ancestor(node: LexborNode, tag: str) -> bool:
    ancestor = node.parent
    while ancestor is not None and ancestor.tag != tag:
        ancestor = ancestor.parent
    return ancestor is not None


def _parse(html: str) -> LexborHTMLParser:
    try:
        data = html.encode()
    except UnicodeEncodeError:
        # Lone surrogates become U+FFFD, which has the same length.
        data = html.encode("utf-16", "surrogatepass").decode("utf-16", "replace").encode()
    # With events on, lexbor copies options into <selectedcontent>, in quadratic time.
    return LexborHTMLParser(data, options=LexborDocumentOptions.WO_EVENTS)


def _refuse_runaway_nesting(html: str) -> None:
    """Find extreme nesting before the whole page is parsed, which takes time in depth squared.

    Short pieces are parsed alone, and the depths at which they end are added up. The sum can be
    too high, so it only tells when to measure the page so far.
    """
    depth = 0
    for end in range(_PROBE_CHARACTERS, len(html), _PROBE_CHARACTERS):
        depth += _depth_at_end(html[end - _PROBE_CHARACTERS : end])
        if depth > 2 * MAX_DEPTH:
            depth = _depth_at_end(html[:end])
            if depth > MAX_DEPTH:
                raise too_deep()


def _depth_at_end(html: str) -> int:
    # The content of a template is not among its children, but costs as much to parse.
    node = body_of(_parse(html.replace("<template", "<div").replace("</template", "</div")))
    depth = 0
    while (last := node.last_child) is not None:
        node, depth = last, depth + 1
    return depth
