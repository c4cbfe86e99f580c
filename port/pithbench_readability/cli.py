"""The command `pithbench-readability`: pages in, Markdown, text or JSON out."""

# ruff: noqa: T201, TID251

import argparse
import gzip
import json
import os
import sys
import zlib
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import asdict
from io import BufferedReader
from pathlib import Path
from typing import cast

from .dom.limits import MAX_CHARACTERS
from .errors import LimitError, OptionError, ReadabilityError
from .reader import Article, parse
from .repairs import hooks_for

_NAME = "pithbench-readability"
_STDIN = "-"
_GZIP_MAGIC = b"\x1f\x8b"
# No encoding takes more than four bytes for a character.
_MAX_BYTES = 4 * MAX_CHARACTERS
# A terminal would obey these.
_CONTROLS = dict.fromkeys({*range(0x20), *range(0x7F, 0xA0)} - {ord("\t"), ord("\n")})


def main(arguments: Sequence[str] | None = None) -> int:
    """Return 0 if every page had an article and 1 if not. Wrong usage exits with 2."""
    parser = _parser()
    options = parser.parse_intermixed_args(arguments)
    if not options.files and sys.stdin.isatty():
        parser.error("name a file, or pipe a page in")
    repairs = () if options.repairs.lower() in ("none", "") else tuple(options.repairs.split("+"))
    try:
        hooks_for(repairs)
    except OptionError as error:
        parser.error(str(error))
    status, separator = 0, ""
    for name in options.files or [_STDIN]:
        try:
            article = parse(_read(name), options.url, options.content_type, repairs=repairs)
            problem = "no article found"
        except (OSError, EOFError, zlib.error, ReadabilityError) as error:
            article, problem = None, getattr(error, "strerror", None) or str(error)
        if article is None:
            print(f"{_NAME}: {'stdin' if name == _STDIN else name}: {problem}", file=sys.stderr)
            status = 1
        elif not _write(separator + _render(article, name, options.format)):
            break
        elif options.format != "json":
            separator = "\n"
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(_NAME, description="Print the article of each web page.")
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="an HTML file, perhaps gzipped; default: stdin")
    add(
        "-f",
        "--format",
        choices=("markdown", "text", "json"),
        default="markdown",
        type=str.lower,
        help="json gives one line for each page, with its metadata; default: markdown",
    )
    add("--url", help="the page's address, to make links absolute")
    add("--content-type", metavar="HEADER", help="the HTTP header, which may name the encoding")
    add(
        "--repairs",
        default="all",
        metavar="NAMES",
        help='names joined by "+", or "none" for the result of Mozilla Readability; default: all',
    )
    return parser


def _read(name: str) -> bytes:
    with nullcontext(sys.stdin.buffer) if name == _STDIN else Path(name).open("rb") as file:
        is_gzipped = cast(BufferedReader, file).peek().startswith(_GZIP_MAGIC)
        data = (gzip.GzipFile(fileobj=file) if is_gzipped else file).read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise LimitError(f"the page is over the limit of {MAX_CHARACTERS:,} characters")
    return data


def _render(article: Article, name: str, form: str) -> str:
    if form == "json":
        record = {"file": name, **asdict(article), "markdown": article.markdown}
        return json.dumps(record, ensure_ascii=False)
    text = article.markdown if form == "markdown" else article.text_content.strip()
    return text.translate(_CONTROLS)


def _write(text: str) -> bool:
    """Write UTF-8, whatever the locale. Return False if nobody reads any more."""
    try:
        sys.stdout.buffer.write(f"{text}\n".encode(errors="replace"))
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        # Python would otherwise fail again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return False
    return True
