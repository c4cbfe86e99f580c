"""`pithbench train`: fit the learned extractor to one's own gold."""

from pathlib import Path
from typing import Annotated, Any

import typer

from pithbench.cli import options
from pithbench.cli.console import emit
from pithbench.cli.progress import progress_bar
from pithbench.errors import InputError


def train(
    corpora: Annotated[
        list[str],
        typer.Argument(metavar="CORPUS...", help="Names or paths of corpora with gold text."),
    ],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The file to write.")],
    rules: options.Rules = None,
    where: options.Where = None,
    limit: options.Limit = None,
    base: Annotated[
        Path | None,
        typer.Option(metavar="MODEL", help="The model to start from.  [default: the shipped one]"),
    ] = None,
    from_scratch: Annotated[
        bool,
        typer.Option(
            "--from-scratch", help="Start from no model. It takes pages of hundreds of sites."
        ),
    ] = False,
    folds: Annotated[
        int, typer.Option(metavar="N", help="Folds for the held-out score; 0 for none.")
    ] = 5,
    keep_folds: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write the folds' models, for -e pith,model=DIR."),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same model.")] = 0,
    jobs: options.Jobs = None,
    format: options.Format = "text",
) -> None:
    """Fit pith to your own pages, and say whether that helped."""
    given = options.keywords(locals(), "from_scratch", "format")
    from pithbench_pith.model_file import SHIPPED
    from pithbench_pith.trees import lightgbm

    if base and from_scratch:
        raise InputError("--base and --from-scratch exclude each other; give one")
    lightgbm()  # Names the extra that is missing, before SciPy, which comes with it, is imported.

    from pithbench.training import trainer
    from pithbench.workers.cores import cpu_count

    given |= {name: given[name].expanduser() for name in ("out", "keep_folds") if name in given}
    defaults: dict[str, Any] = {"base": None if from_scratch else SHIPPED, "jobs": cpu_count()}
    with progress_bar() as observer:
        result = trainer.train(observer=observer, **defaults | given)
    emit(result.render(format))
