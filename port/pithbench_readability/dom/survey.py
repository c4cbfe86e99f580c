"""One pass over a page's HTML, for all that must be known before it is parsed.

Most of a page is scripts and styles. `str.find` skips those far sooner than a pattern does.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Final, final

FORMATTING_TAGS: Final = (
    "b", "big", "code", "em", "font", "i", "nobr", "s", "small", "strike", "strong", "tt", "u",
)  # fmt: skip
ATTRIBUTES: Final = r"""(?:[^>=]++|=\s*+(?:"[^"]*+"?|'[^']*+'?)?+)*+"""
# So many tags could pass the limit on elements whatever they are, so the pass can stop there.
MAX_TAGS: Final = 200_000

_FLAGS: Final = re.IGNORECASE | re.ASCII
_NAME: Final = rf"({'|'.join(FORMATTING_TAGS)})(?=[\s/>])"
_FORMATTING: Final = re.compile(_NAME + ATTRIBUTES, _FLAGS)
_TAG_END: Final = r"""(?:[^<>=]++|=\s*+(?:"[^"<]*+"|'[^'<]*+'|(?!["'])))*+>[^<]*+"""
# None of these inner tags can keep the end tag from closing the formatting element.
_CLOSED: Final = re.compile(
    rf"{_NAME}{_TAG_END}(?:</?(?:a|span|svg|use|path)(?=[\s/>]){_TAG_END}){{0,8}}+</\1>", _FLAGS
)
_MAY_FORMAT: Final = 1
_MAY_BE_TEMPLATE: Final = 2
_MAY_BE_CUE: Final = 4


@final
class SourceEdit:
    """`edit` is called only for a page with a tag that has one of `names`, and goes on as `rest`.

    So that the time stays linear, the pattern `rest` must take in no "<".
    """

    def __init__(self, names: list[str], rest: str, edit: Callable[[str], str]) -> None:
        self.names = names
        self.cue = re.compile(f"(?:{'|'.join(map(re.escape, names))}){rest}", _FLAGS).match
        self.edit = edit


@final
class Survey:
    """The counts may be too high: a "<" in a script is a tag too, and any "<te" a template."""

    def __init__(self, html: str, edits: tuple[SourceEdit, ...] = ()) -> None:
        self.tags = self.end_tags = self.templates = 0
        # The start tags of the formatting elements that may be left open, and how many of each.
        self.unclosed: dict[str, int] = {}
        self.needed: set[SourceEdit] = set()
        self._tag_end = 0
        kinds = _kinds_by_start(edits)
        at = html.find("<") + 1
        while 0 < at < len(html) - 1 and self.tags < MAX_TAGS:
            self.tags += 1
            first = ord(html[at])
            if first == ord("/"):
                self.end_tags += 1
            elif kind := kinds[_start(first, ord(html[at + 1]))]:
                self._read_tag(html, at, kind, edits)
            at = html.find("<", at) + 1
        if self.tags == MAX_TAGS:
            self.tags = self.templates = html.count("<")
            self.end_tags, self.needed = html.count("</"), set(edits)

    def _read_tag(self, html: str, at: int, kind: int, edits: tuple[SourceEdit, ...]) -> None:
        may_be_open = kind & _MAY_FORMAT and at > self._tag_end and not _CLOSED.match(html, at)
        if may_be_open and (tag := _FORMATTING.match(html, at)):
            self.unclosed[tag[0]] = self.unclosed.get(tag[0], 0) + 1
            self._tag_end = tag.end()
        if kind & _MAY_BE_TEMPLATE:
            self.templates += 1
        for edit in edits if kind & _MAY_BE_CUE else ():
            if edit.cue(html, at):
                self.needed.add(edit)


def _start(first: int, second: int) -> int:
    """A number for the two characters after a "<", which is the same in either letter case."""
    return first % 32 * 32 + second % 32


@lru_cache(8)
def _kinds_by_start(edits: tuple[SourceEdit, ...]) -> list[int]:
    kinds = [0] * 32 * 32
    wanted: list[tuple[Iterable[str], int]] = [(edit.names, _MAY_BE_CUE) for edit in edits]
    for names, kind in [(FORMATTING_TAGS, _MAY_FORMAT), (["template"], _MAY_BE_TEMPLATE), *wanted]:
        for name in names:
            for second in name[1:2] or " \t\n\r\f\v/>":
                kinds[_start(ord(name[0]), ord(second))] |= kind
    return kinds
