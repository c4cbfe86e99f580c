"""Write rules as TOML."""

from collections import deque
from collections.abc import Collection, Mapping, MutableMapping, Sequence
from typing import Any

import tomlkit

from pithbench_rules import Rule
from pithbench_rules.reading import KEYS, read_site
from pithbench_rules.rules import VERSION


def updated_text(old: str, hosts: Mapping[str, Sequence[Rule]]) -> str:
    """The valid file of rules `old`, with these hosts' rules in place of those that it had.

    All else stays as it was typed, comments included.
    """
    document = tomlkit.parse(old if old.strip() else f"version = {VERSION}\n")
    _remove(document, "", hosts)
    tables = [
        tomlkit.dumps({host: _table(rules[0]) if len(rules) == 1 else list(map(_table, rules))})
        for host, rules in hosts.items()
        if rules
    ]
    return (
        "\n\n".join(
            part.strip("\n") for part in (_with_comments(document.as_string(), old), *tables)
        )
        + "\n"
    )


def _remove(tables: MutableMapping[str, Any], above: str, hosts: Collection[str]) -> None:
    """Without quotes, TOML nests a host's name at its dots, so one table may hold other hosts."""
    for name, table in list(tables.items()):
        if name.lower() in KEYS or not isinstance(table, dict | list):
            continue
        is_replaced = read_site(above + name)[0] in hosts
        if isinstance(table, dict) and any(key.lower() not in KEYS for key in table):
            _remove(table, f"{above}{name}.", hosts)
            for key in [key for key in table if is_replaced and key.lower() in KEYS]:
                del table[key]
        elif is_replaced:
            del tables[name]


def _with_comments(shortened: str, old: str) -> str:
    """The comment above a table counts as part of the table before it, and goes with that."""
    rest, lines = deque(filter(str.strip, shortened.split("\n"))), []
    for line in old.split("\n"):
        if rest and line == rest[0]:
            lines.append(rest.popleft())
        elif line.lstrip().startswith("#") or (not line.strip() and lines and lines[-1].strip()):
            lines.append(line)
    return "\n".join([*lines, *rest])


def _table(rule: Rule) -> dict[str, object]:
    fields = {"path": rule.path, "when": rule.when, "keep": rule.keep, "drop": rule.drop}
    given = {key: value for key, value in (fields | {"voters": rule.voters}).items() if value}
    return given | {"confirmed": rule.confirmed}
