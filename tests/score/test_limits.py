"""Long and hostile pages."""

import json
import random
import tracemalloc
from dataclasses import replace

import pytest

from pithbench.runs.execute.page_records import PageReplies, Scoring, score_in_parts, score_page
from pithbench.score import label_page, score_output, text
from pithbench.score.align import grams, locate
from pithbench_corpora import Gold, Page, UnreadablePage, open_corpus

ARTICLE = "The moon pulls the sea twice a day."
HTML = f"<nav>Home</nav><h2>Tides</h2><p>{ARTICLE}"
MARKDOWN = Scoring(structure=True, markdown=[True, True])


def job(html, *outputs):
    page = Page("p", lambda: html, gold=Gold(f"Tides\n{ARTICLE}"))
    replies = [[{"status": "ok", "text": output}] for output in outputs]
    return PageReplies(page, {}, replies)


def scores(lines):
    return [json.loads(line) for line in lines[2:4]]


@pytest.mark.parametrize(
    ("html", "cause"),
    [
        ("".join(f"<p><font color={number}>words" for number in range(4000)), "unclosed"),
        ("<div>" * 100_000, "deep"),
    ],
    ids=["copies", "depth"],
)
def test_a_page_past_the_limits_keeps_its_text_metrics(html, cause):
    first, _ = scores(score_page(job(html, f"Tides {ARTICLE}", ""), MARKDOWN))
    assert cause in first["page_problem"]
    assert (first["status"], first["counts"]["word"]) == ("ok", [9, 9, 9])


def test_many_unclosed_tags_that_are_the_same_are_harmless():
    labels = label_page(Gold("words"), "<p><font color=red>words" * 2000)
    assert labels.problem is None
    assert sum(block.words for block in labels.blocks) == 2000


def test_hostile_markdown_costs_only_its_own_score():
    hostile, good = scores(score_page(job(HTML, ">" * 50_000, "## Tides"), MARKDOWN))
    assert (hostile["status"], hostile["lost_units"]) == ("limit", {"heading": [0]})
    assert "deep" in hostile["problem"]
    assert (good["status"], good["counts"]["heading"]) == ("ok", [1, 1])


@pytest.mark.parametrize("fault", ["page", "output", "both outputs together"])
def test_only_the_part_at_fault_is_given_up(fault):
    def attempt(function, part):
        texts = [repeats[0]["text"] for repeats in part.replies]
        if {"page": not part.problem, "output": texts[0]}.get(fault, all(texts)):
            raise UnreadablePage("it took over 60 s")
        return function(part)

    lines = score_in_parts(job(HTML, "Tides", ARTICLE), MARKDOWN, attempt)
    first, second = scores(lines)
    assert len(lines) == 6
    assert second["counts"]["word"] == [8, 8, 9]
    assert first["status"] == ("limit" if fault == "output" else "ok")
    assert ("60 s" in second.get("page_problem", "")) == (fault == "page")


def test_counts_do_not_depend_on_the_size_of_a_batch(monkeypatch):
    def all_scores():
        for page in open_corpus("reported").pages():
            html = page.read()
            blocks = [block.text for block in label_page(Gold(""), html).blocks]
            gold = replace(page.gold, text="\n".join(blocks[::2]))
            labels = label_page(gold, html + html)
            yield labels.blocks, score_output(labels, " ".join(blocks[1:]))

    whole = list(all_scores())
    for module, name in ((grams, "BATCH"), (locate, "BATCH"), (text, "PIECE_CHARACTERS")):
        monkeypatch.setattr(module, name, 97)
    assert list(all_scores()) == whole


def test_prose_takes_under_thirty_times_its_size():
    rng = random.Random(0)
    words = ["".join(rng.choices("etaoinshrdlu", k=rng.randint(2, 12))) for _ in range(5000)]
    prose = "\n".join(" ".join(rng.choices(words, k=100)) for _ in range(625))
    html = "<p>" + prose.replace("\n", "<p>")
    tracemalloc.start()
    try:
        score_output(label_page(Gold(prose), html), prose)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 30 * len(prose)
