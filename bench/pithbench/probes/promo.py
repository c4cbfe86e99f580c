"""Put a neutral promo beside a real page's article, which is found without any extractor."""

from collections import Counter
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from pithbench.score import tokens
from pithbench_corpora import Gold

PROMO = (
    '<p class="house-note">Our readers keep this site going. If you have a minute to spare, '
    'tell us what you would like to see more of in the <a href="/survey">yearly survey</a>.</p>'
)
# The article is the innermost container that holds this share of the gold found on the page.
ARTICLE_SHARE = 0.8
SHINGLE_WORDS = 4
_CONTAINERS = frozenset(["article", "div", "main", "section", "table", "ul", "ol", "body"])


def with_promo(html: str, gold: Gold) -> str:
    tree = LexborHTMLParser(html)
    if tree.body is not None:  # A frameset has none.
        promo = LexborHTMLParser(PROMO).css("p")[0]
        article = _article(tree.body, gold)
        if article.tag == "body":
            article.insert_child(promo)
        else:
            article.insert_after(promo)
    return tree.html or ""


def _article(body: LexborNode, gold: Gold) -> LexborNode:
    """Where there is no gold, the text of the page's paragraphs stands in for it."""
    known = gold.text if gold.text is not None else " ".join(gold.with_snippets) or None
    if known is None:
        known = " ".join(paragraph.text() for paragraph in body.css("p"))
    wanted = set(_shingles(known))
    nodes = list(body.traverse(include_text=True))
    weights: Counter[int] = Counter()
    for node in reversed(nodes):  # Children come before their parents.
        if parent := node.parent:
            if node.is_text_node and parent.tag not in ("script", "style"):
                weights[node.mem_id] = len(wanted.intersection(_shingles(node.text())))
            weights[parent.mem_id] += weights[node.mem_id]
    enough = max(ARTICLE_SHARE * weights[body.mem_id], 1)
    holders = [n for n in nodes if n.tag in _CONTAINERS and weights[n.mem_id] >= enough]
    return holders[-1] if holders else body


def _shingles(text: str) -> Iterator[tuple[str, ...]]:
    words = tokens(text)
    return zip(*(words[start:] for start in range(SHINGLE_WORDS)), strict=False)
