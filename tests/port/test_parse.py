"""Options, limits, and what the port promises as a library."""

import logging
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from ada_url import join_url
from hypothesis import given, settings
from hypothesis import strategies as st

from pithbench_readability import LimitError, OptionError, is_probably_readerable, parse
from pithbench_readability.dom.jstext import WHITESPACE, trim
from pithbench_readability.dom.urls import find_base
from tests.port.pages import STORY, page, prose, story_with, text_of

LINKED = '<p>Read on in <a href="/more">the archive</a>, which holds many more tales of the lock '
LINKED += "and of its keepers.</p>"  # 83 characters, 11 of them in the link


def beside_story(sibling):
    return page(f"<article>{STORY}</article>{sibling}")


@pytest.mark.parametrize(
    ("sibling", "options", "kept"),
    [
        (LINKED, {}, True),
        (LINKED, {"sibling_max_link_density": 0.1}, False),
        (LINKED, {"sibling_min_length": 100}, False),
        (LINKED, {"siblings": False}, False),
        ("<p>Read on.</p>", {}, True),
        ("<p>Read on</p>", {}, False),
        ("<p>Read on.</p>", {"sibling_short_sentences": False}, False),
        (f"<p>Read on.{'x' * 72}</p>", {}, False),
        (f"<p>Read on.{'x' * 71}😀</p>", {}, True),
    ],
)
def test_the_sibling_gate(sibling, options, kept):
    assert ("Read on" in text_of(beside_story(sibling), **options)) is kept


@pytest.mark.parametrize(
    ("style", "hidden"),
    [
        ("display: NONE", True),
        ("DISPLAY: none", False),
        ("visibility:hidden", True),
        ("display:none; display:block", False),
        ("display:none; display:nonsense", True),
        ("display:none !important; display:block", True),
        ("color:red display:none", False),
        ("/* a;b */ display:none", True),
        ("background:url(a;display:none;b)", False),
    ],
)
def test_inline_styles_are_read_as_jsdom_reads_them(style, hidden):
    assert ("Secret" not in text_of(story_with(f'<p style="{style}">Secret</p>'))) is hidden


def test_classes_are_stripped_unless_kept():
    html = story_with('<p class="note wide">Last.</p>')
    assert "<p>Last." in parse(html).content
    assert '<p class="note">' in parse(html, classes_to_preserve=["note"]).content
    assert '<p class="note wide">' in parse(html, keep_classes=True).content


def test_json_ld_comes_before_the_title_unless_disabled():
    data = '{"@context": "https://schema.org", "@type": "Article", "headline": "Stated"%s}'
    head = f'<title>Shown</title><script type="application/ld+json">{data}</script>'
    assert parse(page(STORY, head % "")).title == "Stated"
    assert parse(page(STORY, head % ""), disable_json_ld=True).title == "Shown"
    assert parse(page(STORY, head % ', "rank": NaN')).title == "Shown"


def test_embeds_stay_only_from_allowed_hosts():
    html = story_with('<iframe src="https://films.example/1"></iframe>')
    assert "<iframe" not in parse(html).content
    assert "<iframe" in parse(html, allowed_video_regex=r"films\.example").content


def test_a_serializer_gets_the_container():
    assert parse(story_with(""), serializer=lambda node: node.first_child.id).content == (
        "readability-page-1"
    )


def test_debug_logs_each_decision(caplog):
    with caplog.at_level(logging.DEBUG, "pithbench_readability"):
        parse(story_with('<p class="sidebar">Aside</p>'), debug=True)
    assert "dropped <p sidebar>: its class or id contains 'sidebar'" in caplog.messages


@pytest.mark.parametrize(
    ("url", "head", "link"),
    [
        ("https://a.example/x/y", "", "https://a.example/b%20c"),
        ("https://a.example/x/y", '<base href="//b.example/p/q/">', "https://b.example/p/b%20c"),
        (None, "", "../b c"),
        ("not a url", "", "../b c"),
    ],
)
def test_links_are_resolved_where_there_is_a_base(url, head, link):
    html = page(f'{STORY}<p>See <a href="../b c">this</a>.</p>', head)
    assert f'href="{link}"' in parse(html, url).content


