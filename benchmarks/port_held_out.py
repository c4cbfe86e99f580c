"""Score the port, with and without repairs, on the quarter of wcxb that tuning never saw."""

import hashlib

import numpy as np

from pithbench.score import METRICS, label_page, score_output
from pithbench.stats import estimate
from pithbench_corpora import open_corpus
from pithbench_readability import parse

METRIC = METRICS["wcxb-f1"]
EXTRACTORS = {"readability": (), "readability-plus": "all"}


def is_held_out(page_id):
    return hashlib.sha256(page_id.encode()).digest()[0] % 4 == 0


def main():
    terms = {(part, name): [] for part in ("held out", "tuned on") for name in EXTRACTORS}
    for page in open_corpus("wcxb", notify=print).pages():
        html = page.read()
        labels = label_page(page.gold, html)
        for name, repairs in EXTRACTORS.items():
            article = parse(html, page.url, repairs=repairs)
            counts = score_output(labels, article.text_content if article else "").counts
            part = "held out" if is_held_out(page.id) else "tuned on"
            terms[part, name].append(METRIC.terms(counts[METRIC.family]))
    for (part, name), rows in terms.items():
        f1 = estimate(METRIC, np.array(rows))
        print(
            f"{part}  {len(rows):5} pages  {name:17} {f1.value:.3f} ({f1.low:.3f} to {f1.high:.3f})"
        )


if __name__ == "__main__":
    main()
