"""Finding a page's own formulas in an output, where they are written as TeX.

Gold often has a formula's rendered characters, or leaves it out. The words of its TeX are then not
the gold's, and yet they are no boilerplate.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from pithbench.markup.markdown import has_tex_sign
from pithbench.score.source import Source
from pithbench.score.structure.formulas import DELIMITED, formula_elements, formulas_in
from pithbench.score.text import collapsed, tokens

# A command with any name that it takes, as in \begin{matrix}. Neither is a character of a formula.
_COMMAND = re.compile(r"\\(?:begin|end)\{\w+\*?\}(?:\{[lcr|]+\})?|\\[a-zA-Z]+")
# In TeX made from MathML, one element may become a command with a font and a pair of brackets.
_COMMANDS_FOR_AN_ELEMENT = 3


@dataclass(frozen=True)
class PageFormulas:
    """How many formulas a page has, the TeX of those that have it, and what all of them hold.

    `material` counts their letters and digits, and under "\\" their commands.
    """

    count: int
    tex: list[str]
    material: Counter[str]

    def cut_from(self, text: str, marked: Iterable[str] = ()) -> str | None:
        """The text without these formulas, or None if it has none of them as TeX.

        `marked` is what Markdown marks as formulas. Each one that is cut uses up its material,
        so other text gains nothing by standing between dollars.
        """
        left, whole = self.material.copy(), collapsed(text)

        def cut(match: re.Match[str]) -> str:
            needed = _material(match[0])
            if any(count > left[key] for key, count in needed.items()):
                return match[0]
            left.subtract(needed)
            return " "

        rest = DELIMITED.sub(cut, whole)
        for tex in sorted({*self.tex, *map(collapsed, marked)}, key=lambda t: (-len(t), t)):
            if tex and tex in rest:
                start = r"(?<![a-zA-Z0-9])" * tex[0].isalnum()
                end = r"(?![a-zA-Z0-9])" * tex[-1].isalnum()
                rest = re.sub(start + re.escape(tex) + end, cut, rest)
        return None if rest == whole else rest


def page_formulas(source: Source) -> PageFormulas | None:
    known, material, count = [], Counter[str](), 0
    for node, tex in formula_elements(source.tree.body) if source.tree.body else ():
        if tex:
            known.append(tex)
        else:
            count += 1
            material.update(_material(node.text()))
            material["\\"] += _COMMANDS_FOR_AN_ELEMENT * len(node.css("*"))
    # TeX that the page leaves for MathJax may be within one of those elements.
    in_text = Counter(tex.strip() for block in source.blocks for tex in formulas_in(block.text))
    known = list(map(collapsed, known))
    known += (in_text - Counter(known)).elements()
    for tex in known:
        material.update(_material(tex))
    count += len(known)
    return PageFormulas(count, list(filter(has_tex_sign, known)), material) if count else None


def _material(tex: str) -> Counter[str]:
    characters, commands = _COMMAND.subn(" ", tex)
    return Counter("".join(tokens(characters)).replace("_", "") + "\\" * commands)
