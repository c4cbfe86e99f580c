import json

import pytest
from rich.cells import cell_len


@pytest.fixture(scope="module")
def default_run(tmp_path_factory, cli):
    out = tmp_path_factory.mktemp("main") / "run"
    return out, cli("run", "--out", out)


def test_the_default_run_prints_the_answer_and_three_tables_on_one_screen(default_run):
    _, result = default_run
    assert result.returncode == 0
    for title in ("word-f1 on", "block-leak", "determinism"):
        assert f"fixtures: {title}" in result.stdout
    assert "generated" in result.stdout
    lines = (result.stdout + result.stderr).splitlines()
    assert len(lines) <= 50
    assert max(map(cell_len, result.stdout.splitlines())) <= 100


def test_the_report_keeps_everything_and_never_pools_leaks(default_run, cli):
    out, _ = default_run
    report = cli("report", out).stdout
    for part in ("block-leak on stress", "block-leak on realistic", "news-site/promo"):
        assert part in report

    rows = json.loads(cli("report", out, "--format", "JSON").stdout)["rows"]
    metrics = next(row["metrics"] for row in rows if row["extractor"] == "all-text")
    stress, realistic = metrics["block-leak:stress"], metrics["block-leak:realistic"]
    assert stress["value"] == realistic["value"] == metrics["word-recall"]["high"] == 1
    assert metrics["block-leak"] == stress | {"kind": "stress"}
    assert {row["metrics"]["determinism"]["value"] for row in rows} == {1}


def test_one_command_writes_a_table_and_its_plots(default_run, cli, tmp_path):
    result = cli("report", default_run[0], "--out", tmp_path / "table.tex", "--plots", "pdf")
    assert result.returncode == 0
    assert r"\toprule" in (tmp_path / "table.tex").read_text()
    assert list(tmp_path.glob("*.pdf"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "-e", "trafilatora"], "trafilatura"),
        (["run", "-e", "readability,char_treshold=1"], "char_treshold"),
        (["run", "no-such-corpus", "-e", "all-text"], "no-such-corpus"),
        (["run", "--repeat", "0"], "repeat"),
        (["run", "--timeout", "nan"], "timeout"),
        (["run", "--where", "kind"], "TAG=VALUE"),
        (["run", "--metric", "f1"], "rouge-lsum"),
        (["run", "--repaet", "2"], "--repeat"),
        (["report", "nowhere"], "nowhere is not a run"),
        (["report", ".", "--format", "docx"], "markdown"),
    ],
)
def test_bad_usage_gets_one_line_and_writes_nothing(arguments, cause, cli, tmp_path):
    result = cli(*arguments, "--out", tmp_path / "out")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["thesis.txt", "manifest.json"])
def test_a_folder_that_holds_something_else_is_left_alone(name, cli, tmp_path):
    (tmp_path / name).write_text('{"name": "mine"}')
    for out in (tmp_path, tmp_path / name):
        result = cli("run", "--out", out)
        assert (result.returncode, result.stderr.count("\n")) == (2, 1)
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"name": "mine"}']
