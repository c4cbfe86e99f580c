import gzip
import os
import pickle
import subprocess
import sys
import unicodedata

import pytest

from pithbench_corpora import CorpusError, Gold, UnreadablePage, open_corpus
from pithbench_corpora.files import MAX_PAGE_BYTES
from pithbench_corpora.own.folder import page_files
from pithbench_corpora.own.pages import read_html
from tests.corpora.helpers import HTML, TEXT, lines, pages, record, skipped, write

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]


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


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_gold_saved_by_windows_tools_reads_as_clean(tmp_path, encoding):
    gold = (TEXT + "\n").replace("\n", "\r\n").encode(encoding)
    assert pages(write(tmp_path, {"a.html": HTML, "a.txt": gold}))["a"].gold.text == TEXT


def test_undecodable_gold_is_named_with_its_line(tmp_path):
    write(tmp_path, {"a.html": HTML, "a.txt": f"{TEXT[:-14]}\n".encode() + b"K\xf6ln"})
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


@pytest.mark.parametrize(
    ("page", "folder", "is_read"),
    [
        ('<img alt="" src="./Old &amp; new_files/a.png">', "Old & new_files", False),
        ("<link href=Gr%C3%BC%C3%9Fe-Dateien/a.css>", "Grüße-Dateien", False),
        ('<a href="html_files/frame.html">', "html_files", True),
        ('<img src="posts/a.png">', "posts", True),
    ],
)
def test_the_assets_of_a_renamed_page_are_no_pages(tmp_path, page, folder, is_read):
    write(tmp_path, {"renamed.html": page, f"{folder}/frame.html": HTML})
    assert list(pages(tmp_path)) == ["renamed", f"{folder}/frame"][: 1 + is_read]


def test_the_assets_of_a_removed_page_are_no_pages(tmp_path):
    write(tmp_path, {"a.html": HTML, "Gone_files/saved_resource(1).html": HTML})
    assert skipped(tmp_path) == {"Gone_files": "a browser's folder of page assets"}


def test_a_wget_mirror(tmp_path):
    names = ["about", "index.html?p=12", "view.php?id=3", "a.aspx", "b.SHTML", "index.html.1"]
    names += ["index.html@p=2", "release-1.2", "get.php?f=a.txt"]
    names += ["Node.js", "St._Louis", "St.Louis", "Amazon.com", "File:Map.png"]
    others = ["style.css?v=2", "index.html.orig", "index.html~", "base.tpl", "README.md"]
    files = dict.fromkeys(["index.html", *names, *others], "\ufeff<!-- a -->\n" + HTML)
    files |= {"LICENSE": "Plain <b>text</b>", "feed": '<?xml version="1.0"?><rss><title>'}
    files |= {"app.js": "let a = '<html>'", "row.xyz": "<div>", "logo.png": b"\x89PNG\r\n"}
    files |= {"index.txt": "home", "a.txt": "short", "view.php?id=3.txt": "long"}
    found = pages(write(tmp_path, files))
    assert set(found) == {"index", *names}
    assert {id: page.gold.text for id, page in found.items() if page.gold.text} == {
        "index": "home",
        "a.aspx": "short",
        "view.php?id=3": "long",
    }
    assert set(skipped(tmp_path)) == {*others, "LICENSE", "feed", "app.js", "row.xyz", "logo.png"}
    assert skipped(write(tmp_path, {"robots.txt": ""}))["robots.txt"] == "not an HTML file"
    assert list(pages(tmp_path / "view.php?id=3")) == ["view.php?id=3"]


def test_a_mirrored_page_takes_neither_id_nor_gold_from_an_html_file(tmp_path):
    files = {"about": "<p>bare", "about.html": HTML, "about.txt": TEXT, "about (2).html": HTML}
    found = pages(write(tmp_path, files))
    assert (found["about"].read(), found["about"].gold.text) == (HTML, TEXT)
    assert (found["about (3)"].read(), found["about (3)"].gold.text) == ("<p>bare", None)


def test_gold_markdown_and_metadata_beside_a_page(tmp_path):
    files = {
        "a.html": HTML,
        "A.MD": "---\r\nlayout: post\r\n---\r\n\r\n    code\r\n\r\n# Köln\r\n".encode("utf-16"),
        "a.gold.json": '{"Title": "T", "author": ["A", "B"], "date": "9 March 2024"}',
    }
    (page,) = open_corpus(write(tmp_path, files)).scan()
    assert page.gold == Gold(
        markdown="    code\n\n# Köln", title="T", author="A; B", date="2024-03-09"
    )


def test_a_folder_that_ran_before_keeps_its_ids_and_fingerprint(tmp_path):
    strays = {
        "README.md": "<p align=center>About these pages",
        "a.md": "Köln".encode("cp1252"),
        "a.gold.json": "[1]",
        "b.md": "# Source",
        "b.gold.json": '{"title": "T", "date": "01/02/2024"}',
        "export.csv": "id,html\na,<p>",
        "export.json": '[{"id": "a", "html": ""}]',
        "log.jsonl": lines({"File": "gone.html"}),
        "backup.zip": b"",
        "all.parquet": b"",
    }
    write(tmp_path, {"a.html": HTML, "a.txt": TEXT, "b.html": HTML} | strays)
    found = {id: page.gold.parts()[0] for id, page in pages(tmp_path).items()}
    assert found == {"a": {"text": TEXT}, "b": {}}
    assert set(skipped(tmp_path)) == set(strays) - {"b.md"}


def test_the_files_of_each_page_for_a_program_that_writes_gold(tmp_path):
    write(
        tmp_path, {"sub/a.html": HTML, "sub/A.TXT": TEXT, "sub/a.Draft.txt": "", "b.warc": record()}
    )
    (found,) = page_files(tmp_path)
    paths = (found.path, found.text, found.markdown, found.metadata, found.draft)
    assert (found.page.id, found.page.gold.text) == ("sub/a", TEXT)
    assert [path.name for path in paths] == [
        "a.html",
        "A.TXT",
        "a.md",
        "a.gold.json",
        "a.Draft.txt",
    ]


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
