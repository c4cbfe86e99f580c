"""A small file for each page, with its gold and every output. The explorer loads one at a time.

A browser lets a local file load scripts but not JSON, so each file is one function call.
"""

import json
import re
import shutil
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

import numpy as np

from pithbench.report.compute.columns import Column, Floats
from pithbench.report.compute.model import Section
from pithbench.report.export.html.reading import Reader
from pithbench.storage.files import Json
from pithbench.storage.scratch import DiskMap
from pithbench_adapters import SUCCESSES

# A page's id may be anything, so its file is named by numbers: CORPUS-PAGE.
_DETAIL_FILE = re.compile(r"[\d-]+\.js")
_GOLD_KEYS = (
    "url", "title", "text", "with", "without",
    "markdown", "markdown_with", "markdown_without", "units",
)  # fmt: skip
_TITLE_CHARACTERS = 100


@dataclass
class Gathered:
    """What only the texts tell. `overlaps` covers the pairs of rows from different runs."""

    titles: list[str]
    urls: list[str]
    overlaps: dict[tuple[int, int], Floats] = field(default_factory=dict)


def write_details(section: Section, number: int, folder: Path) -> Gathered:
    size = len(section.pages)
    runs = _stored(section)
    pairs = [(min(a, b), max(a, b)) for x, y in combinations(runs, 2) for a in x for b in y]
    gathered = Gathered([""] * size, [""] * size, {pair: np.full(size, np.nan) for pair in pairs})
    with Reader() as reader:
        for position, detail in _merged(section, runs):
            for pair, overlap in reader.read(detail, pairs).items():
                gathered.overlaps[pair][position] = overlap
            gathered.titles[position] = _title(detail)
            gathered.urls[position] = detail["gold"].get("url") or ""
            key = f"{number}-{position}"
            call = f'receiveDetail("{key}", {json.dumps(detail, ensure_ascii=False)});\n'
            folder.mkdir(exist_ok=True)
            (folder / f"{key}.js").write_bytes(call.encode("utf-8", "backslashreplace"))
    return gathered


def keep_other_files(old: Path, new: Path) -> None:
    """A report's folder is replaced as a whole, so what a user has put there is carried over."""

    def ours(folder: str, names: list[str]) -> list[str]:
        return list(filter(_DETAIL_FILE.fullmatch, names)) if Path(folder) == old else []

    if old.is_dir():
        shutil.copytree(old, new, symlinks=True, ignore=ours)


def _stored(section: Section) -> list[dict[int, Column]]:
    """For each run that still has its outputs, its columns by their row in the section."""
    by_run: dict[Path, dict[int, Column]] = {}
    for index, row in enumerate(section.rows):
        if row.column.run.has_outputs:
            by_run.setdefault(row.column.run.path, {})[index] = row.column
    return list(by_run.values())


def _merged(section: Section, runs: list[dict[int, Column]]) -> Iterator[tuple[int, Json]]:
    """Runs may hold the same pages in another order, so all but the last wait on disk."""
    positions = {page["id"]: position for position, page in enumerate(section.pages)}
    waiting = DiskMap()
    for number, columns in enumerate(runs):
        for detail in (each for each in _details(columns) if each["id"] in positions):
            if columns is not runs[-1]:
                waiting[number, detail["id"]] = detail
                continue
            for other in (waiting[earlier, detail["id"]] for earlier in range(number)):
                detail["gold"] |= other["gold"]
                detail["outputs"] |= other["outputs"]
            yield positions[detail["id"]], detail


def _details(columns: dict[int, Column]) -> Iterator[Json]:
    first = next(iter(columns.values()))
    run, corpus = first.run, first.corpus
    streams = [
        zip(
            run.outputs(corpus, column.extractor), run.scores(corpus, column.extractor), strict=True
        )
        for column in columns.values()
    ]
    for labels, *results in zip(run.labels(corpus), *streams, strict=True):
        texts = {block_id: text for block_id, _, _, text in labels["blocks"]}
        outputs = {
            index: _output(column, reply, score, texts)
            for (index, column), (reply, score) in zip(columns.items(), results, strict=True)
        }
        gold = {key: labels[key] for key in _GOLD_KEYS if labels.get(key) is not None}
        yield {"id": labels["id"], "gold": gold, "outputs": outputs}


def _output(column: Column, reply: Json, score: Json, texts: dict[str, str]) -> Json:
    """`missed` gives the fate of each unit that was not kept, by its index in the gold's."""
    blocks = {
        fault: [[place, texts[id_]] for place, ids in score.get(fault, {}).items() for id_ in ids]
        for fault in ("leaked", "lost")
    }
    missed = {
        index: fate
        for fate in ("lost", "broken")
        for indexes in score.get(f"{fate}_units", {}).values()
        for index in indexes
    }
    return {
        "text": reply.get("text", ""),
        "title": reply.get("title"),
        "succeeded": score["status"] in SUCCESSES,
        "isMarkdown": column.extractor.handshake.output == "markdown",
        "error": reply.get("error") or score.get("problem"),
        "pageProblem": score.get("page_problem"),
        "missed": missed,
        **blocks,
    }


def _title(detail: Json) -> str:
    """The page's own, or the one that most extractors give, or else its opening words."""
    gold, outputs = detail["gold"], detail["outputs"].values()
    given = Counter(output["title"] for output in outputs if output["title"])
    title = gold.get("title") or max(given, key=given.__getitem__, default="")
    if not title and not gold.get("url"):
        title = gold.get("text") or next(filter(None, (each["text"] for each in outputs)), "")
    line = " ".join(title.lstrip().partition("\n")[0].split())
    return line[:_TITLE_CHARACTERS] + "…" * (len(line) > _TITLE_CHARACTERS)
