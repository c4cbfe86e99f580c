"""`pithbench explain`: why the port keeps or removes each block of one page."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.console import Console
from rich.text import Text

from pithbench.cli import options
from pithbench.cli.console import emit
from pithbench.errors import InputError
from pithbench.tables import escape

if TYPE_CHECKING:
    from pithbench_readability import Explanation

FORMAT_VERSION = 1
WIDTH = 80
_CONSOLE = Console()


def explain(
    file: Annotated[Path, typer.Argument(help="An HTML file.")],
    spec: options.Spec = "readability",
    url: Annotated[str | None, typer.Option(help="The page's address.")] = None,
    format: options.TextOrJson = "text",
) -> None:
    """Show the rule by which the port keeps or removes each block of a page."""
    import pithbench_readability
    from pithbench_corpora import read_html

    explanation = pithbench_readability.explain(read_html(file), url, **_options(spec))
    if format == "json":
        emit(json.dumps({"format": FORMAT_VERSION, **asdict(explanation)}, indent=2))
    else:
        emit("\n".join([*_summary(explanation), *_blocks(explanation)]))


def _options(text: str) -> dict[str, Any]:
    from pithbench_adapters import parse_spec
    from pithbench_adapters.catalog import adapters

    spec = parse_spec(text)
    ports = {name: adapter for name, adapter in adapters().items() if adapter.driver == "port"}
    if spec.name not in ports or spec.version:
        raise InputError(f"cannot explain {text!r}; use -e {' or -e '.join(ports)}")
    if taken := {"html", "url"} & spec.options.keys():
        raise InputError(f"{min(taken)} is no option of the port; see FILE and --url")
    return {**ports[spec.name].options, **spec.options}


def _summary(explanation: Explanation) -> Iterator[str]:
    article, prediction = explanation.article, explanation.prediction
    result = f"{article.length} characters, titled {article.title!r}" if article else "no article"
    yield from _wrap("Result:    ", result)
    verdict = "readerable" if prediction.readerable else "not readerable"
    yield from _wrap("Predictor: ", f"{verdict}, score {prediction.score:.1f}: {prediction.reason}")

    yield f"\nAttempts (one under {explanation.char_threshold} characters causes a retry)"
    for number, attempt in enumerate(explanation.attempts, 1):
        rules = f"without {', '.join(attempt.without)}" if attempt.without else "all clean-ups"
        chosen = " (chosen)" if attempt.chosen else ""
        yield from _wrap(f"{number:>7}  ", f"{attempt.length} characters{chosen}, {rules}")

    yield "\nCandidates" if explanation.candidates else "\nCandidates: none"
    for candidate in explanation.candidates:
        yield from _wrap(f"{candidate.score:>7.1f}  ", candidate.path)
    yield "\nWinner"
    yield from _wrap(f"{explanation.winner.score:>7.1f}  ", explanation.winner.path)
    yield from _wrap(" " * 9, explanation.winner_reason)


def _blocks(explanation: Explanation) -> Iterator[str]:
    """Neighbours that share one decision stand under one heading."""
    kept = sum(block.kept for block in explanation.blocks)
    yield f"\nBlocks in source order: {kept} kept, {len(explanation.blocks) - kept} removed"
    for (is_kept, rule, reason), blocks in groupby(
        explanation.blocks, key=lambda block: (block.kept, block.rule, block.reason)
    ):
        yield ""
        yield from _wrap("kept     " if is_kept else "removed  ", f"[{rule}] {reason}")
        for block in blocks:
            start = Text(escape.terminal(f'    "{block.text[:WIDTH]}"'))
            start.truncate(WIDTH, overflow="ellipsis")
            yield start.plain
            yield from _wrap("      ", block.path)


def _wrap(lead: str, text: str) -> Iterator[str]:
    """Lines that fit the terminal, wide characters included, indented below the lead."""
    lines = Text(escape.terminal(text)).wrap(_CONSOLE, WIDTH - len(lead), overflow="fold")
    for number, line in enumerate(lines):
        yield (" " * len(lead) if number else lead) + line.plain.rstrip()
