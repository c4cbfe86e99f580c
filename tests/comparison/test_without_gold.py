"""The gate never passes without having looked."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import pithbench
from pithbench import Gate, InputError
from tests import pages
from tests.comparison import crawls

GOOD = "python:tests.comparison.crawls:faulty"
FAULTS = {
    "empty": {"broken site", "empty output"},
    "empty-page": {"empty output"},
    "cut-page": {"lost text"},
    "garbled": {"broken site", "lost text"},
    "flat": {"broken site", "lost structure"},
    "no-code": {"broken site"},
    "trimmed": set(),
}
STORED = Path(__file__).parents[1] / "runs" / "data"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("no-gold")
    records = [crawls.record(site, n) for site in "ab" for n in range(crawls.PAGES)]
    corpus = pages.write_lines(folder / "crawl.jsonl", records)
    specs = [GOOD, *(f"{GOOD},fault={fault}" for fault in FAULTS)]
    return pithbench.run(corpus, specs, out=folder / "run", repeat=1, jobs=1, output="markdown")


@pytest.fixture(scope="module")
def baseline(run):
    return pithbench.save_baseline(run, run.path.parent / "baseline")


def only(run, fault="", **changes):
    """The run as if it had one extractor, and other settings."""
    spec = f"{GOOD},fault={fault}" if fault else GOOD
    manifest = run.manifest
    chosen = [record for record in manifest.extractors if record.spec == spec]
    settings = replace(manifest.settings, **changes)
    return replace(run, manifest=replace(manifest, extractors=chosen, settings=settings))


def without_profiles(baseline):
    """As formats 1 and 2 stored it."""
    checksums = {k: v for k, v in baseline.manifest.checksums.items() if "profiles" not in k}
    return replace(only(baseline), manifest=replace(only(baseline).manifest, checksums=checksums))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_run_and_its_baseline_see_the_same_losses(run, baseline, fault):
    for base in (run, baseline):
        sides = f"{base.path}:{GOOD}", f"{run.path}:{GOOD},fault={fault}"
        comparison = pithbench.compare(*sides)
        assert {violation.rule for violation in comparison.violations} == FAULTS[fault]
        assert comparison.passed == (not FAULTS[fault])
        assert pithbench.compare(*sides, gate=Gate(max_loss=1)).passed


@pytest.mark.parametrize(
    ("fault", "verdict"),
    [
        ("empty-page", "regression"),
        ("cut-page", "regression"),
        ("flat", "cannot-tell"),
        ("trimmed", "passed"),
    ],
)
def test_a_baseline_without_profiles_still_gates(run, baseline, fault, verdict):
    comparison = pithbench.compare(without_profiles(baseline), only(run, fault))
    assert comparison.verdict == verdict
    assert "Save it again" in str(comparison)


def test_the_verdict_comes_first_and_sets_the_exit_code(run, baseline, cli):
    result = cli("compare", f"{baseline.path}:{GOOD}", f"{run.path}:{GOOD},fault=empty")
    assert result.returncode == 1
    assert result.stdout.startswith(
        "Gate: FAILED. Extraction broke on a.example.org and b.example.org.\n"
    )


def test_every_extractor_equals_itself_even_one_that_gives_nothing(run, baseline):
    assert pithbench.compare(baseline, run).message == (
        "Gate: passed. There is no regression on 12 pages, and no output changed."
    )


def test_two_runs_that_gave_nothing_do_not_pass(run):
    base = only(run, "empty")
    later = replace(base, manifest=replace(base.manifest, started="2099-01-01T00:00:00Z"))
    assert "neither side" in pithbench.compare(base, later).message


@pytest.mark.parametrize(
    ("settings", "remedy"), [({"output": "text"}, "--output markdown"), ({}, "--metadata")]
)
def test_what_only_the_base_checked_is_no_pass(run, settings, remedy):
    base = only(run, extras=["metadata"] * (not settings))
    comparison = pithbench.compare(base, only(run, **settings))
    assert (comparison.verdict, comparison.passed) == ("cannot-tell", False)
    assert remedy in json.loads(comparison.render("json"))["message"]


def test_damaged_profiles_are_refused(run, baseline, tmp_path):
    copy = shutil.copytree(baseline.path, tmp_path / "copy")
    shutil.rmtree(copy / "profiles")
    with pytest.raises(InputError, match="missing or damaged"):
        pithbench.compare(f"{copy}:{GOOD}", f"{run.path}:{GOOD},fault=flat")


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_released_baselines_gate(version, tmp_path):
    stored = shutil.copytree(STORED / version, tmp_path / "copy")
    shutil.rmtree(stored / "run" / "outputs")
    corpus = stored / "pages.jsonl"
    manifest = pithbench.load(stored / "run").manifest
    new = pithbench.run(
        corpus,
        ["all-text", f"{GOOD},fault=empty"],
        out=tmp_path / "new",
        repeat=1,
        jobs=1,
        output=manifest.settings.output,
        metrics=[name for name in manifest.metrics if name.endswith("accuracy")],
    )
    base = f"{stored}/run:all-text"
    for shared_pages in (False, True):
        same = pithbench.compare(base, f"{new.path}:all-text", shared_pages=shared_pages)
        assert (same.violations, "--repeat 2" in same.unchecked[-1]) == ([], True)
        emptied = pithbench.compare(
            base, f"{new.path}:{GOOD},fault=empty", shared_pages=shared_pages
        )
        assert emptied.verdict == "regression"


def test_unstable_pages_are_counted_among_those_that_both_sides_repeated(tmp_path):
    records = [{"id": f"p{n}", "html": str(n)} for n in range(120)]
    corpus = pages.write_lines(tmp_path / "numbers.jsonl", records)
    some, every = (f"python:tests.comparison.crawls:unsteady,every={n}" for n in (6, 1))
    whole = pithbench.run(corpus, some, out=tmp_path / "whole", repeat=2, jobs=1)
    sampled = pithbench.run(corpus, [some, every], out=tmp_path / "sampled", jobs=1).path
    assert pithbench.compare(f"{sampled}:{some}", whole).passed
    worse = pithbench.compare(whole, f"{sampled}:{every}")
    assert [each.rule for each in worse.violations] == ["lost determinism"]


def test_a_run_without_output_equals_its_baseline_though_its_spec_has_a_path(tmp_path):
    corpus = pages.write_lines(tmp_path / "crawl.jsonl", [crawls.record("a", 0)])
    saved = pages.write_lines(tmp_path / "saved.jsonl", [{"id": "a-0", "text": ""}])
    run = pithbench.run(corpus, f"saved:{saved}", out=tmp_path / "run", repeat=1, jobs=1)
    assert pithbench.compare(pithbench.save_baseline(run, tmp_path / "baseline"), run).passed
