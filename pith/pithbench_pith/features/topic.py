"""Whether a block is about what the page is about. No word list is needed, so any language does."""

import numpy as np

from ..arrays import Array, ratio
from .hashing import hashed_words

_MAX_TITLE_CHARACTERS = 300
_READ_CHARACTERS = 200


def topic_features(texts: list[str], title: str, excerpt: str, kept: Array) -> dict[str, Array]:
    """A word counts for more the fewer blocks have it."""
    count = len(texts)
    starts = [text[:_READ_CHARACTERS] for text in (*texts, title, excerpt)]
    hashes, rows = hashed_words(starts, digits=False)
    _, word, uses = np.unique(hashes, return_inverse=True, return_counts=True)
    rarity = np.log1p(count / uses)[word]
    total = np.bincount(rows, rarity, count + 2)

    def share(marked: Array) -> Array:
        return ratio(np.bincount(rows, rarity * marked, count + 2), total)[:count]

    in_kept = np.concatenate([kept > 0.5, [False, False]])[rows]
    in_title, in_excerpt = (np.bincount(word, rows == count + at)[word] > 0 for at in (0, 1))
    return {
        "words shared with the title": share(in_title),
        "words shared with the page's summary": share(in_excerpt),
        "words shared with other kept text": share(np.bincount(word, in_kept)[word] > in_kept),
        "words used once on the page": share(uses[word] == 1),
        **_likenesses(texts, {"the title": title, "the page's summary": excerpt}),
    }


def _likenesses(texts: list[str], others: dict[str, str]) -> dict[str, Array]:
    """The shorter length over the longer, for a block that holds the text or is part of it."""
    starts = [text[: 2 * _MAX_TITLE_CHARACTERS].lower() for text in texts]
    lengths, found = np.array(list(map(len, starts))), {}
    for name, other in others.items():
        wanted = " ".join(other[:_MAX_TITLE_CHARACTERS].split()).rstrip(".… ").lower()
        related = np.array([start in wanted or wanted in start for start in starts])
        shorter, longer = np.minimum(lengths, len(wanted)), np.maximum(lengths, len(wanted))
        found[f"likeness to {name}"] = related * shorter / longer
    return found
