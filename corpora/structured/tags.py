"""A page's tags: what made it, and which features its article has."""

import re

from .gold import PARSER
from .sites import SourceFile


def tags(source: SourceFile, gold_markdown: str, chrome: str) -> dict[str, str]:
    site = source.site
    blocks = PARSER.parse(gold_markdown)
    kinds = {token.type for block in blocks for token in (block, *(block.children or ()))}
    code = [block.content for block in blocks if block.type == "fence"]

    def written(pattern: str) -> bool:
        return re.search(pattern, source.markdown, re.MULTILINE) is not None

    features = {
        "code": bool(code),
        "tab-characters": any("\t" in block for block in code),
        "tables": bool(kinds & {"table_open", "html_block"}),
        "table-pipes": written(r"^\|.*\\\|"),
        "table-spans": written(r"(col|row)span="),
        "nested-lists": any(b.type == "list_item_open" and b.level > 1 for b in blocks),
        "footnotes": written(r"^\[\^1\]:"),
        "tabs": written(r'^(=== "|:::\{tab-item\})'),
        "admonitions": written(r"^(!!! |:::\{\w+\})"),
        "relative-links": written(r"\]\([./]"),
        "absolute-links": written(r"\]\(https:"),
        "inline-formulas": "math_inline" in kinds or (not site.keeps_tex and written(r" \$\S")),
        "display-formulas": written(r"^\$\$$"),
    }
    has_math = features["inline-formulas"] or features["display-formulas"]
    made_with = {
        "tool": site.tool,
        "chrome": chrome,
        "highlighter": site.highlighter if code else None,
        "line-numbers": site.line_numbers if code else None,
        "math": site.math if has_math else None,
        "tex": str(site.keeps_tex).lower() if has_math else None,
    }
    return {
        **{tag: value for tag, value in made_with.items() if value},
        **{feature: "true" for feature, present in features.items() if present},
    }
