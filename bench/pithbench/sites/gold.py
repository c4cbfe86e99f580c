"""Gold from site rules.

A corpus's pages only carry their rules. These are applied as a page is labelled, since parsing
belongs in a process with limits of time and memory.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from pithbench.errors import InputError
from pithbench.markup.document import parse_page
from pithbench.score.labels import Labels, label_page
from pithbench.sites.writing import updated_text
from pithbench.workers.processes import Confined
from pithbench_adapters.child.converters import html_to_markdown
from pithbench_corpora import Corpus, Gold, Page, Shard, Skipped, UnreadablePage
from pithbench_rules import Rule, Rules, RulesError, find_content, host_of, load_rules, parse_rules

#: `unmatched`: the page's host has rules, and none matches. `none`: it has no rules.
RuleState = Literal["confirmed", "unconfirmed", "unmatched", "none"]


@dataclass(frozen=True)
class RuleGold(Gold):
    """The gold of a page without gold text, and the rules that are to give it that."""

    rules: tuple[Rule, ...] = ()
    host_has_rules: bool = False

    def parts(self) -> tuple[dict[str, Any], dict[str, Any]]:
        first, later = _plain(self).parts()
        return first | ({"rules": [r.digest for r in self.rules]} if self.rules else {}), later


@dataclass(frozen=True)
class RulesFile:
    """As a run stores it: its name as it was typed, and its rules as TOML without comments."""

    source: str
    text: str


def read_rules_file(path: str | Path) -> RulesFile:
    try:
        rules = load_rules(path)
    except RulesError as error:
        raise InputError(str(error)) from None
    if not rules.hosts:
        raise InputError(f"{path} holds no rules; `pithbench corpus rules` writes some")
    return RulesFile(str(path), updated_text("", rules.hosts))


def rules_to_learn_from(path: str | Path, notify: Callable[[str], None]) -> Rules:
    """For `tune` and `train`, whose results have no marks for provisional gold."""
    rules = parse_rules(read_rules_file(path).text)
    if not all(rule.confirmed for each in rules.hosts.values() for rule in each):
        notify(f"{path} has unconfirmed rules, so the result is provisional.")
    return rules


def with_rules(corpus: Corpus, rules: Rules) -> Corpus:
    """The corpus with gold from `rules` for each page that has no gold text or Markdown."""
    shards = corpus.shards

    def ruled_shards() -> Iterator[Shard]:
        return (partial(_scan, shard, rules) for shard in (shards() if shards else ()))

    scan = partial(_scan, corpus.scan, rules)
    return replace(corpus, scan=scan, shards=ruled_shards if shards else None)


def with_rule_text(corpus: Corpus, rules: Rules) -> Corpus:
    """As `with_rules`, but the rules' text becomes plain gold. Each scan parses the pages."""

    def scan() -> Iterator[Page | Skipped]:
        with Confined() as child:
            for item in _scan(corpus.scan, rules):
                if isinstance(item, Page) and isinstance(gold := item.gold, RuleGold):
                    found = child.call(_rule_text, (item, gold.rules)) if gold.rules else None
                    text = found if isinstance(found, str) else None
                    item = replace(item, gold=replace(_plain(gold), text=text))
                yield item

    return replace(corpus, scan=scan, shards=None)


def label_with_rules(
    gold: Gold, html: str, url: str | None = None, structure: bool = False
) -> tuple[Labels, RuleState | None]:
    """`label_page` for any gold, with what its rules did. That is None for other gold."""
    if not isinstance(gold, RuleGold):
        return label_page(gold, html, url, structure), None
    plain, markdown = _plain(gold), None
    state: RuleState = "unmatched" if gold.host_has_rules else "none"
    try:
        tree = parse_page(html if gold.rules else "")
    except UnreadablePage as refusal:
        return replace(label_page(plain, html, url, structure), problem=str(refusal)), state
    if content := find_content(gold.rules, tree):
        state = "confirmed" if content.rule.confirmed else "unconfirmed"
        plain = replace(plain, text=content.text)
        if structure:
            base = "".join(node.html or "" for node in tree.css("base[href]")[:1])
            markdown = html_to_markdown(base + content.html(), url)
    del tree, content
    # The structure is read from the page's own elements and not from that Markdown, which would
    # favour the extractors that use the same converter.
    labels = label_page(plain, html, url, structure)
    return replace(labels, gold=replace(plain, markdown=markdown)), state


def _scan(scan: Shard, rules: Rules) -> Iterator[Page | Skipped]:
    for item in scan():
        if isinstance(item, Page) and not item.gold.has_text:
            address = item.url or item.host
            gold = RuleGold(
                **_fields(item.gold),
                rules=rules.of_page(address),
                host_has_rules=bool(rules.of_host(host_of(address))),
            )
            item = replace(item, gold=gold)
        yield item


def _rule_text(job: tuple[Page, tuple[Rule, ...]]) -> str | None:
    page, rules = job
    content = find_content(rules, parse_page(page.read()))
    return content.text if content else None


def _fields(gold: Gold) -> dict[str, Any]:
    return {field.name: getattr(gold, field.name) for field in fields(Gold)}


def _plain(gold: Gold) -> Gold:
    return Gold(**_fields(gold))
