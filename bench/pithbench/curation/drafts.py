"""From no gold to gold: pick pages of a run, and draft their text for a person to correct."""

import json
import random
from collections.abc import Sequence
from pathlib import Path

from pithbench.errors import InputError
from pithbench.report.compute.model import FLOOR, Section
from pithbench.report.summary import summarize
from pithbench.report.views.agreement import most_disputed
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.selection import changed_page, read_unchanged, slug
from pithbench.runs.store import SUCCESSES, Run
from pithbench.score import label_page
from pithbench_corpora import Gold, open_corpus
from pithbench_corpora.own.drafts import DRAFT_SUFFIX, DRAFTS_FORMAT, DRAFTS_NOTE

DRAFT_ENDING = f"{DRAFT_SUFFIX}.txt"


def write_drafts(
    run: Run,
    out: Path,
    *,
    pages: int = 50,
    disputed: bool = False,
    seed: int = 0,
    observer: Observer = SILENT,
) -> int:
    """Write a corpus of chosen pages with draft gold. Return how many pages it has."""
    if out.is_file() or any(out.glob("*")):
        raise InputError(f"{out} is not empty; name a new folder for the drafts")
    if pages < 1:
        raise InputError(f"pages is {pages}; give 1 or more")
    if not run.has_outputs:
        raise InputError(f"{run.path} holds no outputs; draft from the run, not its baseline")
    section, *others = summarize(run).sections
    if others:
        raise InputError(f"{run.path} covers several corpora; draft from a run of one")
    corpus = open_corpus(section.corpus.source, observer.notify)
    chosen = _choose(section, pages, disputed, seed)
    outputs = _outputs(section, set(chosen))
    entries = {page["id"]: page for page in section.pages}
    taken: set[str] = set()
    notes = {}
    out.mkdir(parents=True, exist_ok=True)
    for page in corpus.pages():
        if page.id in outputs:
            html = read_unchanged(page, entries[page.id])
            name = slug(page.id.replace(".", "-"), taken)
            # The mark at its start outranks whatever encoding the page declares.
            (out / f"{name}.html").write_text(html, "utf-8-sig", "replace", newline="")
            draft = majority_text(html, outputs.pop(page.id))
            (out / f"{name}{DRAFT_ENDING}").write_text(draft, "utf-8", "replace")
            notes[name] = {"id": page.id, "url": page.url, "tags": dict(page.tags)}
    note = {
        "format": DRAFTS_FORMAT,
        "selection": "disputed" if disputed else "random",
        "seed": seed,
        "drafted_from": [row.spec for row in section.rows if row.name != FLOOR],
        "pages": notes,
    }
    (out / DRAFTS_NOTE).write_text(json.dumps(note, indent=1) + "\n", "utf-8")
    if outputs:
        raise changed_page(min(outputs))
    return len(notes)


def accept_drafts(folder: Path, names: Sequence[str] = ()) -> int:
    """Make the named drafts gold, or all of them. Return how many."""
    drafts = {
        path.name[: -len(DRAFT_ENDING)]: path
        for path in sorted(folder.glob("*"))
        if path.name.lower().endswith(DRAFT_ENDING)
    }
    wanted = [Path(name).name.removesuffix(DRAFT_ENDING).removesuffix(".html") for name in names]
    if not drafts:
        raise InputError(f"{folder} holds no drafts; name the --out folder of `corpus draft`")
    renames = {}
    for name in wanted or drafts:
        if name not in drafts:
            raise InputError(f"{folder} has no {name}{DRAFT_ENDING}; check the name")
        if (gold := folder / f"{name}.txt").exists():
            raise InputError(f"{gold} is gold already; delete either it or its draft")
        renames[drafts[name]] = gold
    for draft, gold in renames.items():
        draft.rename(gold)
    return len(renames)


def majority_text(html: str, outputs: Sequence[str]) -> str:
    """The page's blocks that more than half of `outputs` keep."""
    labellings = [_kept_lines(html, output) for output in outputs]
    return "".join(
        f"{votes[0][0]}\n\n"
        for votes in zip(*labellings, strict=True)
        if 2 * sum(kept for _, kept in votes) > len(votes)
    )


def _kept_lines(html: str, output: str) -> list[tuple[str, bool]]:
    """Taken as gold, an output labels the source blocks that it kept. Each line is one."""
    blocks = label_page(Gold(text=output), html).blocks
    return [(line, block.label == "article") for block in blocks for line in block.text.split("\n")]


def _choose(section: Section, count: int, disputed: bool, seed: int) -> list[str]:
    if not disputed:
        readable = [page["id"] for page in section.pages if "problem" not in page]
        return random.Random(seed).sample(readable, min(count, len(readable)))
    if ranked := most_disputed(section):
        return [page for page, _ in ranked[:count]]
    raise InputError("no two extractors of this run disagree on any page; leave out --disputed")


def _outputs(section: Section, chosen: set[str]) -> dict[str, list[str]]:
    """The floor keeps everything and a failure says nothing, so neither has a vote."""
    voters = [row.column for row in section.rows if row.name != FLOOR]
    if not voters:
        raise InputError(f"{FLOOR} alone cannot draft gold; run other extractors too")
    outputs: dict[str, list[str]] = {page: [] for page in chosen}
    for column in voters:
        for reply in column.run.outputs(column.corpus, column.extractor):
            if reply["id"] in chosen and reply["status"] in SUCCESSES:
                outputs[reply["id"]].append(reply["text"])
    return outputs
