"""Each repair mends its kind of fault alone, and all of them together do no harm."""

import pytest

from pithbench.score import label_page, score_output
from pithbench_corpora import open_corpus
from pithbench_readability import (
    REPAIRS,
    OptionError,
    explain,
    is_probably_readerable,
    parse,
)
from pithbench_readability.dom import measure
from tests.port.pages import SENTENCE, STORY, amid_story, page, prose, story_with, text_of
from tests.port.test_page_kinds import MENDED

NAVIGATION = "".join(f'<a href="/{number}">Section {number}</a> ' for number in range(6))
SHORT_STORY = f"<div><h1>Lock news</h1>{prose('First', 2)}{prose('Second', 2)}</div>"
NOTICE = prose("Junk") * 3
LONG_STORY = STORY * 2
TABLE = f"<table><tr><th>Rule{f'<tr><td>{SENTENCE}<td>{SENTENCE}' * 12}</table>"
COOKIES = "<p>Junk. We and our partners put cookies on your device, with your consent.</p>" * 20
LEGAL = "<p>Junk. Our terms of use give no warranty, and we accept no liability, ever.</p>" * 20
THREAD = '<script type="application/ld+json">{"@type": "DiscussionForumPosting"}</script>'


def nested(content, name=""):
    return f'<div class="{name}"><div><div>{content}<hr></div><hr></div><hr></div>'


def split_by(extra):
    parts = f"{nested(LONG_STORY, 'text')}{extra}{nested(prose('Last'), 'text')}"
    return page(f"<article><h1>Lock</h1>{parts}</article>")


def post(text):
    return f'<div class="comment"><p>Junk</p><div class="text">{text}<hr></div></div>'


def card(title):
    link = f'<h3><a href="/item">{title}</a></h3>'
    return f"<div>{link}<p>{SENTENCE}</p></div>"


def tile(name):
    return f'<div><h3><a href="/item">{name} rope, twelve metres</a></h3><p>9.50 in stock</p></div>'


