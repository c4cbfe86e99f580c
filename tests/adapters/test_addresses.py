import json
from dataclasses import replace

import pytest

import pithbench
from pithbench_corpora.addresses import address_digest
from pithbench_pith.model_file import model_text, shipped_model
from tests.adapters.pages import ARTICLE, SENTENCE

URL = "https://example.org/café?a=1&b=2"


@pytest.mark.parametrize(
    ("url", "is_same"),
    [
        ("http://WWW.Example.org:80/caf%C3%A9/?b=2&utm_source=feed&a=1#comments", True),
        ("example.org/café?a=1&b=2", True),
        ("https://example.org/café?a=1&b=3", False),
        ("https://example.org/Café?a=1&b=2", False),
        ("https://blog.example.org/café?a=1&b=2", False),
        ("https://example.org/café?a=1&b=2#/another/page", False),
        ("http://[", False),
    ],
)
def test_an_address_is_known_however_a_crawler_spells_it(url, is_same):
    assert (address_digest(url) == address_digest(URL)) == is_same


def test_a_model_keeps_its_mark_on_a_new_crawl_of_its_pages(folder):
    model = shipped_model()
    origin = replace(model.origin, addresses=(address_digest(URL),))
    (folder / "model.json").write_text(model_text(replace(model, origin=origin)))
    crawls = {"again.jsonl": URL.replace("https", "http"), "other.jsonl": "https://example.org/"}
    for name, url in crawls.items():
        page = {"id": "a", "url": url, "html": ARTICLE, "text": SENTENCE}
        (folder / name).write_text(json.dumps(page))
    run = pithbench.run([*crawls], "pith,model=model.json", out="run", repeat=1, jobs=1)
    rows = pithbench.summarize(run).rows
    assert {
        row["corpus"]: row["developed_on_corpus"] for row in rows if row["corpus"] in crawls
    } == {
        "again.jsonl": True,
        "other.jsonl": False,
    }
