"""Markup costs nothing: text metrics see what a reader of the rendered Markdown sees."""

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

from pithbench.score import label_page, rendered_text, score_output, tokens
from pithbench_corpora import Gold, UnreadablePage, open_corpus
from tests.score.helpers import value


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        ("# A *b*\n\n**c** `d` ~~e~~", "A b c d e"),
        ('[a](http://x.org/y_(z) "title") ![alt](i.png) [b][1]\n\n[1]: /c', "a b"),
        (r"[a](http://x.org/y_\(z\))", "a"),
        ("<https://x.org>", "https://x.org"),
        ("1. a\n2. b\n   - [x] c\n\n> d", "a b c d"),
        ("| a | b |\n|:-|-|\n| c<br>d | e \\| f |", "a b c d e | f"),
        ("<table><tr><td>a</td><td>b</td></tr></table><p>c</p><!-- d -->", "a b c"),
        ("```python\nx = '$1' + r'\\(y\\)' # <T>\n```", r"x = '$1' + r'\(y\)' # <T>"),
        ("---\ntitle: a\nurl: b\n---\nc", "c"),
        ('+++\ntitle = "a"\n+++\nc', "c"),
        ("a\n\n---\nb: c\n---\nd", "a b: c d"),
        ("\ufeff## a {#id}\r\n\r\nb\rc", "a b c"),
        ("a[^note].\n\n[^note]: b", "a. b"),
        ("term\n:   [a](b)", "term a"),
        (r"a\_b &amp; 1\. \[2\] \(see below\) \(3\)", "a_b & 1. [2] (see below) (3)"),
        (
            "List<String> and the <div> or <script> tag",
            "List<String> and the <div> or <script> tag",
        ),
        ("<script>\n\n[a](b) <!-- c", "<script> a <!-- c"),
        ("**$5**-[a](http://b.org)-$10", "$5-a-$10"),
        (r"$a_1 * b_2 * c$ and \(x^2\)", r"$a_1 * b_2 * c$ and \(x^2\)"),
        ("$$\na\n=\n- b\n$$", "$$ a = - b $$"),
        ("a\ud800\ufdd1b", "ab"),
    ],
)
def test_rendered_text(markdown, text):
    assert " ".join(rendered_text(markdown).split()) == text


def test_another_parser_finds_the_same_words():
    other = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    golds = [page.gold.markdown for page in open_corpus("structured").pages()]
    golds = [markdown for markdown in golds if "$" not in markdown]
    assert len(golds) > 10
    for markdown in golds:
        html = other.render(markdown).replace("<t", " <t").replace("<br", " <br")
        assert tokens(rendered_text(markdown)) == tokens(LexborHTMLParser(html).text())


def test_markdown_scores_as_its_text():
    text = "Tides\nThe moon pulls the sea twice a day.\nHigh water\nLow water"
    markdown = (
        "## Tides\n\nThe [moon](/m) pulls the *sea* twice a day.\n\n1. High water\n2. Low water"
    )
    labels = label_page(Gold(text, ("moon pulls the sea",), ("/m",)), f"<p>{text}<p>Home")
    wanted = ["rouge-lsum", "edit-similarity"]
    as_text = score_output(labels, text, optional=wanted)
    assert score_output(labels, markdown, True, optional=wanted) == as_text
    assert value("word-f1", score_output(labels, markdown)) < 1


def test_a_snippet_may_hold_the_bullet_that_plain_text_has():
    labels = label_page(Gold(with_snippets=("- High water",)), "")
    assert value("snippet-recall", score_output(labels, "- High water", True)) == 1


def test_emphasis_that_fails_to_render_hides_no_snippet():
    labels = label_page(Gold(with_snippets=("the moon's pull",)), "")
    assert value("snippet-recall", score_output(labels, "**the moon'**s pull", True)) == 1


def test_gold_markdown_alone_is_gold_text_too():
    labels = label_page(Gold(markdown="## Tides\n\nThe [moon](/m)."), "<p>The moon.")
    assert score_output(labels, "Tides\nThe moon.").counts["word"] == [3, 3, 3]
    assert not labels.units


def test_markdown_snippets_are_matched_as_they_stand():
    gold = Gold(markdown_with=("if a:\n    b", "![x]"), markdown_without=("]()",))
    labels = label_page(gold, "", structure=True)
    assert score_output(labels, "if a:\r\n    b ![x](y)", True).counts["markdown-snippet"] == [
        2,
        2,
        2,
    ]
    assert score_output(labels, "if a:\nb ![x]()", True).counts["markdown-snippet"] == [1, 2, 2]


@pytest.mark.parametrize(
    ("markdown", "cause"),
    [
        (">" * 50_000 + "a", "10,000 deep"),
        ("|a" * 50 + "|\n" + "|-" * 50 + "|\n" + ("|a" * 50 + "|\n") * 10_000, "500,000 elements"),
    ],
    ids=["deep", "huge"],
)
def test_markdown_past_the_limits_is_refused(markdown, cause):
    with pytest.raises(UnreadablePage, match=cause):
        rendered_text(markdown)


@pytest.mark.parametrize("run", ["[", "[a](", "\\(", "\\[a\n", "$1 ", "<a ", "<!--"])
def test_long_runs_of_brackets_are_text(run):
    assert rendered_text(run * 20_000 + "\n\nend").endswith("end")
