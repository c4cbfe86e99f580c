import pytest

from pithbench.score import label_page, score_output
from pithbench_corpora.page import Gold, SentinelBlock
from tests.score.helpers import value

STORY = SentinelBlock("story", "article", "zq1", "The zq1tide zq1turns at zq1noon zq1daily")
MENU = SentinelBlock("menu", "boilerplate", "zq2", "the zq2home zq2shop zq2help")
PROMO = SentinelBlock("promo", "boilerplate", "zq3", "zq3buy zq3now")
LABELS = label_page(
    Gold(STORY.text, blocks=(STORY, MENU, PROMO)),
    f"<nav>{MENU.text}</nav><p>{STORY.text}</p><p>{PROMO.text}</p>",
)


def test_blocks_have_their_names_and_places():
    assert [(block.id, block.place) for block in LABELS.blocks] == [
        ("story", "body"),
        ("menu", "navigation"),
        ("promo", "beside the article"),
    ]


def test_bare_stop_words_are_not_scored():
    score = score_output(LABELS, "zq1tide zq1turns zq1noon zq1daily the the of")
    assert value("word-f1", score) == 1
    assert (score.leaked, score.lost) == ([], [])


@pytest.mark.parametrize("separator", ["\n", ""])
def test_running_blocks_together_changes_nothing(separator):
    score = score_output(LABELS, separator.join([PROMO.text, STORY.text, MENU.text]))
    assert score.leaked == ["menu", "promo"]
    assert score.counts["word"] == [4, 9, 4]


def test_one_word_is_a_leak_but_an_article_block_needs_half():
    score = score_output(LABELS, "ZQ1TIDE zq1tide zq2help")
    assert (score.leaked, score.lost) == (["menu"], ["story"])
    assert score.counts["block"] == [0, 1, 1, 2]
    assert score_output(LABELS, "zq1tide zq1noon").lost == []
