"""Whether a stored output is what the extractor would give now."""

import os
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from pithbench_adapters.child.digest import digest_files, digest_text
from pithbench_adapters.child.inputs import MAX_FILES, UNKNOWN, digest_now
from pithbench_adapters.extractor import Extractor
from pithbench_adapters.messages import Handshake
from pithbench_adapters.variables import holds_secret, referenced

#: The run whose outputs are at hand: this very one, unfinished or finished, or another.
Occasion = Literal["unfinished", "finished", "other"]

_HERE = Path(__file__).parent
# Beside `child/`, these decide what a driver is given and what becomes of its answer.
_SUPERVISORS = ("worker.py", "languages.py", "warm_up.py")


def driver_digest(drivers: Iterable[str], with_writer: bool = False) -> str:
    """Of our own code between a page and its output. The Markdown writer is the port's."""
    own = [file for name in drivers for file in _HERE.glob(f"child/drivers/{name}.*")]
    common = [file for file in _HERE.glob("child/*") if file.suffix in (".py", ".cjs")]
    if with_writer and (port := find_spec("pithbench_readability")) and port.origin:
        folders = (Path(port.origin).with_name(name) for name in ("dom", "markdown"))
        common += [file for folder in folders for file in folder.glob("*.py")]
    return digest_files([*own, *common, *(_HERE / name for name in _SUPERVISORS)])


def variable_digests(extractor: Extractor) -> dict[str, str]:
    """A secret is left out: a digest helps to guess it, and a new key changes no output."""
    text = extractor.spec.text
    return {
        f"${name}": digest_text(os.environ.get(name, ""))
        for name in referenced(text)
        if not holds_secret(name, text)
    }


def changed_input(inputs: Mapping[str, str] | None, extractor: Extractor) -> str | None:
    """Why a stored reply with these `inputs` is out of date, if it is. It reads their files."""
    variables = variable_digests(extractor)
    for name, digest in (inputs or {}).items():
        if digest == UNKNOWN:
            return f"it reads over {MAX_FILES:,} files, which are too many to check"
        if digest != (variables.get(name) or digest_now(extractor.directory / name)):
            return f"{name} changed"
    return None


def unverifiable(handshake: Handshake, occasion: Occasion) -> str | None:
    """Why to run an extractor again although nothing is seen to have changed."""
    if handshake.hidden == "program" and occasion != "unfinished":
        return "a command can load files that pithbench cannot see"
    # Calls may cost money, so a finished run keeps its own.
    if handshake.hidden == "server" and occasion == "other":
        return "the server may now hold another model under that name"
    return None
