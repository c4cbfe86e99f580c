"""Counts of what an output shares with the gold, in order: ROUGE-LSum and edit distance."""

from collections import defaultdict

from rapidfuzz.distance import Levenshtein

from pithbench.score.overlap import overlap, word_bag
from pithbench.score.text import tokens

# Both measures take time in proportion to the product of the two lengths.
MAX_WORDS = 20_000

_MIRRORED_BYTES = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def edit_counts(gold: str, output: str) -> list[float]:
    """[edits of one word that turn the output into the gold, words of the longer text]"""
    a, b = tokens(gold)[:MAX_WORDS], tokens(output)[:MAX_WORDS]
    return [Levenshtein.distance(a, b), max(len(a), len(b))]


def rouge_lsum_counts(gold: str, output: str) -> list[float]:
    """[gold words in a longest common subsequence of two lines, output words, gold words]"""
    gold_lines, output_lines = _lines(gold), _lines(output)
    packed = _PackedLines(gold_lines)
    union = 0
    for line in output_lines:
        union |= packed.common_subsequences(line)
    output_words = word_bag([word for line in output_lines for word in line])
    hits, output_total, _ = overlap(word_bag(list(packed.words_at(union))), output_words)
    return [hits, output_total, sum(map(len, gold_lines))]


def _lines(text: str) -> list[list[str]]:
    lines = []
    room = MAX_WORDS
    for line in text.split("\n"):
        if words := tokens(line)[:room]:
            lines.append(words)
            room -= len(words)
    return lines


class _PackedLines:
    """Lines laid end to end as the bits of one integer, so that all are compared at once.

    The usual table for each pair of lines takes seconds a page. This is its bit-parallel form
    (Hyyrö, 2004), with a spare bit between lines that stops carries.
    """

    def __init__(self, lines: list[list[str]]) -> None:
        self._slots: list[str] = [""]
        self._where: defaultdict[str, int] = defaultdict(int)
        self._words = self._line_ends = 0
        for line in lines:
            for word in line:
                self._where[word] |= 1 << len(self._slots)
                self._slots.append(word)
            self._words |= ((1 << len(line)) - 1) << (len(self._slots) - len(line))
            self._line_ends |= 1 << (len(self._slots) - 1)
            self._slots.append("")
        self._bytes = len(self._slots) // 8 + 1

    def common_subsequences(self, other: list[str]) -> int:
        """The bits of each line's longest common subsequence with `other`."""
        columns = []
        level = self._words  # A set bit: the table's column does not rise at that word.
        for word in other:
            if matches := self._where.get(word):
                rising = level & matches
                level = ((level + rising) | (level - rising)) & self._words
                columns.append((matches, level))

        # Walk back from each line's end to a match or a rise, breaking ties as rouge-score does.
        # A carry does the walking, and it only runs upwards, hence the mirror.
        words, cursors, taken = self._mirror(self._words), self._mirror(self._line_ends), 0
        for matches, level in reversed(columns):
            passable = self._mirror(level & ~matches)
            cursors = (cursors + passable) & ~passable & words
            hits = cursors & self._mirror(matches)
            taken |= hits
            cursors += hits
        return self._mirror(taken)

    def words_at(self, bits: int) -> list[str]:
        flags = reversed(f"{bits:b}")
        return [word for word, flag in zip(self._slots, flags, strict=False) if flag == "1"]

    def _mirror(self, bits: int) -> int:
        return int.from_bytes(bits.to_bytes(self._bytes).translate(_MIRRORED_BYTES), "little")
