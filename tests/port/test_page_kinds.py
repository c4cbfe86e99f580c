"""Manuals, wikis, threads and modern markup: each fault's kind is mended, and look-alikes stay."""

import json
from functools import partial

import pytest

from pithbench_readability import explain, parse
from tests.port.pages import SENTENCE, STORY, amid_story, page, prose
from tests.port.reported import CASES, faults

MANUAL = '<meta name="generator" content="DocBook XSL Stylesheets">'
MENU = '<nav><a href="/a">Junk</a> <a href="/b">More</a> <a href="/c">Rest</a></nav>'
LONG = f"Wanted. {SENTENCE * 6}"
ISSUE = "https://code.example/group/lock/-/issues/7"


def json_ld(*bodies):
    items = [{"@type": "NewsArticle", "articleBody": body} for body in bodies]
    return f'<script type="application/ld+json">{json.dumps({"@graph": items})}</script>'


def shadow(root, own=""):
    return f'<x-box><template shadowrootmode="open">{root}</template>{own}</x-box>'


def grid(cell):
    return amid_story(f"<table><tr><th>Gate<th>Open<tr><td>North<td>{cell}</table>")


def aria(cell="cell", rows=2):
    row = f'<div role="row"><span role="{cell}">A</span><span role="{cell}">B</span></div>'
    return amid_story(f'<div role="grid"><div>{row * rows}</div></div>')


def toggles(*labels, panel="<div hidden>Wanted. It opens at dawn.</div>"):
    item = '<div><div class="item-header"><button aria-expanded="false">{}</button></div>{}</div>'
    return amid_story("".join(item.format(label, panel) for label in labels))


def mail(last):
    cells = [prose("First") * 3, '<h2>Wanted</h2><a href="/x">See the plan</a> now.', last]
    rows = "".join(f"<tr><td><table><tr><td>{cell}</table>" for cell in cells)
    return page(f"<table>{rows}</table>")


def entries(name, title="Flood live: the latest"):
    entry = '<li class="{0}"><div class="post-meta"><span class="time">0{1}:15</span></div>{2}'
    texts = [prose("First") * 3, "<p>Wanted: the road is shut again today.</p>", prose("Third", 1)]
    items = "".join(entry.format(name, at, text) for at, text in enumerate(texts))
    story = STORY if name == "comment" else ""
    return page(
        f"<main><h1>Flood</h1><div>{story}</div><ol>{items}</ol>", f"<title>{title}</title>"
    )


def note(text, name=""):
    return f'<li class="note"><a href="/u">ann</a><div class="comment-text">{text}{name}</div>'


def discussion(head="", extra=""):
    notes = note(prose("Wanted", 1), extra) + note(prose("Last", 2))
    return page(f'<h1>Lock</h1><div>{STORY}</div><ul class="comments">{notes}</ul>', head)


def manual(text, head=MANUAL):
    return page(f'{MENU}<div><h2>Gates</h2>{STORY}{text}</div><div id="footer">Junk</div>', head)


def man_page(*headings):
    sections = [(heading, STORY) for heading in headings] + [("SEE ALSO", "<a href=/x>Wanted</a>")]
    return page(MENU + "".join(f"<div><h2>{one}</h2>{text}</div>" for one, text in sections))


SIDEBAR = f'<div class="sidebar"><p class="title">TIP</p><div>{LONG}</div></div>'
SHORT = "<p>It opens at dawn, and shuts at dusk.</p>" * 3
ANCHOR = '<div class="header-anchor-parent"><button><svg></svg></button></div>'
EDIT = '<span class="mw-editsection">[<a href="/edit">edit</a>]</span>'
ON_SALE = "<style>.sale > .k{text-decoration:line-through}</style>"
NUMBERS = "<table><tr><td>A<td>1<tr><td>B<td>2</table>"
TRACKER = "<title>Lock sticks · Issue #7</title>"
BLOG = '<meta property="article:published_time" content="2024-05-03">'

