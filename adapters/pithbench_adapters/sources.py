"""What follows the `@` of a SPEC: a release, a local path or a git URL."""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from packaging.version import InvalidVersion, Version

from pithbench_adapters.checkouts import checkout_files, without_reports
from pithbench_adapters.child.digest import digest_files
from pithbench_adapters.errors import AdapterError
from pithbench_adapters.installers.tools import git
from pithbench_adapters.variables import expand

_GIT_URL = re.compile(
    r"(?:git\+)?(?P<url>(?:(?:https?|ssh|git|file)://[^/]*/|git@[^:]+:)[^@#]+)(?:[@#](?P<ref>.+))?"
)
_COMMIT = re.compile(r"[0-9a-f]{7,64}")
_PROJECT_FILES = ("pyproject.toml", "setup.py", "package.json")


@dataclass(frozen=True)
class CodeSource:
    #: Changes whenever the code does.
    key: str
    #: Gives what to install: a release number, or code that it has put at the given path.
    fetch: Callable[[Path], str | Path]
    release: Version | None = None
    commit: str | None = None
    #: A local folder or file, whose earlier states need no environment any more.
    path: Path | None = None


def find_source(wanted: str) -> CodeSource:
    if not git_url(wanted):
        wanted = expand(wanted)
    if match := _GIT_URL.fullmatch(wanted):
        commit = _resolve(match["url"], expand(git_ref(wanted)))
        fetch = partial(_clone, match["url"], commit)
        return CodeSource(f"{match['url']}@{commit}", fetch, commit=commit)
    if not is_release(wanted):
        return _local_source(wanted)
    release = Version(wanted)
    return CodeSource(str(release), lambda _: wanted.lstrip("vV"), release)


def git_url(wanted: str) -> str | None:
    """The repository that it names, without the branch, tag or commit."""
    match = _GIT_URL.fullmatch(wanted)
    return match["url"] if match else None


def git_ref(wanted: str) -> str:
    match = _GIT_URL.fullmatch(wanted)
    return (match and match["ref"]) or "HEAD"


def is_release(wanted: str) -> bool:
    try:
        Version(wanted)
    except InvalidVersion:
        return False
    return True


def _local_source(wanted: str) -> CodeSource:
    path = Path(wanted).expanduser().resolve()
    if path.is_file():
        return CodeSource(digest_files([path]), lambda _: path, path=path)
    if not path.is_dir():
        raise AdapterError(
            f"{wanted!r} is neither a version number nor a path that exists: "
            "after the @, write a version such as 2.1.0, a folder or a git URL"
        )
    if not any((path / name).is_file() for name in _PROJECT_FILES):
        raise AdapterError(
            f"{wanted} holds none of {', '.join(_PROJECT_FILES)}: name the top folder of a checkout"
        )
    files = list(checkout_files(path))
    key = digest_files(without_reports(path, files))
    return CodeSource(key, partial(_copy, path, files), path=path)


def _copy(top: Path, files: list[Path], destination: Path) -> Path:
    """Building from a copy neither writes to the checkout nor picks up its stale `build/`."""
    for file in files:
        copy = destination / file.relative_to(top)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    if (top / ".git").exists():  # Some builds take their version number from it.
        (destination / ".git").symlink_to(top / ".git")
    return destination


def _resolve(url: str, ref: str) -> str:
    """Branches and tags move, so an environment belongs to the commit that they name now."""
    if _COMMIT.fullmatch(ref):
        return ref
    listing = git("ls-remote", "--", url, ref, url=url).splitlines()
    commits = {name: commit for commit, name in map(str.split, listing)}
    for name in (ref, f"refs/tags/{ref}", f"refs/heads/{ref}"):
        if name in commits:
            return commits[name]
    raise AdapterError(f"{url} has no branch or tag {ref!r}: name one that it has, or a commit")


def _clone(url: str, commit: str, destination: Path) -> Path:
    git("clone", "--quiet", "--no-checkout", "--", url, str(destination), url=url)
    if len(commit) >= 40:  # A clone lacks commits that only a pull request holds.
        git("-C", str(destination), "fetch", "--quiet", "origin", commit, url=url)
    git("-C", str(destination), "checkout", "--quiet", commit)
    return destination
