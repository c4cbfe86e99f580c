"""Keep the ids of one scan distinct, holding only a digest of each."""

import hashlib
from collections import Counter, deque
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from typing import Protocol

from pithbench_corpora.page import CorpusError


class Claim(Enum):
    CHOSEN = auto()
    """The user chose the id, so it must be new."""
    ADDRESS = auto()
    """A crawl may visit an address twice. Later visits become "URL (2)" and so on."""
    YIELDING = auto()
    """Gives way to all others, so that every page that the first release read keeps its id."""


class Namer(Protocol):
    def claim(self, page_id: str, where: str, kind: Claim = Claim.CHOSEN) -> str: ...


class Ids:
    """`rescan` runs the same scan with other ids, for the rare questions that need all of it."""

    def __init__(self, rescan: Callable[[Namer], Iterable[object]] | None = None) -> None:
        self._rescan = rescan
        self._taken: set[int] = set()
        self._reserved: set[int] | None = None
        self._visits: Counter[tuple[int, Claim]] = Counter()

    def claim(self, page_id: str, where: str, kind: Claim = Claim.CHOSEN) -> str:
        if kind is Claim.YIELDING and self._rescan is None:
            return page_id
        reserved = self._firm_ids() if kind is Claim.YIELDING else ()
        name, key = page_id, (_digest(page_id), kind)
        while (digest := _digest(name)) in self._taken or digest in reserved:
            if kind is Claim.CHOSEN:
                raise CorpusError(
                    f"{where}: duplicate id {page_id!r}, first used by {self._user_of(page_id)}; "
                    "rename or remove one of them"
                )
            self._visits[key] += 1
            name = f"{page_id} ({self._visits[key] + 1})"
        self._taken.add(digest)
        return name

    def _firm_ids(self) -> set[int]:
        if self._reserved is None:
            firm = Ids()
            self._survey(firm)
            self._reserved = firm._taken
        return self._reserved

    def _user_of(self, page_id: str) -> str:
        watch = _Watch(page_id)
        self._survey(watch)
        return watch.where

    def _survey(self, namer: Namer) -> None:
        # The scan that asks will meet any fault itself.
        with suppress(CorpusError):
            deque(self._rescan(namer) if self._rescan else (), maxlen=0)


@dataclass
class _Watch:
    wanted: str
    where: str = "an earlier page"

    def claim(self, page_id: str, where: str, kind: Claim = Claim.CHOSEN) -> str:
        if page_id == self.wanted and kind is not Claim.YIELDING:
            self.where = where
            raise CorpusError("found")
        return page_id


@dataclass(frozen=True)
class Settled:
    """The ids of a shard: by their place, those that a scan of the whole corpus changed."""

    changed: Mapping[str, str]

    def claim(self, page_id: str, where: str, kind: Claim = Claim.CHOSEN) -> str:
        return self.changed.get(where, page_id)


def _digest(page_id: str) -> int:
    data = page_id.encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(data, digest_size=11).digest())
