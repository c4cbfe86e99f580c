"""Fourth phase: clear the article of forms, embeds, furniture and empty markup."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Final

from ..dom.jstext import length, trim
from ..dom.markup import Markup
from ..dom.measure import text_length
from ..dom.source import PHRASING_TAGS, TRANSPARENT_TAGS
from ..dom.tree import Element, Node, holders
from .attempt import Attempt
from .clutter import EMBED_TAGS, is_video, remove_clutter
from .images import load_lazy_images
from .names import suggests_sharing
from .tables import data_tables
from .verdict import EMPTY, Verdict

_MAX_SHARE_LENGTH: Final = 499

_PRESENTATION: Final = frozenset({
    "align", "background", "bgcolor", "border", "cellpadding", "cellspacing", "frame", "hspace",
    "rules", "style", "valign", "vspace",
})  # fmt: skip
_PRESENTATION_AND_SIZE: Final = _PRESENTATION | {"width", "height"}
_SIZED_TAGS: Final = frozenset({"table", "th", "td", "hr", "pre"})
_MEDIA_TAGS: Final = frozenset({"img", "picture", "figure"})


def clean(attempt: Attempt) -> None:
    """The order matters: each step judges what the steps before it left."""
    elements = attempt.article.descendants()
    _strip_presentation(elements)
    if load_lazy_images([element for element in elements if element.tag in _MEDIA_TAGS]):
        elements = attempt.article.descendants()
    attempt.elements = elements
    by_tag: defaultdict[str, list[Element]] = defaultdict(list)
    for element in elements:
        by_tag[element.tag].append(element)
    tables = data_tables(elements) if by_tag["table"] else []

    for tag in ("form", "fieldset"):
        remove_clutter(by_tag[tag], tables, attempt)
    _remove_tags(("object", "embed", "footer", "link", "aside"), by_tag, attempt)
    _remove_share_buttons(elements, attempt)
    _remove_tags(("iframe", "input", "textarea", "select", "button"), by_tag, attempt)
    _remove_furniture_headings([*by_tag["h1"], *by_tag["h2"]], attempt)
    for tag in ("table", "ul", "div"):
        remove_clutter(by_tag[tag], tables, attempt)

    # The title is shown apart, as the only first-level heading.
    for heading in by_tag["h1"]:
        heading.tag = "h2"
    _remove_empty_paragraphs(by_tag, attempt)
    for line_break in by_tag["br"]:
        if _precedes_paragraph(line_break):
            line_break.replace_by("")
    for table in _present(by_tag["table"]):
        _unwrap_single_cell(table)


def _present(elements: Iterable[Element]) -> Iterable[Element]:
    return filter(lambda element: element.parent is not None, elements)


def _strip_presentation(elements: list[Element]) -> None:
    drawing: set[Element] = set()
    for element in elements:
        if element.tag == "svg" or (drawing and element.parent in drawing):
            drawing.add(element)
        elif element.has_more_than_class():
            unwanted = _PRESENTATION_AND_SIZE if element.tag in _SIZED_TAGS else _PRESENTATION
            for name in [name for name in element.attrs if name in unwanted]:
                del element.attrs[name]


def _remove_tags(
    tags: Iterable[str], by_tag: Mapping[str, Sequence[Element]], attempt: Attempt
) -> None:
    for tag in tags:
        for element in _present(by_tag[tag]):
            if tag not in EMBED_TAGS or not is_video(element, attempt):
                attempt.remove(element, Verdict("tag", "<{tag}> is never kept", tag=tag))


def _remove_share_buttons(elements: list[Element], attempt: Attempt) -> None:
    for element in elements:
        if (
            element.names
            and suggests_sharing(element.names)
            and element.parent not in (None, attempt.article)
            and text_length(element) <= _MAX_SHARE_LENGTH
            and (size := length(element.text())) <= _MAX_SHARE_LENGTH
        ):
            reason = "its class or id says 'share', and it has only {length} characters"
            attempt.remove(element, Verdict("share", reason, length=size))


def _remove_furniture_headings(headings: Iterable[Element], attempt: Attempt) -> None:
    for heading in _present(headings):
        if (weight := attempt.weight(heading)) < 0:
            reason = "a heading whose class and id, {names!r}, weigh {weight}"
            verdict = Verdict("negative-name", reason, names=heading.names, weight=weight)
            attempt.remove(heading, verdict)


def _remove_empty_paragraphs(by_tag: Mapping[str, Sequence[Element]], attempt: Attempt) -> None:
    with_media = holders(element for tag in ("img", *EMBED_TAGS) for element in by_tag[tag])
    for paragraph in _present(reversed(by_tag["p"])):
        if not text_length(paragraph) and paragraph not in with_media:
            attempt.discard(paragraph, EMPTY)


def _precedes_paragraph(line_break: Element) -> bool:
    siblings = line_break.parent.children if line_break.parent else []
    for index in range(line_break.index + 1, len(siblings)):
        node = siblings[index]
        if type(node) is Element:
            return node.tag == "p"
        if trim(node.html[len("<!--") : -len("-->")] if isinstance(node, Markup) else node):
            break
    return False


def _unwrap_single_cell(table: Element) -> None:
    cell = table
    for tag in ("tbody", "tr", "td"):
        only = cell.only_child()
        if only is not None and only.tag == tag:
            cell = only
        elif tag != "tbody":
            return
    cell.tag = "p" if _all_phrasing(cell.children) else "div"
    cell.replace_by("")
    table.dismantle()
    table.replace_by(cell)


def _all_phrasing(nodes: Iterable[Node]) -> bool:
    pending = list(nodes)
    for node in pending:
        if type(node) is not Element:
            if isinstance(node, Markup):
                return False
        elif node.tag in TRANSPARENT_TAGS:
            pending += node.children
        elif node.tag not in PHRASING_TAGS:
            return False
    return True
