"""The explorer's data: a listing that is part of the report, and a small file for each page.

A browser lets a local file load scripts but not JSON, so each small file is one function call.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from pithbench.report.compute.model import Section
from pithbench.report.views.names import label
from pithbench.runs.columns import Column, Floats
from pithbench.runs.files import Json

# CORPUS-PAGE-RUN, all numbers: a page's id may be anything, so it never names a file.
_DETAIL_FILE = re.compile(r"\d+-\d+-\d+\.js")


def listing(section: Section) -> Json:
    return {
        "title": section.title,
        "metric": section.headline,
        "parts": len(_stored(section)),
        "ids": [page["id"] for page in section.pages],
        "tags": [[f"{k}={v}" for k, v in page["tags"].items()] for page in section.pages],
        "disagreement": _rounded(section.disagreement),
        "extractors": [
            {
                "label": label(row),
                "scores": _rounded(row.page_scores),
                "statuses": _statuses(section, row.column),
            }
            for row in section.rows
        ],
    }


def write_details(section: Section, number: int, folder: Path) -> None:
    """Each run has files of its own, because runs may hold the same pages in another order."""
    positions = {page["id"]: position for position, page in enumerate(section.pages)}
    for part, columns in enumerate(_stored(section)):
        folder.mkdir(exist_ok=True)
        for page_id, detail in _details(columns):
            if page_id in positions:
                key = f"{number}-{positions[page_id]}-{part}"
                call = f'receiveDetail("{key}", {json.dumps(detail, ensure_ascii=False)});\n'
                (folder / f"{key}.js").write_bytes(call.encode("utf-8", "backslashreplace"))


def detail_files(folder: Path) -> list[Path]:
    return [path for path in folder.glob("*.js") if _DETAIL_FILE.fullmatch(path.name)]


def _stored(section: Section) -> list[dict[int, Column]]:
    """For each run that still has its outputs, its columns by their row in the section."""
    by_run: dict[Path, dict[int, Column]] = {}
    for index, row in enumerate(section.rows):
        if row.column.run.has_outputs:
            by_run.setdefault(row.column.run.path, {})[index] = row.column
    return list(by_run.values())


def _details(columns: dict[int, Column]) -> Iterator[tuple[str, Json]]:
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
            index: _output(reply, score, texts)
            for index, (reply, score) in zip(columns, results, strict=True)
        }
        gold = {key: labels[key] for key in ("url", "text", "with", "without")}
        yield labels["id"], {"gold": gold, "outputs": outputs}


def _output(reply: Json, score: Json, texts: dict[str, str]) -> Json:
    blocks = {
        fault: [[place, texts[id_]] for place, ids in score.get(fault, {}).items() for id_ in ids]
        for fault in ("leaked", "lost")
    }
    return {"text": reply.get("text", ""), "error": reply.get("error"), **blocks}


def _statuses(section: Section, column: Column) -> dict[int, str]:
    """By position, for the pages that are not simply `ok`."""
    scores = column.run.scores(column.corpus, column.extractor)
    odd = {score["id"]: score["status"] for score in scores if score["status"] != "ok"}
    return {at: odd[page["id"]] for at, page in enumerate(section.pages) if page["id"] in odd}


def _rounded(values: Floats) -> list[float | None]:
    return [None if np.isnan(value) else round(value, 3) for value in values.tolist()]
