"""The causes of a report's extractors, from their runs' outputs and the pages themselves."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import get_args

from pithbench.errors import InputError
from pithbench.report.compute.causes.faults import FaultKind, Faults, PageTexts, page_faults
from pithbench.report.compute.causes.grouping import TraitEvidence
from pithbench.report.compute.causes.traits import Trait
from pithbench.report.compute.model import Section
from pithbench.runs.store.locating import find_corpus, open_recorded
from pithbench.runs.store.outputs import RawText
from pithbench.storage.files import sha256
from pithbench.storage.scratch import DiskMap
from pithbench.workers.cores import cpu_count
from pithbench.workers.processes import Confined, OverLimit, confined_map
from pithbench_adapters import SUCCESSES
from pithbench_corpora import Corpus, CorpusError, UnreadablePage, is_fetched

METRIC = "word-f1"
# Another process pays for its start only if it gets about this many outputs.
_OUTPUTS_A_JOB = 100


@dataclass
class Cause:
    """By a page's id, `gains` has what mending the cause would add to its word-f1."""

    fault: FaultKind
    trait: Trait
    aliases: list[Trait]
    gains: dict[str, float] = field(default_factory=dict)
    sites: set[str] = field(default_factory=set)
    examples: dict[str, str] = field(default_factory=dict)
    recovers: float = 0

    @property
    def worst_page(self) -> str:
        return max(self.gains, key=self.gains.__getitem__)


@dataclass(frozen=True)
class Diagnosis:
    """`causes` are by the label of a row that has outputs, the most recoverable score first.

    `pages` counts those with gold text, and `unread` says how many were left out, and why.
    """

    section: Section
    causes: dict[str, list[Cause]]
    pages: int
    unread: Counter[str]


def diagnose(whole: Section, slices: Sequence[Section] = ()) -> list[Diagnosis]:
    """For a corpus's section and its slices. An InputError says what is needed and not there."""
    labels = [row.label for row in whole.rows if row.column.run.has_outputs]
    if not labels:
        raise InputError(
            f"causes needs the extractors' outputs, and {whole.rows[0].column.run.path} has none, "
            "as a baseline never does; report on the run that it came from"
        )
    if not _judged(whole):
        raise InputError(
            f"causes needs gold text, and no page of {whole.title} has any; label some pages with "
            "`pithbench label`, or run with --rules"
        )
    corpus = _open_corpus(whole)
    texts, faults = _stored_texts(whole), DiskMap()
    unread = dict.fromkeys(_judged(whole), "changed or gone since the run")
    for page_id, found in _all_faults(whole, corpus, labels, texts):
        if isinstance(found, OverLimit):
            unread[page_id] = "past the parser's limits"
            continue
        del unread[page_id]
        for label, own in zip(labels, found, strict=True):
            faults[label, page_id] = own
    if len(unread) == len(_judged(whole)):
        raise InputError(
            f"causes needs the pages as they were run, and those of {whole.title} are "
            f"{' or '.join(sorted(set(unread.values())))}; restore them, or start a new run"
        )
    return [_diagnosis(section, labels, faults, unread) for section in (whole, *slices)]


def _judged(section: Section) -> dict[str, str]:
    """The site of each page with gold text. It is empty for a page without an address."""
    judged = section.rows[0].column.judged(METRIC)[section.positions]
    pages = (page for page, has_gold in zip(section.pages, judged, strict=True) if has_gold)
    return {page["id"]: page.get("site", "") for page in pages}


def _open_corpus(section: Section) -> Corpus:
    """From the first run that can find it."""
    problem = ""
    for run, record in ((row.column.run, row.column.corpus) for row in section.rows):
        try:
            source = find_corpus(run, record)
            if isinstance(source, str) and not is_fetched(source):
                problem = f"{source} is not in the cache; run `pithbench corpus fetch {source}`"
                continue
            return open_recorded(run, record)
        except CorpusError as error:
            problem = f"{record.name} cannot be opened: {error}"
        except InputError:
            problem = (
                f"the corpus {record.name} is no longer at {(record.places or [record.source])[-1]}"
                f"; put it back, or say where it is with `pithbench score {run.path} --corpus PATH`"
            )
    raise InputError(f"causes needs the pages themselves, and {problem}")


