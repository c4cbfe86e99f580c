"""The command line. Only this package prints or exits."""

import io
import signal
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from pithbench.cli import (
    bisect,
    compare,
    console,
    corpus,
    curation,
    explain,
    extract,
    extractors,
    label,
    probe,
    report,
    reproduce,
    run,
    shrink,
    train,
    tune,
)

BAD_INPUT = 2

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    *(run.run, report.report, run.score, compare.compare, compare.baseline),
    *(bisect.bisect, reproduce.reproduce, tune.tune, label.label, train.train),
    *(extract.extract, probe.probe, explain.explain, shrink.shrink, extractors.extractors),
):
    app.command()(command)
for subcommand in (curation.check, curation.rules, curation.draft, curation.accept):
    corpus.app.command()(subcommand)
app.add_typer(corpus.app, name="corpus")


@app.callback(invoke_without_command=True)
def overview(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Benchmark extractors of a web page's main content. Start with `pithbench run`."""
    if show_version or context.invoked_subcommand is None:
        console.emit(f"pithbench {version('pithbench')}" if show_version else context.get_help())
        raise typer.Exit


def main() -> None:
    # On SIGTERM, clean up as on Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        sys.exit(app(standalone_mode=False))
    except Exception as error:
        message = _explained(error)
        if message is None:
            raise
        console.notify(f"pithbench: {message}")
        sys.exit(BAD_INPUT)


def _explained(error: Exception) -> str | None:
    """One line for an error that the user can mend; None for a fault of ours."""
    from pithbench.errors import InputError
    from pithbench_adapters import AdapterError
    from pithbench_corpora import CorpusError
    from pithbench_readability import ReadabilityError

    if isinstance(error, InputError | AdapterError | CorpusError | ReadabilityError):
        return str(error)
    if isinstance(error, typer.TyperException):
        return f"{error.format_message()} (see --help)"
    if isinstance(error, OSError):
        place = f": {error.filename}" if error.filename else ""
        return f"{error.strerror or error}{place}; mend that and repeat the command"
    return None
