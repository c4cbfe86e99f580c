"""Site rules: CSS selectors that say where each host's pages have their main content.

Gold from rules and the `rules` extractor both come from here. It imports nothing else of ours.
"""

from pithbench_rules.content import Content, extract, find_content
from pithbench_rules.reading import load_rules, parse_rules, read_rules_text
from pithbench_rules.rules import NO_ADDRESS, Rule, Rules, RulesError, host_of

__all__ = [
    "NO_ADDRESS",
    "Content",
    "Rule",
    "Rules",
    "RulesError",
    "extract",
    "find_content",
    "host_of",
    "load_rules",
    "parse_rules",
    "read_rules_text",
]
