import json
from pathlib import Path

import pytest

from pithbench import InputError
from pithbench.labelling.folder import Conflict, Folder, SaveRequest
from pithbench.labelling.matching import Kept
from pithbench_corpora import CorpusError, open_corpus
from tests.labelling.ferry import CLOSE, LEAD, PAGE

FORMAT_1 = '{"selection": {"format": 1, "blocks": [1], "extras": []}}'


def contents(root):
    return {path.name: path.read_bytes() for path in root.iterdir() if path.is_file()}


def save(folder, page="ferry", blocks=None, **metadata):
    opened = folder.open(page)
    selection = Kept(opened["kept"] if blocks is None else blocks, opened["extras"])
    return folder.save(page, SaveRequest(opened["revision"], selection, **metadata))


def test_saving_makes_gold_of_a_draft(root, child):
    folder = Folder(root, child)
    save(folder, title=" Ferry times ", author="Ada", date="9 March 2024")
    gold = next(open_corpus(str(root)).pages()).gold
    assert gold.text == gold.markdown == f"{LEAD}\n\n{CLOSE}"
    assert (gold.title, gold.author, gold.date) == ("Ferry times", "Ada", "2024-03-09")
    assert sorted(contents(root)) == [
        "drafts.json", "ferry.gold.json", "ferry.html", "ferry.md", "ferry.txt", "shop.html",
    ]  # fmt: skip
    assert [page["status"] for page in folder.listing()] == ["gold", "new"]


def test_which_of_two_equal_blocks_was_chosen_is_remembered(root, child):
    (root / "shop.html").write_text("<p>Sale</p><p>Sale</p>")
    (root / "shop.txt").write_text("Sale")
    folder = Folder(root, child)
    assert folder.open("shop")["kept"] == [0]
    (root / "shop.gold.json").write_text(FORMAT_1)
    assert folder.open("shop")["kept"] == [1]
    (root / "shop.txt").write_text("Sale\nSale")
    assert folder.open("shop")["kept"] == [0, 1]


def test_gold_that_a_person_wrote_is_not_lost(root, child):
    theirs = {
        "Ferry.TXT": f"{LEAD}\r\nA caption – typed in.\r\n".encode("utf-16"),
        "ferry.md": f"*{LEAD}*\n".encode(),
    }
    for name, content in theirs.items():
        (root / name).write_bytes(content)
    (root / "ferry.gold.json").write_text('{"Title": "Old", "note": "mine"}')
    folder = Folder(root, child)
    assert folder.open("ferry")["title"] == "Old"
    save(folder, title="New")
    assert contents(root).items() >= theirs.items()
    metadata = json.loads((root / "ferry.gold.json").read_text())
    assert (metadata.pop("selection")["format"], metadata) == (1, {"title": "New", "note": "mine"})
    save(folder, blocks=[2])
    assert (root / "Ferry.TXT").read_text() == "Ferry times\nA caption – typed in.\n"
    assert (root / "ferry.md.1.bak").read_bytes() == theirs["ferry.md"]
    save(folder, blocks=[3])
    assert not (root / "ferry.md.2.bak").exists()


def test_gold_that_a_corpus_leaves_out_is_not_lost_either(root, child):
    (root / "ferry.md").write_bytes("Café".encode("cp1252"))
    (root / "ferry.gold.json").write_text('{"date": "01/02/2024"}')
    folder = Folder(root, child)
    assert folder.open("ferry")["date"] == "01/02/2024"
    (root / "ferry.gold.json").write_text("title: Ferry")
    save(folder)
    assert (root / "ferry.md.1.bak").read_text("cp1252") == "Café"
    assert (root / "ferry.gold.json.1.bak").read_text() == "title: Ferry"


def test_a_refused_save_changes_nothing(root, child):
    folder = Folder(root, child)
    stale = folder.open("ferry")["revision"]
    save(Folder(root, child))
    before = contents(root)
    with pytest.raises(Conflict):
        folder.save("ferry", SaveRequest(stale, Kept([0])))
    with pytest.raises(InputError, match="write it as 2024-03-09"):
        save(folder, date="01/02/2024")
    with pytest.raises(InputError, match="no such block"):
        save(folder, blocks=[-1])
    with pytest.raises(InputError, match="has no page"):
        save(folder, "../ferry")
    assert contents(root) == before


@pytest.mark.parametrize("renames", range(4))
def test_a_save_that_is_cut_short_is_whole_or_absent(root, child, monkeypatch, renames):
    replace, allowed = Path.replace, iter(range(renames))

    def until_killed(source, target):
        if next(allowed, None) is None:
            raise SystemExit
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", until_killed)
        with pytest.raises(SystemExit):
            save(Folder(root, child), title="Ferry")
    Folder(root, child)
    whole = ["ferry.gold.json", "ferry.html", "ferry.md", "ferry.txt"]
    names = sorted(path.name for path in root.glob("ferry*"))
    assert names == (whole if renames else ["ferry.draft.txt", "ferry.html"])


def test_nothing_is_written_through_a_link(root, child, tmp_path):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "far.html").write_text(PAGE)
    (outside / "precious").write_text("mine")
    before = contents(outside)
    (root / "linked").symlink_to(outside)
    folder = Folder(root, child)
    (root / "ferry.txt").symlink_to(outside / "precious")
    with pytest.raises(CorpusError, match="leads outside"):
        Folder(root, child)
    save(folder, blocks=[3])
    with pytest.raises(InputError, match="has no page"):
        save(folder, "linked/far", blocks=[3])
    assert contents(outside) == before


def test_a_page_past_the_limits_costs_only_itself(root, child):
    (root / "deep.html").write_text("<div>" * 40_000)
    folder = Folder(root, child)
    with pytest.raises(InputError, match=r"deep\.html cannot be labelled here: the page nests"):
        folder.open("deep")
    assert len(folder.open("ferry")["kept"]) == 2


def test_a_folder_needs_pages(root, child, tmp_path):
    with pytest.raises(InputError, match="is not a folder"):
        Folder(root / "ferry.html", child)
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="holds no page"):
        Folder(tmp_path / "empty", child)
