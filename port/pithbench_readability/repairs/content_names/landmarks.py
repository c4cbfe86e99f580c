"""Evidence from what an element holds: the main region, or the headline with prose."""

from itertools import accumulate

from ...dom.tree import Element
from ...extract.attempt import Attempt
from .._evidence import holds_headline, holds_main
from .._prose import STORY, prose_length


def wraps_the_story(element: Element, attempt: Attempt) -> str | None:
    if element.tag == "html" or holds_main(element, attempt):
        return "it holds the main content"
    if element.source is not None and holds_headline(element, attempt):
        lengths = (len(paragraph.text()) for paragraph in element.source.css("p"))
        if any(total >= STORY for total in accumulate(lengths)):
            return "it holds the headline and prose"
        if element.is_within("article", 2) and prose_length(element):
            return "it holds the headline and the lead"
    return None
