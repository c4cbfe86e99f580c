"""The port against results that Readability.js's users published."""

import json
import re
import tarfile
from pathlib import PurePosixPath

import pytest
from selectolax.lexbor import LexborHTMLParser

from pithbench_readability import explain, is_probably_readerable, parse

URL = "http://fakehost/test/page.html"
FIELDS = {
    "title": "title",
    "byline": "byline",
    "dir": "dir",
    "lang": "lang",
    "excerpt": "excerpt",
    "site_name": "siteName",
    "published_time": "publishedTime",
}


@pytest.fixture(scope="module")
def mozilla_pages(shared):
    pages = {}
    with tarfile.open(shared / "corpora" / "readability-test-pages.tar.gz") as archive:
        for member in archive:
            path = PurePosixPath(member.name)
            if member.isfile() and path.parent.parent.name == "test-pages":
                text = archive.extractfile(member).read().decode()
                pages.setdefault(path.parent.name, {})[path.name] = text
    assert len(pages) == 128
    return pages


def outline(html):
    """Each element and text with its depth. The expectations are indented."""
    nodes = []
    pending = [(0, LexborHTMLParser(html).body)]
    while pending:
        depth, node = pending.pop()
        if node.is_element_node:
            nodes.append((depth, node.tag, {k: v or "" for k, v in node.attributes.items()}))
            pending += [(depth + 1, child) for child in node.iter(include_text=True)][::-1]
        elif words := (node.text_content or "").split():
            nodes.append((depth, " ".join(words)))
    return nodes


def bare(text):
    return "".join(text.split())


def test_mozillas_pages_give_the_expected_content_metadata_and_prediction(mozilla_pages):
    for name, files in mozilla_pages.items():
        expected = json.loads(files["expected-metadata.json"])
        # Mozilla's own tests remove comments first.
        source = re.sub("<!--.*?-->", "", files["source.html"], flags=re.DOTALL)
        article = parse(source, URL, classes_to_preserve=["caption"])
        assert outline(article.content) == outline(files["expected.html"]), name
        for ours, theirs in FIELDS.items():
            assert getattr(article, ours) == expected.get(theirs), (name, ours)
        assert is_probably_readerable(files["source.html"]) == expected["readerable"], name


@pytest.mark.parametrize("repairs", [(), "all"])
def test_explain_accounts_for_exactly_the_text_that_parse_returns(mozilla_pages, repairs):
    for name, files in mozilla_pages.items():
        explanation = explain(files["source.html"], URL, repairs=repairs)
        assert explanation.article == parse(files["source.html"], URL, repairs=repairs), name
        kept = "".join(block.text for block in explanation.blocks if block.kept)
        returned = explanation.article.text_content if explanation.article else ""
        assert bare(kept) == bare(returned.replace("\ufeff", "")), name


def test_aeb_pages_give_the_published_text(shared, aeb):
    with tarfile.open(shared / "corpora" / "aeb.tar.gz") as archive:
        member = next(one for one in archive if one.name.endswith("output/readability_js.json"))
        published = json.load(archive.extractfile(member))["output"]
    ours = {page.id: bare(parse(page.read(), page.url).text_content) for page in aeb.pages()}
    assert len(ours) == 181
    assert [key for key in ours if ours[key] != bare(published[key]["articleBody"])] == []
