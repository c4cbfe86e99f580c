"""Score a run's stored outputs again, against today's gold and with today's metrics."""

from collections.abc import Sequence
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.command import check_numbers
from pithbench.runs.execute.finishing import fitted, open_executor, updated
from pithbench.runs.execute.local import LocalExecutor
from pithbench.runs.execute.measures import choose_measures, choose_queries, require_metadata
from pithbench.runs.execute.scoring import score_run
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.plan import folder
from pithbench.runs.plan.rules import RulesLike, choose_rules, under_rules
from pithbench.runs.plan.selection import select
from pithbench.runs.plan.tasks import assignments
from pithbench.runs.store.locating import CorpusLike, moved_corpora, open_recorded
from pithbench.runs.store.run import Run, incomplete, open_run
from pithbench.storage.folder_format import locked
from pithbench_corpora import Corpus


def rescore(
    path: str | Path,
    corpora: Sequence[CorpusLike] = (),
    *,
    metrics: Sequence[str] = (),
    jobs: int | None = None,
    observer: Observer = SILENT,
    tokenizer: str | Path | None = None,
    scheduler: str | None = None,
    memory_mb: int | None = None,
    rules: RulesLike | None = None,
    queries: str | Path | None = None,
    chunk_words: int | None = None,
    budget_words: int | None = None,
) -> Run:
    """Score a run's stored outputs again, with today's metrics and any further `metrics`.

    The pages must be unchanged, but their gold need not be; `observer` hears what changed.
    `corpora` says where the run's corpora are now, if the run cannot find them.
    """
    check_numbers(jobs=jobs)
    stored = open_run(path)
    manifest, settings = stored.manifest, stored.manifest.settings
    if stored.is_baseline:
        raise InputError(f"{path} is a baseline, and lacks raw outputs; score the run it came from")
    search = choose_queries(queries, chunk_words, budget_words, stored)
    measures = choose_measures(metrics, settings.output, tokenizer, manifest, search)
    require_metadata(manifest, measures, stored.path)
    stored = under_rules(stored, choose_rules(rules, stored, observer))
    moved = moved_corpora(stored, corpora)
    local = LocalExecutor(jobs, memory_mb)
    with locked(stored.path), open_executor(scheduler, local, memory_mb) as executor:
        selections = []
        for record, given in moved:
            corpus = open_recorded(stored, record, given, observer.notify)
            source = given.name if isinstance(given, Corpus) else str(given or record.source)
            selection = select(
                corpus, source, record.slug, settings, observer, executor.list_shards
            )
            if changes := folder.changed_pages(stored, record, selection):
                raise InputError(f"{changes} since the run; restore them, or start a new run")
            selections.append(selection)
        selections = fitted(stored, selections)
        work = assignments(stored, selections)
        if not manifest.complete and any(each.log.missing for each in work):
            raise incomplete(stored)
        for each in work:
            stored.require_whole(each.log)
        for changes in folder.changed_gold(stored, selections):
            observer.notify(f"{changes} since it was last scored")
        run = updated(stored, selections, measures)
        return score_run(run, work, measures.scoring(manifest), executor.score, observer)
