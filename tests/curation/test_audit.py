import json
import time
from dataclasses import replace
from functools import partial

import pytest

from pithbench.curation import survey
from pithbench.curation.agreement import agreement_tables
from pithbench.curation.audit import check
from pithbench.tables.render import render
from pithbench_corpora import Corpus, Page, open_corpus
from tests import pages


def corpus(path, records):
    return open_corpus(pages.write_lines(path, records))


def test_each_kind_of_fault_is_found(tmp_path):
    records = [
        pages.record(0),
        pages.record(0, id="copy", text=pages.story(0)[0]),
        pages.record(1),
        pages.record(1, id="restyled", html=pages.html(1).replace("<p>", "<p class=x>")),
        pages.record(2, text=""),
        pages.record(3, html="<div id=app>Loading</div>"),
        pages.record(4, **{"with": ["Part 1 of  story 4", "never written"], "without": ["Browse"]}),
        pages.record(5),
        pages.record(6, tags={"truncated": "length"}, text=None, markdown=f"*{pages.story(6)[0]}*"),
    ]
    other = corpus(
        tmp_path / "other.jsonl", [pages.record(5, id="x", text="Part"), pages.record(7)]
    )
    findings = check(corpus(tmp_path / "pages.jsonl", records), [other]).findings

    assert {found.kind: (found.count, list(found.cases)) for found in findings} == {
        "duplicates, byte for byte": (1, ["p0 = copy"]),
        "duplicates in their text": (1, ["p1 = restyled"]),
        "duplicates with conflicting gold": (1, ["p0 = copy"]),
        "page stored only in part": (1, ["p6"]),
        "empty gold": (1, ["p2"]),
        "gold absent from the page": (1, ["p3"]),
        "`with` snippets absent from the page": (1, ["p4"]),
        f"also in {other.name}, byte for byte": (1, ["p5 = x"]),
        f"also in {other.name}, with conflicting gold": (1, ["p5 = x"]),
    }


def test_a_copy_is_exact_whatever_its_line_ends(tmp_path):
    html = pages.html(0).replace("\n", "\r\n")
    (tmp_path / "copy.html").write_bytes(html.encode())
    verbatim = Corpus("public", lambda: iter([Page("a", partial(str, html))]))
    kinds = [
        found.kind for found in check(open_corpus(tmp_path), [verbatim]).findings if found.fault
    ]
    assert kinds == ["also in public, byte for byte"]


def test_a_page_past_the_limits_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "confined_map", partial(survey.confined_map, timeout_s=2))
    good = next(corpus(tmp_path / "a.jsonl", [pages.record(0, text="")]).pages())
    slow = replace(good, id="slow", read=partial(time.sleep, 60))
    deep = replace(good, id="deep", read=partial(str, "<div>" * 20_000))
    findings = check(Corpus("pages", lambda: iter([slow, deep, good]))).findings
    assert {found.kind: found.cases for found in findings if found.fault} == {
        "page past the limits of parsing": ["slow", "deep"],
        "empty gold": ["p0"],
    }


def test_how_far_two_peoples_gold_agrees(tmp_path):
    story = pages.story(1)
    first = corpus(tmp_path / "a.jsonl", map(pages.record, range(3)))
    second = [
        pages.record(0, text=None, markdown="- " + "\n- ".join(pages.story(0))),
        pages.record(1, id="renamed", text="\n".join([pages.MENU, *story[:4]])),
        pages.record(2, text=None),
    ]
    (agreement,) = check(first, [corpus(tmp_path / "b.jsonl", second)]).agreements

    line, menu = len(story[0].split()), len(pages.MENU.split())
    # The menu shares "of", "and" and "the" with the line that was left out.
    f1 = 2 * (4 * line + 3) / (5 * line + 4 * line + menu)
    assert [(page.other_id, page.differing_blocks) for page in agreement.pages] == [
        ("renamed", 2),
        ("p0", 0),
    ]
    assert agreement.word_f1.value == pytest.approx((1 + f1) / 2)
    # The line that was left out has phrases of the others, so it is partly in the second gold.
    assert agreement.pages[0].blocks == [[4, 1, 0], [0, 0, 0], [1, 0, 0]]
    chance = (10 * 10 + 0 * 1 + 2 * 1) / 12**2
    assert agreement.block_agreement.value == pytest.approx(10 / 12)
    assert agreement.block_kappa.value == pytest.approx((10 / 12 - chance) / (1 - chance))
    assert -1 <= agreement.block_kappa.low < 0 < agreement.block_kappa.high <= 1
    assert "10 of 12 blocks" in render(agreement_tables(agreement, None), "markdown")


def test_the_command_fails_only_on_a_fault(tmp_path, cli):
    folder = pages.write_folder(tmp_path / "pages", count=3)
    assert cli("corpus", "check", folder).returncode == 0

    (folder / "gone.txt").write_text("gold of a page that is not there")
    result = cli("corpus", "check", folder, "--format", "json")
    assert result.returncode == 1
    assert [found["kind"] for found in json.loads(result.stdout)["findings"]] == [
        "skipped: gold without a page"
    ]


def test_gold_that_stops_partway_is_found(tmp_path):
    story = [
        f"Part {n} of the story tells {f'of lock {n} and weir {n}, ' * 9}at length."
        for n in range(12)
    ]
    replies = [
        f"Reader {n} writes {f'that mill {n} and barge {n} ' * 9}are fine." for n in range(12)
    ]
    html = f"<article><p>{'<p>'.join(story)}</article><div class=replies><p>{'<p>'.join(replies)}"
    golds = {
        "whole": "\n".join(story),
        "without-its-last-note": "\n".join(story[:-1]),
        "half": "\n".join(story[:6]),
        "mid-sentence": "\n".join(story)[:1000],
    }
    records = [{"id": name, "html": html, "text": text} for name, text in golds.items()]
    findings = check(corpus(tmp_path / "pages.jsonl", records)).findings
    found = {each.kind: list(each.cases) for each in findings}
    assert found["gold cut off partway"] == ["half", "mid-sentence"]
