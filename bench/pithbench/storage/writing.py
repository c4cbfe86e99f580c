"""Write a command's output whole or not at all, and never over one of its inputs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from pithbench.errors import InputError
from pithbench_corpora.staging import staged


def require_apart(out: Path, inputs: Iterable[Path]) -> None:
    """Refuse an output that is one of `inputs`, holds one, or exists already inside one.

    Files are compared, not names, so links and other spellings of a path count.
    """
    # Resolved first, because "new/../pages.csv" exists as soon as the folder "new" is made.
    real = out.resolve()
    if not (real.is_file() or real.is_dir()):
        return
    for given in filter(Path.exists, inputs):
        links = (path for path in given.rglob("*") if path.is_symlink() and path.exists())
        if any(_is_within(real, path) or _is_within(path, real) for path in (given, *links)):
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


def write_output(
    out: Path, content: str | bytes | Iterable[str], inputs: Iterable[Path] = ()
) -> Path:
    """Write one file as `output` does, with text in UTF-8. Return `out`."""
    with output(out, inputs) as draft:
        if isinstance(content, bytes):
            draft.write_bytes(content)
        else:
            with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as stream:
                stream.writelines([content] if isinstance(content, str) else content)
    return out


def _is_within(path: Path, outer: Path) -> bool:
    real = path.resolve()
    return any(outer.samefile(above) for above in (real, *real.parents))
