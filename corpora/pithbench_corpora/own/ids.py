"""Keep the ids of one scan distinct, without keeping its pages."""

from collections import Counter

from pithbench_corpora.page import CorpusError


class Ids:
    def __init__(self) -> None:
        self._first_seen: dict[str, str] = {}
        self._repeats: Counter[str] = Counter()

    def __len__(self) -> int:
        return len(self._first_seen)

    def claim(self, page_id: str, where: str) -> str:
        """An id that the user chose, which must be new."""
        if page_id in self._first_seen:
            raise CorpusError(
                f"{where}: duplicate id {page_id!r}, first used by {self._first_seen[page_id]}; "
                "rename or remove one of them"
            )
        self._first_seen[page_id] = where
        return page_id

    def claim_numbered(self, url: str, where: str) -> str:
        """A crawl may visit an address twice. Later visits become "URL (2)" and so on."""
        if url not in self._first_seen:
            return self.claim(url, where)
        self._repeats[url] += 1
        return self.claim(f"{url} ({self._repeats[url] + 1})", where)
