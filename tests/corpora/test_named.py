import gzip
import hashlib
import json
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

from pithbench_corpora import CATALOG, Skipped, fetch, is_fetched, open_corpus
from tests.corpora.helpers import write


@pytest.fixture
def public(shared):
    def load(name):
        if not is_fetched(name):
            fetch(name, shared / "corpora" / f"{name}.tar.gz")
        pages = list(open_corpus(name).pages())
        assert len({page.id for page in pages}) == len(pages) == CATALOG[name].pages
        return pages

    return load


def test_aeb_is_utf8_whatever_it_declares(public):
    pages = public("aeb")
    assert all(page.url and page.gold.text for page in pages)
    assert all(len(page.id) == 64 for page in pages)
    for page in pages:
        stored = gzip.decompress(page.read.args[0].read_bytes())
        assert page.read() == stored.decode("utf-8-sig")


def test_wcxb_types_and_empty_gold(public):
    pages = public("wcxb")
    assert Counter(page.tags["type"] for page in pages) == {
        "article": 793,
        "service": 165,
        "product": 119,
        "collection": 117,
        "forum": 113,
        "listing": 99,
        "documentation": 91,
    }
    assert sum(page.gold.text == "" for page in pages) == 21
    assert sum(page.tags["split"] == "kept-aside" for page in pages) == 339
    assert sum(page.gold.date is not None for page in pages) == 780
    assert sum(page.url is None for page in pages) == 5
    assert len(next(page for page in pages if page.id == "0588").read()) > 5_000_000


def test_the_test_split_of_wcxb_in_its_other_forms(tmp_path):
    record = {"_internal": {"page_type": "category"}, "ground_truth": {"main_content": None}}
    html = '<meta charset="iso-8859-1">é'
    write(tmp_path, {"test/ground-truth/7.json": json.dumps(record), "test/html/7.html.gz": html})
    (page,) = CATALOG["wcxb-test"].load(tmp_path)
    assert (page.id, page.gold.text, page.tags) == ("7", "", {"type": "collection"})
    assert page.read() == html


def test_trafilatura_eval_is_decoded_as_served(public):
    pages = public("trafilatura-eval")
    assert all(page.gold.text is None and page.gold.with_snippets for page in pages)
    assert sum(page.url is None for page in pages) == 37
    assert sum(page.gold.date is not None for page in pages) == 726
    legacy = [page for page in pages if not is_utf8(page.read.args[0].read_bytes())]
    assert len(legacy) == 27
    umlauts = [page for page in legacy if set("äöü") & set("".join(page.gold.with_snippets))]
    assert umlauts
    assert all(any(mark in page.read() for mark in ("ü", "&uuml;")) for page in umlauts)


def is_utf8(data):
    return data.decode(errors="replace").encode() == data


def test_daniel_languages_and_orphans(public):
    pages = public("daniel")
    assert Counter(page.tags["language"] for page in pages) == {
        "English": 475,
        "Chinese": 401,
        "Polish": 274,
        "Greek": 273,
        "Russian": 266,
    }
    assert sum(page.site == "rizospastis.gr" for page in pages) == 93
    assert all(page.site and not page.url for page in pages)
    assert all(page.gold.text and "<p" not in page.gold.text for page in pages)
    assert sum(isinstance(item, Skipped) for item in open_corpus("daniel").scan()) == 431


def test_the_sealed_corpora(public):
    assert Counter(page.tags["type"] for page in public("magic")) == {"article": 158, "forum": 103}
    threads = public("harvest")
    assert len({page.site for page in threads}) == 52
    assert not any(re.search(r"<(iframe|textarea)[^<>]*/>", page.read()) for page in threads)
    assert all(page.url and page.gold.title and page.gold.date for page in public("fundus"))


def test_fundus_takes_only_its_data_from_the_whole_repository(public, tmp_path):
    public("fundus")
    clone = shutil.copytree(fetch("fundus"), tmp_path / "fundus")
    for name in ("__init__.py", "de/__init__.py", "attribute_annotations.json"):
        (clone / "tests/resources/parser/test_data" / name).write_text("{}")
    archive = shutil.make_archive(tmp_path / "all", "tar", tmp_path, "fundus")
    assert fetch("fundus", clone) == fetch("fundus", Path(archive))


@pytest.mark.parametrize(
    ("name", "digest"),
    [
        ("reported", "7f38308a45593ad3"),
        ("wcxb", "2e604cc503296c50"),
        ("trafilatura-eval", "e9d4b796c0db3053"),
    ],
)
def test_gold_that_was_added_later_is_in_no_released_fingerprint(public, name, digest):
    golds = json.dumps([(page.id, page.gold.parts()[0]) for page in public(name)], sort_keys=True)
    assert hashlib.sha256(golds.encode()).hexdigest()[:16] == digest


def test_reported_2_has_gold_for_structure_and_dates():
    golds = {page.id: page.gold for page in open_corpus("reported-2").pages()}
    assert len(golds) == CATALOG["reported-2"].pages
    assert all(gold.with_snippets for gold in golds.values())
    assert golds["date-only-in-time-element"].date == "2024-03-09"
    assert golds["code-line-number-gutter"].markdown_without == ("71", "75")


def test_reported_holds_its_own_snippets():
    pages = list(open_corpus("reported").pages())
    assert len(pages) == CATALOG["reported"].pages
    for page in pages:
        assert all(text in page.read() for text in page.gold.without_snippets)
        assert page.gold.with_snippets
