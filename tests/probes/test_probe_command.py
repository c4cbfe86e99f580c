import json
import shutil

import pytest

from pithbench import InputError
from pithbench.probes import load_probes, run_probes
from pithbench.probes.catalog import PROBES
from pithbench.tables.formats import FORMATS
from pithbench_corpora import open_corpus
from tests.corpora.helpers import lines, write

LOOSE = "readability,sibling_max_link_density=0.4"


def rows(run, table=0):
    return json.loads(run.render("json"))["probes"][0]["tables"][table]["rows"]


def test_experiments_have_distinct_names():
    names = [experiment.name for probe in PROBES.values() for experiment in probe.experiments]
    assert len(names) == len(set(names))


def test_the_command_finds_a_gate_that_it_was_not_told_of(cli, tmp_path):
    done = cli("probe", "link-density", "-e", LOOSE, "-e", "all-text", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    assert all(text in done.stdout for text in ("0.395", "0.400", "once", "never", "always leaked"))
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert str(tmp_path) in done.stderr
    assert ">0.400<" in (tmp_path / "plots" / "link-density.svg").read_text()

    stored = load_probes(tmp_path)
    assert stored.render("text") == done.stdout
    assert all("0.400" in stored.render(format) for format in FORMATS)
    record = json.loads((tmp_path / "trials/promo/all-text.jsonl").read_text().splitlines()[0])
    assert record["parameters"] == {"length": 126, "link": 18}
    assert record["measured"]["link_density"] == 18 / 126
    assert record["blocks"][-1]["text"] in record["reply"]["text"]


def test_a_hanging_extractor_costs_a_sweep_one_timeout(tmp_path):
    run = run_probes(["nesting"], ["command:sleep 60"], out=tmp_path, timeout=0.2)
    assert [trial.reply.status for trial in run.trials["nesting"]["command:sleep 60"]] == [
        "timeout"
    ]
    assert rows(run)[0]["outcome"] == "always timeout"
    assert [path.name for path in run.save_plots(format="png")] == ["nesting.png"]


def test_an_extractor_without_the_option_or_a_predictor_is_said_to_lack_it(tmp_path):
    run = run_probes(["char-threshold", "predictor"], ["all-text"], out=tmp_path)
    assert "option not taken" in run.render()
    assert "has no predictor" in run.render()
    assert run.save_plots() == []


def test_an_unfinished_run_continues_and_another_is_refused(tmp_path):
    whole = run_probes(["semantic-tags"], ["all-text"], out=tmp_path).render()
    shutil.rmtree(tmp_path / "trials" / "tags-prose")
    with pytest.raises(InputError, match="is incomplete"):
        load_probes(tmp_path)
    assert run_probes(["semantic-tags"], ["all-text"], out=tmp_path).render() == whole
    with pytest.raises(InputError, match="differs in probes"):
        run_probes(["malformed"], ["all-text"], out=tmp_path)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"names": ["nope"]}, "unknown probe 'nope'; choose from furniture"),
        ({"names": ["nesting"], "corpora": ["reported"]}, "only the probes robustness and"),
        ({"timeout": 0}, "timeout is 0"),
        ({"limit": 0}, "limit is 0; give 1 or more"),
        ({"dressing": "plain"}, "unknown dressing"),
        ({"extractors": ["saved:predictions.json"]}, "cannot answer for new pages"),
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, arguments, message):
    with pytest.raises(InputError, match=message):
        run_probes(**arguments, out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_folder_that_holds_something_else_is_left_alone(tmp_path):
    write(tmp_path, {"notes.txt": "mine"})
    with pytest.raises(InputError, match="holds something else"):
        run_probes(out=tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]


@pytest.fixture
def own_corpus(tmp_path):
    """Three fixtures with their gold, and a fourth whose gold is not on the page."""
    pack = {page.id: page for page in open_corpus("fixtures").pages()}
    names = ("semantic-tags", "list-only", "no-article")
    records = [{"id": n, "html": pack[n].read(), "text": pack[n].gold.text} for n in names]
    records.append({"id": "wrong", "html": pack["body-1500"].read(), "text": "other words"})
    return str(write(tmp_path, {"own.jsonl": lines(*records)}) / "own.jsonl")


def test_the_predictor_on_a_corpus(own_corpus, tmp_path):
    run = run_probes(
        ["predictor"], ["readability"], corpora=[own_corpus], out=tmp_path / "out", jobs=1
    )
    assert rows(run, -1) == [
        {
            "extractor": "readability",
            "false negatives": "1/2 (50.0%)",
            "false positives": "1/2 (50.0%)",
            "refused with text": "2/4 (50.0%)",
            "no verdict": 0,
        }
    ]


def test_robustness_on_a_corpus(own_corpus, tmp_path):
    run = run_probes(
        ["robustness"], ["readability"], corpora=[own_corpus], limit=1, out=tmp_path / "out", jobs=1
    )
    found = {row["rewrite"]: row for row in rows(run)}
    assert found["none"]["word-f1"] == 1
    assert [name for name, row in found.items() if row["changed"] == "1/1"] == ["divs", "promo"]
    assert found["promo"]["change"] == pytest.approx(found["promo"]["word-f1"] - 1)
    assert found["promo"]["change"] < 0 == found["end-tags"]["change"]


def test_renewing_replaces_another_request_and_keeps_what_stands(tmp_path):
    trials = "trials/no-article/all-text.jsonl"
    run_probes(["no-article"], ["all-text"], out=tmp_path)
    before = (tmp_path / trials).read_text()
    run_probes(["no-article"], ["all-text", "readability"], out=tmp_path, renew=True)
    assert (tmp_path / trials).read_text() == before  # Even its timings.
    assert not list(tmp_path.glob("outdated*"))

    run_probes(["no-article"], ["all-text"], out=tmp_path, timeout=9, renew=True)
    assert (tmp_path / trials).read_text() != before
