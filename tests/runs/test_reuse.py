from pathlib import Path

import pytest

import pithbench
from pithbench import InputError
from tests import pages
from tests.pages import spec
from tests.runs import samples


def test_only_new_pages_and_changed_extractors_are_run(tmp_path, hold, listener):
    hold.release()
    corpus, script = pages.write_folder(tmp_path / "pages", count=3), tmp_path / "extract.sh"
    script.write_text("echo before\n")
    options = {"extractors": [spec(pages.held), f"command:sh {script}"], "repeat": 1, "jobs": 1}
    first = pithbench.run(corpus, out=tmp_path / "first", **options)
    pages.write_folder(corpus, count=4)
    (corpus / "p1.html").write_text(pages.html(7))
    script.write_text("echo after\n")

    run = pithbench.run(corpus, out=tmp_path / "r", reuse=first.path, observer=listener, **options)

    assert [page for page, _, _ in hold.calls()] == [0, 1, 2, 7, 3]
    kept, changed = (
        [reply["text"].strip() for reply in run.outputs(run.manifest.corpora[0], extractor)]
        for extractor in run.manifest.extractors
    )
    assert kept == ["\n".join(pages.story(number)) for number in (0, 7, 2, 3)]
    assert changed == ["after"] * 4
    assert "is run again: source_digest was" in listener.said
    assert "reused 2 outputs" in listener.said


def texts(run):
    return [r["text"] for r in run.outputs(run.manifest.corpora[0], run.manifest.extractors[0])]


def addressed(path, second):
    urls = ["https://a.example/0", second]
    return pages.write_lines(path, [pages.record(n, url=url) for n, url in enumerate(urls)])


def test_a_page_whose_address_changed_is_extracted_again(tmp_path):
    corpus = addressed(tmp_path / "pages.jsonl", "https://a.example/old")
    options = {"extractors": samples.spec(samples.address), "repeat": 1, "jobs": 1}
    first = pithbench.run(corpus, out=tmp_path / "first", **options)
    addressed(corpus, "https://a.example/new")
    pithbench.rescore(first.path)  # Its list of pages now has the new address, and its outputs not.

    reused = pithbench.run(corpus, out=tmp_path / "second", reuse=first.path, **options)
    resumed = pithbench.run(corpus, out=first.path, **options)

    assert texts(reused) == texts(resumed) == ["https://a.example/0", "https://a.example/new"]


def test_failures_are_never_reused_and_are_tried_again_on_request(
    tmp_path, hold, listener, monkeypatch
):
    hold.release()
    corpus = pages.write_folder(tmp_path / "pages", count=3)
    options = {"extractors": samples.spec(samples.fails_on_page_1), "repeat": 1, "jobs": 1}
    monkeypatch.setenv("FAILING", "1")
    out = pithbench.run(corpus, out=tmp_path / "first", **options).path
    monkeypatch.delenv("FAILING")

    assert texts(pithbench.run(corpus, out=out, observer=listener, **options))[1] == ""
    assert "--retry-failed" in listener.said
    assert all(texts(pithbench.run(corpus, out=tmp_path / "second", reuse=out, **options)))
    assert all(texts(pithbench.run(corpus, out=out, retry_failed=True, **options)))
    assert [page for page, _, _ in hold.calls()] == [0, 2, 1, 1]


def test_renewing_replaces_a_different_run_and_keeps_what_still_stands(tmp_path, hold):
    hold.release()
    corpus = pages.write_folder(tmp_path / "pages", count=2)
    options = {"out": tmp_path / "run", "repeat": 1, "jobs": 1, "renew": True}
    pithbench.run(corpus, [spec(pages.held), spec(pages.leaky)], **options)
    pages.write_folder(corpus, count=3)

    run = pithbench.run(corpus, spec(pages.held), **options)

    assert (len(texts(run)), [page for page, _, _ in hold.calls()]) == (3, [0, 1, 2])
    assert not [*run.path.glob("outdated*"), *run.path.rglob("*leaky*")]


def test_an_output_is_not_served_once_a_lazily_imported_helper_has_changed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    corpus = pages.write_folder(tmp_path / "pages", count=2)
    Path("mine.py").write_text(
        "def extract(html):\n"
        "    return __import__('helper').WORD if 'Page 1<' in html else 'same'\n"
    )
    Path("helper.py").write_text("WORD = 'old'")
    options = {"extractors": "python:mine:extract", "repeat": 1, "jobs": 1}
    pithbench.run(corpus, out="first", **options)
    Path("helper.py").write_text("WORD = 'newer'")

    with pytest.raises(InputError, match=r"helper\.py changed"):
        pithbench.run(corpus, out="first", **options)
    assert texts(pithbench.run(corpus, out="second", reuse="first", **options))[1] == "newer"
    assert texts(pithbench.run(corpus, out="first", renew=True, **options))[1] == "newer"
    Path("helper.py").write_text("WORD = 'mended'")
    assert texts(pithbench.run(corpus, out="first", retry_failed=True, **options))[1] == "mended"


def test_a_command_is_run_again_since_it_may_have_read_anything(tmp_path, monkeypatch):
    corpus = pages.write_folder(tmp_path / "pages", count=1)
    for word in ("old", "new"):
        monkeypatch.setenv("WORD", word)
        run = pithbench.run(corpus, "command:printenv WORD", out=tmp_path / "run", repeat=1)
        assert texts(run)[0].strip() == word
