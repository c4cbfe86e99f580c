"""Turn the chunks that scoring left in a corpus's records into the counts of retrieval."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from pithbench.retrieval.page import ChunkRecord
from pithbench.retrieval.queries import Queries
from pithbench.retrieval.search import Outcome, Search
from pithbench.runs.observer import Observer
from pithbench.runs.store.manifest import CorpusRecord
from pithbench.runs.store.run import Run
from pithbench.storage.files import Json, json_line, replacing
from pithbench.storage.integrity import content_lines

NAMED_QUERIES = 3


def copy_queries(run: Run, queries: Queries) -> None:
    with replacing(run.queries_file) as stream:
        stream.writelines(json_line(asdict(query)) for query in queries.items)


def search_corpus(run: Run, corpus: CorpusRecord, queries: Queries, observer: Observer) -> None:
    """Each query is counted on the page that holds its answer."""
    for extractor in run.manifest.extractors:
        path = run.scores_file(corpus, extractor)
        observer.begin(f"indexing {extractor.name}", None)
        search = Search(queries, map(_chunks, _records(path)))
        observer.begin(f"searching {extractor.name}", len(search.homes))
        by_page = defaultdict(list)
        for outcome in search.outcomes():
            by_page[search.homes[outcome.query]].append(outcome)
            observer.advance()
        with replacing(path) as stream:
            for record in _records(path):
                stream.write(json_line(_counted(record, by_page.get(record["id"], ()))))
    if left_out := [q for number, q in enumerate(queries.items) if number not in search.homes]:
        named = "; ".join(query.short_question for query in left_out[:NAMED_QUERIES])
        more = "; the report's table `queries` lists the rest" * (len(left_out) > NAMED_QUERIES)
        observer.notify(
            f"{corpus.name}: left out {len(left_out)} of {len(queries.items)} queries, whose "
            f"answers are in no page word for word: {named}{more}"
        )


def _records(path: Path) -> Iterator[Json]:
    return map(json.loads, content_lines(path))


def _chunks(record: Json) -> tuple[str, list[int], list[ChunkRecord]]:
    return record["id"], record["holds"], [ChunkRecord(*chunk) for chunk in record["chunks"]]


def _counted(record: Json, outcomes: Sequence[Outcome]) -> Json:
    """Without the chunks, since this record goes into baselines."""
    del record["holds"], record["chunks"]
    for outcome in outcomes:
        record.setdefault("answers", {}).setdefault(outcome.fate, []).append(outcome.query)
    if outcomes:
        record["counts"]["answer"] = [len(record["answers"].get("found", ())), len(outcomes)]
    if judged := sum(outcome.judged for outcome in outcomes):
        record["counts"]["retrieved"] = [sum(outcome.leaked for outcome in outcomes), judged]
    return record
