"""From a text to blocks, and from blocks to gold."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pithbench.labelling.compose import compose
from pithbench.labelling.matching import Kept, match
from pithbench.labelling.outline import MAX_BLOCKS, outline_of
from pithbench.score import label_page, rendered_text, score_output, tokens
from pithbench.score.text import letters_of
from pithbench_corpora import UnreadablePage, open_corpus
from tests.labelling.ferry import CLOSE, LEAD, PAGE

FERRY = outline_of(PAGE, None)


def select(blocks, text):
    return match(blocks, text).kept


def everything(html):
    outline = outline_of(html, None)
    return compose(outline, Kept(list(range(len(outline.blocks)))), None)


def test_the_markdown_keeps_every_unit_of_pages_with_exact_gold():
    units = 0
    for page in open_corpus("structured").pages():
        html = page.read()
        outline = outline_of(html, page.url)
        labels = label_page(page.gold, html, page.url, structure=True)
        selection = select(outline.blocks, labels.gold.text)
        gold = compose(outline, selection, page.url)
        assert selection.extras == [], page.id
        assert sorted(letters_of(gold.text)) == sorted(letters_of(labels.gold.text)), page.id
        assert score_output(labels, gold.markdown, markdown=True).missed == {}, page.id
        assert tokens(rendered_text(gold.markdown)) == tokens(gold.text), page.id
        units += len(labels.units)
    assert units > 500


@given(st.sets(st.sampled_from(range(len(FERRY.blocks)))))
def test_any_selection_has_the_same_words_in_both_files_and_is_found_again(blocks):
    gold = compose(FERRY, Kept(sorted(blocks), [(6, "1. Typed *by* hand")]), None)
    assert tokens(rendered_text(gold.markdown)) == tokens(gold.text)
    again = compose(FERRY, select(FERRY.blocks, gold.text), None)
    assert sorted(tokens(again.text)) == sorted(tokens(gold.text))


@pytest.mark.parametrize(
    ("text", "blocks", "extras"),
    [
        (f"{LEAD} {CLOSE}".upper(), [LEAD, CLOSE], []),
        (LEAD.replace(" ", "\n"), [LEAD], []),
        (f"{LEAD}\nFares", [LEAD, "Fares¶"], []),
        (f"Fares\n{LEAD}", ["Fares", LEAD], []),
        (f"{LEAD} “Home is near.” {CLOSE}", [LEAD, CLOSE], ["“Home is near.”"]),
        (f"- {LEAD}\n2. {CLOSE} |", [LEAD, CLOSE], []),
        ("| Price |\n| Single | return | ✓ |", ["Price", "Single | return", "✓"], []),
        (f"{LEAD}\n* * *\n{CLOSE[:39]}", [LEAD], ["* * *", CLOSE[:39]]),
        (f"{LEAD}\n{LEAD}", [LEAD], [LEAD]),
        ("", [], []),
    ],
)
def test_a_block_is_chosen_only_whole_and_the_rest_is_kept(text, blocks, extras):
    selection = select(FERRY.blocks, text)
    assert [FERRY.blocks[index].text for index in selection.blocks] == blocks
    assert [extra for _, extra in selection.extras] == extras


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<table><tr><td><h2>A</h2><table><tr><td>b</table></table>", "## A\n\nb"),
        ("<div>one<p>two</p>three<br>four</div>", "one\n\ntwo\n\nthree  \nfour"),
        ("<div>" * 2000 + "<ul><li>deep", "- deep"),
        ("<base href=https://a.example/b/><a href=c>d</a>", "[d](https://a.example/b/c)"),
        ("<a href='javascript:x()'>d</a>", "d"),
        ('<div class="math">\\[ a_1 < b \\]</div>', "$$a_1 < b$$"),
        ("<pre>a:\n\tb</pre>", "```\na:\n\tb\n```"),
        ("<pre>int f(<code>int a</code>);</pre>", "```\nint f(int a);\n```"),
        ("<pre><b>C</b><code>f();</code></pre>", "```\nf();\n```"),
    ],
    ids=["layout", "runs", "deep", "base", "script", "display", "tabs", "signature", "caption"],
)
def test_markdown(html, markdown):
    assert everything(html).markdown == markdown


def test_a_large_table_of_equal_cells_is_matched_cell_by_cell():
    rows = "<tr><td>0<td>1<td>0" * 1000
    outline = outline_of(f"<p>{LEAD}<table>{rows}</table><p>10<footer>0</footer>", None)
    assert select(outline.blocks, LEAD + "\n0 1 0" * 1000) == Kept(list(range(3001)))


def test_too_many_blocks_are_refused():
    with pytest.raises(UnreadablePage, match="more than 50,000 blocks"):
        outline_of("<p>a</p>" * (MAX_BLOCKS + 1), None)


@pytest.mark.parametrize(
    ("html", "text", "markdown"),
    [
        ("10<sup>6</sup> H<sub>2</sub>O", "10⁶ H₂O", "10<sup>6</sup> H<sub>2</sub>O"),
        ("2<sup>-0.5</sup>, 1<sup>st</sup>", "2⁻⁰·⁵, 1st", "2<sup>-0.5</sup>, 1<sup>st</sup>"),
        ("<p>&#12288;&#12288;你好<br>&emsp;再见&nbsp;", "你好\n再见", "你好  \n再见"),
    ],
)
def test_raised_signs_and_wide_spaces(html, text, markdown):
    gold = everything(html)
    assert (gold.text, gold.markdown) == (text, markdown)
    assert tokens(text) == tokens(rendered_text(markdown))


@pytest.mark.parametrize(
    ("rows", "is_table"),
    [
        (f"<tr><th>Author<th>Message<tr><td>ada<td><span class=postbody>{LEAD}</span>", False),
        (f"<tr><td>ada<td>{LEAD}<br><br>{CLOSE}<tr><td>bo<td>Thanks", False),
        (f"<tr><td>ada<td><div>{LEAD}</div><div>Sent by pigeon</div><tr><td>bo<td>Thanks", False),
        (f"<tr><td>time<td><p>{LEAD}<p>{CLOSE}<tr><td>fare<td>None", True),
        ("<tr><th>Town<th>Code<tr><td>Ely<td class=postcode>CB7", True),
    ],
)
def test_a_forum_is_no_table(rows, is_table):
    assert everything(f"<table>{rows}</table>").markdown.startswith("|") == is_table


def test_one_column_of_a_table_is_no_table_nor_is_one_that_is_called_layout():
    outline = outline_of("<p>Thread<table><tr><td>ada<td>Help<tr><td>bo<td>No</table>", None)
    assert compose(outline, Kept([2, 4]), None).markdown == "Help\n\nNo"
    assert compose(outline, Kept([1, 2], layout=[1]), None).markdown == "ada\n\nHelp"
