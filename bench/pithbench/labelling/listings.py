"""A page's `pre` as gold should hold it."""

import re

from selectolax.lexbor import LexborNode

from pithbench.score.structure.code import code_unit

_LANGUAGE = re.compile(r"(?:^|\s)(?:language|lang|highlight)-([\w+#]+)")
_LEVELS_THAT_NAME_IT = 4


def listing_text(pre: LexborNode) -> str:
    """The scorer's reading, without line numbers or caption, with the blank lines put back."""
    unit = code_unit(pre)
    if unit is None:
        return ""
    # Text beside a `code` is a caption only if it has an element of its own.
    scored = unit.text if pre.text(deep=False).strip() else str(unit.keys[-1])
    wanted = scored.split("\n")
    lines, found = [], 0
    for line in pre.text().splitlines():
        if found < len(wanted) and "".join(line.split()).endswith("".join(wanted[found].split())):
            has_tabs = "\t" in line and line.expandtabs(4).rstrip() == wanted[found]
            lines.append(line.rstrip() if has_tabs else wanted[found])
            found += 1
        elif not line.strip() or line.strip().isdecimal():
            lines.append("")
    return "\n".join(lines).strip("\n") if found == len(wanted) else scored


def language_of(pre: LexborNode) -> str:
    node: LexborNode | None = pre.css_first("code") or pre
    for _ in range(_LEVELS_THAT_NAME_IT):
        if node is None or not node.is_element_node:
            break
        if named := _LANGUAGE.search(node.attrs.sget("class")):
            return named[1]
        node = node.parent
    return ""
