import json
import random
import tarfile
from pathlib import Path

import numpy as np
import pytest

from pithbench.errors import InputError
from pithbench.score import word_f1
from pithbench.training import held_out
from pithbench.training.examples import Example, read_examples
from pithbench.training.fit import fit
from pithbench.training.result import NEW, Training, summarize
from pithbench.training.trainer import train
from pithbench_adapters import Worker, prepare
from pithbench_corpora import Page, open_corpus
from pithbench_pith import ModelError, load_model, parse
from pithbench_pith.folds import load_folds, page_digest
from pithbench_pith.model_file import model_text

# Written by a released pithbench, so never regenerate these files.
STORED = Path(__file__).parent / "data" / "v1"
WORDS = ["harbour", "orchard", "glacier", "library", "bakery", "railway", "meadow", "and", "the"]


def record(number, sites=24):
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
    ("gains", "word", "said"),
    [
        ([0.1, 0.2] * 15, "better", "is ahead of pith"),
        ([-0.1, -0.2] * 15, "worse", "is behind pith"),
        ([0.3, -0.28] * 15, "within-noise", "undecided"),
        ([0.001, -0.001] * 50, "within-noise", "is level with pith"),
        ([0.1] * 19, "too-few-pages", "Too few pages"),
    ],
)
def test_on_three_sites_a_model_is_recommended_only_if_it_is_ahead(gains, word, said):
    pages = range(len(gains))
    plan = held_out.split([example(n, f"s{n % 3}") for n in pages], 3, seed=0)
    for site in range(3):
        assert np.ptp(np.bincount(plan.answers[site::3], minlength=3)) <= 1
    scores = {NEW: 0.5 + np.array(gains), "pith": np.full(len(gains), 0.5)}
    found = Training(Path("m.json"), len(gains), summarize(scores, pages, plan, set()), True)
    assert (found.verdict[0], said in found.verdict[1]) == (word, True)
    assert ("pithbench extract" in found.render()) == (word == "better")


def test_the_json_has_all_that_format_1_had(trained):
    def keys(value, path=""):
        items = value.items() if isinstance(value, dict) else ()
        items = enumerate(value) if isinstance(value, list) else items
        return {(path, type(value))}.union(*(keys(each, f"{path}/{key}") for key, each in items))

    stored = json.loads((STORED / "train.json").read_text())
    now = json.loads(trained.render("json"))
    assert keys(stored) <= keys(now)
    assert now["format"] == stored["format"] == 1


def test_folds_of_format_1_answer_their_pages(tmp_path):
    with tarfile.open(STORED / "folds.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (tmp_path / Path(member.name).name).write_bytes(archive.extractfile(member).read())
    folds = load_folds(tmp_path)
    assert (len(folds.models), len(folds.pages), folds.by_site) == (2, 24, ["mine.jsonl"])
    scores = []
    for page in open_corpus(STORED / "mine.jsonl").pages():
        model = folds.models[folds.pages[page_digest(page.read())]]
        scores.append(
            word_f1(page.gold.text, parse(page.read(), page.url, model=model).text_content)
        )
    stored = json.loads((STORED / "train.json").read_text())["held_out"]["rows"][0]
    assert np.mean(scores) == pytest.approx(stored["score"]["value"])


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


def test_the_base_is_never_written_over(trained):
    folder = trained.model.parent
    for out, folds in ((trained.model, None), (folder / "new.json", folder / "folds")):
        base = folder / "folds" / "fold-1.json" if folds else trained.model
        with pytest.raises(InputError, match="an input of this command"):
            train([str(folder / "mine.jsonl")], out, base=base, keep_folds=folds)


def example(number, site, html=None, gold=None, tags=None):
    page = Page(str(number), str, f"https://www.{site}.org/", tags=tags or {})
    return Example("c", page, html or f"html{number}", gold, None)


def test_no_site_or_copy_is_on_both_sides():
    examples = [example(n, f"s{n % 24}") for n in range(72)]
    examples += [
        example(80, "copier", html="html0"),
        example(81, "a", gold="g"),
        example(82, "b", gold="g"),
    ]
    examples += [example(90 + n, f"s{n}", tags={"split": "kept-aside"}) for n in (1, 2, 3)]
    plan = held_out.split(examples, 4, seed=0)
    for one, number in zip(examples, plan.answers, strict=True):
        seen = [examples[at] for at in np.flatnonzero(~plan.barred[number])]
        assert seen
        assert one.page.site not in {other.page.site for other in seen}
        assert one.digest not in {other.digest for other in seen}
        assert one.gold_digest not in {other.gold_digest for other in seen} - {None}
    assert len(set(plan.answers[-3:])) == 1
