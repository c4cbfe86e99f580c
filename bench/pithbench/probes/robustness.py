"""How much each extractor's output moves when real pages are rewritten."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import tee

from pithbench import stats
from pithbench.markup.document import parse_page
from pithbench.probes import promo, rewrites
from pithbench.report.compute.columns import Column, load_column
from pithbench.report.views.names import developed_note, label_of
from pithbench.runs.store.index import PageIndex
from pithbench.runs.store.manifest import CorpusRecord
from pithbench.runs.store.run import Run
from pithbench.score import METRICS
from pithbench.tables.cells import plural
from pithbench.tables.table import Cell, Table
from pithbench.workers.processes import OverLimit, ordered_map
from pithbench_corpora import Corpus, Gold, Page, Skipped, UnreadablePage

Rewrite = Callable[[str, Gold], str]

# All rewrites start by parsing the page, so the first rewrite only parses it.
REWRITES: dict[str, Rewrite] = {
    "reparsed": lambda html, _: rewrites.reparsed(html),
    "divs": lambda html, _: rewrites.semantic_tags_to_divs(html),
    "names": lambda html, _: rewrites.neutral_names(html),
    "minified": lambda html, _: rewrites.minified(html),
    "end-tags": lambda html, _: rewrites.without_optional_end_tags(html),
    "promo": promo.with_promo,
}
QUALITY_METRICS = ("word-f1", "snippet-f1")


def corpora(corpus: Corpus) -> list[Corpus]:
    """The corpus as it is, then once for each rewrite."""
    original = replace(corpus, scan=partial(_without_sentinels, corpus))
    return [original] + [
        replace(corpus, name=f"{corpus.name}+{name}", scan=partial(_rewritten, original, name))
        for name in REWRITES
    ]


def _without_sentinels(corpus: Corpus) -> Iterator[Page | Skipped]:
    """Sentinel pages score only prefixed words, and so would not count a leaked promo."""
    for item in corpus.scan():
        yield replace(item, gold=replace(item.gold, blocks=())) if isinstance(item, Page) else item


def _rewritten(corpus: Corpus, rewrite: str) -> Iterator[Page]:
    """Rewriting parses the page, so it happens under limits."""
    pages, ahead = tee(corpus.pages())
    results = ordered_map(partial(_rewrite, rewrite), ahead, jobs=1)
    for page, result in zip(pages, results, strict=True):
        yield replace(page, read=partial(_read, result))


def _rewrite(rewrite: str, page: Page) -> str:
    html = page.read()
    parse_page(html)  # Refuses a page that is past the parser's limits.
    return REWRITES[rewrite](html, page.gold)


def _read(result: str | OverLimit) -> str:
    if isinstance(result, OverLimit):
        raise UnreadablePage(f"the page cannot be rewritten: {result.reason}")
    return result


def tables(run: Run) -> list[Table]:
    records, size = run.manifest.corpora, 1 + len(REWRITES)
    return [_table(run, *records[start : start + size]) for start in range(0, len(records), size)]


def _table(run: Run, original: CorpusRecord, *rewritten: CorpusRecord) -> Table:
    pages = PageIndex(run.pages(original))
    rows: list[list[Cell]] = []
    bases = [load_column(run, original, extractor, pages) for extractor in run.manifest.extractors]
    for base in bases:
        extractor = base.extractor
        metric = next((name for name in QUALITY_METRICS if name in base.terms), None)
        value = metric and base.value(metric)
        rows.append([label_of(base), "none", value, *[None] * 4, int(base.failed.sum())])
        for name, corpus in zip(REWRITES, rewritten, strict=True):
            new = load_column(run, corpus, extractor, pages)
            changed = base.text_digest != new.text_digest
            figures = [metric and new.value(metric), *_change(base, new, metric)]
            share = f"{changed.sum()}/{len(pages)}"
            rows.append([label_of(base), name, *figures, share, int(new.failed.sum())])
    notes = [
        "low and high: the 95% interval of the paired change. changed: outputs that differ in "
        "more than white space.",
        *developed_note(bases),
    ]
    if metric:
        notes.append(f"{METRICS[metric].signature}|corpus:{original.fingerprint}")
    return Table(
        f"Rewrites of {original.name} ({plural(original.pages, 'page')})",
        ["extractor", "rewrite", metric or "no gold", "change", "low", "high", "changed", "failed"],
        rows,
        notes,
    )


def _change(base: Column, new: Column, metric: str | None) -> list[Cell]:
    if metric is None:
        return [None] * 3
    judged = base.judged(metric) & new.judged(metric)
    change = stats.paired(METRICS[metric], base.terms[metric][judged], new.terms[metric][judged])
    return [change.value, change.low, change.high]
