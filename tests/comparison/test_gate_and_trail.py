import json
import shlex
from dataclasses import replace

import pytest

import pithbench
from pithbench import Gate, InputError
from tests import pages
from tests.report import guides

FAITHFUL, FLAT = map(guides.spec, (guides.faithful, guides.flat))
SHRINK = "reduce it to a small page with the same fault"
MODULE = """
import re

def extract(html):
    lines = re.findall("<p>(.*?)</p>", html)
    return "\\n".join({})
"""


def run_guides(folder, records, specs, **options):
    corpus = pages.write_lines(folder / "my guides.jsonl", records)
    return pithbench.run(corpus, specs, out=folder / "run", repeat=1, jobs=1, **options)


@pytest.fixture(scope="module")
def flattened(tmp_path_factory):
    records = map(guides.record, range(36))
    return run_guides(tmp_path_factory.mktemp("flat"), records, [FAITHFUL, FLAT], output="markdown")


def test_flattened_structure_fails_the_gate_naming_the_kind_and_the_pages(flattened):
    comparison = pithbench.compare(flattened)
    found = {violation.metric: violation for violation in comparison.violations}
    assert set(found) == {"structure-f1", "code-recall", "heading-recall"}
    assert found["code-recall"].rule == "structure drop"
    assert "corrected for 4 tests), on 18 pages: p1 (-1.000), p3" in found["code-recall"].detail
    assert pithbench.compare(flattened, gate=Gate(max_mean_drop=1)).passed
    assert pithbench.compare(f"{flattened.path}:{FLAT}", f"{flattened.path}:{FAITHFUL}").passed


def test_against_a_baseline_the_lost_structure_is_shown(flattened, tmp_path):
    baseline = pithbench.save_baseline(flattened, tmp_path / "baseline")
    sides = f"{baseline.path}:{FAITHFUL}", f"{flattened.path}:{FLAT}"
    (pair,) = pithbench.compare(*sides, pages=["p1"]).pairs
    assert {(fault.place, fault.new) for fault in pair.faults["p1"]} == {
        *[("heading", True), ("code", True)]
    }
    assert "How it was rebuilt" in [fault.text for fault in pair.faults["p1"]]


def test_shrink_is_pointed_at_the_structure_that_broke(flattened):
    command = shlex.split(pithbench.compare(flattened).pairs[0].next_commands[SHRINK])
    assert command[-3:-1] == ["--output", "markdown"]
    assert command[-1].startswith("--breaks=")


def test_lost_titles_fail_the_gate_on_few_sites(tmp_path):
    records = [guides.record(n, url=f"https://s{n % 3}.org/{n}") for n in range(12)]
    specs = ["readability", FLAT]
    run = run_guides(tmp_path, records, specs, metrics=["title-accuracy"])
    comparison = pithbench.compare(run, gate=Gate(max_page_drop=1))
    (violation,) = comparison.violations
    assert (violation.rule, violation.metric) == ("metadata drop", "title-accuracy")

    metrics = {name: value for name, value in run.manifest.metrics.items() if "title" not in name}
    unasked = replace(run, manifest=replace(run.manifest, metrics=metrics))
    assert "with --metric title-accuracy" in pithbench.compare(run, unasked).message


@pytest.fixture(scope="module")
def fallen(tmp_path_factory):
    """A baseline, and a run in which the page with the awkward id lost a paragraph."""
    folder = tmp_path_factory.mktemp("fallen")
    records = [pages.record(n, id="it's $(3)" if n == 3 else f"p{n}") for n in range(5)]
    run = run_guides(folder, records, list(map(pages.spec, (pages.perfect, pages.cuts_one))))
    return pithbench.save_baseline(run, folder / "baseline"), run


def sides(fallen):
    baseline, run = fallen
    return (
        f"{baseline.path}:{pages.spec(pages.perfect)}",
        f"{run.path}:{pages.spec(pages.cuts_one)}",
    )


def test_against_a_baseline_the_page_that_fell_shows_its_lost_blocks(fallen):
    comparison = pithbench.compare(*sides(fallen))
    ((page, faults),) = comparison.pairs[0].faults.items()
    assert page == "it's $(3)"
    assert [(fault.fault, fault.text[:6]) for fault in faults] == [
        *[("lost", "Part 3"), ("lost", "Part 4")]
    ]
    assert "What the new output leaked and lost on it's $(3)" in str(comparison)


def test_the_next_commands_are_quoted_and_the_first_one_gives_the_diff(fallen, cli):
    comparison = pithbench.compare(*sides(fallen))
    commands = json.loads(comparison.render("json"))["pairs"][0]["next_commands"]
    assert set(commands) < set(str(comparison).split("\n"))
    again, shrink = map(shlex.split, commands)
    address = f"{fallen[1].path.parent}/my guides.jsonl:it's $(3)"
    assert shrink == ["pithbench", "shrink", address, "-e", pages.spec(pages.cuts_one)]

    with pytest.raises(InputError, match="add --yes"):
        pithbench.compare(*sides(fallen), rerun=True)
    result = cli(*again[1:], "--yes")
    assert (result.returncode, "\n- Part 3 of story 3" in result.stdout) == (1, True)


def test_code_that_changed_since_the_baseline_is_not_taken_for_it(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = pages.write_folder(tmp_path / "pages", count=2)
    runs = []
    for name, lines in (("old", "lines"), ("new", "lines[:2]")):
        (tmp_path / "mine.py").write_text(MODULE.format(lines))
        runs.append(pithbench.run(corpus, "python:mine:extract", out=name, repeat=1, jobs=1))
    baseline = pithbench.save_baseline(runs[0], "baseline")
    (pair,) = pithbench.compare(baseline, runs[1], rerun=True, yes=True).pairs
    assert (pair.diffs, list(pair.faults)) == ({}, [pair.worst_page])
    assert "no longer gives the output" in pair.remarks[0]


@pytest.mark.parametrize(
    ("specs", "commits", "expected"),
    [
        (
            ["trafilatura@2.0.0,fast=true", "trafilatura,fast=true"],
            [None, None],
            "-e trafilatura,fast=true --from 2.0.0 --to 2.4.0",
        ),
        (
            ["trafilatura@git+https://example.org/t@main"] * 2,
            ["a" * 40, "b" * 40],
            f"-e trafilatura@git+https://example.org/t --from {'a' * 40} --to {'b' * 40}",
        ),
        (["trafilatura@2.0.0", "trafilatura@./checkout"], [None, None], None),
        (["trafilatura@2.0.0", "trafilatura,fast=true"], [None, None], None),
    ],
)
def test_bisect_is_offered_between_releases_or_commits(fallen, specs, commits, expected):
    run, both = fallen[0], []
    for record, spec, commit, version in zip(
        run.manifest.extractors, specs, commits, ["2.0.0", "2.4.0"], strict=True
    ):
        handshake = replace(record.handshake, version=version, commit=commit)
        extractors = [replace(record, spec=spec, handshake=handshake)]
        both.append(replace(run, manifest=replace(run.manifest, extractors=extractors)))
    commands = pithbench.compare(*both).pairs[0].next_commands.values()
    found = [shlex.join(w[3:]) for w in map(shlex.split, commands) if w[1] == "bisect"]
    assert found == [expected] * bool(expected)
