import hashlib
import json
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from pithbench_corpora import CATALOG, open_corpus
from pithbench_corpora.sentinel import words
from pithbench_corpora.sentinel.writer import SHORTEST_TEXT, Writer

PAGES = {page.id: page for page in open_corpus("fixtures").pages()}


def test_the_pack_is_pinned():
    """Stored baselines hold this pack's fingerprint, so a change means new baselines."""
    released = ("text", "with_snippets", "without_snippets", "title", "author", "blocks")
    content = [
        (p.id, p.read(), p.url, {field: asdict(p.gold)[field] for field in released}, p.tags)
        for p in PAGES.values()
    ]
    assert hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16] == "9f9ea4c4e2a70e4e"
    assert len(PAGES) == CATALOG["fixtures"].pages


@pytest.mark.parametrize("dressing", words.DRESSINGS)
def test_size_and_kinds(dressing):
    pages = [page for page in PAGES.values() if page.tags["dressing"] == dressing]
    assert len(pages) >= 22
    assert sum(len(page.gold.blocks) for page in pages) >= 91
    assert {page.tags["kind"] for page in pages} == {"stress", "realistic"}


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_all_visible_text_is_labelled_once(page):
    blocks = page.gold.blocks
    visible = LexborHTMLParser(page.read()).root.text()
    assert visible.split() == " ".join(block.text for block in blocks).split()
    assert page.gold.text == "\n".join(b.text for b in blocks if b.label == "article")
    for block in blocks:
        assert [other for other in blocks if other.prefix.startswith(block.prefix)] == [block]
        bare = {w.lower().strip(",.") for w in block.text.split() if not w.startswith(block.prefix)}
        assert bare <= (words.STOP_WORDS if page.tags["dressing"] == "stopwords" else set())


@pytest.mark.parametrize("suffix", ["", ".stopwords"])
@pytest.mark.parametrize(
    ("name", "length", "density"),
    [
        ("promo-links-14", 126, 0.143),
        ("promo-links-28", 126, 0.278),
        ("line-with-stop", 60, 0),
        ("line-no-stop", 59, 0),
        ("body-408", 408, 0),
    ],
)
def test_length_and_link_density_on_the_finished_page(name, suffix, length, density):
    last = LexborHTMLParser(PAGES[name + suffix].read()).css("p")[-1]
    assert len(last.text()) == length
    assert round(sum(len(link.text()) for link in last.css("a")) / length, 3) == density
    assert ("." in last.text()) == (name != "line-no-stop")


@given(st.integers(SHORTEST_TEXT + 1, 3000), st.sampled_from(words.DRESSINGS), st.integers(0, 99))
def test_any_length_is_exact(length, dressing, start):
    assert len(words.prose(length, "q07", dressing, start)) == length
    assert len(words.phrase(length, "q07", start)) == length


def test_the_second_dressing_reads_as_language():
    tokens = PAGES["body-1500.stopwords"].gold.text.lower().split()
    assert sum(token in words.STOP_WORDS for token in tokens) / len(tokens) > 0.4


def test_a_block_too_short_or_named_twice_is_refused():
    writer = Writer("prefixed")
    writer.phrase("a", SHORTEST_TEXT)
    with pytest.raises(ValueError, match="distinct names"):
        writer.phrase("a", 20)
    with pytest.raises(ValueError, match="cannot hold"):
        writer.phrase("b", SHORTEST_TEXT - 1)
