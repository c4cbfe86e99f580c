"""Rules, and which of them are for a given address."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

import ada_url

VERSION = 1
# Stands where a host would, for the pages that have no address.
NO_ADDRESS = "no-address"


class RulesError(Exception):
    """A file of rules cannot be used. The message is one line: the cause, then the remedy."""


@dataclass(frozen=True)
class Rule:
    """One template of a site. Its content is what `keep` selects, without what `drop` selects.

    It is only for addresses whose path starts with `path`, and pages on which `when` selects
    something. `voters` are the SPECs of the extractors whose votes it was inferred from.
    """

    keep: tuple[str, ...]
    drop: tuple[str, ...] = ()
    path: str = ""
    when: str = ""
    confirmed: bool = True
    voters: tuple[str, ...] = ()

    @property
    def digest(self) -> str:
        """Equal for rules that select the same, whether or not they are confirmed."""
        selects = json.dumps([sorted(self.keep), sorted(self.drop), self.path, self.when])
        return hashlib.sha256(selects.encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Rules:
    """A key is a host as `host_of` spells it, `*.` and a domain, `*`, or `NO_ADDRESS`."""

    hosts: Mapping[str, Sequence[Rule]]

    def of_host(self, host: str) -> Sequence[Rule]:
        """The rules of the most specific key that covers the host."""
        labels = host.split(".")
        wider = (".".join(["*", *labels[start:]]) for start in range(len(labels) + 1))
        return next((self.hosts[key] for key in (host, *wider) if key in self.hosts), ())

    def of_page(self, address: str | None) -> tuple[Rule, ...]:
        """The rules to try, in order, on the page at this address or host."""
        host, path = split_address(address)
        rules = (rule for rule in self.of_host(host) if path.startswith(rule.path))
        return tuple(sorted(rules, key=lambda rule: -len(rule.path)))

    @property
    def digests(self) -> list[str]:
        """One for each rule, with its host. They tell whether two files share a rule."""
        return [f"rule:{host}:{rule.digest}" for host in self.hosts for rule in self.hosts[host]]


def host_of(address: str | None) -> str:
    """The host of an address in lower case, without `www.` or a port, or else `NO_ADDRESS`."""
    return split_address(address)[0]


def split_address(address: str | None) -> tuple[str, str]:
    """The host, and the path with its query."""
    address = (address or "").strip()
    if address.startswith(("/", ".")) and not address.startswith("//"):
        return NO_ADDRESS, ""
    try:
        url = ada_url.URL(address if "://" in address else f"http://{address}")
    except ValueError:
        return NO_ADDRESS, ""
    host = url.hostname.removesuffix(".").removeprefix("www.")
    return host or NO_ADDRESS, unquote(url.pathname + url.search)
