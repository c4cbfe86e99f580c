"""Short digests, by which changed code is noticed."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

DIGEST_CHARS = 16


def digest_text(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:DIGEST_CHARS]


def digest_files(paths: Iterable[Path]) -> str:
    """Of the contents of files and folders, and their names below the folder that they share."""
    found = {file for path in paths for file in (path.rglob("*") if path.is_dir() else [path])}
    files = sorted(f.absolute() for f in found if f.is_file() and "__pycache__" not in f.parts)
    top = os.path.commonpath([file.parent for file in files]) if files else ""
    lines = []
    for file in files:
        with file.open("rb") as stream:
            content = hashlib.file_digest(stream, "sha256").hexdigest()
        lines.append(f"{content}  {file.relative_to(top)}\n")
    return digest_text("".join(lines))
