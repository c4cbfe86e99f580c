"""The formats of tables and of pictures. The command line reads these, so they stay light."""

from typing import Literal, get_args

from pithbench.errors import InputError

TableFormat = Literal["text", "markdown", "csv", "json", "latex"]
PictureFormat = Literal["svg", "png", "pdf"]
FORMATS: tuple[str, ...] = get_args(TableFormat)
PICTURES: tuple[str, ...] = get_args(PictureFormat)
# The formats in which a table can be a file of its own.
SUFFIXES = {"text": ".txt", "markdown": ".md", "csv": ".csv", "latex": ".tex"}


def check_format(format: str, known: tuple[str, ...] = FORMATS) -> None:
    if format not in known:
        raise InputError(f"there is no format {format}; use one of {', '.join(known)}")
