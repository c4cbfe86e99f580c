"""How often `compare --shared-pages` raises a false alarm, and how many broken sites it finds.

    python benchmarks/recrawl.py manuals.jsonl.gz FOLDER [SPEC] [GOLD ...]

It plants changes in the 210 pages of seven manuals, runs the extractor on each recrawl, and
compares that with a baseline. GOLD is `none`, `stale` (the first crawl's) or `rules`; the default
is all three. The runs stay in FOLDER, so a second call only compares.
"""

import gzip
import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from html import escape
from pathlib import Path
from statistics import mean
from typing import Any

from selectolax.lexbor import LexborHTMLParser, LexborNode

import pithbench
from pithbench import Run
from pithbench.score import rendered_text, word_f1
from pithbench.storage.files import Json

CLEAN_RECRAWLS = 20
SEED = 100
# A planted change has broken a site if its pages lose this much word-f1 against their true text.
HARM = 0.1
CONTENT = {
    "python.example": "div[role=main]",
    "postgresql.example": "div.sect1, div.refentry, div.chapter, div.part, div.reference",
    "git.example": "#content",
    "eigen.example": "div.contents",
    "glib.example": "body > div.refentry, body > div.chapter, body > div.index, body > div.part",
    "nodejs.example": "#apicontent",
    "handbook-ru.example": "body > div.section",
}
CONSENT = (
    "<p>We and our 214 partners keep small files on your device and read data such as your address "
    "and the pages that you visit. We use them to remember your settings, to count visitors, and "
    "to choose the offers that you see here and elsewhere.</p><p>You may agree to all purposes, "
    "refuse them, or pick among them. Some partners rely on a legitimate interest, to which you "
    "can object. Your choice holds for twelve months, and the link at the foot of each page lets "
    "you change it.</p>"
)

Change = Callable[[LexborHTMLParser, LexborNode, random.Random], str | None]


def prose(rng: random.Random, words: int) -> str:
    syllables = ["ka", "lo", "min", "ter", "su", "ra", "ven", "di", "po", "nel"]
    return " ".join("".join(rng.choices(syllables, k=3)) for _ in range(words)).capitalize() + "."


def beside(node: LexborNode, html: str) -> None:
    for new in LexborHTMLParser(f"<body>{html}").css("body > *"):
        node.insert_before(new)


def edit(tree: LexborHTMLParser, content: LexborNode, rng: random.Random) -> None:
    """One to three edits, as a week brings them. One page in 50 is cut down or rewritten."""
    for _ in range(rng.randint(1, 3)):
        if not (paragraphs := content.css("p")):
            return
        paragraph, kind = rng.choice(paragraphs), rng.randrange(5)
        if kind == 0:
            beside(paragraph, f"<p>{prose(rng, rng.randint(10, 60))}</p>")
        elif kind == 1:
            paragraph.decompose()
        elif kind == 2:
            words = [prose(rng, 1) if rng.random() < 0.1 else w for w in paragraph.text().split()]
            paragraph.inner_html = escape(" ".join(words))
        elif kind == 3:
            beside(paragraph, f"<h3>{prose(rng, 3)}</h3><pre>run({rng.random()})</pre>")
        elif blocks := content.css("pre, table, ul"):
            rng.choice(blocks).decompose()
    if rng.random() < 0.02:
        paragraphs_left = rng.choice([1, 12])
        content.inner_html = "".join(f"<p>{prose(rng, 40)}</p>" for _ in range(paragraphs_left))


def page(title: LexborNode | None, body: str) -> str:
    return f"<!doctype html><title>{escape(title.text() if title else '')}</title><body>{body}"


def shell(tree: LexborHTMLParser, content: LexborNode, rng: random.Random) -> str:
    return page(tree.css_first("title"), '<div id="root"></div><script src="app.js"></script>')


def hollow(tree: LexborHTMLParser, content: LexborNode, rng: random.Random) -> None:
    content.inner_html = "<p>Loading…</p>"


def wall(tree: LexborHTMLParser, content: LexborNode, rng: random.Random) -> str:
    return page(tree.css_first("title"), f"<main><h1>Before you go on</h1>{CONSENT}</main>")


