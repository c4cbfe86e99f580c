"""The tree that one attempt edits: a light copy of lexbor's, read only as far as it is needed.

Text is plain `str`. A removed element leaves an empty string in its place, so that removal takes
constant time and every other element keeps its index. Hot loops test `type(node) is Element`,
which is faster than `isinstance`.
"""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator
from typing import Final, TypeAlias, final

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .jstext import WHITESPACE
from .markup import Markup

HEADING_TAGS: Final = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
# A browser starts a new line or cell at each end of these.
BREAKING_TAGS: Final = HEADING_TAGS | {
    "address", "article", "aside", "blockquote", "br", "caption", "center", "dd", "details",
    "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "header",
    "hgroup", "hr", "legend", "li", "main", "menu", "nav", "ol", "option", "p", "pre", "section",
    "summary", "table", "tbody", "td", "tfoot", "th", "thead", "tr", "ul",
}  # fmt: skip
UNMEASURED: Final = -1

# The elements of SVG and MathML whose children are HTML again.
_HTML_HOSTS: Final = frozenset({"foreignObject", "desc", "title", "mi", "mo", "mn", "ms", "mtext"})
_SPECIAL_TAGS: Final = frozenset({"svg", "math", "template"})
# One string for each common tag that needs no more care spares decoding and hashing it each time.
_MAKER: Final = LexborHTMLParser("text")
_PLAIN_BY_ID: Final = {
    _MAKER.create_node(tag).tag_id: sys.intern(tag)
    for tag in (
        *(BREAKING_TAGS - {"br", "hr"}), "a", "b", "button", "code", "em", "i", "img", "input",
        "label", "path", "picture", "source", "span", "strong", "sup",
    )
}  # fmt: skip
_PLAIN_TAGS: Final = [_PLAIN_BY_ID.get(tag_id, "") for tag_id in range(max(_PLAIN_BY_ID) + 1)]
_TEXT_ID: Final = next(_MAKER.css("body")[0].iter(include_text=True)).tag_id


