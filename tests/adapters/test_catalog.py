"""Each built-in adapter, with the real extractor behind it."""

import json
import re
import tomllib
from dataclasses import asdict

import pytest
from packaging.requirements import Requirement

from pithbench_adapters import AdapterError, Worker, prepare
from pithbench_adapters.catalog import adapters
from pithbench_adapters.child.converters import html_to_text
from tests.adapters.pages import ARTICLE, RICH_ARTICLE, SENTENCE, URL, extract, handshake

# These have tests of their own.
APART = ("docling", "llm", "pith", "rules", "unstructured")
NAMES = [name for name in adapters() if name not in APART]
WHOLE_PAGE = ("all-text", "html2text", "markitdown")
# These write Markdown in a text run too, which is therefore not tried too.
ONLY_MARKDOWN = ("chromerag", "crawl4ai", "html-to-markdown", "html2text", "markitdown")
OWN_MARKDOWN = (*ONLY_MARKDOWN, "defuddle", "readability", "readability-plus")
OWN_MARKDOWN += ("trafilatura", "turbohtml")
NO_DATE = ("all-text", "boilerpy3", "html2text", "justext", "magic-html", "markitdown")
NO_DATE += ("chromerag", "readability-lxml", "resiliparse")
GERMAN = (
    "Der Hafenmeister sagte, dass die neue Schleuse im Frühjahr für alle Boote offen sein wird "
    "und dass es das erste Mal ist, dass die Arbeit in der Stadt zur rechten Zeit fertig wurde. "
)
KOREAN = "항구의 새 수문은 봄이 되면 모든 배에 열릴 것이다. 그리고 이 공사는 제때에 끝났다. "
CHINESE = "港务长说，新的船闸将在春天向所有船只开放，这是本镇第一次按时完工。"


def page_in(language, sentence):
    return f'<html lang="{language}"><body><div>{f"<p>{sentence * 8}</p>" * 3}</div></body></html>'


def cases(names):
    return [
        pytest.param(name, marks=[pytest.mark.node] if adapters()[name].runtime == "node" else [])
        for name in names
    ]


@pytest.mark.parametrize("name", cases(name for name in NAMES if name not in ONLY_MARKDOWN))
def test_it_finds_the_article_and_says_what_it_is(name):
    with Worker(prepare(name)) as worker:
        worker.extract("")
        reply = worker.extract(ARTICLE, URL, extras=["metadata"])
        assert worker.extract(ARTICLE, "no URL at all").text == reply.text
    assert reply.text.count(SENTENCE) >= 3
    assert "<p>" not in reply.text
    assert ("Imprint" in reply.text) == (name in WHOLE_PAGE)
    assert reply.cpu_ms > 0
    about = worker.handshake
    assert reply.title == ("A new lock for the old harbour" if "metadata" in about.extras else None)
    assert (about.name, about.output, about.markdown_from) == (name, "text", None)
    assert all([about.version, about.runtime, about.parser, about.packages])
    assert '"/' not in json.dumps(asdict(about))


@pytest.mark.parametrize("name", cases(name for name in NAMES if name != "justext"))
def test_it_gives_markdown_with_absolute_links_and_its_date(name):
    with Worker(prepare(name, output="markdown")) as worker:
        reply = worker.extract(RICH_ARTICLE, URL, extras=["metadata"])
        assert SENTENCE in worker.extract(RICH_ARTICLE).text
    assert "## The works" in reply.text
    assert "[the plans](https://example.org/news/plans.html)" in reply.text
    assert reply.metadata_error is None
    assert (reply.date or "")[:10] == ("" if name in NO_DATE else "2024-03-05")
    assert worker.handshake.output == "markdown"
    assert worker.handshake.markdown_from == ("own" if name in OWN_MARKDOWN else "html")


@pytest.mark.parametrize("name", ["docling", "unstructured"])
def test_a_document_converter_reads_a_page_offline(name):
    """They are slow to start, so each starts once."""
    page = RICH_ARTICLE.replace("<head>", '<head><meta charset="gbk">').replace("works", "Grüße")
    with Worker(prepare(name, output="markdown")) as worker:
        assert worker.extract("").text == ""
        text = worker.extract(page, URL).text
    assert text.count(SENTENCE) == 9
    assert "# The Grüße\n\n" in text
    assert ("Imprint" in text) == (name == "unstructured")


