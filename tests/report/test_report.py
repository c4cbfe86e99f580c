import csv
import io
import json
import shutil
from dataclasses import replace

import pytest

import pithbench
from pithbench import InputError
from tests import pages
from tests.pages import spec
from tests.report.guides import with_handshake

PERFECT, LEAKY, SHORT, NEARLY = map(
    spec, (pages.perfect, pages.leaky, pages.truncating, pages.cuts_one)
)


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    records = [pages.record(n, tags={"type": "forum" if n < 4 else "news"}) for n in range(16)]
    return pages.write_lines(tmp_path_factory.mktemp("report") / "pages.jsonl", records)


@pytest.fixture(scope="module")
def run(corpus):
    specs = [SHORT, LEAKY, NEARLY, PERFECT]
    return pithbench.run(corpus, specs, out=corpus.parent / "run", repeat=1)


def test_extractors_are_ranked_and_a_gap_that_could_be_chance_is_no_tie(run):
    rows = pithbench.summarize(run).rows
    assert [(row["extractor"], row["rank"], row["tied_with_best"]) for row in rows] == [
        (PERFECT, 1, True),
        (NEARLY, 2, False),
        (LEAKY, 3, False),
        (SHORT, 4, False),
    ]


def test_every_quality_figure_has_an_interval_and_a_signature(run):
    fingerprint = run.manifest.corpora[0].fingerprint
    for row in pithbench.summarize(run).rows:
        assert row["metrics"].pop("cpu-ms")["value"] > 0
        assert row["metrics"].pop("wall-ms")["value"] > 0
        for name, figure in row["metrics"].items():
            assert figure["low"] <= figure["value"] <= figure["high"]
            assert figure["signature"].startswith(f"{name}|v")
            assert figure["signature"].endswith(fingerprint)


def test_leaks_and_losses_are_counted_and_placed(run):
    rows = {row["extractor"]: row for row in pithbench.summarize(run).rows}
    leak, recall = rows[LEAKY]["metrics"]["block-leak"], rows[SHORT]["metrics"]["block-recall"]
    assert (leak["count"], leak["total"], leak["kind"]) == (16, 16, "real")
    assert rows[LEAKY]["leaks_by_place"] == {"navigation": 16}
    assert recall["total"] == 80
    assert recall["total"] - recall["count"] == sum(rows[SHORT]["losses_by_place"].values()) > 0


def test_the_verdict_follows_the_data(corpus, tmp_path):
    run = pithbench.run(corpus, [SHORT, LEAKY, "all-text"], out=tmp_path / "run", repeat=1)
    assert json.loads(pithbench.summarize(run).render("json"))["sections"][0]["verdict"] == {
        "most accurate": LEAKY,
        "cleanest": SHORT,
        "most complete": LEAKY,
        "fastest not measurably worse": LEAKY,
    }


def test_slices_have_their_own_pages_and_figures(run):
    rows = [r for r in pithbench.summarize(run, by="type").rows if r["extractor"] == NEARLY]
    assert [(row["slice"], row["pages"]) for row in rows] == [
        (None, 16),
        ({"type": "forum"}, 4),
        ({"type": "news"}, 12),
    ]
    assert [row["metrics"]["word-f1"]["value"] == 1 for row in rows] == [False, False, True]
    narrowed = pithbench.summarize(run, where={"type": "forum"}).rows
    assert {row["pages"] for row in narrowed} == {4}
    assert pithbench.summarize(run, where={"id": ["p1", "p2"]}).rows[0]["pages"] == 2
    with pytest.raises(InputError, match=r"no page has the tag site; use one of type=forum\|news"):
        pithbench.summarize(run, by="site")


def test_agreement_counts_the_pages_with_the_same_text(run):
    same = {
        (a.first, a.second): a.same_text for a in pithbench.summarize(run).sections[0].agreement
    }
    assert (same[PERFECT, NEARLY], same[NEARLY, SHORT], same[PERFECT, LEAKY]) == (15, 1, 0)


def test_without_gold_there_is_agreement_and_no_accuracy(tmp_path):
    corpus = pages.write_folder(tmp_path / "pages", gold=False)
    report = pithbench.summarize(pithbench.run(corpus, [PERFECT, NEARLY], out=tmp_path / "run"))

    document = json.loads(report.render("json"))
    assert [set(row["metrics"]) for row in document["rows"]] == [
        {"determinism", "cpu-ms", "wall-ms"}
    ] * 2
    assert [entry["page"] for entry in document["sections"][0]["disputed"]] == ["p3"]
    assert document["sections"][0]["verdict"] == {}
    assert "Agreement is not accuracy" in str(report)
    assert "f1" not in str(report).replace(report.sections[0].corpus.fingerprint, "")


