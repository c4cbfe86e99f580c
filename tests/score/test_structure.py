"""Every way to write a structure is kept, and every way to damage it is not."""

import pytest

from pithbench.score import KINDS, label_page, score_output
from pithbench_corpora import Gold
from tests.score.helpers import value

URL = "https://example.org/docs/tides/"
CODE = "```py\nif a:\n    b\n\nc\n```"
TABLE = "| a | b | c |\n|---|---|---|\n| 1 |  | x \\| y |"
SPANS = "<table><tr><td rowspan=2>a<td colspan=2>b<td>z<tr><td>c<td>d<td>e</table>"
LIST = "- a\n  - b\n- c"
LINK = "[the moon](https://example.org/docs/é%20t?a=1&b=2#c)"
FORMULA = r"$\frac{a_1}{b_2}$"


def score(gold, output, **options):
    labels = label_page(Gold(markdown=gold), "", URL, structure=True)
    return score_output(labels, output, markdown=True, **options)


def pipes(*rows):
    return "\n".join([rows[0], "|-" * (rows[0].count("|") - 1) + "|", *rows[1:]])


@pytest.mark.parametrize(
    ("kind", "gold", "output"),
    [
        ("code", CODE, "    if a:\n        b\n\n    c"),
        ("code", CODE, "~~~\n\nif a:  \n\tb\nc\n~~~"),
        ("code", CODE, "<pre>if a:<br>&nbsp;&nbsp;&nbsp;&nbsp;<b>b</b><br>c</pre>"),
        ("code", CODE, "> ```\n> if a:\n>     b\n> c\n> ```"),
        ("table", TABLE, "a|b|c\n:-|-:|-\n**1**||`x \\| y`"),
        ("table", TABLE, pipes("| | | |", "|a|b|c|", "|1||x<br>y|")),
        ("table", TABLE, "<table><tr><th>a<th>b<th>c<tr><td>1<td><td><p>x | y</table>"),
        ("table", SPANS, pipes("|a|b||z|", "||c|d|e|")),
        ("table", SPANS, pipes("|a|b|b|z|", "|a|c|d|e|")),
        ("table", SPANS, pipes("|a|b|z||", "|c|d|e||")),
        ("table", pipes("|a|b||z|", "||c|d|e|"), SPANS),
        ("heading", "## High water", "High *water*\n==="),
        ("heading", "## High water", '#### High water[¶](#high "Link to this heading") ##'),
        ("heading", "## High water", "<h3>HIGH water <a href='#x'>Permalink</a></h3>"),
        ("heading", "## High water", "## [High water](#high) {#high}"),
        ("list", LIST, "1) a\n\n   * b\n\n2) c"),
        ("list", LIST, "<ul><li>a</li><ul><li>b</ul><li>c</ul>"),
        ("list", LIST, "- [ ] a[^1]\n\t- b\n\n[^1]: c"),
        ("link", LINK, "[the *moon*][m]\n\n[m]: </docs/é t?a=1&b=2#c> 'title'"),
        ("link", LINK, '<a href="../%C3%A9%20t?a=1&amp;b=2#c">the moon</a>'),
        ("formula", FORMULA, r"\( \frac{a_1} {b_2} \)"),
        ("formula", FORMULA, "\\[\n\\frac{a_1}\n{b_2}\n\\]"),
        ("formula", FORMULA, "$$\n\\frac{a_1}{b_2}\n$$"),
        ("formula", FORMULA, "```math\n\\frac{a_1}{b_2}\n```"),
        ("formula", FORMULA, r"$`\frac{a_1}{b_2}`$"),
        ("formula", FORMULA, r"\\(\\frac{a\_1}{b\_2}\\)"),
        ("formula", FORMULA, r"${\displaystyle \frac{a_1}{b_2}}$"),
        ("formula", FORMULA, r"it is \frac{a_1}{b_2}, so"),
        ("formula", "$2x$ or $n$, $n$", r"\(2x\) or \(n\), $n$ for $5 or $10"),
    ],
)
def test_equivalent_spellings_are_kept(kind, gold, output):
    scored = score(gold, output)
    assert value(f"{kind}-recall", scored) == 1
    assert kind == "link" or value("structure-f1", scored) == 1


