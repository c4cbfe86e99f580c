import json
from dataclasses import replace

import pytest
from rich.cells import cell_len

import pithbench
from pithbench.figure import Figure
from pithbench.report.views.answer import answer
from pithbench.stats import Placing
from tests import pages
from tests.report import guides

FAITHFUL, FLAT, NOISY = map(guides.spec, (guides.faithful, guides.flat, guides.noisy))


@pytest.fixture(scope="module")
def section(guide_run):
    return pithbench.summarize(guide_run).sections[0]


def finding(section, *others):
    """The answer if extractor a scored 0.9, and b, c… had these standings and losses."""
    found = [("best", 0), *others]
    rows = [replace(section.rows[0], label=name) for name in "abcdef"[: len(found)]]
    placings = {
        row.label: Placing(standing, Figure(loss), *more)
        for row, (standing, loss, *more) in zip(rows, found, strict=True)
    }
    values = {name: 0.9 - placing.loss.value for name, placing in placings.items()}
    rankings = {"word-f1": replace(section.ranking, values=values, placings=placings)}
    (text,) = answer(
        replace(section, rows=rows, rankings=rankings, verdict={}, by_site={})
    ).findings
    return text


@pytest.mark.parametrize(
    ("others", "words"),
    [
        ([], "a scores word-f1 0.900 out of 1 at getting the right text, on 36 pages from"),
        ([("behind", 0.1)], "That is 0.100 ahead of b. b is behind."),
        ([("level", 0.0001)], "less than 0.001 ahead of b. b is level: surely less than 0.02"),
        ([("best", 0)], "a and b score the same"),
        ([("best", 0), ("behind", 0.4)], "a and b lead together"),
        ([("undecided", 0.1, 30)], "b is undecided: about 30 more pages would decide."),
        ([("undecided", 0.1, 9), ("undecided", 0.2, 2)], "b and c are undecided: about 2 to 9"),
        ([("behind", 0.1)] * 5, "The other 5 are behind."),
    ],
)
def test_the_answer_says_who_leads_and_where_the_others_stand(section, others, words):
    assert words in finding(section, *others)


def test_a_markdown_run_has_an_answer_and_a_verdict_for_structure(section):
    text, structure = answer(section).findings
    assert f"{FAITHFUL} and {FLAT} lead together" in text
    assert "on 36 pages from 12 sites" in text
    assert "at keeping structure: structure-f1 1.000" in structure
    assert FLAT not in section.rankings["structure-f1"].tied
    assert section.verdict["best Markdown structure"].label == FAITHFUL


@pytest.mark.parametrize("format", ["text", "markdown", "latex"])
def test_the_answer_comes_before_any_table(guide_run, format):
    text = " ".join(pithbench.summarize(guide_run).render(format).split())
    assert text.index("lead together") < text.index("verdict") < text.index("word-precision")


def fits(text):
    lines = text.splitlines()
    return len(lines) <= 48 and max(map(cell_len, lines)) <= 100


def test_the_brief_of_twenty_extractors_has_them_all_on_one_screen(guide_run, tmp_path):
    report = pithbench.summarize(*guides.crowd(guide_run, tmp_path, 5))
    text = replace(report, runs=[guide_run]).brief()
    assert fits(text)
    assert all(row["label"] in text for row in report.rows)
    assert all(name in text for name in ("word-f1", "structure-f1", "block-leak", "determinism"))


@pytest.mark.parametrize("corpora", [1, 2, 4, 30])
def test_the_brief_of_many_corpora_fits_and_starts_with_an_answer(guide_run, corpora):
    report = pithbench.summarize(guide_run)
    text = replace(report, sections=report.sections * corpora).brief()
    assert fits(text)
    assert "lead together" in " ".join(text.split()[:12])
    assert str(guide_run.path) in text


def run_on(tmp_path, records):
    corpus = pages.write_lines(tmp_path / "pages.jsonl", records)
    return pithbench.run(corpus, [FAITHFUL, NOISY], out=tmp_path / "run", repeat=1, jobs=1)


def test_few_sites_one_site_and_none_are_told_apart(tmp_path):
    urls = {"few": "https://s{}.org/", "one": "https://w{}.own.org/", "none": ""}
    records = [
        guides.record(n, id=f"{kind}{n}", url=url.format(n % 3) or None, tags={"kind": kind})
        for kind, url in urls.items()
        for n in range(24)
    ]
    run = run_on(tmp_path, records)
    report = pithbench.summarize(run, by="kind")
    _, few, none, one = json.loads(report.render("json"))["sections"]
    assert [(s["sites"], s["resampled"]) for s in (few, one, none)] == [
        *[(3, "pages"), (1, "pages"), (0, "pages")]
    ]
    assert {row["standing"] for row in report.rows if row["extractor"] == NOISY} == {"behind"}
    assert "about these 3 sites only" in few["answer"]["caveats"][0]
    assert "from one site" in one["answer"]["caveats"][0]
    assert "no addresses" in none["resampling"]

    for unit, standing in {"pages": "behind", "sites": "undecided"}.items():
        asked = pithbench.summarize(run, where={"kind": "few"}, resample=unit)
        assert asked.rows[1]["standing"] == standing
        assert asked.command.endswith(f"--resample {unit}")
    assert "With only 3 sites, no gap can be told from chance" in asked.brief()


def test_drafted_gold_is_counted_and_its_drafters_are_marked(tmp_path):
    states = ["unedited-draft"] * 5 + ["edited-draft"] * 3
    run = run_on(tmp_path, [guides.record(n, tags={"gold": s}) for n, s in enumerate(states)])
    corpora = [replace(run.manifest.corpora[0], drafted_by=[NOISY, "readability"])]
    run = replace(run, manifest=replace(run.manifest, corpora=corpora))
    report = pithbench.summarize(run, by="gold")
    for text in (report.brief(), *map(report.render, ["text", "markdown", "latex", "json"])):
        assert "The gold of 5 of 8 pages is unedited drafts" in text
    assert "5 of these pages is unedited drafts" in report.render("latex", columns=["word-f1"])
    assert f"{NOISY}§" in report.brief()
    assert [row["drafted_gold"] for row in report.rows] == [False, True, False, False, False, True]
    assert "5 of 8 pages is unedited drafts" in pithbench.compare(run).render("markdown")


def test_a_host_of_one_word_names_its_site(tmp_path):
    records = [
        guides.record(n, url=f"http://{host}/{n}") for n, host in enumerate(["wiki", "docs"] * 2)
    ]
    sections = pithbench.summarize(run_on(tmp_path, records), by="site").sections
    assert [section.slice for section in sections[1:]] == [("site", "docs"), ("site", "wiki")]
