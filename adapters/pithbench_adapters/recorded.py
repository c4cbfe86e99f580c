"""From a stored handshake back to the extractor that it records."""

import contextlib
import re
from collections.abc import Mapping
from dataclasses import replace

from pithbench_adapters.catalog import BUILT_IN, OWN_PACKAGE, Adapter
from pithbench_adapters.environments import (
    Environment,
    Notify,
    current_environment,
    environment_for,
    installed_version,
    is_cached,
)
from pithbench_adapters.errors import AdapterError
from pithbench_adapters.extractor import Extractor, prepare
from pithbench_adapters.installed import not_from_an_index
from pithbench_adapters.installers import node, python
from pithbench_adapters.installers.tools import Pins
from pithbench_adapters.messages import Handshake, OutputFormat
from pithbench_adapters.shared import EVERY_USE
from pithbench_adapters.sources import git_url, is_release
from pithbench_adapters.spec import Spec, parse_spec

_PLACE = re.compile(rf"{node.PACKAGE.pattern}(/{node.PACKAGE.pattern})*")
_VERSION = re.compile(r"\d[\w.!+-]*")
_PYTHON = re.compile(r"CPython (\d+\.\d+\.\d+)")
SHARED_STEPS = Adapter("shared-steps", "", "", OWN_PACKAGE, uses=EVERY_USE)
_FUNCTION = Adapter("function", "", "", OWN_PACKAGE)


def pinned_spec(spec_text: str, handshake: Handshake) -> str:
    """The SPEC with the release or commit that ran, where that can be installed again."""
    spec = parse_spec(spec_text)
    if spec.version and handshake.commit and (url := git_url(spec.version)):
        return replace(spec, version=f"git+{url}@{handshake.commit}").canonical
    adapter = BUILT_IN.get(spec.name)
    if adapter and adapter.pinned and not spec.version and is_release(handshake.version):
        return replace(spec, version=handshake.version).canonical
    return spec_text


def prepare_recorded(
    spec_text: str,
    handshake: Handshake,
    notify: Notify = lambda message: None,
    output: OutputFormat = "text",
) -> Extractor:
    """The recorded release on the recorded Python, with every recorded package.

    Where a part cannot be had, `notify` is told and the nearest is taken, so compare the new
    handshake with the old. It installs and runs what the record says: see `needs_consent`.
    """
    check_record(handshake)
    spec = parse_spec(spec_text)
    pinned = parse_spec(pinned_spec(spec_text, handshake))
    adapter = BUILT_IN.get(spec.name)
    if pinned.version and not _is_here(spec, handshake, output):
        extractor = _prepare_pinned(pinned, handshake, notify, output)
    else:
        extractor = prepare(spec_text, notify, output)
        if not extractor.environment.folder and (adapter or spec.kind == "python"):
            here = extractor.environment
            found = _with_packages(
                adapter or _FUNCTION, here, handshake.packages, handshake, notify
            )
            extractor = replace(extractor, environment=replace(found, version=here.version))
    if handshake.shared_packages:
        here = current_environment(SHARED_STEPS.uses)
        shared = _with_packages(SHARED_STEPS, here, handshake.shared_packages, None, notify)
        extractor = replace(extractor, shared=shared if shared.folder else None)
    return replace(extractor, spec=spec, tell_language=handshake.told_language)


def check_record(handshake: Handshake) -> None:
    """An installer would take an address or a flag in place of a name or a version."""
    for name, version in (handshake.packages | handshake.shared_packages).items():
        if not (_PLACE.fullmatch(name) and _VERSION.fullmatch(version)):
            raise AdapterError(f"the record of {handshake.name} is damaged: {name!r} {version!r}")


def _is_here(spec: Spec, handshake: Handshake, output: OutputFormat) -> bool:
    """Whether the SPEC as it stands gives what is recorded, with nothing to install."""
    adapter = BUILT_IN.get(spec.name)
    if adapter is None or (spec.version and not is_release(spec.version)):
        return False
    if not (is_cached(adapter, spec.version) or (installed_version(adapter) and not spec.version)):
        return False
    found = prepare(spec.text, output=output).environment
    return found.packages == handshake.packages and _python(handshake) in (None, found.python)


def _prepare_pinned(
    spec: Spec, handshake: Handshake, notify: Notify, output: OutputFormat
) -> Extractor:
    exact = Pins(from_an_index(handshake.packages), True, _nearest_python(handshake, notify))
    try:
        return prepare(spec.text, notify, output, pins=exact)
    except AdapterError as error:
        if not exact.packages:
            raise
        notify(f"Not all recorded packages can be had, so the nearest are taken: {error}")
    with contextlib.suppress(AdapterError):
        return prepare(spec.text, notify, output, pins=replace(exact, exact=False))
    return prepare(spec.text, notify, output)


def _with_packages(
    adapter: Adapter,
    here: Environment,
    packages: Mapping[str, str],
    handshake: Handshake | None,
    notify: Notify,
) -> Environment:
    """For code that is not installed from an index, and so can only be run as it is here."""
    wanted = from_an_index(packages)
    version = _nearest_python(handshake, notify) if handshake else None
    if wanted.items() <= here.packages.items() and python.is_current(
        f"=={version}.*" if version else ""
    ):
        return here
    if private := sorted(wanted.keys() & not_from_an_index()):
        notify(f"{', '.join(private)} did not come from an index, so what is installed is used")
        return here
    if adapter.uses:  # Today's code may need more than the code that was recorded.
        wanted = here.packages | wanted
    try:
        return environment_for(adapter, None, notify, pins=Pins(wanted, True, version))
    except AdapterError as error:
        notify(f"Not all recorded packages can be had, so those installed are used: {error}")
        return here


def from_an_index(packages: Mapping[str, str]) -> dict[str, str]:
    """No index holds pithbench, so whatever has such a name there is someone else's."""
    return {name: v for name, v in packages.items() if not name.lower().startswith(OWN_PACKAGE)}


def _python(handshake: Handshake) -> str | None:
    found = _PYTHON.match(handshake.runtime)
    return found[1] if found else None


def _nearest_python(handshake: Handshake, notify: Notify) -> str | None:
    if not (recorded := _python(handshake)):
        return None
    for version in (recorded, recorded.rpartition(".")[0]):
        with contextlib.suppress(AdapterError):
            python.find_python(f"=={version}.*")
            return version
        notify(f"Python {version} is not installed and could not be downloaded")
    return None
