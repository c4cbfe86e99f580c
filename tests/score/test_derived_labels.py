import pytest
from hypothesis import given
from hypothesis import strategies as st

from pithbench.score import label_page, score_output
from pithbench_corpora.page import Gold
from tests.score.helpers import value

LEAD = "The ferry leaves home port at dawn, whatever the weather may bring."
CLOSE = "Tickets are sold on board, and bicycles travel free of charge."
PROMO = "Subscribe today and get three months for nothing"
HTML = f"""<nav><ul><li>Home<li>Fares<li>Contact</ul></nav>
<p>{LEAD}</p><div>Advert</div><h2>Fares</h2>
<table><tr><td>Adult<td>12<tr><td>Child<td>6</table><p>{CLOSE}</p><p>{PROMO}</p>"""
ARTICLE = [LEAD, "Fares", "Adult", "12", "Child", "6", CLOSE]
LABELS = label_page(Gold("\n".join(ARTICLE)), HTML)


def faults(labels, text):
    score = score_output(labels, text)
    places = {block.id: block.place for block in labels.blocks}
    return [places[id_] for id_ in score.leaked], [places[id_] for id_ in score.lost]


def test_short_blocks_are_labelled_by_where_they_stand():
    assert [(block.text, block.label, block.place) for block in LABELS.blocks] == [
        ("Home\nFares\nContact", "boilerplate", "navigation"),
        (LEAD, "article", "body"),
        ("Advert", "boilerplate", "beside the article"),
        ("Fares", "article", "heading"),
        ("Adult\n12\nChild\n6", "article", "table"),
        (CLOSE, "article", "body"),
        (PROMO, "boilerplate", "beside the article"),
    ]


@pytest.mark.parametrize("separator", ["\n", " | ", ""])
@pytest.mark.parametrize(
    ("blocks", "leaked", "lost"),
    [
        (ARTICLE, [], []),
        ([LEAD, CLOSE], [], ["heading", "table"]),
        ([LEAD, "Advert", *ARTICLE[1:]], ["beside the article"], []),
        (["Contact", *ARTICLE, PROMO], ["navigation", "beside the article"], []),
        (["Fares", *ARTICLE], ["navigation"], []),
        (["Fares", LEAD, *ARTICLE[2:]], [], []),
        ([], [], ["body", "heading", "table", "body"]),
    ],
)
def test_verdict_does_not_depend_on_separators(blocks, leaked, lost, separator):
    assert faults(LABELS, separator.join(blocks)) == (leaked, lost)


def test_a_block_partly_in_the_gold_is_not_judged():
    labels = label_page(Gold(f"{LEAD} {CLOSE}"), f"<p>{LEAD}</p><p>{CLOSE} {PROMO}</p>")
    score = score_output(labels, f"{LEAD} {CLOSE} {PROMO}")
    assert score.counts["block"] == [1, 1, 0, 0]
    assert value("unjudged-words", score) == 19 / 31


def test_chinese():
    story, other = "渡轮每天清晨从港口出发，风雨无阻。", "立即订阅即可免费获得三个月的会员。"
    html = f"<nav>首页</nav><h1>渡轮</h1><p>{story}</p><aside>{other}</aside>"
    labels = label_page(Gold(f"渡轮\n{story}"), html)
    assert faults(labels, f"首页渡轮{story}") == (["navigation"], [])
    assert faults(labels, story + other) == (["aside"], ["heading"])


def test_chunk_leak_counts_the_chunks_that_a_leak_touches():
    words = [f"word{number}" for number in range(598)]
    labels = label_page(Gold(" ".join(words)), f"<p>{' '.join(words)}</p><p>{PROMO}</p>")
    for position, touched in (0, 1), (196, 2):
        text = " ".join([*words[:position], PROMO, *words[position:]])
        assert score_output(labels, text).counts["chunk"] == [touched, 4]


BLOCKS = st.lists(st.sampled_from(["a", "ab", "b", "1", "渡", "harbourmaster", "timetable"]))


@given(st.lists(st.tuples(BLOCKS.map(" ".join), st.booleans())), st.sampled_from(["\n", ""]))
def test_the_gold_as_a_prediction_has_no_fault(blocks, separator):
    gold = separator.join(text for text, is_article in blocks if is_article)
    labels = label_page(Gold(gold), "".join(f"<p>{text}</p>" for text, _ in blocks))
    assert faults(labels, gold) == ([], [])


@pytest.mark.parametrize(("copies", "places"), [(1, ["heading"]), (2, ["navigation", "heading"])])
def test_one_leaked_copy_is_blamed_on_one_block(copies, places):
    title = "Winter timetable for the island ferry"
    html = f"<nav>{title}</nav><p>{PROMO}</p><h1>{title}</h1><p>{LEAD}</p>"
    assert faults(label_page(Gold(LEAD), html), f"{title}\n" * copies + LEAD) == (places, [])
