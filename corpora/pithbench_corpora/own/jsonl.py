"""JSON Lines: one page a line, held in `html` or named by `file`."""

import json
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pithbench_corpora import files
from pithbench_corpora.dates import iso_date
from pithbench_corpora.own.ids import Ids
from pithbench_corpora.own.names import as_text
from pithbench_corpora.page import CorpusError, Gold, Page, Skipped

# Room for a page at the size limit, its escapes and its gold.
MAX_LINE_CHARS = 2 * files.MAX_PAGE_BYTES
_CHUNK_CHARS = 1 << 20
_SOURCE_KEY = re.compile(r'(?<!\\)"(html|file)"\s*:')
# JSON can spell half of a surrogate pair, which no encoding can store.
_SURROGATE = re.compile("[\ud800-\udfff]")

Record = dict[str, Any]


def scan(path: Path, ids: Ids) -> Iterator[Page | Skipped]:
    for number, line in _lines(path):
        where = f"{as_text(str(path))}, line {number}"
        if len(line) > MAX_LINE_CHARS:
            page_id = ids.claim(f"{as_text(path.name)}:{number}", where)
            yield Page(page_id, partial(files.refuse_oversized, where))
            continue
        record = _parse(line, where)
        is_draft = _is_draft(record, where)
        yield Page(
            id=ids.claim(_id(record, where), where),
            read=_reader(record, path.parent, where),
            url=_string(record, "url", where) or None,
            gold=Gold() if is_draft else _gold(record, where),
            tags=_tags(record.get("tags"), where),
        )
        if is_draft:
            yield Skipped(where, "draft gold, not yet accepted")


def is_index(path: Path) -> bool:
    """Whether the first line is meant as a page. A folder may also hold logs or predictions."""
    _, line = next(_lines(path), (0, ""))
    return _SOURCE_KEY.search(line) is not None


def named_files(path: Path) -> Iterator[Path]:
    for number, line in _lines(path):
        if '"file"' in line and len(line) <= MAX_LINE_CHARS:
            where = f"{path}, line {number}"
            name = _string(_parse(line, where), "file", where)
            if name and (page := files.named_file(path.parent, name)).is_file():
                yield page


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """The numbered lines that are not blank. Of one over the limit, only the start is kept."""
    with files.open_text(path) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE_CHARS + 1), ""), 1):
            rest = line
            while rest and not rest.endswith("\n"):
                rest = file.readline(_CHUNK_CHARS)
            # Joining files with `cat` leaves their BOMs at the start of lines.
            if not (content := line.removeprefix("\ufeff")).isspace():
                yield number, content


def _parse(line: str, where: str) -> Record:
    if files.is_undecoded(line):
        raise CorpusError(f"{where} {files.NOT_UNICODE}")
    try:
        record = json.loads(line, strict=False)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "too deep or too long a value").removesuffix(" at")
        raise CorpusError(
            f"{where} is not valid JSON ({cause}); write one JSON object on each line"
        ) from error
    if not isinstance(record, dict):
        raise CorpusError(f"{where} is not an object; write one JSON object on each line")
    return record


def _wrong(where: str, key: str, expected: str) -> CorpusError:
    return CorpusError(f'{where}: "{key}" must be {expected}; correct or remove the line')


def _clean(text: str) -> str:
    return files.unix_lines(_SURROGATE.sub("\ufffd", text))


def _string(record: Record, key: str, where: str) -> str | None:
    value = record.get(key)
    if value is None:
        return None
    if not isinstance(value, str):
        raise _wrong(where, key, "a string")
    return _clean(value)


def _scalar(value: object) -> str:
    if isinstance(value, str):
        return _clean(value).strip()
    # Data frames write a column of whole numbers as 7.0 once it has a gap.
    return str(int(value)) if isinstance(value, float) and value.is_integer() else json.dumps(value)


def _id(record: Record, where: str) -> str:
    value = record.get("id")
    if type(value) not in (str, int, float) or not _scalar(value):
        raise _wrong(where, "id", "given, as a string or a number")
    return _scalar(value)


def _is_draft(record: Record, where: str) -> bool:
    value = record.get("draft")
    if value not in (True, False, None):
        raise _wrong(where, "draft", "true or false")
    return bool(value)


def _reader(record: Record, folder: Path, where: str) -> partial[str]:
    html, name = _string(record, "html", where), _string(record, "file", where)
    if name and not html:
        path = files.named_file(folder, name)
        if not path.is_file():
            raise CorpusError(
                f"{where}: the page {path} does not exist; "
                'give "file" relative to the folder of the JSON Lines file'
            )
        return partial(files.read_html, path)
    if html is None:
        raise CorpusError(f'{where} has no page; add "html" or "file", or remove the line')
    if len(html.encode()) > files.MAX_PAGE_BYTES:
        return partial(files.refuse_oversized, where)
    return partial(str, html.removeprefix("\ufeff"))


def _gold(record: Record, where: str) -> Gold:
    text = _string(record, "text", where)
    return Gold(
        text=text and text.removeprefix("\ufeff").strip(),
        with_snippets=_snippets(record, "with", where),
        without_snippets=_snippets(record, "without", where),
        markdown=_later(record, "markdown"),
        title=_later(record, "title") or None,
        author=_later(record, "author") or None,
        date=iso_date(_later(record, "date")),
        markdown_with=_snippets(record, "markdown_with", where),
        markdown_without=_snippets(record, "markdown_without", where),
        own_metadata=True,
    )


def _later(record: Record, key: str) -> str | None:
    value = record.get(key)
    return _clean(value).strip() if isinstance(value, str) else None


def _snippets(record: Record, key: str, where: str) -> tuple[str, ...]:
    value = record.get(key)
    snippets = value if isinstance(value, list) else [] if value is None else [value]
    if not all(isinstance(snippet, str) for snippet in snippets):
        raise _wrong(where, key, "a list of strings")
    return tuple(_clean(snippet) for snippet in snippets if snippet.strip())


def _tags(value: object, where: str) -> dict[str, str]:
    match value:
        case None | "":
            return {}
        case dict():
            return {_scalar(tag): _scalar(item) for tag, item in value.items() if item is not None}
        case str():
            return _tags([value], where)
        case list():
            pairs = (_scalar(item).partition("=") for item in value)
            return {tag.strip(): item.strip() or "true" for tag, _, item in pairs}
    raise _wrong(where, "tags", "an object or a list")
