"""Each built-in adapter, with the real extractor behind it."""

import json
from dataclasses import asdict

import pytest

from pithbench_adapters import AdapterError, Worker, prepare
from pithbench_adapters.catalog import adapters
from pithbench_adapters.child.converters import html_to_text
from tests.adapters.pages import ARTICLE, SENTENCE, extract, handshake

EVERY = [
    pytest.param(name, marks=[pytest.mark.node] if adapter.runtime == "node" else [])
    for name, adapter in adapters().items()
    if name != "pith"
]
GERMAN = (
    "Der Hafenmeister sagte, dass die neue Schleuse im Frühjahr für alle Boote offen sein wird "
    "und dass es das erste Mal ist, dass die Arbeit in der Stadt zur rechten Zeit fertig wurde. "
)
KOREAN = "항구의 새 수문은 봄이 되면 모든 배에 열릴 것이다. 그리고 이 공사는 제때에 끝났다. "
CHINESE = "港务长说，新的船闸将在春天向所有船只开放，这是本镇第一次按时完工。"


def page_in(language, sentence):
    return f'<html lang="{language}"><body><div>{f"<p>{sentence * 8}</p>" * 3}</div></body></html>'


@pytest.mark.parametrize("name", EVERY)
def test_it_finds_the_article_and_says_what_it_is(name):
    with Worker(prepare(name)) as worker:
        worker.extract("")
        reply = worker.extract(ARTICLE, "https://example.org/lock", extras=["metadata"])
        assert worker.extract(ARTICLE, "no URL at all").text == reply.text
    assert reply.text.count(SENTENCE) >= 3
    assert "<p>" not in reply.text
    assert ("Imprint" in reply.text) == (name == "all-text")
    assert reply.cpu_ms > 0
    about = worker.handshake
    assert reply.title == ("A new lock for the old harbour" if "metadata" in about.extras else None)
    assert about.name == name
    assert all([about.version, about.runtime, about.parser, about.packages])
    assert '"/' not in json.dumps(asdict(about))


@pytest.mark.node
def test_the_port_and_the_original_answer_alike():
    def answer(spec):
        reply = extract(f"{spec},char_threshold=300", extras=["metadata", "readerable"])
        return reply.text, reply.title, reply.author, reply.readerable

    assert answer("readability-js") == answer("readability")
    assert answer("readability")[2:] == ("Harbour Desk", True)


@pytest.mark.parametrize(
    ("spec", "language", "sentence"),
    [
        ("justext", "de", GERMAN),
        ("justext", "zh", CHINESE),
        ("newspaper4k", "ko", KOREAN),
        ("goose3,stopwords_class=StopWordsChinese", "zh", CHINESE),
    ],
    ids=["justext-de", "justext-zh", "newspaper4k-ko", "goose3-zh"],
)
def test_those_that_count_stop_words_are_set_up_for_other_languages(spec, language, sentence):
    assert sentence in extract(spec, page_in(language, sentence)).text


def test_justext_can_be_held_to_one_stoplist():
    assert extract("justext,stoplist=english", page_in("de", GERMAN)).status == "empty"


def test_warming_up_leaves_a_stateful_extractor_as_it_would_be():
    with Worker(prepare("trafilatura,deduplicate=true")) as worker:
        texts = [worker.extract(ARTICLE).text for _ in range(4)]
    assert texts[0] == texts[1] == texts[2] != texts[3]


def test_a_limit_of_the_port_is_a_limit():
    assert extract("readability,max_elems_to_parse=5").status == "limit"


def test_repairs_are_marked_as_developed_on_the_corpora():
    assert prepare("readability").developed_on == ()
    assert "wcxb" in prepare("readability,repairs=all").developed_on
    assert "wcxb" in handshake("readability-plus").developed_on


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("trafilatura,include_coments=false", "did you mean 'include_comments'"),
        ("trafilatura,include_comments=no", "takes true or false"),
        ("trafilatura,output_format=rtf", "check the options' values"),
        ("readability,char_threshold=many", "char_threshold must be"),
        ("all-text,x=1", "it takes none"),
        ("justext,stoplist=Englsh", "did you mean 'english'"),
        pytest.param("readability-js,siblings=false", "unknown option", marks=pytest.mark.node),
        pytest.param("defuddle,markdown=no", "takes true or false", marks=pytest.mark.node),
    ],
)
def test_a_bad_option_is_refused_at_the_start(spec, message):
    with pytest.raises(AdapterError, match=message):
        handshake(spec)


def test_a_missing_node_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(AdapterError, match=r"needs `node`.*install Node\.js"):
        prepare("readability-js")


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("", ""),
        ("<!-- only this -->", ""),
        ("<title>No</title><li>One<li>Two<script>no</script>", "One\nTwo"),
        ('<?xml version="1.0" encoding="latin-1"?><meta charset=gbk><p>Grü\0ße', "Grüße"),
        ("<div>" * 1000 + "Deep", "Deep"),
    ],
    ids=["empty", "comment", "blocks", "declared-encoding", "deep"],
)
def test_the_shared_converter(html, text):
    assert html_to_text(html) == text
