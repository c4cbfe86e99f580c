"""The tables of experiments on generated pages."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from pithbench.probes.bisection import TIMEOUT, Stretch, spans
from pithbench.probes.experiments import Sweep, Trials
from pithbench.probes.trial import Trial
from pithbench.tables.cells import some
from pithbench.tables.table import Cell, Table, cell_text

MOST_NAMES = 4
_VERDICTS = {True: "yes", False: "no", None: None}
_TIMES = {0: "never", 1: "once", 2: "twice"}


def blocks_table(title: str, trials: Trials) -> Table:
    """What each extractor kept and leaked on each page."""
    rows = [
        [
            f"{trial.page} {trial.options}".strip(),
            extractor,
            f"{trial.kept}/{trial.article}",
            f"{len(trial.leaked)}/{trial.boilerplate}",
            _VERDICTS[trial.reply.readerable],
            _faults(trial),
        ]
        for group in _by_page(trials).values()
        for extractor, trial in group
    ]
    return Table(title, ["page", "extractor", "kept", "leaked", "predictor", "faults"], rows)


def sameness_table(title: str, trials: Trials) -> Table:
    """Whether each page gives text, and the very same text, under every setting."""
    rows: list[list[Cell]] = []
    for extractor, own in trials.items():
        if not own:
            rows.append([extractor, None, None, "option not taken"])
            continue
        pages = {
            page: [trial for _, trial in group]
            for page, group in _by_page({extractor: own}).items()
        }
        with_text = sum(all(trial.reply.text for trial in group) for group in pages.values())
        differing = [page for page, group in pages.items() if not _identical(group)]
        rows.append(
            [
                extractor,
                f"{with_text}/{len(pages)}",
                f"{len(pages) - len(differing)}/{len(pages)}",
                some(differing, MOST_NAMES),
            ]
        )
    return Table(title, ["extractor", "always text", "identical", "differs or fails on"], rows)


def sweep_table(sweep: Sweep, trials: Trials) -> Table:
    rows: list[list[Cell]] = []
    for extractor, own in trials.items():
        found = spans(sweep, own)
        if not found:
            rows.append([extractor, None, "has no predictor", None, None])
            continue
        flips = _TIMES.get(len(found) - 1, f"{len(found) - 1} times")
        worst = min(own, key=lambda trial: trial.kept)
        first, *rest = _changes(found)
        rows.append([extractor, flips, *first, f"{worst.kept}/{worst.article}"])
        rows += (["", "", *change, ""] for change in rest)
    ends = [span for own in trials.values() for span in spans(sweep, own)]
    notes = []
    if ends:
        low, high = min(span.first for span in ends), max(span.last for span in ends)
        notes.append(f"Swept: {sweep.axis_label}, {cell_text(low)} to {cell_text(high)}.")
    if any(span.outcome == TIMEOUT for span in ends):
        notes.append("A timeout ends a sweep, and is not narrowed down.")
    return Table(
        sweep.title, ["extractor", "flips", "outcome", "between", "least kept"], rows, notes
    )


def _changes(found: Sequence[Stretch]) -> list[tuple[Cell, Cell]]:
    if len(found) == 1:
        return [(f"always {found[0].outcome}", None)]
    return [
        (f"{a.outcome} → {b.outcome}", f"{cell_text(a.last)} and {cell_text(b.first)}")
        for a, b in pairwise(found)
    ]


def _by_page(trials: Trials) -> dict[str, list[tuple[str, Trial]]]:
    pages = defaultdict(list)
    for extractor, own in trials.items():
        for trial in own:
            pages[trial.page].append((extractor, trial))
    return pages


def _identical(trials: Sequence[Trial]) -> bool:
    texts = {trial.reply.text for trial in trials}
    return len(texts) == 1 and not any(trial.failed for trial in trials)


def _faults(trial: Trial) -> str:
    if trial.failed or (trial.lost and not trial.reply.text):
        return trial.reply.status
    named = (("leaks", trial.leaked), ("loses", trial.lost))
    return "; ".join(f"{verb} {_counted(names)}" for verb, names in named if names)


def _counted(blocks: Sequence[str]) -> str:
    """For example, "promo, reply×2" for promo, reply-1 and reply-2."""
    kinds = Counter(block.rstrip("-0123456789") for block in blocks)
    return ", ".join(kind if count == 1 else f"{kind}×{count}" for kind, count in kinds.items())