def test_a_page_without_text_has_no_article():
    assert parse("") is None
    assert parse("<frameset><frame src=a></frameset>") is None


def test_a_lone_surrogate_and_a_nul_lose_nothing_around_them():
    assert text_of("<p>a\ud800b\0c</p>") == "a\ufffdbc"


def test_the_predictors_options():
    html = page(prose("Only", sentences=4))
    assert not is_probably_readerable(html)
    assert is_probably_readerable(html, min_score=10)
    assert not is_probably_readerable(html, min_score=10, min_content_length=400)
    assert not is_probably_readerable(html, min_score=10, visibility_checker=lambda node: False)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"charThreshold": 5}, "unknown option 'charThreshold'; did you mean char_threshold"),
        ({"char_threshold": "5"}, "char_threshold must be a whole number"),
        ({"nb_top_candidates": -1}, "nb_top_candidates must be a whole number"),
        ({"keep_classes": "no"}, "keep_classes must be true or false"),
        ({"sibling_max_link_density": True}, "must be a number"),
        ({"classes_to_preserve": [1]}, "must be a list of names"),
        ({"allowed_video_regex": "("}, "must be a regular expression"),
        ({"serializer": "html"}, "must be a function"),
        ({"url": 5}, "url must be a str"),
        ({"html": 5}, "html must be a str or bytes"),
        ({"content_type": b"text/html"}, "content_type must be a str"),
    ],
)
def test_a_wrong_argument_is_named(arguments, message):
    with pytest.raises(OptionError, match=message):
        parse(**{"html": "<p>Text</p>", **arguments})


@pytest.mark.parametrize("repairs", [(), "all"])
@pytest.mark.parametrize("opening", ["<div>", "<span>", "<section>x", "<ul><li>", "<ins>"])
def test_deep_nesting_loses_nothing(opening, repairs):
    text = text_of(page(opening * 2000 + STORY), repairs=repairs)
    assert all(mark in text for mark in ("First", "Second", "Third", "Fourth"))


@pytest.mark.parametrize(
    ("opening", "times", "options", "message"),
    [
        ("<div>", 5_100, {}, "more than 5,000 deep"),
        ("<div>", 5_100, {"repairs": "all"}, "more than 5,000 deep"),
        ("<div>", 1_000_000, {}, "more than 5,000 deep"),
        ("<br>", 600_000, {}, "limit of 500,000 elements"),
        ("x", 32_000_001, {}, "over the limit of 32,000,000"),
        ("<p>", 10, {"max_elems_to_parse": 12}, "13 elements, over the limit of 12"),
    ],
)
def test_a_page_past_a_limit_is_refused(opening, times, options, message):
    with pytest.raises(LimitError, match=message):
        parse(opening * times + "Text", **options)


@pytest.mark.parametrize(
    "block",
    ["<p><font color=#{}>x", "<li><B id={}>x<!-- </b> -->", "<p><i\nid={}><a title='</i>'>x</a>"],
)
def test_formatting_that_is_reopened_without_end_is_refused(block):
    with pytest.raises(LimitError, match="limit of 500,000 elements"):
        parse("".join(map(block.format, range(4000))))


@pytest.mark.parametrize("block", ["<p><font id={}><b>x</b></font>", "<tr><td><font id={}>x"])
def test_formatting_that_ends_is_no_trouble(block):
    html = "<table><tr><th>" + "".join(map(block.format, range(1500)))
    assert text_of(html).count("x") == 1500


