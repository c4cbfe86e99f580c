"""`pithbench extract`: one extractor on one page, or on a corpus to write documents."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from pithbench import tags
from pithbench.cli import options
from pithbench.cli.console import emit, notify
from pithbench.cli.progress import progress_bar
from pithbench.documents import DEFAULT_SPEC, MARKDOWN_FROM
from pithbench.errors import InputError
from pithbench.tables import escape

Format = Literal["text", "markdown", "json"]


def extract(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help="An HTML file, or CORPUS:ID. With --out, a corpus or a finished run.",
        ),
    ],
    spec: Annotated[
        str | None,
        typer.Option(
            "--extractor",
            "-e",
            metavar="SPEC",
            help="See `pithbench extractors`.  [default: readability]",
        ),
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(
            case_sensitive=False,
            help="JSON has every detail of one page.  [default: text; with --out, markdown]",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="PATH",
            help="Write a document for every page to a folder, FILE.jsonl or FILE.parquet.",
        ),
    ] = None,
    url: Annotated[str | None, typer.Option(help="The address of the one page.")] = None,
    timeout: Annotated[float, typer.Option(min=0.001, help="Seconds for one page.")] = 60.0,
    output: options.Output = "text",
    limit: options.Limit = None,
    sample: options.Sample = None,
    where: options.Where = None,
    columns: options.Columns = None,
    retry_failed: options.RetryFailed = False,
    jobs: options.Jobs = None,
    memory_mb: options.Memory = None,
    scheduler: options.Scheduler = None,
) -> None:
    """Print what an extractor makes of one page, or write a corpus's documents with --out.

    The same command continues after an interruption.
    """
    given = options.keywords(locals(), "source", "spec", "format", "out", "url")
    if out is None:
        for name in filter(given.__contains__, ("limit", "sample", "where")):
            raise InputError(f"--{name} chooses among a corpus's pages; add --out")
        named = given.get("columns", {})
        return _print_page(source, spec or DEFAULT_SPEC, format, url, timeout, output, named)
    if url or format == "json":
        raise InputError("--url and --format json are for one page; for JSON, --out FILE.jsonl")
    given["output"] = format or ("markdown" if output == "markdown" else None)
    _write_documents(source, spec, out, given)


def _write_documents(source: str, spec: str | None, out: Path, given: dict[str, Any]) -> None:
    from pithbench.documents import extracting
    from pithbench.documents.writing import write_documents
    from pithbench.runs.store.inputs import input_paths
    from pithbench.storage.writing import require_apart

    run = extracting.finished_run(source)
    inputs = input_paths([run]) if run else input_paths((), [source], [spec] if spec else [])
    require_apart(out, inputs, run.manifest.settings.columns if run else given.get("columns", {}))
    try:
        with progress_bar() as observer:
            documents = extracting.extract(run or source, spec, observer=observer, **given)
            written = write_documents(documents, out)
    except KeyboardInterrupt:
        notify("pithbench: interrupted; the same command continues")
        raise
    total, failed = written.documents, written.failed
    summary = f"Wrote {total} document{'s' * (total > 1)} to {out}: {failed} failed"
    emit(escape.terminal(f"{summary}, {written.empty} empty."))
    if failed:
        remedy = "" if run else "; --retry-failed tries only those that failed again"
        notify(f"The first failure is {written.first_error}{remedy}")
    if failed == total:
        raise typer.Exit(1)


def _print_page(
    file: str,
    spec: str,
    format: Format | None,
    url: str | None,
    timeout: float,
    output: Literal["text", "markdown"],
    columns: dict[str, str],
) -> None:
    from pithbench_adapters import Limits, Worker, prepare
    from pithbench_corpora import CATALOG, CorpusError, find_page

    try:
        page = find_page(file, notify, columns)
    except CorpusError as error:
        if file in CATALOG or f"{file}:ID" in str(error):
            raise InputError(
                f"{file} is a corpus; name one page as {file}:ID, or write all with --out"
            ) from None
        raise
    html, url = page.read(), url or page.url
    extras = ("metadata", "readerable") if format == "json" else ()
    extractor = prepare(spec, notify, "markdown" if format == "markdown" else output)
    with Worker(extractor, Limits(timeout_s=timeout)) as worker:
        reply = worker.extract(html, url, page.id, extras, tags.language(page.tags))
    handshake = worker.handshake
    word_f1 = None
    if page.gold.has_text:
        from pithbench.provenance.gold import word_f1s
        from pithbench.runs.store.outputs import RawText

        [word_f1] = word_f1s(page.gold, [RawText(reply.text, handshake.output == "markdown")])

    if format == "json":
        about = {"extractor": spec, "version": handshake.version, "page": page.id, "url": url}
        more = {"word_f1": word_f1, "handshake": asdict(handshake)}
        emit(json.dumps(about | asdict(reply) | more, indent=2))
    elif reply.text:
        emit(_printable(reply.text))
        if remark := MARKDOWN_FROM.get(handshake.markdown_from or ""):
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
