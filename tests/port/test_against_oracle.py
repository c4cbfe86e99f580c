"""Generated pages give the same result in the port and in the real Readability.js."""

# ruff: noqa: SIM905
import random

import pytest

from pithbench_adapters import Worker, prepare
from pithbench_readability import explain, is_probably_readerable, parse

PAGES = 150
WORDS = (
    "river lock, gate. barge keeper dawn, water 😀😀 naïve 水门， \xa0 \ufeff \x85 \x1c \n "
    "&amp; Advertisement loading"
).split(" ")
CONTAINERS = (
    "div div div div div section article p p p p span a a font b pre blockquote ul li aside "
    "footer header form figure code h1 h2 h3 ins button center"
).split()
NAMES = (
    "content post sidebar comment share byline header-main promo menu hid x x widget-text "
    "fallback-image"
).split()
ATTRIBUTES = (
    'hidden|aria-hidden="true"|role="navigation"|role="dialog" aria-modal="true"|rel="author"'
    '|itemprop="name"|style="display: NONE"|style="DISPLAY:none"|style="visibility:hidden"'
    '|style="display:none;display:block"|href="#note"|href="/next"|href="javascript:go()"'
).split("|")
LEAVES = (
    "<br>|<br><br>|<br> <br>|<hr>|<img src=a.png>|<img>|<input>|<!-- note -->|<!-- -->"
    "|<iframe src=//youtube.com/v></iframe>|<embed src=x>|<script>x</script>"
    "|<svg class=menu><text>drawn</text></svg>|<math><mi>x</mi></math>|</div>|<p>|</p>"
    "|<noscript><img src=b.png></noscript>|<template><p>unused</p></template>"
).split("|")
ROOT_NAMES = ("js",) * 9 + ("has-menu",)
TITLES = ("", "river lock gate", "Site | river lock gate barge keeper", "Site: dawn water gate")


def text(rng):
    return " ".join(rng.choices(WORDS, k=rng.choice((1, 2, 5, 14, 40)))) + rng.choice(("", " "))


def attributes(rng):
    chosen = [f'{name}="{rng.choice(NAMES)}"' for name in ("class", "id") if rng.random() < 0.15]
    return " ".join(chosen + rng.sample(ATTRIBUTES, rng.random() < 0.15))


def table(rng, depth):
    cell = rng.choice(("td", "td", "td", "th"))
    rows, columns = rng.choice(((1, 1), (1, 2), (2, 2), (3, 4)))
    row = "<tr>" + f"<{cell}>{fragment(rng, min(depth, 1))}</{cell}>" * columns
    return f"<table {attributes(rng)}>{row * rows}</table>"


def fragment(rng, depth):
    parts = []
    for _ in range(rng.choice((1, 1, 2, 3, 5))):
        roll = rng.random()
        if not depth or roll < 0.25:
            parts.append(text(rng))
        elif roll < 0.4:
            parts.append(rng.choice(LEAVES))
        elif roll < 0.44:
            parts.append(table(rng, depth - 1))
        else:
            tag = rng.choice(CONTAINERS)
            parts.append(f"<{tag} {attributes(rng)}>{fragment(rng, depth - 1)}</{tag}>")
    return "".join(parts)


def generated_page(seed):
    rng = random.Random(seed)
    head = f"{rng.choice(('', '<!doctype html>'))}<html class={rng.choice(ROOT_NAMES)}>"
    head += f"<title>{rng.choice(TITLES)}</title>"
    return f"{head}<body {attributes(rng)}>{fragment(rng, 5)}{fragment(rng, 3)}"


@pytest.mark.node
@pytest.mark.parametrize(
    ("options", "seeds"),
    [
        ({}, range(PAGES)),
        (
            {"char_threshold": 60, "nb_top_candidates": 9, "link_density_modifier": 0.2},
            range(PAGES, PAGES + 50),
        ),
    ],
)
def test_generated_pages_agree(options, seeds):
    spec = ",".join(["readability-js", *(f"{name}={value}" for name, value in options.items())])
    with_text = 0
    with Worker(prepare(spec)) as oracle:
        for seed in seeds:
            html = generated_page(seed)
            theirs = oracle.extract(html, extras=("metadata", "readerable"))
            assert theirs.status in ("ok", "empty"), (seed, theirs.error)
            assert is_probably_readerable(html) == theirs.readerable, seed
            ours = parse(html, **options)
            assert (ours.text_content if ours else "").strip() == theirs.text.strip(), seed
            if ours and theirs.status == "ok":
                assert (ours.title or None) == (theirs.title or None), seed
                assert (ours.byline or None) == (theirs.author or None), seed
                with_text += 1
    assert with_text > 0.9 * len(seeds)


@pytest.mark.parametrize("repairs", [(), "all"])
def test_explaining_a_generated_page_does_not_change_its_result(repairs):
    for html in map(generated_page, range(PAGES)):
        assert explain(html, repairs=repairs).article == parse(html, repairs=repairs)