@pytest.mark.parametrize(
    ("head", "encoding", "content_type"),
    [
        ("", "utf-8", None),
        ("", "utf-16", None),
        ('<meta charset="windows-1251">', "cp1251", None),
        ('<meta charset="utf-8">', "koi8-r", "text/html; charset=KOI8-R"),
    ],
)
def test_bytes_are_decoded(head, encoding, content_type):
    html = page("<p>Шлюз открыт.</p>", head)
    assert parse(html.encode(encoding), content_type=content_type) == parse(html)


def test_unclosed_tags_that_cells_close_are_not_taken_for_nesting():
    html = page(f"<table><tr><th>Head{'<tr><td><div><div><div><div>cell' * 4000}</table>")
    assert text_of(html).count("cell") == 4000


def test_threads_get_the_results_of_one_thread():
    pages = [story_with(prose(f"Page {number}") * number) for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(parse, pages)) == list(map(parse, pages))


def test_importing_the_port_loads_nothing_of_the_suite():
    code = "import sys, pithbench_readability; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    others = {"pithbench", "pithbench_adapters", "pithbench_corpora", "lxml", "trafilatura"}
    assert "pithbench_readability" in loaded
    assert others.isdisjoint(loaded)


@settings(max_examples=2000, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from(["https://u:p@example.org:81/a/b?q#f", "http://example.org", "file:///a/b"]),
    st.sampled_from(
        ["", "/", "https://a.org/", "http://1.2/", "https://A.org/", "https://xn--a.de/"]
    ),
    st.lists(st.sampled_from([*"/.?#%:@'^|\\ aé", "%2e", "%2E", "..", "%41"]), max_size=6),
)
def test_the_short_way_to_an_absolute_address_agrees_with_the_standard(url, start, pieces):
    reference = start + "".join(pieces)
    try:
        expected = reference if reference.startswith("#") else join_url(url, reference)
    except ValueError:
        expected = reference
    assert find_base(None, url).resolve(reference) == expected


@pytest.mark.parametrize("kind", [bytearray, memoryview])
def test_a_buffer_is_read_as_bytes(kind):
    assert parse(kind("<p>Café</p>".encode())).text_content == "Café"


@pytest.mark.parametrize(
    ("opening", "repeated", "closing", "wanted"),
    [
        ("<p>", "<b ", ">bold</b>", "**bold**"),
        ('<p><img srcset="/a.png', ",\f", ',">', "![](/a.png)"),
        ('<pre><span class="', "codeLine_", '-">code</span></pre>', "```\ncode\n```"),
        ("<script src=mathjax.js></script><p>", r"\\[-", r" So \(x^2\).", "So $x^2$."),
    ],
)
def test_a_long_repeat_in_a_tag_or_a_text_is_read(opening, repeated, closing, wanted):
    html = STORY + opening + repeated * 50_000 + closing
    assert wanted in parse(html, repairs="all").markdown


def test_nested_templates_are_refused_before_they_can_overflow_a_small_stack():
    with pytest.raises(LimitError, match="<template> elements more than 200 deep"):
        parse(STORY + "<TEMPLATE>" * 4900)
    assert parse(STORY + "<template>" * 200 + "</template>" * 200 + "<template></template>" * 900)


@pytest.mark.parametrize(
    "markup",
    [
        f'<script type="math/tex">{"%" * 500_000}</script>',
        f'<div class="share {"ad-" * 60}zzz">Share</div>',
        f'<p><span class="author">Ann Lee</span>{" " * 200_000}x</p>',
        "<math>x" * 4900,
        "<h2><div>Some words, and more of them" * 2400,
    ],
    ids=["tex-comment", "class-words", "spaces", "math", "headings"],
)
def test_markup_that_invites_backtracking_or_rereading_is_read(markup):
    """Read naively, these take from many seconds to years."""
    assert "Fourth" in parse(STORY + markup, repairs="all").markdown


@settings(derandomize=True, deadline=None)
@given(st.text("a é\n\xa0\x1c\x1f\x85\ufeff\u3000", max_size=5))
def test_text_is_trimmed_of_javascripts_whitespace_and_no_other(text):
    assert trim(text) == text.strip(WHITESPACE)
