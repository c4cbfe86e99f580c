"""Put a checked copy of a public corpus into the cache, whole or not at all."""

import os
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from pithbench_corpora.cache import cache_dir
from pithbench_corpora.catalog import CATALOG, Pin
from pithbench_corpora.page import CorpusError
from pithbench_corpora.pinned import folder_fingerprint, unpack
from pithbench_corpora.staging import remove_abandoned, staged

MIRROR_VARIABLE = "PITHBENCH_MIRROR"
GITHUB = "https://github.com"
SILENCE_TIMEOUT_S = 30
CHUNK_BYTES = 1 << 16


def corpus_dir(name: str, pin: Pin) -> Path:
    """Named by fingerprint, so that a release with another pin never reads an old copy."""
    return cache_dir() / "corpora" / f"{name}-{pin.fingerprint[:12]}"


def is_fetched(name: str) -> bool:
    """Whether a corpus of the catalog can be read without a download."""
    pin = CATALOG[name].pin
    return pin is None or corpus_dir(name, pin).is_dir()


def install(name: str, pin: Pin, source: Path | None, notify: Callable[[str], None]) -> Path:
    """Import `source`, or download unless the cached copy is intact. Return the folder."""
    target = corpus_dir(name, pin)
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        remove_abandoned(target)
        is_intact = folder_fingerprint(target, pin.paths) == pin.fingerprint
        if source or not is_intact:
            with staged(target) as draft:
                archive = source or _download(name, pin, draft.with_name("archive.tar.gz"), notify)
                # Others may be reading an intact copy, so an import is then only checked.
                copy = draft.with_name("checked") if is_intact else draft
                _unpack_checked(name, pin, archive, str(source or "the download"), copy)
    return target


def _url(pin: Pin) -> str:
    host = os.environ.get(MIRROR_VARIABLE) or GITHUB
    return f"{host.rstrip('/')}/{pin.repository}/archive/{pin.commit}.tar.gz"


def _remedy(name: str, pin: Pin) -> str:
    return (
        f"get {pin.repository} at commit {pin.commit} as an archive or a clone, "
        f"and run `pithbench corpus fetch {name} --from PATH`"
    )


def _download(name: str, pin: Pin, path: Path, notify: Callable[[str], None]) -> Path:
    import requests

    url = _url(pin)
    notify(f"Downloading {name} ({pin.megabytes} MB or more) from {url}")
    try:
        with requests.get(url, stream=True, timeout=SILENCE_TIMEOUT_S) as answer:
            answer.raise_for_status()
            # GitHub makes an archive as it sends it, and then states no length.
            if (length := answer.headers.get("Content-Length", "")).isdecimal():
                notify(f"The download is {int(length) / 10**6:,.1f} MB")
            with path.open("wb") as file:
                file.writelines(answer.iter_content(CHUNK_BYTES))
    except requests.RequestException as error:
        match error:
            case requests.HTTPError(response=response) if response is not None:
                cause = f"the server answered {response.status_code}"
            case requests.exceptions.ChunkedEncodingError():
                cause = "the transfer was cut off"
            case requests.exceptions.SSLError():
                cause = "the secure connection failed"
            case requests.ConnectionError() | requests.Timeout():
                cause = "the server is unreachable"
            case _:
                cause = str(error)
        raise CorpusError(
            f"cannot download {name} from {url}: {cause}; try again, or {_remedy(name, pin)}"
        ) from error
    return path


def _unpack_checked(name: str, pin: Pin, source: Path, origin: str, target: Path) -> None:
    try:
        found = unpack(source, pin.paths, target)
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError):
        cause = "it is cut off, or is no tar or zip archive"
    except CorpusError as error:
        cause = str(error)
    else:
        if found == pin.fingerprint:
            return
        cause = f"its fingerprint is {found[:12]}, not {pin.fingerprint[:12]}"
    raise CorpusError(f"{origin} is not the corpus {name}: {cause}; {_remedy(name, pin)}")
