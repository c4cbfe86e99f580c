"""Runs whose gold comes from site rules."""

import pytest
from distributed import LocalCluster

import pithbench
from pithbench import InputError
from pithbench.provenance.reproduction import reproduce
from tests import pages
from tests.pages import spec

RULES = '# For the team only\n["a.org/home/news"]\nkeep = ["article"]\n'
LEAKY = spec(pages.leaky)


class Listener(pithbench.Observer):
    said = ""

    def notify(self, message):
        self.said += message


@pytest.fixture
def corpus(tmp_path):
    url = "https://www.a.org/home/news/1"
    records = [
        pages.record(0, url=url, text=None),
        pages.record(1, url=url, text=None, html="<main>A new template</main>"),
        pages.record(2, url="https://b.org/", text=None),
        pages.record(3, url=url, text=pages.MENU),
    ]
    (tmp_path / "rules.toml").write_text(RULES)
    return pages.write_lines(tmp_path / "pages.jsonl", records)


def scores(run):
    return list(run.scores(run.manifest.corpora[0], run.manifest.extractors[0]))


def test_a_stored_run_gets_gold_from_rules_and_keeps_them(tmp_path, corpus):
    file = tmp_path / "rules.toml"
    plain = pithbench.run(corpus, LEAKY, out=tmp_path / "run", repeat=1)
    run = pithbench.rescore(plain.path, rules=file)
    found = scores(run)
    gold, menu = len(" ".join(pages.story(0)).split()), len(pages.MENU.split())

    assert [score.get("rule") for score in found] == ["confirmed", "unmatched", "none", None]
    assert [score["counts"].get("word") for score in found] == [
        [gold, gold + menu, gold],
        None,
        None,
        [menu, gold + menu, menu],
    ]
    assert run.manifest.corpora[0].fingerprint != plain.manifest.corpora[0].fingerprint
    assert f"--rules {file}" in run.manifest.command

    file.write_text(RULES + "confirmed = false")
    listener = Listener()
    assert scores(pithbench.rescore(run.path, observer=listener)) == found
    assert "the run keeps its own copy" in listener.said
    again = pithbench.run(corpus, LEAKY, out=run.path, repeat=1, rules=file)
    assert scores(again)[0]["rule"] == "unconfirmed"
    assert again.manifest.corpora[0].fingerprint == run.manifest.corpora[0].fingerprint


def test_a_baseline_is_reproduced_without_the_file_and_on_a_cluster(tmp_path, corpus):
    file = tmp_path / "rules.toml"
    options = {"n_workers": 1, "processes": False, "protocol": "tcp", "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster:
        address = cluster.scheduler_address
        run = pithbench.run(corpus, LEAKY, repeat=1, rules=file, scheduler=address)
    baseline = pithbench.save_baseline(run, tmp_path / "baseline")
    file.unlink()
    again = reproduce(baseline.path, out=tmp_path / "again", yes=True)

    assert (again.identical, again.set_up) == (True, [])
    assert scores(again.new) == scores(run)
    assert scores(run)[0]["rule"] == "confirmed"
    assert "team" not in baseline.manifest.rules


@pytest.mark.parametrize(
    ("text", "message"),
    [(RULES.replace("article", "p >"), r"a\.org/home/news has a bad"), ("", "holds no rules")],
)
def test_bad_rules_are_refused_before_anything_is_written(tmp_path, corpus, text, message):
    (file := tmp_path / "rules.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        pithbench.run(corpus, LEAKY, out=tmp_path / "run", rules=file)
    assert not (tmp_path / "run").exists()
