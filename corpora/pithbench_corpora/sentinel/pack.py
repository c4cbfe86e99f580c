"""The `fixtures` corpus: every shape below, in each dressing."""

from collections.abc import Iterator
from functools import partial

from pithbench_corpora.page import Page
from pithbench_corpora.sentinel import realistic, stress
from pithbench_corpora.sentinel.words import DRESSINGS
from pithbench_corpora.sentinel.writer import Shape, build_page

SHAPES: dict[str, dict[str, Shape]] = {
    "realistic": {
        "news-site": realistic.news_site,
        "blog-post": realistic.blog_post,
        "documentation": realistic.documentation,
        "semantic-tags": partial(realistic.plain_article, semantic=True),
        "neutral-divs": partial(realistic.plain_article, semantic=False),
        "mixed-content": realistic.mixed_content,
        "well-formed": partial(realistic.tag_soup, malformed=False),
        "malformed": partial(realistic.tag_soup, malformed=True),
    },
    "stress": {
        "promo-no-link": partial(stress.promo_beside, length=126),
        "promo-links-14": partial(stress.promo_beside, length=126, link=18),
        "promo-links-28": partial(stress.promo_beside, length=126, link=35),
        "promo-links-60": partial(stress.promo_beside, length=125, link=75),
        "line-with-stop": partial(stress.promo_beside, length=60),
        "line-no-stop": partial(stress.promo_beside, length=59, full_stop=False),
        "links-inside": stress.links_inside,
        "unmarked-replies": stress.unmarked_replies,
        "no-article": stress.no_article,
        "body-120": partial(stress.one_paragraph, length=120),
        "body-408": partial(stress.one_paragraph, length=408),
        "body-1500": partial(stress.one_paragraph, length=1500),
        "list-only": stress.list_only,
        "short-paragraphs": stress.short_paragraphs,
        "rival-subtree": stress.rivals,
        "split-lead": stress.split_lead,
        "prose-then-table": stress.prose_before_table,
    },
}


def fixture_pages() -> Iterator[Page]:
    for dressing in DRESSINGS:
        for kind, shapes in SHAPES.items():
            for name, shape in shapes.items():
                page_id = name if dressing == "prefixed" else f"{name}.{dressing}"
                yield build_page(page_id, shape, dressing, {"kind": kind})
