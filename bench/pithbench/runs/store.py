"""A run on disk, and how to read it. docs/runs.md describes the files."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pithbench.errors import InputError
from pithbench.runs.files import Json, read_lines
from pithbench.runs.manifest import RUN, CorpusRecord, ExtractorRecord, Manifest
from pithbench.runs.outputs import Log, whole_lines

OUTPUTS = "outputs"
# These hold no page text, and make up a baseline.
FOLDERS = ("pages", "scores", "overlaps", "timings")
SUCCESSES = ("ok", "empty")


@dataclass(frozen=True)
class Run:
    """A run's folder. Per-page files stream, all in the corpus's order of pages."""

    path: Path
    manifest: Manifest

    @property
    def has_outputs(self) -> bool:
        """False for a baseline, which holds no page text."""
        return (self.path / OUTPUTS).is_dir()

    def pages(self, corpus: CorpusRecord) -> Iterator[Json]:
        """`id`, `sha256`, `gold` (a digest) and `tags`; `sentinel` for a generated page with
        exact labels; `problem` for an unreadable one."""
        return self._per_page(self.pages_file(corpus), corpus)

    def scores(self, corpus: CorpusRecord, extractor: ExtractorRecord) -> Iterator[Json]:
        """`id`, `status`, `digests` (one per repeat), `text_digest`, `counts` by family and,
        where there are any, the `leaked` and `lost` block ids by place."""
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
        return self._per_page(self.labels_file(corpus), corpus)

    def outputs(
        self, corpus: CorpusRecord, extractor: ExtractorRecord, repeat: int = 0
    ) -> Iterator[Json]:
        """`id` and the fields of the raw reply that are set. Needs `has_outputs`."""
        path = self.log_file(corpus, extractor, repeat)
        log = Log(path, {page["id"]: n for n, page in enumerate(self.pages(corpus))})
        if len(log) < corpus.pages:
            raise InputError(f"{path} lacks outputs; restore it, or run again")
        return (log[position] for position in range(corpus.pages))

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

    def log_file(self, corpus: CorpusRecord, extractor: ExtractorRecord, repeat: int) -> Path:
        return self.path / OUTPUTS / corpus.slug / f"{extractor.slug}.{repeat + 1}.jsonl"

    def log_files(self) -> list[Path]:
        return [
            self.log_file(corpus, extractor, repeat)
            for corpus in self.manifest.corpora
            for extractor in self.manifest.extractors
            for repeat in range(self.manifest.settings.repeat)
        ]

    @property
    def expected_outputs(self) -> int:
        pages = sum(corpus.pages for corpus in self.manifest.corpora)
        return pages * len(self.manifest.extractors) * self.manifest.settings.repeat

    def count_outputs(self) -> int:
        return sum(1 for path in self.log_files() for _ in whole_lines(path))

    def _per_page(self, path: Path, corpus: CorpusRecord) -> Iterator[Json]:
        count = 0
        for count, record in enumerate(read_lines(path) if path.exists() else (), 1):
            if count > corpus.pages:
                break
            yield record
        if count != corpus.pages:
            raise InputError(
                f"{path} is damaged: it does not hold the run's {corpus.pages} pages; "
                "restore it, or run again"
            )


def load(path: str | Path) -> Run:
    """Open a finished run or a baseline."""
    run = Run(Path(path), RUN.read(Path(path)))
    if not run.manifest.complete:
        raise InputError(
            f"the run in {path} is incomplete ({run.count_outputs()} of {run.expected_outputs} "
            "outputs stored, not yet scored); repeat the command that started it to continue"
        )
    return run
