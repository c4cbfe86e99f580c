"""The pages of a folder, and the reading and saving of their gold."""

import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial
from itertools import count
from operator import call
from pathlib import Path
from typing import TypeVar

import msgspec

from pithbench.errors import InputError
from pithbench.labelling.commit import commit, holding
from pithbench.labelling.editor import PageEditor, Rewrite, SavedGold
from pithbench.labelling.matching import Kept
from pithbench.storage.files import Json
from pithbench.workers.processes import Confined, OverLimit
from pithbench_corpora import Gold, UnreadablePage
from pithbench_corpora.dates import iso_date
from pithbench_corpora.own.folder import PageFiles, page_files
from pithbench_corpora.own.gold_files import read_gold, read_gold_text
from pithbench_corpora.own.names import Kind

Result = TypeVar("Result")

# NAME.gold.json holds the selection under this key, which a corpus ignores.
SELECTION_KEY, SELECTION_FORMAT = "selection", 1
_METADATA = ("title", "author", "date")


class Conflict(Exception):
    """The page's files have changed since the browser read them."""

    def __init__(self, revision: str) -> None:
        super().__init__("This page was changed elsewhere since you opened it")
        self.revision = revision


@dataclass(frozen=True)
class SaveRequest:
    """What the browser saves. `revision` is that of the files that it started from."""

    revision: str
    selection: Kept
    title: str = ""
    author: str = ""
    date: str = ""


class Folder:
    """Pages are parsed in `child`. Each method holds the folder, so threads take turns."""

    def __init__(self, root: Path, child: Confined) -> None:
        if not root.is_dir():
            raise InputError(
                f"{root} is not a folder; name one of pages, or one from `corpus draft`"
            )
        self.root, self._child = root, child
        with holding(root):
            self._pages = {files.page.id: files for files in page_files(root)}
        if not self._pages:
            raise InputError(
                f"{root} holds no page that is a file of its own; "
                "`pithbench corpus draft` makes such a folder from a run of any corpus"
            )

    def listing(self) -> list[Json]:
        with holding(self.root):
            return [{"id": id_, "status": _status(files)} for id_, files in self._pages.items()]

    def open(self, page_id: str) -> Json:
        files = self._files(page_id)
        with holding(self.root):
            revision = _revision(files)
            gold, saved = _read(files)
            # What a corpus refuses, such as the date 01/02/2024, is shown so that it can be mended.
            typed = {key.lower(): value for key, value in (_old_metadata(files) or {}).items()}
            return self._parsing(files, saved, PageEditor.view) | {
                "id": page_id,
                "url": files.page.url,
                "revision": revision,
                "status": _status(files),
                "noArticle": (gold.markdown if gold.text is None else gold.text) == "",
                **{name: getattr(gold, name) or str(typed.get(name) or "") for name in _METADATA},
            }

    def save(self, page_id: str, label: SaveRequest) -> Json:
        files = self._files(page_id)
        metadata = _metadata(label)
        with holding(self.root):
            if label.revision != _revision(files):
                raise Conflict(_revision(files))
            _, saved = _read(files)
            new = self._parsing(
                files, saved, partial(PageEditor.rewrite, selection=label.selection)
            )
            commit(self.root, _changes(files, saved, new, metadata | _noted(label.selection)))
            return {"revision": _revision(files), "status": _status(files)}

    def _files(self, page_id: str) -> PageFiles:
        if page_id not in self._pages:
            raise InputError(f"this folder has no page {page_id}")
        return self._pages[page_id]

    def _parsing(
        self, files: PageFiles, saved: SavedGold, work: Callable[[PageEditor], Result]
    ) -> Result:
        try:
            result = self._child.call(call, partial(_in_editor, work, files, saved))
        except UnreadablePage as refusal:
            result = OverLimit(str(refusal))
        if isinstance(result, OverLimit):
            raise InputError(f"{files.path} cannot be labelled here: {result.reason}")
        return result


def _in_editor(work: Callable[[PageEditor], Result], files: PageFiles, saved: SavedGold) -> Result:
    return work(PageEditor(files, saved))


def _changes(
    files: PageFiles, saved: SavedGold, new: Rewrite, metadata: Json
) -> dict[Path, bytes | None]:
    """A file that cannot be read, or holds a person's own Markdown, is kept under another name."""
    old = _old_metadata(files)
    others = {key: value for key, value in (old or {}).items() if key.lower() not in _METADATA}
    document = json.dumps(others | metadata, ensure_ascii=False)
    texts = {files.text: new.text, files.markdown: new.markdown, files.metadata: document}
    at_risk = {
        files.markdown: new.replaces_own_markdown or saved.markdown is None,
        files.metadata: old is None,
    }
    backups = {_backup(p): p.read_bytes() for p, risk in at_risk.items() if risk and p.is_file()}
    written = {
        path: (text and f"{text}\n").encode(errors="replace")
        for path, text in texts.items()
        if text is not None
    }
    return {**backups, **written, files.draft: None}


def _status(files: PageFiles) -> str:
    if files.text.is_file() or files.markdown.is_file():
        return "gold"
    return "draft" if files.draft.is_file() else "new"


def _revision(files: PageFiles) -> str:
    digest = hashlib.sha256()
    for path in (files.path, files.text, files.markdown, files.metadata, files.draft):
        digest.update(hashlib.sha256(path.read_bytes()).digest() if path.is_file() else b"-")
    return digest.hexdigest()


def _read(files: PageFiles) -> tuple[Gold, SavedGold]:
    paths = {Kind.GOLD: files.text, Kind.MARKDOWN: files.markdown, Kind.METADATA: files.metadata}
    gold, _ = read_gold({kind: path for kind, path in paths.items() if path.is_file()})
    draft = read_gold_text(files.draft) if files.draft.is_file() else None
    noted = (_old_metadata(files) or {}).get(SELECTION_KEY)
    try:
        known = isinstance(noted, dict) and noted.get("format") == SELECTION_FORMAT
        selection = msgspec.convert(noted, Kept) if known else None
    except msgspec.ValidationError:
        selection = None
    return gold, SavedGold(gold.text, gold.markdown, draft, selection)


def _old_metadata(files: PageFiles) -> Json | None:
    """None for a file that is no JSON object."""
    try:
        document = json.loads(files.metadata.read_bytes()) if files.metadata.is_file() else {}
    except (ValueError, RecursionError):
        return None
    return document if isinstance(document, dict) else None


def _metadata(label: SaveRequest) -> Json:
    date = iso_date(label.date)
    if label.date.strip() and not date:
        raise InputError(f"the date {label.date} names no one sure day; write it as 2024-03-09")
    given = {"title": label.title.strip(), "author": label.author.strip(), "date": date}
    return {name: value for name, value in given.items() if value}


def _noted(selection: Kept) -> Json:
    return {SELECTION_KEY: {"format": SELECTION_FORMAT, **asdict(selection)}}


def _backup(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    return next(name for name in names if not name.exists())
