import pytest

import pithbench
from pithbench import InputError
from pithbench.curation.drafts import accept_drafts, majority_text, write_drafts
from pithbench_corpora import open_corpus
from tests import pages
from tests.pages import spec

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
    assert majority_text(html, outputs).strip().split("\n\n") == pages.story(3)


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
    assert page.tags == {"type": "news", "selection": "disputed"}
    later = pithbench.run(tmp_path / "drafts", SPECS[0], out=tmp_path / "run", repeat=1)
    assert "Biased sample" in str(pithbench.summarize(later))
