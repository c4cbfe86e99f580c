import re
import shutil
from pathlib import Path

import pytest

import pithbench
from pithbench import InputError
from pithbench.curation.drafts import accept_drafts, write_drafts
from pithbench.curation.voting import RawText, draft_page
from pithbench.score import text_digest
from pithbench_corpora import open_corpus
from pithbench_corpora.own.folder import page_files
from tests import pages
from tests.pages import spec

TESTS = Path(__file__).parents[1]
SPECS = [spec(pages.perfect), spec(pages.leaky), spec(pages.cuts_one)]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drafts")
    html = "<meta charset=koi8-r>{}<p>Café</p>"
    records = [
        {
            "id": f"../p{n}",
            "html": html.format(pages.html(n)),
            "url": f"https://a.example/{n}",
            "tags": {"type": "news"},
        }
        for n in range(8)
    ]
    corpus = pages.write_lines(folder / "pages.jsonl", records)
    return pithbench.run(corpus, SPECS, out=folder / "run", repeat=1)


def golds(folder):
    return {page.id: page.gold.text for page in open_corpus(folder).pages()}


def test_a_draft_holds_the_blocks_that_most_extractors_keep():
    html = pages.html(3)
    outputs = [pages.perfect(html), pages.leaky(html), pages.story(3)[0]]
    draft = draft_page((html, [RawText(text) for text in outputs]))
    assert draft.text.strip().split("\n\n") == pages.story(3)
    assert draft.disputed == {text_digest(pages.MENU): 0.33} | {
        text_digest(line): 0.67 for line in pages.story(3)[1:]
    }


def test_a_vote_in_markdown_counts_as_its_text():
    linked = re.sub(r"(\w+)", r"[\1](https://example.org/a/long/path)", pages.story(3)[0])
    draft = draft_page((pages.html(3), [RawText(linked, is_markdown=True)]))
    assert draft.text.strip() == pages.story(3)[0]


def test_drafts_are_no_gold_until_accepted(run, tmp_path, cli):
    assert cli("corpus", "draft", run.path, "--out", tmp_path, "--pages", 3).returncode == 0
    first, *others = drafted = golds(tmp_path)
    assert list(drafted.values()) == [None] * 3
    assert all("Café" in page.read() for page in open_corpus(tmp_path).pages())

    assert cli("corpus", "accept", tmp_path).returncode == 2
    assert cli("corpus", "accept", tmp_path, first).returncode == 0
    assert "Part 0 of story" in golds(tmp_path)[first]
    assert [golds(tmp_path)[other] for other in others] == [None, None]
    with pytest.raises(InputError, match="not empty"):
        write_drafts(run, tmp_path)


def test_the_sample_follows_its_seed(run, tmp_path):
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        write_drafts(run, tmp_path / name, pages=3, seed=seed)
    assert golds(tmp_path / "a") == golds(tmp_path / "b") != golds(tmp_path / "c")


def test_the_most_disputed_pages_are_marked_as_biased_in_later_reports(run, tmp_path):
    write_drafts(run, tmp_path / "drafts", pages=1, disputed=True)
    accept_drafts(tmp_path / "drafts")
    (page,) = open_corpus(tmp_path / "drafts").pages()
    assert (page.id, page.url) == ("p3", "https://a.example/3")
    assert page.tags == {"type": "news", "selection": "disputed", "gold": "unedited-draft"}
    later = pithbench.run(tmp_path / "drafts", SPECS[0], out=tmp_path / "run", repeat=1)
    assert "The sample is biased" in str(pithbench.summarize(later))


def test_gold_says_whether_its_draft_was_edited(run, tmp_path):
    write_drafts(run, tmp_path, pages=3)
    resaved, edited, _ = sorted(tmp_path.glob("*.draft.txt"))
    resaved.write_text(resaved.read_text().replace("\n\n", "\r\n"), "utf-16")
    edited.write_text(edited.read_text().replace("Part 0", ""))
    accept_drafts(tmp_path, [resaved.name, edited.name])
    corpus = open_corpus(tmp_path)
    tags = [page.tags.get("gold") for page in corpus.pages()]
    assert tags == ["unedited-draft", "edited-draft", None]
    assert corpus.drafted_by == tuple(SPECS)
    assert all(text_digest(pages.MENU) in files.disputed for files in page_files(tmp_path))


def test_a_run_is_drafted_from_any_folder_and_without_its_unparsable_page(tmp_path, monkeypatch):
    folder = pages.write_folder(tmp_path / "pages", count=1, gold=False)
    (folder / "deep.html").write_text("<div>" * 20_000)
    monkeypatch.chdir(tmp_path)
    pithbench.run("./pages", SPECS[0], out="run", repeat=1, jobs=1)
    monkeypatch.chdir(folder)
    assert write_drafts(pithbench.load("../run"), tmp_path / "drafts") == 1


@pytest.mark.parametrize(("version", "tag"), [(1, None), (2, "unedited-draft")])
def test_stored_drafts_of_each_version_open(tmp_path, version, tag):
    """Never regenerate these files."""
    stored = {1: TESTS / "runs/data/v1/drafts", 2: TESTS / "curation/data/drafts-2"}[version]
    accept_drafts(shutil.copytree(stored, tmp_path / "copy"))
    corpus = open_corpus(tmp_path / "copy")
    (page,) = corpus.pages()
    assert (page.tags["type"], page.tags.get("gold")) == ("forum", tag)
    assert "trafilatura" in corpus.drafted_by
    assert page.gold.text.startswith("Part 0 of story")
