import json
from dataclasses import replace

import pytest
from rich.cells import cell_len

import pithbench
from pithbench.figure import Figure
from pithbench.report.compute.model import PairedTest, Ranking, Sample
from pithbench.report.views.answer import answer
from tests import pages
from tests.report import guides

FAITHFUL, FLAT, NOISY = map(guides.spec, (guides.faithful, guides.flat, guides.noisy))


@pytest.fixture(scope="module")
def section(guide_run):
    return pithbench.summarize(guide_run).sections[0]


def finding(section, values, ps):
    """The answer if extractors a, b, c… had these scores, and a these p against the rest."""
    rows = [replace(section.rows[0], label=name) for name in "abcdef"[: len(values)]]
    tests = [
        PairedTest("a", row.label, Figure(values[0] - value), p)
        for row, value, p in zip(rows[1:], values[1:], ps, strict=True)
    ]
    scores = {row.label: value for row, value in zip(rows, values, strict=True)}
    rankings = {"word-f1": Ranking("word-f1", Sample(90, 40, 40, True), scores, tests)}
    (found,) = answer(replace(section, rows=rows, rankings=rankings)).findings
    return found


@pytest.mark.parametrize(
    ("values", "ps", "words"),
    [
        ([0.9], [], "a scores word-f1 0.900 out of 1 at getting the right text, on 90 pages from"),
        ([0.9, 0.8], [0.002], "0.100 ahead of b, a gap that is unlikely to be chance (p = 0.002)."),
        ([0.9, 0.8999], [0.4], "less than 0.001 ahead of b, a gap that could be chance"),
        ([0.9, 0.9], [1], "a and b score the same"),
        ([0.9, 0.9, 0.5], [1, 0.0001], "a and b lead together"),
        ([0.9, 0.9, 0.5], [1, 0.0001], "0.400 ahead of c, a gap that is unlikely to be chance"),
        ([0.9, 0.8, 0.7], [0.01, 0.2], "(p = 0.010). But the gap to c could be."),
        ([0.9, 0.8, 0.7, 0.2], [0.3, 0.2, 0.01], "So could the gap to c. d is clearly behind."),
        ([0.9, *[0.8] * 5], [0.3] * 5, "So could the gaps to c, d and 2 more."),
        ([0.9, *[0.8] * 5], [0.01] * 5, "The other 4 are clearly behind."),
    ],
)
def test_the_answer_says_who_leads_and_whether_that_could_be_chance(section, values, ps, words):
    assert words in finding(section, values, ps)


def test_a_markdown_run_has_an_answer_and_a_verdict_for_structure(section):
    text, structure = answer(section).findings
    assert f"{FAITHFUL} and {FLAT} lead together" in text
    assert "on 36 pages from 12 sites" in text
    assert "at keeping structure: structure-f1 1.000" in structure
    assert FLAT not in section.rankings["structure-f1"].tied
    assert section.verdict["best Markdown structure"] == FAITHFUL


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
        *[(3, "sites"), (1, "pages"), (0, "pages")]
    ]
    assert [s["tests"][0]["p"] < 0.05 for s in (few, one, none)] == [False, True, True]
    assert "With 3 sites and 2 extractors, no gap can be told" in few["answer"]["caveats"][0]
    assert "from one site" in one["answer"]["caveats"][0]
    assert "no addresses" in none["resampling"]

    by_page = pithbench.summarize(run, where={"kind": "few"}, resample="pages")
    assert by_page.sections[0].tests[0].p < 0.05
    assert by_page.command.endswith("--resample pages")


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
