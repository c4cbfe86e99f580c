import json

import pytest

import pithbench
from pithbench.tuning.grid import parse_grid
from pithbench_adapters import AdapterError
from tests.tuning.words import WORDS

FIRST_WORDS = "python:tests.tuning.words:first_words"


def corpus(folder, gold_words=lambda site, page: 4, sites=3, pages=6, **tags):
    records = (
        {"id": f"{site}-{page}", "url": f"https://www.site{site}.org/{page}", "tags": tags}
        | {
            "html": f"<p id={site}-{page}>{' '.join(WORDS)}",
            "text": " ".join(WORDS[: gold_words(site, page)]),
        }
        for site in range(sites)
        for page in range(pages)
    )
    path = folder / "pages.jsonl"
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def test_the_command_prints_the_best_spec_and_resumes(tmp_path, cli):
    command = ["tune", corpus(tmp_path), "-e", FIRST_WORDS, "--out", tmp_path / "runs"]
    found = json.loads(cli(*command, "--grid", "count=4,8", "--format", "json").stdout)
    assert found["best"] == f"{FIRST_WORDS},count=4"
    assert found["held_out"] == {"value": 1, "low": 1, "high": 1, "pages": 6, "sites": 3}
    assert found["gain"]["value"] == pytest.approx(1 - 2 / 5)

    stored = {path: path.stat().st_mtime_ns for path in tmp_path.glob("runs/*/outputs/*/*")}
    again = cli(*command, "--grid", "count=4,8")
    assert again.stdout.startswith("Use these options")
    assert "On 6 pages of 3 sites that did not choose it" in again.stdout
    assert stored
    assert stored == {path: path.stat().st_mtime_ns for path in stored}


@pytest.mark.parametrize(("sites", "pages", "by_site"), [(3, 6, False), (21, 2, True)])
def test_a_choice_that_loses_on_the_held_out_pages_is_not_recommended(
    tmp_path, sites, pages, by_site
):
    spec, grid = f"{FIRST_WORDS},count=8", {"count": [4]}
    first = pithbench.tune(corpus(tmp_path, sites=sites, pages=pages), spec, grid, jobs=1)
    held_out = first.split.held_out.reshape(sites, pages)
    assert set(held_out.sum(axis=1)) == ({0, pages} if by_site else {pages // 3})
    assert first.best == f"{FIRST_WORDS},count=4"

    changed = corpus(tmp_path, lambda site, page: 8 if held_out[site, page] else 4, sites, pages)
    second = pithbench.tune(changed, spec, grid, jobs=1)
    assert second.points == first.points
    assert (second.best, second.challenge.result) == (spec, "behind")
    assert (second.held_out.value, second.gain.value) == (1, 0)


def test_too_few_held_out_pages_recommend_nothing(tmp_path):
    found = pithbench.tune(corpus(tmp_path), FIRST_WORDS, {"count": [4]}, sample=9, jobs=1)
    assert (found.best, found.candidate) == (FIRST_WORDS, f"{FIRST_WORDS},count=4")
    assert "About 3 more held-out pages would decide" in found.render()


def test_a_changed_helper_module_is_run_again(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(
        "def run(html, count=1):\n    import helper\n    return ' '.join(helper.WORDS[:count])"
    )
    values = []
    for words in (WORDS, ["other"]):
        (tmp_path / "helper.py").write_text(f"WORDS = {words}")
        found = pithbench.tune(corpus(tmp_path), "python:mine:run", {"count": [4]}, jobs=1)
        values.append(found.points[0].value)
    assert values == [1, 0]


def test_a_failure_is_not_kept_for_the_next_search(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(
        "import os\ndef run(html, count=1):\n    return os.environ['GIVEN_TEXT']"
    )
    arguments = corpus(tmp_path), "python:mine:run", {"count": [4]}
    assert pithbench.tune(*arguments, jobs=1).points[0].failed == 12
    monkeypatch.setenv("GIVEN_TEXT", " ".join(WORDS[:4]))
    point = pithbench.tune(*arguments, jobs=1).points[0]
    assert (point.failed, point.value) == (0, 1)


def test_kept_aside_pages_never_choose(tmp_path):
    with pytest.raises(pithbench.InputError, match="not kept aside"):
        pithbench.tune(corpus(tmp_path, split="kept-aside"), FIRST_WORDS, {"count": [2]})


def test_a_grid_is_typed_like_a_spec():
    grid = parse_grid(["a-b=TRUE, false,", 'c=["x,]","y"],[],de', "a_b=null"])
    assert grid == {"a_b": [True, False, None], "c": [["x,]", "y"], [], "de"]}


@pytest.mark.parametrize(
    ("spec", "axes", "message"),
    [
        ("readability", [f"o{n}=1,2,3" for n in range(20)], "3486784401 points"),
        ("readability", ["char_threshold"], "OPTION=V1,V2"),
        ("readability", ["char_treshold=1"], "did you mean 'char_threshold'"),
        ("command:cat", ["a=1"], "takes no options"),
    ],
)
def test_a_bad_grid_is_refused_before_any_run(tmp_path, spec, axes, message):
    with pytest.raises((pithbench.InputError, AdapterError), match=message):
        pithbench.tune("fixtures", spec, parse_grid(axes), out=tmp_path / "runs")
    assert not (tmp_path / "runs").exists()


def test_a_file_is_refused_as_the_folder_for_the_runs(tmp_path):
    pages = corpus(tmp_path)
    with pytest.raises(pithbench.InputError, match=r"pages\.jsonl is a file; name a new or empty"):
        pithbench.tune(pages, FIRST_WORDS, {"count": [4]}, out=pages)
