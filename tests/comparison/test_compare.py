import json
from dataclasses import replace

import pytest

import pithbench
from pithbench import Gate, InputError
from pithbench.comparison.diff import word_diff
from tests import pages
from tests.pages import spec

PERFECT, LEAKY, ONE = map(spec, (pages.perfect, pages.leaky, pages.cuts_one))


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("compare")
    corpus = pages.write_folder(folder / "pages")
    return pithbench.run(corpus, [PERFECT, LEAKY, ONE], out=folder / "run", repeat=1)


def against(run, new, **options):
    return pithbench.compare(f"{run.path}:{PERFECT}", f"{run.path}:{new}", **options)


def rules(comparison):
    return [violation.rule for violation in comparison.violations]


def test_a_run_passes_against_itself(run, cli):
    result = cli("compare", run.path, run.path, "--format", "json")
    assert result.returncode == 0
    assert [(p["changed"], p["ties"]) for p in json.loads(result.stdout)["pairs"]] == [(0, 8)] * 3


def test_one_page_that_drops_fails_though_the_mean_hides_it(run, cli):
    comparison = against(run, ONE)
    assert rules(comparison) == ["page drop"]
    (pair,) = comparison.pairs
    assert ([page.page for page in pair.losses], pair.ties, pair.wins) == (["p3"], 7, [])
    assert "- Part 3 of story 3" in pair.diffs["p3"]

    assert against(run, ONE, pages=["p2"]).pairs[0].diffs == {"p2": "(the same text)"}
    with pytest.raises(InputError, match="no one page is called p;"):
        against(run, ONE, pages=["p"])

    sides = (f"{run.path}:{PERFECT}", f"{run.path}:{ONE}")
    failed = cli("compare", *sides, "--format", "markdown")
    assert (failed.returncode, failed.stdout.startswith("### Gate: FAILED")) == (1, True)
    assert cli("compare", *sides, "--max-page-drop", 0.5).returncode == 0


def test_a_small_drop_on_every_page_fails_on_the_mean(run):
    comparison = against(run, LEAKY)
    assert rules(comparison) == ["mean drop"]
    leaked = comparison.pairs[0].newly_leaked
    assert [(block.place, block.exact) for block in leaked] == [("navigation", False)] * 8
    assert pages.MENU.startswith(leaked[0].text)
    assert against(run, LEAKY, gate=Gate(max_mean_drop=0.1)).passed
    assert pithbench.compare(f"{run.path}:{LEAKY}", f"{run.path}:{PERFECT}").passed


def test_timing_gates_only_on_request(run):
    assert against(run, PERFECT).passed
    assert rules(against(run, PERFECT, gate=Gate(max_slowdown=0.5))) == ["slowdown"]


def test_new_failures_empty_outputs_and_lost_determinism_fail(tmp_path):
    corpus = pages.write_folder(tmp_path / "pages", gold=False)
    (corpus / "p2.html").unlink()
    run = pithbench.run(corpus, [PERFECT, spec(pages.misbehaving)], out=tmp_path / "run", repeat=2)

    comparison = pithbench.compare(run)
    assert rules(comparison) == ["empty output", "new failure", "lost determinism"]
    assert comparison.pairs[0].new_failures == {"p1": "error", "p3": "crash"}
    assert comparison.pairs[0].lost_determinism == ["p4"]
    assert pithbench.compare(
        run, gate=Gate(max_new_failures=2, max_new_unstable=1, max_loss=1)
    ).passed


def test_a_loosened_sibling_gate_fails_naming_pages_and_blocks(tmp_path):
    base, new = (
        pithbench.run("fixtures", extractor, out=tmp_path / name, repeat=1)
        for name, extractor in (
            ("a", "readability"),
            ("b", "readability,sibling_max_link_density=1"),
        )
    )
    comparison = pithbench.compare(pithbench.save_baseline(base, tmp_path / "baseline"), new)
    (leak,) = [violation for violation in comparison.violations if violation.rule == "new leak"]
    assert "promo-links-28/promo" in leak.detail


def test_extractors_pair_by_name_and_the_rest_are_named(run, tmp_path):
    corpus = run.path.parent / "pages"
    base = pithbench.run(corpus, ["readability", PERFECT, ONE], out=tmp_path / "a", repeat=1)
    specs = [PERFECT, "readability,char_threshold=400"]
    comparison = pithbench.compare(base, pithbench.run(corpus, specs, out=tmp_path / "b", repeat=1))

    assert [pair.new.extractor.spec for pair in comparison.pairs] == specs
    assert comparison.pairs[1].environment == [("options: char_threshold", "none", "400")]
    assert comparison.unpaired == [f"{ONE} is only in the base"]
    assert comparison.verdict == "cannot-tell"
    assert f"run it again with -e {ONE}" in comparison.message
    assert pithbench.compare(f"{base.path}:{PERFECT}", tmp_path / "b").passed


@pytest.mark.parametrize(
    ("file", "message"),
    [("p1.html", "changed HTML"), ("p1.txt", "changed gold"), ("p9.html", "1 page added")],
)
def test_other_pages_or_gold_are_refused(run, tmp_path, cli, file, message):
    corpus = pages.write_folder(tmp_path / "pages")
    (corpus / file).write_text("something else")
    other = pithbench.run(corpus, PERFECT, out=tmp_path / "run", repeat=1)
    result = cli("compare", run.path, other.path)
    assert (result.returncode, result.stdout) == (2, "")
    assert message in result.stderr
    assert "--shared-pages" in result.stderr


def test_other_metric_versions_are_refused(run):
    metrics = run.manifest.metrics | {"word-f1": "word-f1|v0"}
    with pytest.raises(InputError, match="different metric versions"):
        pithbench.compare(run, replace(run, manifest=replace(run.manifest, metrics=metrics)))


def test_a_word_diff_shows_changes_with_some_context():
    base = " ".join(f"w{n}" for n in range(14))
    assert word_diff(f"{base} old end", f"{base} new end").split("\n") == [
        "  w0 w1 w2 w3 w4 … w9 w10 w11 w12 w13",
        "- old",
        "+ new",
        "  end",
    ]
