"""What is the same for all: the converter to Markdown, links, metadata and the language."""

import json
from dataclasses import replace

import pytest

from pithbench_adapters import Limits, Worker, prepare
from pithbench_adapters.child.converters import html_to_markdown
from pithbench_adapters.child.driver import Page
from pithbench_adapters.child.links import base_url, with_absolute_links
from pithbench_adapters.consent import needs_consent
from pithbench_adapters.languages import find_language
from pithbench_readability.markdown.writer import page_to_markdown
from tests.adapters.pages import ARTICLE, URL, extract, handshake

MODULE = """
import datetime
def string(html): return "# Title"
def markup(html): return {"html": html.partition("|")[2] or html, "date": datetime.date(2024, 3, 5)}
def both(html): return {"text": "Title", "markdown": "# Title", "html": "<p>No</p>"}
def bad_title(html): return {"text": "Kept", "title": 7}
def told(html, language="unknown"): return language
"""


@pytest.fixture(autouse=True)
def module(folder):
    (folder / "mine.py").write_text(MODULE)


@pytest.mark.parametrize("spec", ["python:mine:string", "command:cat", "saved:saved.json"])
def test_a_users_own_string_is_markdown_in_a_markdown_run_only(folder, spec):
    (folder / "saved.json").write_text('{"a": "# Title"}')
    assert [handshake(spec, output).output for output in ("text", "markdown")] == [
        "text",
        "markdown",
    ]


def test_a_dict_gives_what_the_run_asks_for(folder):
    saved = {"id": "a", "text": "Title", "markdown": "# Title", "date": "2024-03-05"}
    (folder / "saved.json").write_text(json.dumps(saved))
    for spec in ("python:mine:both", "saved:saved.json"):
        assert extract(spec, page_id="a").text == "Title"
        reply = extract(spec, output="markdown", page_id="a", extras=["metadata"])
        assert reply.text == "# Title"
    assert reply.date == "2024-03-05"


def test_html_is_converted_against_the_base_of_the_page_that_it_came_from():
    page = '<base href="/docs/">|<h1>T</h1><a href="a.html">a</a>'
    with Worker(prepare("python:mine:markup", output="markdown")) as worker:
        reply = worker.extract(page, URL, extras=["metadata"])
    assert reply.text == "# T\n\n[a](https://example.org/docs/a.html)"
    assert reply.date == "2024-03-05"
    assert worker.handshake.markdown_from == "html"
    assert "selectolax" in worker.handshake.shared_packages


def test_the_converter_drops_empty_links_and_images():
    html = '<p>One<a href="a"> </a><img><img src=""><a href="b"><img></a></p>'
    assert extract("python:mine:markup", html, "markdown", url=URL).text == "One"


def test_html_that_the_converter_cannot_take_costs_only_its_page():
    extractor = prepare("python:mine:markup", output="markdown")
    with Worker(extractor, Limits(output_chars=2000)) as worker:
        failed = worker.extract("<a href=a>a</a>" * 100, URL)
        assert worker.extract("<b>Next</b>").text == "**Next**"
    assert (failed.status, failed.error[:19]) == ("limit", "converting its HTML")


def test_a_link_that_is_no_address_stays_as_it_is():
    html = '<a href="http://[bad">a</a> <a href="b">b</a>'
    for convert in (html_to_markdown, page_to_markdown):
        assert convert(html, "https://e.org/").endswith("[b](https://e.org/b)")


def test_a_base_in_a_comment_does_not_count():
    assert base_url(Page('<!-- <base href="/old/"> -->', URL, "")) == URL


def test_links_are_made_absolute_but_not_in_code():
    code = "`f[0](x)` \\[1\\](y)\n\n````\n```\ng[1](y)\n````\n"
    page = Page("", "https://e.org/a/b", "")
    assert with_absolute_links(f'{code}[t](../c "T") ![](#d) [m](mailto:a@e.org)', page) == (
        f'{code}[t](https://e.org/c "T") ![](https://e.org/a/b#d) [m](mailto:a@e.org)'
    )


def test_an_error_in_the_metadata_is_recorded_and_the_text_kept():
    reply = extract("python:mine:bad_title", extras=["metadata"])
    assert (reply.status, reply.text) == ("ok", "Kept")
    assert "the title is" in reply.metadata_error


def test_the_language_is_the_tag_or_else_detected_or_else_declared():
    with Worker(prepare("python:mine:told")) as worker:
        assert worker.extract(ARTICLE, language="Greek").text == "el"
        assert worker.extract(ARTICLE.replace('"en"', '"fr"'), language="mixed").text == "en"
        assert worker.extract('<html lang="pt-BR">1 2 3').text == "pt"
        assert worker.extract("1 2 3").text == "unknown"
    assert not handshake("python:mine:told,language=de").told_language


@pytest.mark.parametrize("tag", ["de", "DE", "de-AT", "de_CH", "deu", "ger", " german "])
def test_a_language_is_known_however_it_is_written(tag):
    assert find_language(tag) == ("de", "German")


def test_a_stored_run_of_all_text_on_turbohtml_needs_no_consent():
    stored = replace(handshake("all-text", "markdown"), packages={"turbohtml": "1.16.5"})
    assert needs_consent("all-text", stored) == []