@pytest.mark.parametrize("name", ["crawl4ai", "newspaper4k", "rs-trafilatura"])
def test_its_set_up_for_markdown_keeps_code_and_tables(name):
    rows = "".join(f"<tr><td>Lock {number}</td><td>{number}</td></tr>" for number in range(3))
    more = f"<table><tr><th>Name</th><th>Gates</th></tr>{rows}</table><pre>open(1)</pre><h2>"
    text = extract(name, RICH_ARTICLE.replace("<h2>", more), "markdown").text
    assert re.search(r"Lock 2 *\| *2", text)
    assert re.search(r"```\nopen\(1\)\n+```", text)


@pytest.mark.parametrize(
    ("spec", "asked", "read_as"),
    [
        ("justext", "markdown", ("text", "text")),
        ("html2text", "text", ("markdown", "own")),
        ("trafilatura,output_format=markdown", "text", ("markdown", "own")),
        ("trafilatura,include_links=true", "text", ("markdown", "own")),
        ("rs-trafilatura,output_markdown=true", "text", ("markdown", "own")),
        pytest.param("defuddle,markdown=true", "text", ("markdown", "own"), marks=pytest.mark.node),
    ],
)
def test_output_is_read_as_what_it_is_whatever_the_run_asked_for(spec, asked, read_as):
    about = handshake(spec, asked)
    assert (about.output, about.markdown_from) == read_as


def test_an_extractor_gets_a_python_that_it_runs_on():
    assert handshake("rs-trafilatura").runtime.startswith("CPython 3.12.")


@pytest.mark.node
@pytest.mark.parametrize("output", ["text", "markdown"])
def test_the_port_and_the_original_answer_alike(output):
    code = '<pre class="language-py"><div>if a:</div><div>  b</div></pre><p>10<sup>6</sup></p><h2>'
    page = RICH_ARTICLE.replace("<h2>", code)

    def answer(spec):
        extras = ["metadata", "readerable"]
        reply = extract(f"{spec},char_threshold=300", page, output, url=URL, extras=extras)
        return reply.text, reply.title, reply.author, reply.readerable

    assert answer("readability-js") == (ours := answer("readability"))
    assert ours[2:] == ("Harbour Desk", True)


@pytest.mark.parametrize("name", ["justext", "goose3", "newspaper4k"])
def test_those_that_count_stop_words_are_told_the_language(name):
    with Worker(prepare(name)) as worker:
        for sentence in (GERMAN, CHINESE, KOREAN):
            # It is detected, although the page declares another.
            assert sentence.strip() in worker.extract(page_in("en", sentence)).text
        assert CHINESE in worker.extract(page_in("en", CHINESE), language="Chinese").text
    assert worker.handshake.told_language


def test_justext_can_be_held_to_one_stoplist():
    assert extract("justext,stoplist=english", page_in("de", GERMAN)).status == "empty"


def test_warming_up_leaves_a_stateful_extractor_as_it_would_be():
    with Worker(prepare("trafilatura,deduplicate=true")) as worker:
        texts = [worker.extract(ARTICLE).text for _ in range(4)]
    assert texts[0] == texts[1] == texts[2] != texts[3]


def test_the_port_records_every_package_that_it_needs(request):
    project = tomllib.loads((request.config.rootpath / "port/pyproject.toml").read_text())
    needed = {Requirement(each).name for each in project["project"]["dependencies"]}
    assert needed <= prepare("readability").environment.packages.keys()


def test_a_limit_of_the_port_is_a_limit():
    assert extract("readability,max_elems_to_parse=5").status == "limit"


def test_repairs_are_marked_as_developed_on_the_corpora():
    assert prepare("readability").developed_on == ()
    assert "wcxb" in prepare("readability,repairs=all").developed_on
    about = handshake("readability-plus")
    assert {"wcxb", "reported-2", "structured"} <= {*about.developed_on}
    assert about.unseen == {"wcxb": "split=kept-aside"}
    assert "wcxb" in prepare("rs-trafilatura").developed_on
    assert "wcxb" in prepare("chromerag").developed_on
    assert "magic" in prepare("magic-html").developed_on


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("trafilatura,include_coments=false", "did you mean 'include_comments'"),
        ("trafilatura,include_comments=no", "takes true or false"),
        ("trafilatura,output_format=rtf", "check the options' values"),
        ("readability,char_threshold=many", "char_threshold must be"),
        ("html2text,out=1", "unknown option 'out'"),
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


@pytest.mark.parametrize("name", ["readability", "readability-plus", "pith"])
def test_our_markdown_takes_no_verdict_on_the_pages_that_it_was_written_for(name):
    with Worker(prepare(name, output="markdown")) as worker:
        assert {"structured", "reported-2"} <= set(worker.handshake.developed_on)
