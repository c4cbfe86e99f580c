"""What can be run, found out without installing or starting anything."""

import shutil
from importlib import metadata
from typing import NamedTuple

from pithbench_adapters.catalog import Adapter, adapters
from pithbench_adapters.environments import installed_version, is_cached


class Availability(NamedTuple):
    name: str
    #: The one that runs when the SPEC names none.
    version: str
    state: str
    summary: str


def list_extractors() -> list[Availability]:
    return [_listing(adapter) for adapter in adapters().values()]


def _listing(adapter: Adapter) -> Availability:
    installed = installed_version(adapter)
    if adapter.extra and not any(metadata.distributions(name=adapter.uses[-1])):
        state = f"needs [{adapter.extra}]"
    elif installed:
        state = "installed"
    elif adapter.runtime == "node" and not shutil.which("node"):
        state = "needs Node.js"
    else:
        state = "in the cache" if is_cached(adapter) else "not installed"
    return Availability(adapter.name, installed or adapter.pinned or "", state, adapter.summary)
