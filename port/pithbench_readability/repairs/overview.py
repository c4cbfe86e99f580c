"""A listing, product or service page has no one dense part, so only a fragment of it is taken."""

from dataclasses import replace
from typing import Final

from ..dom.measure import text_length
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Kind, Reprieve, Selection
from ..extract.verdict import Verdict
from ._evidence import find_all, main_regions, unpruned_length
from ._prose import BRIEF, LABEL, STORY, plain_length, prose_length

_SMALL_SHARE: Final = 0.25
_LARGE_SHARE: Final = 0.7
_MAX_PROSE_SHARE: Final = 0.15
_LISTING_PLAIN_SHARE: Final = 0.4
_NEARLY_ALL: Final = 0.9
_MIN_HEADLINES: Final = 5
_LONG_STORY: Final = 4000

_REGION: Final = Verdict(
    "overview", "the page is no single story, so its main region is taken whole"
)


def _select(selection: Selection, attempt: Attempt) -> Selection:
    if not attempt.is_story:
        return selection
    region = _main_region(attempt)
    if text_length(region) < STORY:
        return selection
    # Links alone are navigation, unless they are headlines.
    if plain_length(region) < BRIEF + LABEL and _count_sections(region) < _MIN_HEADLINES:
        return selection
    size, prose = sum(map(text_length, selection)), sum(map(prose_length, selection))
    if not (
        _lacks_prose(size, prose, region, attempt)
        or _is_one_section_of_many(selection, prose, region, attempt)
    ):
        # A long selection that is mostly links is a listing, and is whole as it is.
        is_linked = sum(map(plain_length, selection)) < _LISTING_PLAIN_SHARE * size
        if is_linked and size >= _LONG_STORY and region is not attempt.body:
            attempt.kind = Kind.OVERVIEW
        return selection
    if size < STORY and _may_hide_a_story(region, attempt):
        return selection
    attempt.kind = Kind.OVERVIEW
    # The rest of a whole body is mostly furniture.
    if region is attempt.body and size >= STORY:
        return selection
    return dict.fromkeys(region.elements() if region is attempt.body else [region], _REGION)


def _may_hide_a_story(region: Element, attempt: Attempt) -> bool:
    """Whether a retry is likely to find a story that the clean-ups in force keep from winning."""
    if region is attempt.body:
        return attempt.strictness.weigh_names and prose_length(region) >= STORY - BRIEF
    if region.source is None or not attempt.strictness.strip_unlikely:
        return False
    return unpruned_length(region.source, region.source.css("a, select")) > 2 * region.length


def _main_region(attempt: Attempt) -> Element:
    marked = find_all(main_regions(attempt), attempt)
    region = max(marked, key=text_length, default=attempt.body)
    is_plausible = text_length(region) >= _SMALL_SHARE * text_length(attempt.body)
    return region if is_plausible else attempt.body


def _lacks_prose(size: int, prose: int, region: Element, attempt: Attempt) -> bool:
    if prose >= min(_MAX_PROSE_SHARE * region.length, _LONG_STORY):
        return False
    if region is not attempt.body:
        return not _is_story(prose, attempt) and not attempt.page.metadata.published_time
    # A whole body holds much furniture, so it takes stronger signs.
    if size >= _NEARLY_ALL * region.length:
        return prose < STORY + BRIEF and attempt.strictness.weigh_names
    return not prose and region.length >= _LONG_STORY / 2


def _is_one_section_of_many(
    selection: Selection, prose: int, region: Element, attempt: Attempt
) -> bool:
    if region is attempt.body:
        return False
    share = _SMALL_SHARE if _is_story(prose, attempt) or prose >= _LONG_STORY else _LARGE_SHARE
    if sum(map(plain_length, selection)) >= share * plain_length(region):
        return False
    return _count_sections(region) - sum(map(_count_sections, selection)) > 1


def _is_story(prose: int, attempt: Attempt) -> bool:
    """Whether there is enough prose, and it is dated or marked as an article."""
    page, winner = attempt.page, attempt.winner
    return prose >= 2 * STORY and bool(
        page.metadata.published_time
        or page.claims.meta("date", "dc:date", "dcterms:date")
        or any(one.tag == "article" for one in (winner, *winner.ancestors()))
    )


def _count_sections(element: Element) -> int:
    return sum(one.tag in ("h2", "h3", "h4") for one in element.descendants())


def _keep_clutter(selection: Selection, attempt: Attempt) -> Selection:
    """What marks clutter in a story is the substance of such a page."""
    if not attempt.is_story:
        attempt.strictness = replace(attempt.strictness, clean_conditionally=False)
    return selection


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    return None if attempt.is_story else _REGION


HOOKS = Hooks(select=(_select, _keep_clutter), spare=(Reprieve("negative-name", _spare),))
