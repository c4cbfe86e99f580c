"""The gold files of a page: what they hold, and how a save changes them."""

import hashlib
import json
from dataclasses import asdict, dataclass
from itertools import count
from pathlib import Path

import msgspec

from pithbench.errors import InputError
from pithbench.labelling.matching import Kept
from pithbench.storage.files import Json
from pithbench_corpora.dates import iso_date
from pithbench_corpora.own.folder import PageFiles
from pithbench_corpora.own.gold_files import read_gold, read_gold_text
from pithbench_corpora.own.names import Kind

# NAME.gold.json notes what was kept under this key, which a corpus ignores.
SELECTION_KEY, SELECTION_FORMAT = "selection", 1
METADATA = ("title", "author", "date")


@dataclass(frozen=True)
class SavedGold:
    """What the page's files hold now.

    `kept` is what was last saved here, and `markdown_digest` is of the Markdown as it was then
    written. `by_rule` says that it was saved with its whole site, and has not been edited since.
    """

    text: str | None
    markdown: str | None
    draft: str | None
    metadata: dict[str, str]
    kept: Kept | None
    markdown_digest: str | None
    by_rule: bool


@dataclass(frozen=True)
class NewGold:
    """Markdown is a person's own if they wrote or corrected it."""

    text: str
    markdown: str
    is_own_markdown: bool = False
    replaces_own_markdown: bool = False


def read_saved(files: PageFiles) -> SavedGold:
    paths = {Kind.GOLD: files.text, Kind.MARKDOWN: files.markdown, Kind.METADATA: files.metadata}
    gold, _ = read_gold({kind: path for kind, path in paths.items() if path.is_file()})
    draft = read_gold_text(files.draft) if files.draft.is_file() else None
    document = _document(files) or {}
    # What a corpus refuses, such as the date 01/02/2024, is shown so that it can be mended.
    typed = {key.lower(): value for key, value in document.items()}
    metadata = {name: getattr(gold, name) or str(typed.get(name) or "") for name in METADATA}
    note = document.get(SELECTION_KEY)
    note = note if isinstance(note, dict) and note.get("format") == SELECTION_FORMAT else {}
    try:
        kept = msgspec.convert(note, Kept)
    except msgspec.ValidationError:
        kept = None
    written = note.get("markdown")
    by_rule = (note.get("by_rule"), written) == (digest(gold.text), digest(gold.markdown))
    return SavedGold(gold.text, gold.markdown, draft, metadata, kept, written, by_rule)


def changes(
    files: PageFiles, saved: SavedGold, new: NewGold, kept: Kept, metadata: Json, by_rule: bool
) -> dict[Path, bytes | None]:
    """A file that would lose something that a person wrote is first copied to another name."""
    old = _document(files)
    note = {"format": SELECTION_FORMAT, **asdict(kept)}
    note |= {} if new.is_own_markdown else {"markdown": digest(new.markdown)}
    note |= {"by_rule": digest(new.text)} if by_rule else {}
    document = _with_metadata(old or {}, saved.metadata, metadata) | {SELECTION_KEY: note}
    texts = {files.metadata: json.dumps(document, ensure_ascii=False)}
    at_risk = [files.metadata] if old is None else []
    if new.text.strip() != saved.text:
        texts[files.text] = new.text
    if new.markdown != saved.markdown:
        texts[files.markdown] = new.markdown
        is_ours = digest(saved.markdown) == saved.markdown_digest
        if (new.replaces_own_markdown and not is_ours) or _holds_more(
            files.markdown, saved.markdown or ""
        ):
            at_risk.append(files.markdown)
    backups = {_backup(path): path.read_bytes() for path in at_risk if path.is_file()}
    written = {path: (t and f"{t}\n").encode(errors="replace") for path, t in texts.items()}
    return {**backups, **written, files.draft: None}


def revision(files: PageFiles) -> str:
    """Changes with any of the page's files."""
    paths = (files.path, files.text, files.markdown, files.metadata, files.draft)
    parts = [
        hashlib.sha256(path.read_bytes()).digest() if path.is_file() else b"-" for path in paths
    ]
    return hashlib.sha256(b"".join(parts)).hexdigest()


def digest(text: str | None) -> str:
    return hashlib.sha256(ascii(text and text.strip()).encode()).hexdigest()[:16]


def _with_metadata(document: Json, old: dict[str, str], new: Json) -> Json:
    """A field that was not edited stays as it was written, such as a date with its time."""
    if new["date"].strip() and not iso_date(new["date"]):
        raise InputError(f"the date {new['date']} names no one sure day; write it as 2024-03-09")
    names = [name.strip() for name in new["author"].split(";") if name.strip()]
    values = {
        "title": new["title"].strip(),
        "author": names if len(names) > 1 else "".join(names),
        "date": iso_date(new["date"]),
    }
    edited = {name: values[name] for name in METADATA if new[name].strip() != old[name]}
    others = {key: value for key, value in document.items() if key.lower() not in edited}
    return others | {name: value for name, value in edited.items() if value}


def _document(files: PageFiles) -> Json | None:
    """NAME.gold.json, or None if it is no JSON object."""
    try:
        document = json.loads(files.metadata.read_bytes()) if files.metadata.is_file() else {}
    except (ValueError, RecursionError):
        return None
    return document if isinstance(document, dict) else None


def _holds_more(path: Path, text: str) -> bool:
    """The reader leaves out front matter, and Markdown that it cannot decode."""
    held = path.read_bytes().decode("utf-8-sig", "replace") if path.is_file() else ""
    return held.split() != text.split()


def _backup(path: Path) -> Path:
    names = (path.with_name(f"{path.name}.{number}.bak") for number in count(1))
    return next(name for name in names if not name.exists())
