import json
import shutil
from pathlib import Path

import pyarrow.parquet
import pytest
import yaml

import pithbench
from pithbench import InputError
from pithbench.documents.extracting import extract
from pithbench.documents.writing import write_documents
from pithbench_corpora import Corpus, Page
from tests import pages
from tests.runs import samples

KEYS = ["id", "url", "title", "author", "date", "markdown", "error"]
FLAKY = samples.spec(samples.fails_on_page_1)
TITLES = [
    'a: "b"\n---\nid: forged',
    "!!python/object:os.system",
    "x ---- y\u2028\x85\x00 🙂",
    "null",
]
URLS = [
    "https://a.example/../../up",
    "https://user:secret@a.example/%2e%2e/%2Fetc",
    "https://a.example/" + "語" * 500,
    "https://a.example/Page?x=1",
    "https://a.example/page?x=1",
    "https://a.example/page?x=1",
    None,
]
DOCUMENTS = [
    dict.fromkeys(KEYS)
    | {"id": "." * (n + 1), "url": url, "title": TITLES[n % 4], "markdown": f"---\nText {n}"}
    for n, url in enumerate(URLS)
]


def read_file(path):
    _, front_matter, text = path.read_text().split("---", 2)
    return yaml.safe_load(front_matter) | {"markdown": text.strip()}


READERS = {
    "docs": lambda out: sorted(map(read_file, out.iterdir()), key=lambda document: document["id"]),
    "docs.JSONL": lambda out: [json.loads(line) for line in out.read_text().splitlines()],
    "docs.parquet": lambda out: pyarrow.parquet.read_table(out).to_pylist(),
}


@pytest.mark.parametrize("name", READERS)
def test_documents_come_back_as_they_were_whatever_they_hold(tmp_path, name):
    write_documents([DOCUMENTS[0] | {"id": "old", "title": "\ud83d"}], tmp_path / name)
    assert write_documents(DOCUMENTS, tmp_path / name).documents == len(URLS)
    assert READERS[name](tmp_path / name) == DOCUMENTS
    names = [path.name for path in tmp_path.rglob("*")]
    assert len({name.lower() for name in names}) == len(names) in (1, 1 + len(URLS))
    assert "secret" not in str(names)


def test_the_start_of_a_large_file_shows_the_type_of_every_key(tmp_path, monkeypatch):
    monkeypatch.setattr("pithbench.documents.writing.TYPED_FROM_BYTES", 1000)
    documents = [DOCUMENTS[0] | {"id": str(n), "date": "2020-01-02"} for n in range(50)]
    documents[30]["error"] = documents[35]["error"] = "timeout"
    documents[40]["date"] = "3 May"
    write_documents(documents, tmp_path / "docs.jsonl")
    order = [int(each["id"]) for each in READERS["docs.JSONL"](tmp_path / "docs.jsonl")]
    assert order == [30, 40, *(n for n in range(50) if n not in (30, 40))]


@pytest.mark.parametrize("name", ["mine", "mine/notes.md", "docs.csv", "."])
def test_nothing_of_the_users_is_replaced(tmp_path, name):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.md").write_text("mine")
    with pytest.raises(InputError, match="name a"):
        write_documents(DOCUMENTS, tmp_path / name)
    assert [path.name for path in tmp_path.rglob("*")] == ["mine", "notes.md"]


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOLD", "absent")
    monkeypatch.setenv("CALLS", str(tmp_path / "calls"))
    records = [pages.record(n, url=f"https://a.example/{n}") for n in range(3)]
    return pages.write_lines(tmp_path / "pages.jsonl", records)


def test_every_page_has_a_record_and_only_failed_ones_are_tried_again(corpus, cli, monkeypatch):
    command = ["extract", corpus, "-e", FLAKY, "--jobs", 1, "--out", "docs.jsonl"]
    monkeypatch.setenv("FAILING", "1")
    assert cli(*command).stdout == "Wrote 3 documents to docs.jsonl: 1 failed, 0 empty.\n"
    first, failed, _ = READERS["docs.JSONL"](Path("docs.jsonl"))
    assert list(first) == KEYS
    assert (first["url"], first["markdown"]) == ("https://a.example/0", "\n".join(pages.story(0)))
    assert (first["error"], "401" in failed["error"], failed["markdown"]) == (None, True, "")

    monkeypatch.delenv("FAILING")
    assert not any(each["error"] for each in extract(corpus, FLAKY, retry_failed=True))
    assert [line[0] for line in Path("calls").read_text().splitlines()] == ["0", "2", "1"]


def test_a_finished_run_gives_the_same_documents_without_its_corpus(corpus, cli):
    direct = list(extract(corpus, "readability"))
    options = {"output": "markdown", "extras": ["metadata"], "repeat": 1}
    run = pithbench.run(corpus, ["readability", FLAKY], out="run", **options)
    assert "an input" in cli("extract", "run", "-e", "readability", "--out", corpus).stderr
    corpus.unlink()
    assert list(extract("run", "readability")) == direct
    assert direct[0]["title"] == "Page 0"
    with pytest.raises(InputError, match="name one of the extractors"):
        extract(run)
    with pytest.raises(InputError, match="holds markdown and not text"):
        extract(run, "readability", output="text")


@pytest.mark.parametrize("name", ["docs.jsonl", "docs.parquet"])
def test_documents_among_the_pages_are_replaced_unless_they_are_read(tmp_path, cli, name):
    (tmp_path / "a.html").write_text("<p>A few words")
    command = ["extract", tmp_path, "-e", "all-text", "--out", tmp_path / name]
    assert [cli(*command).stdout[:16] for _ in range(2)] == ["Wrote 1 document"] * 2
    assert "an input" in cli(*command, "--column", "html=markdown").stderr


@pytest.mark.parametrize("version", [1, 2])
def test_an_older_run_gives_documents_with_addresses(version, request, tmp_path):
    stored = request.config.rootpath / f"tests/runs/data/v{version}"
    urls = [json.loads(line).get("url") for line in (stored / "pages.jsonl").open()]
    documents = extract(shutil.copytree(stored / "run", tmp_path / "run"), "trafilatura")
    assert [document["url"] for document in documents] == urls


def test_each_page_is_read_once():
    reads = []
    page = Page("p", lambda: reads.append("p") or "<p>Words")
    (document,) = extract(Corpus("one", lambda: iter([page])), "all-text")
    assert (document["markdown"].strip(), reads) == ("Words", ["p"])
