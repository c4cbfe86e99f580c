"""`pithbench corpus check`, `rules`, `draft` and `accept`."""

import shlex
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

import pithbench
from pithbench.cli import console, options
from pithbench.cli.progress import progress_bar
from pithbench.errors import InputError

SHOWN_CASES = 12


def check(
    name: Annotated[str, typer.Argument(metavar="CORPUS", help="A name or a path.")],
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="CORPUS", help="Look for the same pages in this corpus, and compare their gold."
        ),
    ] = None,
    format: options.Format = "text",
    column: options.Columns = None,
) -> None:
    """Find what makes a corpus mislead. Exit 1 if it has faults."""
    from pithbench.curation import audit
    from pithbench.curation.agreement import agreement_tables
    from pithbench.tables.cells import some
    from pithbench.tables.table import Table
    from pithbench_corpora import open_corpus, parse_columns

    others = dict.fromkeys(against or (), True)
    for split, fetched in audit.sibling_splits(name).items():
        if not others.setdefault(split, fetched):
            console.notify(f"Overlap with {split} is not checked: it is not fetched.")
    names = [name, *(other for other, wanted in others.items() if wanted)]
    columns = parse_columns(column or ())
    corpus, *opened = (open_corpus(each, console.notify, columns) for each in names)
    # Two people's folders often have one name, so their paths tell them apart.
    opened = [
        replace(other, name=given) if other.name == corpus.name else other
        for given, other in zip(names[1:], opened, strict=True)
    ]
    with progress_bar() as observer:
        result = audit.check(corpus, opened, observer)
    findings = result.findings
    faults = sum(finding.fault for finding in findings)
    most = SHOWN_CASES if format == "text" else None
    rows = [
        [
            "fault" if found.fault else "note",
            found.kind,
            f"{found.count}/{found.total}" if found.total else str(found.count),
            some(found.cases, most),
        ]
        for found in findings
    ]
    title = f"{corpus.name}: {faults or 'no'} kind{'s' * (faults != 1)} of fault"
    tables = [Table(title, ["", "finding", "count", "where"], rows)]
    tables += [table for each in result.agreements for table in agreement_tables(each, most)]
    console.show(tables, format, {"corpus": corpus.name, **asdict(result)})
    if faults:
        raise typer.Exit(1)


def rules(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run over your pages.")],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="A TOML file. Its confirmed rules stay.")
    ],
    corpora: options.Moved = None,
    jobs: options.Jobs = None,
    format: options.Format = "text",
) -> None:
    """Infer each site's selectors from its gold, or else from the extractors' votes."""
    from pithbench.curation.rules import rules_tables, write_rules
    from pithbench.runs.command import check_numbers

    check_numbers(jobs=jobs)
    with progress_bar() as observer:
        sites = write_rules(
            pithbench.load(run), out, corpora=corpora or (), jobs=jobs, observer=observer
        )
    console.show(rules_tables(sites), format, {"sites": list(map(asdict, sites))})
    moved = [word for corpus in corpora or () for word in ("--corpus", corpus)]
    command = shlex.join(["pithbench", "score", str(run), "--rules", str(out), *moved])
    console.notify(f"The rules are in {out}. For a verdict: {command}")
    if not all(rule.confirmed for site in sites for rule in site.rules):
        console.notify("It is provisional until you check each rule and set `confirmed = true`.")


def draft(
    run: Annotated[Path, typer.Argument(metavar="RUN", help="A run over your pages.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the corpus.")],
    pages: Annotated[int, typer.Option(metavar="N", help="How many pages to pick.")] = 50,
    disputed: Annotated[
        bool, typer.Option("--disputed", help="The most disputed pages: a biased sample.")
    ] = False,
    seed: Annotated[int, typer.Option(help="For the random sample.")] = 0,
    corpus: Annotated[
        str | None, typer.Option(metavar="PATH", help="Where the run's pages are, if they moved.")
    ] = None,
) -> None:
    """Pick pages to label, and draft their gold from the blocks that most extractors keep."""
    given = options.keywords(locals(), "run")
    from pithbench.curation.drafts import write_drafts

    with progress_bar() as observer:
        count = write_drafts(pithbench.load(run), observer=observer, **given)
    sample = "the most disputed, a biased sample" if disputed else "a random sample"
    console.notify(f"Wrote {count} pages to {out} ({sample}).")
    console.notify(
        "Correct them with `pithbench label`, or edit each NAME.draft.txt "
        "and make it gold with `pithbench corpus accept`."
    )


def accept(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...")] = None,
    everything: Annotated[bool, typer.Option("--all", help="Accept every draft.")] = False,
) -> None:
    """Make corrected drafts count as gold."""
    from pithbench.curation.drafts import accept_drafts, count_unedited
    from pithbench_corpora import CorpusError

    if bool(names) == everything:
        raise InputError("name the pages whose drafts you have checked, or else pass --all")
    console.notify(f"Accepted {accept_drafts(folder, names or ())} drafts as gold.")
    try:
        unedited = count_unedited(folder)
    except CorpusError as problem:
        console.notify(f"The folder will not run yet: {problem}")
        return
    if unedited:
        console.notify(
            f"Unedited drafts among the gold: {unedited}. Such gold is the extractors' own vote, "
            "and reports will say so."
        )
