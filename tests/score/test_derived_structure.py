"""The gold structure that is derived from a page and its gold text."""

from dataclasses import replace

import pytest

from pithbench.score import KINDS, label_page, score_output
from pithbench.score.structure.units import match
from pithbench_corpora import Gold, open_corpus
from tests.score.helpers import value

BEFORE = "The moon pulls the sea towards it, and the shore sees the water rise twice a day."
AFTER = "Harbour masters print the times a year ahead, since they depend on the sky alone."
CODE = "def tide(hour):\n    return hour % 12"


def labelled(markup, text):
    html = f"""<title>On the tides of the sea | Site</title><base href="/docs/">
    <nav><ul><li><a href="/">Home</a><li><a href="/all">the water rise twice a day</a></ul></nav>
    <main><h1>On the tides of the sea</h1><p>{BEFORE}</p>{markup}<p>{AFTER}</p></main>
    <aside><h2>More to read on our site</h2><pre>subscribe --now --forever</pre></aside>"""
    gold = Gold(f"On the tides of the sea\n{BEFORE}\n{text}\n{AFTER}")
    return label_page(gold, html, "https://example.org/a", structure=True)


@pytest.mark.parametrize(
    ("markup", "text", "units"),
    [
        ("", "", []),
        (r"<p>Rated $$, or $$$. $\begingroup$", "Rated $$, or $$$.", []),
        (
            "<p>Spring tides and neap tides differ."
            "<nav><a href=s>Spring tides and neap tides</a></nav>",
            "Spring tides and neap tides\ndiffer.",
            [],
        ),
        ("<h2>Spring <a href=#s>¶</a></h2>", "Spring", [("heading", "Spring", "h2")]),
        (
            "<ul><li>Spring<ul><li>Neap</ul></ul>",
            "Spring\nNeap",
            [("list", "Spring", "depth 1"), ("list", "Neap", "depth 2")],
        ),
        (
            "<ul><li>Spring tides are the highest<ul><li>Buy now</ul></ul>",
            "Spring tides are the highest",
            [("list", "Spring tides are the highest", "depth 1")],
        ),
        (
            "<ol><li><article><p>A post<ul><li>Spring</ul></article></ol>",
            "A post\nSpring",
            [("list", "Spring", "depth 1")],
        ),
        ("<ul><li><a href=#s>Spring</a><li><a href=/a#n>Neap</a></ul>", "Spring\nNeap", []),
        (
            "<p>See <a href=moon>the moon</a><a href=#n>1</a><a href=javascript:x>here</a>",
            "See the moon 1 here",
            [("link", "the moon", "https://example.org/docs/moon")],
        ),
        (
            "<table><tr><th>Port<th>Rise<tr><td>Leith<td><ul><li>5 m</ul></table>",
            "Port Rise\nLeith 5 m",
            [("table", "Port | Rise", ""), ("table", "Leith | 5 m", "")],
        ),
        ("<table><tr><td>Port<td>Rise</table>", "Port Rise", []),
        ("<table><tr><td>a<td><table><tr><td>b</table><tr><td>c<td>d</table>", "a b c d", []),
        (
            r"<p>So \(h_1\) for $5, not <code>\(x^2\)</code>",
            "So h_1 for $5, not x^2",
            [("formula", "h_1", "")],
        ),
        (
            "<div><script type='math/tex; mode=display'>h^2</script></div>",
            "",
            [("formula", "h^2", "")],
        ),
        (
            "<p>Take $h \\in\nH$ as given.",
            "Take $h \\in H$ as given.",
            [("formula", "h \\in H", "")],
        ),
        ("<p><math alttext='h^2'><mi>h</mi><mn>2</mn></math>", "", [("formula", "h^2", "")]),
    ],
)
def test_units(markup, text, units):
    assert [(u.kind, u.text, u.detail) for u in labelled(markup, text).units] == units


@pytest.mark.parametrize(
    "markup",
    [
        f"<pre><button>Copy</button><code>{CODE}</code></pre>",
        f"<pre class=line-numbers><code>{CODE}</code></pre>",
        "<pre><div>def tide(hour):</div><div>    return hour % 12</div></pre>",
        "<pre><span class=line>def tide(hour):</span>"
        "<span class=line>\treturn hour % 12</span></pre>",
        "<pre><span class=linenos>1</span>def tide(hour):\n"
        "<span class=ln>2</span>    return hour % 12</pre>",
        f"<pre><code>{CODE}</code><ul class=pre-numbering><li>1<li>2</ul></pre>",
        f"<table><tr><td><pre>1\n2</pre><td><pre>{CODE}</pre></table>",
        "<pre><ol><li>def tide(hour):<li>    return hour % 12</ol></pre>",
    ],
)
def test_a_listing_is_its_lines_without_their_numbers(markup):
    assert [(unit.kind, unit.text) for unit in labelled(markup, CODE).units] == [("code", CODE)]


def test_the_headline_counts_neither_way_and_the_whole_page_cannot_win():
    labels = labelled("<h2>Spring</h2>", "Spring")

    def f1(markdown):
        return value("structure-f1", score_output(labels, markdown, True))

    assert f1("## Spring") == f1("# On the tides of the sea\n## Spring") == 1
    assert f1("- Home\n## Spring\n## More to read on our site") == pytest.approx(1 / 3)


def test_tex_made_of_bare_mathml_is_not_held_against_an_output():
    labels = labelled(
        "<h2>Spring</h2><p>It is <math><mi>h</mi><mn>2</mn></math>", "Spring\nIt is h2"
    )
    assert value("structure-f1", score_output(labels, "## Spring\nIt is $h^2$", True)) == 1


def test_derived_units_are_those_of_exact_gold():
    kinds = set()
    for page in open_corpus("structured").pages():
        exact = label_page(page.gold, page.read(), page.url, structure=True)
        derived = label_page(replace(page.gold, markdown=None), page.read(), page.url, True)
        assert len(match(exact.units, derived.units)[0]) == len(exact.units) == len(derived.units)
        assert value("structure-f1", score_output(derived, page.gold.markdown, True)) == 1, page.id
        kinds |= {unit.kind for unit in exact.units}
    assert kinds == set(KINDS)
