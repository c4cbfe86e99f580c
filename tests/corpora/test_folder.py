import gzip
import os
import pickle
import subprocess
import sys
import unicodedata

import pytest

from pithbench_corpora import CorpusError, UnreadablePage, open_corpus, read_html
from pithbench_corpora.files import MAX_PAGE_BYTES
from tests.corpora.helpers import HTML, TEXT, lines, pages, skipped, write

UNICODE_FORMS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"]


def test_nested_pages_in_any_case_with_gold_for_some(tmp_path):
    files = {
        "B.HTM": HTML,
        "b.TXT": TEXT,
        "a.v2.html.GZ": gzip.compress(HTML.encode()),
        "sub/c.xhtml": HTML,
        "sub/c.txt": "",
    }
    found = pages(write(tmp_path, files))
    assert [(page.id, page.gold.text) for page in found.values()] == [
        ("B", TEXT),
        ("a.v2", None),
        ("sub/c", ""),
    ]
    assert {pickle.loads(pickle.dumps(page)).read() for page in found.values()} == {HTML}


def test_gold_is_not_shared_between_pages_that_differ_in_case(tmp_path):
    found = pages(write(tmp_path, {"a.html": HTML, "A.html": HTML, "a.txt": TEXT}))
    assert (found["a"].gold.text, found["A"].gold.text) == (TEXT, None)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_page_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    write(tmp_path, {"a.html": HTML.replace("\n", line_end).encode(encoding)})
    assert read_html(tmp_path / "a.html") == HTML


@pytest.mark.parametrize(("encoding", "text"), [("windows-1251", "Привет"), ("shift_jis", "日本")])
def test_a_declared_legacy_encoding_is_honoured(tmp_path, encoding, text):
    html = f'<meta charset="{encoding}"><p>{text}</p>'
    assert pages(write(tmp_path, {"a.html": html.encode(encoding)}))["a"].read() == html


@pytest.mark.parametrize("encoding", UNICODE_FORMS)
def test_gold_saved_by_windows_tools_reads_as_clean(tmp_path, encoding):
    gold = (TEXT + "\n").replace("\n", "\r\n").encode(encoding)
    assert pages(write(tmp_path, {"a.html": HTML, "a.txt": gold}))["a"].gold.text == TEXT


def test_undecodable_gold_is_named_with_its_line(tmp_path):
    write(tmp_path, {"a.html": HTML, "a.txt": f"plain\n{TEXT}".encode("cp1252")})
    with pytest.raises(CorpusError, match=r"a\.txt, line 2 is not UTF-8.*save the file as UTF-8"):
        pages(tmp_path)


def test_names_give_valid_ids_on_any_system(tmp_path):
    decomposed = unicodedata.normalize("NFD", "café.html")
    write(tmp_path, {decomposed: HTML, "café.txt": TEXT, os.fsdecode(b"k\xf6ln.html"): HTML})
    assert {id: page.gold.text for id, page in pages(tmp_path).items()} == {
        "café": TEXT,
        "k\\xf6ln": None,
    }


def test_names_do_not_depend_on_the_locale(tmp_path):
    index = lines({"id": "indexed", "file": "tür.html"})
    write(tmp_path, {"köln/grün.html": "a", "tür.html": "b", "index.jsonl": index})
    script = (
        "from pithbench_corpora import open_corpus;"
        "print(ascii({page.id: page.read() for page in open_corpus('.').pages()}))"
    )
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=ascii_only)
    assert printed.decode().strip() == ascii({"indexed": "b", "köln/grün": "a"})


def test_all_that_is_no_page_is_accounted_for(tmp_path):
    files = {
        "a.html": HTML,
        "a_files/frame.html": HTML,
        "a-Dateien/frame.html": HTML,
        "other_files/b.html": HTML,
        "._a.html": b"\0",
        "lonely.txt": TEXT,
        "logo.png": b"",
        "log.jsonl": lines({"id": "a", "text": "a prediction"}),
    }
    write(tmp_path, files)
    (tmp_path / "loop").symlink_to(tmp_path)
    (tmp_path / "gone.html").symlink_to(tmp_path / "nowhere")
    os.mkfifo(tmp_path / "pipe.html")
    assert list(pages(tmp_path)) == ["a", "other_files/b"]
    assert skipped(tmp_path) == {
        "a_files": "a browser's folder of page assets",
        "a-Dateien": "a browser's folder of page assets",
        "._a.html": "hidden file or folder",
        "lonely.txt": "gold without a page",
        "logo.png": "not an HTML file",
        "log.jsonl": 'JSON Lines without "html" or "file"',
        "loop": "link to a folder that holds it",
        "gone.html": "broken link or special file",
        "pipe.html": "broken link or special file",
    }


