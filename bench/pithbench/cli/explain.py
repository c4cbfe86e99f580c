"""`pithbench explain`: why the port, or pith, keeps or removes each block of one page."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain, groupby
from typing import TYPE_CHECKING, Any

from rich.console import Console
from rich.text import Text

from pithbench.cli import options
from pithbench.cli.console import emit, notify
from pithbench.errors import InputError
from pithbench.tables import escape

if TYPE_CHECKING:
    import pithbench_pith
    from pithbench_readability import Article, Explanation

FORMAT_VERSION = 1
WIDTH = 80
_CONSOLE = Console()


def explain(
    page: options.Page,
    spec: options.Spec = "readability",
    url: options.Url = None,
    format: options.TextOrJson = "text",
) -> None:
    """Show why the port, or pith, keeps or removes each block of a page."""
    from pithbench_corpora import find_page

    driver, settings = _read_spec(spec)
    found = find_page(page, notify)
    html, url = found.read(), url or found.url
    explanation: Explanation | pithbench_pith.Explanation
    if driver == "pith":
        from pithbench_pith import explain as explain_pith

        model = str(settings["model"]) if settings.get("model") else None
        explanation = explain_pith(html, url, model=model)
        lines = _probabilities(explanation)
    else:
        from pithbench_readability import explain as explain_port

        explanation = explain_port(html, url, **settings)
        lines = chain(_summary(explanation), _blocks(explanation))
    if format == "json":
        emit(json.dumps({"format": FORMAT_VERSION, **asdict(explanation)}, indent=2))
    else:
        emit("\n".join([*_result(explanation.article), *lines]))


def _read_spec(text: str) -> tuple[str, dict[str, Any]]:
    """The driver, and its options."""
    from pithbench_adapters import parse_spec
    from pithbench_adapters.catalog import adapters

    spec = parse_spec(text)
    ours = {name: one for name, one in adapters().items() if one.driver in ("port", "pith")}
    if spec.name not in ours or spec.version:
        raise InputError(f"cannot explain {text!r}; use -e {' or -e '.join(ours)}")
    adapter = ours[spec.name]
    if adapter.driver == "pith" and (unknown := spec.options.keys() - {"model"}):
        raise InputError(f"unknown option {min(unknown)!r}; pith takes only model")
    if taken := {"html", "url"} & spec.options.keys():
        raise InputError(f"{min(taken)} is no option of the port; see PAGE and --url")
    return adapter.driver, {**adapter.options, **spec.options}


def _result(article: Article | None) -> Iterator[str]:
    result = f"{article.length} characters, titled {article.title!r}" if article else "no article"
    return _wrap("Result:    ", result)


def _probabilities(explanation: pithbench_pith.Explanation) -> Iterator[str]:
    if explanation.threshold is None:
        return
    yield f"Threshold: a block is kept from a probability of {explanation.threshold:.3f}"
    yield "Features:  each with what it adds to the log-odds; + speaks for keeping"
    yield _counts([block.kept for block in explanation.blocks])
    for block in explanation.blocks:
        yield ""
        gap = ", but it closes a gap" * (block.kept and block.probability < explanation.threshold)
        yield f"{'kept' if block.kept else 'removed':9}probability {block.probability:.3f}{gap}"
        yield from _quoted(block.text, block.path)
        for one in block.features:
            yield from _wrap(f"{one.effect:+11.2f}  ", f"{one.name} = {round(one.value, 2):zg}")


def _summary(explanation: Explanation) -> Iterator[str]:
    prediction = explanation.prediction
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
    yield _counts([block.kept for block in explanation.blocks])
    for (is_kept, rule, reason), blocks in groupby(
        explanation.blocks, key=lambda block: (block.kept, block.rule, block.reason)
    ):
        yield ""
        yield from _wrap("kept     " if is_kept else "removed  ", f"[{rule}] {reason}")
        for block in blocks:
            yield from _quoted(block.text, block.path)


def _counts(kept: list[bool]) -> str:
    return f"\nBlocks in source order: {kept.count(True)} kept, {kept.count(False)} removed"


def _quoted(text: str, path: str) -> Iterator[str]:
    start = Text(escape.terminal(f'    "{text[:WIDTH]}"'))
    start.truncate(WIDTH, overflow="ellipsis")
    yield start.plain
    yield from _wrap("      ", path)


def _wrap(lead: str, text: str) -> Iterator[str]:
    """Lines that fit the terminal, wide characters included, indented below the lead."""
    lines = Text(escape.terminal(text)).wrap(_CONSOLE, WIDTH - len(lead), overflow="fold")
    for number, line in enumerate(lines):
        yield (" " * len(lead) if number else lead) + line.plain.rstrip()
