"""Drops that a test of the mean over all sites cannot see."""

import json

import pytest

import pithbench
from pithbench import Gate
from tests import pages
from tests.comparison.crawls import prose

SITES, LARGE = 24, 14


def words(page):
    return prose(page, 100).split()


@pytest.fixture(scope="module")
def compare(tmp_path_factory):
    """One large site and many of one page. Each extractor is a file of saved outputs."""
    folder = tmp_path_factory.mktemp("hidden")
    sites = {f"big-{n}": "big" for n in range(LARGE)} | {f"s{n}": f"s{n}" for n in range(SITES)}
    records = [
        {"id": page, "url": f"https://{site}.org/{page}", "html": page, "text": prose(page, 100)}
        for page, site in sites.items()
    ]
    records.append({"id": "marked", "html": "x", "with": [words("marked")[-1]]})
    records.append({"id": "unwanted", "html": "y", "without": ["Log in"]})
    kept = {
        "whole": lambda page: 100,
        "site": lambda page: 93 if "big" in page else 100,
        "marked": lambda page: 90 if page == "marked" else 100,
        "unwanted": lambda page: 0 if page == "unwanted" else 100,
    }
    for name, count in kept.items():
        texts = {r["id"]: " ".join(words(r["id"])[: count(r["id"])]) for r in records}
        (folder / f"{name}.json").write_text(json.dumps(texts))
    specs = {name: f"saved:{folder / name}.json" for name in kept}
    corpus = pages.write_lines(folder / "pages.jsonl", records)
    run = pithbench.run(corpus, list(specs.values()), out=folder / "run", repeat=1, jobs=1)
    return lambda name, **options: pithbench.compare(
        f"{run.path}:{specs['whole']}", f"{run.path}:{specs[name]}", **options
    )


def test_a_small_drop_on_every_page_of_one_site_fails(compare):
    comparison = compare("site")
    assert comparison.pairs[0].changes["word-f1"].p == 1
    assert comparison.message.endswith("word-f1 got worse on big.org.")
    assert compare("site", gate=Gate(max_mean_drop=0.05)).passed


@pytest.mark.parametrize(("name", "rule"), [("marked", "page drop"), ("unwanted", "empty output")])
def test_pages_with_other_gold_than_the_rest_are_looked_at(compare, name, rule):
    assert [(each.rule, each.page) for each in compare(name).violations] == [(rule, name)]
