"""Page shapes that are built to fool a heuristic."""

from pithbench_corpora.sentinel.parts import (
    BOILERPLATE,
    PARAGRAPH_LENGTH,
    headline,
    leaf,
    links,
    notice,
    paragraphs,
    table,
    tag,
    wrapped,
)
from pithbench_corpora.sentinel.writer import Writer

RIVAL_PARAGRAPHS = 4


def promo_beside(w: Writer, length: int, link: int = 0, full_stop: bool = True) -> str:
    """A paragraph with a neutral class beside a four-paragraph article."""
    article = tag("article", paragraphs(w, 4))
    if full_stop:
        promo = w.prose("promo", length, BOILERPLATE, link=link)
    else:
        promo = w.phrase("promo", length, BOILERPLATE)
    return "\n".join([article, leaf('p class="teaser-block"', promo)])


def links_inside(w: Writer) -> str:
    """A list of other stories, without a class, in the middle of the article."""
    before = paragraphs(w, 2, name="before")
    stories = tag("div", links(w, "other-stories", 4, 50))
    return tag("article", before, stories, paragraphs(w, 2, name="after"))


def unmarked_replies(w: Writer) -> str:
    """Readers' replies after the article, with no class to give them away."""
    article = tag("article", headline(w), paragraphs(w, 4))
    replies = (tag("div", notice(w, f"reply-{i + 1}", 200)) for i in range(2))
    return "\n".join([article, tag("div", *replies)])


def no_article(w: Writer) -> str:
    """A navigation bar and a four-word blurb. The right output is nothing."""
    navigation = tag("nav", links(w, "navigation", 6))
    return "\n".join([navigation, leaf("p", " ".join(w.phrases("blurb", 4, 8, BOILERPLATE)))])


def one_paragraph(w: Writer, length: int, furniture: bool = False) -> str:
    """In a div, like the next two shapes: Readability's predictor also scores an <article>."""
    if not furniture:
        return tag("div", paragraphs(w, 1, length))
    return "\n".join(
        [
            tag('div class="nav-menu"', links(w, "nav-menu", 6)),
            tag("div", paragraphs(w, 1, length)),
            tag('div class="sidebar"', notice(w, "sidebar", 160)),
        ]
    )


def list_only(w: Writer) -> str:
    return tag("div", tag("ul", *(leaf("li", w.prose(f"item-{i + 1}", 160)) for i in range(6))))


def short_paragraphs(w: Writer, length: int = 120) -> str:
    return tag("div", paragraphs(w, 10, length))


def rivals(
    w: Writer,
    story_tag: str = "article",
    rival_tag: str = "div",
    rival_length: int = PARAGRAPH_LENGTH,
    rival_first: bool = False,
    depth: int = 0,
) -> str:
    """Two dense subtrees, each in `depth` wrappers. At equal length they have the same words."""

    def subtree(name: str) -> str:
        is_story = name == "story"
        length = PARAGRAPH_LENGTH if is_story else rival_length
        texts = (
            w.prose(f"{name}-{i + 1}", length, "article" if is_story else BOILERPLATE, start=5 * i)
            for i in range(RIVAL_PARAGRAPHS)
        )
        content = tag(story_tag if is_story else rival_tag, *(leaf("p", text) for text in texts))
        return wrapped(depth, content)

    return "\n".join(map(subtree, ("rival", "story") if rival_first else ("story", "rival")))


def split_lead(w: Writer, depth: int = 2, body: int = 6, picture: bool = False) -> str:
    """The lead paragraph in one nest of wrappers, and `body` paragraphs in another.

    A `picture` shares the wrapper around the body's own, as in a two-column layout.
    """
    lead = wrapped(depth, leaf("p", w.prose("lead", 300)))
    rest = paragraphs(w, body)
    if picture:
        columns = tag("div", rest), tag("div", '<img src="/mill.jpg" alt="">')
        return tag("article", lead, wrapped(depth - 1, *columns))
    return tag("article", lead, wrapped(depth, rest))


def prose_before_table(w: Writer, rows: int = 12, depth: int = 2) -> str:
    """Two paragraphs in one nest of wrappers, and a wordy table in another."""
    prose = wrapped(depth, paragraphs(w, 2, 300, "prose"))
    cells = w.sentences("table", 3 * (rows + 1), 70)
    return tag("article", prose, wrapped(depth, table(cells, columns=3)))


def deeply_nested(w: Writer, depth: int) -> str:
    return wrapped(depth, tag("article", paragraphs(w, 4)))
