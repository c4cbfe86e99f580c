"""A listing, product or service page has no one dense part, so only a fragment of it is taken."""

from ..dom.measure import text_length
from ..dom.tree import Element
from ..extract.attempt import Attempt, Hooks, Selection
from ..extract.verdict import Verdict
from ._evidence import find_all
from ._prose import plain_length, prose_length

_MIN_MAIN_SHARE = 0.25
_MIN_REGION_LENGTH = 500
_MIN_PLAIN_LENGTH = 200
_MIN_HEADLINES = 5
_MAX_PROSE_SHARE = 0.15
_MAX_BODY_PROSE = 600
_NEARLY_ALL = 0.9
_MIN_UNMARKED_LENGTH = 2000
_FRAGMENT_SHARE = 0.7
_STORY_FRAGMENT_SHARE = 0.25
_MIN_STORY_PROSE = 1000
_MIN_OTHER_SECTIONS = 2

# What marks clutter in a story is the substance of such a page.
_RULES_FOR_STORIES = frozenset(
    {
        "link-density",
        "short-link",
        "many-images",
        "many-inputs",
        "many-items",
        "no-content",
        "negative-name",
    }
)

_REGION = Verdict("overview", "the page is no single story, so its main region is taken whole")


def _select(selection: Selection, attempt: Attempt) -> Selection:
    if not attempt.is_story:
        return selection
    region = _main_region(attempt)
    if text_length(region) < _MIN_REGION_LENGTH:
        return selection
    # Links alone are navigation, unless they are headlines.
    if plain_length(region) < _MIN_PLAIN_LENGTH and _count_sections(region) < _MIN_HEADLINES:
        return selection
    prose = sum(map(prose_length, selection))
    if not (
        _lacks_prose(selection, prose, region, attempt)
        or _is_one_section_of_many(selection, prose, region, attempt)
    ):
        return selection
    attempt.is_story = False
    return dict.fromkeys(region.elements() if region is attempt.body else [region], _REGION)


def _main_region(attempt: Attempt) -> Element:
    marked = find_all(attempt.source.css("main, [role=main]"), attempt)
    region = max(marked, key=text_length, default=attempt.body)
    is_plausible = text_length(region) >= _MIN_MAIN_SHARE * text_length(attempt.body)
    return region if is_plausible else attempt.body


def _lacks_prose(selection: Selection, prose: int, region: Element, attempt: Attempt) -> bool:
    if prose >= _MAX_PROSE_SHARE * region.length:
        return False
    if region is not attempt.body:
        return not attempt.page.metadata.published_time
    # A whole body holds much furniture, so it takes stronger signs.
    if sum(map(text_length, selection)) >= _NEARLY_ALL * region.length:
        return prose < _MAX_BODY_PROSE
    return not prose and region.length >= _MIN_UNMARKED_LENGTH


def _is_one_section_of_many(
    selection: Selection, prose: int, region: Element, attempt: Attempt
) -> bool:
    if region is attempt.body:
        return False
    in_article = any(one.tag == "article" for one in (attempt.winner, *attempt.winner.ancestors()))
    is_story = prose >= _MIN_STORY_PROSE and (in_article or attempt.page.metadata.published_time)
    share = _STORY_FRAGMENT_SHARE if is_story else _FRAGMENT_SHARE
    if sum(map(plain_length, selection)) >= share * plain_length(region):
        return False
    return _count_sections(region) - sum(map(_count_sections, selection)) >= _MIN_OTHER_SECTIONS


def _count_sections(element: Element) -> int:
    return sum(one.tag in ("h2", "h3", "h4") for one in element.descendants())


def _spare(element: Element, verdict: Verdict, attempt: Attempt) -> Verdict | None:
    return _REGION if not attempt.is_story and verdict.rule in _RULES_FOR_STORIES else None


HOOKS = Hooks(select=(_select,), spare=(_spare,))
