"""Conditional cleaning: remove containers whose mix of links, images and text looks wrong."""

import re
from collections.abc import Collection, Sequence
from typing import Final, final

from ..dom.jstext import normalize
from ..dom.measure import link_density, text_length
from ..dom.tree import HEADING_TAGS, Element, holders
from .attempt import Attempt
from .names import NAME_WEIGHT
from .paragraphs import BLOCK_TAGS
from .verdict import Verdict

EMBED_TAGS: Final = frozenset({"object", "embed", "iframe"})

_PROSE_COMMAS: Final = 10
_LIST_SHARE: Final = 0.9
_HEADING_SHARE: Final = 0.9
_MIN_PARAGRAPHS_PER_IMAGE: Final = 0.5
_FREE_LIST_ITEMS: Final = 100
_PARAGRAPHS_PER_INPUT: Final = 3
_SHORT_LENGTH: Final = 25
_MIN_LENGTH_WITH_EMBED: Final = 75
_MAX_LINK_DENSITY: Final = 0.2
_MAX_LINK_DENSITY_IF_WELL_NAMED: Final = 0.5

_TEXT_TAGS: Final = BLOCK_TAGS | {"span", "li", "td"}
_COUNTED_TAGS: Final = _TEXT_TAGS | HEADING_TAGS | EMBED_TAGS | {"input"}
_FILLER: Final = re.compile(
    r"ad(vertising|vertisement)?|pub(licité)?|werb(ung)?|广告|Реклама|Anuncio"
    r"|(loading|正在加载|Загрузка|chargement|cargando)(…|\.\.\.)?",
    re.IGNORECASE,
)


@final
class _Census:
    """What lies below an element."""

    def __init__(self) -> None:
        self.paragraphs = self.images = self.items = self.inputs = self.embeds = self.videos = 0
        self.heading_length = self.list_length = 0
        self.has_text_element = False


def is_video(embed: Element, attempt: Attempt) -> bool:
    pattern = attempt.page.options.allowed_video_regex
    return any(pattern.search(value or "") for value in embed.attrs.values())


def remove_clutter(
    containers: Sequence[Element], tables: Collection[Element], attempt: Attempt
) -> None:
    """Judge the containers, inner ones first. Data `tables` protect what is in and around them."""
    if not containers or not attempt.strictness.clean_conditionally:
        return
    protected = {*tables, *holders(tables)}
    if tables and not protected.issuperset(containers):
        protected |= _inside(tables)
    # An element is counted only after all below it were judged, so its census stays true.
    censuses: dict[Element, _Census] = {}
    for container in reversed(containers):
        if container.parent is None or container in protected or container.is_within("code"):
            continue
        if verdict := _judge(container, censuses, attempt):
            attempt.remove(container, verdict)


def _inside(tables: Collection[Element]) -> set[Element]:
    inside: set[Element] = set()
    for table in tables:
        if table not in inside:
            inside.update(table.descendants())
    return inside


def _judge(element: Element, censuses: dict[Element, _Census], attempt: Attempt) -> Verdict | None:
    weight = attempt.weight(element)
    if weight < 0:
        reason = "its class and id, {names!r}, weigh {weight}"
        return Verdict("negative-name", reason, names=element.names, weight=weight)
    length = text_length(element)
    if element.commas >= _PROSE_COMMAS:
        return None
    census = _take_census(element, censuses, attempt)
    if census.videos:
        return None
    if 0 < length < _SHORT_LENGTH and _FILLER.fullmatch(normalize(element.text())):
        return Verdict("filler", "only a label for an advertisement or for loading")
    is_list = element.tag == "ul" or (length > 0 and census.list_length / length > _LIST_SHARE)
    if is_list and _is_gallery(element, census):
        return None
    return (
        _judge_mix(element, census, is_list)
        or _judge_links(element, census, is_list, attempt)
        or _judge_substance(element, census)
    )


def _is_gallery(element: Element, census: _Census) -> bool:
    return census.images == census.items and all(
        len(child.elements()) <= 1 for child in element.elements()
    )


