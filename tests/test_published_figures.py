"""The whole chain, from the archive to the report, gives the figures that others measured."""

import tarfile

import pytest

import pithbench

PUBLISHED_F1 = {
    "readability_js": 0.9467,
    "AutoExtract": 0.9700,
    "rs_trafilatura": 0.9700,
    "trafilatura": 0.9575,
    "readability": 0.9223,
    "goose3": 0.8964,
    "justext": 0.8038,
}


def shingles(run, digits):
    return {
        row["extractor"]: [
            round(row["metrics"][f"shingle-{part}"]["value"], digits)
            for part in ("f1", "precision", "recall")
        ]
        for row in pithbench.summarize(run).rows
    }


def test_published_predictions_get_their_published_scores(aeb, shared, tmp_path):
    with tarfile.open(shared / "corpora" / "aeb.tar.gz") as archive:
        for member in archive:
            if "/output/" in member.name and member.isfile():
                name = member.name.rpartition("/")[2]
                (tmp_path / name).write_bytes(archive.extractfile(member).read())
    specs = {f"saved:{tmp_path / name}.json": f1 for name, f1 in PUBLISHED_F1.items()}
    scores = shingles(pithbench.run(aeb, list(specs), out=tmp_path / "run", repeat=1), 4)

    assert {spec: found[0] for spec, found in scores.items()} == specs
    assert scores[next(iter(specs))] == [0.9467, 0.9139, 0.9820]


def test_the_port_gets_the_published_score_of_the_original(aeb, tmp_path):
    run = pithbench.run(aeb, "readability", out=tmp_path, repeat=1)
    assert shingles(run, 3) == {"readability": [0.947, 0.914, 0.982]}


def test_two_releases_of_trafilatura_differ_on_the_known_pages(aeb, tmp_path):
    specs = [f"trafilatura@{version},include_comments=false" for version in ("2.0.0", "2.4.0")]
    (pair,) = pithbench.compare(pithbench.run(aeb, specs, out=tmp_path, repeat=1)).pairs

    change = pair.changes["shingle-f1"]
    assert (change.base, change.new) == pytest.approx((0.9575, 0.9597), abs=0.003)
    assert len(pair.changed_pages) == 47
    extremes = [
        (page.page[:8], round(page.difference, 3)) for page in (pair.losses[0], pair.wins[0])
    ]
    assert extremes == [("0dd13570", -0.027), ("232a43fb", 0.467)]
