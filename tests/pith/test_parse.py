import json
import subprocess
import sys
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from zlib import crc32

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pithbench_readability
from pithbench_adapters import AdapterError, Worker, prepare
from pithbench_pith import LimitError, ModelError, explain, load_model, parse
from pithbench_pith.features import FEATURE_VERSION
from pithbench_pith.features.terms import SLOTS
from pithbench_pith.model import Adjustment, Lexicon
from pithbench_pith.model_file import SHIPPED, model_text, shipped_model
from pithbench_pith.page import outline
from pithbench_pith.reader import extract
from pithbench_pith.trees import Trees, lightgbm
from tests.port.reported import CASES, PAGES, faults

SAMPLES = Path(__file__).parent / "data"
SENTENCES = [
    f"The {thing} was rebuilt over the winter, and the people who use it say that the work was "
    f"worth the long wait, although it cost the town rather more than the {thing} fund had."
    for thing in ("harbour", "bridge", "library", "school", "station", "market")
]
TABLE = (
    "<table><tr><th>Item</th><th></th><th>Cost</th></tr><tr><td>Stone</td><td></td><td>12</td></tr>"
    "<tr><td><a href='/share'>Share</a></td><td>x</td><td>7</td></tr></table>"
)
CODE = "<pre><code>def total(items):\n<span>    </span>return sum(items)</code></pre>"


def page(middle=""):
    first, rest = ("".join(f"<p>{s}</p>" for s in part) for part in (SENTENCES[:3], SENTENCES[3:]))
    return (
        "<html><head><title>The town rebuilds its harbour and more</title>"
        "<meta name='author' content='A. Writer'>"
        "<meta property='article:published_time' content='2024-03-05T10:00:00Z'></head><body>"
        "<nav><ul><li><a href='/'>Home</a><li><a href='/sport'>Sport</a></ul></nav><article>"
        f"<h1>The town rebuilds its harbour and more</h1>{first}{middle}{rest}</article>"
        "<footer><p>© Town Paper. All rights reserved.</p></footer></body></html>"
    )


@pytest.fixture(scope="module")
def keeps_all():
    """The shipped model, with an adjustment that overrules it."""
    width = len(shipped_model().second._booster.feature_name())
    data = lightgbm().Dataset(np.zeros((2, width)), [50, 50])
    trees = Trees(lightgbm().train({"verbose": -1}, data, 1).model_to_string())
    nothing = np.zeros(SLOTS, np.float32)
    return replace(shipped_model(), adjustments=(Adjustment(trees, Lexicon(nothing, nothing)),))


def test_story_with_its_metadata():
    article = parse(page())
    assert article.text_content.split() == " ".join(SENTENCES).split()
    assert (article.title, article.byline) == (
        "The town rebuilds its harbour and more",
        "A. Writer",
    )
    assert article.published_time.startswith("2024-03-05")
    assert parse(page()) == article


def test_bytes_are_decoded():
    html = page("<p>Le café du port a rouvert, et les habitués y sont revenus dès le matin.</p>")
    assert parse(html.encode("cp1252"), None, "text/html; charset=cp1252") == parse(html)


def test_markdown_keeps_structure():
    middle = f"<h2>What it cost</h2><p>The <a href='/sums'>sums</a> are below.</p>{TABLE}{CODE}"
    markdown = parse(page(middle + "<img src='a.png' alt='Quay'>"), "https://a.example/b/").markdown
    assert "## What it cost" in markdown
    assert "[sums](https://a.example/sums)" in markdown
    assert "![Quay](https://a.example/b/a.png)" in markdown
    assert "def total(items):\n    return sum(items)" in markdown
    rows = [line.split("|")[1:-1] for line in markdown.splitlines() if line.startswith("|")]
    assert [cell.strip() for cell in rows[2]] == ["Stone", "", "12"]
    assert len(rows) == 4


@pytest.mark.parametrize(
    ("markup", "blocks"),
    [
        (TABLE, ["Item Cost Stone 12 Share x 7"]),
        ("<pre><div>a = 1</div><div>b = 2</div></pre>", ["a = 1 b = 2"]),
        (
            "<table><tr><td>Menu</td><td><p>One</p><p>Two</p></td></tr></table>",
            ["Menu", "One", "Two"],
        ),
        (
            f"<table><tr><th>Side</th><td>{TABLE}</td></tr></table>",
            ["Side", "Item Cost Stone 12 Share x 7"],
        ),
        ("<div>Be<b>fore</b><p>in<br>side</p>after</div>", ["Before", "in side", "after"]),
        ("<p>Seen<svg><text>drawn</text></svg><span hidden>no</span></p>", ["Seen"]),
    ],
)
def test_blocks(markup, blocks):
    assert [block.text for block in explain(markup).blocks] == blocks


def test_tooltip_leaves_its_sentence():
    note = "<span role='tooltip'>A wall built out into the sea to shelter boats from waves</span>"
    text = parse(
        page(f"<p>The old mole{note} was the first to be mended, in March.</p>")
    ).text_content
    assert "The old mole was the first" in text


@pytest.mark.parametrize("html", ["", " ", "<img src=a>", "<frameset></frameset>", "<p>\xa0</p>"])
def test_page_without_text(html):
    assert parse(html) is None
    assert explain(html).blocks == ()


def test_page_of_navigation_has_no_content():
    assert parse("<nav>" + "".join(f"<a href='/{n}'>Part {n}</a> " for n in range(9))) is None


