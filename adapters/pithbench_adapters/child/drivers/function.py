"""A user's Python function: `python:MODULE:FUNCTION`, or an entry point."""

import importlib
import inspect
import sys
from collections.abc import Callable, Mapping
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from ..driver import Driver, Output, Page, PageFailure, Setup, SetupError, from_output
from ..options import check_options, keyword_defaults

#: What a function is told about a page, if it has a parameter of that name.
GIVEN = ("url", "language")


def load(setup: Setup) -> Driver:
    module_name, _, function_name = (part.strip() for part in setup.target.partition(":"))
    module = _import(module_name)
    try:
        function: Any = reduce(getattr, function_name.split("."), module)
    except AttributeError:
        function = None
    if not callable(function):
        raise SetupError(f"{module_name} has no function {function_name!r}: check its name")
    takes = _check_signature(function, setup.options)
    keys = ("markdown", "html", "text") if setup.markdown else ("text", "html")

    def extract(page: Page) -> Output:
        given = {name: getattr(page, name) for name in takes}
        if takes.get("language") is not inspect.Parameter.empty and not page.language:
            given.pop("language", None)  # Its own default says more than `None`.
        return _output(function(page.html, **given | setup.options), keys)

    top = sys.modules[module.__name__.partition(".")[0]]
    return Driver(
        extract,
        metadata=from_output,
        version=str(getattr(top, "__version__", "")),
        sources=_sources(top),
        gives="markdown" if setup.markdown else "text",
        takes_language="language" in takes and "language" not in setup.options,
    )


def _import(name: str) -> ModuleType:
    # Cached bytecode is trusted by size and second, so a quick edit could run as the old code.
    sys.dont_write_bytecode = True
    folder = Path.cwd()
    if name.endswith(".py") and Path(name).is_file():
        folder, name = Path(name).absolute().parent, Path(name).stem
    sys.path.insert(0, str(folder))
    try:
        return importlib.import_module(name)
    except ModuleNotFoundError as error:
        raise SetupError(
            f"there is no module {error.name!r}: install it beside pithbench, "
            "or put it in the current folder or on PYTHONPATH"
        ) from None


def _check_signature(function: Callable[..., Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Refuse a function that could not be called so. Give those of `GIVEN` that it takes."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # Compiled functions may have none.
        return {}
    if not signature.parameters:
        raise SetupError("the function takes no argument: it must take the page's HTML")
    defaults = keyword_defaults(function)
    if not any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values()):
        check_options(options, defaults)
    for name, default in defaults.items():
        if default is inspect.Parameter.empty and name not in (*GIVEN, *options):
            raise SetupError(f"the function also needs {name!r}: add ,{name}=VALUE")
    return {name: defaults[name] for name in GIVEN if name in defaults}


def _output(result: object, keys: tuple[str, ...]) -> Output:
    """`keys` are those of a dict that may hold the content, best first."""
    if result is None or isinstance(result, str):
        return Output(result)
    if isinstance(result, Mapping) and (present := [key for key in keys if key in result]):
        key = next((key for key in present if result[key] is not None), present[0])
        if isinstance(result[key], str | None):
            title, author, date = map(result.get, ("title", "author", "date"))
            return Output(result[key], key == "html", title, author, date)
    raise PageFailure(
        f"the function returned {type(result).__name__}: "
        f"return a string, None, or a dict with a string as {' or '.join(map(repr, keys))}"
    )


def _sources(top: ModuleType) -> list[Path]:
    """The function's module or package, even where it is installed."""
    own = [file for folder in getattr(top, "__path__", ()) for file in Path(folder).rglob("*.py")]
    return [*own, Path(file)] if (file := getattr(top, "__file__", None)) else own
