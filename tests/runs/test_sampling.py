from collections import Counter

import pytest

import pithbench
from pithbench import InputError
from pithbench.runs.plan.sampling import sample_ids
from pithbench_corpora import open_corpus
from tests import pages

SIZES = {"big.example": 100, "middle.example": 18, "small.example": 2}
RECORDS = [
    pages.record(n, id=f"{site}-{n}", url=f"https://www.{site}/{n}", tags={"even": str(n % 2 == 0)})
    for site, size in SIZES.items()
    for n in range(size)
]


@pytest.fixture
def corpus(tmp_path):
    return pages.write_lines(tmp_path / "pages.jsonl", RECORDS)


def drawn(corpus, size):
    ids = sample_ids(open_corpus(corpus).pages(), size)
    return [page for page in open_corpus(corpus).pages() if page.id in ids]


def test_sites_give_equally_until_they_run_out(corpus):
    assert list(Counter(page.site for page in drawn(corpus, 12)).values()) == [5, 5, 2]
    assert len(drawn(corpus, 10**30)) == 120


def test_a_sample_never_changes_and_does_not_depend_on_the_order(corpus, tmp_path):
    backwards = pages.write_lines(tmp_path / "backwards.jsonl", RECORDS[::-1])
    expected = ["big.example-15", "middle.example-1", "small.example-1"]
    assert [page.id for page in drawn(corpus, 3)] == expected
    assert [page.id for page in drawn(backwards, 3)] == expected[::-1]


def test_a_sampled_run_is_continued_and_scored_again(corpus, tmp_path, listener):
    options = {"extractors": pages.spec(pages.perfect), "out": tmp_path / "run", "repeat": 1}
    options["where"] = {"even": "true"}
    run = pithbench.run(corpus, sample=6, **options)
    hosts = Counter(page["host"] for page in run.pages(run.manifest.corpora[0]))
    assert hosts == {"www.big.example": 3, "www.middle.example": 2, "www.small.example": 1}
    assert run.manifest.command.endswith("--sample 6")
    assert pithbench.rescore(run.path).manifest.corpora == run.manifest.corpora
    with pytest.raises(InputError, match="sample was 6 and is now 7"):
        pithbench.run(corpus, sample=7, **options)
    with pytest.raises(InputError, match="give only one"):
        pithbench.run(corpus, sample=6, limit=6, **options)


def test_by_default_a_large_corpus_is_repeated_on_a_sample(corpus, tmp_path, hold, listener):
    hold.release()
    options = {"extractors": pages.spec(pages.held), "out": tmp_path / "run", "jobs": 1}
    run = pithbench.run(corpus, **options)
    record, extractor = run.manifest.corpora[0], run.manifest.extractors[0]
    assert Counter(len(s["digests"]) for s in run.scores(record, extractor)) == {3: 30, 1: 90}
    assert len(list(run.outputs(record, extractor, 2))) == 30
    assert "--repeat" not in run.manifest.command
    pithbench.run(corpus, observer=listener, **options)
    assert "already holds" in listener.said
    assert len(hold.calls()) == run.expected_outputs == 180
