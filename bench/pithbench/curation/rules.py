"""Write site rules for the hosts of a run, and say how well they fit."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path
from statistics import fmean
from typing import Literal

from pithbench.curation.samples import CHECKED_PAGES, HostSample, SampledPage, sample_hosts
from pithbench.curation.voting import voters
from pithbench.errors import InputError
from pithbench.markup.document import parse_page
from pithbench.runs.observer import SILENT, Observer
from pithbench.runs.store.inputs import input_paths
from pithbench.runs.store.locating import CorpusLike, moved_corpora, open_recorded
from pithbench.runs.store.run import Run
from pithbench.score import word_f1
from pithbench.sites.evidence import Evidence, read_evidence
from pithbench.sites.inference import SAMPLE_PAGES, infer_rules
from pithbench.sites.writing import updated_text
from pithbench.storage.writing import require_apart, write_output
from pithbench.tables.cells import plural
from pithbench.tables.table import Cell, Table
from pithbench.workers.cores import cpu_count
from pithbench.workers.processes import Confined, OverLimit, confined_map
from pithbench_rules import Rule, Rules, RulesError, find_content, parse_rules, read_rules_text

#: `kept` is an unconfirmed rule of the file, for a host whose pages teach nothing.
Origin = Literal["inferred", "confirmed", "kept", "none"]

WORST_PAGES = 3
POOR_FIT, GOOD_FIT = 0.5, 0.999


@dataclass(frozen=True)
class PageFit:
    """The word-f1 of the rule's text against the page's gold, or else against the nearest vote."""

    id: str
    fit: float


@dataclass(frozen=True)
class SiteRules:
    """Of the host's `pages`, a sample was checked: each is in `covered`, worst first, or not.

    `labelled` counts the sampled pages that have gold.
    """

    host: str
    origin: Origin
    rules: Sequence[Rule]
    pages: int
    labelled: int
    covered: Sequence[PageFit]
    not_covered: Sequence[str]


def write_rules(
    run: Run,
    out: Path,
    *,
    corpora: Sequence[CorpusLike] = (),
    jobs: int | None = None,
    observer: Observer = SILENT,
) -> list[SiteRules]:
    """Infer rules for each host of the run that has no confirmed one in `out`, and write them.

    `corpora` says where the run's corpora are now, if the run cannot find them.
    """
    if not run.has_outputs:
        raise InputError(f"{run.path} holds no outputs; name the run, not its baseline")
    # A file of rules may be an input of the run, or lie among its pages, and still be updated.
    if not (old_rules := _existing(out)[1]).hosts:
        require_apart(out, input_paths([run], [c for c in corpora if isinstance(c, str | Path)]))
    opened = [open_recorded(run, *each, observer.notify) for each in moved_corpora(run, corpora)]
    specs = [voter.spec for voter in voters(run)]
    sites = []
    with tempfile.TemporaryDirectory() as folder:
        samples = sample_hosts(run, opened, Path(folder), observer)
        if not specs and not any(page.has_gold for each in samples for page in each.pages):
            raise InputError(
                f"{run.path} has no gold, and no extractor that can vote; run the default ones"
            )
        observer.begin("inferring rules", len(samples))
        work = partial(_site_rules, old_rules, specs)
        for site in confined_map(work, samples, jobs or cpu_count()):
            observer.advance()
            sites.append(site)
    # Read again, since a rule may have been confirmed in the meantime.
    old_text, old_rules = _existing(out)
    inferred = {
        site.host: site.rules
        for site in sites
        if site.origin == "inferred" and not _is_confirmed(old_rules, site.host)
    }
    if inferred:
        write_output(out, updated_text(old_text, inferred))
    elif not old_rules.hosts:
        raise InputError(f"no page of {run.path} has content to learn from; check the pages")
    return sites


def rules_tables(sites: Sequence[SiteRules]) -> list[Table]:
    rows: list[list[Cell]] = []
    worst: list[list[Cell]] = []
    for site in sites:
        fits = [page.fit for page in site.covered]
        covered = f"{len(fits)}/{len(fits) + len(site.not_covered)}"
        rows.append([site.host, site.pages, _basis(site), covered, fmean(fits) if fits else None])
        worst += [[site.host, page, "no match"] for page in site.not_covered[:WORST_PAGES]]
        worst += [[site.host, p.id, p.fit] for p in site.covered[:WORST_PAGES] if p.fit < GOOD_FIT]
    note = (
        f"covered: the pages that a rule matches, of up to {CHECKED_PAGES} a site. fit: the "
        "word-f1 of the rule's text against the page's gold, or else the nearest extractor's text."
    )
    columns = ["site", "pages", "rule from", "covered", "fit"]
    tables = [Table(f"Rules for {plural(len(sites), 'site')}", columns, rows, [note])]
    return tables + [Table("Pages that fit worst", ["site", "page", "fit"], worst)] * bool(worst)


def _basis(site: SiteRules) -> str:
    if site.origin != "inferred":
        return "nothing" if site.origin == "none" else f"the file ({site.origin})"
    parts = [plural(site.labelled, "labelled page")] if site.labelled else []
    parts += ["votes"] if any(rule.voters for rule in site.rules) else []
    return " and ".join(parts or ["repeats"])


def _existing(out: Path) -> tuple[str, Rules]:
    try:
        text = read_rules_text(out) if out.is_file() else ""
        return text, parse_rules(text, str(out))
    except RulesError as error:
        raise InputError(f"{error} (or give --out a new file: this one is left as it is)") from None


def _is_confirmed(rules: Rules, host: str) -> bool:
    return any(rule.confirmed for rule in rules.of_host(host))


def _site_rules(old: Rules, specs: Sequence[str], child: Confined, sample: HostSample) -> SiteRules:
    host, pages = sample.host, sample.pages
    labelled = [page for page in pages if page.has_gold][:SAMPLE_PAGES]

    def checked(rules: Sequence[Rule]) -> list[float | None]:
        """None for a page that no rule matches, or that is past the limits."""
        own = Rules({host: rules})
        fits = (child.call(_fit, (page, own.of_page(page.address))) for page in pages)
        return [None if isinstance(fit, OverLimit) else fit for fit in fits]

    def inferred(more: Sequence[SampledPage]) -> Sequence[Rule]:
        found = (child.call(_evidence, page) for page in more)
        evidence.extend(each for each in found if isinstance(each, Evidence))
        rules = child.call(partial(infer_rules, voters=specs), evidence)
        return () if isinstance(rules, OverLimit) else rules

    evidence: list[Evidence] = []
    first = labelled + [page for page in pages if not page.has_gold][:SAMPLE_PAGES]
    origin: Origin = "inferred"
    if _is_confirmed(old, host):
        origin, rules = "confirmed", old.of_host(host)
    elif not (rules := inferred(first)):
        origin, rules = "kept" if old.of_host(host) else "none", old.of_host(host)
    fits = checked(rules)
    # Pages that fit poorly may have a template that was too rare for the first sample.
    missed = [
        p for p, fit in zip(pages, fits, strict=True) if (fit or 0) < POOR_FIT and p not in first
    ]
    if origin == "inferred" and missed:
        again = checked(others := inferred(missed[:SAMPLE_PAGES]))
        if sum(filter(None, again)) > sum(filter(None, fits)):
            rules, fits = others, again
    by_id = [(page.id, fit) for page, fit in zip(pages, fits, strict=True)]
    covered = [PageFit(page, fit) for page, fit in by_id if fit is not None]
    covered.sort(key=attrgetter("fit", "id"))
    not_covered = sorted(page for page, fit in by_id if fit is None)
    return SiteRules(host, origin, rules, sample.total, len(labelled), covered, not_covered)


def _evidence(page: SampledPage) -> Evidence:
    html, gold, outputs = page.read()
    return read_evidence(html, gold, outputs if gold is None else ())


def _fit(job: tuple[SampledPage, Sequence[Rule]]) -> float | None:
    page, rules = job
    html, gold, outputs = page.read()
    content = find_content(rules, parse_page(html))
    references = outputs if gold is None else [gold]
    return max((word_f1(content.text, t) for t in references), default=0.0) if content else None
