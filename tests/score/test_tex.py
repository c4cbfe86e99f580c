import json
from dataclasses import replace

import numpy as np
import pytest

import pithbench
from pithbench.score import METRICS, label_page, score_output
from pithbench_corpora import Gold
from tests import pages

STORY = pages.story(0)
TEX = r"\frac{\alpha + x_{1}}{\sqrt{2 \pi n}} = \sum_{i=1}^{n} \log w_i \cdot \left( y \right)"
SHOWN = "α+x12πn=∑i=1nlogwi⋅(y)"
MATHML = "<math display=block>{}</math>".format("".join(f"<mi>{sign}</mi>" for sign in SHOWN))
ANNOTATION = f'<annotation encoding="application/x-tex">{TEX}</annotation></math>'
MARKUP = {
    "MathML": MATHML,
    "KaTeX": f'<span class="katex">{MATHML.replace("</math>", ANNOTATION)}</span>',
    "MathJax": rf"\[{TEX}\]",
    "image": f'<img class="latex" alt="{TEX}">',
}
VERSIONED = [name for name, metric in METRICS.items() if metric.version == 2]


def article(formula):
    return "\n\n".join([STORY[0], "## The rule", formula, *STORY[1:]])


def html(markup):
    rest = "".join(f"<p>{part}</p>" for part in STORY[1:])
    return f"<nav>{pages.MENU}</nav><p>{STORY[0]}</p><h2>The rule</h2><p>{markup}</p>{rest}"


def merits(labels, output, markdown=True):
    """Each figure, signed so that higher is better."""
    counts = score_output(labels, output, markdown).counts
    return {
        metric.name: float(metric.value(np.array(metric.terms(own), float)))
        * (1 if metric.higher_is_better else -1)
        for metric in map(METRICS.get, [*VERSIONED, "word-recall", "block-recall"])
        if (own := metric.counts_in(counts))
    }


@pytest.mark.parametrize("markup", MARKUP)
@pytest.mark.parametrize("in_gold", ["", SHOWN, f"$${TEX}$$"], ids=["absent", "shown", "TeX"])
@pytest.mark.parametrize("markdown", [True, False])
def test_keeping_a_formula_never_costs_more_than_losing_it(markup, in_gold, markdown):
    labels = label_page(Gold(markdown=article(in_gold)), html(MARKUP[markup]), structure=markdown)
    lost = merits(labels, article(""), markdown)
    bare = [TEX] * (markup != "MathML" and not markdown)
    for written in (f"$${TEX}$$", f"${TEX}$", rf"\[{TEX}\]", *bare):
        kept = merits(labels, article(written), markdown)
        assert [name for name in lost if kept[name] < lost[name]] == []
        assert kept["word-precision"] == 1


@pytest.mark.parametrize("markup", MARKUP)
def test_dollars_excuse_neither_boilerplate_nor_many_copies(markup):
    labels = label_page(Gold(markdown=article("")), html(MARKUP[markup]))
    for extra in (f"$${pages.MENU}$$", f"$${TEX}$$ " * 3):
        assert merits(labels, article(extra))["word-precision"] < 1


def test_a_baseline_of_version_1_keeps_its_values_and_gates_new_runs(tmp_path):
    record = {"html": html(MATHML), "text": article(SHOWN)}
    corpus = pages.write_lines(tmp_path / "p.jsonl", [record | {"id": f"p{n}"} for n in range(8)])

    def run(name, output):
        (tmp_path / "out.json").write_text(json.dumps({f"p{n}": output for n in range(8)}))
        spec = f"saved:{tmp_path / 'out.json'}"
        return pithbench.run(corpus, spec, out=tmp_path / name, repeat=1, jobs=1)

    new = run("new", article(f"$${TEX}$$"))
    earlier = {
        name: signed.replace("|v2|", "|v1|") for name, signed in new.manifest.metrics.items()
    }
    old = replace(new, manifest=replace(new.manifest, metrics=earlier))
    before, now = (pithbench.summarize(r).rows[0]["metrics"]["word-f1"] for r in (old, new))
    assert (before["value"] < now["value"], before["signature"][:11]) == (True, "word-f1|v1|")

    same = pithbench.compare(old, new)
    assert (same.passed, same.pairs[0].changes["word-f1"].difference) == (True, 0)
    worse = run("worse", STORY[0])
    assert pithbench.compare(old, worse).violations
    rows = pithbench.summarize(worse, old).rows
    assert {row["metrics"]["word-f1"]["signature"][:11] for row in rows} == {"word-f1|v1|"}