# The repair, a page, and Markdown that only the repair gives. With a "-", it only takes it away.
MENDED = [
    ("self-closed", page(prose("Wanted") + STORY, '<script src="a.js"/>'), "Wanted"),
    ("self-closed", page(f"{STORY}<textarea/>{prose('Wanted')}"), "Wanted"),
    ("self-closed", f'<?xml version="1.0"?><p>{SENTENCE}<b/>Plain</p>', "-**"),
    ("shadow-dom", page(shadow(f"<p>{LONG}")), "Wanted"),
    (
        "shadow-dom",
        amid_story(shadow('<p>A <slot name="n">no</slot>, <slot></slot>.', 'c<u slot="n">b</u>')),
        "A b, c.",
    ),
    ("shadow-dom", amid_story(shadow(shadow("<p>A <slot></slot>.", "<slot></slot>"), "b")), "A b."),
    ("json-ld-body", page(MENU, json_ld(f"{LONG}\nSecond.")), "gate.\n\nSecond."),
    ("json-ld-body", page("<p>Wanted. The</p>", json_ld(f"<p>{LONG}</p><h2>On</h2>Go.")), "## On"),
    (
        "hidden-story",
        page(f'<div style="display:none"><p>{LONG}</div><div id="comments">{STORY}</div>'),
        "Wanted",
    ),
    ("hidden-story", page(f"{MENU}<template><h1>Lock</h1><p>{LONG}{STORY}</template>"), "Wanted"),
    ("hidden-story", page(f"<main><h1>Lock</h1>{f'<div hidden><p>{LONG}</div>' * 3}"), "Wanted"),
    ("table-cells", grid('<span data-icon="check-circle"></span>'), "| North | ✓ |"),
    ("shadow-dom", page(shadow(f"<p>{LONG}").upper()), "WANTED"),
    ("json-ld-body", page(MENU, json_ld([LONG, "Second."])), "gate.\n\nSecond."),
    ("json-ld-body", page(MENU, json_ld(LONG).replace("+json", "+JSON; charset=utf-8")), "Wanted"),
    ("json-ld-body", page(MENU, json_ld(LONG).replace(">{", ">//<![CDATA[\n{")), "Wanted"),
    ("admonitions", amid_story('<div class="banner banner-warning"><p>Wanted.</div>'), "Wanted"),
    (
        "admonitions",
        amid_story('<div class="callout" data-type="tip"><p>Try <a href="/x">Wanted</a> now</div>'),
        "Wanted",
    ),
    ("questions", toggles("When?").replace("<article>", '<article class="faq">'), "### When?"),
    ("struck-text", amid_story('<p>Now <span class="tw-line-through">£4</span> £3.</p>'), "~~£4~~"),
    ("struck-text", amid_story(f"{ON_SALE}<p class=sale>Now <u class=k>4</u> 3."), "~~4~~"),
    ("table-cells", aria("gridcell"), "| A | B |"),
    ("table-cells", aria("Cell").replace("grid", "TABLE").replace('"row"', "ROW"), "| A | B |"),
    ("table-cells", grid("<svg><title>Yes</title></svg>"), "| North | Yes |"),
    ("table-cells", grid('<i class="fa fa-check"></i>'), "| North | ✓ |"),
    ("table-cells", grid('<img src="t.png" alt="Not included">'), "| North | Not included |"),
    ("table-cells", grid('<svg><use href="#icon-check"></use></svg>'), "| North | ✓ |"),
    ("table-cells", amid_story(NUMBERS.replace("2", '<div><a href="/x">Two</a></div>')), "Two"),
    ("questions", toggles("When?").replace("<div hidden", '<div id="a" hidden').replace(
        "<button", '<button aria-controls="a"'), "### When?"),
    ("admonitions", amid_story('<div class="alert">Note: <a href="/x">Wanted</a></div>'), "Wanted"),
    ("self-closed", amid_story(f'<IFRAME title="a > b" />{prose("Wanted")}'), "Wanted"),
    ("struck-text", amid_story('<p>Now <span class="line-through">£4</span> £3.</p>'), "~~£4~~"),
    ("struck-text", amid_story('<p>Now <span class="price--old">£4</span> £3.</p>'), "~~£4~~"),
    (
        "struck-text",
        amid_story("<style>.k{text-decoration:line-through}</style><p>Now <u class=k>4</u> 3."),
        "~~4~~",
    ),
    ("questions", toggles("When?", "Opening times"), "### Opening times\n\nWanted"),
    (
        "admonitions",
        amid_story('<div class="callout tip"><p>Tip</p><p>Try <a href="/x">Wanted</a> first</div>'),
        "Wanted",
    ),
    (
        "headings",
        page(f'<h1>A</h1><div>{STORY}<h1 class="header-anchor">Wanted{ANCHOR}</h1>{SHORT}</div>'),
        "## Wanted",
    ),
    (
        "headings",
        amid_story(f'<div class="mw-heading"><h2>Wanted</h2>{EDIT}</div><ul><li>One</ul>'),
        "## Wanted",
    ),
    ("loose-text", amid_story(f"<section>Wanted. <div>{STORY}</div></section>"), "Wanted"),
    ("manuals", manual(SIDEBAR), "Wanted"),
    ("manuals", man_page("NAME", "SYNOPSIS"), "Wanted"),
    ("manuals", manual('<div><p>See <a href="/x">Wanted</a></div><div>Also</div>'), "Wanted"),
    ("newsletters", mail('Junk. <a href="/u">Unsubscribe</a>'), "## Wanted"),
    ("live-blogs", entries("entry"), "01:15"),
    ("discussions", discussion(TRACKER), "Wanted"),
    ("post-trimmings", discussion(TRACKER, "<p>Last edited by Ann</p>"), "-Last edited"),
    ("post-trimmings", discussion(TRACKER, prose("Wanted", 1)), "-gate.\n\nWanted. The keeper opens"
     " the lock at dawn, and the barges wait their turn below the gate.\n\nWanted"),
]  # fmt: skip