# Readability loses the word "Wanted".
LOSSES = [
    ("hidden-content", page(f'<div aria-hidden="true">{prose("Wanted") * 4}</div>{NOTICE}')),
    ("hidden-content", page(f"<div hidden>{prose('Wanted') * 4}</div><p>Loading the page</p>")),
    ("hidden-content", story_with(f'<div class="faq-answer" hidden>{prose("Wanted")}</div>')),
    ("hidden-content", page(f"<div></div><noscript>{prose('Wanted') * 3}</noscript>")),
    ("hidden-content", amid_story(f'<p aria-hidden="true">Wanted. {SENTENCE[4:]}</p>')),
    ("code", amid_story("<pre><b class=ln>1</b>Wan<b class=ln>2</b>ted</pre>")),
    ("hidden-content", amid_story('<div role="tabpanel" hidden><pre>Wanted</pre></div>')),
    ("formulas", amid_story('<script type="math/tex">Wanted</script>')),
    ("inline", amid_story("<p><ruby>Wan<rt>one</rt></ruby>ted</p>")),
    ("structure", story_with('<footer class="footnotes"><ol><li>Wanted</ol></footer>')),
    ("structure", amid_story('<div><table><tr><td><a href="/x">Wanted</a><td>12 m</table></div>')),
    ("thread", page(f"<div>{STORY}</div>{post(prose('Wanted'))}{post(STORY)}", THREAD)),
    ("content-names", amid_story('<h3 class="section-header">Wanted</h3>')),
    ("content-names", amid_story('<h2 id="wanted-social-life">Wanted: social life</h2>')),
    (
        "content-names",
        amid_story(f'<section id="related-work"><h2>Related work</h2>{prose("Wanted")}</section>'),
    ),
    ("content-names", amid_story(f'<div class="extract">{prose("Wanted")}</div>')),
    ("content-names", amid_story('<pre><b><i class="token comment"># Wanted</i></b></pre>')),
    ("content-names", amid_story('<p>Press <b class="menu-path">Wanted</b> to go on.</p>')),
    (
        "common-names",
        page(
            "<main>"
            + STORY
            + f'<div class="text-widget-box scroll" id="media">{prose("Wanted") * 2}</div>' * 3
        ),
    ),
    ("content-names", amid_story('<div class="overflow-hidden"><pre>Wanted</pre></div>')),
    (
        "content-names",
        page(f'<article><div class="header"><h1>Lock</h1>{prose("Wanted", 1)}</div>{STORY}'),
    ),
    ("split-body", page(f"<h1>Lock</h1>{nested(prose('Wanted'), 'a')}{nested(LONG_STORY, 'b')}")),
    ("split-body", page(f"<article>{nested(TABLE, 'a')}{nested(prose('Wanted'), 'b')}</article>")),
    (
        "split-body",
        page(
            f'<div><h1>Lock</h1><section id="a"><h2>A</h2>{nested(LONG_STORY)}</section>'
            '<section id="wanted"><h2>Wanted</h2><pre>open()</pre></section></div>'
        ),
    ),
    ("split-body", split_by("<h2>Wanted</h2>")),
    ("split-body", split_by(nested("<h2>Wanted</h2>", "heading"))),
    ("split-body", split_by("<ul><li>Wanted<li>Rope</ul>")),
    ("split-body", split_by("<blockquote>Wanted</blockquote>")),
    ("split-body", split_by(nested("<pre>Wanted</pre>", "code"))),
    ("split-body", split_by(nested("<p>Wanted at noon.</p>", "text"))),
    ("split-body", page(f"<main>{nested(LONG_STORY, 'b1')}{nested(prose('Wanted'), 'b2 wide')}")),
    ("split-body", page(f"<article>{nested('<p>Wanted now.</p>', 'a')}{nested(LONG_STORY, 'b')}")),
    ("content-names", amid_story('<h2><span id="Related_Wanted">Related Wanted</span></h2>')),
    ("content-names", amid_story('<h2><span class="header-text">Wanted</span></h2>')),
    ("content-names", amid_story('<div class="code-scroll"><pre>Wanted</pre></div>')),
    ("content-names", amid_story(f'<aside role="doc-footnote">{prose("Wanted")}</aside>')),
    ("content-names", amid_story(f"<blockquote>{SENTENCE}<footer>Wanted</footer></blockquote>")),
    ("content-names", amid_story(f'<p>{SENTENCE}Ask <i class="author">Wanted</i> why.</p>')),
    ("content-names", amid_story(f"<p>{SENTENCE}Press <button>Wanted</button> to go on.</p>")),
    ("content-names", amid_story('<ul><li class="extra">Wanted<li>Salt</ul>')),
    ("content-names", amid_story(f"<h3><button>Wanted?</button></h3>{prose('Answer')}")),
    ("content-names", amid_story("<table><tr><th><button>Wanted</button><th>m<tr><td>1</table>")),
    ("content-names", amid_story('<div role="alert"><p>Wanted: mind the gate.</p></div>')),
    (
        "content-names",
        page(
            f'<div><div>{STORY}</div><div class="social-life">{prose("Wanted")}</div><div>{STORY}'
        ),
    ),
    ("hidden-content", amid_story(f'<p><span aria-hidden="true">Wanted. {SENTENCE[2:]}</span>')),
    ("structure", page(f"<ol><li>{LONG_STORY}<li>Wanted</ol>")),
    (
        "structure",
        story_with(
            '<div class="footdef"><sup><a href="#a">1</a></sup>'
            '<div class="footpara"><p>Wanted</p></div></div>'
        ),
    ),
    ("linked-prose", amid_story('<div><h2>Wanted</h2><a href="#part"><i></i></a></div>')),
    ("linked-prose", amid_story('<div><pre><a href="/x">Wanted</a>()</pre></div>')),
    ("linked-prose", amid_story('<div><dl><dt><a href="/x">Wanted</a><dd>A gate.</dl></div>')),
    ("linked-prose", amid_story('<div><h2>Wanted</h2><a href="/edit">edit</a></div>')),
    ("linked-prose", amid_story('<div><h2><a href="#part">Wanted</a></h2><p>¶</p></div>')),
    ("linked-prose", amid_story('<div><p><a href="/x">Wanted for the whole line.</a></p></div>')),
    ("linked-prose", amid_story('<ol><li><div>Get <a href="/x">Wanted</a></div></li></ol>')),
    ("split-body", page(f"<article>{nested(prose('Wanted'))}{nested(LONG_STORY, 'b')}</article>")),
    ("split-body", page(f"<div>{nested(LONG_STORY, 'a')}{nested(prose('Wanted'), 'a')}</div>")),
    (
        "overview",
        page(f"<main><div>{prose('About', 7)}</div><div>{tile('Wanted') * 100}</div></main>"),
    ),
]

