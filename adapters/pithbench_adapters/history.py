"""The versions of an extractor between two of them: its releases, or a repository's commits."""

from dataclasses import dataclass
from pathlib import Path

from packaging.version import Version

from pithbench_adapters.catalog import OWN_PACKAGE, find_adapter
from pithbench_adapters.child.digest import digest_text
from pithbench_adapters.environments import Notify
from pithbench_adapters.errors import AdapterError
from pithbench_adapters.installers import node, python
from pithbench_adapters.installers.tools import git
from pithbench_adapters.sources import git_ref, git_url, is_release
from pithbench_adapters.spec import Spec
from pithbench_adapters.variables import expand, refuse_secrets
from pithbench_corpora.cache import cache_dir
from pithbench_corpora.staging import remove_abandoned, staged


@dataclass(frozen=True)
class Revision:
    #: A release's number, or a commit's hash.
    name: str
    #: What follows the `@` of a SPEC that runs it.
    source: str
    #: A commit's subject.
    subject: str | None = None


def revisions(spec: Spec, first: str, last: str, notify: Notify) -> list[Revision]:
    """Oldest first, both ends included. The SPEC, or else both ends, may name a repository."""
    refuse_secrets(f"{first} {last}")
    if spec.kind:
        raise AdapterError(f"{spec.text} has no versions: name an extractor that can be installed")
    if url := git_url(first):
        if url != git_url(last):
            raise AdapterError(f"{last} is not in the repository {url}: name two of its commits")
        return _commits(url, git_ref(first), git_ref(last), notify)
    if spec.version and not is_release(spec.version):
        url = git_url(spec.version) or Path(expand(spec.version)).expanduser().resolve().as_uri()
        return _commits(url, first, last, notify)
    return _releases(spec.name, first, last)


def _releases(name: str, first: str, last: str) -> list[Revision]:
    adapter = find_adapter(name)
    for end in (first, last):
        if not is_release(end) or adapter.package == OWN_PACKAGE:
            raise AdapterError(
                f"{end!r} is no release of {name}: for commits, name the repository, "
                f"as in -e {name}@git+URL or -e {name}@FOLDER"
            )
    low, high = Version(first), Version(last)
    if low >= high:
        raise AdapterError(f"{first} is not older than {last}: name the older release first")
    if adapter.runtime == "node":
        listed = node.releases(adapter.package)
    else:
        listed = python.releases(adapter.package, python.find_python(adapter.pythons))
    known = {Version(each): each for each in listed if is_release(each)}
    for asked in (low, high):
        # The list leaves out pre-releases and yanked releases, which can still be installed.
        if known and not min(known) <= asked <= max(known) and not asked.is_prerelease:
            span = f"{min(known)} to {max(known)}"
            raise AdapterError(f"{name} has no release {asked}: its releases are {span}")
    known = {low: first.lstrip("vV"), high: last.lstrip("vV")} | known
    return [Revision(known[each], known[each]) for each in sorted(known) if low <= each <= high]


def _commits(url: str, first: str, last: str, notify: Notify) -> list[Revision]:
    mirror = _mirror(url, notify)

    def log(*arguments: str) -> list[Revision]:
        lines = git("-C", str(mirror), "log", "--format=%H %s", *arguments, "--").split("\n")
        found = (line.partition(" ") for line in lines if line)
        return [Revision(c, f"git+{mirror.as_uri()}@{c}", subject) for c, _, subject in found]

    def commit(ref: str) -> Revision:
        try:
            return log("-1", "--end-of-options", f"{ref}^{{commit}}")[0]
        except AdapterError:
            raise AdapterError(f"{url} has no commit, branch or tag {ref!r}: check it") from None

    start, end = commit(first), commit(last)
    span = ("--reverse", "--topo-order", "--ancestry-path", f"{start.name}..{end.name}")
    descendants = log(*span)
    if not descendants:
        raise AdapterError(f"{first} is no ancestor of {last}: name the older commit first")
    # Along first parents, each commit holds all that the one before it does.
    main_line = set(log("--first-parent", span[-1]))
    return [start, *(each for each in descendants if each in main_line)]


def _mirror(url: str, notify: Notify) -> Path:
    """One copy in the cache, so that no step downloads the repository again."""
    from filelock import FileLock

    folder = (cache_dir() / "repositories" / f"{digest_text(url)}.git").absolute()
    folder.parent.mkdir(parents=True, exist_ok=True)
    notify(f"Reading the history of {url}")
    with FileLock(f"{folder}.lock"):
        if folder.is_dir():
            git("-C", str(folder), "fetch", "--quiet", "--prune", "origin", url=url)
            # Fetching leaves HEAD on the branch that was checked out when the copy was made.
            for line in git("ls-remote", "--", url, "HEAD", url=url).splitlines()[:1]:
                git("-C", str(folder), "update-ref", "--no-deref", "HEAD", line.split()[0])
        else:
            remove_abandoned(folder)
            with staged(folder) as draft:
                git("clone", "--quiet", "--mirror", "--", url, str(draft), url=url)
    return folder
