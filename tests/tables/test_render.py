import csv
import io
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.cells import cell_len
from selectolax.lexbor import LexborHTMLParser

from pithbench.tables import escape
from pithbench.tables.render import render
from pithbench.tables.table import Table
from pithbench.tables.terminal import fold_command

MARKUP = st.text("ab1 _*`|<>[]()!&#~\\$;:-+=", min_size=1, max_size=12).map(lambda s: f"x{s}x")


@given(MARKUP)
def test_markdown_shows_any_text_as_it_is(text):
    source = render([Table(text, [text], [[text]], [text], code=f"```\n{text}")], "markdown")
    body = LexborHTMLParser(MarkdownIt().enable(["table", "strikethrough"]).render(source)).body
    assert [node.text() for node in body.css("h3, th, td, p")] == [text] * 4
    assert not body.css("h3 *, th *, td *, p *")
    assert body.css_first("pre").text() == f"```\n{text}\n"


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "＝1"])
def test_csv_holds_no_formula_and_keeps_numbers(text):
    title, _, row = csv.reader(io.StringIO(render([Table(text, "ab", [[text, -0.5]])], "csv")))
    assert title[0].startswith("'")
    assert row[0].startswith("'")
    assert row[1] == "-0.5"


def test_latex_holds_no_command():
    assert escape.latex(r"[\input{x}] 5% a_b --out ^^5c") == (
        r"{[}\textbackslash{}input\{x\}] 5\% a\_b -{}-out \textasciicircum{}\textasciicircum{}5c"
    )


def test_the_terminal_gets_no_control_characters_and_no_markup():
    text = render([Table("t", ["page"], [["\x1b[2J[bold]a\u202e\ud800:smile:"]])], "text")
    assert r"\x1b[2J[bold]a\u202e\ud800:smile:" in text


def test_a_long_name_folds_and_figures_stay_whole():
    row = ["name" * 30, *["0.947 (0.931–0.960)"] * 4]
    text = render([Table("t", ["extractor", *"abcd"], [row], ["word " * 40])], "text")
    assert max(map(cell_len, text.split("\n"))) <= 80
    assert text.count("(.931–.960)") == 4


def test_a_long_spec_folds_before_figures_do():
    rows = [[spec, "0.947 (0.931–0.960)"] for spec in ("a", "b" + ",comments=false" * 5)]
    assert render([Table("t", "ab", rows)], "text").count("0.947 (.931–.960)") == 2


@given(st.lists(st.text("ab -'\"$\\", max_size=30), min_size=1, max_size=8))
def test_a_folded_command_is_the_same_command(words):
    assert shlex.split(fold_command(shlex.join(words), 30).replace(" \\\n", " ")) == words


def test_latex_wraps_a_wide_table_and_spells_our_signs_for_pdflatex():
    narrow = render([Table("t", "ab", [["name", "0.947 (0.931–0.960)"]], ["p ≥ 0.05"])], "latex")
    assert r"name & 0.947 (0.931–0.960) \\" in narrow
    assert r"p $\geq$ 0.05" in narrow
    assert r"\parbox" in render([Table("t", "ab", [["name", "word " * 40]])], "latex")
