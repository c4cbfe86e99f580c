import pytest
from hypothesis import given
from hypothesis import strategies as st

from pithbench.score.align.assign import align

LONG = "The ferry leaves the harbour at dawn, whatever the weather."
OTHER = "Tickets are sold on board, and bicycles travel free."


def passages(blocks, text, *favoured, whole=False):
    spans = align(blocks, text, favoured, whole=whole).spans
    return [(block, text[start:stop]) for start, stop, block in spans]


def test_equal_blocks_go_to_the_favoured_and_then_to_the_nearest():
    blocks = ["Results", "Menu", LONG, "x", "Results", LONG, "dawn"]
    assert passages(blocks, f"Results\n{LONG}", 0, 0, 0, 0, 0, 1, 0) == [(4, "Results"), (5, LONG)]
    assert passages([LONG, "a", "b", LONG, OTHER], f"{LONG} {OTHER}") == [(3, LONG), (4, OTHER)]


def test_a_part_of_a_block_has_its_share_unless_it_must_be_whole():
    blocks = [f"{LONG} {OTHER}", "Nothing of this block is in the text"]
    assert align(blocks, OTHER).shares == [pytest.approx(42 / 90), 0]
    assert passages(blocks, OTHER, whole=True) == []
    assert passages([LONG], LONG.replace("weather", "weathers"), whole=True) == []


def test_a_paragraph_wins_over_a_quote_from_it():
    assert align([OTHER, f"{LONG} {OTHER}"], f"{LONG} {OTHER}").shares == [0, 1]


def test_short_blocks_must_fill_a_line():
    assert passages(["Home", "a", "b"], "Home is near\na b") == [(1, "a"), (2, "b")]


def test_many_blocks_that_begin_alike_are_all_found():
    blocks = [f"Deprecated since the version {number}" for number in range(200)]
    assert align(blocks, "\n".join(reversed(blocks))).shares == [1] * 200


@pytest.mark.parametrize("sign", ["™", "℃", "№", "㎡", "ﬁ", "ß", "İ", "½", "e\u0301"])
def test_spans_are_right_where_normalising_changes_the_length(sign):
    blocks = [f"“{LONG[:-1]}{sign}”", f"9{sign}", f"面积约为九十{sign}，朝南。", "另一段。"]
    text = "{} {}\n{}{}".format(*blocks)
    assert passages(blocks, text, whole=True) == list(enumerate(blocks))


@given(st.lists(st.lists(st.sampled_from([LONG, OTHER, "a", "10", "水", "™", "-"])).map(" ".join)))
def test_no_text_goes_to_two_blocks(blocks):
    text = "\n".join(blocks[::2])
    alignment = align(blocks, text)
    edges = [edge for start, stop, _ in alignment.spans for edge in (start, stop)]
    assert edges == sorted(edges)
    assert all(0 <= share <= 1 for share in alignment.shares)
