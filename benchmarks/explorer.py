"""How long the explorer keeps a reader waiting, in Chromium, on a large report.

    python -m benchmarks.explorer [PAGES] [EXTRACTORS]

The pages are tiny and the outputs are saved ones, so that the run itself is quick. Opening is
compared with an empty file in the same browser.
"""

import json
import random
import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, sync_playwright

import pithbench

REPEATS = 3
# Milliseconds from an action to the first frame in which `ready` matches.
_TIMED = """async ([action, selector, value, ready]) => {
  const start = action === "open" ? 0 : performance.now();
  const node = document.querySelector(selector);
  if (action === "click") node.click();
  if (action === "input" || action === "change") {
    node[action === "input" ? "value" : "selectedIndex"] = value;
    node.dispatchEvent(new Event(action));
  }
  do await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  while (!document.querySelector(ready));
  return performance.now() - start;
}"""
_ROW = "#list td"
_STEPS = {
    "open the report": ["open", "body", None, _ROW],
    "sort by an extractor": ["click", "#list th:last-child button", None, _ROW],
    "compare with a second": ["change", "[name=b]", 1, _ROW],
    "search": ["input", "[name=search]", "1", _ROW],
    "pick a tag": ["change", "[name=tag]", 1, _ROW],
    "open a page": ["click", "#list td a", None, "#pane-a .text *"],
}


def write_report(folder: Path, pages: int, extractors: int) -> Path:
    chance = random.Random(0)
    texts = {f"page-{n}": [f"word{chance.randrange(999)}" for _ in range(30)] for n in range(pages)}
    rows = (
        {
            "id": id_,
            "url": f"https://site{n % 300}.example/{id_}",
            "html": f"<p>{' '.join(words)}</p>",
            "text": " ".join(words),
            "tags": {"type": f"type{n % 7}"},
        }
        for n, (id_, words) in enumerate(texts.items())
    )
    (folder / "pages.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    for number in range(extractors):
        kept = {id_: " ".join(words[: chance.randint(10, 30)]) for id_, words in texts.items()}
        saved = {id_: {"articleBody": text} for id_, text in kept.items()}
        (folder / f"{number}.json").write_text(json.dumps(saved))
    specs = [f"saved:{folder}/{number}.json" for number in range(extractors)]
    run = pithbench.run([folder / "pages.jsonl"], specs, out=folder / "run", repeat=1, jobs=1)
    return pithbench.summarize(run).write("html", folder / "report")[0]


def waits(browser: Browser, index: Path) -> dict[str, float]:
    empty = index.with_name("empty.html")
    empty.write_text("<p>")
    tab = browser.new_page()
    tab.goto(empty.as_uri())
    times = {"open an empty file": tab.evaluate(_TIMED, ["open", "body", None, "p"])}
    tab.goto(f"{index.as_uri()}#at=pages")
    times |= {name: tab.evaluate(_TIMED, step) for name, step in _STEPS.items()}
    tab.close()
    return times


def measure(index: Path) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        rounds = [waits(browser, index) for _ in range(REPEATS)]
    print(f"| wait, median of {REPEATS} | ms |\n|---|--:|")
    for name in rounds[0]:
        print(f"| {name} | {median(each[name] for each in rounds):.0f} |")


def main(pages: int = 1500, extractors: int = 18) -> None:
    with TemporaryDirectory() as folder:
        index = write_report(Path(folder), pages, extractors)
        size = index.stat().st_size / 1e6
        print(f"{pages:,} pages and {extractors} extractors; the file has {size:.1f} MB.\n")
        measure(index)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
