"""One page through one version after another."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from packaging.utils import canonicalize_name

from pithbench import tags
from pithbench_adapters import (
    AdapterError,
    Handshake,
    Limits,
    OutputFormat,
    Pins,
    Reply,
    Revision,
    Spec,
    Worker,
    prepare,
)
from pithbench_adapters.catalog import find_adapter
from pithbench_corpora import Page

SHORT_HASH = 12


@dataclass(frozen=True)
class VersionTrial:
    revision: Revision
    reply: Reply
    handshake: Handshake
    #: The installed packages, other than the extractor itself.
    dependencies: dict[str, str]

    def agrees_with(self, other: "VersionTrial") -> bool:
        """The wording of an error is no part of the output."""
        return (self.reply.status, self.reply.text) == (other.reply.status, other.reply.text)


def short_name(revision: Revision) -> str:
    return revision.name if revision.subject is None else revision.name[:SHORT_HASH]


@dataclass
class Trials:
    spec: Spec
    page: Page
    html: str
    output: OutputFormat
    limits: Limits
    notify: Callable[[str], None]
    #: Why each version could not be installed or started, by its name.
    skipped: dict[str, str] = field(default_factory=dict)
    _done: dict[tuple[str, bool], VersionTrial] = field(default_factory=dict)

    def run(self, revision: Revision, pins: Pins | None) -> VersionTrial:
        """Raises AdapterError if that version cannot be installed or started."""
        spec = replace(self.spec, version=revision.source)
        extractor = prepare(spec.canonical, output=self.output, pins=pins)
        with Worker(extractor, self.limits) as worker:
            page = self.page
            reply = worker.extract(self.html, page.url, page.id, language=tags.language(page.tags))
        own = find_adapter(spec.name).package
        packages = worker.handshake.packages.items()
        others = {name: v for name, v in packages if name not in (own, canonicalize_name(own))}
        return VersionTrial(revision, reply, worker.handshake, others)

    def run_or_skip(self, revision: Revision, pins: Pins | None) -> VersionTrial | None:
        """Each version runs at most once with `pins`, which never vary, and once without."""
        if revision.name in self.skipped:
            return None
        key = (revision.name, pins is None)
        try:
            if key not in self._done:
                self.notify(f"Trying {short_name(revision)}")
                self._done[key] = self.run(revision, pins)
            return self._done[key]
        except AdapterError as error:
            reason = str(error).replace(revision.source, short_name(revision))
            self.skipped[revision.name] = reason
            self.notify(f"Skipping {short_name(revision)}: {reason}")
            return None
