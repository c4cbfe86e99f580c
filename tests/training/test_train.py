import json
import random
from dataclasses import replace

import numpy as np
import pytest

from pithbench.errors import InputError
from pithbench.figure import Change
from pithbench.training import held_out
from pithbench.training.examples import Example, read_examples
from pithbench.training.fit import fit
from pithbench.training.trainer import train
from pithbench_adapters import Worker, prepare
from pithbench_corpora import Page, open_corpus
from pithbench_pith import ModelError, load_model, parse
from pithbench_pith.folds import load_folds
from pithbench_pith.model_file import model_text

WORDS = ["harbour", "orchard", "glacier", "library", "bakery", "railway", "meadow", "and", "the"]


def record(number, sites=8):
    """This user wants the story without its last part, which any extractor would keep."""
    rng = random.Random(number)
    story, notes = (
        [" ".join(rng.choices(WORDS, k=25)).capitalize() + "." for _ in range(count)]
        for count in (4, 2)
    )
    html = (
        "<nav><a href='/'>Home</a></nav><article><h1>A story</h1>"
        + "".join(f"<p>{line}</p>" for line in story)
        + "".join(f"<p class='coda'>{line}</p>" for line in notes)
    )
    url = f"https://site{number % sites}.org/{number}"
    return {"id": f"p{number}", "html": html, "url": url, "text": "\n".join(story)}


def corpus(folder, count, **options):
    path = folder / "mine.jsonl"
    path.write_text("".join(json.dumps(record(n, **options)) + "\n" for n in range(count)))
    return str(path)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    return train([corpus(folder, 24)], folder / "model.json", folds=3, keep_folds=folder / "folds")


def test_model_learns_the_users_choice(trained):
    unseen = record(99)
    assert parse(unseen["html"]).text_content.split() != unseen["text"].split()
    assert parse(unseen["html"], model=trained.model).text_content.split() == unseen["text"].split()
    assert trained.verdict[0] == "better"
    assert [row.name for row in trained.held_out.rows] == ["your model", "pith", "readability-plus"]
    assert json.loads(trained.render("json"))["held_out"]["by_site"]


def test_model_records_its_pages_but_not_their_text(trained):
    assert load_model(trained.model).origin.corpora == ("wcxb", "aeb", "mine.jsonl")
    assert not any(word in trained.model.read_text() for word in ("glacier", "coda"))


@pytest.mark.parametrize(
    ("gain", "p", "changes", "word"),
    [
        (0.01, 0.3, {}, "within-noise"),
        (-0.05, 0.001, {}, "worse"),
        (0.05, 0.001, {"pages": 19}, "too-few-pages"),
        (0.05, 0.25, {"groups": 3}, "too-few-sites"),
    ],
)
def test_verdicts(trained, gain, p, changes, word):
    new, pith, plus = trained.held_out.rows
    rows = new, replace(pith, gain=Change(gain, base=0.8, new=0.8 + gain, p=p)), plus
    assert (
        replace(trained, held_out=replace(trained.held_out, rows=rows, **changes)).verdict[0]
        == word
    )


def test_folds_answer_only_their_own_pages(trained):
    with Worker(prepare(f"pith,model={trained.model.parent / 'folds'}")) as worker:
        assert list(worker.handshake.cross_validated_on) == ["mine.jsonl"]
        assert "mine.jsonl" not in worker.handshake.developed_on
        assert worker.extract(record(3)["html"], None).text.split() == record(3)["text"].split()
        assert worker.extract(record(99)["html"], None).status == "error"


def test_folds_that_saw_their_pages_are_refused(trained, tmp_path):
    for file in (trained.model.parent / "folds").iterdir():
        (tmp_path / file.name).write_bytes(file.read_bytes())
    (tmp_path / "fold-1.json").write_bytes(trained.model.read_bytes())
    with pytest.raises(ModelError, match="trained on a page that it answers for"):
        load_folds(tmp_path)


def test_command_says_when_pages_are_too_few(cli, tmp_path):
    done = cli("train", corpus(tmp_path, 3, sites=1), "--out", tmp_path / "m.json", "--jobs", 1)
    said = " ".join(done.stdout.split())
    assert done.returncode == 0
    assert "Too few pages" in said
    assert "by page, as there are too few sites" in said


def test_seed_fixes_a_model_from_scratch(tmp_path):
    examples = read_examples({"mine": list(open_corpus(corpus(tmp_path, 60)).pages())}, 1)
    model = fit(examples, None, 7)
    assert model_text(model) == model_text(fit(examples, None, 7))
    assert parse(record(99)["html"], model=model).text_content.split() == record(99)["text"].split()


def test_bad_input_loses_nothing(tmp_path):
    pages = corpus(tmp_path, 2)
    with pytest.raises(InputError, match="is no model of pith"):
        train([pages], tmp_path / "mine.jsonl")
    with pytest.raises(InputError, match="no gold text"):
        train(["reported"], tmp_path / "model.json")
    with pytest.raises(InputError, match="--folds"):
        train([pages], tmp_path / "model.json", folds=1)
    assert [file.name for file in tmp_path.iterdir()] == ["mine.jsonl"]


def example(number, site, html=None, gold=None, tags=None):
    page = Page(str(number), str, f"https://www.{site}.org/", tags=tags or {})
    return Example("c", page, html or f"html{number}", gold, None)


def test_no_site_or_copy_is_on_both_sides():
    examples = [example(n, f"s{n % 12}") for n in range(36)]
    examples += [
        example(40, "copier", html="html0"),
        example(41, "a", gold="g"),
        example(42, "b", gold="g"),
    ]
    examples += [example(50 + n, f"s{n}", tags={"split": "kept-aside"}) for n in (1, 2, 3)]
    plan = held_out.split(examples, 4, seed=0)
    for one, number in zip(examples, plan.answers, strict=True):
        seen = [examples[at] for at in np.flatnonzero(~plan.barred[number])]
        assert seen
        assert one.page.site not in {other.page.site for other in seen}
        assert one.digest not in {other.digest for other in seen}
        assert one.gold_digest not in {other.gold_digest for other in seen} - {None}
    assert len(set(plan.answers[-3:])) == 1
