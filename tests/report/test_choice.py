import json
import re
import shutil
import subprocess

import pytest

import pithbench
from pithbench import InputError
from pithbench.tables.render import render
from pithbench.tables.table import Table

PREAMBLE = r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{booktabs}\begin{document}"


@pytest.fixture(scope="module")
def report(guide_run):
    return pithbench.summarize(guide_run, by="split")


def chosen(report, **choice):
    return json.loads(report.render("json", **choice))["tables"]


def test_columns_alone_make_one_table_for_each_section(report):
    tables = chosen(report, columns=["Block-Leak, word_f1", "code-recall", "cpu-ms"])
    assert len(tables) == 3
    assert tables[0]["columns"] == [
        *["#", "extractor", "block-leak", "word-f1", "code-recall (18 pages)", "cpu-ms"]
    ]
    assert tables[0]["rows"][0][3] == "1.000 (1.000–1.000)"


def test_tables_are_chosen_by_name_and_trimmed_by_column(report):
    tables = chosen(report, tables=["quality,reproduce"], columns=["word-recall"])
    assert [table["key"] for table in tables] == ["quality"] * 3 + ["reproduce"]
    assert tables[0]["columns"] == ["#", "extractor", "word-recall"]


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"tables": ["qualty"]}, "no table qualty; use one of answer, verdict, quality"),
        ({"columns": ["f1"]}, "no column f1; use one of word-f1"),
        ({"tables": ["quality"], "columns": ["cpu-ms"]}, "no column cpu-ms"),
    ],
)
def test_an_unknown_name_gets_the_known_ones(report, choice, message):
    with pytest.raises(InputError, match=message):
        report.render(**choice)


def test_a_choice_is_refused_where_it_would_be_ignored(report, tmp_path):
    with pytest.raises(InputError, match="need one of the formats"):
        report.write("svg", tmp_path / "out", tables=["quality"])
    with pytest.raises(InputError, match="name a folder"):
        report.write("latex", tmp_path / "out.tex", split=True)
    assert not list(tmp_path.iterdir())


def test_each_latex_table_has_a_file_a_caption_and_a_label(report, tmp_path):
    paths = report.write("latex", tmp_path, split=True)
    assert len(paths) == report.render("latex").count(r"\begin{table}")
    for path in paths:
        assert re.search(rf"\\caption\{{.+\}}\n\\label\{{tab:{path.stem}\}}", path.read_text())


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex on PATH")
def test_a_real_tex_compiles_the_tables(report, tmp_path):
    odd = r"[\input{x}] 5% a_b ^^5c #1 & ~ 渡轮 Ёж 🙂 é ≥ ‡§"
    tall = Table(odd, [odd, "n"], [[odd, 0], *[["word " * 30, 1]] * 70], [odd], code=odd)
    paths = report.write("latex", tmp_path, split=True)
    body = "".join(rf"\input{{{path.stem}}}" for path in paths) + render([tall], "latex")
    (tmp_path / "paper.tex").write_text(f"{PREAMBLE}{body}\\end{{document}}", "utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "-draftmode", "paper.tex"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True)
    log = (tmp_path / "paper.log").read_text("latin-1")
    assert result.returncode == 0, log[-2000:]
    assert "Float too large" not in log
    labels = re.findall(r"\\newlabel\{(.*?)\}", (tmp_path / "paper.aux").read_text("latin-1"))
    assert len(set(labels)) == len(labels) > len(paths) + 1