def test_runs_of_one_corpus_share_a_table_and_others_are_refused(run, corpus, tmp_path):
    again = pithbench.run(corpus, PERFECT, out=tmp_path / "again", repeat=1)
    (section,) = pithbench.summarize(run, again).sections
    assert len({row.label for row in section.rows}) == 5

    fewer = pithbench.run(corpus, PERFECT, out=tmp_path / "fewer", repeat=1, limit=15)
    with pytest.raises(InputError, match=r"1 page missing \(p15\)"):
        pithbench.summarize(run, fewer)


@pytest.mark.parametrize("format", ["markdown", "csv", "json", "latex"])
def test_an_export_says_how_it_was_made_and_is_the_same_every_time(run, format, cli):
    text = pithbench.summarize(run).render(format)
    assert run.manifest.corpora[0].fingerprint in text
    assert "pithbench run" in text
    assert cli("report", run.path, "--format", format).stdout == text


def test_csv_and_json_hold_the_same_figures(run):
    report = pithbench.summarize(run)
    lines = list(csv.DictReader(io.StringIO(report.render("csv"))))
    found = {(line["extractor"], line["metric"]): float(line["value"]) for line in lines}
    for row in report.rows:
        for name, figure in row["metrics"].items():
            assert found[row["extractor"], name] == figure["value"]


def test_page_scores_average_to_the_headline(run, tmp_path):
    report = pithbench.summarize(run)
    (path,) = report.write("pages", tmp_path / "pages.csv")
    lines = [line for line in csv.DictReader(path.open()) if line["extractor"] == NEARLY]
    mean = sum(float(line["word-f1"]) for line in lines) / 16
    assert mean == pytest.approx(report.rows[1]["metrics"]["word-f1"]["value"])


@pytest.mark.parametrize("layout", ["aeb", "wcxb"])
def test_exported_predictions_are_the_outputs(run, tmp_path, layout):
    predictions = json.loads(pithbench.summarize(run).write(layout, tmp_path)[0].read_text())
    text = "\n".join(pages.story(2))
    assert len(predictions) == 16
    assert predictions["p2"] == ({"articleBody": text} if layout == "aeb" else text)


def test_a_report_never_overwrites_its_run(run):
    with pytest.raises(InputError, match="part of the run"):
        pithbench.summarize(run).write("json", run.path / "manifest.json")


@pytest.mark.parametrize("format", ["pages", "csv", "html", "svg", "aeb"])
def test_a_report_never_overwrites_its_corpus(run, corpus, format):
    before = corpus.read_bytes()
    with pytest.raises(InputError, match=corpus.name):
        pithbench.summarize(run).write(format, corpus)
    assert corpus.read_bytes() == before


def test_a_report_that_fails_halfway_leaves_the_earlier_files(run, tmp_path):
    copy = replace(run, path=shutil.copytree(run.path, tmp_path / "run"))
    report, out = pithbench.summarize(copy), tmp_path / "out"
    written = report.write("aeb", out)
    for path in written:
        path.write_text("earlier")
    last = report.sections[0].rows[-1].column
    copy.log_file(last.corpus, last.extractor, 0).write_text("")
    with pytest.raises(InputError):
        report.write("aeb", out)
    assert [path.read_text() for path in out.iterdir()] == ["earlier"] * 4


def test_a_run_within_its_corpus_can_have_its_report_written_twice(tmp_path):
    corpus = pages.write_folder(tmp_path / "pages")
    run = pithbench.run(corpus, PERFECT, out=corpus / "run", repeat=1)
    for _ in range(2):
        assert pithbench.summarize(run).write("markdown", run.path / "report.md")[0].is_file()


def test_versions_are_ordered_as_versions(corpus, tmp_path):
    run = pithbench.run(corpus, PERFECT, out=tmp_path / "run", repeat=1, limit=1)
    runs = []
    for version in ("1.10.0", "1.9.0", "2.0.0rc1"):
        copy = replace(run, path=shutil.copytree(run.path, tmp_path / version))
        runs.append(with_handshake(copy, PERFECT, version=version))
    report = pithbench.summarize(*runs)
    assert [row["version"] for row in report.rows] == ["1.9.0", "1.10.0", "2.0.0rc1"]
    assert "history of" in str(report)
