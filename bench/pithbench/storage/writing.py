"""Write a command's output whole or not at all, and never over one of its inputs."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path

from pithbench.errors import InputError
from pithbench_corpora import CorpusError, Skipped, open_corpus
from pithbench_corpora.own.names import TABLES, split
from pithbench_corpora.staging import staged


def require_apart(
    out: Path, inputs: Iterable[Path], columns: Mapping[str, str] | None = None
) -> None:
    """Refuse an output that is one of `inputs`, holds one, or exists already as part of one.

    Files are compared, not names, so links and other spellings of a path count.
    `columns` are those with which a corpus among them is read, if that is known.
    """
    # Resolved first, because "new/../pages.csv" exists as soon as the folder "new" is made.
    real = out.resolve()
    if not (real.is_file() or real.is_dir()):
        return
    for given in filter(Path.exists, inputs):
        links = (path for path in given.rglob("*") if path.is_symlink() and path.exists())
        is_part = _is_within(real, given) and not _is_passed_over(real, given, columns)
        if is_part or any(_is_within(real, link) for link in links) or _is_within(given, real):
            what = "is" if real.samefile(given) else "holds" if real.is_dir() else "is part of"
            raise InputError(
                f"{out} {what} {given}, an input of this command; write the output elsewhere"
            )


@contextmanager
def output(out: Path, inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """The path at which to make the file or folder that the user asked for as `out`.

    A link is followed. A device or a pipe, such as /dev/stdout, is written directly.
    """
    require_apart(out, inputs)
    is_stream = out.exists() and not (out.is_file() or out.is_dir())
    with nullcontext(out) if is_stream else staged(out.resolve()) as draft:
        yield draft


def write_output(out: Path, content: str | bytes | Iterable[str]) -> Path:
    """Write one file as `output` does, with text in UTF-8. Return `out`."""
    with output(out) as draft:
        if isinstance(content, bytes):
            draft.write_bytes(content)
        else:
            with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
                stream.writelines([content] if isinstance(content, str) else content)
    return out


def _is_passed_over(out: Path, folder: Path, columns: Mapping[str, str] | None) -> bool:
    """Whether `folder` is a corpus that reads nothing of `out`, such as an earlier report in it.

    Whether a table is read depends on `columns`, so if they are not known it counts as read.
    """
    try:
        items = open_corpus(folder.resolve(), columns=columns).scan() if folder.is_dir() else ()
        skipped = {Path(item.where) for item in items if isinstance(item, Skipped)}
    except CorpusError:
        return False
    files = filter(Path.is_file, (out, *out.rglob("*")))
    doubtful = TABLES if columns is None else ()
    return all(file in skipped and split(file).kind not in doubtful for file in files)


def _is_within(path: Path, outer: Path) -> bool:
    real = path.resolve()
    return any(outer.samefile(above) for above in (real, *real.parents))