@pytest.mark.parametrize(
    ("kind", "gold", "output", "counts"),
    [
        ("code", CODE, "```\nif a:\nb\nc\n```", [0, 1]),
        ("code", CODE, "```\n1 if a:\n2     b\n3\n4 c\n```", [0, 1]),
        ("code", CODE, "`if a: b c`", [0, 1]),
        ("table", TABLE, "| a | b | c |\n| 1 | | x y |", [0, 2]),
        ("table", TABLE, pipes("|a|b|c|", "|1|x y||"), [1, 2]),
        ("table", TABLE, pipes("|b|a|c|", "|1||x y|"), [1, 2]),
        ("table", pipes("|a|✓|", "|b|✗|"), pipes("|a|✓|", "|b|✓|"), [1, 2]),
        ("heading", "## High water", "**High water**", [0, 1]),
        ("heading", "## High water", "## High", [0, 1]),
        ("heading", "## a\n## a", "## a", [1, 2]),
        ("list", LIST, "- a\n- b\n- c", [2, 3]),
        ("list", LIST, "a\n\nb\n\nc", [0, 3]),
        ("link", LINK, "the moon", [0, 1]),
        ("link", LINK, "[the moon](é%20t?a=1&b=2#c)", [0, 1]),
        ("link", LINK, LINK.replace("moon", "sun"), [0, 1]),
        ("formula", FORMULA, f"{FORMULA} {FORMULA}", [0, 1]),
        ("formula", FORMULA, r"a1b2\frac{a_1}{b_2}b2a1", [0, 1]),
        ("formula", FORMULA, r"$\frac{a_1}{b_3}$", [0, 1]),
        ("formula", "$x^2$ and $x^2 + 1$", "$x^2 + 1$", [1, 2]),
        ("formula", "$n$", "n", [0, 1]),
    ],
)
def test_damage_is_not(kind, gold, output, counts):
    assert score(gold, output).counts[kind] == counts


def test_a_kind_that_the_gold_lacks_is_not_counted():
    gold = "# Headline\n\n- [Contents](#a)\n\nFrom $5 to $10, `$x^2$`, $HOME/$USER[^1].\n\n[^1]: b"
    assert not score(gold, gold).counts.keys() & {*KINDS, "structure"}
    assert "structure" not in score(LINK, LINK).counts


def test_structure_f1_counts_kinds_equally_and_charges_for_what_is_added():
    items = "\n".join(f"- item {number}" for number in range(9))
    gold = f"# Headline\n\n## a\n\n{items}\n\n{LINK}"
    assert value("structure-f1", score(gold, f"## a\n{items}")) == 1
    assert value("structure-f1", score(gold, f"{gold} [menu](/menu)")) == 1
    assert value("structure-f1", score(gold, items)) == 1 / 2
    assert value("structure-f1", score(gold, f"{gold}\n\n{CODE}")) == pytest.approx(2 / 3)
    assert value("structure-f1", score(gold, f"{gold}\n## b\n## c")) == (1 + 1 / 2) / 2


def test_plain_text_has_no_structure():
    labels = label_page(Gold(markdown=LIST), "", structure=True)
    assert score_output(labels, LIST).counts["list"] == [0, 3]


def test_a_unit_whose_words_are_there_is_broken_and_any_other_lost():
    missed = score("## Kept\n## Flattened\n## Dropped", "## Kept\nFlattened").missed
    assert missed == {1: "broken", 2: "lost"}


def test_the_same_words_elsewhere_do_not_make_a_dropped_unit_broken():
    prose = "The fares are low, and the timetable of the trains is on the harbour wall."
    start = "Passengers who travel with a bicycle or a pram"
    gold = f"{prose}\n\n## Fares\n\n- {start} pay nothing\n"
    gold += f"- {start} must board last, by the rear ramp, when called by the crew\n\n"
    gold += "Trains meet every boat.\n\n[timetable of the ferries](https://ferry.example/winter)"
    dropped = score(gold, f"{prose}\n\n- {start} pay nothing\n\nTrains meet every boat.").missed
    assert list(dropped.values()) == ["lost"] * 3
    flat = gold.replace("## ", "").replace("- ", "\n").replace("[", "").partition("]")[0]
    assert list(score(gold, flat).missed.values()) == ["broken"] * 4


def numbered(rows, wrong=()):
    return pipes(*(f"|r{row}|{'zzzz' if row in wrong else 'abcd'}|" for row in range(rows)))


@pytest.mark.parametrize(
    ("gold", "output", "similarity"),
    [
        (numbered(2), numbered(2), 1),
        (numbered(2), "no table", 0),
        (numbered(2), numbered(1), 1 - 3 / 7),
        (numbered(2), numbered(2).replace("abcd", "abzz", 1), 1 - 0.5 / 7),
        (f"{numbered(2)}\n\n{TABLE}", TABLE, 1 / 2),
        (numbered(500), numbered(500, wrong=[3, 499]), 1 - 2 / 1501),
    ],
    ids=range(6),
)
def test_teds(gold, output, similarity):
    scored = score(gold, output, optional=["table-teds"])
    assert value("table-teds", scored) == pytest.approx(similarity)
