"""Carry a change of blocks over to gold files that a person wrote or corrected."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from pithbench.labelling.matching import Kept, Match
from pithbench.labelling.outline import Block

# A line with the blank lines before it.
_LINE = re.compile(r"\s*\S.*")


def patched_text(text: str, old: Match, new: Kept, blocks: Sequence[Block]) -> str:
    """`text` without the passages that `new` drops, and with those that it adds."""
    places = [(index, 0) for index in range(len(blocks))]
    places += [(after, 1) for after, _ in old.kept.extras]
    wanted, known = set(new.blocks), defaultdict(list)
    for number, (_, extra) in enumerate(old.kept.extras, len(blocks)):
        known[extra].append(number)
    added = [((at, 0), blocks[at].text) for at in wanted.difference(old.kept.blocks)]
    for after, extra in new.extras:
        if known[extra]:
            wanted.add(min(known[extra], key=lambda number: abs(places[number][0] - after)))
            known[extra] = [number for number in known[extra] if number not in wanted]
        else:
            added.append(((after, 1), extra))

    # An added passage follows the one that is nearest before it in the page.
    staying = sorted((places[p.block], p.start) for p in old.passages if p.block in wanted)
    following = defaultdict[int, list[str]](list)
    for place, passage in sorted(added, key=lambda each: each[0]):
        at = bisect(staying, (place, len(text)))
        following[staying[at - 1][1] if at else -1] += [passage] if passage else []

    paragraph = "\n" if "\n" in text and "\n\n" not in text else "\n\n"
    parts = [paragraph.join(following[-1])]
    spaces = [paragraph]
    for before, (start, stop, block) in zip(
        [0, *(passage.stop for passage in old.passages)], old.passages, strict=False
    ):
        spaces.append(text[before:start])
        if block in wanted:
            space = max(reversed(spaces), key=lambda each: (each.count("\n"), bool(each)))
            parts += [space, paragraph.join([text[start:stop], *following[start]])]
            spaces = [paragraph] if following[start] else []
    return "".join(parts).lstrip("\n")


def patched_markdown(own: str, old: str, new: str) -> str | None:
    """Change `own` as `old` was changed into `new`. None if the person changed the same lines."""
    own_lines, old_lines, new_lines = (_LINE.findall(f"\n\n{each}") for each in (own, old, new))
    in_own = {-1: -1, len(old_lines): len(own_lines)}
    for at, there, size in _equal_runs(old_lines, own_lines):
        in_own.update(zip(range(at, at + size), range(there, there + size), strict=True))
    same = [(0, 0, 0), *_equal_runs(old_lines, new_lines)]
    for (at, there, size), (stop, new_stop, _) in reversed(list(pairwise(same))):
        start, lines = at + size, new_lines[there + size : new_stop]
        if start < stop:
            places = [in_own.get(line, -2) for line in range(start, stop)]
            if places != list(range(max(places[0], 0), places[-1] + 1)):
                return None
            own_lines[places[0] : places[-1] + 1] = lines
        elif lines:
            if (
                place := in_own[start - 1] + 1 if start - 1 in in_own else in_own.get(start)
            ) is None:
                return None
            own_lines[place:place] = lines
    return "".join(own_lines).strip("\n")


def _equal_runs(a: Sequence[str], b: Sequence[str]) -> list[tuple[int, int, int]]:
    """Where each starts in `a` and in `b`, and its length. The last is empty, at their ends."""
    return [(run.a, run.b, run.size) for run in LCSseq.opcodes(a, b).as_matching_blocks()]
