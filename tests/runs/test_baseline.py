import json
import re
import shutil
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import pithbench
from pithbench import InputError
from pithbench.runs.store import portable
from pithbench.runs.store.locating import find_corpus
from tests import pages
from tests.pages import spec


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("baseline")
    corpus = pages.write_folder(folder / "pages")
    specs = [spec(pages.leaky), spec(pages.cuts_one)]
    return [pithbench.run(corpus, specs, out=folder / name, repeat=2) for name in "ab"]


def contents(folder):
    return {p.relative_to(folder): p.read_text() for p in folder.rglob("*.json*")}


def test_a_baseline_holds_no_page_text_and_gives_the_same_figures(runs, tmp_path):
    baseline = pithbench.save_baseline(runs[0], tmp_path / "base")

    stored = "".join(contents(baseline.path).values()).lower()
    assert not [word for word in (*pages.TOPICS, "newsletter") if word in stored]
    assert pithbench.summarize(baseline).rows == pithbench.summarize(runs[0]).rows
    assert pithbench.compare(baseline, runs[1]).passed


def test_baselines_differ_only_in_timings_and_dates(runs, tmp_path):
    def stable(run):
        files = contents(pithbench.save_baseline(run, tmp_path / run.path.name).path)
        varying = ('"start', '"timings/', '"checksum"')
        return {
            path: [line for line in text.split("\n") if not line.strip().startswith(varying)]
            for path, text in files.items()
            if path.parts[0] != "timings"
        }

    assert stable(runs[0]) == stable(runs[1])


def test_a_baseline_holds_no_absolute_path_and_still_names_its_files(tmp_path):
    corpus = pages.write_folder(tmp_path / "project" / "pages", count=2)
    (corpus / "broken.html.gz").write_bytes(b"\x1f\x8b\x08 cut short")
    (corpus.parent / "saved.json").write_text('{"p0": "Part"}')
    run = pithbench.run(corpus, f"saved:{corpus.parent}/saved.json", out=tmp_path / "run", repeat=1)
    baseline = pithbench.save_baseline(run, corpus.parent / "ci" / "base")

    assert not re.search(r"""[\s"':]/\w""", "".join(contents(baseline.path).values()))
    assert not [path for path in contents(baseline.path) if "project" in str(path)]
    moved = shutil.move(corpus.parent, tmp_path / "checkout")
    baseline = pithbench.load(moved / "ci" / "base")
    assert baseline.manifest.extractors[0].spec == f"saved:{moved}/saved.json"
    assert find_corpus(baseline, baseline.manifest.corpora[0]) == moved / "pages"


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("saved:/work/project/out.json", "saved:$BASELINE/../out.json"),
        ("python:m:f,root=/work/project,n=1", "python:m:f,root=$BASELINE/..,n=1"),
        ("pith,model=/home/ann/m.json", "pith,model=$USER_HOME/m.json"),
        ("x@git+file:///home/bob/x@main", "x@git+file://{env:FOLDER_1}/x@main"),
        (
            "command:/envs/a/bin/python -I/tmp/a/b",
            "command:$PYTHON_PREFIX/bin/python -I{env:FOLDER_1}/b",
        ),
        ("command:/usr/bin/lynx /dev/stdin", None),
        ("x,prune_xpath=/html/body/nav,url=https://host/tmp/a/b,file=./tmp/a/b", None),
    ],
)
def test_a_path_is_written_without_naming_the_machine(runs, typed, stored, monkeypatch):
    monkeypatch.setenv("HOME", "/home/ann")
    monkeypatch.setattr(sys, "prefix", "/envs/a")
    manifest = replace(runs[0].manifest, corpora=[], extractors=[], command=typed)
    assert portable.relative(manifest, Path("/work/project/base")).command == (stored or typed)
    if "root=" not in typed:  # That one is absolute again before it is compared.
        assert portable.pathless(typed) == portable.pathless(stored or typed)


def test_a_baseline_is_never_run_into_or_scored(runs, tmp_path):
    baseline = pithbench.save_baseline(runs[0], tmp_path / "base")
    before, specs = contents(baseline.path), [each.spec for each in runs[0].manifest.extractors]
    pithbench.run(runs[0].manifest.corpora[0].source, specs, out=baseline.path, repeat=2)
    with pytest.raises(InputError, match="is a baseline"):
        pithbench.rescore(baseline.path)
    assert contents(baseline.path) == before


def test_only_a_baseline_is_replaced_and_only_on_request(runs, tmp_path):
    pithbench.save_baseline(runs[0], tmp_path / "base")
    with pytest.raises(InputError, match="--replace"):
        pithbench.save_baseline(runs[1], tmp_path / "base")
    (tmp_path / "base/README.md").write_text("Ours")
    pithbench.save_baseline(runs[1], tmp_path / "base", replace=True)
    assert (tmp_path / "base/README.md").read_text() == "Ours"
    assert contents(tmp_path / "base/timings") == contents(runs[1].path / "timings")
    with pytest.raises(InputError, match="holds a run with its outputs"):
        pithbench.save_baseline(runs[1], runs[0].path, replace=True)


def test_a_checkout_with_windows_line_ends_opens(runs, tmp_path):
    baseline = pithbench.save_baseline(runs[0], tmp_path / "base")
    for path in baseline.path.rglob("*.json*"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert pithbench.summarize(baseline.path).rows == pithbench.summarize(runs[0]).rows


@pytest.mark.parametrize(
    ("pattern", "damage", "message"),
    [
        ("scores/*/*", lambda text: text.partition("\n")[2], "does not hold the run's 8 pages"),
        ("scores/*/*", lambda text: "<<<<<<< HEAD\n" + text, "line 1 is damaged"),
        ("manifest.json", lambda text: text[:40], "damaged"),
        (
            "manifest.json",
            lambda text: json.dumps(json.loads(text) | {"format_version": 99}),
            "upgrade pithbench",
        ),
    ],
)
def test_a_damaged_run_is_named(runs, tmp_path, pattern, damage, message):
    copy = shutil.copytree(runs[0].path, tmp_path / "copy")
    path = next(copy.glob(pattern))
    path.write_text(damage(path.read_text()))
    with pytest.raises(InputError, match=message):
        pithbench.summarize(copy)
