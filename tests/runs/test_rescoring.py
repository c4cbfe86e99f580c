import shutil

import pytest

import pithbench
from pithbench import InputError
from pithbench.runs.store.locating import find_corpus
from tests import pages

PERFECT = pages.spec(pages.perfect)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A run beside its corpus, which was named by a relative path. Page p2 has no gold."""
    folder = tmp_path_factory.mktemp("project")
    (pages.write_folder(folder / "pages", count=3) / "p2.txt").unlink()
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        pithbench.run("./pages", PERFECT, out="runs/first", repeat=1)
    return folder


@pytest.fixture
def project(made, tmp_path):
    return shutil.copytree(made, tmp_path / "project")


def word_f1(run):
    return pithbench.summarize(run).rows[0]["metrics"]["word-f1"]["value"]


def test_corrected_and_added_gold_is_scored_and_named(project, listener):
    out, before = project / "runs/first", pithbench.load(project / "runs/first")
    outputs = [path.read_bytes() for path in before.log_files()]
    assert word_f1(before) == 1
    (project / "pages/p1.txt").write_text(pages.story(1)[0])
    (project / "pages/p2.txt").write_text("\n".join(pages.story(2)))
    with pytest.raises(InputError, match=f"`pithbench score {out}`"):
        pithbench.run(project / "pages", PERFECT, out=out, repeat=1)

    after = pithbench.rescore(out, observer=listener)

    assert "1 page with changed gold (p1), 1 page with added gold (p2)" in listener.said
    assert word_f1(after) < 1
    assert after.manifest.corpora[0].fingerprint != before.manifest.corpora[0].fingerprint
    assert [path.read_bytes() for path in after.log_files()] == outputs


def test_lost_outputs_and_new_gold_together_leave_a_way_on(project, listener):
    out = project / "runs/first"
    pithbench.load(out).log_files()[0].unlink()
    (project / "pages/p1.txt").write_text(pages.story(1)[0])
    assert (
        word_f1(pithbench.run(project / "pages", PERFECT, out=out, repeat=1, observer=listener)) < 1
    )
    assert "changed gold (p1)" in listener.said


def test_a_run_finds_its_corpus_after_either_has_moved(made, project, tmp_path):
    def found(path):
        run = pithbench.load(path)
        return find_corpus(run, run.manifest.corpora[0])

    assert found(project / "runs/first") == project / "pages"
    assert found(shutil.move(project / "runs/first", tmp_path / "alone")) == made / "pages"


def test_a_corpus_that_is_gone_is_asked_for_and_then_remembered(project, tmp_path, cli):
    out = project / "runs/first"
    pithbench.rescore(out)
    moved = shutil.move(project / "pages", tmp_path / "elsewhere")
    with pytest.raises(InputError, match=r"no longer at .*--corpus"):
        pithbench.rescore(out)
    assert cli("score", out, "--corpus", "elsewhere", cwd=tmp_path).returncode == 0
    run = pithbench.load(out)
    assert find_corpus(run, run.manifest.corpora[0]) == moved


def test_metadata_that_was_never_asked_for_is_not_scored(project):
    with pytest.raises(InputError, match="holds no titles, authors or dates"):
        pithbench.rescore(project / "runs/first", metrics=["date-accuracy"])
