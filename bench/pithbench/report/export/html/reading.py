"""Whatever the explorer needs parsed is parsed here, under the limits of a run.

Markdown is read by the scorer's parser, so that what is shown is what was judged. It reaches the
browser as data, never as HTML: a flat list in which a string is text, `[tag, attributes]` opens
an element, and 0 closes one.
"""

from collections.abc import Sequence
from functools import partial
from operator import call

from selectolax.lexbor import LexborNode

from pithbench.markup.document import BLOCK_TAGS
from pithbench.markup.markdown import parse_markdown
from pithbench.report.export.html.unit_marks import Event, MissedUnits, unit_marks
from pithbench.runs.store.outputs import RawText
from pithbench.score import tokens
from pithbench.score.aggregates import page_f1
from pithbench.score.overlap import overlap, word_bag
from pithbench.score.structure.verdict import fates
from pithbench.storage.files import Json
from pithbench.workers.processes import Confined, OverLimit
from pithbench_corpora import UnreadablePage

Pair = tuple[int, int]

# More than a browser lays out without a long wait. Deeper elements give only their text.
MAX_SHOWN_ELEMENTS = 100_000
MAX_SHOWN_DEPTH = 100

_CLOSE = 0
_SHOWN_AS_THEY_ARE = frozenset(
    """b blockquote br caption code dd del dl dt em h1 h2 h3 h4 h5 h6 hr i kbd li ol p pre s strong
    sub sup table tbody td tfoot th thead tr ul""".split()  # noqa: SIM905
)
_NUMBERS = {"colspan": "colSpan", "rowspan": "rowSpan", "start": "start"}


class Reader(Confined):
    def read(self, detail: Json, pairs: Sequence[Pair]) -> dict[Pair, float]:
        """Give each Markdown of a page its `tree`, or say why it is `unrendered`, and each text
        the `marks` of its missed units.

        Returns the word overlap of those `pairs` of outputs that have one.
        """
        gold, outputs = detail["gold"], detail["outputs"]
        finished = {index: output for index, output in outputs.items() if output["succeeded"]}
        sources = [(output, output["text"]) for output in finished.values() if output["isMarkdown"]]
        sources += [(gold, gold["markdown"])] if "markdown" in gold else []
        for holder, markdown in sources:
            tree = self.call(call, partial(_inert_tree, markdown)) if markdown else []
            holder |= {"unrendered": tree.reason} if isinstance(tree, OverLimit) else {"tree": tree}
        self._mark_units(gold, list(outputs.values()))
        wanted = [pair for pair in pairs if finished.keys() >= set(pair)]
        texts = {at: RawText(each["text"], each["isMarkdown"]) for at, each in finished.items()}
        overlaps = self.call(call, partial(_overlaps, texts, wanted)) if wanted else []
        return {} if isinstance(overlaps, OverLimit) else dict(zip(wanted, overlaps, strict=True))

    def _mark_units(self, gold: Json, outputs: list[Json]) -> None:
        """Lost and broken units are told apart anew, to match the marks in older runs too."""
        if not any(output.get("missed") for output in outputs):
            return
        page = MissedUnits(
            [(kind, text) for kind, text, _ in gold["units"]],
            gold.get("tree", [gold.get("text", "")]),
            [
                (own.get("tree", [own["text"]] * own["succeeded"]), list(own["missed"]))
                for own in outputs
            ],
        )
        marks = self.call(call, partial(unit_marks, page))
        if not isinstance(marks, OverLimit):
            gold["marks"] = marks[0]
            for output, own in zip(outputs, marks[1:], strict=True):
                output |= {"marks": own, "missed": fates(sorted(output["missed"]), own)}


def _overlaps(texts: dict[int, RawText], pairs: Sequence[Pair]) -> list[float]:
    bags = {index: word_bag(tokens(text.rendered())) for index, text in texts.items()}
    return [page_f1(overlap(bags[a], bags[b]))[0] for a, b in pairs]


def _inert_tree(markdown: str) -> list[Event]:
    body = parse_markdown(markdown).body
    events: list[Event] = []
    elements = 0
    stack: list[tuple[LexborNode | int | None, int]] = [(body.first_child if body else None, 0)]
    while stack:
        node, depth = stack.pop()
        if isinstance(node, int):
            events.append(node)
        elif node is not None:
            stack.append((node.next, depth))
            if node.is_text_node:
                events.append(node.text_content or "")
            elif depth < MAX_SHOWN_DEPTH and (shown := _shown_as(node)):
                events.append(shown)
                stack += [(_CLOSE, depth), (node.first_child, depth + 1)]
                elements += 1
            else:
                stack.append((node.first_child, depth))
        if elements > MAX_SHOWN_ELEMENTS:
            raise UnreadablePage(f"it has more than {MAX_SHOWN_ELEMENTS:,} elements")
    return events


def _shown_as(node: LexborNode) -> tuple[str, dict[str, str]] | None:
    """An element that can neither run, load nor lead anywhere. None leaves only the content."""
    if not node.is_element_node:
        return None
    tag, attributes = node.tag, node.attrs
    if tag in _SHOWN_AS_THEY_ARE:
        numbers = {key: attributes.sget(name) for name, key in _NUMBERS.items()}
        return tag, {key: value for key, value in numbers.items() if value.isdecimal()}
    if tag == "a" and "href" in attributes:
        return "span", {"className": "link", "title": attributes.sget("href")}
    if tag == "img":
        about = f"{attributes.sget('alt')} {attributes.sget('src')[:200]}"
        return "span", {"className": "image", "title": about.strip()}
    if attributes.sget("class") == "math":
        return "span", {"className": "math"}
    return ("div", {}) if tag in BLOCK_TAGS else None
