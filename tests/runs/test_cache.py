import os

import pytest

import pithbench
from pithbench.storage import cache
from tests import pages


@pytest.fixture
def entries(tmp_path, monkeypatch):
    monkeypatch.setenv("PITHBENCH_CACHE", str(tmp_path / "cache"))
    return lambda: set(tmp_path.glob("cache/scoring/*"))


def test_a_damaged_entry_is_computed_again(entries):
    assert [cache.cached("key", lambda n=n: n) for n in (1, 2)] == [1, 1]
    (entry,) = entries()
    entry.write_bytes(entry.read_bytes().replace(b"K\x01", b"K\x07"))
    assert [cache.cached("key", lambda n=n: n) for n in (3, 4)] == [3, 3]


def test_the_entries_used_longest_ago_make_room(entries, monkeypatch):
    for key in "abc":
        cache.cached(key, lambda: "old" * 100)
    for entry in entries():
        os.utime(entry, (0, 0))
    cache.cached("b", str)
    monkeypatch.setattr(cache, "MOST_BYTES", 400)
    cache.trim()
    assert [bool(cache.cached(key, str)) for key in "abc"] == [False, True, False]


def test_cached_labels_and_scores_are_those_of_a_fresh_start(tmp_path, entries, monkeypatch):
    corpus = pages.write_folder(tmp_path / "pages", count=2)

    def run(name, function):
        spec = pages.spec(function)
        return pithbench.run(corpus, spec, out=tmp_path / name, repeat=1, output="markdown")

    def scored(run):
        return [path.read_bytes() for path in run.scored_files(run.manifest.corpora[0])]

    run("first", pages.perfect)
    assert len(entries()) == 4
    (corpus / "p1.txt").write_text(pages.story(1)[0])
    second = run("second", pages.leaky)
    assert len(entries()) == 7  # The labels of p0 were there already.
    from_labels = scored(second)
    from_scores = scored(pithbench.rescore(second.path))
    assert len(entries()) == 7
    monkeypatch.setattr("pithbench.runs.execute.local.MOST_CACHED_PAGES", 0)
    assert from_labels == from_scores == scored(pithbench.rescore(second.path))
