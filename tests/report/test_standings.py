import csv
import io
import json
from dataclasses import replace

import pytest

import pithbench
from pithbench import InputError
from tests import pages

WORDS = [f"word{number}" for number in range(200)]
SITES = ["docs.alpha.org"] * 60 + ["www.beta.org"] * 56 + ["gamma.org"] * 4
# How many of its last words each extractor drops, by the page's number.
DROPS = {
    "leader": lambda number: 60 * (SITES[number] == "gamma.org"),
    "near": lambda number: 60 * (SITES[number] == "gamma.org") + 1,
    "weak": lambda number: 55 * (SITES[number] != "gamma.org"),
}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder, text = tmp_path_factory.mktemp("standings"), " ".join(WORDS)
    records = [
        {"id": f"p{n}", "url": f"https://{host}/{n}", "html": f"<p>{text}</p>", "text": text}
        for n, host in enumerate(SITES)
    ]
    for name, drop in DROPS.items():
        texts = {f"p{n}": " ".join(WORDS[: len(WORDS) - drop(n)]) for n in range(len(SITES))}
        (folder / f"{name}.json").write_text(json.dumps(texts))
    corpus = pages.write_lines(folder / "pages.jsonl", records)
    specs = [f"saved:{folder / name}.json" for name in DROPS]
    run = pithbench.run(corpus, specs, out=folder / "run", repeat=1, jobs=1)
    named = [replace(e, spec=name) for e, name in zip(run.manifest.extractors, DROPS, strict=True)]
    return replace(run, manifest=replace(run.manifest, extractors=named))


def standings(report):
    return [row["standing"] for row in report.rows if not row["slice"]]


def test_on_three_sites_a_small_loss_is_level_and_a_large_one_behind(run):
    report = pithbench.summarize(run)
    assert standings(report) == ["best", "level", "behind"]
    assert [row["tied_with_best"] for row in report.rows] == [True, True, False]
    lines = list(csv.DictReader(io.StringIO(report.render("csv"))))
    assert {line["provisional"] for line in lines} == {"0"}
    assert {(line["extractor"], line["standing"]) for line in lines} == {
        *zip(DROPS, standings(report), strict=True)
    }


def test_the_margin_decides_what_is_level(run, cli):
    narrow = pithbench.summarize(run, margin=0.001)
    assert standings(narrow) == ["best", "undecided", "behind"]
    assert narrow.rows[1]["more_to_decide"] > 0
    assert all("2?" in text for text in (narrow.brief(), str(narrow), narrow.render("latex")))
    assert narrow.command.endswith("--margin 0.001")
    wide = json.loads(cli("report", run.path, "--margin", "0.3", "--format", "json").stdout)
    assert [row["standing"] for row in wide["rows"]] == ["best", "level", "level"]


@pytest.mark.parametrize("margin", [-0.1, 2, float("nan")])
def test_a_margin_off_the_scale_is_refused(run, margin):
    with pytest.raises(InputError, match="from 0 to below 1"):
        pithbench.summarize(run, margin=margin)


def test_a_site_on_which_the_leader_does_much_worse_is_named(run):
    text = " ".join(pithbench.summarize(run).brief().split())
    assert "leader does much worse on gamma.org (0.824, against 1.000 for weak)." in text


def test_site_is_a_tag_of_every_page_with_an_address(run):
    rows = [row for row in pithbench.summarize(run, by="Site").rows if row["extractor"] == "leader"]
    assert [(*row["slice"].values(), row["pages"]) for row in rows[1:]] == [
        *[("alpha.org", 60), ("beta.org", 56), ("gamma.org", 4)]
    ]
    assert pithbench.summarize(run, where={"site": "gamma.org"}).rows[0]["extractor"] == "weak"


def test_only_a_level_extractor_is_recommended_for_its_speed(run, monkeypatch):
    times = {"leader": 9.0, "near": 3.0, "weak": 1.0}
    timing = pithbench.report.compute.model.Timing
    time = property(lambda row: timing(*[times[row.label]] * 3))
    monkeypatch.setattr(pithbench.report.compute.model.Row, "time", time)
    for margin, fastest in {0.02: "near", 0.001: "leader"}.items():
        (section,) = json.loads(pithbench.summarize(run, margin=margin).render("json"))["sections"]
        assert section["verdict"]["fastest not measurably worse"] == fastest
        assert ("take near: 3.0 times" in section["answer"]["findings"][0]) == (fastest == "near")
