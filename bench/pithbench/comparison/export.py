"""A comparison in any format. As data it is whole."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial

from pithbench.comparison.model import GateResult, Pair, is_gated
from pithbench.comparison.tables import pair_tables
from pithbench.comparison.verdict import verdict_sentence, verdict_table
from pithbench.report.compute.columns import Column
from pithbench.report.compute.rows import metric_of
from pithbench.report.views.resampling import resampled
from pithbench.storage.files import Json
from pithbench.tables.cells import as_cells
from pithbench.tables.render import Renderable, render_result
from pithbench.tables.table import Cell, Table

_CHANGE_FIELDS = ("base", "new", "difference", "low", "high", "p")
_SIDE_FIELDS = ("output", "developed_on_corpus", "cross_validated", "drafted_gold")


class Comparison(GateResult, Renderable):
    @property
    def message(self) -> str:
        """The verdict in a sentence."""
        return verdict_sentence(self)

    def tables(self) -> list[Table]:
        return [verdict_table(self), *(table for pair in self.pairs for table in pair_tables(pair))]

    def render(self, format: str = "text") -> str:
        return render_result(format, self.tables, self.document, partial(_figure_lines, self))

    def document(self) -> Json:
        return {
            "verdict": self.verdict,
            "message": self.message,
            "passed": self.passed,
            "violations": [
                {"pair": v.pair.title, "rule": v.rule, "detail": v.detail, "metric": v.metric}
                | {"site": v.site, "page": v.page}
                for v in self.violations
            ],
            "unpaired": self.unpaired,
            "not_compared": [*self.unpaired, *self.unchecked],
            "unchecked": self.unchecked,
            "pages": [
                {"corpus": each.new[1].name, "shared": each.shared}
                | {"added": len(each.added), "removed": len(each.removed)}
                | {"changed": len(each.edited), "changed_gold": len(each.regolded)}
                for each in self.matchings
            ],
            "pairs": [_pair_record(pair) for pair in self.pairs],
        }


def _pair_record(pair: Pair) -> Json:
    return {
        "corpus": pair.base.corpus.name,
        "pages": pair.matching.shared,
        "base": _side_record(pair, pair.base),
        "new": _side_record(pair, pair.new),
        "metric": pair.metric,
        "sites": pair.sample.sites,
        "resampled": f"{pair.sample.unit}s",
        "resampling": resampled(pair.resampling, pair.sample),
        "unedited_drafts": pair.drafts.unedited,
        "drafted_by": pair.drafts.drafted_by,
        "metrics": {
            name: _change_record(pair, name) | {"pages": each.sample.pages}
            for name, each in pair.measured.items()
        },
        "changed": len(pair.changed_pages),
        "wins": len(pair.wins),
        "ties": pair.ties,
        "losses": len(pair.losses),
        "changed_pages": pair.changed_pages,
        "moved_pages": [asdict(page) | {"difference": page.difference} for page in pair.moved],
        "fallen_pages": {
            name: [page.page for page in each.losses]
            for name, each in pair.measured.items()
            if is_gated(name)
        },
        "new_failures": pair.new_failures,
        "mended_failures": pair.mended_failures,
        "new_metadata_errors": pair.new_metadata_errors,
        "lost_determinism": pair.lost_determinism,
        "newly_leaked": [asdict(block) for block in pair.newly_leaked],
        "newly_lost": [asdict(block) for block in pair.newly_lost],
        "environment": [
            dict(zip(("name", "base", "new"), e, strict=True)) for e in pair.environment
        ],
        "cpu_ratio": pair.cpu_ratio,
        "diffs": pair.diffs,
        "faults": {page: list(map(asdict, faults)) for page, faults in pair.faults.items()},
        "remarks": pair.remarks,
        "worst_page": pair.worst_page,
        "next_commands": list(pair.next_commands.values()),
    }


def _side_record(pair: Pair, side: Column) -> Json:
    return {
        "extractor": side.extractor.spec,
        "version": side.extractor.handshake.version,
        "options": side.extractor.handshake.options,
        "developed_on_corpus": side.developed_here,
        "cross_validated": side.cross_validated,
        "drafted_gold": pair.drafts.favours(side.extractor.spec),
        "output": side.output,
        "markdown_from": side.extractor.handshake.markdown_from,
    }


def _change_record(pair: Pair, key: str) -> Json:
    record = {field: getattr(pair.changes[key], field) for field in _CHANGE_FIELDS}
    metric = pair.base.run.manifest.metrics[metric_of(key)]
    return record | {"signature": f"{metric}|corpus:{pair.base.corpus.fingerprint}"}


def _figure_lines(comparison: GateResult) -> Iterator[list[Cell]]:
    sides = ["base extractor", "base version", "new extractor", "new version"]
    later = [f"{side} {field}" for side in ("base", "new") for field in _SIDE_FIELDS]
    yield ["corpus", *sides, "metric", *_CHANGE_FIELDS, "signature", *later]
    for pair in comparison.pairs:
        records = [_side_record(pair, side) for side in (pair.base, pair.new)]
        head, tail = (
            [cell for record in records for cell in as_cells(record, fields)]
            for fields in (("extractor", "version"), _SIDE_FIELDS)
        )
        for name in pair.measured:
            yield [pair.base.corpus.name, *head, name, *_change_record(pair, name).values(), *tail]
