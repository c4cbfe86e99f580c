"""The pages of a folder, and what the browser may ask about them."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from operator import call
from pathlib import Path
from typing import TypeVar

from pithbench.errors import InputError
from pithbench.labelling.commit import commit, holding
from pithbench.labelling.editor import PageEditor
from pithbench.labelling.gold import METADATA, SavedGold, changes, read_saved, revision
from pithbench.labelling.matching import Kept
from pithbench.labelling.site import LabelledSite, rules_view
from pithbench.storage.files import Json
from pithbench.workers.processes import Confined, OverLimit
from pithbench_corpora.own.folder import PageFiles, page_files
from pithbench_rules import host_of

Result = TypeVar("Result")


class Conflict(Exception):
    """The page's files have changed since the browser read them."""

    def __init__(self, revision: str) -> None:
        super().__init__("This page was changed elsewhere since you opened it")
        self.revision = revision


@dataclass(frozen=True)
class SaveRequest:
    """`revision` is that of the files that the browser started from.

    `by_rule` is for a page that is saved with its whole site, unseen.
    """

    revision: str
    selection: Kept
    title: str = ""
    author: str = ""
    date: str = ""
    by_rule: bool = False


class Folder:
    """Pages are parsed in `child`. Each method holds the folder, so threads take turns."""

    def __init__(self, root: Path, child: Confined) -> None:
        if not root.is_dir():
            raise InputError(
                f"{root} is not a folder; name one of pages, or one from `corpus draft`"
            )
        self.root, self._child = root, child
        # For each page that has been saved since it was opened: its revision, and its gold then.
        self._opened: dict[str, tuple[str, SavedGold]] = {}
        with holding(root):
            self._pages = {files.page.id: files for files in page_files(root)}
        if not self._pages:
            raise InputError(
                f"{root} holds no page that is a file of its own; "
                "`pithbench corpus draft` makes such a folder from a run of any corpus"
            )
        by_host = defaultdict(list)
        for files in self._pages.values():
            by_host[_host(files)].append(files)
        self._sites = {host: LabelledSite(host, pages, child) for host, pages in by_host.items()}

    def listing(self) -> list[Json]:
        with holding(self.root):
            return [{"id": id_, "status": _status(files)} for id_, files in self._pages.items()]

    def open(self, page_id: str) -> Json:
        files = self._files(page_id)
        with holding(self.root):
            self._opened.pop(page_id, None)
            read_at, saved = revision(files), read_saved(files)
            site = self._sites[_host(files)]
            rules = site.rules()
            return self._edit(files, saved, lambda editor: editor.view(rules)) | {
                "rules": rules_view(rules),
                "isOpen": site.is_open(page_id),
                "id": page_id,
                "url": files.page.url,
                "revision": read_at,
                "status": _status(files),
                "noArticle": (saved.markdown if saved.text is None else saved.text) == "",
                **saved.metadata,
            }

    def site(self, page_id: str) -> Json:
        site = self._sites[_host(self._files(page_id))]
        with holding(self.root):
            return site.view()

    def preview(self, page_id: str, request: SaveRequest) -> Json:
        """The Markdown that a save would write."""
        files, kept = self._files(page_id), request.selection
        with holding(self.root):
            new = self._edit(files, self._as_opened(files), lambda editor: editor.rewrite(kept))
            return {"markdown": new.markdown}

    def save(self, page_id: str, request: SaveRequest) -> Json:
        files, kept = self._files(page_id), request.selection
        metadata = {name: getattr(request, name) for name in METADATA}
        with holding(self.root):
            saved, opened = read_saved(files), self._as_opened(files)
            new = self._edit(files, opened, lambda editor: editor.rewrite(kept))
            # This comes last, since a text editor takes no lock and may write at any time.
            if request.revision != revision(files):
                raise Conflict(revision(files))
            commit(self.root, changes(files, saved, new, kept, metadata, request.by_rule))
            self._opened[page_id] = revision(files), opened
            return {"revision": revision(files), "status": _status(files)}

    def _as_opened(self, files: PageFiles) -> SavedGold:
        """The gold that the browser's edits start from, so that undo works across a save."""
        saved_as, gold = self._opened.get(files.page.id, ("", None))
        return gold if gold and saved_as == revision(files) else read_saved(files)

    def _files(self, page_id: str) -> PageFiles:
        if page_id not in self._pages:
            raise InputError(f"this folder has no page {page_id}")
        return self._pages[page_id]

    def _edit(
        self, files: PageFiles, saved: SavedGold, work: Callable[[PageEditor], Result]
    ) -> Result:
        result = self._child.call(call, lambda: work(PageEditor(files, saved)))
        if isinstance(result, OverLimit):
            raise InputError(f"{files.path} cannot be labelled here: {result.reason}")
        return result


def _host(files: PageFiles) -> str:
    return host_of(files.page.url or files.page.host)


def _status(files: PageFiles) -> str:
    if files.text.is_file() or files.markdown.is_file():
        return "gold"
    return "draft" if files.draft.is_file() else "new"