def _stored_texts(section: Section) -> DiskMap:
    """Gold by a page's id, and outputs by label and id: runs and corpus may differ in order."""
    columns = {row.label: row.column for row in section.rows if row.column.run.has_outputs}
    first, wanted, spool = next(iter(columns.values())), _judged(section), DiskMap()
    for labels in first.run.labels(first.corpus):
        if labels["id"] in wanted:
            spool[labels["id"]] = labels["text"]
    for label, column in columns.items():
        run, key = column.run, (column.corpus, column.extractor)
        is_markdown = column.extractor.handshake.output == "markdown"
        for reply, score in zip(run.outputs(*key), run.scores(*key), strict=True):
            if score["id"] in wanted:
                output = RawText(reply.get("text", ""), is_markdown)
                spool[label, score["id"]] = output if score["status"] in SUCCESSES else None
    return spool


def _all_faults(
    section: Section, corpus: Corpus, labels: list[str], texts: DiskMap
) -> Iterator[tuple[str, list[Faults] | OverLimit]]:
    waiting = set(_judged(section))

    def pages() -> Iterator[tuple[str, PageTexts]]:
        for page in corpus.pages():
            if page.id in waiting:
                waiting.remove(page.id)
                try:
                    html = page.read()
                except UnreadablePage:
                    continue
                if (found := section.pages.index.find(page.id)) and found[1] == sha256(html):
                    outputs = [texts[label, page.id] for label in labels]
                    yield page.id, PageTexts(html, texts[page.id], outputs)
            if not waiting:
                return

    def work(child: Confined, page: tuple[str, PageTexts]) -> tuple[str, list[Faults] | OverLimit]:
        return page[0], child.call(page_faults, page[1])

    jobs = min(cpu_count(), 1 + len(waiting) * len(labels) // _OUTPUTS_A_JOB)
    return confined_map(work, pages(), jobs)


def _diagnosis(
    section: Section, labels: list[str], spool: DiskMap, unread: dict[str, str]
) -> Diagnosis:
    sites = _judged(section)
    read = {page: site for page, site in sites.items() if page not in unread}
    causes = {label: _causes(label, read, spool, len(sites)) for label in labels}
    return Diagnosis(section, causes, len(sites), Counter(unread[p] for p in sites if p in unread))


def _causes(label: str, sites: dict[str, str], spool: DiskMap, pages: int) -> list[Cause]:
    """One pass over the pages chooses the causes, and a second mends each and scores again."""
    evidence = {fault: TraitEvidence(fault) for fault in get_args(FaultKind)}
    for page_id in sites:
        faults = spool[label, page_id]
        for each in evidence.values():
            each.add(faults)
    causes: list[Cause] = []
    owners: dict[tuple[FaultKind, int], int] = {}
    for fault, each in evidence.items():
        for claim in each.claims():
            owners |= {(fault, group): len(causes) for group in claim.groups}
            causes.append(Cause(fault, claim.trait, claim.aliases))
    numbers: Counter[FaultKind] = Counter()
    for page_id, site in sites.items():
        faults, claimed = spool[label, page_id], defaultdict(list)
        for group in faults.groups:
            if (key := (group.fault, numbers[group.fault])) in owners:
                claimed[owners[key]].append(group)
            numbers[group.fault] += 1
        for at, groups in claimed.items():
            causes[at].gains[page_id] = faults.gain(groups)
            causes[at].examples[page_id] = max(groups, key=lambda group: group.words).example
            causes[at].sites.update(filter(None, [site]))
    for cause in causes:
        cause.recovers = sum(cause.gains.values()) / max(pages, 1)
    return sorted((c for c in causes if c.recovers > 0), key=lambda cause: -cause.recovers)
