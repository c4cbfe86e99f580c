"""What the first pass made of each block's surroundings."""

import numpy as np

from ..arrays import Array, ratio
from .first import Description
from .surroundings import gaps, share_before, shifted

_SURE = 0.7


def second_features(
    description: Description, first: Array, names: Array, words: Array
) -> dict[str, Array]:
    """From each block's first probability, and the scores of its names and of its words."""
    around, size = description.around, description.around.size
    content = size * first
    total = content.sum()
    found = {"first pass": first, "class names": names, "wording": words}
    for name, sums in around.sums(np.array([size, content, size * words])).items():
        found[f"first pass in {name}"], found[f"wording in {name}"] = ratio(sums[1:], sums[0])
        if not name.startswith("the "):
            found[f"share of the likely content in {name}"] = ratio(sums[1], total)
    for by, name in (
        (-2, "two blocks before"),
        (-1, "the block before"),
        (1, "the block after"),
        (2, "two blocks after"),
    ):
        found[f"first pass, {name}"] = shifted(first, by)
    found["first pass, its section's first block"] = first[around.spans["its section"][0]]
    found["wording, the block before"] = shifted(words, -1)
    found["wording, the block after"] = shifted(words, 1)
    found["class names against the likely content"] = names - ratio(names @ content, total)
    found["place in the likely content"] = share_before(content)
    found["text since sure content"], found["text until sure content"] = gaps(first > _SURE, size)
    found["length against the likely content"] = ratio(size, total)
    found["likely content on the page"] = np.full(len(size), total)
    found["certainty on the page"] = np.full(len(size), ratio(content @ first, total))
    return found
