"""What an element's tag, class, id and role say that it is."""

from functools import cache

import numpy as np

from ..arrays import Array, inherit
from ..page.layout import HIDDEN, MUTED, Layout
from ..page.outline import Outline
from .hashing import hashed_words

_TAGS = {
    "<article>": "article", "<main>": "main", "<nav>": "nav menu", "<aside>": "aside",
    "<header>": "header", "<footer>": "footer", "<form>": "form", "<section>": "section",
    "<figure>": "figure figcaption", "<blockquote>": "blockquote", "a list": "ul ol dl",
    "a list item": "li dd dt", "<table>": "table", "code": "pre code math", "a link": "a",
    "a control": "button label legend option", "<details>": "details summary", "<p>": "p",
    "a heading": "h1 h2 h3 h4 h5 h6", "bold text": "b strong", "italic text": "i em cite",
    "small print": "small time address",
}  # fmt: skip
# Words of classes, ids, roles and the like. The first names its group.
_WORDS = (
    "content contents", "article story entry", "post posts message reply answer topic thread",
    "body text prose richtext rich rte markdown wysiwyg", "main primary",
    "comment comments respond disqus discussion", "sidebar aside rail complementary secondary",
    "nav navigation navbar menu submenu megamenu dropdown", "footer contentinfo foot colophon",
    "header masthead topbar head", "breadcrumb breadcrumbs crumb crumbs",
    "related recommended recommendations similar popular trending recent latest upsell more",
    "share sharing social follow", "ad ads advert advertisement sponsor sponsored promo",
    "newsletter subscribe subscription signup login register", "cta banner callout",
    "cookie cookies consent gdpr privacy", "modal dialog popup overlay drawer tooltip popover",
    "author byline bio profile user username avatar", "meta date time timestamp published info",
    "tag tags category categories label badge", "caption credit credits gallery image photo",
    "title heading headline", "description desc summary excerpt intro lead subtitle overview",
    "product products", "price pricing", "review reviews rating testimonial testimonials",
    "card teaser tile item", "grid list listing results collection",
    "faq faqs accordion collapse question", "tab tabs tabpanel panel",
    "spec specs specification specifications features feature details detail",
    "filter filters facet facets sort search", "cart shipping checkout wishlist",
    "pagination pager next prev previous", "toc", "widget module", "hero",
    "carousel slider slide swiper slick", "button btn actions toolbar controls",
    "hidden hide sr visually invisible", "mobile", "signature sig", "quote",
    "disclaimer disclosure legal copyright notice", "footnote footnotes references reference",
)  # fmt: skip
_FLAGS = {"a hidden element": HIDDEN, "an element hidden from screen readers": MUTED}
_MARKS = (*(f"an element named {words.split()[0]!r}" for words in _WORDS), *_TAGS, *_FLAGS)
_TAG_MARKS = {tag: _MARKS.index(mark) for mark, tags in _TAGS.items() for tag in tags.split()}
_STEPS = 254


def enclosures(words: tuple[Array, Array], layout: Layout, outline: Outline) -> dict[str, Array]:
    """For each mark, how small the smallest element is that has it and holds the block.

    It is 0 outside all such elements, and rises towards 1 as the element's share of the page falls.
    `words` are those of the layout's names.
    """
    (hashes, rows), (known, groups) = words, _known_words()
    places = np.searchsorted(known, hashes).clip(max=len(known) - 1)
    is_known = known[places] == hashes
    by_name = np.zeros((len(layout.names), len(_MARKS)), np.uint8)
    by_name[rows[is_known], groups[places[is_known]]] = 1
    by_tag = np.array([_TAG_MARKS.get(tag, -1) for tag in layout.tags])[:, None] == np.arange(
        len(_MARKS)
    )
    marks = by_name[layout.name] | by_tag[layout.tag]
    marks[:, -len(_FLAGS) :] = layout.flags[:, None] & list(_FLAGS.values()) > 0
    marks *= (1 + _STEPS * (1 - np.sqrt(outline.share))).astype(np.uint8)[:, None]
    smallest = inherit(layout.parent, marks, np.maximum)[outline.owner].T / np.float32(_STEPS + 1)
    return {f"inside {mark}": row for mark, row in zip(_MARKS, smallest, strict=True)}


@cache
def _known_words() -> tuple[Array, Array]:
    hashes, groups = hashed_words(list(_WORDS), digits=False)
    order = np.argsort(hashes)
    return hashes[order], groups[order]
