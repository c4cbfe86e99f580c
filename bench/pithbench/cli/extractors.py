"""`pithbench extractors`: what can be run, and whether it is ready."""

from pithbench.cli.console import show
from pithbench.tables.table import Table


def extractors() -> None:
    """List the extractors, and the ways to name your own."""
    from pithbench_adapters import DEFAULT_SPECS, list_extractors

    named = Table(
        "Extractors",
        ["name", "version", "state", "what it is"],
        [(name + " *" * (name in DEFAULT_SPECS), *rest) for name, *rest in list_extractors()],
        notes=["* Runs by default. One that is not installed goes into the cache on first use."],
    )
    forms = Table(
        "Ways to name one after -e",
        ["SPEC", "runs"],
        [
            ["NAME,option=value", "it with options: trafilatura,include_comments=false"],
            ["NAME@VERSION", "that release: trafilatura@2.0.0"],
            ["NAME@PATH, NAME@GIT_URL", "a checkout as it is now, or a git repository"],
            ["llm,base_url=URL,model=NAME", "a model on an OpenAI-compatible server"],
            ["python:MODULE:FUNCTION", "your function, from HTML to text"],
            ["command:PROGRAM ARGS", "your program, with HTML on stdin and text on stdout"],
            ["saved:FILE", "nothing: it reads predictions made elsewhere"],
        ],
    )
    show([named, forms])
