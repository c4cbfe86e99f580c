"""From a stored handshake back to the extractor that it records."""

from dataclasses import replace

from pithbench_adapters.catalog import BUILT_IN
from pithbench_adapters.messages import Handshake
from pithbench_adapters.sources import git_url, is_release
from pithbench_adapters.spec import parse_spec


def pinned_spec(spec_text: str, handshake: Handshake) -> str:
    """The SPEC with the release or commit that ran, where that can be installed again."""
    spec = parse_spec(spec_text)
    if spec.version and handshake.commit and (url := git_url(spec.version)):
        return replace(spec, version=f"git+{url}@{handshake.commit}").canonical
    adapter = BUILT_IN.get(spec.name)
    if adapter and adapter.pinned and not spec.version and is_release(handshake.version):
        return replace(spec, version=handshake.version).canonical
    return spec_text
