"""Where a repair must hold back, or it makes a page worse than Readability leaves it."""

import pytest

from tests.port.pages import SENTENCE, STORY, page, prose, text_of

LONG_STORY = STORY * 2
THREAD = '<script type="application/ld+json">{"@type": "QAPage"}</script>'
DATED = '<meta name="date" content="2024-05-03">'
TILE = '<div><h3><a href="/item">{} rope, twelve metres</a></h3><p>9.50 in stock</p></div>'
SCORE = '<p><a href="/club">Side of the lock</a> won twice</p>'
HEADLINE = '<div><h3><a href="/x">Wanted</a></h3><a href="/x">{}</a></div>'.format("News " * 20)
JUNK_TILES = TILE.format("Junk") * 100


def nested(content, name=""):
    return f'<div class="{name}"><div><div>{content}<hr></div><hr></div><hr></div>'


def then(part):
    """A story, and a part in a wrapper like its own."""
    return page(f"<div>{nested(prose('Wanted') + LONG_STORY, 'row')}{nested(part, 'row')}</div>")


def amid_story(extra):
    return page(f"<article>{prose('Wanted')}{STORY}{extra}{STORY}</article>")


def answer(text):
    remark = f'<div class="comments"><div itemprop="text">{prose("Junk")}</div></div>'
    return f'<div><div itemprop="text">{text}</div>{remark}</div>'


def chapter(number):
    return f'<div><h3><a href="/{number}">Part {number}</a></h3>{prose("Wanted", 1)}</div>'


def section(number):
    link = f'<h2><a href="/{number}">Wanted, the guide to a gate</a></h2>'
    return f"<div>{link}<p>How to open it, and how to shut it again</p></div>"


PAGES = {
    "remarks named like the posts": page(answer(prose("Wanted")) + answer(STORY), THREAD),
    "a sidebar longer than the story": page(
        f'<div><div>{prose("Wanted", 7)}</div><div id="sidebar">{prose("Junk") * 5}</div></div>'
    ),
    "a form for comments on a retry": page(
        f'<div>{prose("Wanted", 4)}<div id="respond"><p>Junk. Leave a reply here.</p></div>'
        f'<div class="extra">{prose("More")}</div></div>'
    ),
    "a trail of crumbs as a lead": page(
        f'<article><div><div class="crumbs">Junk. {SENTENCE}</div><h1>Lock</h1></div>'
        f"{nested(prose('Wanted') + LONG_STORY, 'b')}</article>"
    ),
    "reviews as more of the body": then(f'<div class="reviews">{prose("Junk") * 2}</div>'),
    "cut-off stories as more of the body": then(f"<p>Junk. {SENTENCE} And then…</p>" * 2),
    "a part in which a few paragraphs trail off": page(
        f"<div>{nested(LONG_STORY * 2, 'row')}"
        f"{nested(f'<p>Wanted. {SENTENCE} And then…</p>' * 2 + STORY, 'row')}</div>"
    ),
    "the rest of a product's header": page(
        f"<main><div><header><h1>Rope</h1>{prose('Lead', 1)}<ul>{'<li>Wanted, 12 metres' * 9}</ul>"
        f"</header></div>{nested(prose('About', 7), 'b')}<div>{TILE.format('Side') * 150}</div>"
    ),
    "a lead among the header's bylines": page(
        f"<div><div><header><h1>Lock</h1>{prose('Wanted', 1)}<ul>{'<li>Junk, by Ann' * 9}</ul>"
        f"</header></div>{nested(LONG_STORY, 'b')}</div>"
    ),
    "a teaser's heading as a subheading": amid_story(
        '<a href="/x"><div><h2>Junk</h2><div><a href="/y">More on this</a></div></div></a>'
    ),
    "a last paragraph that asks for a click": page(
        "<article>"
        + f'<div class="part">{prose("Wanted")}{STORY}</div>'
        + f'<div class="part"><p>Junk. {SENTENCE}<a href="/x">Sign up for all our letters from '
        "the lock</a>.</p></div></article>"
    ),
    "a heading beside an icon": page(
        f"<article>{STORY}<div><svg></svg><h2>Wanted</h2></div>{STORY}</article>"
    ),
    "a credit under a picture": amid_story(
        '<div class="image"><img src="a.png"><p>Junk. Photo: A. Lens</p></div>'
    ),
    "a paragraph with many pictures": page(
        f"<article>{STORY}<div>{prose('Wanted')}{'<img src=a.png>' * 6}</div>{STORY}</article>"
    ),
    "a dated story beside many teasers": page(
        f"<main><div>{prose('Wanted')}{STORY}</div><div>{JUNK_TILES * 2}</div></main>", DATED
    ),
    "a story that a name hides from the first attempt": page(
        f'<main><div class="live-comments">{f"<div>Wanted. {SENTENCE}</div>" * 40}</div>'
        f"{nested(SCORE * 15, 'a')}{nested(SCORE * 14, 'b')}</main>"
    ),
    "a list in a body of furniture": page(
        f"<div><div>{'<p>Wanted: rope, twelve metres, in stock</p>' * 20}</div><hr></div>"
        f"<div>{JUNK_TILES}</div>"
    ),
    "numbered chapters with linked headings": page(
        f"<article>{LONG_STORY}{''.join(map(chapter, (1, 2, 3)))}{LONG_STORY}</article>"
    ),
    "a long listing under an introduction": page(
        f"<main><h1>News</h1>{STORY * 2}{HEADLINE * 60}</main>"
    ),
    "a page that cleaning made short": page(
        f"<div><h1>Guides</h1>{prose('First', 2)}{''.join(map(section, range(8)))}</div>"
    ),
}


@pytest.mark.parametrize("html", PAGES.values(), ids=PAGES)
def test_the_content_stays_and_nothing_else(html):
    text = text_of(html, repairs="all")
    assert ("Wanted" in text, "Junk" in text) == (True, False)
