"""What a smaller page must still show."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pithbench.errors import InputError
from pithbench.score import SourceBlock, source_blocks, text_digest, tokens
from pithbench_adapters import Reply

#: Runs every extractor on a page.
Extract = Callable[[str], list[Reply]]

# On a page with less article than this, extractors fall back to returning whatever there is.
# Readability's threshold, 500 characters, is the highest of the built-in ones.
ARTICLE_LETTERS = 500
ARTICLE_PASSAGES = 3
WITNESS_CHARS = 80
# Too short and plain for any extractor to take it for an article, or for a part of one.
DECOY = "Decoy words that belong to no article"


def letters(text: str) -> str:
    """Text is matched by its letters alone, as extractors differ in spaces and punctuation."""
    return "".join(tokens(text))


@dataclass(frozen=True)
class Condition:
    """Each extractor must go on doing what it did on the whole page. Texts are `letters`."""

    description: str
    #: How each extractor failed, if it did.
    failures: tuple[str | None, ...]
    #: Passages of the article that must stay in every output, so the answer is not trivial.
    article: tuple[str, ...]
    #: The text at issue, and whether each extractor keeps it. Without one, the outputs differ.
    text: str = ""
    kept: tuple[bool, ...] = ()
    #: Text that is lost only because it was cut from the page shows nothing.
    text_stays_on_page: bool = False
    #: Passages of the gold that must stay on the page, where no output has any.
    missed: tuple[str, ...] = ()

    @property
    def is_uncontested(self) -> bool:
        """Whether all extractors leak the text, so that none shows that it can be dropped."""
        return bool(self.kept) and all(self.kept)

    def is_possible(self, html: str) -> bool:
        """The part of the test that needs no extractor."""
        page = letters(" ".join(block.text for block in source_blocks(html)))
        needed = (*self.article, self.text) if self.text_stays_on_page else self.article
        return all(passage in page for passage in (*needed, *self.missed))

    def holds(self, replies: Sequence[Reply]) -> bool:
        if _failures(replies) != self.failures:
            return False
        outputs = [letters(reply.text) for reply in replies]
        if not all(passage in output for passage in self.article for output in outputs):
            return False
        if self.text:
            return tuple(self.text in output for output in outputs) == self.kept
        return any(self.failures) or _differ(replies)


def takes_anything(html: str, extract: Extract) -> bool:
    """Whether an extractor returns even a decoy put at the page's end: then a leak is no news."""
    before, end_tag, after = html.rpartition("</body>") if "</body>" in html else (html, "", "")
    replies = extract(f"{before}<div>{DECOY}</div>{end_tag}{after}")
    return any(DECOY in reply.text for reply in replies)


def about_text(
    html: str, names: Sequence[str], replies: Sequence[Reply], text: str, *, leaks: bool
) -> Condition:
    """At least one extractor leaks the text, or with `leaks` false, loses it."""
    wanted = letters(text)
    if not wanted:
        raise InputError(f"{text!r} holds no word: quote some words of the page")
    for name, reply in zip(names, replies, strict=True):
        if reply.error:
            raise InputError(
                f"{name} fails on this page ({reply.error}): "
                "to shrink the failure, give no text, and a second extractor that does not fail"
            )
    blocks = source_blocks(html)
    kept = tuple(wanted in letters(reply.text) for reply in replies)
    on_page = wanted in letters(" ".join(block.text for block in blocks))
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
    article = _article(blocks, replies, wanted)
    return Condition(f"{outcome} {text!r}", _failures(replies), article, wanted, kept, on_page)


def disagreement(html: str, names: Sequence[str], replies: Sequence[Reply]) -> Condition:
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
    first, second = (letters(reply.text) for reply in replies)
    for block in sorted(blocks, key=lambda block: -len(block.text)):
        start = block.text[:WITNESS_CHARS]
        if (letters(start) in first) != (letters(start) in second):
            return about_text(html, names, replies, start, leaks=False)
    return Condition(f"{' and '.join(names)} differ", failures, _article(blocks, replies, ""))


def _failures(replies: Sequence[Reply]) -> tuple[str | None, ...]:
    """The kind of each failure: the rest of a message may quote the page, or count its lines."""
    return tuple(
        reply.error and (reply.error.partition(":")[0] if reply.status == "error" else reply.status)
        for reply in replies
    )


def _differ(replies: Sequence[Reply]) -> bool:
    digests = {text_digest(reply.text) for reply in replies}
    return len(digests) > 1 or len(set(_failures(replies))) > 1


def _article(blocks: Sequence[SourceBlock], replies: Sequence[Reply], text: str) -> tuple[str, ...]:
    """The longest passages that all kept, from the place in the page where they kept most."""
    outputs = [letters(reply.text) for reply in replies]
    places: dict[str, str] = {}
    sizes: Counter[str] = Counter()
    for block in blocks:
        whole = letters(block.text)
        for piece in whole.split(text) if text else [whole]:
            passage = piece[:ARTICLE_LETTERS]
            if passage not in text and all(passage in output for output in outputs):
                places.setdefault(passage, block.place)
                sizes[block.place] += len(piece)
    chosen: list[str] = []
    room = ARTICLE_LETTERS
    for passage in sorted(places, key=lambda each: (-sizes[places[each]], -len(each))):
        if room > 0 or len(chosen) < ARTICLE_PASSAGES:
            chosen.append(passage)
            room -= len(passage)
    return tuple(chosen)
