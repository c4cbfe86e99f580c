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


def load(setup: Setup) -> Driver:
    module_name, _, function_name = (part.strip() for part in setup.target.partition(":"))
    already_loaded = set(sys.modules)
    module = _import(module_name)
    try:
        function: Any = reduce(getattr, function_name.split("."), module)
    except AttributeError:
        function = None
    if not callable(function):
        raise SetupError(f"{module_name} has no function {function_name!r}: check its name")
    takes_url = _check_signature(function, setup.options)

    def extract(page: Page) -> Output:
        url = {"url": page.url} if takes_url else {}
        return _output(function(page.html, **url | setup.options))

    top = sys.modules[module.__name__.partition(".")[0]]
    return Driver(
        extract,
        metadata=from_output,
        version=str(getattr(top, "__version__", "")),
        sources=_sources(top, set(sys.modules) - already_loaded),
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


def _check_signature(function: Callable[..., Any], options: Mapping[str, Any]) -> bool:
    """Refuse a function that could not be called so, and say whether it takes `url`."""
    try:
        signature = inspect.signature(function)
    except ValueError:  # Compiled functions may have none.
        return False
    if not signature.parameters:
        raise SetupError("the function takes no argument: it must take the page's HTML")
    defaults = keyword_defaults(function)
    if not any(each.kind is each.VAR_KEYWORD for each in signature.parameters.values()):
        check_options(options, defaults)
    for name, default in defaults.items():
        if default is inspect.Parameter.empty and name not in ("url", *options):
            raise SetupError(f"the function also needs {name!r}: add ,{name}=VALUE")
    return "url" in defaults


def _output(result: object) -> Output:
    if result is None or isinstance(result, str):
        return Output(result)
    if isinstance(result, Mapping) and ("text" in result or "html" in result):
        is_html = "text" not in result
        fields = [result.get(key) for key in ("html" if is_html else "text", "title", "author")]
        if all(field is None or isinstance(field, str) for field in fields):
            return Output(fields[0], is_html, *fields[1:])
    raise PageFailure(
        f"the function returned {type(result).__name__}: "
        "return a string, None, or a dict of strings with 'text' or 'html'"
    )


def _sources(top: ModuleType, imported: set[str]) -> list[Path]:
    """The function's module or package, and what it imported that is not an installed package."""
    own = [file for folder in getattr(top, "__path__", ()) for file in Path(folder).rglob("*.py")]
    for name in imported | {top.__name__}:
        file = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        is_standard = name.partition(".")[0] in sys.stdlib_module_names or name.startswith("_sys")
        if file and (name == top.__name__ or not (is_standard or "site-packages" in file)):
            own.append(Path(file))
    return own