# The repair changes nothing on these.
LOOK_ALIKES = [
    ("self-closed", amid_story('<script type="text/javascript"/>let junk = 1</script>')),
    ("self-closed", amid_story("<p><b/>Bold, as a browser shows it</b>.<iframe src=/a/></iframe>")),
    ("shadow-dom", amid_story(f"<template>{prose('Junk')}</template><p>On shadowrootmode.</p>")),
    ("json-ld-body", page(f"<div>{LONG}</div>", json_ld(LONG))),
    ("json-ld-body", page(STORY, json_ld(f"Junk. {'Other words, ' * 20}"))),
    ("json-ld-body", page(MENU, json_ld(LONG, f"Another. {LONG}"))),
    ("hidden-story", amid_story(f"<div hidden>{prose('Junk') * 4}</div>")),
    ("hidden-story", page(f'{MENU}<div class="cookie-box" hidden>{prose("Junk")}</div>')),
    ("hidden-story", amid_story(f"<template><h1>Junk</h1>{STORY}</template>")),
    ("hidden-story", page(f"<div>{LONG * 2}</div><template><h1>Junk</h1>{STORY}</template>")),
    ("hidden-story", page(f"{MENU}<template><h1>{{{{ title }}}}</h1>{STORY}</template>")),
    ("hidden-story", page(f"<h1>Lock</h1>{f'<div hidden><p>{LONG}</div>' * 3}")),
    ("admonitions", amid_story('<div class="banner alert"><p>Junk, half price today.</div>')),
    ("struck-text", amid_story(f"{ON_SALE}<p>Now <u class=k>4</u> each.")),
    ("struck-text", amid_story('<p>A <span class="no-line-through">£4</span> fee.</p>')),
    ("table-cells", aria(rows=1)),
    ("table-cells", grid('<a href="/edit"><svg aria-label="Edit"></svg></a>')),
    ("table-cells", grid('<img src="gate.png" alt="The north gate">')),
    ("struck-text", amid_story('<p>The <span class="strike-price">strike</span> is over.</p>')),
    ("struck-text", amid_story('<p>A <span class="hover:line-through price">£4</span> fee.</p>')),
    ("questions", toggles("Show more", "Show more")),
    ("questions", toggles("Was this helpful?")),
    ("questions", toggles("Gates", "Boats", panel=f"<div hidden>{MENU * 3}</div>")),
    ("admonitions", amid_story('<div class="callout"><p>Do <a href="/x">join our club</a></div>')),
    ("admonitions", amid_story('<div class="alert newsletter"><p>Get our weekly letter</div>')),
    ("headings", amid_story(f"<div><h4>Read also</h4><ul><li>{MENU}</ul></div>{STORY}")),
    ("admonitions", amid_story('<div class="alert"><a href="/x">Join</a> us</div>')),
    ("headings", amid_story('<div class="related-header"><h2>Junk</h2></div>')),
    ("loose-text", amid_story(f"<section> <div>{STORY}</div> </section>")),
    ("manuals", manual(SIDEBAR, head="")),
    ("manuals", man_page("Name", "Synopsis")),
    ("newsletters", mail('Junk. <a href="/u">Home</a>')),
    ("live-blogs", entries("entry", title="Where the keepers live now")),
    ("live-blogs", entries("comment")),
    ("discussions", discussion(TRACKER + BLOG)),
    ("post-trimmings", discussion(TRACKER, '<p class="with reactions">It is in the manual.</p>')),
    ("post-trimmings", amid_story("<p>Last edited by Ann</p>")),
    ("post-trimmings", discussion(TRACKER, "<p>Edited it, and now it works.</p>")),
]