def _judge_mix(element: Element, census: _Census, is_list: bool) -> Verdict | None:
    paragraphs, images = census.paragraphs, census.images
    few_paragraphs = images > 1 and paragraphs / images < _MIN_PARAGRAPHS_PER_IMAGE
    if few_paragraphs and not element.is_within("figure"):
        rule, count = "images", images
    elif not is_list and census.items - _FREE_LIST_ITEMS > paragraphs:
        rule, count = "items", census.items
    elif census.inputs > paragraphs // _PARAGRAPHS_PER_INPUT:
        rule, count = "inputs", census.inputs
    else:
        return None
    reason = f"{{count}} {rule} to {{paragraphs}} paragraphs"
    return Verdict(f"many-{rule}", reason, count=count, paragraphs=paragraphs)


def _judge_links(
    element: Element, census: _Census, is_list: bool, attempt: Attempt
) -> Verdict | None:
    length, density = element.length, link_density(element)
    if (
        not is_list
        and density > 0
        and length < _SHORT_LENGTH
        and census.heading_length / length < _HEADING_SHARE
        and census.images not in (1, 2)
        and not element.is_within("figure")
    ):
        reason = "only {length} characters, under {limit}, with link density {density:.2f}"
        return Verdict("short-link", reason, length=length, limit=_SHORT_LENGTH, density=density)
    well_named = attempt.weight(element) >= NAME_WEIGHT
    limit = _MAX_LINK_DENSITY_IF_WELL_NAMED if well_named else _MAX_LINK_DENSITY
    limit += attempt.page.options.link_density_modifier
    if density > limit and (well_named or not is_list):
        reason = "{length} characters, link density {density:.2f} over {limit:g}"
        return Verdict("link-density", reason, length=length, density=density, limit=limit)
    return None


def _judge_substance(element: Element, census: _Census) -> Verdict | None:
    if census.embeds > 1 or (census.embeds and element.length < _MIN_LENGTH_WITH_EMBED):
        reason = "{count} embeds that are no known video, with {length} characters"
        return Verdict("embeds", reason, count=census.embeds, length=element.length)
    if not census.images and not census.has_text_element:
        return Verdict("no-content", "no image, and no text in a paragraph, span, item or cell")
    return None


def _take_census(element: Element, known: dict[Element, _Census], attempt: Attempt) -> _Census:
    """The element must have been measured."""
    pending = [element]
    for parent in pending:
        for child in parent.children:
            # Most are spans and links of mere text, with nothing below them to count.
            if type(child) is Element and child not in known and not _is_leaf(child):
                pending.append(child)
    for parent in reversed(pending):
        known[parent] = census = _Census()
        for child in parent.children:
            if type(child) is Element:
                if (below := known.get(child)) is not None:
                    _add_below(census, below)
                if child.tag in _COUNTED_TAGS:
                    _add_own(census, child, attempt)
    return known[element]


def _is_leaf(element: Element) -> bool:
    children = element.children
    return not children or (len(children) == 1 and type(children[0]) is not Element)


def _add_below(census: _Census, below: _Census) -> None:
    census.paragraphs += below.paragraphs
    census.images += below.images
    census.items += below.items
    census.inputs += below.inputs
    census.embeds += below.embeds
    census.videos += below.videos
    census.heading_length += below.heading_length
    census.list_length += below.list_length
    census.has_text_element |= below.has_text_element


def _add_own(census: _Census, child: Element, attempt: Attempt) -> None:
    tag = child.tag
    if child.length and tag in _TEXT_TAGS:
        census.has_text_element = True
    if tag == "p":
        census.paragraphs += 1
    elif tag == "img":
        census.images += 1
    elif tag == "li":
        census.items += 1
    elif tag == "input":
        census.inputs += 1
    elif tag in ("ul", "ol"):
        census.list_length += child.length
    elif tag in HEADING_TAGS:
        census.heading_length += child.length
    elif tag in EMBED_TAGS:
        census.embeds += 1
        census.videos += is_video(child, attempt)
