"""The repairs of the title, the byline and the date."""

import json

import pytest

from pithbench_readability import parse
from tests.port.pages import STORY, page

TITLE = "The lock opens again"


def article(head="", top=f"<h1>{TITLE}</h1>", url=None):
    return parse(page(f"<article>{top}{STORY}</article>", head), url, repairs="all")


def json_ld(*graph):
    return f'<script type="application/ld+json">{json.dumps({"@graph": graph})}</script>'


@pytest.mark.parametrize(
    ("head", "top"),
    [
        (f"<title>{TITLE} | Canal News</title>", ""),
        (f"<title>Canal News – {TITLE}</title>", f"<h1>Canal News</h1><h2>{TITLE}</h2>"),
        (f'<meta property="og:title" content="{TITLE} - Canal News">', f"<h1>{TITLE}</h1>"),
        (f'<title>Canals » {TITLE}</title><meta property="og:site_name" content="Canals">', ""),
        ("", f'<h1>{TITLE}<a href="#t">¶</a></h1>'),
    ],
)
def test_the_title_comes_without_the_site(head, top):
    assert article(head, top).title == TITLE


def test_a_dash_inside_a_headline_stays():
    title = "The lock opens - at last"
    assert article(f"<title>{title}</title>", f"<h1>{title}</h1>").title == title


@pytest.mark.parametrize(
    ("head", "top", "byline"),
    [
        ("", '<p class="byline">By Ada Weir | 9 March 2024</p>', "Ada Weir"),
        ("", '<p class="author">Von Ada Weir am 9. März 2024</p>', "Ada Weir"),
        ("", "<p>By Ada Weir and Bo Sill</p>", "Ada Weir and Bo Sill"),
        ("", '<a rel="author">Ada Weir</a> and <a rel="author">Bo Sill</a>', "Ada Weir, Bo Sill"),
        ("", '<i class="author">Ada Weir</i>, <i class="author">on Sunday</i>', "Ada Weir"),
        ("", '<p>Written by <a href="/ada">Ada Weir</a></p>', "Ada Weir"),
        ('<meta name="author" content="By Ada Weir, Staff Writer">', "", "Ada Weir"),
        ('<meta name="author" content="https://a.example/ada">', "", None),
        ("", "<p>By the time that the lock opened, it was May.</p>", None),
        (
            json_ld(
                {"@type": ["Article"], "author": {"@id": "a"}}, {"@id": "a", "name": "Ada Weir"}
            ),
            "",
            "Ada Weir",
        ),
    ],
)
def test_the_byline_is_only_names(head, top, byline):
    assert article(head, f"<h1>{TITLE}</h1>{top}").byline == byline


@pytest.mark.parametrize(
    ("top", "url"),
    [
        ('<time datetime="2024-03-09T23:30:00-05:00">Saturday</time>', None),
        ('Updated <time datetime="2024-05-01"></time>, <time datetime="2024-03-09"></time>', None),
        ('<abbr title="2024-03-09T10:00:00">Saturday</abbr>', None),
        (json_ld({"@type": "Article", "dateCreated": "2024-03-09"}), None),
        ("", "https://a.example/2024/3/9/lock"),
        ("", "https://a.example/2024/mar/09/lock"),
        *(
            (f"<p>{day}</p>", None)
            for day in ("March 9th, 2024", "9. März 2024", "09.03.2024", "9 de marzo de 2024",
                        "2024年3月9日", "9 марта 2024")
        ),
    ],
)  # fmt: skip
def test_the_date_is_iso(top, url):
    assert article(top=f"<h1>{TITLE}</h1>{top}", url=url).published_time == "2024-03-09"


@pytest.mark.parametrize(
    ("stated", "published"),
    [
        ("2024-03-09T08:30:00Z", "2024-03-09T08:30:00Z"),
        ("Sat, 09 Mar 2024 08:30:00 GMT", "2024-03-09"),
        ("2024-02-31", None),
    ],
)
def test_a_stated_time_stays_only_if_it_is_iso(stated, published):
    head = f'<meta property="article:published_time" content="{stated}">'
    assert article(head).published_time == published
