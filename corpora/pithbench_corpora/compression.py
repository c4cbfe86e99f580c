"""Compressed files of any format, which is told from their bytes and never from their names."""

import gzip
import io
import re
from typing import IO, Any

# HTML packs about sixfold and gzip never past 1,032, but other formats can pack a millionfold.
MAX_RATIO = 1_100
ALWAYS_ALLOWED_BYTES = 10**9
GZIP_MAGIC = b"\x1f\x8b"

_ENDING = re.compile(r"(?<=.)\.(gz|gzip|bz2|xz|zst|zstd)\Z", re.IGNORECASE)


class Damaged(Exception):
    """Compressed data is cut off or corrupt. Each format's library has its own errors for that."""


class Bomb(Exception):
    """Compressed data unpacks to far more than any real corpus does."""


def without_compression(name: str) -> str:
    """For example, Pages.JSONL.GZ is Pages.JSONL."""
    return _ENDING.sub("", name)


def decompressed(file: IO[bytes], *, up_to_cut: bool = False) -> io.BufferedReader:
    """The content of `file`, from where it stands. The caller closes `file`.

    xopen's fast gzip reader drops the last bytes before a cut. `up_to_cut` keeps them.
    """
    from xopen import xopen

    stored = _Nameless(file)  # type: ignore[arg-type]
    if up_to_cut and stored.peek(2).startswith(GZIP_MAGIC):
        return io.BufferedReader(_Checked(gzip.GzipFile(fileobj=stored), stored))
    stream = xopen(stored, "rb", threads=0)
    return stored if stream is stored else io.BufferedReader(_Checked(stream, stored))


class _Nameless(io.BufferedReader):
    """xopen would trust a name, but browsers unpack a download and leave it its `.gz`."""

    name = None


class _Checked(io.RawIOBase):
    def __init__(self, stream: Any, stored: IO[bytes]) -> None:
        self._stream, self._stored, self._size = stream, stored, 0

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._size

    def readinto(self, buffer: Any) -> int:
        try:
            # Unlike `read`, `read1` hands over what comes just before a cut.
            data = self._stream.read1(len(buffer))
        except MemoryError:
            raise
        except Exception as error:
            raise Damaged(error) from error
        self._size += len(data)
        if self._size > ALWAYS_ALLOWED_BYTES and self._size > MAX_RATIO * self._stored.tell():
            raise Bomb(
                f"it unpacks to over {ALWAYS_ALLOWED_BYTES // 10**9} GB "
                f"and {MAX_RATIO:,} times its size"
            )
        buffer[: len(data)] = data
        return len(data)
