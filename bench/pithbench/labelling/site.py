"""The rules of a site, learned from the pages of it that have been labelled."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from random import Random

from pithbench.labelling.gold import SavedGold, read_saved
from pithbench.score import rendered_text
from pithbench.sites.evidence import Evidence, read_evidence
from pithbench.sites.inference import SAMPLE_PAGES, fit, infer_rules
from pithbench.storage.files import Json
from pithbench.workers.processes import Confined, OverLimit
from pithbench_corpora import CorpusError, Gold
from pithbench_corpora.own.drafts import DRAFTS_NOTE, GOLD_TAG, UNEDITED, DraftsNote, read_note
from pithbench_corpora.own.folder import PageFiles
from pithbench_rules import NO_ADDRESS, Rule

# The evidence of a page stays in memory, so only this many pages of a site are ranked by fit.
MAX_RANKED = 500
# One request reads only this many pages, so that the browser's others need not wait long.
_PAGES_A_REQUEST = 5


@dataclass(frozen=True)
class _Page:
    """`stamp` changes with its files. The rules may choose its blocks if it `is_open`."""

    files: PageFiles
    stamp: tuple[object, ...]
    is_labelled: bool
    is_open: bool


class LabelledSite:
    """The pages of one host. The caller is holding their folder."""

    def __init__(self, host: str, files: Sequence[PageFiles], child: Confined) -> None:
        self._host, self._child = host, child
        self._files = Random(0).sample(files, len(files))  # So that the first are a fair sample.
        self._pages: dict[str, _Page] = {}
        self._evidence: dict[str, Evidence | None] = {}
        self._learned_from: list[_Page] = []
        self._rules: tuple[Rule, ...] = ()
        self._fits: dict[str, float | None] = {}

    def rules(self) -> tuple[Rule, ...]:
        """Empty until a page is labelled. Gold that was saved by rule is not learned from."""
        pages = self._refreshed()
        labelled = [page for page in pages if page.is_labelled][:SAMPLE_PAGES]
        if labelled != self._learned_from:
            others = [page for page in pages if not page.is_labelled][:SAMPLE_PAGES]
            sample = map(self._read, [*labelled, *others] if labelled else [])
            self._rules = _from_labels([evidence for evidence in sample if evidence])
            self._learned_from, self._fits = labelled, {}
        return self._rules

    def is_open(self, page_id: str) -> bool:
        return self._pages[page_id].is_open

    def view(self) -> Json:
        """The browser asks again until `reading` is 0. `open` starts with the worst fit."""
        rules, pages = self.rules(), list(self._pages.values())
        open_pages = [page for page in pages if page.is_open] if len(pages) > 1 else []
        unread = [p for p in open_pages[:MAX_RANKED] if p.files.page.id not in self._evidence]
        for page in unread[:_PAGES_A_REQUEST]:
            self._read(page)
        ids = sorted(page.files.page.id for page in open_pages)
        for page_id in ids if rules else ():
            if page_id in self._evidence and page_id not in self._fits:
                evidence = self._evidence[page_id]
                self._fits[page_id] = fit(rules, evidence) if evidence else None
        ids.sort(key=lambda page_id: self._fits.get(page_id, 2) or 0)
        return {
            "host": "Pages without an address" if self._host == NO_ADDRESS else self._host,
            "pages": len(pages),
            "labelled": sum(page.is_labelled for page in pages),
            "rules": rules_view(rules),
            "reading": len(unread[_PAGES_A_REQUEST:]),
            "open": ids,
            "fits": self._fits,
        }

    def _refreshed(self) -> list[_Page]:
        for files in self._files:
            page_id, stamp = files.page.id, _stamp(files)
            old = self._pages.get(page_id)
            if old and old.stamp == stamp:
                continue
            new = self._pages[page_id] = _Page(files, stamp, *_standing(files))
            # A page that is saved by rule keeps its evidence, so that the rules stay as shown.
            if old and (old.is_labelled or new.is_labelled or old.stamp[0] != stamp[0]):
                self._evidence.pop(page_id, None)
                self._fits.pop(page_id, None)
        return list(self._pages.values())

    def _read(self, page: _Page) -> Evidence | None:
        page_id = page.files.page.id
        if page_id not in self._evidence:
            found = self._child.call(_evidence, page)
            self._evidence[page_id] = None if isinstance(found, OverLimit) else found
        return self._evidence[page_id]


def rules_view(rules: Sequence[Rule]) -> list[Json]:
    return [{"when": rule.when, "keep": rule.keep, "drop": rule.drop} for rule in rules]


def _from_labels(sample: Sequence[Evidence]) -> tuple[Rule, ...]:
    """The rule of a template without a labelled page is a guess, and must not become gold."""
    rules = infer_rules(sample)
    used = {
        next((rule for rule in rules if fit([rule], page) is not None), None)
        for page in sample
        if page.gold is not None
    }
    return tuple(rule for rule in rules if rule in used)


def _stamp(files: PageFiles) -> tuple[object, ...]:
    paths = (files.path, files.text, files.markdown, files.metadata, files.draft)
    stats = (path.stat() if path.is_file() else None for path in paths)
    return tuple(stat and (stat.st_ino, stat.st_mtime_ns, stat.st_size) for stat in stats)


def _standing(files: PageFiles) -> tuple[bool, bool]:
    """Whether a person labelled an article in the page, and whether it holds no one's work."""
    try:
        saved = read_saved(files)
        if saved.by_rule:
            return False, True
        if saved.text is not None or files.markdown.is_file():
            return bool(saved.text or saved.markdown), False
        return False, saved.draft is None or _is_unedited(files, saved)
    except CorpusError:  # Opening the page says why.
        return False, False


def _is_unedited(files: PageFiles, saved: SavedGold) -> bool:
    path = files.path.with_name(DRAFTS_NOTE)
    page = replace(files.page, gold=Gold(text=saved.draft))
    note = _note(path, path.stat().st_mtime_ns) if path.is_file() else None
    return note is not None and note.apply(page).tags.get(GOLD_TAG) == UNEDITED


@lru_cache(maxsize=8)
def _note(path: Path, changed: int) -> DraftsNote:
    return read_note(path)


def _evidence(page: _Page) -> Evidence | None:
    try:
        saved, gold = read_saved(page.files), None
        if page.is_labelled:
            gold = saved.text or rendered_text(saved.markdown or "")
        return read_evidence(page.files.page.read(), gold, [saved.draft] if saved.draft else [])
    except CorpusError:
        return None
