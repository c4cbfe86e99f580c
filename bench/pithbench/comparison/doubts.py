"""What the gate could not check. Each is a reason not to pass, and says what to run."""

import shlex
from collections.abc import Iterator, Sequence
from math import isnan

from pithbench import stats
from pithbench.comparison import breakage
from pithbench.comparison.gate import Gate
from pithbench.comparison.matching import Matching, SiteCount
from pithbench.comparison.model import Pair, Violation
from pithbench.comparison.pairing import Side
from pithbench.comparison.regressions import gated_means
from pithbench.runs.store.manifest import ExtractorRecord
from pithbench.runs.store.portable import pathless
from pithbench.score import METRICS
from pithbench.tables.cells import listed, plural

#: Fewer shared pages than this stand for a corpus or a site only if they are half of it.
ENOUGH_PAGES = 5
_NAMED = 5
_SAVE_AGAIN = "save the baseline again from its run, with `pithbench baseline RUN DIR --replace`"


def missing_extractors(
    base: Side, new: Side, left: Sequence[ExtractorRecord], paired: ExtractorRecord
) -> Iterator[str]:
    if left and not (base.is_named or new.is_named):
        specs = listed([record.spec for record in left], _NAMED)
        options = shlex.join(word for record in left for word in ("-e", record.spec))
        one = shlex.join([f"{base.run.path}:{paired.spec}", str(new.run.path)])
        yield (
            f"the new run lacks {specs}, which the base has; run it again with {options}, "
            f"or name a pair: pithbench compare {one}"
        )


def too_few_pages(matching: Matching) -> Iterator[str]:
    (old, corpus), (_, now), shared = matching.base, matching.new, matching.shared
    remedy = "crawl the base's pages again, or start a new baseline with `pithbench baseline`"
    if not old.has_outputs and not any("address" in page for page in old.pages(corpus)):
        remedy += " (this one holds no addresses, so its pages pair only by id or HTML)"
    if shared < min(ENOUGH_PAGES, max(corpus.pages, now.pages) / 2):
        yield (
            f"{now.name} shares only {shared} of its {plural(now.pages, 'page')} with the base's "
            f"{corpus.pages:,}, which is too few; {remedy}"
        )
    elif matching.by_html and matching.added and matching.removed:
        yield (
            f"the ids of {now.name} changed and the base has no addresses, so pages that were "
            "edited cannot be paired; give pages lasting ids or addresses, and run both again"
        )
    elif thin := [site.host or now.name for site in matching.sites if _is_thin(site)]:
        yield f"too few pages of {listed(thin, _NAMED)} are on both sides; {remedy}"


def _is_thin(site: SiteCount) -> bool:
    fewer = min(site.base, site.new)
    return fewer >= breakage.SITE_PAGES and site.shared < min(ENOUGH_PAGES, fewer / 2)


def unchecked(pairs: Sequence[Pair], gate: Gate, found: Sequence[Violation]) -> Iterator[str]:
    for pair in pairs:
        yield from _only_in_the_base(pair)
        yield from _determinism(pair, gate)
        yield from _no_output(pair)
        yield from _two_causes(pair, gate)
        yield from _unknown_structure(pair, gate)
        for site in breakage.broken_sites(pair, gate):
            if not site.is_certain:
                yield (
                    f"{site.host or pair.site_without_name} has too few pages to tell an edit from "
                    f"a broken extraction: {site}; look at it with --page, and add pages of it"
                )
    tests = gated_means(pairs)
    for pair, name in tests:
        measured = pair.unedited[name]
        untestable = stats.smallest_p(measured.sample.pages) >= gate.alpha / len(tests) > 0
        is_known = any(each.pair is pair for each in found)
        if untestable and not is_known and measured.drop > max(stats.MARGIN, gate.max_mean_drop):
            yield (
                f"{name} is worse by {measured.drop:.3f} in {pair.title}, but it has only "
                f"{plural(measured.sample.pages, 'page')}, too few to test; add pages with that "
                "gold, or allow the drop with --max-mean-drop"
            )


