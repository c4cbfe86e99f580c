"""Read a TOML file of rules, as people type and save it."""

import json
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from pithbench_rules.rules import NO_ADDRESS, VERSION, Rule, Rules, RulesError, split_address

# Room for the rules of some 50,000 sites.
MAX_BYTES = 10_000_000
KEYS = ("keep", "drop", "path", "when", "confirmed", "voters")
_EXAMPLE = '["docs.example.org"], and below it keep = ["main"]'


def load_rules(path: str | Path) -> Rules:
    """Raises RulesError for a file that cannot be read or used."""
    return parse_rules(read_rules_text(path), str(path))


def read_rules_text(path: str | Path) -> str:
    try:
        with Path(path).expanduser().open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise RulesError(f"{path} is over {MAX_BYTES // 10**6} MB; name a file of site rules")
        text = data.decode(json.detect_encoding(data))
    except OSError as error:
        raise RulesError(f"cannot read {path}: {error.strerror}; check the path") from None
    except UnicodeError:
        raise RulesError(f"{path} is not UTF-8 or UTF-16 text; save it as UTF-8") from None
    # Text copied from a web page often has no-break spaces.
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\xa0", " ")


def parse_rules(text: str, source: str = "the rules") -> Rules:
    """`source` names the file in errors."""
    try:
        document = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RulesError(
            f"{source} is not valid TOML: {error}; write a site as {_EXAMPLE}"
        ) from None
    hosts: dict[str, list[Rule]] = {}
    for name, value in document.items():
        if name.lower() == "version":
            if str(value) not in (f"{VERSION}", f"{VERSION}.0"):
                raise RulesError(f"{source} has version {value}, not {VERSION}; upgrade pithbench")
            continue
        try:
            for site, table in _tables(name, value):
                host, path = read_site(site)
                hosts.setdefault(host, []).append(_rule(site, table, path))
        except RulesError as error:
            raise RulesError(f"{source}: {error}") from None
    return Rules(hosts)


def _tables(site: str, value: Any) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Each rule's table with its site. Without quotes, TOML nests a host's name at its dots."""
    for table in value if isinstance(value, list) and value else [value]:
        if not isinstance(table, dict):
            raise RulesError(f"{site} stands outside any site's table; write {_EXAMPLE}")
        nested = [key for key in table if key.lower() not in KEYS and _is_table(table[key])]
        if len(nested) < len(table) or not nested:
            yield site, {key.lower(): table[key] for key in table if key not in nested}
        for key in nested:
            yield from _tables(f"{site}.{key}", table[key])


def _is_table(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, dict)


def read_site(site: str) -> tuple[str, str]:
    """The host and the path that a table's name stands for."""
    name = site.strip().lower()
    if name in ("*", NO_ADDRESS):
        return name, ""
    wildcard = "*." if name.startswith("*.") else ""
    host, path = split_address(site.strip().removeprefix(wildcard))
    if host == NO_ADDRESS or any(mark in host for mark in "*,;"):
        raise RulesError(f"{site!r} is no host; name one, as in {_EXAMPLE}")
    return wildcard + host, path


def _rule(site: str, table: Mapping[str, Any], site_path: str) -> Rule:
    if unknown := [key for key in table if key not in KEYS]:
        raise RulesError(f"{site} has the unknown key {unknown[0]}; use {', '.join(KEYS)}")
    keep, drop, when = (_selectors(site, table, key) for key in ("keep", "drop", "when"))
    if not keep:
        raise RulesError(f'{site} keeps nothing; give it a selector, as in keep = ["main"]')
    path, confirmed = table.get("path", site_path), str(table.get("confirmed", True)).lower()
    if not isinstance(path, str) or "*" in path.rstrip("*"):
        raise RulesError(f'the path of {site} is {path!r}; give its start, as in path = "/blog/"')
    if confirmed not in ("true", "false"):
        raise RulesError(f"confirmed is {confirmed!r} for {site}; write true or false")
    path = unquote(path.strip()).rstrip("*").lstrip("/")
    voters = _strings(site, table, "voters")
    return Rule(keep, drop, path and f"/{path}", ", ".join(when), confirmed == "true", voters)


def _strings(site: str, table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    given = table.get(key, [])
    items = given if isinstance(given, list) else [given]
    if not all(isinstance(item, str) for item in items):
        raise RulesError(f"{key} of {site} is {given!r}; write a list of texts in quotes")
    return tuple(filter(None, map(str.strip, items)))


def _selectors(site: str, table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    selectors = _strings(site, table, key)
    for selector in selectors:
        try:
            # CSS closes whatever is left open at its end. With more after it, that is an error.
            is_valid = LexborHTMLParser("").css(f"{selector}, html")
        except SelectolaxError:
            is_valid = []
        if not is_valid:
            raise RulesError(f"{site} has a bad selector in {key}: {selector!r}; write it in CSS")
    return selectors
