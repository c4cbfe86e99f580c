"""A run on disk, and how to read it. docs/runs.md describes the files."""

import json
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.store import portable
from pithbench.runs.store.index import PageIndex, repeated_count
from pithbench.runs.store.manifest import (
    OUTPUTS,
    REPEAT_THE_COMMAND,
    RUN,
    CorpusRecord,
    ExtractorRecord,
    Manifest,
)
from pithbench.runs.store.outputs import Log, LogFile, count_lines, parse_reply
from pithbench.storage import older_runs
from pithbench.storage.files import Json, fingerprint, parse_short_lines
from pithbench.storage.integrity import checksum, content_lines, describe_damage
from pithbench_adapters import literal_secrets, mask


@dataclass(frozen=True)
class Run:
    """A run's folder. Per-page files stream, all in the corpus's order of pages.

    Each file is checked before its first record is given, and a damaged one is an `InputError`.
    """

    path: Path
    manifest: Manifest
    #: Secrets in the SPECs of an older run. They are masked where its stored errors repeat them.
    secrets: list[str] = field(default_factory=list, repr=False)

    @property
    def has_outputs(self) -> bool:
        """False for a baseline, which holds no page text."""
        return (self.path / OUTPUTS).is_dir()

    @property
    def is_baseline(self) -> bool:
        return self.manifest.baseline

    def pages(self, corpus: CorpusRecord) -> Iterator[Json]:
        """`id`, `sha256`, `gold` (a digest) and `tags`; `host`, and digests of `site` and
        `address`, where they are known; `sentinel` for a generated page with exact labels;
        `problem` for an unreadable one."""
        pages = self._per_page(self.pages_file(corpus), corpus)
        return self._converted(older_runs.located_page, pages, corpus)

    def scores(self, corpus: CorpusRecord, extractor: ExtractorRecord) -> Iterator[Json]:
        """`id`, `status`, `digests` (one per pass over the page), `text_digest`, `counts` by
        family and, where there are any, the `leaked` and `lost` block ids by place."""
        return self._per_page(self.scores_file(corpus, extractor), corpus)

    def timings(self, corpus: CorpusRecord, extractor: ExtractorRecord) -> Iterator[Json]:
        """`id`, and `cpu_ms` and `wall_ms` for each repeat that was timed."""
        return self._per_page(self.timings_file(corpus, extractor), corpus)

    def overlaps(self, corpus: CorpusRecord) -> Iterator[Json]:
        """`id` and `overlap`: the word overlap of each pair of extractors' outputs, in the
        order of `itertools.combinations`; null where one of the two failed."""
        return self._per_page(self.overlaps_file(corpus), corpus)

    def labels(self, corpus: CorpusRecord) -> Iterator[Json]:
        """`id`, `url`, the gold's `text`, `with` and `without`, and `blocks` as
        `[id, label, place, text]`. Needs `has_outputs`."""
        self._require_sound(path := self.labels_file(corpus), corpus)
        return self._given(map(json.loads, content_lines(path)))

    def outputs(
        self, corpus: CorpusRecord, extractor: ExtractorRecord, repeat: int = 0
    ) -> Iterator[Json]:
        """`id`, any `url`, and the fields of the raw reply that are set. Needs `has_outputs`."""
        self._require_sound(path := self.pages_file(corpus), corpus)
        index = PageIndex(parse_short_lines(content_lines(path)))
        self.require_whole(log := Log(self.log(corpus, extractor, repeat), index))
        replies = self._given(map(self._reply, filter(None, log.lines(range(corpus.pages)))))
        return self._converted(older_runs.located_reply, replies, corpus)

    def _converted(
        self, convert: Callable[[Json, Json], Json], records: Iterator[Json], corpus: CorpusRecord
    ) -> Iterator[Json]:
        """The records of an older run are completed from its labels, where it has those."""
        has_labels = self.manifest.is_older and self.manifest.complete and self.has_outputs
        return map(convert, records, self.labels(corpus)) if has_labels else records

    def _given(self, records: Iterator[Json]) -> Iterator[Json]:
        """Every per-page record passes through here, so that a subclass can choose among them."""
        return records

    def _reply(self, line: bytes) -> Json:
        reply = parse_reply(line)
        errors = reply.keys() & {"error", "metadata_error"} if self.secrets else ()
        return reply | {key: mask(reply[key], self.secrets) for key in errors}

    def pages_file(self, corpus: CorpusRecord) -> Path:
        return self.path / "pages" / f"{corpus.slug}.jsonl"

    def scores_file(self, corpus: CorpusRecord, extractor: ExtractorRecord) -> Path:
        return self.path / "scores" / corpus.slug / f"{extractor.slug}.jsonl"

    def timings_file(self, corpus: CorpusRecord, extractor: ExtractorRecord) -> Path:
        return self.path / "timings" / corpus.slug / f"{extractor.slug}.jsonl"

    def overlaps_file(self, corpus: CorpusRecord) -> Path:
        return self.path / "overlaps" / f"{corpus.slug}.jsonl"

    def labels_file(self, corpus: CorpusRecord) -> Path:
        return self.path / OUTPUTS / corpus.slug / "labels.jsonl"

    @property
    def queries_file(self) -> Path:
        """The run's copy of its queries. A query's number is that of its line, from 0."""
        return self.path / OUTPUTS / "queries.jsonl"

    def scored_files(self, corpus: CorpusRecord) -> list[Path]:
        """The files of `page_records.score_page`'s lines, in their order."""
        extractors = self.manifest.extractors
        return [
            self.labels_file(corpus),
            self.overlaps_file(corpus),
            *(self.scores_file(corpus, extractor) for extractor in extractors),
            *(self.timings_file(corpus, extractor) for extractor in extractors),
        ]

    def log_file(self, corpus: CorpusRecord, extractor: ExtractorRecord, repeat: int) -> Path:
        return self.path / OUTPUTS / corpus.slug / f"{extractor.slug}.{repeat + 1}.jsonl"

    def log(self, corpus: CorpusRecord, extractor: ExtractorRecord, repeat: int) -> LogFile:
        settings, found = self.manifest.settings, extractor.handshake
        # Every stored line's check rests on this list, so it never changes.
        origin: list[object] = [extractor.spec, found.version, found.options, found.source_digest]
        origin += [found.packages, found.shared_packages]
        origin += [settings.output, settings.extras, str(settings.timeout)]
        path = self.log_file(corpus, extractor, repeat)
        unchecked, sampled = not self.manifest.records("check"), settings.repeat_sample
        digest = extractor.origins[repeat] if extractor.origins else fingerprint([*origin, repeat])
        return LogFile(path, digest, unchecked, sampled and repeat > 0)

    def log_files(self) -> list[Path]:
        return [
            self.log_file(corpus, extractor, repeat)
            for corpus in self.manifest.corpora
            for extractor in self.manifest.extractors
            for repeat in range(self.manifest.settings.repeat)
        ]

    @property
    def expected_outputs(self) -> int:
        settings, sizes = self.manifest.settings, [c.pages for c in self.manifest.corpora]
        repeated = sum(map(repeated_count, sizes) if settings.repeat_sample else sizes)
        return (sum(sizes) + repeated * (settings.repeat - 1)) * len(self.manifest.extractors)

    def count_outputs(self) -> int:
        return sum(map(count_lines, self.log_files()))

    def name_of(self, path: Path) -> str:
        return path.relative_to(self.path).as_posix()

    def is_damaged(self, path: Path) -> bool:
        """Whether one of the per-page files is not as it was written."""
        return checksum(content_lines(path)) != self.manifest.checksums.get(self.name_of(path))

    def require_sound(self, *, labels: bool) -> None:
        """Check all that scoring wrote, with or without the labels, which are among the outputs."""
        for corpus in self.manifest.corpora:
            for path in (self.pages_file(corpus), *self.scored_files(corpus)):
                if labels or path != self.labels_file(corpus):
                    self._require_sound(path, corpus)

    def require_whole(self, log: Log) -> None:
        if log.missing or log.damaged:
            lacks = f", and lacks {log.missing} of its outputs" * (log.missing > 0)
            raise InputError(
                f"{log.file.path} is damaged{lacks}; {self._repair}, which redoes only what is lost"
            )

    @property
    def _repair(self) -> str:
        return f"{REPEAT_THE_COMMAND}, with --out {shlex.quote(str(self.path))}"

    def _require_sound(self, path: Path, corpus: CorpusRecord) -> None:
        if self.is_damaged(path):
            remedy = "restore it, or save the baseline again from its run"
            if not self.is_baseline:
                remedy = f"{self._repair}, which repairs it"
            raise InputError(f"{describe_damage(path, corpus.pages)}; {remedy}")

    def _per_page(self, path: Path, corpus: CorpusRecord) -> Iterator[Json]:
        self._require_sound(path, corpus)
        return self._given(parse_short_lines(content_lines(path)))


def open_run(path: str | Path) -> Run:
    """Open a run as it is, finished or not, but without any secret that its SPECs held."""
    stored = Run(Path(path), portable.resolved(RUN.read(Path(path)), Path(path)))
    manifest = portable.concealed(stored.manifest)
    extractors, secrets = [], []
    for was, now in zip(stored.manifest.extractors, manifest.extractors, strict=True):
        if now != was:
            logs = (
                stored.log(manifest.corpora[0], was, n) for n in range(manifest.settings.repeat)
            )
            now = replace(now, origins=[log.origin for log in logs])
            secrets += literal_secrets(was.spec)
        extractors.append(now)
    return Run(stored.path, replace(manifest, extractors=extractors), secrets)


def load(path: str | Path) -> Run:
    """Open a finished run or a baseline."""
    run = open_run(path)
    if not run.manifest.complete:
        raise incomplete(run)
    return run


def incomplete(run: Run) -> InputError:
    return InputError(
        f"the run in {run.path} is incomplete ({run.count_outputs()} of {run.expected_outputs} "
        "outputs stored, not yet scored); repeat the command that started it to continue"
    )
