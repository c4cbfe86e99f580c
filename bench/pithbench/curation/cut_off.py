"""Whether a page's gold stops partway through its article."""

from pithbench.markup.document import BLOCK_TAGS
from pithbench.score.align.assign import align
from pithbench.score.source import Source
from pithbench.score.walking import walk
from pithbench.score.words import letters_and_count

PROSE_MIN_LETTERS = 80
# Less than this after the gold is a note on the author or a call to subscribe.
REST_MIN_LETTERS = 500
REST_MIN_SHARE = 0.25


def is_cut_off(source: Source, gold: str) -> bool:
    """True if the prose goes on straight after the gold, at length, and in the same markup."""
    texts = [block.text for block in source.blocks]
    letters = [len(letters_and_count(text)[0]) for text in texts]
    shares, markup = align(texts, gold).shares, _markup_by_block(source)
    prose = [at for at, count in enumerate(letters) if count >= PROSE_MIN_LETTERS]
    kept = [at for at in prose if shares[at]]
    if not kept:
        return False
    of_article, seen = {markup.get(at) for at in kept}, {texts[at] for at in kept}
    rest, strangers = letters[kept[-1]] * (1 - shares[kept[-1]]), 0
    for at in prose:
        if at > kept[-1] and texts[at] not in seen:
            is_alike = markup.get(at) in of_article
            rest += letters[at] * is_alike
            strangers += not is_alike
            # A caption or a list may interrupt an article, but after two it may well have ended.
            if strangers > 2 + rest / REST_MIN_LETTERS:
                break
    in_gold = sum(count * share for count, share in zip(letters, shares, strict=True))
    return rest >= max(REST_MIN_LETTERS, REST_MIN_SHARE * in_gold)


def _markup_by_block(source: Source) -> dict[int, int]:
    """A hash of the tags and classes that lead to the innermost element around each block."""
    markup: dict[int, int] = {}
    paths = [0]
    for node, is_end in walk(source.tree.body):
        if is_end:
            paths.pop()
        elif node.is_element_node:
            paths.append(hash((paths[-1], node.tag, node.attributes.get("class"))))
            start, stop = source.span(node)
            if node.tag in BLOCK_TAGS and start < stop:
                markup[start] = paths[-1]
                markup[stop] = hash((paths[-1], "the text after it"))
    return markup
