"""What reproducing a run will install and run, found out before any of it happens."""

from dataclasses import dataclass

from pithbench.runs.store.manifest import Manifest
from pithbench_adapters import needs_consent, pinned_spec


@dataclass(frozen=True)
class Step:
    spec: str
    runtime: str
    packages: list[str]
    #: What it does beyond running the release of a built-in extractor.
    concerns: list[str]


def plan(manifest: Manifest) -> list[Step]:
    steps = []
    for extractor in manifest.extractors:
        spec, handshake = extractor.spec, extractor.handshake
        packages = {*handshake.packages.items(), *handshake.shared_packages.items()}
        listed = [f"{name} {version}" for name, version in sorted(packages)]
        concerns = needs_consent(spec, handshake)
        steps.append(Step(pinned_spec(spec, handshake), handshake.runtime, listed, concerns))
    return steps