def long_wall(tree: LexborHTMLParser, content: LexborNode, rng: random.Random) -> None:
    partners = "".join(f"<p>{prose(random.Random(n), 40)}</p>" for n in range(25))
    content.inner_html = f"{CONSENT}{partners}<p>Your reference is {rng.getrandbits(64):x}.</p>"


def challenge(tree: LexborHTMLParser, content: LexborNode, rng: random.Random) -> str:
    return page(None, f"<h1>Checking your browser</h1><p>Request {rng.getrandbits(64):x}</p>")


def teaser(tree: LexborHTMLParser, content: LexborNode, rng: random.Random) -> None:
    words = content.text().split()
    content.inner_html = f"<p>{escape(' '.join(words[: len(words) // 3]))}</p><p>Sign in.</p>"


def tabs(tree: LexborHTMLParser, content: LexborNode, rng: random.Random) -> None:
    """A new template hides the later half of the text until it is clicked."""
    blocks = content.css("p, pre, li, td, dd")
    for block in blocks[len(blocks) // 2 :]:
        block.attrs["hidden"] = ""


def promotions(tree: LexborHTMLParser, content: LexborNode, rng: random.Random) -> None:
    """A new template puts the same 600 words into each page's content."""
    text = "".join(f"<p>{prose(random.Random(n), 50)}</p>" for n in range(12))
    content.inner_html = f"{content.inner_html}{text}"


def sidebar(tree: LexborHTMLParser, content: LexborNode, rng: random.Random) -> str:
    """A new template gives the content the markup of a sidebar, beside a notice."""
    notice = f"<main><article><p>{prose(random.Random(0), 120)}</p></article></main>"
    body = f'{notice}<aside class="sidebar" role="complementary">{content.inner_html}</aside>'
    return page(tree.css_first("title"), body)


def renamed(tree: LexborHTMLParser, content: LexborNode, rng: random.Random) -> str:
    """A new template has generated names for everything."""
    return re.sub(r' (class|id|role)="[^"]*"', r' class="css-1x9"', tree.html or "")


def garbled(tree: LexborHTMLParser, content: LexborNode, rng: random.Random) -> str:
    """The server answers in another language."""
    for node in list(content.traverse(include_text=True)):
        if node.tag == "-text" and (words := len(node.text().split())):
            node.replace_with(prose(rng, words))
    return tree.html or ""


def one_section(tree: LexborHTMLParser, content: LexborNode, rng: random.Random) -> str | None:
    """Only about two pages in five are behind the wall."""
    return wall(tree, content, rng) if rng.random() < 0.4 else None


FAULTS: list[Change] = [
    *(shell, hollow, wall, long_wall, challenge, teaser),
    *(tabs, promotions, sidebar, renamed, garbled, one_section),
]


def host_of(record: Json) -> str:
    return str(record["url"].split("/")[2])


def recrawl(records: Sequence[Json], seed: int, faults: dict[str, Change]) -> Iterator[Json]:
    """Pages come and go, each has a new date, and a tenth to all of them are edited."""
    rng = random.Random(seed)
    share = rng.uniform(0.1, 1)
    banners = {host: prose(rng, 25) for host in CONTENT if rng.random() < 0.2}
    for record in records:
        if rng.random() < 0.03:
            continue
        tree, host, html = LexborHTMLParser(record["html"]), host_of(record), None
        if content := tree.css_first(CONTENT[host]):
            if rng.random() < share:
                edit(tree, content, rng)
            if host in banners:
                content.inner_html = f"<p>{banners[host]}</p>{content.inner_html}"
            html = faults[host](tree, content, rng) if host in faults else None
        html = (html or tree.html or "").replace("</body>", f"<p>Built on day {seed}</p></body>")
        yield record | {"html": html}
        if rng.random() < 0.03:
            yield record | {"html": html, "id": f"{record['id']}-2", "url": f"{record['url']}?2"}


def run(folder: Path, name: str, records: Iterator[Json], spec: str, gold: str) -> Run:
    out = folder / f"{name}-{gold}"
    if (out / "done").exists():
        return pithbench.load(out)
    corpus = folder / "crawl.jsonl"
    lines = (json.dumps(each | ({} if gold == "stale" else {"text": None})) for each in records)
    corpus.write_text("\n".join(lines))
    options: dict[str, Any] = {"output": "markdown", "repeat": 1, "jobs": 1}
    if gold == "rules":
        rules = "".join(
            f'["{h}"]\nkeep = ["{css}"]\nconfirmed = true\n' for h, css in CONTENT.items()
        )
        (folder / "rules.toml").write_text(f"version = 1\n{rules}")
        options["rules"] = folder / "rules.toml"
    if gold != "none" and (folder / f"{name}-none" / "done").exists():
        options["reuse"] = [folder / f"{name}-none"]
    finished = pithbench.run(corpus, spec, out=out, **options)
    (out / "done").touch()
    return finished


def true_scores(finished: Run, records: Sequence[Json]) -> dict[str, float]:
    """Each site's word-f1 against the text that its pages had at first."""
    by_id, scores = {record["id"]: record for record in records}, defaultdict(list)
    for reply in finished.outputs(finished.manifest.corpora[0], finished.manifest.extractors[0]):
        if record := by_id.get(reply["id"]):
            scores[host_of(record)].append(word_f1(record["text"], rendered_text(reply["text"])))
    return {host: mean(values) for host, values in scores.items()}


def without_profiles(baseline: Run) -> Run:
    checksums = baseline.manifest.checksums
    kept = {name: value for name, value in checksums.items() if not name.startswith("profiles")}
    return replace(baseline, manifest=replace(baseline.manifest, checksums=kept))


def measure(records: Sequence[Json], folder: Path, spec: str, gold: str) -> None:
    first = run(folder, "first", iter(records), spec, gold)
    baseline = pithbench.save_baseline(first, folder / f"baseline-{gold}", replace=True)
    bases = {
        "today's baseline": baseline,
        "a baseline without profiles": without_profiles(baseline),
    }
    counts, before = {name: Counter[str]() for name in bases}, true_scores(first, records)
    for seed in range(CLEAN_RECRAWLS + len(FAULTS)):
        turn = seed - CLEAN_RECRAWLS
        faults = {h: FAULTS[(turn + n) % len(FAULTS)] for n, h in enumerate(CONTENT) if turn >= 0}
        new = run(folder, f"crawl-{seed}", recrawl(records, SEED + seed, faults), spec, gold)
        after = true_scores(new, records) if faults else {}
        for name, base in bases.items():
            comparison, count = pithbench.compare(base, new, shared_pages=True), counts[name]
            if not faults and not comparison.passed:
                count["alarms"] += 1
                print(f"  false alarm, {name}, seed {seed}: {comparison.message}")
            named = {violation.site for violation in comparison.violations}
            for host, fault in faults.items():
                harm = before[host] - after[host]
                kind = (
                    "broken" if harm > HARM or (gold, fault) == ("rules", renamed) else "unharmed"
                )
                count.update([kind, f"{kind} named"] if host in named else [kind])
                if kind == "broken" and host not in named:
                    print(f"  missed, {name}: {fault.__name__} on {host}, which lost {harm:.2f}")
    for name, count in counts.items():
        print(
            f"{spec}, gold {gold}, {name}: {count['alarms']} false alarms in {CLEAN_RECRAWLS} "
            f"clean recrawls; {count['broken named']} of {count['broken']} broken sites found; "
            f"{count['unharmed named']} of {count['unharmed']} less harmed sites named",
            flush=True,
        )


def main(corpus: str, folder: str, spec: str = "readability-plus", *golds: str) -> None:
    with gzip.open(corpus, "rt", encoding="utf-8") as stream:
        records = list(map(json.loads, stream))
    Path(folder).mkdir(parents=True, exist_ok=True)
    for gold in golds or ("none", "stale", "rules"):
        measure(records, Path(folder), spec, gold)


if __name__ == "__main__":
    main(*sys.argv[1:])
