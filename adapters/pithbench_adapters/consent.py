"""What a stored run would install and run, beyond the releases of built-in extractors."""

import contextlib
from collections.abc import Iterator, Mapping

from pithbench_adapters.building import Recipe
from pithbench_adapters.catalog import BUILT_IN, Adapter
from pithbench_adapters.environments import (
    current_environment,
    environment_for,
    is_cached,
)
from pithbench_adapters.errors import AdapterError
from pithbench_adapters.installers import node, python
from pithbench_adapters.messages import Handshake
from pithbench_adapters.recorded import SHARED_STEPS, check_record, from_an_index, pinned_spec
from pithbench_adapters.sources import find_source, is_release
from pithbench_adapters.spec import parse_spec
from pithbench_adapters.variables import referenced

# The options that name a file.
_FILES = {"llm": "prompt_file", "pith": "model", "rules": "file"}


def needs_consent(spec_text: str, handshake: Handshake) -> list[str]:
    """Why running a stranger's record is more than running a built-in extractor's release.

    It installs nothing, but may ask the index what that release depends on.
    """
    check_record(handshake)
    spec = parse_spec(pinned_spec(spec_text, handshake))
    adapter = BUILT_IN.get(spec.name)
    if spec.kind:
        does = {"python": "calls the function", "command": "runs", "saved": "reads the file"}
        reasons = [f"{does[spec.kind]} {spec.target}"]
    elif adapter is None:
        reasons = ["is not a built-in extractor"]
    elif spec.version and not is_release(spec.version):
        reasons = [f"builds and runs the code at {spec.version}"]
    elif spec.name == "llm":
        key = spec.options.get("api_key_env", "OPENAI_API_KEY")
        reasons = [f"sends the pages, and the key in ${key}, to {spec.options.get('base_url')}"]
    else:
        reasons = _beyond(adapter, spec.version, handshake.packages)
    if file := spec.options.get(_FILES.get(spec.name, "")):
        reasons.append(f"reads the file {file}")
    reasons += [f"reads the variable {name}" for name in referenced(spec_text)]
    return reasons + _beyond(SHARED_STEPS, None, handshake.shared_packages)


def _beyond(adapter: Adapter, version: str | None, packages: Mapping[str, str]) -> list[str]:
    """A record can list any package, so those that the extractor does not need require consent."""
    names = {node.PACKAGE.findall(place)[-1] for place in from_an_index(packages)}
    for needed in _needed(adapter, version, packages):
        if not (names := names - needed):
            return []
    return [f"installs what {adapter.name} does not need: {', '.join(sorted(names))}"]


def _needed(
    adapter: Adapter, version: str | None, packages: Mapping[str, str]
) -> Iterator[set[str]]:
    """The packages that it needs, from local sources first, so that the index is asked last."""
    uses = [*adapter.uses, *adapter.uses_for_markdown] or [adapter.package]
    if adapter.name == "all-text":  # A stored run may name any library of the shared steps.
        uses += SHARED_STEPS.uses
    if adapter.runtime == "python":
        yield set(current_environment(uses).packages)
    if version and is_cached(adapter, version):
        cached = environment_for(adapter, version, lambda message: None).packages
        yield {node.PACKAGE.findall(place)[-1] for place in cached}
    with contextlib.suppress(AdapterError):
        if version:
            companions = Recipe(adapter, find_source(version)).companions
            pin = "@" if adapter.runtime == "node" else "=="
            uses = [f"{adapter.package}{pin}{version}", *companions]
        if adapter.runtime == "node":
            yield node.resolve(uses)
        else:
            yield set(python.resolve(python.find_python(adapter.pythons), uses, packages))
