"""One page and its gold: what the browser shows, and what a save writes. This parses the page."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from pithbench.errors import InputError
from pithbench.labelling.compose import Composed, compose
from pithbench.labelling.gold import NewGold, SavedGold, digest
from pithbench.labelling.matching import Kept, Match, match
from pithbench.labelling.outline import Block, Box, outline_of
from pithbench.labelling.patching import patched_markdown, patched_text
from pithbench.score import text_digest
from pithbench.score.labels import gold_text
from pithbench.score.text import letters_of
from pithbench.sites.evidence import kept_blocks
from pithbench.storage.files import Json
from pithbench_corpora import Gold
from pithbench_corpora.own.folder import PageFiles
from pithbench_rules import Rule


class PageEditor:
    def __init__(self, files: PageFiles, saved: SavedGold) -> None:
        self._files, self._saved, self._html = files, saved, files.page.read()
        self._outline = outline_of(self._html, files.page.url)
        self._gold = gold_text(Gold(saved.text, markdown=saved.markdown))
        # Text alone cannot tell two equal blocks apart, so the note of the last save helps.
        noted = saved.kept if saved.kept and self._fits(saved.kept) else Kept()
        self._match = Match(noted)
        if noted.extras or self._compose(noted).text != self._gold:
            text = saved.draft if self._gold is None else self._gold
            self._match = match(self._outline.blocks, text or "", noted.blocks)
            self._match.kept.layout.extend(noted.layout)

    def view(self, rules: Sequence[Rule]) -> Json:
        blocks, wordings, kept = self._outline.blocks, self._match.wordings, self._match.kept
        return {
            "source": digest(self._html),
            "pageTitle": self._outline.title,
            "root": _box_view(self._outline.root),
            "blocks": [self._block_view(each, wordings.get(at)) for at, each in enumerate(blocks)],
            "kept": kept.blocks,
            "byRule": self._by_rule(rules),
            "extras": kept.extras,
            "layout": kept.layout,
            "corrections": [after for after, _ in self._match.corrections],
            "ownMarkdown": self._is_own(self._compose(kept).markdown),
        }

    def rewrite(self, kept: Kept) -> NewGold:
        """Only what differs between `kept` and the saved gold changes in the files."""
        if not self._fits(kept):
            raise InputError("the page has no such block; reload it")
        old, new = self._compose(self._match.kept), self._compose(kept)
        text = new.text
        if self._gold and self._gold != old.text:
            text = patched_text(self._gold, self._match, kept, self._outline.blocks)
        if not self._is_own(old.markdown):
            return NewGold(text, new.markdown)
        own = self._saved.markdown or ""
        patched = own if new == old else patched_markdown(own, old.markdown, new.markdown)
        if patched is None or not text:
            return NewGold(text, new.markdown, replaces_own_markdown=True)
        return NewGold(text, patched, is_own_markdown=True)

    def _by_rule(self, rules: Sequence[Rule]) -> list[int] | None:
        """The blocks that the site's rules keep, or None if none of them matches."""
        sources = kept_blocks(rules, self._html) if rules else None
        if sources is None:
            return None
        verdicts, chosen, is_kept = iter(sources), [], False
        for index, block in enumerate(self._outline.blocks):
            # A formula that is only a script or an image has no source, and follows its neighbour.
            if own := list(islice(verdicts, len(block.sources))):
                is_kept = 2 * sum(own) >= len(own)
            chosen += [index] if is_kept and block.pieces else []
        return chosen

    def _is_own(self, composed: str) -> bool:
        """Whether a person wrote or corrected the saved Markdown."""
        markdown = self._saved.markdown
        if not markdown or markdown == composed.rstrip():
            return False
        return digest(markdown) != self._saved.markdown_digest

    def _fits(self, kept: Kept) -> bool:
        size = len(self._outline.blocks)
        in_page = all(0 <= index < size for index in kept.blocks)
        return in_page and all(-1 <= after < size for after, _ in kept.extras)

    def _compose(self, kept: Kept) -> Composed:
        """A correction takes the place of its block, unless the block is kept too."""
        blocks = set(kept.blocks)
        corrections = set(self._match.corrections).intersection(kept.extras)
        corrected = {after: text for after, text in corrections if after not in blocks}
        extras = [(after, text) for after, text in kept.extras if corrected.get(after) != text]
        kept = replace(kept, blocks=[*blocks, *corrected], extras=extras)
        return compose(self._outline, kept, self._files.page.url, self._match.wordings | corrected)

    def _block_view(self, block: Block, wording: str | None) -> Json:
        shares = (self._files.disputed.get(text_digest(source.text)) for source in block.sources)
        return {
            "pieces": [
                [piece.text, piece.kind, *piece.styles, *["link"] * bool(piece.href)]
                for piece in (block if wording is None else block.reworded(wording)).pieces
            ],
            "reworded": wording is not None and letters_of(wording) != letters_of(block.text),
            "disputed": next(filter(None, shares), None),
        }


def _box_view(box: Box) -> Json:
    children = [_box_view(child) if isinstance(child, Box) else child for child in box.children]
    return {
        "tag": box.tag,
        "name": box.name,
        "first": box.start,
        "children": children,
    } | box.numbers
