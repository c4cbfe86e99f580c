"""The published results, joining them, and the pages of results/ that are made from them."""

import json
import re
import shlex
import subprocess
import sys

import pytest

import pithbench
from benchmarks.leaderboard import overview
from benchmarks.leaderboard.job import RESULTS, Job
from pithbench import stats
from pithbench.figure import Figure
from pithbench.leaderboard.board import SHOWN
from pithbench.leaderboard.export import document, render_board
from pithbench.leaderboard.joining import CORPORA, join
from pithbench.leaderboard.published import ARCHIVE, open_published
from pithbench_corpora import fetch, is_fetched
from tests.conftest import CHECKOUT

COMMANDS = sorted(
    {
        command
        for page in RESULTS.glob("*.md")
        for command in re.findall(
            r"(?m)(?:^|`)((?:pithbench run|python -m) [^`\n]+)", page.read_text("utf-8")
        )
    }
)


@pytest.fixture(scope="module")
def corpora(shared):
    for name in (*CORPORA, "aeb", "daniel", "trafilatura-eval"):
        if not is_fetched(name):
            fetch(name, shared / "corpora" / f"{name}.tar.gz")


@pytest.fixture(scope="module")
def rows():
    return {row["label"]: row for row in document(join())["rows"]}


def test_each_corpus_weighs_the_same(rows):
    with open_published() as published:
        by_corpus = pithbench.summarize(published).rows
    own = [row["metrics"]["word-f1"]["value"] for row in by_corpus if row["label"] == "justext"]
    assert len(own) == 4
    assert rows["justext"]["metrics"]["word-f1"]["value"] == pytest.approx(sum(own) / 4)


def test_a_dagger_on_one_corpus_leaves_the_row_a_standing_on_the_others(rows):
    row = rows["magic-html"]
    assert row["ranked_on"] == ("wcxb", "harvest", "fundus")
    assert row["standing"] is not None
    assert [own["standing"] is None for own in row["corpora"].values()] == [0, 1, 0, 0]


def test_tables_do_not_pay_for_the_intervals_that_only_json_shows(monkeypatch):
    resampled = []

    def estimate(metric, terms, groups):
        resampled.append(metric)
        return Figure(0.5)

    monkeypatch.setattr(stats, "estimate", estimate)
    board = join()
    render_board(board, "text")
    assert len(resampled) == len(board.rows) * len(SHOWN)

    resampled.clear()
    render_board(board, "json")
    assert len(resampled) == len(board.rows) * len(board.pages)


def test_the_published_results_are_small_and_hold_no_text_or_path():
    assert ARCHIVE.stat().st_size < 5_000_000
    with open_published() as published:
        assert not published.has_outputs
        assert not re.search(
            r'"/(home|root|tmp|Users)/', (published.path / "manifest.json").read_text()
        )


def test_the_readme_and_the_overview_say_what_the_published_results_do(tmp_path):
    overview.write(Job(tmp_path, tmp_path))
    assert (tmp_path / "README.md").read_bytes() == (RESULTS / "README.md").read_bytes()
    assert (tmp_path / "project.md").read_bytes() == (CHECKOUT / "README.md").read_bytes()


def test_a_new_row_is_paired_with_the_published_ones(cli, corpora, tmp_path):
    (tmp_path / "mine.py").write_text("def nothing(html):\n    return 'No article here.'\n")
    specs = ["-e", f"python:{tmp_path}/mine.py:nothing", "-e", "all-text"]
    names = ["--name", "", "--name", "Everything"]
    options = ["--sample", "4", "--format", "json", "--out", tmp_path / "run"]
    finished = cli("run", "leaderboard", *specs, *names, *options, cwd=tmp_path)
    assert finished.returncode == 0, finished.stderr

    found = json.loads(finished.stdout)
    rows = {row["label"]: row for row in found["rows"]}
    assert [label for label, row in rows.items() if not row["published"]] == [
        "Everything",
        "python:mine.py:nothing",
    ]
    assert rows["python:mine.py:nothing"]["standing"] == "behind"
    assert rows["Everything"]["corpora"] == rows["all-text"]["corpora"]
    assert found["time_scale"] > 0
    ran = [each.shown for each in pithbench.load(tmp_path / "run").manifest.extractors]
    assert ran[1:] == ["Everything", "trafilatura"]


def test_the_pages_cannot_be_changed():
    with pytest.raises(pithbench.InputError, match="leave out --where"):
        join(["all-text"], where={"type": "forum"})


@pytest.mark.parametrize("command", COMMANDS)
def test_a_command_printed_in_the_results_runs(command, corpora, tmp_path):
    program, *words = shlex.split(re.sub(r" --sample \d+", "", command))
    if program == "pithbench":
        words = ["-m", "pithbench", *words, "--sample", "2", "--out", tmp_path]
    else:
        words += ["--pages", "2", "-e", "readability", "--results", tmp_path, "--runs", tmp_path]
    finished = subprocess.run(
        [sys.executable, *words], cwd=CHECKOUT, capture_output=True, text=True
    )
    assert finished.returncode == 0, finished.stderr
    printed = finished.stdout + "".join(page.read_text("utf-8") for page in tmp_path.glob("*.md"))
    assert re.search(r"\d\.\d\d", printed)
