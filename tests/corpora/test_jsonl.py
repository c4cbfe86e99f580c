import gzip
import pickle
import tracemalloc

import pytest

from pithbench_corpora import CorpusError, Gold, UnreadablePage, files, open_corpus
from tests.corpora.helpers import HTML, TEXT, lines, pages, skipped, write

GOOD = lines({"id": "a", "html": HTML})


@pytest.fixture
def corpus(tmp_path):
    def make(content, name="pages.jsonl"):
        return write(tmp_path, {name: content, "html/b.html": HTML}) / name

    return make


def test_every_key(corpus):
    first = {"id": "a", "html": HTML, "url": "https://example.org/", "text": TEXT, "other": [1]}
    second = {"id": "b", "file": "html\\b.html", "with": ["x", ""], "without": "y", "text": None}
    a, b = pages(corpus(lines(first, second))).values()
    assert (a.url, a.gold) == ("https://example.org/", Gold(TEXT))
    assert (b.url, b.gold) == (None, Gold(None, ("x",), ("y",)))
    assert pickle.loads(pickle.dumps(a)).read() == b.read() == HTML


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_reads_the_same_however_it_was_saved(corpus, encoding, pack):
    text = "\n" + GOOD + " \n\n\ufeff" + lines({"id": "b", "html": "a\u2028b"}).rstrip("\n")
    found = pages(corpus(pack(text.replace("\n", "\r\n").encode(encoding)), "P.JSONL.gz"))
    assert {id: page.read() for id, page in found.items()} == {"a": HTML, "b": "a\u2028b"}


def test_numeric_ids(corpus):
    records = ({"id": id, "html": ""} for id in (0, 7.0, 1.5, "007"))
    assert list(pages(corpus(lines(*records)))) == ["0", "7", "1.5", "007"]


@pytest.mark.parametrize(
    ("tags", "expected"),
    [
        ({"type": "forum", "year": 2020, "x": None}, {"type": "forum", "year": "2020"}),
        ({"paid": True}, {"paid": "true"}),
        (["forum", "language=de"], {"forum": "true", "language": "de"}),
        ("forum", {"forum": "true"}),
    ],
)
def test_tags(corpus, tags, expected):
    assert pages(corpus(lines({"id": "a", "html": "", "tags": tags})))["a"].tags == expected


def test_markdown_and_metadata_are_gold_outside_the_fingerprint(corpus):
    later = {"markdown": "# A", "title": "T", "author": "B", "date": "2024-03-09"}
    path = corpus(lines({"id": "a", "html": HTML, "text": TEXT} | later))
    assert pages(path)["a"].gold.parts() == ({"text": TEXT}, later)


def test_keys_that_crawlers_write_for_their_own_ends_never_stop_a_run(corpus):
    odd = {"date": 1700000000, "title": {"en": "T"}, "author": [{}], "markdown": True, "Tags": 1}
    path = corpus(lines({"id": "a", "html": HTML, "text": TEXT, "TEXT": "other"} | odd))
    page, *left_out = open_corpus(path).scan()
    assert page.gold == Gold(TEXT)
    assert {item.reason.split('"')[1] for item in left_out} == set(map(str.lower, odd))


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("2024-03-09T23:30:00-05:00", "2024-03-09"),
        ("2024/3/9", "2024-03-09"),
        ("20240309", "2024-03-09"),
        ("Sat, 09 Mar 2024 10:00:00 EST", "2024-03-09"),
        ("25.03.2024", "2024-03-25"),
        ("2011年12月9日", "2011-12-09"),
        ("9. März 2024", "2024-03-09"),
        *((text, None) for text in ("01.02.2024", "25/3/24", "1700000000")),
        *((text, None) for text in ("01/02/2024", "2024-03", "2024", "2022-29-11", "9 March", "")),
    ],
)
def test_a_date_is_gold_only_if_it_names_one_day(corpus, text, date):
    assert pages(corpus(lines({"id": "a", "html": "", "date": text})))["a"].gold.date == date


def test_a_draft_has_no_gold(corpus):
    path = corpus(lines({"id": "a", "html": HTML, "text": TEXT, "with": ["x"], "draft": True}))
    assert pages(path)["a"].gold == Gold()
    assert skipped(path) == {"pages.jsonl, line 1": "draft gold, not yet accepted"}


def test_half_a_surrogate_pair_becomes_a_replacement_character(corpus):
    assert pages(corpus('{"id": "a", "html": "x\\ud83d"}'))["a"].read() == "x\ufffd"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"id": "b", "html": "', "is not valid JSON"),
        pytest.param("[" * 100_000, "is not valid JSON", id="deep"),
        ("[1]", "is not an object"),
        ('{"id": true, "html": ""}', '"id" must be a string or a number'),
        ('{"id": "a", "html": ""}', "duplicate id 'a', first used by .*line 1"),
        ('{"id": "b", "text": "gold"}', "has no page"),
        ('{"id": "b", "file": "gone.html"}', "gone.html does not exist"),
        ('{"id": "b", "html": 5}', '"html" must be a string'),
        ('{"id": "b", "html": "", "with": [1]}', '"with" must be a list of strings'),
        ('{"id": "b", "html": "", "tags": 1}', '"tags" must be an object or a list'),
        ('{"id": "b", "html": "", "draft": "no"}', '"draft" must be true or false'),
        ('{"id": "b", "html": "Köln"}', "is not UTF-8"),
    ],
)
def test_a_bad_line_is_named(corpus, line, message):
    with pytest.raises(CorpusError, match=rf"pages\.jsonl, line 3\b.*{message}"):
        pages(corpus(GOOD.encode() + b"\n" + line.encode("cp1252")))


def test_a_cut_off_gzip_file_is_refused(corpus):
    with pytest.raises(CorpusError, match="is damaged"):
        pages(corpus(gzip.compress(GOOD.encode())[:-9]))


def test_oversized_pages_and_lines_cost_only_themselves(corpus, monkeypatch):
    monkeypatch.setattr(files, "MAX_PAGE_BYTES", 1000)
    monkeypatch.setattr(files, "MAX_ROW_CHARS", 2000)
    large = lines({"id": "page", "html": "é" * 501}, {"id": "line", "html": "x" * 3_000_000})
    found = pages(corpus(large + GOOD))
    assert list(found) == ["page", "pages.jsonl:2", "a"]
    for page_id in ("page", "pages.jsonl:2"):
        with pytest.raises(UnreadablePage, match="over the size limit"):
            found[page_id].read()


def test_a_scan_does_not_keep_pages(corpus):
    path = corpus(lines(*({"id": id, "html": "x" * 20_000} for id in range(500))))
    tracemalloc.start()
    try:
        assert sum(1 for _ in open_corpus(str(path)).scan()) == 500
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < path.stat().st_size / 10
