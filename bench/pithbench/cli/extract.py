"""`pithbench extract`: one extractor on one page."""

import json
from dataclasses import asdict
from typing import Annotated, Literal

import typer

from pithbench.cli import options
from pithbench.cli.console import emit, notify
from pithbench.tables import escape

_MARKDOWN_FROM = {
    "html": "{} writes no Markdown: this is its HTML through the shared converter",
    "text": "{} writes neither Markdown nor HTML: this is its plain text",
}


def extract(
    file: options.Page,
    spec: options.Spec = "readability",
    format: Annotated[
        Literal["text", "markdown", "json"],
        typer.Option(case_sensitive=False, help="JSON has every detail."),
    ] = "text",
    url: Annotated[str | None, typer.Option(help="The page's address.")] = None,
    timeout: Annotated[float, typer.Option(min=0.001, help="Seconds to allow.")] = 60.0,
    output: options.Output = "text",
) -> None:
    """Print what one extractor makes of one page."""
    from pithbench import tags
    from pithbench_adapters import Limits, Worker, prepare
    from pithbench_corpora import find_page

    page = find_page(file, notify)
    html, url = page.read(), url or page.url
    extras = ("metadata", "readerable") if format == "json" else ()
    extractor = prepare(spec, notify, "markdown" if format == "markdown" else output)
    with Worker(extractor, Limits(timeout_s=timeout)) as worker:
        reply = worker.extract(html, url, page.id, extras, tags.language(page.tags))
    handshake = worker.handshake
    word_f1 = None
    if page.gold.text is not None or page.gold.markdown is not None:
        from pithbench.provenance.gold import word_f1s

        [word_f1] = word_f1s(page.gold, [(reply.text, handshake.output == "markdown")])

    if format == "json":
        about = {"extractor": spec, "version": handshake.version, "page": page.id, "url": url}
        more = {"word_f1": word_f1, "handshake": asdict(handshake)}
        emit(json.dumps(about | asdict(reply) | more, indent=2))
    elif reply.text:
        emit(_printable(reply.text))
        if remark := _MARKDOWN_FROM.get(handshake.markdown_from or ""):
            notify(remark.format(spec))
        if word_f1 is not None:
            notify(f"word-f1 {word_f1:.3f} against the page's gold")
    if reply.error:
        notify(f"pithbench: {spec} failed on {file} ({reply.status}): {reply.error}")
        raise typer.Exit(1)
    if not reply.text:
        notify(f"{spec} found no content in {file}")


def _printable(text: str) -> str:
    """Lines and tabs stay; no other control character of the page reaches the terminal."""
    lines = text.replace("\r\n", "\n").split("\n")
    return "\n".join("\t".join(map(escape.terminal, line.split("\t"))) for line in lines)
