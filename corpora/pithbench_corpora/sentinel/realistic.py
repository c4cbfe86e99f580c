"""Page shapes that ordinary sites have."""

from pithbench_corpora.sentinel.parts import (
    BOILERPLATE,
    HEADING_LENGTH,
    headline,
    leaf,
    links,
    notice,
    paragraphs,
    table,
    tag,
)
from pithbench_corpora.sentinel.writer import Writer


def news_site(w: Writer) -> str:
    """Furniture with telling classes, and one promo with a neutral class."""
    return "\n".join(
        [
            tag('div class="nav-menu"', links(w, "nav-menu", 6)),
            tag('div class="ad-banner"', notice(w, "ad-banner", 110, link=20)),
            tag("article", headline(w), paragraphs(w, 4)),
            leaf('p class="house-note"', w.prose("promo", 140, BOILERPLATE, link=20)),
            tag('div class="sidebar"', links(w, "sidebar", 5, 40)),
            tag('div class="comments"', notice(w, "comments", 240)),
            tag('div class="site-footer"', notice(w, "site-footer", 120, link=20)),
        ]
    )


def blog_post(w: Writer) -> str:
    return "\n".join(
        [
            tag("header", tag("nav", links(w, "navigation", 5))),
            tag(
                "main",
                tag(
                    'article class="post"',
                    headline(w),
                    paragraphs(w, 2),
                    leaf("h2", w.phrase("subheading", HEADING_LENGTH)),
                    leaf("p", w.prose("linked-paragraph", 320, link=30)),
                    tag("blockquote", leaf("p", w.prose("quotation", 160))),
                    tag('div class="share-buttons"', links(w, "share", 3)),
                ),
                tag('section id="comments"', paragraphs(w, 2, 220, "comment", BOILERPLATE)),
            ),
            tag("aside", links(w, "archive", 6, 20)),
            tag("footer", notice(w, "footer", 100)),
        ]
    )


def documentation(w: Writer) -> str:
    return "\n".join(
        [
            tag('nav class="toc"', links(w, "contents", 12, 22)),
            tag(
                "main",
                tag('div class="breadcrumbs"', links(w, "breadcrumbs", 3)),
                headline(w),
                paragraphs(w, 2, 300),
                tag("ol", *(leaf("li", step) for step in w.sentences("steps", 4, 90))),
                leaf("pre", leaf("code", "\n".join(w.phrases("code", 4, 36)))),
                leaf("p", w.prose("closing", 260)),
                tag('div class="pagination"', links(w, "previous-next", 2, 24)),
            ),
            tag("footer", notice(w, "footer", 90)),
        ]
    )


def plain_article(w: Writer, semantic: bool, prose_footer: bool = True) -> str:
    """The same page in semantic tags, or in divs without a class. Its footer is prose or links."""
    nav, main, article, footer = ("nav", "main", "article", "footer") if semantic else ["div"] * 4
    return "\n".join(
        [
            tag(nav, links(w, "navigation", 5)),
            tag(main, tag(article, paragraphs(w, 4))),
            tag(footer, notice(w, "footer", 100, 20) if prose_footer else links(w, "footer", 3)),
        ]
    )


def mixed_content(w: Writer) -> str:
    """An article with a table, code, a caption and lines under 25 characters."""
    return tag(
        "article",
        headline(w),
        leaf("p", w.prose("opening", 400)),
        table(w.phrases("table", 12, 14), columns=3),
        leaf("pre", "\n".join(w.phrases("pre", 3, 36))),
        tag("figure", '<img src="/mill.jpg" alt="">', leaf("figcaption", w.prose("caption", 80))),
        paragraphs(w, 2, 22, "short-line"),
        leaf("p", w.prose("closing", 400)),
    )


def tag_soup(w: Writer, malformed: bool) -> str:
    """Three paragraphs, clean or with unclosed p, crossed b and i, and a stray </div>."""
    navigation = tag("nav", links(w, "navigation", 5))
    first = w.prose("paragraph-1", 400)
    bold, both, rest = w.prose("paragraph-2", 400).split(" ", 2)
    third = w.prose("paragraph-3", 400)
    if malformed:
        body = f"<p>{first}\n<p><b>{bold} <i>{both}</b></i> {rest}\n</div>\n<p>{third}"
    else:
        body = f"<p>{first}</p>\n<p><b>{bold} <i>{both}</i></b> {rest}</p>\n<p>{third}</p>"
    return "\n".join([navigation, tag("article", body), tag("footer", notice(w, "footer", 100))])
