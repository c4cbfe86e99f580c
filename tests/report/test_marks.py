import csv
import io
from dataclasses import replace
from pathlib import Path

import pytest

import pithbench
from tests.report import guides

FAITHFUL, FLAT, NOISY = map(guides.spec, (guides.faithful, guides.flat, guides.noisy))
KINDS = ("code-recall", "heading-recall", "structure-f1")


@pytest.fixture(scope="module")
def tuned(guide_run):
    name = guide_run.manifest.corpora[0].name
    run = guides.with_handshake(guide_run, NOISY, cross_validated_on=[name])
    return guides.with_handshake(
        run, FAITHFUL, developed_on=[name], unseen={name: "split=kept-aside"}
    )


def lines(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_a_row_developed_here_takes_no_rank_no_verdict_and_no_standing(tuned):
    report = pithbench.summarize(tuned)
    (section,) = report.sections
    assert [(r["rank"], r["tied_with_best"]) for r in report.rows[:2]] == [(None, False), (1, True)]
    assert report.rows[0]["standing"] is None
    assert FAITHFUL not in {choice.label for choice in section.verdict.values()}
    for ranking in section.rankings.values():
        assert set(ranking.placings) == {FLAT, NOISY, "all-text"}
    assert "For unseen pages: --where split=kept-aside" in report.render("markdown")


def test_where_all_were_developed_here_nobody_leads(guide_run):
    run, name = guide_run, guide_run.manifest.corpora[0].name
    for record in guide_run.manifest.extractors:
        run = guides.with_handshake(run, record.spec, developed_on=[name])
    report = pithbench.summarize(run)
    assert report.sections[0].verdict == {}
    for text in (report.brief(), str(report)):
        assert ("No extractor can be ranked" in text, "*" in text) == (True, False)


def test_pages_that_were_kept_aside_count_as_unseen(tuned):
    rows = [r for r in pithbench.summarize(tuned, by="split").rows if r["extractor"] == FAITHFUL]
    assert [(row["slice"], row["developed_on_corpus"], row["rank"]) for row in rows] == [
        (None, True, None),
        ({"split": "kept-aside"}, False, 1),
        ({"split": "tuning"}, True, None),
    ]
    assert "†" not in str(pithbench.summarize(tuned, where={"Split": "KEPT-ASIDE"}))


@pytest.mark.parametrize("format", ["markdown", "latex"])
def test_no_line_of_figures_lacks_its_mark(tuned, format):
    text = pithbench.summarize(tuned).render(format).replace(r"\allowbreak{}", "")
    rows = [line for line in text.split("\n") if line.startswith("|") or line.endswith(r"\\")]
    for name, mark in ((FAITHFUL, "†"), (NOISY, "‡")):
        assert (
            sum(row.count(name) for row in rows) == sum(row.count(name + mark) for row in rows) > 5
        )


def test_a_model_is_marked_on_its_training_pages_under_any_corpus_name(guide_run):
    page = next(guide_run.pages(guide_run.manifest.corpora[0]))
    run = guides.with_handshake(guide_run, FAITHFUL, trained_pages=[page["sha256"][:12]])
    rows = [r for r in pithbench.summarize(run, by="split").rows if r["extractor"] == FAITHFUL]
    assert [row["developed_on_corpus"] for row in rows] == [True, True, False]


def test_a_model_is_marked_on_a_training_page_whose_bytes_have_changed(guide_run):
    page = next(guide_run.pages(guide_run.manifest.corpora[0]))
    trained = {"trained_pages": ["0" * 12], "trained_addresses": [page["canonical"]]}
    rows = pithbench.summarize(guides.with_handshake(guide_run, FAITHFUL, **trained)).rows
    assert [row["extractor"] for row in rows if row["developed_on_corpus"]] == [FAITHFUL]


def test_to_reproduce_pins_the_versions_that_ran(guide_run):
    first, *_ = guide_run.manifest.extractors
    record = replace(first, spec="justext,x=a b", handshake=replace(first.handshake, version="3.0"))
    command = "pithbench run aeb -e 'justext,x=a b'"
    extractors = [record, *guide_run.manifest.extractors[1:]]
    manifest = replace(guide_run.manifest, command=command, extractors=extractors)
    report = pithbench.summarize(replace(guide_run, manifest=manifest))
    assert report.command.startswith("pithbench run aeb -e 'justext@3.0,x=a b' --out run-1\n")
    assert "'justext@3.0,x=a b'" in str(report)


def test_data_formats_carry_the_marks(tuned, tmp_path):
    report = pithbench.summarize(tuned)
    figures = lines(report.render("csv"))
    assert {r["extractor"] for r in figures if r["developed_on_corpus"] == "1"} == {FAITHFUL}
    assert {r["extractor"] for r in figures if r["cross_validated"] == "1"} == {NOISY}
    scores = lines(report.write("pages", tmp_path / "pages.csv")[0].read_text())
    seen = {(r["extractor"], r["tag:split"]) for r in scores if r["developed_on_page"] == "1"}
    assert seen == {(FAITHFUL, "tuning")}


def test_structure_has_intervals_and_page_counts_in_every_slice_and_format(guide_run):
    report = pithbench.summarize(guide_run, by="split")
    for row in (row for row in report.rows if row["extractor"] in (FAITHFUL, FLAT)):
        figures = [row["metrics"][name] for name in KINDS]
        assert [f["pages"] for f in figures] == [row["pages"] // 2, row["pages"], row["pages"]]
        assert {f[end] for f in figures for end in ("value", "low", "high")} == {
            row["extractor"] == FAITHFUL
        }
    for format in ("text", "markdown", "latex"):
        assert all(f"code-recall ({n} pages)" in report.render(format) for n in (18, 6, 12))
    counts = {r["metric_pages"] for r in lines(report.render("csv")) if r["metric"] == KINDS[0]}
    assert counts == {"18", "6", "12"}


def test_reports_say_where_markdown_came_from(guide_run):
    run = guides.with_handshake(guide_run, FLAT, markdown_from="html")
    report = pithbench.summarize(run)
    origins = {row["extractor"]: row["markdown_from"] for row in report.rows}
    assert (origins[FAITHFUL], origins[FLAT]) == ("own", "html")
    assert "its HTML" in report.brief()
    for text in (str(report), report.render("markdown"), report.render("latex")):
        text = text.replace(r"\allowbreak{}", "")
        assert f"through the shared converter: {FLAT}" in " ".join(text.split())


def test_text_and_markdown_runs_are_never_silently_mixed(guide_run, tmp_path):
    corpus = guide_run.path.parent / "guides.jsonl"
    text_run = pithbench.run(corpus, FLAT, out=tmp_path / "text", repeat=1, jobs=1)
    report = pithbench.summarize(text_run, guide_run)
    assert {f"{FLAT} [text]", f"{FLAT} [markdown]"} < {row["label"] for row in report.rows}
    assert "Text runs and Markdown runs are mixed" in report.render("markdown")
    assert f"{FLAT} [text]" not in report.sections[0].rankings["structure-f1"].values

    comparison = pithbench.compare(f"{guide_run.path}:{FAITHFUL}", text_run)
    assert "structure went unchecked, as the base is a Markdown" in str(comparison)


def test_a_run_of_the_first_format_says_how_it_was_resampled():
    old = Path(__file__).parents[1] / "runs/data/v1/run"
    report = pithbench.summarize(old)
    assert "resampling pages, as this run was stored before sites" in report.render("markdown")
    assert report.command.endswith("--resample pages")