# Readability returns the word "Junk".
LEAKS = [
    ("consent", page(f'<div class="cookie-bar">{NOTICE}</div>{SHORT_STORY}')),
    ("consent", page(f"<div>{NOTICE}<button>Alle akzeptieren</button></div>{SHORT_STORY}")),
    ("consent", page(f"<dialog open>{NOTICE}</dialog>{SHORT_STORY}")),
    ("consent", page(f"<div>{COOKIES}</div>{SHORT_STORY}")),
    ("consent", page(f"{SHORT_STORY}<div><div>{LEGAL}</div><hr></div>")),
    ("furniture", story_with(f'<div class="newsletterBox">{prose("Junk", 1)}</div>')),
    ("furniture", page(f"{SHORT_STORY}<footer>{NOTICE}</footer>")),
    ("captions", amid_story("<figure><figcaption>Junk. Photo: A. Lens</figcaption></figure>")),
    (
        "tooltips",
        amid_story(f'<p>A <span>weir<span class="tip">Junk. {SENTENCE}</span></span> is low.</p>'),
    ),
    ("promo-siblings", page(f'<article>{STORY}</article><p class="box">Junk. {SENTENCE}</p>')),
    ("tooltips", amid_story(f'<p>A weir <i class="tooltip-text">Junk. {SENTENCE}</i> is low.</p>')),
    ("promo-siblings", page(f"<div><h1>Lock news</h1>{STORY}</div><p>Junk for sale.</p>")),
    (
        "other-stories",
        page(f"<article><h1>Lock</h1>{STORY}</article><article><h1>Mill</h1>{NOTICE * 3}"),
    ),
    (
        "other-stories",
        page(f'<main><h1>Lock</h1>{STORY}<div class="next-post"><h2>Mill</h2>{NOTICE * 3}'),
    ),
    (
        "other-stories",
        page(f'<div><h1>Lock</h1>{STORY}</div><div class="post"><h1>Mill</h1>{NOTICE * 3}'),
    ),
    *(
        ("replies", page(f"<div><div><h1>Lock</h1>{STORY}</div>{box}{NOTICE * 3}"))
        for box in (
            '<div class="post-comments-main">',
            '<ol class="commentlist content"><li>',
            '<div id="kommentare">',
            "<div><h3>Comments (9)</h3>",
            "<div><h2>9 Responses</h2>",
            '<div itemscope itemtype="https://schema.org/Comment">',
        )
    ),
    *(
        ("consent", page(f"<article><h1>Lock</h1>{STORY}</article>{box}{NOTICE * 3}"))
        for box in ('<div class="republish-content">', '<div class="lightbox">', "<div popover>")
    ),
    ("furniture", amid_story('<h2>Gates<span class="mw-editsection">[Junk]</span></h2>')),
    ("teasers", amid_story(f"<section>{card('Junk') * 3}</section>")),
    ("link-lists", amid_story('<ul><li><a href="/a">Junk</a><li><a href="/b">Other</a></ul>')),
    ("link-lists", amid_story('<p>Read more: <a href="/a">Junk</a></p>')),
    ("orphan-headings", story_with(f"<h3>Junk</h3><div>{NAVIGATION}</div>")),
    ("short-story", page(f'{SHORT_STORY}<div class="sidebar">{NOTICE}</div>')),
    ("no-article", page(f"<nav>{NAVIGATION}</nav><p>Junk and little else</p>")),
]

