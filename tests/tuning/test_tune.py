import json

import pytest

import pithbench
from pithbench.tuning.grid import parse_grid
from pithbench_adapters import AdapterError
from tests.tuning.words import WORDS

FIRST_WORDS = "python:tests.tuning.words:first_words"


def corpus(folder, gold_words=lambda site: 4, sites=9, **tags):
    records = (
        {"id": f"{site}-{page}", "url": f"https://www.site{site}.org/{page}", "tags": tags}
        | {"html": f"<p>{' '.join(WORDS)}", "text": " ".join(WORDS[: gold_words(site)])}
        for site in range(sites)
        for page in range(2)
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
    assert "On 6 pages of 3 sites that did not choose it" in again.stdout
    assert stored
    assert stored == {path: path.stat().st_mtime_ns for path in stored}


def test_held_out_sites_have_no_say(tmp_path):
    grid = {"count": [4, 8]}
    first = pithbench.tune(corpus(tmp_path), FIRST_WORDS, grid)
    held_out = {site for site in range(9) if first.split.held_out[2 * site]}
    assert all(first.split.held_out[2 * site + 1] for site in held_out)

    changed = corpus(tmp_path, lambda site: 8 if site in held_out else 4)
    second = pithbench.tune(changed, FIRST_WORDS, grid)
    assert second.points == first.points
    assert second.held_out.value == pytest.approx(2 * 4 / (4 + 8))


def test_an_option_that_gains_nothing_is_not_recommended(tmp_path):
    found = pithbench.tune(corpus(tmp_path, sites=1), FIRST_WORDS, {"upper": [True]})
    assert found.best == FIRST_WORDS
    assert "split one by one" in found.render()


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
