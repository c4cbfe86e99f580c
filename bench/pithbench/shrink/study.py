"""Find out on the whole page which fault there is to keep."""

import textwrap
from collections.abc import Sequence
from dataclasses import replace

from pithbench.errors import InputError
from pithbench.markup.document import parse_page
from pithbench.score import Unit, source_blocks, tokens
from pithbench.score.text import letters_of
from pithbench.shrink.condition import (
    WITNESS_CHARS,
    Condition,
    Extraction,
    about_output,
    about_text,
    article_passages,
    block_letters,
    disagreement,
    require_no_failure,
)
from pithbench.shrink.structure import Broken, broken_units, keep_broken, witness_of
from pithbench.shrink.worst import Fault, can_judge, missed_article, worst_fault
from pithbench_corpora import Gold


def study(
    specs: Sequence[str],
    replies: Sequence[Extraction],
    quoted: Fault | None,
    gold: Gold,
    url: str | None,
    markdown: bool,
    html: str,
) -> tuple[Fault | None, Condition, Broken | None, list[str]]:
    """What to keep: the quoted fault, else the worst by the gold, else a failure or difference.

    Also gives the letters of the page's blocks.
    """
    parse_page(html)  # Names the cause, if the page is past a limit.
    failed, blocks = any(reply.error for reply in replies), block_letters(html)
    fault = quoted or (None if failed else worst_fault(html, gold, replies))
    if quoted and quoted.kind == "output":
        return fault, about_output(html, specs, replies, quoted.text), None, blocks
    if (quoted and quoted.kind == "structure") or (markdown and not quoted and not failed):
        require_no_failure(specs, replies)
        if found := _worst_unit(html, url, gold, replies, fault):
            return *_about_unit(html, specs, replies, *found), blocks
    if fault:
        condition = about_text(html, specs, replies, fault.text, leaks=fault.leaks)
        missed = missed_article(html, gold, condition.article)
        return fault, replace(condition, missed=missed), None, blocks
    if len(specs) == 1 and not failed:
        nothing = "leaks, loses and breaks nothing" if markdown else "leaks and loses nothing"
        by = "by the page's gold, " if can_judge(gold) else ""
        nothing = nothing if by else "breaks none of the page's structure"
        raise InputError(f"{by}{specs[0]} {nothing}: there is nothing to shrink")
    return None, disagreement(html, specs, replies), None, blocks


def _worst_unit(
    html: str, url: str | None, gold: Gold, replies: Sequence[Extraction], fault: Fault | None
) -> tuple[Unit, Broken] | None:
    """The unit that `fault` quotes, or else the article's largest, if it outweighs `fault`."""
    units = broken_units(html, url, replies)
    if fault and fault.kind == "structure":
        wanted = letters_of(fault.text)
        for unit, by in units:
            if wanted and wanted in letters_of(unit.text):
                return unit, keep_broken(unit, by, wanted, replies, url)
        raise InputError(
            f"there is no broken structure to shrink: no heading, list, table, code, link or "
            f"formula with the text {fault.text!r} lost its form; see `pithbench extract`"
        )
    article = letters_of(gold.text or gold.markdown or "")
    for unit, by in units:
        is_larger = not fault or (unit.kind != "link" and len(tokens(unit.text)) >= fault.words)
        if sum(by) == 1 and is_larger and (not article or witness_of(unit) in article):
            return unit, keep_broken(unit, by, witness_of(unit), replies, url)
    return None


def _about_unit(
    html: str, specs: Sequence[str], replies: Sequence[Extraction], unit: Unit, broken: Broken
) -> tuple[Fault, Condition, Broken]:
    text = textwrap.shorten(unit.text, WITNESS_CHARS, placeholder="") or unit.text[:WITNESS_CHARS]
    names = " and ".join(name for name, breaks in zip(specs, broken.by, strict=True) if breaks)
    condition = Condition(
        f"{names} breaks the {unit.kind} {text!r}",
        (None,) * len(replies),
        article_passages(source_blocks(html), replies, "", apart=letters_of(unit.text)),
        broken.witness,
        tuple(broken.witness in letters_of(reply.text) for reply in replies),
    )
    return Fault(text, unit.kind), condition, broken
