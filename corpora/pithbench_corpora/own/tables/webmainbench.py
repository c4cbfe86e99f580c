"""The files of OpenDataLab's WebMainBench, whose pages hold the marks of their annotators."""

import re
from collections.abc import Callable, Container
from dataclasses import replace
from functools import partial

from pithbench_corpora.own.tables.cells import CheckedRow, scalar
from pithbench_corpora.page import Page

CREDIT = "OpenDataLab (WebMainBench); labelled by its annotators"
LICENCE = "Apache-2.0"

# The better gold comes first.
_GOLD_COLUMNS = {"groundtruth_content": "corrected", "convert_main_content": "converted"}
_WRAPPERS = ("marked-text", "marked-tail")
_MARKS = ("cc-select", "data-anno-uid")
_ATTRIBUTES = r"""(?:[^>=]++|=\s*+"[^"]*+"|=\s*+'[^']*+'|=)*+"""
# All but the marks must stay as it is, so the page is not parsed and written again.
_TOKEN = re.compile(
    r"<!--.*?(?:-->|\Z)"
    rf"|<(?P<raw>script|style|textarea|title)(?=[\s/>])(?P<head>{_ATTRIBUTES})"
    r"(?P<rest>>.*?(?:</(?P=raw)\s*>|\Z)|\Z)"
    rf"|<(?P<tag>/?[a-z][^\s/>]*+)(?P<attributes>{_ATTRIBUTES})(?P<end>>|\Z)",
    re.IGNORECASE | re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(\s*+)([^\s=]*+)(?:\s*+=\s*+(?:"([^"]*)"|'([^']*)'|(\S*)))?""")


def is_its_row(columns: Container[str]) -> bool:
    return "track_id" in columns and any(column in columns for column in _GOLD_COLUMNS)


def adapt(page: Page, row: CheckedRow) -> Page:
    """The page without its marks, and with the gold and tags of its row."""
    tags = _tags(row.value("meta"))
    gold = page.gold
    for column, how in _GOLD_COLUMNS.items():
        if gold.markdown is None and (markdown := (row.string(column) or "").strip("\n")).strip():
            gold, tags = replace(gold, markdown=markdown), tags | {"markdown": how}
    return replace(page, read=partial(_read, page.read), gold=gold, tags=tags | dict(page.tags))


def without_marks(html: str) -> str:
    return _TOKEN.sub(_clean_token, html)


def _read(read: Callable[[], str]) -> str:
    return without_marks(read())


def _tags(meta: object) -> dict[str, str]:
    """A list, such as the kinds of table on a page, becomes one value to slice by."""
    return {
        scalar(tag): ("+".join(sorted(map(scalar, value))) or "none")
        if isinstance(value, list)
        else scalar(value)
        for tag, value in (meta.items() if isinstance(meta, dict) else ())
        if value is not None
    }


def _clean_token(token: re.Match[str]) -> str:
    if token["raw"]:
        if "cc-extrastyle" in token["head"].lower():
            return ""
        return f"<{token['raw']}{_ATTRIBUTE.sub(_clean_attribute, token['head'])}{token['rest']}"
    if not token["tag"]:
        return token[0]
    if token["tag"].lstrip("/").lower() in _WRAPPERS:
        return ""
    if not token["attributes"]:
        return token[0]
    return f"<{token['tag']}{_ATTRIBUTE.sub(_clean_attribute, token['attributes'])}{token['end']}"


def _clean_attribute(attribute: re.Match[str]) -> str:
    name, value = attribute[2].lower(), attribute[3] or attribute[4] or attribute[5] or ""
    classes = value.split() if name == "class" else []
    others = [each for each in classes if each != "mark-selected"]
    # The annotation tool also leaves an empty class or style on what it has touched.
    if name in _MARKS or (name == "class" and not others) or (name == "style" and not value):
        return ""
    if others == classes:
        return attribute[0]
    quote = "'" if attribute[4] else '"'
    return f"{attribute[1]}{attribute[2]}={quote}{' '.join(others)}{quote}"
