from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk import edit_distance
from rouge_score.rouge_scorer import RougeScorer

from pithbench.score import METRICS, label_page, score_output, tokens
from pithbench.score.sequence import MAX_WORDS
from pithbench_corpora.page import Gold
from tests.score.helpers import value

# Few distinct words make many ties between subsequences, which is where implementations differ.
TEXTS = st.lists(st.sampled_from(["a", "b", "cc", "dd", "e", "\n"]), max_size=60).map(" ".join)


def measure(name, gold, text):
    return value(name, score_output(label_page(Gold(gold), ""), text, optional=METRICS))


@given(TEXTS.filter(str.split), TEXTS)
def test_rouge_lsum_equals_the_reference(gold, text):
    expected = RougeScorer(["rougeLsum"]).score(gold, text)["rougeLsum"].fmeasure
    assert measure("rouge-lsum", gold, text) == pytest.approx(expected)


def test_rouge_lsum_equals_the_reference_with_our_tokenizer():
    gold, text = "Καλή μέρα σας\n今天天气很好", "天气今天很好\nσας μέρα"
    scorer = RougeScorer(["rougeLsum"], tokenizer=SimpleNamespace(tokenize=tokens))
    expected = scorer.score(gold, text)["rougeLsum"].fmeasure
    assert 0 < expected < 1
    assert measure("rouge-lsum", gold, text) == pytest.approx(expected)


@given(TEXTS.filter(str.split), TEXTS)
def test_edit_similarity_equals_the_reference(gold, text):
    a, b = gold.split(), text.split()
    expected = 1 - edit_distance(a, b) / max(len(a), len(b))
    assert measure("edit-similarity", gold, text) == pytest.approx(expected)


@pytest.mark.parametrize("name", ["rouge-lsum", "edit-similarity"])
def test_only_the_start_of_a_very_long_text_is_compared(name):
    start = "one two\nthree four " * (MAX_WORDS // 4)
    assert measure(name, start + "five " * 1000, start + "six") == 1