# Look like a fault that some repair mends, but are content.
LOOK_ALIKES = [
    amid_story("<figure><img src=a.png><figcaption>Wanted at dawn</figcaption></figure>"),
    amid_story(f'<div class="cookie-dough">{prose("Wanted")}</div>'),
    amid_story('<p>The lock was rebuilt on <span class="date">Wanted</span> by the town.</p>'),
    amid_story('<p>Step 2: <a href="/x">Wanted, which is a long link that says what to do</a></p>'),
    amid_story(f'<div class="kAdXq">{prose("Wanted")}</div>'),
    page(f'<div class="modal-ready">{prose("Wanted") * 3}</div>'),
    page(f"<div>{STORY}</div>{prose('Wanted')}"),
    amid_story(f"<div>{prose('Wanted')}<button>Accept</button></div>"),
    page(f"<article><h1>Live</h1>{STORY}<article><h2>Noon</h2>{prose('Wanted')}</article>"),
    page(f"<div><h1>Lock</h1>{STORY}</div><div><h1>Gates</h1>{prose('Wanted') * 4}</div>"),
    page(f"<div><h1>Lock</h1>{STORY}</div><article><h1>Lock</h1>{prose('Wanted') * 9}</article>"),
    page(f"<article><h1>Lock</h1>{STORY}<div><h2>Comments</h2>{prose('Wanted')}</div></article>"),
    page(f'<main><h1>Lock</h1>{STORY}<div class="responses">{prose("Wanted")}</div></main>'),
    page(f'<h1>Lock</h1><p>Why?</p><div class="comments-content">{prose("Wanted") * 9}</div>'),
    amid_story('<p>A <span popover="A tip">Wanted</span> weir is low.</p>'),
    amid_story(f"<section>{card('Wanted').replace('/item', '#') * 3}</section>"),
    story_with("<h2>Wanted</h2><figure><img src=a.png></figure>"),
    page("<p>Wanted</p>"),
    page(f"<nav>{NAVIGATION}</nav><main><h1>Lock</h1><p>Wanted: we are shut today.</p></main>"),
    page(f"<div><h1>Our cookies</h1>{prose('Lead')}</div><div>{COOKIES}Wanted</div>"),
    page(f"<div><h1>Small print</h1>{prose('Lead')}<div>{LEGAL}Wanted</div></div>"),
]


def has(word, html, repairs=()):
    return word in (text_of(html, repairs=repairs) or "")


def cases(table):
    return [pytest.param(*row, id=f"{row[0]}-{number}") for number, row in enumerate(table)]


@pytest.mark.parametrize(("repair", "html"), cases(LOSSES))
def test_a_loss_is_repaired(repair, html):
    assert [has("Wanted", html, repairs) for repairs in ((), repair, "all")] == [False, True, True]


@pytest.mark.parametrize(("repair", "html"), cases(LEAKS))
def test_a_leak_is_repaired(repair, html):
    assert [has("Junk", html, repairs) for repairs in ((), repair, "all")] == [True, False, False]
    assert repair == "no-article" or has("First", html, "all")


@pytest.mark.parametrize("html", LOOK_ALIKES, ids=range(len(LOOK_ALIKES)))
def test_content_that_resembles_a_fault_stays(html):
    assert has("Wanted", html, "all")


def test_every_repair_has_a_test_and_a_reason():
    tested = {repair for repair, _ in LOSSES + LEAKS}
    elsewhere = {"block-spacing", "predictor", "lazy-images", "title", "byline", "date"}
    assert tested | elsewhere | {case[0] for case in MENDED} == set(REPAIRS)
    assert all(reason.endswith(".") for reason in REPAIRS.values())


def test_a_page_of_navigation_has_no_article():
    assert parse(page(f"<nav>{NAVIGATION}</nav><p>Four words of blurb</p>"), repairs="all") is None


def test_a_thread_is_its_posts_without_names_signatures_or_repeats():
    question, answer = prose("Question"), prose("Answer", 2)
    reply = f'<blockquote>{question}</blockquote>{answer}<p class="signature">Junk</p>'
    text = text_of(page(post(question) + post(reply), THREAD), repairs="thread")
    assert [text.count(word) for word in ("Question", "Answer", "Junk")] == [1, 1, 0]


