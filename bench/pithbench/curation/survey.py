"""What an audit needs to know of each page, found out under limits of time and memory."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from pithbench.curation.cut_off import is_cut_off
from pithbench.runs.observer import Observer
from pithbench.score import text_digest, tokens
from pithbench.score.labels import gold_text
from pithbench.score.source import read_source
from pithbench.storage.files import fingerprint, sha256
from pithbench.workers.cores import cpu_count
from pithbench.workers.processes import Confined, OverLimit, confined_map
from pithbench_corpora import TRUNCATED, Corpus, Page, Skipped, UnreadablePage
from pithbench_corpora.files import unix_lines
from pithbench_corpora.own.drafts import GOLD_TAG, UNEDITED

# A page that has fewer than this share of its gold's words was not the gold's source.
LEAST_GOLD_PRESENT = 0.5
# Pages with less text are alike by being nearly empty, not by being copies.
LEAST_CHARS_TO_MATCH = 200

PAST_LIMITS = "page past the limits of parsing"
FAULTS = (
    "unreadable page",
    PAST_LIMITS,
    "page stored only in part",
    "empty gold",
    "gold absent from the page",
    "gold cut off partway",
    "snippet both wanted and unwanted",
)
REMARKS = ("no gold", "gold is an unedited draft", "no URL", "NUL characters", "undecodable bytes")


@dataclass(frozen=True)
class Facts:
    """`html`, `text` and `gold` are digests, empty where there is nothing to compare."""

    id: str
    html: str = ""
    text: str = ""
    gold: str = ""
    has_gold_text: bool = False
    traits: tuple[str, ...] = ()
    #: For each `with` and each `without` snippet, whether the page lacks it.
    absent: Mapping[str, list[bool]] = field(default_factory=dict)

    @property
    def keys(self) -> list[str]:
        return [key for key in (self.html, self.text) if key]


def survey(corpus: Corpus, observer: Observer) -> tuple[list[Facts], dict[str, list[str]]]:
    """The facts of each page, and by reason the places of what was skipped."""
    skipped: dict[str, list[str]] = defaultdict(list)

    def pages() -> Iterator[Page]:
        for item in corpus.scan():
            if isinstance(item, Skipped):
                skipped[item.reason].append(item.where)
            else:
                observer.advance()
                yield item

    observer.begin(f"checking {corpus.name}", None)
    return list(confined_map(_confined_facts, pages(), cpu_count())), skipped


def _confined_facts(child: Confined, page: Page) -> Facts:
    found = child.call(_facts, page)
    return Facts(page.id, traits=(PAST_LIMITS,)) if isinstance(found, OverLimit) else found


def _facts(page: Page) -> Facts:
    try:
        html = page.read()
    except UnreadablePage:
        return Facts(page.id, traits=("unreadable page",))
    # Public corpora keep their line ends, and a copy among the user's pages does not.
    digest = sha256(unix_lines(html))
    try:
        source = read_source(html)
        wanted = gold_text(page.gold)
    except UnreadablePage:
        return Facts(page.id, digest, traits=(PAST_LIMITS,))
    spaced = " ".join(block.text for block in source.blocks)
    gold, text = page.gold, _squeezed(spaced)
    labels = [_squeezed(wanted or ""), sorted(gold.with_snippets), sorted(gold.without_snippets)]
    has_gold = wanted is not None or any(labels)
    traits = {
        "page stored only in part": TRUNCATED in page.tags,
        # A generated page without an article has empty gold on purpose.
        "empty gold": wanted is not None and not wanted.strip() and not gold.blocks,
        "gold absent from the page": _share_present(wanted or "", spaced) < LEAST_GOLD_PRESENT,
        "gold cut off partway": wanted and not gold.blocks and is_cut_off(source, wanted),
        "snippet both wanted and unwanted": set(gold.with_snippets) & set(gold.without_snippets),
        "no gold": not has_gold and not gold.markdown_with and not gold.markdown_without,
        "gold is an unedited draft": page.tags.get(GOLD_TAG) == UNEDITED,
        "no URL": not page.url,
        "NUL characters": "\0" in html,
        "undecodable bytes": "\ufffd" in html,
    }
    sides = {"with": gold.with_snippets, "without": gold.without_snippets}
    return Facts(
        id=page.id,
        html=digest,
        text=text_digest(text) if len(text) >= LEAST_CHARS_TO_MATCH else "",
        gold=fingerprint(labels) if has_gold else "",
        has_gold_text=wanted is not None,
        traits=tuple(trait for trait, present in traits.items() if present),
        absent={side: [_squeezed(each) not in text for each in own] for side, own in sides.items()},
    )


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _share_present(gold: str, page_text: str) -> float:
    wanted = tokens(gold)
    return sum(map(set(tokens(page_text)).__contains__, wanted)) / len(wanted) if wanted else 1.0
