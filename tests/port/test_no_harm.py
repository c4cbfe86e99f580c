"""Harmless changes to an article never cost it text that it had before."""

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.port.pages import SENTENCE, amid_story, page, text_of

WORDS = (
    "ad author banner bio comment community cookie date extra footer header hidden media menu meta "
    "modal nav popular promo related share sidebar social sponsor tags toc widget comments replies"
)
names = st.just("") | st.builds(
    str.format,
    st.sampled_from(["{}-price", "local-{}", "has-{}", "{}Theory", "x_{}_step", "tag-{} wide"]),
    st.sampled_from(WORDS.split()),
)
wrappers = st.sampled_from(
    ["span", "u", "s", "bdi", "tt", "big", "nobr", "mark", "font", "em", "ins", "x-term"]
)
headings = st.sampled_from(
    ["Gates", "I understand the lock", "Accept", "Accepting delays", "OK, what next?", "Agreement",
     "Related work", "Comments on the design", "Cookies for the crew", "The lock opens: why"]
)  # fmt: skip
captions = st.sampled_from(
    ["The gate", "Flow (m/s)", "Speed in km/h", "North gate/South gate", "Before / After",
     "Two views (New York/New Jersey)", "A courtesy boat", "Image: the gate at dawn", "I/O",
     "The NASA/ESA telescope", "Keeper/Staff meeting room"]
)  # fmt: skip
addresses = st.sampled_from(
    [None, "https://community.example.org/blog/lock", "https://forum.example.org/t/lock/7",
     "https://example.org/questions/lock", "https://example.org/viewtopic.php?t=1"]
)  # fmt: skip


@st.composite
def articles(draw):
    """A page, and the lines of its article."""
    lines = []

    def line(text):
        lines.append(text := f"{text} {len(lines)}.")
        start = draw(st.integers(0, len(text) - 1))
        end, tag = draw(st.integers(start + 1, len(text))), draw(wrappers)
        return f'{text[:start]}<{tag} class="{draw(names)}">{text[start:end]}</{tag}>{text[end:]}'

    def block(tag, inner):
        return f'<{tag} class="{draw(names)}">{inner}</{tag}>'

    def paragraph():
        return block("p", line(SENTENCE * 2 + "Part"))

    def step():
        lines.append("Fetch the long windlass first.")
        return block("li", 'Fetch <a href="/w">the long windlass</a> first.')

    def heading():
        lines.append(words := draw(headings))
        form = draw(
            st.sampled_from(
                [
                    "{}",
                    '<a name="h">{}</a>',
                    "<a>{}</a>",
                    '<a href="#">{}</a>',
                    "<button>{}</button>",
                ]
            )
        )
        return block("h2", form.format(words))

    parts = [
        paragraph(),
        paragraph(),
        block("div", line("The barley lies dry in the granary loft")),
        paragraph(),
        block("section", heading() + paragraph()),
        paragraph(),
        block("ol", step() + block("li", line("Wind the paddle up"))),
        paragraph(),
        f'<figure><img src="a.png">{block("figcaption", line(draw(captions)))}</figure>',
        paragraph(),
    ]
    comments = f'<div class="comment"><p>{SENTENCE * 2}</p></div>' * 3
    body = (
        f'<article><h1>The lock opens</h1>{"".join(parts)}</article><div id="comments">{comments}'
    )
    return page(body, "<title>The lock opens</title>"), lines


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(articles(), addresses)
def test_a_harmless_change_costs_no_text(article, url):
    html, lines = article
    text = text_of(html, url=url, repairs="all")
    assert [line for line in lines if line not in text] == []


def test_any_stretch_of_a_short_item_may_have_a_name():
    item, prose = "Wind up 8.", f"<p>{SENTENCE * 4}</p>"
    for start, end in combinations(range(len(item) + 1), 2):
        for name in ("share-price", "local-menu", "x_sidebar_step"):
            marked = f'{item[:start]}<span class="{name}">{item[start:end]}</span>{item[end:]}'
            html = page(f"<article>{prose}<ol><li>Fetch it.<li>{marked}</ol>{prose}</article>")
            assert item in text_of(html, repairs="all"), marked


@pytest.mark.parametrize(
    ("caption", "stays"),
    [
        ("The NASA/ESA\n  telescope", True),
        ("Keeper/Staff room", True),
        ("Gate (Ann Lee/AP)", False),
        ("Gate. Photo by Ann", False),
    ],
)
def test_a_caption_is_judged_alike_wherever_an_element_cuts_it(caption, stays):
    for start, end in combinations(range(len(caption) + 1), 2):
        marked = f"{caption[:start]}<span>{caption[start:end]}</span>{caption[end:]}"
        figure = f'<figure><img src="a.png"><figcaption>{marked}</figcaption></figure>'
        text = text_of(amid_story(figure), repairs="all")
        assert (caption.split()[-1] in text) == stays, marked


@pytest.mark.parametrize(
    "caption",
    ["A weir<i>Photo: Ann</i>", "A weir<br>photo by Ann", "<p>A weir</p>photo by Ann"],
)
def test_a_credit_needs_no_space_before_it(caption):
    figure = f'<figure><img src="a.png"><figcaption>{caption}</figcaption></figure>'
    assert "Ann" not in text_of(amid_story(figure), repairs="all")


@pytest.mark.parametrize("end", ["Then</span> go.", "Then go.</span>"])
def test_most_or_all_of_a_lone_paragraph_may_have_a_name(end):
    prose = f"<p>{SENTENCE * 4}</p>"
    lone = f'<p><span class="ad-price">{SENTENCE}{end}</p>'
    html = page(f"<article>{prose}<section><h2>Gates</h2>{lone}</section>{prose}</article>")
    assert "Then go." in text_of(html, repairs="all")
