"""Pythons, virtual environments and releases, through uv and pip."""

import os
import platform
import re
import sys
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from uv import find_uv_bin

from pithbench_adapters.errors import AdapterError
from pithbench_adapters.installers.tools import Pins, run

#: What the worker's own code needs.
WORKER_PYTHONS = ">=3.11"
# pip lists the releases that uv will install, so it is sent where uv is.
_PIP_SETTINGS = {
    "UV_INDEX_URL": "PIP_INDEX_URL",
    "UV_DEFAULT_INDEX": "PIP_INDEX_URL",
    "UV_EXTRA_INDEX_URL": "PIP_EXTRA_INDEX_URL",
    "UV_INDEX": "PIP_EXTRA_INDEX_URL",
    "UV_FIND_LINKS": "PIP_FIND_LINKS",
}


def is_current(pythons: str) -> bool:
    """Whether the Python that pithbench runs on is one of these."""
    return SpecifierSet(pythons).contains(platform.python_version().rstrip("+"), prereleases=True)


def find_python(pythons: str) -> str:
    """This Python if it will do, or else one that is installed, or else one that uv downloads."""
    if is_current(pythons):
        return sys.executable
    request = f"{pythons},{WORKER_PYTHONS}"
    # pyenv's shims hide every Python but the chosen one.
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    path = os.pathsep.join([*os.get_exec_path(), *map(str, sorted(pyenv.glob("versions/*/bin")))])
    find = ("python", "find", "--system", "--no-project", "--resolve-links", request)
    try:
        return _uv(*find, PATH=path).strip()
    except AdapterError:
        pass
    try:
        with tempfile.TemporaryDirectory() as scratch:  # This obeys the user's `python-downloads`.
            _uv("venv", "--no-project", "--python", request, scratch)
            return str(Path(scratch, "bin", "python").resolve())
    except AdapterError:
        version = re.findall(r"\d+\.\d+(?:\.\d+)?", pythons)[0]
        name = version if pythons.startswith("==") else pythons
        raise AdapterError(
            f"it needs Python {name}, which is not installed and which uv could not download: "
            "install it, by your system's packages, pyenv or conda, and put it on PATH"
        ) from None


def requirement(package: str, wanted: str | Path) -> str:
    """For a release, or the code in a folder or archive."""
    return f"{package} @ {wanted.as_uri()}" if isinstance(wanted, Path) else f"{package}=={wanted}"


def install(
    folder: Path, python: str, own: Sequence[str], companions: Sequence[str], pins: Pins
) -> None:
    """Make a virtual environment that holds the requirements `own`, and what `pins` says."""
    _uv("venv", "--no-project", "--python", python, str(folder))
    wanted = [*own, *companions]
    if pins.exact:
        taken = {_name(each) for each in own}
        others = [f"{name}=={v}" for name, v in pins.packages.items() if name not in taken]
        wanted = ["--no-deps", *own, *others]
    elif pins.packages:
        wanted = ["--no-deps", *resolve(python, wanted, pins.packages).values()]
    _uv("pip", "install", "--python", str(folder), *wanted)


def resolve(python: str, wanted: Sequence[str], preferred: Mapping[str, str]) -> dict[str, str]:
    """By name, all that these requirements bring with them. It installs nothing."""
    with tempfile.TemporaryDirectory() as scratch:
        given, result = Path(scratch, "wanted.in"), Path(scratch, "result.txt")
        given.write_text("\n".join(wanted))
        # uv keeps the versions of an earlier result where it can.
        result.write_text("".join(f"{name}=={version}\n" for name, version in preferred.items()))
        flags = ("--no-header", "--no-annotate", "--python", python)
        _uv("pip", "compile", *flags, "--output-file", str(result), str(given))
        lines = result.read_text().splitlines()
    return {_name(line): line for line in lines if line[:1].isalnum()}


def releases(package: str, python: str) -> list[str]:
    """Those that the index offers for this Python, but for pre-releases and yanked ones."""
    settings = {theirs: os.environ[uv] for uv, theirs in _PIP_SETTINGS.items() if uv in os.environ}
    other = ["--python", python] * (python != sys.executable)
    command = [sys.executable, "-P", "-m", "pip", *other, "index", "versions"]
    listing = run([*command, "--ignore-requires-python", package], None, settings, "pip")
    return listing.partition("Available versions:")[2].partition("\n")[0].replace(",", " ").split()


def _name(line: str) -> str:
    return canonicalize_name(Requirement(line).name)


def _uv(*arguments: str, **variables: str) -> str:
    quiet = ["--quiet"] * (arguments[0] != "python")  # It would silence `uv python find`.
    # From anywhere else, uv would obey the `[tool.uv]` of whatever project lies above.
    return run([find_uv_bin(), "--color=never", *quiet, *arguments], Path(os.sep), variables)
