"""What a released pithbench stored must open for ever. Never regenerate these files."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import pithbench
from pithbench import InputError
from pithbench.probes import load_probes
from pithbench.runs.command import arguments
from pithbench.runs.store.manifest import RUN
from pithbench_corpora import open_corpus


@pytest.fixture(params=range(1, RUN.version + 1))
def stored(request, tmp_path):
    return shutil.copytree(Path(__file__).parent / "data" / f"v{request.param}", tmp_path / "copy")


def test_a_stored_run_gives_its_figures(stored):
    expected = json.loads((stored / "figures.json").read_text())
    rows = {row["extractor"]: row["metrics"] for row in pithbench.summarize(stored / "run").rows}
    for extractor, figures in expected.items():
        assert {name: rows[extractor][name]["value"] for name in figures} == pytest.approx(figures)


def test_a_stored_run_is_explored_scored_again_and_compared(stored):
    run = pithbench.load(stored / "run")
    assert pithbench.summarize(run).write("html", stored / "report")[0].exists()
    baseline = pithbench.save_baseline(run, stored / "baseline")
    comparison = pithbench.compare(baseline, pithbench.rescore(run.path, [stored / "pages.jsonl"]))
    assert [pair.ties for pair in comparison.pairs] == [2, 2]


@pytest.mark.parametrize("stored", [1], indirect=True)
def test_a_run_of_format_1_is_checked_and_mended_without_checksums(stored, listener):
    old = pithbench.load(stored / "run")
    (corpus,), extractor = old.manifest.corpora, old.manifest.extractors[0]
    scores = old.scores_file(corpus, extractor)
    first, _, third = scores.read_text().splitlines(keepends=True)
    scores.write_text(first + first + third)
    with pytest.raises(InputError, match=r"trafilatura\.jsonl is damaged"):
        pithbench.summarize(old)

    pithbench.rescore(old.path, observer=listener)

    assert listener.said == ""
    test_a_stored_run_gives_its_figures(stored)


@pytest.mark.parametrize("stored", [2], indirect=True)
def test_an_older_run_is_kept_and_made_again(stored, listener):
    old = pithbench.load(stored / "run")
    specs = [each.spec for each in old.manifest.extractors]
    logs = [path.read_bytes() for path in old.log_files()]
    settings = arguments(old.manifest.settings)
    # The extractors are those of today, whatever has been released since.
    now = pithbench.run(stored / "pages.jsonl", specs, out=stored / "now", reuse=old, **settings)
    RUN.write(old.path, replace(old.manifest, extractors=now.manifest.extractors))

    run = pithbench.run(stored / "pages.jsonl", specs, out=old.path, observer=listener, **settings)

    assert (run.manifest.unrecorded, "is run again" in listener.said) == ([], True)
    assert [path.read_bytes() for path in pithbench.load(old.path / "older-1").log_files()] == logs


@pytest.mark.parametrize("stored", [1], indirect=True)
def test_stored_probes_and_drafts_open(stored):
    assert "all-text" in load_probes(stored / "probes").render()
    (page,) = open_corpus(stored / "drafts").pages()
    assert (page.tags["selection"], page.gold.text) == ("random", None)


@pytest.mark.parametrize("stored", [2], indirect=True)
def test_an_older_run_gives_the_addresses_that_only_its_labels_hold(stored):
    old = pithbench.load(stored / "run")
    (corpus,), extractor = old.manifest.corpora, old.manifest.extractors[0]

    assert next(old.pages(corpus))["host"] == "site0.example"
    assert next(old.outputs(corpus, extractor))["url"] == "https://site0.example/0"
