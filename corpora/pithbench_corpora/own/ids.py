"""Keep the ids of one scan distinct, holding only a digest of each."""

import hashlib
from collections import Counter, deque
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import Enum, auto
from functools import cached_property

from pithbench_corpora.page import CorpusError


class IfTaken(Enum):
    """What happens to a page that wants an id which another page has."""

    REFUSE = auto()
    """The user chose the id, and would not find the page under another."""
    NUMBER = auto()
    """It becomes "ID (2)" and so on, as when a crawl visits an address twice."""
    GIVE_WAY = auto()
    """The same, even if the other page comes later: row 4 must not take the chosen id "4"."""


# From the id that a page wants, and its place for messages, to the id that it gets.
ClaimId = Callable[[str, str, IfTaken], str]


class Ids:
    """`scan` reads the corpus again. Without it, `GIVE_WAY` ids are neither checked nor kept."""

    def __init__(self, scan: Callable[[ClaimId], Iterable[object]] | None = None) -> None:
        self._scan = scan
        self._taken: set[int] = set()
        # Remembered, so that the thousandth visit to an address does not try every number.
        self._repeats: Counter[tuple[int, IfTaken]] = Counter()

    def claim(self, wanted: str, where: str, rule: IfTaken) -> str:
        if rule is IfTaken.GIVE_WAY and self._scan is None:
            return wanted
        reserved = self._ids_of_the_others if rule is IfTaken.GIVE_WAY else ()
        name, key = wanted, (_digest(wanted), rule)
        while (digest := _digest(name)) in self._taken or digest in reserved:
            if rule is IfTaken.REFUSE:
                raise CorpusError(
                    f"{where}: duplicate id {wanted!r}, first used by {self._first_use(wanted)}; "
                    "rename or remove one of them"
                )
            self._repeats[key] += 1
            name = f"{wanted} ({self._repeats[key] + 1})"
        self._taken.add(digest)
        return name

    @cached_property
    def _ids_of_the_others(self) -> set[int]:
        others = Ids()
        self._scan_again(others.claim)
        return others._taken

    def _first_use(self, page_id: str) -> str:
        places = []

        def watch(wanted: str, where: str, rule: IfTaken) -> str:
            if wanted == page_id and rule is not IfTaken.GIVE_WAY:
                places.append(where)
            return wanted

        self._scan_again(watch)
        return places[0] if places else "an earlier page"

    def _scan_again(self, claim: ClaimId) -> None:
        # The main scan reports any fault when it gets there.
        with suppress(CorpusError):
            deque(self._scan(claim) if self._scan else (), maxlen=0)


def _digest(page_id: str) -> int:
    data = page_id.encode(errors="surrogatepass")
    return int.from_bytes(hashlib.blake2b(data, digest_size=11).digest())