@final
class Element:
    __slots__ = (
        "_attrs", "_classes", "_names", "blank", "children", "commas", "foreign",
        "fragment_link_length", "held_break", "index", "length", "link_length", "other_commas",
        "parent", "source", "space_after", "space_before", "tag", "unread",
    )  # fmt: skip

    # Set by `measure`, and valid while `length` is not UNMEASURED.
    link_length: int
    fragment_link_length: int
    commas: int
    other_commas: int
    space_before: bool
    space_after: bool

    def __init__(
        self,
        tag: str,
        source: LexborNode | None = None,
        parent: Element | None = None,
        index: int = 0,
    ) -> None:
        self.tag = tag
        self.source = self.unread = source
        # Many elements are only measured, so attributes are copied when first asked for.
        self._attrs: dict[str, str | None] | None = None
        self._classes = self._names = ""
        self.parent = parent
        self.index = index
        self.children: list[Node] = []
        self.foreign = ""  # "svg" or "math" inside those
        self.length = UNMEASURED
        self.blank: bool | None = None
        self.held_break = False  # whether a <br> or <hr> has been read below it

    @property
    def attrs(self) -> dict[str, str | None]:
        attrs = self._attrs
        return self._read_attributes() if attrs is None else attrs

    @attrs.setter
    def attrs(self, attrs: dict[str, str | None]) -> None:
        if self._attrs is None:
            self._read_attributes()
        self._attrs = attrs

    @property
    def classes(self) -> str:
        if self._attrs is None:
            self._read_attributes()
        return self._classes

    @classes.setter
    def classes(self, classes: str) -> None:
        if self._attrs is None:
            self._read_attributes()
        self._classes = classes

    @property
    def names(self) -> str:
        """The class and the id."""
        if self._attrs is None:
            self._read_attributes()
        return self._names

    @names.setter
    def names(self, names: str) -> None:
        if self._attrs is None:
            self._read_attributes()
        self._names = names

    def has_more_than_class(self) -> bool:
        """Many elements have no other attribute, which spares a look at each name."""
        return len(self.attrs) > bool(self.classes)

    def _read_attributes(self) -> dict[str, str | None]:
        self._attrs = attrs = {} if self.source is None else self.source.attributes
        if self.foreign == "svg":
            # The className of an SVG element is no string, so Readability never sees its words.
            self._names = attrs.get("id") or ""
        elif attrs:
            self._classes = self._names = attrs.get("class") or ""
            if identifier := attrs.get("id"):
                self._names = f"{self._classes} {identifier}"
        return attrs

    def read(self) -> list[Node]:
        """The children, copied from lexbor at the first call."""
        children = self.children
        if self.unread is None:
            return children
        node = self.unread.first_child
        self.unread = None
        foreign = self.foreign if self.foreign and self.tag not in _HTML_HOSTS else ""
        while node is not None:
            tag_id = node.tag_id
            if tag_id == _TEXT_ID:
                children.append(node.text_content or "")
            elif not foreign and tag_id < len(_PLAIN_TAGS) and (tag := _PLAIN_TAGS[tag_id]):
                children.append(Element(tag, node, self, len(children)))
            elif node.is_element_node:
                child = Element(node.tag or "", node, self, len(children))
                if foreign or child.tag in _SPECIAL_TAGS:
                    _adjust_special(child, node, foreign)
                if child.tag in ("br", "hr"):
                    self._note_break()
                children.append(child)
            else:
                children.append(_comment(node))
            node = node.next
        return children

    def elements(self) -> list[Element]:
        return [child for child in self.read() if type(child) is Element]

    def nodes(self) -> list[Node]:
        """The children, less the empty strings that removals left."""
        return [child for child in self.read() if child != "" or isinstance(child, Markup)]

    def descendants(self) -> list[Element]:
        """Every element below this one, in document order."""
        found = []
        pending = [self]
        while pending:
            found.append(element := pending.pop())
            for node in reversed(element.read()):
                if type(node) is Element:
                    pending.append(node)
        return found[1:]

    def ancestors(self) -> Iterator[Element]:
        ancestor = self.parent
        while ancestor is not None:
            yield ancestor
            ancestor = ancestor.parent

    def is_within(self, tag: str, levels: int = 4) -> bool:
        """Whether one of the nearest ancestors has this tag."""
        ancestor = self.parent
        while ancestor is not None and levels:
            if ancestor.tag == tag:
                return True
            ancestor, levels = ancestor.parent, levels - 1
        return False

    def text(self) -> str:
        parts = []
        pending: list[Node] = [self]
        while pending:
            node = pending.pop()
            if type(node) is not Element:
                parts.append(node)
            else:
                pending += node.read()[::-1]
        return "".join(parts)

    def only_child(self) -> Element | None:
        """The one child element, if there is no text beside it.

        As in Readability, text that ends in whitespace is overlooked.
        """
        only = None
        for child in self.read():
            if type(child) is not Element:
                if child and child[-1] not in WHITESPACE:
                    return None
            elif only is None:
                only = child
            else:
                return None
        return only

    def adopt(self, children: list[Node]) -> Element:
        """Make these the element's children."""
        self.children = children
        for index, child in enumerate(children):
            if type(child) is Element:
                child.parent, child.index = self, index
        self._forget_measures()
        return self

    def replace_by(self, node: Node) -> None:
        parent = self.parent
        if parent is None:
            return
        parent.children[self.index] = node
        if type(node) is Element:
            node.parent, node.index = parent, self.index
        self.parent = None
        parent._forget_measures()

    def dismantle(self) -> None:
        """Clear the links to parents below this element.

        That marks the elements as gone, and frees them and lexbor's document without waiting
        for the cycle collector.
        """
        pending = [self]
        for element in pending:
            for node in element.children:
                if type(node) is Element:
                    node.parent = None
                    pending.append(node)

    def _note_break(self) -> None:
        element: Element | None = self
        while element is not None and not element.held_break:
            element.held_break = True
            element = element.parent

    def _forget_measures(self) -> None:
        element: Element | None = self
        while element is not None and element.length != UNMEASURED:
            element.length = UNMEASURED
            element = element.parent


Node: TypeAlias = Element | str


def holders(elements: Iterable[Element]) -> dict[Element, Element]:
    """Map each ancestor of the elements to the first of them that it holds."""
    found: dict[Element, Element] = {}
    for element in elements:
        ancestor = element.parent
        while ancestor is not None and ancestor not in found:
            found[ancestor] = element
            ancestor = ancestor.parent
    return found


def _adjust_special(element: Element, node: LexborNode, foreign: str) -> None:
    if not foreign and element.tag == "template":
        inner = (node.html or "").partition(">")[2].removesuffix("</template>")
        element.children, element.unread = [Markup(inner)], None
        return
    element.foreign = foreign or element.tag


def _comment(node: LexborNode) -> Markup:
    html = node.html or ""
    # lexbor knows processing instructions; jsdom reads them as comments.
    return Markup(html if node.is_comment_node else f"<!--{html[1:-1]}-->")
