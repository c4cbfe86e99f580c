"""Changes made once to lexbor's document, before any attempt to find the article."""

from typing import Final

from selectolax.lexbor import LexborNode

from ..dom.document import Document
from ..dom.jstext import trim
from ..dom.source import InlineTests, is_phrasing, rename
from .images import mentions_image

_SOURCES: Final = frozenset({"src", "srcset", "data-src", "data-srcset"})


def reveal_noscript_images(document: Document) -> None:
    """Swap the placeholders of script-loaded images for the images offered in <noscript>."""
    document.remove([image for image in document.tags("img") if _has_no_source(image)])
    for noscript in document.tags("noscript"):
        if _lone_image(noscript) is None:
            continue
        previous = noscript.prev
        while previous is not None and not previous.is_element_node:
            previous = previous.prev
        if previous is None or (placeholder := _lone_image(previous)) is None:
            continue
        replacement = _element_children(noscript)[0].clone()
        if (real := _lone_image(replacement)) is not None:
            _carry_sources(placeholder, real)
        previous.insert_before(replacement)
        document.edited(*[node.tag or "" for node in replacement.traverse()])
        document.remove([previous])


def simplify_markup(document: Document, inline: InlineTests) -> None:
    """Remove code, and turn the markup of old pages into paragraphs and spans."""
    document.remove([*document.tags("noscript"), *document.tags("script"), *document.tags("style")])
    for line_break in document.tags("br"):
        if _remove_following_breaks(line_break):
            _start_paragraph(line_break, inline)
            document.edited("br", "p", "div")
    for font in document.tags("font"):
        rename(font, "span")
        document.edited("font", "span")


def _has_no_source(image: LexborNode) -> bool:
    if "src" in image.attrs or not _SOURCES.isdisjoint(attrs := image.attributes):
        return False
    return not any(value and mentions_image(value) for value in attrs.values())


def _element_children(node: LexborNode) -> list[LexborNode]:
    return [child for child in node.iter() if child.is_element_node]


def _lone_image(node: LexborNode) -> LexborNode | None:
    """The image that the node is, or wraps with nothing beside it."""
    while node.tag != "img":
        children = _element_children(node)
        if len(children) != 1 or trim(node.text(deep=False)):
            return None
        node = children[0]
    return node


def _carry_sources(placeholder: LexborNode, image: LexborNode) -> None:
    for name, value in placeholder.attributes.items():
        is_source = value and (name in ("src", "srcset") or mentions_image(value))
        if is_source and image.attrs.get(name) != value:
            image.attrs[f"data-old-{name}" if name in image.attrs else name] = value


def _following_break(node: LexborNode) -> LexborNode | None:
    """The <br> after this node, if only blank text and blank comments come between."""
    following = node.next
    while following is not None and not following.is_element_node:
        text = following.comment_content if following.is_comment_node else following.text_content
        if text is None or trim(text):
            return None
        following = following.next
    return following if following is not None and following.tag == "br" else None


def _remove_following_breaks(line_break: LexborNode) -> bool:
    run = [line_break]
    while (following := _following_break(run[-1])) is not None:
        run.append(following)
    for extra in run[1:]:
        extra.decompose(recursive=False)
    return len(run) > 1


def _start_paragraph(line_break: LexborNode, inline: InlineTests) -> None:
    """Replace the break by a paragraph of what follows, up to a block or a double break."""
    paragraph = line_break.parser.create_node("p")
    line_break.replace_with(paragraph, move=True)
    while (node := paragraph.next) is not None and is_phrasing(node, inline):
        if node.tag == "br" and _following_break(node) is not None:
            break
        paragraph.insert_child(node, move=True)
    while (last := paragraph.last_child) is not None and _is_blank(last):
        last.decompose(recursive=False)
    parent = paragraph.parent
    if parent is not None and parent.tag == "p":
        rename(parent, "div")


def _is_blank(node: LexborNode) -> bool:
    text = node.text_content
    return node.tag == "br" if text is None else not trim(text)