def markdown(html, repairs="all", url=None, **options):
    article = parse(html, url, repairs=repairs, **options)
    return article.markdown if article else ""


def numbered(cases):
    return [pytest.param(*case, id=f"{at}-{case[0]}") for at, case in enumerate(cases)]


@pytest.mark.parametrize("name", CASES)
def test_a_reported_page_passes(name):
    assert faults(name, partial(parse, repairs="all")) == []


@pytest.mark.parametrize(("repair", "html", "wanted"), numbered(MENDED))
def test_a_fault_is_mended(repair, html, wanted):
    text, stays = wanted.removeprefix("-"), not wanted.startswith("-")
    assert (text in markdown(html), text in markdown(html, f"all-{repair}")) == (stays, not stays)
    assert "Junk" not in markdown(html)
    assert explain(html, repairs="all").article == parse(html, repairs="all")


@pytest.mark.parametrize(("repair", "html"), numbered(LOOK_ALIKES))
def test_a_look_alike_is_left_alone(repair, html):
    assert markdown(html) == markdown(html, f"all-{repair}")


def test_each_of_these_repairs_has_a_look_alike():
    assert {case[0] for case in MENDED} == {case[0] for case in LOOK_ALIKES}


@pytest.mark.parametrize(("url", "stays"), [(ISSUE, True), ("https://a.example/issues/7/x", False)])
def test_a_tracker_is_known_by_its_address(url, stays):
    assert ("Wanted" in markdown(discussion(), url=url)) == stays


def test_json_ld_gives_no_story_if_it_is_switched_off():
    assert markdown(page(MENU, json_ld(LONG)), disable_json_ld=True) == ""


@pytest.mark.parametrize("head", ["", "<tr><th>Left<th>Right"])
def test_tables_side_by_side_keep_their_rows(head):
    html = amid_story(f"<table>{head}<tr><td>{NUMBERS}<td>{NUMBERS}</table>")
    assert markdown(html).count("| B | 2 |") == 2


@pytest.mark.parametrize(
    ("head", "body", "title"),
    [
        (
            "<title>git-add(1)</title>",
            "<h1>git-add(1) Manual</h1><h2>GIT</h2>",
            "git-add(1) Manual",
        ),
        ("<title>Git</title>", "<h1>Tools</h1><h2>GIT</h2>", "GIT"),
        ('<title>Lists: C Guide</title><link rel="home" title="C Guide">', "", "Lists"),
        ("<title>Vector&lt; T &gt; Class</title>", "", "Vector< T > Class"),
    ],
)
def test_the_title_of_a_manual(head, body, title):
    assert parse(page(body + STORY, head), repairs="all").title == title
