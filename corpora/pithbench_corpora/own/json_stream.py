"""Step through a JSON text, holding only the value at hand."""

import json
import re
from collections.abc import Iterator
from itertools import count
from typing import TextIO

from pithbench_corpora import files
from pithbench_corpora.page import CorpusError

CHUNK_CHARS = 1 << 16
DECODER = json.JSONDecoder(strict=False)
_SEPARATORS = re.compile(r"[\s,:]*")
# A number that ends this close to the end of the text may go on in the next chunk.
_NUMBER_CHARS = 32


class JsonStream:
    """`remedy` ends the message for invalid JSON. `passed` counts the characters of all values."""

    def __init__(self, file: TextIO, remedy: str) -> None:
        self._file, self._remedy = file, remedy
        self._text, self._at = "", 0
        self.passed = 0

    def peek(self) -> str:
        """The first character of the next value or bracket. Empty at the end."""
        while True:
            self._at = _SEPARATORS.match(self._text, self._at).end()  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def value(self, where: str) -> object:
        self.peek()
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except (ValueError, RecursionError) as error:
                if len(self._text) - self._at > files.MAX_ROW_CHARS:
                    raise CorpusError(
                        f"{where} is not valid JSON, or is over the size limit of "
                        f"{files.MAX_ROW_CHARS:,} characters; correct or remove it"
                    ) from error
                if isinstance(error, RecursionError) or not self._read_more():
                    raise invalid(where, error, self._remedy) from error
                continue
            if end + _NUMBER_CHARS < len(self._text) or not self._read_more():
                break
        if files.is_undecoded(self._text[self._at : end]):
            raise CorpusError(f"{where} {files.NOT_UNICODE}")
        self.passed, self._at = self.passed + end - self._at, end
        return value

    def items(self) -> Iterator[int]:
        """Enter an array or an object, and stop before each item, which the caller must read."""
        closing = "]" if self.peek() == "[" else "}"
        self._at += 1
        for number in count(1):
            if self.peek() == closing:
                break
            yield number
        self._at += 1

    def keys(self, where: str) -> Iterator[str]:
        """Enter an object, and stop before each value, which the caller must read."""
        return (str(self.value(where)) for _ in self.items())

    def _read_more(self) -> bool:
        """The text doubles, so that a long value is parsed only a few times."""
        if more := self._file.read(len(self._text) - self._at + CHUNK_CHARS):
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)


def invalid(where: str, error: Exception, remedy: str) -> CorpusError:
    cause = getattr(error, "msg", "too deep or too long a value").removesuffix(" at")
    return CorpusError(f"{where} is not valid JSON ({cause}); {remedy}")
