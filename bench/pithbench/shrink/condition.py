"""What a smaller page must still show.

Text is matched by its letters alone, as extractors differ in spaces and punctuation.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from pithbench.errors import InputError
from pithbench.score import SourceBlock, source_blocks, text_digest
from pithbench.score.text import collapsed, letters_of


@dataclass(frozen=True)
class Extraction:
    """An extractor's reply. `raw` is its output, and `text` what a reader of that sees."""

    status: str
    error: str | None
    raw: str
    text: str


#: Runs every extractor on a page.
Extract = Callable[[str], list[Extraction]]

# On a page with less article than this, extractors fall back to returning whatever there is.
# Readability's threshold, 500 characters, is the highest of the built-in ones.
ARTICLE_LETTERS = 500
ARTICLE_PASSAGES = 3
WITNESS_CHARS = 80
# Too short and plain for any extractor to take it for an article, or for a part of one.
DECOY = "Decoy words that belong to no article"
_WITNESS_WORDS = 12
# The parts of an error's message that can quote the page, or count its lines.
_VARYING = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|0x[0-9a-f]+|\d+""")


@dataclass(frozen=True)
class Condition:
    """Each extractor must go on doing what it did on the whole page. Texts are `letters_of`."""

    description: str
    #: How each extractor failed, if it did.
    failures: tuple[str | None, ...]
    #: Passages of the article that must stay in every output, so the answer is not trivial.
    article: tuple[str, ...]
    #: The text at issue, and whether each extractor keeps it.
    text: str = ""
    kept: tuple[bool, ...] = ()
    #: Text that is lost only because it was cut from the page shows nothing.
    text_stays_on_page: bool = False
    #: Passages of the gold that must stay on the page, where no output has any.
    missed: tuple[str, ...] = ()
    #: A stretch of output, white space collapsed, and whether each extractor writes just that.
    written: str = ""
    writes: tuple[bool, ...] = ()

    @property
    def is_uncontested(self) -> bool:
        """Whether all extractors leak the text, so that none shows that it can be dropped."""
        return bool(self.kept) and all(self.kept)

    def blocks_if_possible(self, html: str) -> list[str] | None:
        """The part of the test that needs no extractor. Gives the blocks, if it passes."""
        blocks = block_letters(html)
        page = "".join(blocks)
        needed = (*self.article, self.text) if self.text_stays_on_page else self.article
        return blocks if all(passage in page for passage in (*needed, *self.missed)) else None

    def holds(self, replies: Sequence[Extraction]) -> bool:
        if _failures(replies) != self.failures:
            return False
        outputs = [letters_of(reply.text) for reply in replies]
        if not all(passage in output for passage in self.article for output in outputs):
            return False
        if self.written:
            return _writes(self.written, replies) == self.writes
        if self.text:
            return tuple(self.text in output for output in outputs) == self.kept
        return any(self.failures) or _differ(replies)


def block_letters(html: str) -> list[str]:
    return [letters_of(block.text) for block in source_blocks(html)]


def takes_anything(html: str, extract: Extract) -> bool:
    """Whether an extractor returns even a decoy put at the page's end: then a leak is no news."""
    before, end_tag, after = html.rpartition("</body>") if "</body>" in html else (html, "", "")
    replies = extract(f"{before}<div>{DECOY}</div>{end_tag}{after}")
    return any(DECOY in reply.text for reply in replies)


def about_text(
    html: str, names: Sequence[str], replies: Sequence[Extraction], text: str, *, leaks: bool
) -> Condition:
    """At least one extractor leaks the text, or with `leaks` false, loses it."""
    wanted = letters_of(text)
    if not wanted:
        raise InputError(f"{text!r} holds no word: quote some words of the page")
    require_no_failure(names, replies)
    blocks = source_blocks(html)
    kept = tuple(wanted in letters_of(reply.text) for reply in replies)
    on_page = wanted in letters_of(" ".join(block.text for block in blocks))
    if not on_page and not any(kept):
        raise InputError(f"the page does not hold the text {text!r}: quote it as the page has it")
    if leaks not in kept:
        fault, where = ("leak", "not in") if leaks else ("loss", "in")
        raise InputError(
            f"there is no {fault} to shrink: {text!r} is {where} the output of "
            f"{' or '.join(names)}; see `pithbench extract`"
        )
    verbs = {True: "leaks", False: "drops"} if leaks else {True: "keeps", False: "loses"}
    outcome = " and ".join(f"{name} {verbs[k]}" for name, k in zip(names, kept, strict=True))
    article = article_passages(blocks, replies, wanted)
    return Condition(f"{outcome} {text!r}", _failures(replies), article, wanted, kept, on_page)


