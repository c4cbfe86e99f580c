"""From no gold to gold: pick pages of a run, and draft their text for a person to correct."""

import json
import random
from collections.abc import Sequence
from pathlib import Path

from pithbench.curation.voting import draft_page, voters, votes
from pithbench.errors import InputError
from pithbench.report.compute.model import Section
from pithbench.report.summary import summarize
from pithbench.report.views.agreement import most_disputed
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.plan.selection import changed_page, read_unchanged, slug
from pithbench.runs.store.locating import open_recorded
from pithbench.runs.store.outputs import RawText
from pithbench.runs.store.run import Run
from pithbench.storage.files import Json
from pithbench.workers.processes import Confined, OverLimit
from pithbench_corpora import Corpus, open_corpus
from pithbench_corpora.own.drafts import (
    DRAFT_SUFFIX,
    DRAFTS_FORMAT,
    DRAFTS_NOTE,
    GOLD_TAG,
    UNEDITED,
    draft_digest,
)
from pithbench_corpora.staging import is_staging, staged

DRAFT_ENDING = f"{DRAFT_SUFFIX}.txt"


def write_drafts(
    run: Run,
    out: Path,
    *,
    pages: int = 50,
    disputed: bool = False,
    seed: int = 0,
    observer: Observer = SILENT,
    corpus: str | Path | None = None,
) -> int:
    """Write a corpus of chosen pages with draft gold. Return how many pages it has.

    `corpus` says where the run's pages are, if the run cannot find them.
    """
    if out.is_file() or not all(map(is_staging, out.glob("*"))):
        raise InputError(f"{out} is not empty; name a new folder for the drafts")
    if pages < 1:
        raise InputError(f"pages is {pages}; give 1 or more")
    if not run.has_outputs:
        raise InputError(f"{run.path} holds no outputs; draft from the run, not its baseline")
    if not voters(run):
        raise InputError(f"{run.path} has no extractor that can vote; run the default ones")
    section, *others = summarize(run).sections
    if others:
        raise InputError(f"{run.path} covers several corpora; draft from a run of one")
    source = open_recorded(run, section.corpus, corpus, observer.notify)
    chosen = _choose(section, pages, disputed, seed)
    outputs: dict[str, list[RawText]] = {page: [] for page in chosen}
    for page_id, output in votes(run, section.corpus, outputs):
        outputs[page_id].append(output)
    with staged(out / DRAFTS_NOTE) as note_file:
        notes = _write_pages(source, section, outputs, note_file.parent, observer)
        if outputs:
            raise changed_page(min(outputs))
        note = {
            "format": DRAFTS_FORMAT,
            "selection": "disputed" if disputed else "random",
            "seed": seed,
            "drafted_from": [voter.spec for voter in voters(run)],
            "pages": notes,
        }
        note_file.write_text(json.dumps(note, indent=1) + "\n", "utf-8")
        # The folder itself stays, since it may be the working directory.
        for file in set(note_file.parent.iterdir()) - {note_file}:
            file.rename(out / file.name)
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


def count_unedited(folder: Path) -> int:
    return sum(page.tags.get(GOLD_TAG) == UNEDITED for page in open_corpus(folder).pages())


def _write_pages(
    source: Corpus,
    section: Section,
    outputs: dict[str, list[RawText]],
    out: Path,
    observer: Observer,
) -> dict[str, Json]:
    """Write each chosen page and its draft, and return their notes. This uses up `outputs`."""
    entries = {page["id"]: page for page in section.pages}
    taken: set[str] = set()
    notes = {}
    with Confined() as child:
        for page in source.pages():
            if page.id not in outputs:
                continue
            html = read_unchanged(page, entries[page.id])
            draft = child.call(draft_page, (html, outputs.pop(page.id)))
            if isinstance(draft, OverLimit):
                observer.notify(f"Page {page.id} is left out of the drafts: {draft.reason}.")
                continue
            name = slug(page.id.replace(".", "-"), taken)
            # A byte order mark outranks whatever encoding the page declares.
            (out / f"{name}.html").write_text(html, "utf-8-sig", "replace", newline="")
            (out / f"{name}{DRAFT_ENDING}").write_text(draft.text, "utf-8", "replace")
            notes[name] = {
                "id": page.id,
                "url": page.url,
                "host": page.host,
                "tags": {tag: value for tag, value in page.tags.items() if tag != GOLD_TAG},
                "draft": draft_digest(draft.text),
                "disputed": draft.disputed,
            }
    return notes


def _choose(section: Section, count: int, disputed: bool, seed: int) -> list[str]:
    if not disputed:
        readable = [page["id"] for page in section.pages if "problem" not in page]
        return random.Random(seed).sample(readable, min(count, len(readable)))
    if ranked := most_disputed(section):
        return [page for page, _ in ranked[:count]]
    raise InputError("no two extractors of this run disagree on any page; leave out --disputed")
