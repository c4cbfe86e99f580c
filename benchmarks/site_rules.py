"""How close gold from inferred site rules comes to true gold, and what inferring costs.

    python -m benchmarks.site_rules accuracy CORPUS --work DIR
    python -m benchmarks.site_rules scale --work DIR

`accuracy` runs the default extractors once on each host that has enough pages with gold text, and
keeps that run in DIR. It then hides the gold of all pages, or of all but three, infers each host's
rules, and scores them on the pages whose gold was hidden. A page that no rule matches scores 0.
`scale` times `corpus rules` on generated pages of one site.
"""

import random
import resource
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import fmean, median
from typing import Annotated

import typer

import pithbench
from pithbench.curation.voting import voters
from pithbench.score import word_f1
from pithbench.sites.evidence import read_evidence
from pithbench.sites.inference import infer_rules
from pithbench.storage.files import json_line
from pithbench.storage.writing import write_output
from pithbench.tables.render import render
from pithbench.tables.table import Cell, Table
from pithbench_adapters import SUCCESSES
from pithbench_corpora import Corpus, Page, open_corpus
from pithbench_rules import Rules, extract, host_of

LEAST_PAGES, MOST_PAGES = 8, 30
LABELLED, DRAWS = 3, 3
MARGIN = 0.02
WORK = Path("runs/site-rules")

app = typer.Typer(help=__doc__)


@dataclass(frozen=True)
class Trial:
    """`loss` is how far the winner under inferred gold is behind the best, under true gold."""

    host: str
    labelled: int
    word_f1: float
    loss: float
    selectors: int


def larger_sites(corpus: Corpus) -> Iterator[Page]:
    """The first pages with gold text of each host that has enough."""
    sizes = Counter(host_of(page.url or page.host) for page in corpus.pages() if page.gold.text)
    taken: Counter[str] = Counter()
    for page in corpus.pages():
        host = host_of(page.url or page.host)
        if page.gold.text and sizes[host] >= LEAST_PAGES and taken[host] < MOST_PAGES:
            taken[host] += 1
            yield page


def measure(name: str, work: Path) -> list[Trial]:
    whole = open_corpus(name)
    corpus = Corpus(whole.name, partial(larger_sites, whole))
    run = pithbench.run(corpus, out=work / whole.name, repeat=1)
    outputs: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for extractor in run.manifest.extractors:
        for reply in run.outputs(run.manifest.corpora[0], extractor):
            if reply["status"] in SUCCESSES:
                outputs[reply["id"]][extractor.spec] = reply["text"]
    hosts = defaultdict(list)
    for page in corpus.pages():
        hosts[host_of(page.url or page.host)].append(page)
    return [
        trial
        for host, pages in hosts.items()
        for trial in _trials(run, host, pages, [outputs[page.id] for page in pages])
    ]


def _trials(
    run: pithbench.Run, host: str, pages: Sequence[Page], outputs: Sequence[dict[str, str]]
) -> Iterator[Trial]:
    specs, voting = [each.spec for each in run.manifest.extractors], voters(run)
    golds = [page.gold.text or "" for page in pages]
    evidence = [
        read_evidence(page.read(), gold, [own[v.spec] for v in voting if v.spec in own])
        for page, gold, own in zip(pages, golds, outputs, strict=True)
    ]

    def means(texts: dict[int, str]) -> dict[str, float]:
        return {
            spec: fmean([word_f1(texts[at], outputs[at].get(spec, "")) for at in texts] or [0])
            for spec in specs
        }

    draws = [random.Random(seed).sample(range(len(pages)), LABELLED) for seed in range(DRAWS)]
    for labelled in [[], *draws]:
        shown = [e if at in labelled else replace(e, gold=None) for at, e in enumerate(evidence)]
        rules = infer_rules(shown)
        hidden = [at for at in range(len(pages)) if at not in labelled]
        found = {at: extract(Rules({"*": rules}), pages[at].read(), None) for at in hidden}
        texts = {at: content.text for at, content in found.items() if content}
        inferred, true = means(texts), means({at: golds[at] for at in hidden})
        yield Trial(
            host,
            len(labelled),
            fmean(word_f1(golds[at], texts.get(at, "")) for at in hidden),
            max(true.values()) - true[max(specs, key=inferred.__getitem__)],
            sum(len(rule.keep) + len(rule.drop) for rule in rules),
        )


def accuracy_tables(trials: Sequence[Trial]) -> list[Table]:
    summary: list[list[Cell]] = []
    by_host: defaultdict[str, list[Cell]] = defaultdict(list)
    for labelled in (LABELLED, 0):
        own = [trial for trial in trials if trial.labelled == labelled]
        hosts = sorted({trial.host for trial in own})
        scores = [fmean(trial.word_f1 for trial in own if trial.host == host) for host in hosts]
        for host, score in zip(hosts, scores, strict=True):
            by_host[host].append(score)
        same, level = (sum(trial.loss <= most for trial in own) for most in (0, MARGIN))
        winners = [f"{count}/{len(own)}" for count in (same, level)]
        selectors = f"{fmean(trial.selectors for trial in own):.1f}"
        summary.append([labelled, fmean(scores), median(scores), *winners, selectors])
    columns = ["labelled", "mean word-f1", "median", "same winner", "or level", "selectors"]
    return [
        Table(
            "By site",
            ["site", f"{LABELLED} labelled", "none"],
            [[h, *v] for h, v in by_host.items()],
        ),
        Table(f"Inferred gold against true gold, on {len(by_host)} sites", columns, summary),
    ]


@app.command()
def accuracy(corpora: list[str], work: Path = WORK) -> None:
    for name in corpora:
        print(render(accuracy_tables(measure(name, work)), "markdown"), flush=True)


@app.command()
def scale(sizes: Annotated[list[int] | None, typer.Argument()] = None, work: Path = WORK) -> None:
    rows: list[list[Cell]] = []
    for size in sizes or (1000, 10_000):
        folder = work / f"site-{size}"
        pages = [_generated(number) for number in range(size)]
        saved = write_output(folder / "saved.jsonl", map(json_line, pages))
        corpus = write_output(
            folder / "pages.jsonl", (json_line(p | {"text": None}) for p in pages)
        )
        run = pithbench.run(corpus, f"saved:{saved}", out=folder / "run", repeat=1)
        words = ["corpus", "rules", str(run.path), "--out", str(folder / "rules.toml")]
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
            seconds, peak = fresh.submit(_cost, sys.executable, "-m", "pithbench", *words).result()
        rows.append([size, f"{seconds:.1f}", peak])
    table = Table("corpus rules on one site", ["pages", "CPU s", "peak MB"], rows)
    print(render([table], "markdown"))


def _cost(*command: str) -> tuple[float, int]:
    """CPU seconds and peak MB. Call it in a process that has had no other children."""
    subprocess.run(command, check=True, capture_output=True)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def _generated(number: int) -> dict[str, str | None]:
    chance = random.Random(number)
    lines = [" ".join(f"w{chance.randrange(5000)}" for _ in range(40)) for _ in range(20)]
    menu = "".join(f'<li><a href="/{at}">Section {at}</a></li>' for at in range(100))
    story = "".join(f"<p>{line}</p>" for line in lines)
    html = f"<nav><ul>{menu}</ul></nav><main>{story}</main><footer>Imprint"
    url = f"https://site.example/{number}"
    return {"id": str(number), "url": url, "html": html, "text": "\n".join(lines)}


if __name__ == "__main__":
    app()