def about_output(
    html: str, names: Sequence[str], replies: Sequence[Extraction], written: str
) -> Condition:
    """At least one extractor writes exactly that, such as a stray mark of Markdown."""
    require_no_failure(names, replies)
    wanted = collapsed(written)
    if not wanted or not any(writes := _writes(wanted, replies)):
        raise InputError(
            f"{written!r} is not in the output of {' or '.join(names)}; see `pithbench extract`"
        )
    writers = " and ".join(name for name, does in zip(names, writes, strict=True) if does)
    article = article_passages(source_blocks(html), replies, letters_of(wanted))
    description = f"{'only ' * (not all(writes))}{writers} writes {wanted!r}"
    return Condition(description, _failures(replies), article, written=wanted, writes=writes)


def require_no_failure(names: Sequence[str], replies: Sequence[Extraction]) -> None:
    for name, reply in zip(names, replies, strict=True):
        if reply.error:
            raise InputError(
                f"{name} fails on this page ({reply.error}): "
                "to shrink the failure, give no text, and a second extractor that does not fail"
            )


def disagreement(html: str, names: Sequence[str], replies: Sequence[Extraction]) -> Condition:
    """One difference is followed throughout, or the search would slide to some trivial other."""
    if len(replies) > 1 and not _differ(replies):
        how = "fail alike" if replies[0].error else "agree, white space aside,"
        raise InputError(f"{' and '.join(names)} {how} on this page: there is nothing to shrink")
    failures = _failures(replies)
    if any(failures):
        errors = zip(names, replies, strict=True)
        outcome = " and ".join(f"{name} fails ({r.error})" for name, r in errors if r.error)
        return Condition(outcome, failures, ())
    blocks = source_blocks(html)
    first, second = (letters_of(reply.text) for reply in replies)
    for block in sorted(blocks, key=lambda block: -len(block.text)):
        start = block.text[:WITNESS_CHARS]
        if (letters_of(start) in first) != (letters_of(start) in second):
            return about_text(html, names, replies, start, leaks=False)
    for stretch in _differences(*(reply.raw.split() for reply in replies)):
        if len(set(_writes(stretch, replies))) > 1:
            return about_output(html, names, replies, stretch)
    return Condition(
        f"{' and '.join(names)} differ", failures, article_passages(blocks, replies, "")
    )


def _differences(first: list[str], second: list[str]) -> Iterator[str]:
    """Stretches of either output around the places where the two differ, the largest first."""
    edits = [edit for edit in Levenshtein.opcodes(first, second) if edit.tag != "equal"]
    sides = [(first, e.src_start, e.src_end) for e in edits]
    sides += [(second, e.dest_start, e.dest_end) for e in edits]
    for words, start, end in sorted(sides, key=lambda side: side[1] - side[2]):
        yield " ".join(words[max(0, start - 2) : end + 2][:_WITNESS_WORDS])


def _writes(stretch: str, replies: Sequence[Extraction]) -> tuple[bool, ...]:
    return tuple(stretch in collapsed(reply.raw) for reply in replies)


def _failures(replies: Sequence[Extraction]) -> tuple[str | None, ...]:
    """Each error's message, without the parts that change with the page."""
    return tuple(
        reply.error and (_VARYING.sub("", reply.error) if reply.status == "error" else reply.status)
        for reply in replies
    )


def _differ(replies: Sequence[Extraction]) -> bool:
    digests = {text_digest(reply.raw) for reply in replies}
    return len(digests) > 1 or len(set(_failures(replies))) > 1


def article_passages(
    blocks: Sequence[SourceBlock], replies: Sequence[Extraction], text: str, apart: str = ""
) -> tuple[str, ...]:
    """The longest passages that all kept, from the place in the page where they kept most.

    They lie outside `text`, and are no part of `apart`.
    """
    outputs = [letters_of(reply.text) for reply in replies]
    places: dict[str, str] = {}
    sizes: Counter[str] = Counter()
    for block in blocks:
        whole = letters_of(block.text)
        for piece in whole.split(text) if text else [whole]:
            passage = piece[:ARTICLE_LETTERS]
            if passage not in (apart or text) and all(passage in output for output in outputs):
                places.setdefault(passage, block.place)
                sizes[block.place] += len(piece)
    chosen: list[str] = []
    room = ARTICLE_LETTERS
    for passage in sorted(places, key=lambda each: (-sizes[places[each]], -len(each))):
        if room > 0 or len(chosen) < ARTICLE_PASSAGES:
            chosen.append(passage)
            room -= len(passage)
    return tuple(chosen)