def test_a_draft_is_not_gold_and_the_note_tags_the_pages(tmp_path):
    note = '{"format": 1, "selection": "disputed", "seed": 0}'
    files = {"a.html": HTML, "a.draft.txt": TEXT, "sub/b.html": HTML, "sub/b.txt": TEXT}
    found = pages(write(tmp_path, files | {"drafts.json": note}))
    assert [page.gold.text for page in found.values()] == [None, TEXT]
    assert [page.tags for page in found.values()] == [{"selection": "disputed"}] * 2
    assert skipped(tmp_path) == {"a.draft.txt": "draft gold, not yet accepted"}


@pytest.mark.parametrize("note", ["{", "[]", '{"format": 3, "selection": "random"}'])
def test_a_note_that_cannot_be_read_is_refused(tmp_path, note):
    with pytest.raises(CorpusError, match=r"drafts\.json is no note on drafts in format 1"):
        pages(write(tmp_path, {"a.html": HTML, "drafts.json": note}))


def test_an_index_gives_its_pages_once_and_says_so(tmp_path):
    index = lines({"id": "first", "file": "html/a.html", "text": TEXT})
    write(tmp_path, {"index.jsonl": index, "html/a.html": HTML, "html/b.html": HTML})
    said = []
    found = list(open_corpus(str(tmp_path), said.append).scan())
    assert [(page.id, page.gold.text) for page in found] == [("first", TEXT), ("html/b", None)]
    assert len(said) == 1
    assert "index.jsonl as an index" in said[0]


def test_one_file_has_the_gold_beside_it(tmp_path):
    write(tmp_path, {"a.html": HTML, "a.txt": TEXT, "b.html": HTML, "b.txt": "other"})
    corpus = open_corpus(str(tmp_path / "a.html"))
    assert corpus.name == "a.html"
    assert [(page.id, page.gold.text) for page in corpus.scan()] == [("a", TEXT)]


def test_two_files_with_one_id_are_both_named(tmp_path):
    with pytest.raises(CorpusError, match=r"a\.html: duplicate id 'a', first used by .*a\.htm;"):
        pages(write(tmp_path, {"a.html": HTML, "a.htm": HTML}))


def test_an_oversized_or_damaged_page_costs_only_itself(tmp_path):
    files = {
        "bomb.html.gz": gzip.compress(b" " * MAX_PAGE_BYTES, 1) * 100,
        "cut.html.gz": gzip.compress(HTML.encode())[:-12],
        "largest.html.gz": gzip.compress(b" " * MAX_PAGE_BYTES, 1),
    }
    found = pages(write(tmp_path, files))
    with pytest.raises(UnreadablePage, match="over the size limit of 32 MB"):
        found["bomb"].read()
    with pytest.raises(UnreadablePage, match="is damaged"):
        found["cut"].read()
    assert len(found["largest"].read()) == MAX_PAGE_BYTES


def test_what_is_no_corpus_is_refused_with_the_choices(tmp_path):
    write(tmp_path, {"a.pdf": b""})
    with pytest.raises(CorpusError, match=r"holds no pages.*a\.pdf: not an HTML file"):
        pages(tmp_path)
    with pytest.raises(CorpusError, match=r"no known kind of corpus.*JSON Lines"):
        pages(tmp_path / "a.pdf")
    for name in ("aebb", ""):
        with pytest.raises(CorpusError, match=f"is named '{name}'.*fixtures, reported, .*aeb"):
            pages(name)


def test_a_name_of_the_catalog_wins_over_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"reported/a.html": HTML}))
    said = []
    assert open_corpus("reported", said.append).published_metric == "snippet-f1"
    assert "write ./reported" in said[0]
    assert list(pages("./reported")) == ["a"]
