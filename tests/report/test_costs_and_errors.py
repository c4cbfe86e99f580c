import json

import pithbench
from tests import pages
from tests.adapters.test_llm import completion, server  # noqa: F401
from tests.report import guides


def run(tmp_path, specs, **options):
    corpus = pages.write_lines(tmp_path / "guides.jsonl", map(guides.record, range(3)))
    return pithbench.run(corpus, specs, out=tmp_path / "run", repeat=1, jobs=1, **options)


def test_a_server_is_timed_by_the_clock_and_its_tokens_are_shown(tmp_path, server):  # noqa: F811
    server.answers = [completion("Part 0 of story")] * 3
    report = pithbench.summarize(run(tmp_path, [server.spec]))
    metrics, (row,) = report.rows[0]["metrics"], report.sections[0].rows
    assert (metrics["prompt-tokens"]["value"], metrics["completion-tokens"]["value"]) == (70, 9)
    assert row.time.mean == metrics["wall-ms"]["value"]
    for text in (report.brief(), *map(report.render, ["text", "markdown", "csv", "latex"])):
        assert all(name in text for name in ("cpu-ms", "wall-ms", "prompt-tokens"))


def test_an_error_in_metadata_is_shown_with_its_page_and_cause(tmp_path):
    specs = list(map(guides.spec, (guides.titled, guides.badly_titled)))
    stored = run(tmp_path, specs, metrics=["title-accuracy"])
    report = pithbench.summarize(stored)
    assert [(row["metadata_errors"], row["failed"]) for row in report.rows] == [(0, 0), (1, 0)]
    assert "| metadata error on 1 | p1 (first: " in report.render("markdown")
    assert "New errors in metadata: p1." in str(pithbench.compare(stored))


def test_determinism_counts_only_the_pages_that_were_repeated(tmp_path):
    corpus = pages.write_lines(tmp_path / "guides.jsonl", map(guides.record, range(110)))
    report = pithbench.summarize(pithbench.run(corpus, "all-text", out=tmp_path / "run", jobs=1))
    figure = report.rows[0]["metrics"]["determinism"]
    assert figure["count"] == figure["total"] == figure["pages"] == 30
    assert "determinism checked on 30 pages, cost on 110 pages" in report.brief()


def test_a_failure_on_every_page_is_said_first_with_its_cause(tmp_path):
    refused = guides.spec(guides.refused)
    stored = run(tmp_path, [guides.spec(guides.flat), refused])
    report = pithbench.summarize(stored)
    for text in (report.brief(), str(report), report.render("markdown")):
        text = " ".join(text.split())
        assert f"{refused} failed on every page: PermissionError: 401: the key has expired." in text
        assert text.index("failed on every") < text.index("--retry-failed") < text.index("leads")

    (tmp_path / "alone").mkdir()
    alone = pithbench.summarize(run(tmp_path / "alone", [refused]))
    assert (alone.rows[0]["standing"], alone.rows[0]["rank"]) == (None, None)


def test_an_extractor_without_metadata_shows_a_dash(tmp_path):
    specs = [guides.spec(guides.titled), guides.spec(guides.flat), "all-text"]
    report = pithbench.summarize(run(tmp_path, specs, metrics=["title-accuracy"]))
    (table,) = json.loads(report.render("json", tables=["metadata"]))["tables"]
    assert [line[1] for line in table["rows"]] == ["1.000 (1.000–1.000)", None, None]
    offered = [row["metrics"]["title-accuracy"].get("offered") for row in report.rows]
    assert offered == [None, False, False]
