"""`pithbench extract`: one extractor on one page."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from pithbench.cli import options
from pithbench.cli.console import emit, notify
from pithbench.tables import escape


def extract(
    file: Annotated[Path, typer.Argument(help="An HTML file, which may be gzipped.")],
    spec: options.Spec = "readability",
    format: options.TextOrJson = "text",
    url: Annotated[str | None, typer.Option(help="The page's address.")] = None,
    timeout: Annotated[float, typer.Option(min=0.001, help="Seconds to allow.")] = 60.0,
) -> None:
    """Print what one extractor makes of one page."""
    from pithbench_adapters import Limits, Worker, prepare
    from pithbench_corpora import read_html

    html = read_html(file)
    page_id = Path(file.name.removesuffix(".gz")).stem
    extras = ("metadata", "readerable") if format == "json" else ()
    with Worker(prepare(spec, notify), Limits(timeout_s=timeout)) as worker:
        reply = worker.extract(html, url, page_id, extras)

    if format == "json":
        about = {"extractor": spec, "version": worker.handshake.version}
        emit(json.dumps(about | asdict(reply) | {"handshake": asdict(worker.handshake)}, indent=2))
    elif reply.text:
        emit(_printable(reply.text))
    if reply.error:
        notify(f"pithbench: {spec} failed on {file} ({reply.status}): {reply.error}")
        raise typer.Exit(1)
    if not reply.text:
        notify(f"{spec} found no content in {file}")


def _printable(text: str) -> str:
    """Lines and tabs stay; no other control character of the page reaches the terminal."""
    lines = text.replace("\r\n", "\n").split("\n")
    return "\n".join("\t".join(map(escape.terminal, line.split("\t"))) for line in lines)
