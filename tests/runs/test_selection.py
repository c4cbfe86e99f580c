from dataclasses import replace

import pytest

from pithbench import InputError, Observer
from pithbench.runs.plan.selection import select
from pithbench.runs.store.manifest import Settings
from pithbench_corpora import open_corpus
from tests import pages
from tests.runs.samples import write_warc


def selected(path, observer=None, **where):
    settings = Settings(repeat=1, timeout=60, limit=None, where=where, extras=[])
    return select(open_corpus(path), "source", "slug", settings, observer or Observer())


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        (["p1"], ["p1"]),
        (["P1", "p2"], ["p1", "p2"]),
        (["232a"], ["232a43fb", "232a9"]),
        (["232a4", "p10"], ["p10", "232a43fb"]),
    ],
)
def test_an_id_names_its_page_and_a_start_every_page_that_has_it(ids, expected, tmp_path):
    names = ["p1", "p10", "p2", "232a43fb", "232a9"]
    path = pages.write_lines(tmp_path / "p.jsonl", [pages.record(0, id=name) for name in names])
    assert [page["id"] for page in selected(path, id=ids).index] == expected
    with pytest.raises(InputError, match="has id=zz; its ids are like p1, p10, p2"):
        selected(path, id=["zz"])


def test_pages_of_one_site_share_a_digest(tmp_path):
    urls = ["https://www.bbc.co.uk/a", "https://news.bbc.co.uk/b", "https://itv.co.uk/", None]
    records = [pages.record(number, url=url) for number, url in enumerate(urls)]
    index = selected(pages.write_lines(tmp_path / "p.jsonl", records)).index
    one, same, other, unknown = (page.get("site") for page in index)
    assert (one == same != other, "bbc" in one, unknown) == (True, False, None)


def test_cut_pages_are_counted(tmp_path, listener):
    urls = [f"https://example.org/{number}" for number in range(3)]
    selection = selected(write_warc(tmp_path / "c.warc.gz", urls, truncated={0, 2}), listener)
    assert selection.record.truncated == 2
    assert "2 of 3 pages are cut off" in listener.said


def test_later_gold_has_a_fingerprint_of_its_own_unless_it_stands_for_the_text(tmp_path):
    def record(**gold):
        return selected(pages.write_lines(tmp_path / "p.jsonl", [pages.record(0, **gold)])).record

    plain, dated = record(), record(date="2024-03-05", markdown="# One")
    assert dated.later_gold.keys() == {"date", "markdown"}
    assert replace(dated, later_gold={}) == plain
    assert (
        record(text=None, markdown="a").fingerprint != record(text=None, markdown="b").fingerprint
    )
