"""The files that a program may load. It cannot be watched, so its words are tried as paths."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from .inputs import MAX_FILES, named_paths

MAX_SCRIPT_BYTES = 1 << 20
_SCRIPT_SUFFIX = re.compile(
    r"\.(py|[cm]?js|ts|rb|p[lm]|php|lua|r|go|jar|java|(ba)?sh|awk|sed|xslt?)"
)
_WORD = re.compile(r"[\w.~/+-]{1,255}")
# What an import leaves out of a file's name.
_MODULE_ENDINGS = (".py", "/__init__.py", "/__main__.py", ".js", "/index.js", ".ts", ".rb", ".lua")


def is_script(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return file.read(2) == b"#!" or bool(_SCRIPT_SUFFIX.fullmatch(path.suffix.lower()))
    except OSError:  # Such as inline code, which is too long for a file's name.
        return False


def mentioned_files(command: list[str]) -> list[Path]:
    """What the arguments name, what the scripts among that name, and so on."""
    words = _WORD.findall(" ".join(command))[:MAX_FILES]
    found = dict.fromkeys(named_paths([*command, *(word.partition("=")[2] for word in command)]))
    # A folder among the words is where scripts may be, as in `cd tool && …` or `PYTHONPATH=lib`.
    places = [Path(), *(path for path in named_paths(words) if path.is_dir())]
    places += map(Path, filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep)))
    found |= dict.fromkeys(_files(words, places))
    pending = list(found)
    while pending and len(found) <= MAX_FILES:
        script = pending.pop()
        if is_script(script) and script.stat().st_size <= MAX_SCRIPT_BYTES:
            words = _WORD.findall(script.read_text(errors="replace"))
            beside = script.resolve().parent
            new = [path for path in _files(words, [beside, *places]) if path not in found]
            found |= dict.fromkeys(new)
            pending += new
    return list(found)


def _files(words: Iterable[str], places: list[Path]) -> Iterator[Path]:
    for word in set(words):
        module = word if "/" in word else word.strip(".").replace(".", "/")
        # In `$here/rules.txt`, the first part is a variable.
        names = {word, word.partition("/")[2], *(module + ending for ending in _MODULE_ENDINGS)}
        for path in (place / name for place in places for name in names):
            if os.path.isfile(path) and path.stat().st_size:  # noqa: PTH113 (it never raises)
                yield path.resolve()
