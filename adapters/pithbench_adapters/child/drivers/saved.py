"""Predictions that were made elsewhere, looked up by page id."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pithbench_corpora.files as files

from ..driver import (
    MISSING_PREDICTION,
    Driver,
    Output,
    Page,
    PageFailure,
    Setup,
    SetupError,
    from_output,
)

TEXT_KEYS = ("text", "articlebody", "main_content", "markdown")
METADATA_KEYS = ("title", "author", "date")
FORMS = 'write {"ID": "text"}, {"ID": {"articleBody": "text"}} or lines of {"id": …, "text": …}'
_NOT_BLANK = re.compile(r"\S")


def load(setup: Setup) -> Driver:
    path = Path(setup.target).expanduser()
    keys = ("markdown", *TEXT_KEYS) if setup.markdown else TEXT_KEYS
    version, predictions, only_markdown = "", {}, True
    for line, value in _json_values(_read(path)):
        if isinstance(value, dict) and isinstance(value.get("output"), dict) and "version" in value:
            version, value = str(value["version"] or ""), value["output"]
        for page_id, prediction in _entries(value, line):
            if page_id in predictions:
                raise SetupError(f"line {line} repeats the id {page_id!r}: keep one of the two")
            predictions[page_id] = _output(page_id, prediction, keys)
            # A text run reads Markdown as such, if that is all that the file has.
            if not (isinstance(prediction, dict) and _text_keys(prediction) == ["markdown"]):
                only_markdown = False
    if not predictions:
        raise SetupError(f"the file holds no predictions: {FORMS}")

    def extract(page: Page) -> Output:
        if page.id not in predictions:
            example = next(iter(predictions))
            raise PageFailure(
                f"{MISSING_PREDICTION} for this id; the file has ids like {example!r}"
            )
        return predictions[page.id]

    has_metadata = any(each.title or each.author or each.date for each in predictions.values())
    return Driver(
        extract,
        metadata=from_output if has_metadata else None,
        version=version,
        sources=[path],
        cpu_clock=None,
        warm_up=False,
        gives="markdown" if setup.markdown or only_markdown else "text",
    )


def _read(path: Path) -> str:
    try:
        with files.open_bytes(path) as stream:
            data = stream.read()
        return data.decode(json.detect_encoding(data))
    except files.READ_ERRORS as error:
        cause = getattr(error, "strerror", None) or error
        raise SetupError(f"cannot read the file ({cause}): check it and its path") from None
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SetupError(f"line {line} is not UTF-8 or UTF-16: save the file as UTF-8") from None


def _json_values(text: str) -> Iterator[tuple[int, Any]]:
    """Each value with its line, so that one document and JSON Lines are read alike."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    line, start, end = 1, 0, 0
    while found := _NOT_BLANK.search(text, end):
        line += len(re.findall("\r\n?|\n", text[start : found.start()]))
        start = found.start()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise SetupError(f"line {error.lineno} is not JSON ({error.msg}): {FORMS}") from None
        yield line, value


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise SetupError(f"the key {key!r} is there twice: keep one of the two")
        fields[key] = value
    return fields


def _entries(value: Any, line: int) -> Iterator[tuple[str, Any]]:
    """A value is a record with an id, a list of those, or a mapping from ids."""
    if isinstance(value, dict) and not {"id", *TEXT_KEYS} & _folded(value).keys():
        yield from value.items()
        return
    for record in value if isinstance(value, list) else [value]:
        page_id = _folded(record).get("id") if isinstance(record, dict) else None
        if not isinstance(page_id, str | int):
            raise SetupError(f"line {line} has a prediction without an id: {FORMS}")
        yield str(page_id), record


def _output(page_id: str, prediction: Any, keys: tuple[str, ...]) -> Output:
    fields = _folded(prediction) if isinstance(prediction, dict) else {"text": prediction}
    texts = [fields[key] for key in keys if key in fields]
    text = next((each for each in texts if each is not None), None)
    if not texts or not isinstance(text, str | None):
        raise SetupError(f"the prediction for {page_id!r} has no text: {FORMS}")
    title, author, date = (
        v if isinstance(v, str) else None for v in map(fields.get, METADATA_KEYS)
    )
    return Output(text, title=title, author=author, date=date)


def _text_keys(record: dict[str, Any]) -> list[str]:
    return [key for key in _folded(record) if key in TEXT_KEYS]


def _folded(record: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower(): value for key, value in record.items()}
