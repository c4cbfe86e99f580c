import json
import math
import tarfile

import pytest

from pithbench import InputError
from pithbench.score import METRICS, label_page, score_output, signatures
from pithbench_corpora.page import Gold
from tests.conftest import CHECKOUT
from tests.score.helpers import value

OF_TEXT = [m for m in METRICS.values() if m.field or not m.needs]


def score(gold, text, **keywords):
    gold = Gold(gold) if isinstance(gold, str) else gold
    return score_output(label_page(gold, ""), text, **keywords)


@pytest.mark.parametrize(
    ("gold", "text", "expected"),
    [
        ("a b c d", "A b x", (2 / 3, 1 / 2, 4 / 7)),
        ("", "", (1, 1, 1)),
        ("", "a", (0, 0, 0)),
        ("a", "", (0, 0, 0)),
    ],
)
def test_word_metrics(gold, text, expected):
    page = score(gold, text)
    found = [value(f"word-{part}", page) for part in ("precision", "recall", "f1")]
    assert found == pytest.approx(expected)


def test_word_f1_is_a_mean_over_pages():
    assert value("word-f1", score("a " * 100, "a " * 100), score("b", "c")) == 0.5


def test_wcxb_f1_does_not_part_chinese():
    page = score("今天 天气很好", "今天 天气")
    assert value("wcxb-f1", page) == 0.5
    assert value("word-f1", page) == pytest.approx(0.8)


def test_shingle_precision_leaves_out_pages_without_output():
    pages = score("a b c d e", "a b c d"), score("a b", "")
    assert value("shingle-precision", *pages) == 1
    assert value("shingle-recall", *pages) == 0.25
    assert value("shingle-f1", *pages) == pytest.approx(0.4)
    assert math.isnan(value("shingle-precision", pages[1]))
    assert value("shingle-f1", pages[1]) == 0


def test_a_short_text_is_one_shingle_and_case_counts():
    assert value("shingle-f1", score("a b", "a, b")) == 1
    assert value("shingle-f1", score("a b", "A b")) == 0


def test_snippets_are_summed_over_pages():
    gold = Gold(with_snippets=("one  two", "Three"), without_snippets=("menu",))
    pages = score(gold, "one\ntwo three menu"), score(gold, "")
    assert value("snippet-precision", *pages) == 1 / 2
    assert value("snippet-recall", *pages) == 1 / 4
    assert value("snippet-f1", *pages) == pytest.approx(1 / 3)


def test_counts_are_only_those_that_the_gold_supports():
    assert score(Gold(), "two words", optional=METRICS).counts == {"length": [2]}
    full = Gold("a", with_snippets=("a",), title="a", author="a", date="2024-03-05")
    counts = score(full, "a", optional=METRICS).counts
    assert json.loads(json.dumps(counts)).keys() == {"length"} | {
        metric.family for metric in OF_TEXT
    }
    optional = {metric.family for metric in OF_TEXT if metric.optional}
    assert score(full, "a").counts.keys() == counts.keys() - optional


def test_title_and_author():
    gold = Gold(title="Tides: A Guide", author="Ann Lee and Bo Chan")
    right = score(gold, "", title="tides – a guide", author="By Bo Chan; Ann Lee", optional=METRICS)
    wrong = score(gold, "", title="Tides: A Guide | Site", author="Ann Lee", optional=METRICS)
    silent = score(gold, "", optional=METRICS)
    for name in "title-accuracy", "author-accuracy":
        assert [value(name, page) for page in (right, wrong, silent)] == [1, 0, 0]


def test_published_predictions_get_their_published_scores(shared):
    published = {"readability_js": 0.9467, "AutoExtract": 0.9700, "justext": 0.8038}
    with tarfile.open(shared / "corpora" / "aeb.tar.gz") as archive:
        files = {
            member.name.rpartition("/")[2]: json.load(archive.extractfile(member))
            for member in archive
            if member.name.endswith(".json")
        }
    labels = {
        id_: label_page(Gold(page["articleBody"]), "")
        for id_, page in files["ground-truth.json"].items()
    }
    for name, expected in published.items():
        output = files[f"{name}.json"].get("output", files[f"{name}.json"])
        pages = [score_output(labels[id_], output[id_]["articleBody"]) for id_ in labels]
        assert round(value("shingle-f1", *pages), 4) == expected


@pytest.mark.parametrize(
    ("spelling", "right"),
    [
        ("2024-03-05T23:30:00-05:00", 1),
        ("Tue, 05 Mar 2024 23:30:00 -0500", 1),
        ("Published: March 5th, 2024", 1),
        ("5. März 2024", 1),
        ("05.03.2024", 1),
        ("03/05/2024", 1),
        ("2024/3/5", 1),
        ("1709640000", 1),
        ("2024-05-03", 0),
        ("2024/05/03", 0),
        ("03.05.2024", 0),
        (None, 0),
    ],
)
def test_dates_compare_as_days(spelling, right):
    counts = score(Gold(date="2024-03-05"), "", date=spelling, optional=METRICS).counts
    assert counts["date"] == [right, 1]


def test_a_text_run_has_the_metrics_of_text_alone():
    assert list(signatures(())) == [metric.name for metric in OF_TEXT if not metric.optional]
    assert {"structure-f1", "word-f1"} <= signatures((), markdown=True).keys()
    with pytest.raises(InputError, match="--output markdown"):
        signatures(["table-teds"])


def test_every_metric_is_explained():
    manual = (CHECKOUT / "docs/metrics.md").read_text("utf-8")
    assert all(metric.meaning and f"`{name}`" in manual for name, metric in METRICS.items())