def test_a_retry_on_a_plain_page_takes_each_paragraph_once():
    html = page(f'<h1>Lock</h1><div class="menu">{prose("Only", 2)}{prose("Next", 2)}</div>')
    assert text_of(html, repairs="split-body").count("Only") == 1


def test_blocks_between_the_parts_of_a_body_keep_their_tags_and_order():
    html = split_by('<h3>Head</h3><pre>Code</pre><ul><li><a href="/x">Junk</a></ul>')
    content = parse(html, repairs="split-body").content
    places = [content.index(part) for part in ("Fourth", "<h3>Head", "<pre>Code", "Last")]
    assert places == sorted(places)
    assert "Junk" not in content


@pytest.mark.parametrize(("repair", "html"), cases(LOSSES + LEAKS))
def test_explaining_a_repair_gives_the_same_article(repair, html):
    assert explain(html, repairs=repair).article == parse(html, repairs=repair)


@pytest.mark.uncompiled
@pytest.mark.parametrize(
    ("parent", "child"),
    [
        ("h2", '<span id="social">Share</span>'),
        ("p", "<button>Go</button><b>on</b>"),
        ("ul", '<li class="extra"><a href="/x">More</a><li class="extra">Salt'),
    ],
)
def test_a_parent_is_not_measured_again_for_each_child_removed(parent, child, monkeypatch):
    summed, sum_children = [], measure._sum_children
    monkeypatch.setattr(
        measure, "_sum_children", lambda one: summed.append(len(one.children)) or sum_children(one)
    )
    parse(amid_story(f"<{parent}>{child * 500}</{parent}>"), repairs="all")
    assert 500 < sum(summed) < 50 * 500


def test_blocks_are_parted_and_words_are_not():
    html = "<h2>One</h2><p>t<b>w</b>o<br>three</p><table><tr><td>four<td><i>five</i></table>six"
    assert text_of(html) == "Onetwothreefourfivesix"
    assert text_of(html, repairs="block-spacing") == "One\ntwo\nthree\nfour\nfive\nsix"


@pytest.mark.parametrize(
    ("body", "readerable"),
    [
        (f"<ul>{f'<li>{SENTENCE}' * 8}</ul>", True),
        (prose("Short", 1) * 10, True),
        (prose("Long", 5), True),
        (f"<nav>{prose('Menu', 1) * 10}</nav>", False),
        (f'<div class="cookie-bar">{prose("Notice", 1) * 10}</div>', False),
        (f'<a href="/">{SENTENCE}</a>' * 10, False),
    ],
)
def test_the_predictor_counts_running_text(body, readerable):
    assert not is_probably_readerable(page(body))
    assert is_probably_readerable(page(body), repairs="predictor") is readerable


def test_repairs_are_chosen_by_name():
    html = story_with('<p>Read more: <a href="/a">Junk</a></p>' + STORY)
    for repairs in ("link-lists", "consent+link-lists", ["Link_Lists"], "all-consent"):
        assert not has("Junk", html, repairs)
    for repairs in ("consent", "all-link-lists", "all-consent+all-link-lists", None):
        assert has("Junk", html, repairs)
    with pytest.raises(OptionError, match="unknown repair 'concent'; did you mean consent"):
        parse(html, repairs="concent")


@pytest.mark.parametrize("case", list(open_corpus("reported").pages()), ids=lambda case: case.id)
def test_a_reported_page_passes(case):
    text = " ".join(text_of(case.read(), repairs="all").split())
    assert [snippet for snippet in case.gold.with_snippets if snippet not in text] == []
    assert [snippet for snippet in case.gold.without_snippets if snippet in text] == []


def test_on_the_fixtures_no_block_is_lost_and_fewer_leak():
    leaks = {(): 0, "all": 0}
    for fixture in open_corpus("fixtures").pages():
        html = fixture.read()
        labels = label_page(fixture.gold, html)
        for repairs in leaks:
            score = score_output(labels, text_of(html, repairs=repairs) or "")
            leaks[repairs] += len(score.leaked)
            assert not (repairs and score.lost), fixture.id
    assert leaks["all"] < leaks[()]
