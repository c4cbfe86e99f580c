import os
from pathlib import Path

import pytest

from pithbench.errors import InputError
from pithbench.runs.store.inputs import input_paths
from pithbench.storage.writing import output, write_output
from pithbench_corpora.staging import is_staging, remove_abandoned, staged


def tree(folder):
    return {str(p.relative_to(folder)): p.is_file() and p.read_text() for p in folder.rglob("*")}


def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path):
    def parts():
        yield "new"
        raise KeyboardInterrupt

    write_output(tmp_path / "a.txt", "old")
    with pytest.raises(KeyboardInterrupt):
        write_output(tmp_path / "a.txt", parts())
    assert tree(tmp_path) == {"a.txt": "old"}


def test_a_folder_is_replaced_as_a_whole(tmp_path):
    write_output(tmp_path / "site" / "old.txt", "old")
    with output(tmp_path / "site") as draft:
        draft.mkdir()
        (draft / "new.txt").write_text("new")
        assert tree(tmp_path / "site") == {"old.txt": "old"}
    assert tree(tmp_path) == {"site": False, "site/new.txt": "new"}


def test_a_file_never_replaces_a_folder(tmp_path):
    write_output(tmp_path / "site" / "old.txt", "old")
    with pytest.raises(IsADirectoryError, match=r"site'$"):
        write_output(tmp_path / "site", "new")
    assert tree(tmp_path / "site") == {"old.txt": "old"}


def test_links_modes_and_pipes_are_kept(tmp_path):
    write_output(tmp_path / "real", "old").chmod(0o600)
    (tmp_path / "link").symlink_to("real")
    write_output(tmp_path / "link", b"new")
    assert (tmp_path / "real").read_text() == "new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600
    reading, writing = os.pipe()
    write_output(Path(f"/dev/fd/{writing}"), "piped")
    assert os.read(reading, 10) == b"piped"
    os.close(reading)
    os.close(writing)


def test_what_a_killed_process_staged_is_removed(tmp_path):
    with staged(tmp_path / "a") as draft, staged(tmp_path / "b") as other:
        assert is_staging(draft.parent)
        remove_abandoned(tmp_path / "a")
        assert list(tmp_path.iterdir()) == [other.parent]


@pytest.fixture
def inputs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in (
        "data/pages.csv",
        "site/a.html",
        "site/a.txt",
        "linked.html",
        "model.json",
        "saved.jsonl",
    ):
        write_output(Path(name), "input")
    Path("link.csv").symlink_to("data/pages.csv")
    Path("site/b.html").symlink_to("../linked.html")
    Path("hard.csv").hardlink_to("data/pages.csv")
    specs = ["pith,model=model.json", "saved:saved.jsonl"]
    return input_paths(corpora=["data/pages.csv", "site", "fixtures"], specs=specs)


def write_beside(inputs, out):
    with output(Path(out), inputs) as draft:
        draft.write_text("output")
    return Path(out)


@pytest.mark.parametrize(
    "out",
    [
        *("data/pages.csv", "new/../data/pages.csv", "link.csv", "hard.csv", "data", "."),
        *("site", "site/a.html", "site/a.txt", "linked.html", "model.json", "saved.jsonl"),
    ],
)
def test_an_input_is_never_written_over(tmp_path, inputs, out):
    before = tree(tmp_path)
    with pytest.raises(InputError, match="an input of this command"):
        write_beside(inputs, out)
    assert tree(tmp_path) == before


def test_a_new_file_may_stand_beside_the_inputs(inputs):
    for out in ("data/report.md", "data/report.md", "site/report.md", "site/report.md"):
        assert write_beside(inputs, out).read_text() == "output"
