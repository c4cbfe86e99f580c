"""Rebuilds the corpus: `python -m corpora.structured [FOLDER]`."""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from . import frame, gold, toolbox
from .render import RENDERERS
from .sites import HERE, SITES, SourceFile, sources
from .tags import tags

SHIPPED = HERE.parent / "pithbench_corpora" / "fixtures" / "structured"
LINKED_PAGES = 12


def render_all(tools: Path) -> dict[SourceFile, str]:
    bodies: dict[SourceFile, str] = {}
    for site in SITES:
        pages = sources(site)
        bodies.update(zip(pages, RENDERERS[site.tool](site, pages, tools), strict=True))
    return bodies


def write(bodies: dict[SourceFile, str], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    pages = list(bodies)
    lines = []
    for position, (source, body) in enumerate(bodies.items()):
        # Taking the chromes in turn puts each tool inside all of them.
        chrome = frame.CHROMES[position % len(frame.CHROMES)]
        others = (pages[position + 1 :] + pages[:position])[:LINKED_PAGES]
        (folder / f"{source.id}.html").write_bytes(
            frame.page(source, body, chrome, others).encode()
        )
        markdown = gold.markdown(source, body)
        record = {
            "id": source.id,
            "file": f"{source.id}.html",
            "url": source.url,
            "title": source.title,
            "tags": tags(source, markdown, chrome.name),
            "markdown": markdown,
            "text": gold.text(markdown),
        }
        lines.append(json.dumps(record, ensure_ascii=False) + "\n")
    (folder / "cases.jsonl").write_bytes("".join(lines).encode())


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the corpus `structured`.")
    parser.add_argument("folder", nargs="?", type=Path, default=SHIPPED, help="where to write it")
    folder = parser.parse_args().folder
    with TemporaryDirectory() as tools:
        toolbox.install(Path(tools))
        write(render_all(Path(tools)), folder)


if __name__ == "__main__":
    main()
