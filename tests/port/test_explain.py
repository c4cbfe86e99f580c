"""`explain`, from Python and from the command line."""

import json
from pathlib import Path

import pytest
from rich.cells import cell_len
from selectolax.lexbor import LexborHTMLParser

from pithbench_corpora import open_corpus
from pithbench_readability import explain
from tests.port.pages import STORY, page, prose, story_with

REPORTED = {page.id: page for page in open_corpus("reported").pages()}
TEASER = '<p class="teaser">More tales of the lock and of its keepers, old and new, are in '
TEASER += '<a href="/more">the archive</a> of the town.</p>'


def block_with(explanation, words):
    return next(block for block in explanation.blocks if words in block.text)


def test_a_sibling_is_explained_with_its_numbers():
    explanation = explain(page(f"<main><article>{STORY}</article>{TEASER}</main>"))
    block = block_with(explanation, "More tales")
    assert (block.kept, block.path) == (True, "body > main > p.teaser")
    assert block.reason == "appended as a sibling, 87 characters, link density 0.13 under 0.25"
    assert explanation.winner == explanation.candidates[0]
    assert explanation.winner.path == "body > main > article"
    assert explanation.winner.score == 4 * (2 + 3 + 2)
    assert explanation.prediction.readerable


def test_a_retry_is_reported_with_paths_of_the_source():
    explanation = explain(page(f'<div class="sidebar"><font>{STORY}</font></div><p>Short.</p>'))
    assert [(one.without, one.chosen) for one in explanation.attempts] == [
        ((), False),
        (("strip_unlikely",), True),
    ]
    assert block_with(explanation, "Second").path == "body > div.sidebar > font > p:nth-of-type(2)"


@pytest.mark.parametrize(
    ("extra", "rule"),
    [
        ("<p hidden>Lost</p>", "hidden"),
        ('<p class="byline">Lost</p>', "byline"),
        ("<noscript>Lost</noscript>", "tag"),
        ("<aside>Lost</aside>", "tag"),
        ('<p class="share">Lost</p>', "share"),
        ('<div class="promo"><p>Lost</p><p>too</p></div>', "negative-name"),
        (f"<section>Lost <div>{prose('A')}{prose('B')}</div></section>", "wrapper"),
    ],
)
def test_each_loss_names_its_rule(extra, rule):
    block = block_with(explain(story_with(extra)), "Lost")
    assert (block.kept, block.rule) == (False, rule)


@pytest.mark.parametrize(
    ("name", "words", "kept", "rule"),
    [
        ("lead-in-separate-wrapper", "For the first time", False, "outside"),
        ("heading-class-says-header", "Mixing without a mixer", False, "unlikely-name"),
        ("short-heading-with-edit-link", "Damage", False, "short-link"),
        ("paragraph-that-is-one-link", "The county has confirmed", False, "link-density"),
        ("page-hidden-behind-consent", "Sheep were brought in", False, "hidden"),
        ("tooltip-inside-sentence", "releases the wheels", True, "winner"),
        ("code-comments-in-pre", "salt is two percent", False, "unlikely-name"),
    ],
)
def test_reported_faults_are_traced(name, words, kept, rule):
    block = block_with(explain(REPORTED[name].read()), words)
    assert (block.kept, block.rule) == (kept, rule)


@pytest.mark.parametrize("name", REPORTED)
def test_each_path_selects_the_one_element_that_holds_the_text(name):
    html = REPORTED[name].read()
    document = LexborHTMLParser(html)
    for block in explain(html).blocks:
        (element,) = document.css(block.path)
        assert block.text in " ".join(element.text().split())


def test_the_command_fits_a_terminal_and_escapes_the_page(cli, tmp_path):
    file = tmp_path / "page.html"
    deep = '<div class="a-wrapper-with-a-long-name">' * 6
    file.write_text(story_with(f"{deep}<p>\x1b[2J{'水门' * 60}</p>"), encoding="utf-8")
    done = cli("explain", file)
    assert done.returncode == 0
    assert "\\x1b[2J水门" in done.stdout
    assert max(map(cell_len, done.stdout.splitlines())) <= 80


def test_the_command_takes_options_and_prints_json(cli, tmp_path):
    file = tmp_path / "page.html"
    file.write_text(page(f"<article>{STORY}</article>{TEASER}"), encoding="utf-8")
    done = cli("explain", file, "-e", "readability,sibling_max_link_density=0.1", "--format=json")
    last = json.loads(done.stdout)["blocks"][-1]
    assert (last["kept"], last["rule"]) == (False, "sibling-paragraph")


def shape(value):
    if isinstance(value, dict):
        return {key: shape(one) for key, one in value.items()}
    return [shape(value[0])] if isinstance(value, list) and value else type(value)


@pytest.mark.parametrize("spec", ["readability", "pith"])
def test_json_of_version_1_keeps_its_fields(cli, spec):
    samples = Path(__file__).parent / "data"
    stored = json.loads((samples / f"explain-1-{spec}.json").read_bytes())
    found = json.loads(cli("explain", samples / "page.html", "-e", spec, "--format=json").stdout)
    assert (found["format"], shape(found)) == (1, shape(stored))
    assert found["article"] == stored["article"]


@pytest.mark.parametrize(
    ("spec", "message"),
    [("trafilatura", "cannot explain"), ("readability,siblngs=false", "did you mean siblings")],
)
def test_the_command_refuses_in_one_line(cli, tmp_path, spec, message):
    file = tmp_path / "page.html"
    file.write_text(STORY, encoding="utf-8")
    done = cli("explain", file, "-e", spec)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert message in done.stderr
