"""`pithbench run` and `pithbench score`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import pithbench
from pithbench.cli import console, options
from pithbench.cli.progress import progress_bar
from pithbench.errors import InputError
from pithbench.tables.formats import TableFormat

LEADERBOARD = "leaderboard"

Queries = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Search the outputs for these questions' answers (JSON Lines or CSV)."
    ),
]
ChunkWords = Annotated[
    int | None, typer.Option(metavar="N", help="The longest chunk to index.  [default: 200]")
]
BudgetWords = Annotated[
    int | None, typer.Option(metavar="N", help="Words retrieved for a query.  [default: 1000]")
]
Tokenizer = Annotated[
    str | None,
    typer.Option(
        metavar="NAME_OR_FILE",
        help="Count tokens with this Hugging Face model's tokenizer, or a tokenizer.json.  "
        "[default: openai-community/gpt2]",
    ),
]


def run(
    corpora: Annotated[
        list[str] | None,
        typer.Argument(metavar="[CORPUS]...", help="Names or paths.  [default: fixtures]"),
    ] = None,
    specs: options.Specs = None,
    names: Annotated[
        list[str] | None,
        typer.Option("--name", metavar="NAME", help="What tables call a row. One for each -e."),
    ] = None,
    out: options.Out = None,
    repeat: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            help="Passes over each page, to test determinism.  "
            "[default: 3, with the last two on a sample of a large corpus]",
        ),
    ] = None,
    jobs: options.Jobs = None,
    timeout: options.Timeout = 60,
    limit: options.Limit = None,
    sample: options.Sample = None,
    where: options.Where = None,
    metrics: options.Metrics = None,
    metadata: Annotated[
        bool,
        typer.Option("--metadata", help="Also store titles, authors and dates, and compare them."),
    ] = False,
    output: Annotated[
        Literal["text", "markdown"] | None,
        typer.Option(case_sensitive=False, help="What to ask each extractor for.  [default: text]"),
    ] = None,
    tokenizer: Tokenizer = None,
    rules: options.Rules = None,
    queries: Queries = None,
    chunk_words: ChunkWords = None,
    budget_words: BudgetWords = None,
    columns: options.Columns = None,
    reuse: Annotated[
        list[Path] | None,
        typer.Option(metavar="RUN", help="Take this run's outputs for unchanged extractors."),
    ] = None,
    retry_failed: options.RetryFailed = False,
    memory_mb: options.Memory = None,
    scheduler: options.Scheduler = None,
    format: options.Format = "text",
) -> None:
    """Run extractors over corpora and say which does best.

    The same command continues an interrupted run, and repairs a damaged one.
    With the corpus `leaderboard`, each -e is placed among the published rows.
    """
    given = options.keywords(locals(), "corpora", "specs", "metadata", "format")
    from pithbench_adapters import DEFAULT_SPECS

    if names and len(names) != len(specs or ()):
        raise InputError("give one --name for each -e, in the same order; '' keeps a SPEC as it is")
    given["names"] = dict(zip(specs or (), names or (), strict=False))
    given["extras"] = ["metadata"] if metadata else []
    try:
        with progress_bar() as observer:
            if corpora == [LEADERBOARD]:
                from pithbench.leaderboard.export import render_board
                from pithbench.leaderboard.joining import join

                board = join(specs or (), observer=observer, **given)
            else:
                board = None
                finished = pithbench.run(
                    corpora or "fixtures", specs or DEFAULT_SPECS, observer=observer, **given
                )
    except KeyboardInterrupt:
        console.notify("pithbench: interrupted; the same command continues the run")
        raise
    if board:
        console.emit(render_board(board, format))
        if board.new:
            console.notify(f"The run is in {board.new.path}")
        return
    _show(finished, format)
    if out is None and format != "text":
        console.notify(f"The run is in {finished.path}")


def score(
    path: Annotated[Path, typer.Argument(metavar="RUN")],
    corpora: Annotated[
        list[str] | None, typer.Argument(metavar="[CORPUS]...", help="The same as --corpus.")
    ] = None,
    moved: options.Moved = None,
    metrics: options.Metrics = None,
    tokenizer: Tokenizer = None,
    rules: options.Rules = None,
    queries: Queries = None,
    chunk_words: ChunkWords = None,
    budget_words: BudgetWords = None,
    jobs: options.Jobs = None,
    memory_mb: options.Memory = None,
    scheduler: options.Scheduler = None,
    format: options.Format = "text",
) -> None:
    """Score a run's stored outputs again, without running any extractor.

    Gold may have been corrected or added since, for the same pages.
    """

    given = options.keywords(locals(), "corpora", "moved", "format")
    places = [*(corpora or ()), *(moved or ())]
    with progress_bar() as observer:
        scored = pithbench.rescore(corpora=places, observer=observer, **given)
    _show(scored, format)


def _show(finished: "pithbench.Run", format: TableFormat) -> None:
    summary = pithbench.summarize(finished)
    console.emit(summary.brief() if format == "text" else summary.render(format))