def _only_in_the_base(pair: Pair) -> Iterator[str]:
    base, new = (side.run.manifest for side in (pair.base, pair.new))
    lacking = list(pair.only_in_base)
    if base.settings.output == "markdown" != new.settings.output:
        lacking = [name for name in lacking if not METRICS[name].of_markdown]
        yield (
            "structure went unchecked, as the base is a Markdown run and the new one is text; "
            "run it again with --output markdown"
        )
    if unasked := [name for name in lacking if name not in new.metrics and METRICS[name].optional]:
        options = " ".join(f"--metric {name}" for name in unasked)
        yield f"only the base has {listed(unasked, _NAMED)}; run the new one again with {options}"
    elif "metadata" in base.settings.extras and "metadata" not in new.settings.extras:
        yield "only the base has titles and authors; run the new one again with --metadata"
    if rest := [name for name in lacking if name not in unasked]:
        yield (
            f"only the base has {listed(rest, _NAMED)} on page {pair.only_in_base[rest[0]]} of "
            f"{pair.new.corpus.name}; run the new one again with the gold, --rules, --queries "
            "and --memory that the base had"
        )


def _determinism(pair: Pair, gate: Gate) -> Iterator[str]:
    was, now = pair.unstable
    if was is not None and pair.new.repeats < 2:
        yield (
            "determinism went unchecked, as only the base ran its pages more than once; "
            "run the new one again with --repeat 2"
        )
    elif was is None and len(pair.lost_determinism) > gate.max_new_unstable:
        yield (
            f"repeats differ on {plural(now, 'page')} in {pair.title}, and the base did not check "
            "whether they did before; run it again with --repeat 2, or pass --max-new-unstable"
        )


def _no_output(pair: Pair) -> Iterator[str]:
    """Two sides without output prove nothing by agreeing, unless they are the very same run."""
    sides = (pair.base, pair.new)
    places = {(s.run.manifest.started, s.run.manifest.extractors.index(s.extractor)) for s in sides}
    is_itself = len(places) == 1 and _same_spec(pair)
    failed = int((pair.base.failed & pair.new.failed).sum())
    if is_itself or (
        any(side.words.any() for side in sides) and failed <= pair.matching.shared / 2
    ):
        return
    what = f"both sides failed on {plural(failed, 'page')}" if failed else "neither side has output"
    yield f"{what} in {pair.title}; see why with `pithbench report`, mend that, and run both again"


def _same_spec(pair: Pair) -> bool:
    """A baseline renames its files and rewrites its paths, so neither can be compared."""
    return pathless(pair.base.extractor.spec) == pathless(pair.new.extractor.spec)


def _two_causes(pair: Pair, gate: Gate) -> Iterator[str]:
    """Edits excuse a lower score, but not where the extractor changed along with the pages."""
    moves = [c.scores[0] - c.scores[1] for c in pair.output_changes if c.edited]
    drop = sum(move for move in moves if not isnan(move)) / max(len(pair.matching.edited), 1)
    is_other = pair.environment or not _same_spec(pair)
    if is_other and len(moves) >= breakage.SITE_PAGES and drop > gate.max_page_drop:
        yield (
            f"edited pages lost {drop:.3f} in {pair.title}, and the extractor changed too; run the "
            "base's extractor on the new pages, and compare with that run"
        )


def _unknown_structure(pair: Pair, gate: Gate) -> Iterator[str]:
    """An older baseline does not say whether outputs that have no structure had any."""
    if pair.base.output != "markdown" or pair.mixes_outputs or gate.max_loss >= 1:
        return
    sites: dict[str | None, list[bool]] = {}
    for change in pair.output_changes:
        if change.base_units is None and change.words[1]:
            sites.setdefault(change.host, []).append(not change.new_units)
    if flat := [host for host, pages in sites.items() if sum(pages) > len(pages) / 2]:
        names = listed([host or pair.site_without_name for host in flat], _NAMED)
        yield (
            f"the changed outputs of {names} show no structure, and the baseline does not record "
            f"whether they had any; {_SAVE_AGAIN}"
        )
