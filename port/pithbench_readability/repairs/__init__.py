"""Named repairs of Readability's known faults. With all of them, the port is readability-plus.

A repair is a module whose docstring begins with its reason, and whose HOOKS say where it acts.
"""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

from ..extract.attempt import Hooks
from ..options import unknown_name
from . import (
    admonitions,
    block_spacing,
    byline,
    captions,
    code,
    common_names,
    consent,
    content_names,
    date,
    discussions,
    formulas,
    furniture,
    headings,
    hidden_content,
    hidden_story,
    inline,
    json_ld_body,
    lazy_images,
    link_lists,
    linked_prose,
    live_blogs,
    loose_text,
    manuals,
    newsletters,
    no_article,
    orphan_headings,
    other_stories,
    overview,
    post_trimmings,
    predictor,
    promo_siblings,
    questions,
    replies,
    self_closed,
    shadow_dom,
    short_story,
    split_body,
    struck_text,
    structure,
    table_cells,
    teasers,
    thread,
    title,
    tooltips,
)

# Hooks of one kind run in this order.
_MODULES = {
    module.__name__.rpartition(".")[2].replace("_", "-"): module
    for module in (
        self_closed,
        shadow_dom,
        json_ld_body,
        hidden_content,
        hidden_story,
        table_cells,
        struck_text,
        questions,
        formulas,
        code,
        inline,
        lazy_images,
        consent,
        furniture,
        captions,
        tooltips,
        discussions,
        thread,
        post_trimmings,
        live_blogs,
        newsletters,
        manuals,
        replies,
        other_stories,
        content_names,
        common_names,
        linked_prose,
        admonitions,
        headings,
        promo_siblings,
        split_body,
        overview,
        structure,
        teasers,
        link_lists,
        orphan_headings,
        loose_text,
        short_story,
        no_article,
        block_spacing,
        title,
        byline,
        date,
        predictor,
    )
}

REPAIRS: Mapping[str, str] = MappingProxyType(
    {name: (module.__doc__ or "").partition("\n")[0] for name, module in _MODULES.items()}
)


@lru_cache(64)
def hooks_for(names: tuple[str, ...]) -> Hooks:
    chosen = repair_names(names)
    return sum((module.HOOKS for name, module in _MODULES.items() if name in chosen), Hooks())


@lru_cache(64)
def repair_names(names: tuple[str, ...]) -> frozenset[str]:
    """Each name is a repair, "all", or "all-" and a repair to leave out."""
    chosen: set[str] = set()
    left_out = set()
    for typed in names:
        name = typed.strip().lower().replace("_", "-")
        repair = name.removeprefix("all-")
        if name != "all" and repair not in _MODULES:
            raise unknown_name("repair", typed, ["all", *_MODULES])
        chosen.update([name] if name in _MODULES else _MODULES)
        if repair != name:
            left_out.add(repair)
    return frozenset(chosen - left_out)
