"""Write documents as JSON Lines, as Parquet, or as a folder of files with front matter."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from urllib.parse import unquote

from pithbench.errors import InputError
from pithbench.score.text import non_ascii
from pithbench.storage.files import Json, sha256
from pithbench.storage.writing import output
from pithbench_corpora.staging import staged

ROW_GROUP_CHARS = 8_000_000
NAME_BYTES = 120
# Hugging Face `datasets` looks at the first 10 MB.
TYPED_FROM_BYTES = 5_000_000
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d(:\d\d){0,2}(Z|[-+]\d\d(:?\d\d)?)?)?")
_DIGEST_LENGTH = 10
_OUR_NAME = re.compile(rf".*-[0-9a-f]{{{_DIGEST_LENGTH}}}\.(md|txt)|\.DS_Store")
# A user who types one of these expects a file of that kind, and not a folder.
_OTHER_FILES = {".json", ".csv", ".tsv", ".md", ".txt", ".html", ".gz", ".zst", ".zip", ".xlsx"}
# JSON allows these, but YAML forbids them, or some readers end a line at them.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


@dataclass
class Written:
    """How many documents were written, how many of them have an error or no text, and why."""

    documents: int = 0
    failed: int = 0
    empty: int = 0
    first_error: str | None = None


def write_documents(documents: Iterable[Json], out: str | Path) -> Written:
    """Write what `extract` gives, whole or not at all. The ending of `out` chooses the format."""
    path, written = Path(out), Written()
    write = _writer(path)

    def counted() -> Iterator[Json]:
        for document in documents:
            written.documents += 1
            if document["error"]:
                written.failed += 1
                written.first_error = (
                    written.first_error or f"{document['id']}: {document['error']}"
                )
            elif not document[_text_key(document)]:
                written.empty += 1
            yield {key: value and _encodable(value) for key, value in document.items()}

    rest = counted()
    # Extraction happens now, so that a process killed during it leaves nothing beside `out`.
    if (first := next(rest, None)) is None:
        raise InputError("there are no documents to write")
    with output(path) as draft:
        write(chain([first], rest), draft)
        _writer(path)  # Hours may have passed, and a file of the user's been put into the folder.
    return written


def _writer(out: Path) -> Callable[[Iterator[Json], Path], None]:
    """Refuses what cannot be written, before any page is extracted."""
    suffix = out.suffix.lower()
    if suffix in (".jsonl", ".ndjson", ".parquet") and out.is_dir():
        raise InputError(f"{out} is a folder; give the file another name")
    if suffix in (".jsonl", ".ndjson"):
        return _write_lines
    if suffix == ".parquet":
        if not find_spec("pyarrow"):
            raise InputError("Parquet needs the extra `parquet`; install pithbench[parquet]")
        return _write_parquet
    if not out.is_dir() and (suffix in _OTHER_FILES or out.exists()):
        raise InputError(f"cannot write documents to {out}; name a folder, .jsonl or .parquet")
    if os.path.ismount(real := out.resolve()) or real == Path.cwd():
        raise InputError(f"{out} cannot be replaced as a whole; name a new folder inside it")
    for file in out.rglob("*"):
        if not (file.is_dir() or _OUR_NAME.fullmatch(file.name)):
            raise InputError(f"{out} holds {file}, which is no document of ours; name a new folder")
    return _write_folder


def _write_lines(documents: Iterator[Json], path: Path) -> None:
    """Arrow's readers fix each key's type from the start of a file, and fail on a later value of
    another type. So a document that is the first to show a type late, such as the first error, is
    moved to the top."""
    seen: set[tuple[str, bool]] = set()
    late: dict[int, bytes] = {}
    size = 0
    with path.open("wb") as stream:
        for number, document in enumerate(documents):
            line = f"{_json(document)}\n".encode()
            size += stream.write(line)
            types = {
                (k, bool(_TIMESTAMP.fullmatch(v))) for k, v in document.items() if v is not None
            }
            if size > TYPED_FROM_BYTES and not types <= seen:
                late[number] = line
            seen |= types
    if late and path.is_file():
        with staged(path) as draft, path.open("rb") as lines, draft.open("wb") as stream:
            stream.writelines(late.values())
            stream.writelines(line for number, line in enumerate(lines) if number not in late)


def _write_parquet(documents: Iterator[Json], path: Path) -> None:
    import pyarrow
    from pyarrow.parquet import ParquetWriter

    first = next(documents)
    schema = pyarrow.schema(dict.fromkeys(first, pyarrow.string()))
    with ParquetWriter(path, schema, compression="zstd") as writer:
        for rows in _row_groups(chain([first], documents)):
            writer.write_table(pyarrow.Table.from_pylist(rows, schema))


def _row_groups(documents: Iterable[Json]) -> Iterator[list[Json]]:
    rows, chars = [], 0
    for document in documents:
        rows.append(document)
        chars += sum(len(value) for value in document.values() if value)
        if chars >= ROW_GROUP_CHARS:
            yield rows
            rows, chars = [], 0
    if rows:
        yield rows


def _write_folder(documents: Iterator[Json], folder: Path) -> None:
    folder.mkdir()
    for document in documents:
        text = document.pop(key := _text_key(document))
        # A JSON string is also a YAML string. Some readers cut front matter at any three hyphens.
        fields = "".join(f"{name}: {_json(value)}\n" for name, value in document.items())
        front_matter = fields.replace("---", r"\u002d" * 3)
        path = folder / (_file_stem(document) + (".md" if key == "markdown" else ".txt"))
        with path.open("x", encoding="utf-8", newline="") as stream:
            stream.write(f"---\n{front_matter}---\n\n{text.rstrip()}\n")


def _file_stem(document: Json) -> str:
    """The words of the address, then a digest of the id, which no other page has."""
    address = unquote(document["url"] or document["id"])
    words = re.findall(r"\w+", re.sub(r"^\w+://([^/]*@)?", "", address).lower())
    name = "-".join(words).encode()[:NAME_BYTES].decode(errors="ignore") or "page"
    return f"{name}-{sha256(document['id'])[:_DIGEST_LENGTH]}"


def _text_key(document: Json) -> str:
    return "markdown" if "markdown" in document else "text"


def _json(value: object) -> str:
    written = json.dumps(value, ensure_ascii=False)
    if "\x7f" not in written and not _UNSAFE.search(non_ascii(written)):
        return written
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", written)


def _encodable(text: str) -> str:
    """Half of a surrogate pair cannot be written as UTF-8."""
    return text.encode("utf-8", "replace").decode()