TAGS = ["p", "div", "b", "a", "table", "tr", "td", "th", "pre", "code", "li", "h2", "br", "form"]
SOUP = [*(f"<{t}>" for t in TAGS), *(f"</{t}>" for t in TAGS), "<img src=a>", "<!--c-->", " "]


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*SOUP, "word", "語", "★", "1"]), max_size=30).map("".join))
def test_kept_blocks_are_the_output(keeps_all, html):
    found = explain(html, model=keeps_all)
    output = found.article.text_content if found.article else ""
    assert "".join(output.split()) == "".join("".join(b.text for b in found.blocks).split())


def test_limits(monkeypatch):
    with pytest.raises(LimitError, match="deep"):
        parse("<div>" * 6000 + "text")
    monkeypatch.setattr(outline, "MAX_BLOCKS", 5)
    with pytest.raises(LimitError, match="blocks of text"):
        parse(page())


def test_explanation_agrees_with_the_result():
    found = explain(page())
    assert [block.text for block in found.blocks if block.kept] == SENTENCES
    for block in found.blocks:
        assert block.kept == (block.probability >= found.threshold)
        effects = [abs(feature.effect) for feature in block.features]
        assert effects == sorted(effects, reverse=True)
        assert (sum(feature.effect for feature in block.features) > 0) == block.kept


def test_explain_command_takes_a_page_of_a_corpus(cli, tmp_path):
    (tmp_path / "harbour.html").write_text(page(), encoding="utf-8")
    shown = cli("explain", f"{tmp_path}:har", "-e", "pith").stdout
    assert shown.count("kept     probability") == len(SENTENCES)
    assert "body > footer > p" in shown


def test_shipped_model_is_small_credited_and_stable():
    model = shipped_model()
    assert SHIPPED.stat().st_size < 3_000_000
    assert model.origin.corpora == ("wcxb", "aeb")
    assert model.repairs == tuple(pithbench_readability.REPAIRS)
    assert len(model.origin.addresses) > 1600
    assert "Murrough Foley" in model.origin.credits[0]
    assert model_text(model) == SHIPPED.read_text()


def test_a_model_of_format_1_gives_the_results_that_it_gave_when_it_was_made():
    """Many of these pages come out otherwise with the repairs that were added since."""
    model = load_model(SAMPLES / "model-1.json")
    found = {}
    for name, case in CASES.items():
        article = parse((PAGES / case["file"]).read_bytes(), case["url"], model=model)
        found[name] = article and sha256(article.text_content.encode()).hexdigest()[:8]
    assert found == json.loads((SAMPLES / "model-1-texts.json").read_bytes())


@pytest.mark.parametrize("name", CASES)
def test_a_reported_page_passes(name):
    assert faults(name, parse) == []


def test_a_model_with_an_unknown_repair_is_refused(tmp_path):
    (tmp_path / "new.json").write_text(model_text(replace(shipped_model(), repairs=("later",))))
    with pytest.raises(ModelError, match="needs the repair 'later'"):
        load_model(tmp_path / "new.json")


def test_rules_get_a_say_only_in_a_strange_language():
    def deference(html):
        seen = []
        extract(html, None, None, shipped_model(), lambda _, choice: seen.append(choice.judgement))
        return seen[0].deference

    greek = str.maketrans("abcdefghijklmnopqrstuvwxy", "αβγδεζηθικλμνξοπρςστυφχψω")
    assert not deference(page()).any()
    assert deference("".join(f"<p>{one.lower().translate(greek)}</p>" for one in SENTENCES)).all()


def test_features_change_only_with_their_version():
    seen = []
    extract(page(), None, None, shipped_model(), lambda _, choice: seen.append(choice.judgement))
    assert (FEATURE_VERSION, crc32("\n".join(seen[0].names).encode())) == (1, 1946533316)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace("num_leaves=", "num_leaves=9", 1), "checksum"),
        (lambda text: json.dumps(json.loads(text) | {"feature_version": 0}), "feature version 0"),
        (lambda text: json.dumps(json.loads(text) | {"format": 99}), "format 99"),
        (lambda text: "[1]", "no model of pith"),
        (lambda text: "", "damaged"),
    ],
)
def test_bad_model(tmp_path, edit, message):
    (tmp_path / "model").write_text(edit(SHIPPED.read_text()))
    with pytest.raises(ModelError, match=message):
        load_model(tmp_path / "model")


def test_model_saved_by_an_editor_still_loads(tmp_path):
    (tmp_path / "model").write_text(SHIPPED.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert parse(page(), model=tmp_path / "model") == parse(page())


def test_missing_library_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "lightgbm", None)
    with pytest.raises(ModelError, match=r"install pithbench\[learn\]"):
        load_model(SHIPPED)


def test_package_stands_without_the_suite():
    code = "import sys, pithbench_pith; print(*{name.split('.')[0] for name in sys.modules})"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    ours = {name for name in loaded if name.startswith("pithbench")}
    assert ours == {"pithbench_pith", pithbench_readability.__name__}


def test_worker_gives_the_same_and_names_the_training_corpora():
    with Worker(prepare("pith", output="markdown")) as worker:
        assert worker.extract(page(), None).text == parse(page()).markdown
        assert {"wcxb", "aeb"} <= set(worker.handshake.developed_on)
        assert not worker.handshake.unseen
    with pytest.raises(AdapterError, match="cannot read the model"):
        Worker(prepare("pith,model=missing.json"))
