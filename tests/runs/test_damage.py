"""Each file of a run, damaged in each way: the figures are the same or refused, and come back."""

import random
import shutil

import pytest

import pithbench
from pithbench import InputError
from tests import pages

HELD = pages.spec(pages.held)
SEEDS = range(3)


def _lines(change):
    def damage(data, rng):
        lines = data.splitlines(keepends=True)
        change(lines, *rng.sample(range(len(lines)), 2))
        return b"".join(lines)

    return damage


def _digit(data, rng):
    at = rng.choice([at for at, byte in enumerate(data) if chr(byte).isdigit()])
    return data[:at] + (b"1" if data[at : at + 1] != b"1" else b"2") + data[at + 1 :]


def _key(data, rng):
    at = rng.choice([at for at in range(len(data)) if data.startswith(b'":', at)])
    return data[:at] + b"x" + data[at:]


def _nuls(data, rng):
    at = rng.randrange(len(data) - 30)
    return data[:at] + bytes(30) + data[at + 30 :]


WAYS = {
    "cut": lambda data, rng: data[: rng.randrange(len(data) - 2)],
    "deleted": lambda data, rng: None,
    "nuls": _nuls,
    "digit": _digit,
    "key": _key,
    "noise": lambda data, rng: rng.randbytes(len(data)),
    "line copied": _lines(lambda lines, one, other: lines.__setitem__(one, lines[other])),
    "line lost": _lines(lambda lines, one, other: lines.pop(one)),
}


def damage(path, way, seed=0):
    damaged = WAYS[way](path.read_bytes(), random.Random(f"{path.name} {seed}"))
    path.unlink() if damaged is None else path.write_bytes(damaged)


def read(path):
    """All that the run holds, but for what is measured anew."""
    run = pithbench.load(path)
    (corpus,), (extractor,) = run.manifest.corpora, run.manifest.extractors
    return [
        *run.pages(corpus),
        *run.labels(corpus),
        *run.overlaps(corpus),
        *run.scores(corpus, extractor),
        *(timing["id"] for timing in run.timings(corpus, extractor)),
        *(reply["text"] for repeat in (0, 1) for reply in run.outputs(corpus, extractor, repeat)),
    ]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("damage")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOLD", str(folder / "absent"))
        patch.setenv("CALLS", str(folder / "calls"))
        return pithbench.run(pages.write_folder(folder / "pages"), HELD, out=folder / "r", repeat=2)


@pytest.fixture
def copy(original, tmp_path):
    return shutil.copytree(original.path, tmp_path / "run")


@pytest.fixture
def again(original, copy, hold, listener):
    hold.release()
    options = {"extractors": HELD, "out": copy, "repeat": 2, "jobs": 1, "observer": listener}
    return lambda **other: pithbench.run(original.manifest.corpora[0].source, **options | other)


@pytest.mark.parametrize("way", WAYS)
def test_damage_to_any_file_is_refused_with_a_remedy(way, copy):
    files = sorted(copy.rglob("*.json*"))
    assert len(files) == 8
    for path in files:
        whole = path.read_bytes()
        for seed in SEEDS:
            damage(path, way, seed)
            if not path.exists() or path.read_bytes() != whole:
                with pytest.raises(InputError, match="repeat the"):
                    read(copy)
            path.write_bytes(whole)


@pytest.mark.parametrize("way", WAYS)
def test_the_same_command_redoes_only_what_was_lost(way, original, copy, again, hold, listener):
    logs = {path: set(path.read_bytes().splitlines()) for path in copy.glob("outputs/*/*.?.jsonl")}
    for path in copy.rglob("*.jsonl"):
        damage(path, way)
    left = {path: path.read_bytes() if path.exists() else b"" for path in logs}
    lost = sum(line + b"\n" not in left[path] for path, lines in logs.items() for line in lines)

    again()

    assert read(copy) == read(original.path)
    assert len(hold.calls()) == lost > 0
    assert "repairing" in listener.said


@pytest.mark.parametrize("way", ["deleted", "key"])
def test_a_lost_manifest_is_written_again_only_for_the_same_run(way, original, copy, again, hold):
    damage(copy / "manifest.json", way)
    for other in ({"timeout": 5}, {"limit": 3}, {"repeat": 1}):
        with pytest.raises(InputError, match="cannot be shown to come from this command"):
            again(**other)
    again()
    assert read(copy) == read(original.path)
    assert not hold.calls()


def test_the_outputs_of_one_repeat_do_not_pass_for_another(copy):
    first, second = sorted(copy.glob("outputs/*/*.?.jsonl"))
    shutil.copy(first, second)
    with pytest.raises(InputError, match="lacks 8 of its outputs; repeat the `pithbench run`"):
        pithbench.rescore(copy)


def test_scoring_again_mends_all_but_the_outputs(original, copy):
    for path in copy.rglob("*.jsonl"):
        if path not in pithbench.load(copy).log_files():
            damage(path, "cut")
    assert read(pithbench.rescore(copy).path) == read(original.path)


def test_a_damaged_run_is_not_saved_as_a_baseline(copy, tmp_path):
    damage(next(copy.glob("scores/*/*")), "digit")
    with pytest.raises(InputError, match="damaged"):
        pithbench.save_baseline(pithbench.load(copy), tmp_path / "base")
