"""From a SPEC to an extractor that is installed and ready to start."""

import os
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pithbench_adapters.catalog import (
    MARKDOWN_DEVELOPED_ON,
    REPAIRS_DEVELOPED_ON,
    REPAIRS_UNSEEN,
    find_adapter,
)
from pithbench_adapters.environments import Environment, current_environment, environment_for
from pithbench_adapters.errors import AdapterError
from pithbench_adapters.installers.tools import Pins
from pithbench_adapters.messages import OutputFormat
from pithbench_adapters.spec import Spec, parse_spec
from pithbench_adapters.variables import expand

_OWN_DRIVERS = {"python": "function", "command": "command", "saved": "saved"}


@dataclass(frozen=True)
class Extractor:
    """All that a `Worker` needs. Only `spec` is public."""

    spec: Spec
    name: str
    driver: str
    environment: Environment
    target: str = ""
    parser: str = ""
    options: dict[str, Any] = field(default_factory=dict, hash=False)
    developed_on: tuple[str, ...] = ()
    #: Where the paths of the SPEC are relative to.
    directory: Path = field(default_factory=Path.cwd)
    output: OutputFormat = "text"
    unseen: dict[str, str] = field(default_factory=dict, hash=False)
    #: Where the shared converter and detector run, if not in pithbench's own environment.
    shared: Environment | None = None
    #: Off only to repeat a run in which it was not told the language.
    tell_language: bool = True


def prepare(
    spec_text: str,
    notify: Callable[[str], None] = lambda message: None,
    output: OutputFormat = "text",
    *,
    pins: Pins | None = None,
) -> Extractor:
    """Find the extractor, and install it into the cache if need be.

    Its options are checked when a `Worker` starts, by the very version that will use them.
    `pins` holds the dependencies of a named version still.
    """
    if os.name != "posix":
        raise AdapterError("extractors run on Linux and macOS only: on Windows, use WSL")
    if output not in ("text", "markdown"):
        raise AdapterError(f"there is no output {output!r}: choose text or markdown")
    spec = parse_spec(spec_text)
    expand(spec_text)  # A variable that is not set is refused before anything is installed.
    if spec.kind:
        return replace(_own_extractor(spec, spec.kind), output=output)
    adapter = find_adapter(spec.name)
    environment = environment_for(adapter, spec.version, notify, output == "markdown", pins)
    options = {**adapter.options, **spec.options}
    packages = environment.packages
    parsers = (f"{name} {packages[name]}" for name in adapter.parsers if name in packages)
    repaired = adapter.driver == "port" and options.get("repairs")
    writes_ours = adapter.driver == "port" and output == "markdown"
    developed_on = MARKDOWN_DEVELOPED_ON if writes_ours else adapter.developed_on
    return Extractor(
        spec,
        adapter.name,
        adapter.driver,
        environment,
        target=adapter.target,
        parser=next(parsers, adapter.parsers[0]),
        options=options,
        developed_on=REPAIRS_DEVELOPED_ON if repaired else developed_on,
        output=output,
        unseen=dict(REPAIRS_UNSEEN) if repaired else {},
    )


def _own_extractor(spec: Spec, kind: str) -> Extractor:
    # Nothing says what a function needs, so every package is recorded; the others use none.
    environment = current_environment() if kind == "python" else Environment(sys.executable)
    try:
        words = shlex.split(spec.target) if kind == "command" else [spec.target]
    except ValueError as error:
        raise AdapterError(f"cannot read {spec.text!r}: {error}; quote as in a shell") from None
    name = f"{kind}:{Path(words[0]).name}"
    return Extractor(spec, name, _OWN_DRIVERS[kind], environment, spec.target, options=spec.options)
