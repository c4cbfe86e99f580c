"""One page and its gold: what the browser shows, and what a save writes. This parses the page."""

from dataclasses import dataclass

from pithbench.errors import InputError
from pithbench.labelling.compose import Composed, compose
from pithbench.labelling.matching import Kept, select
from pithbench.labelling.outline import Block, Box, Outline, outline_of
from pithbench.score import rendered_text, text_digest, tokens
from pithbench.storage.files import Json
from pithbench_corpora.own.folder import PageFiles


@dataclass(frozen=True)
class SavedGold:
    """What the page's files hold now. `selection` is the one that was last saved here."""

    text: str | None
    markdown: str | None
    draft: str | None
    selection: Kept | None


@dataclass(frozen=True)
class Rewrite:
    """The new gold. None leaves a file as it is."""

    text: str | None
    markdown: str | None
    replaces_own_markdown: bool = False


class PageEditor:
    def __init__(self, files: PageFiles, saved: SavedGold) -> None:
        self._files, self._saved = files, saved
        self._outline: Outline = outline_of(files.page.read(), files.page.url)
        self._text = saved.text
        if self._text is None:
            self._text = saved.draft if saved.markdown is None else rendered_text(saved.markdown)
        self._selection = self._remembered() or select(self._outline.blocks, self._text or "")

    def view(self) -> Json:
        return {
            "pageTitle": self._outline.title,
            "root": _box_view(self._outline.root),
            "blocks": list(map(self._block_view, self._outline.blocks)),
            "kept": self._selection.blocks,
            "extras": self._selection.extras,
            "ownMarkdown": self._has_own_markdown(),
        }

    def rewrite(self, selection: Kept) -> Rewrite:
        """Gold that a person wrote is left alone for as long as the selection is."""
        if not self._fits(selection):
            raise InputError("the page has no such block; reload it")
        new, saved = self._compose(selection), self._saved
        unchanged = selection == self._selection and self._text is not None
        if unchanged and saved.markdown is not None:
            return Rewrite(self._text if saved.text is None else None, None)
        if unchanged and sorted(tokens(new.text)) == sorted(tokens(self._text or "")):
            return Rewrite(self._text if saved.text is None else None, new.markdown)
        return Rewrite(new.text, new.markdown, self._has_own_markdown())

    def _remembered(self) -> Kept | None:
        """Words cannot tell two equal blocks apart. The page or the gold may have changed since."""
        selection = self._saved.selection
        if selection is None or self._text is None or not self._fits(selection):
            return None
        return selection if tokens(self._compose(selection).text) == tokens(self._text) else None

    def _has_own_markdown(self) -> bool:
        markdown = self._saved.markdown
        return bool(markdown) and markdown != self._compose(self._selection).markdown.rstrip()

    def _fits(self, selection: Kept) -> bool:
        size = len(self._outline.blocks)
        places = (after for after, _ in selection.extras)
        return all(0 <= at < size for at in selection.blocks) and all(
            -1 <= a < size for a in places
        )

    def _compose(self, selection: Kept) -> Composed:
        return compose(self._outline, selection, self._files.page.url)

    def _block_view(self, block: Block) -> Json:
        shares = (self._files.disputed.get(text_digest(source.text)) for source in block.sources)
        return {
            "pieces": [
                [piece.text, piece.kind, *piece.styles, *["link"] * bool(piece.href)]
                for piece in block.pieces
            ],
            "disputed": next(filter(None, shares), None),
        }


def _box_view(box: Box) -> Json:
    children = [_box_view(child) if isinstance(child, Box) else child for child in box.children]
    return {"tag": box.tag, "name": box.name, "children": children, **box.numbers}
