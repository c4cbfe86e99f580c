"""Reopening a page and changing one block changes only that block."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pithbench.labelling.folder import Folder, SaveRequest
from pithbench.labelling.matching import Kept, match
from pithbench.labelling.outline import outline_of
from pithbench.labelling.patching import patched_markdown, patched_text
from tests.labelling.ferry import CLOSE, LEAD, PAGE, PROMO

FERRY = outline_of(PAGE, None).blocks
STEPS = f"""<h2>How to board</h2><p>Wait <a href=https://a.example/>at the gate</a> until called.
<ul><li>Show your ticket<li>Walk up the ramp<li>Find a seat</ul>
<table><tr><th>Deck<th>Seats<tr><td>Upper<td>42</table><pre>if late:\n    swim(fast)</pre>
<p>{PROMO}"""
ALL_BUT_PROMO = list(range(10))


class InProcess:
    def call(self, function, item):
        return function(item)


class Tab:
    def __init__(self, root, html=STEPS, **files):
        self.root = root
        for ending, text in {"html": html, **files}.items():
            (root / f"p.{ending}").write_text(text)
        self.folder = Folder(root, InProcess())
        self.open()

    def open(self):
        self.page = self.folder.open("p")
        return self.page

    def save(self, blocks, **edits):
        fields = {name: self.page[name] for name in ("title", "author", "date")} | edits
        kept = Kept(blocks, self.page["extras"])
        self.page |= self.folder.save("p", SaveRequest(self.page["revision"], kept, **fields))
        return self.read("txt"), self.read("md")

    def read(self, ending):
        return (self.root / f"p.{ending}").read_text()

    def type(self, ending, old, new):
        assert old in self.read(ending)
        (self.root / f"p.{ending}").write_text(self.read(ending).replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "in_markdown"),
    [
        ("called.", "called!", "called!"),
        ("Wait", "WAIT", "WAIT"),
        ("until", "till", "till"),
        ("until", "un til", "un til"),
        ("called.", "called. Then go.", "called. Then go."),
        ("How to board", "How to embark", "How to embark"),
        ("Find a seat", "Find a seat inside", "Find a seat inside"),
        ("the ramp", "a ramp", "a ramp"),
        ("42", "7", "7"),
        ("swim(fast)", "row(fast)", "row(fast)"),
        ("ticket", "ticket\n\nMind the gap", "ticket\n- Mind the gap"),
    ],
)
@pytest.mark.parametrize("in_both", [False, True])
def test_a_typed_correction_stays_and_reaches_the_markdown(
    tmp_path, old, new, in_markdown, in_both
):
    tab = Tab(tmp_path)
    text, markdown = tab.save(ALL_BUT_PROMO)
    tab.type("txt", old, new)
    if in_both:
        tab.type("md", old, in_markdown)
    text, markdown = text.replace(old, new), markdown.replace(old, in_markdown)
    kept = tab.open()["kept"]
    assert tab.save([*kept, 10]) == (f"{text}\n{PROMO}\n", f"{markdown}\n{PROMO}\n")
    assert tab.save(tab.open()["kept"][:-1]) == (text, markdown)
    assert not list(tmp_path.glob("*.bak"))


def test_undoing_a_saved_drop_brings_the_correction_back(tmp_path):
    tab = Tab(tmp_path, txt="HOW TO BOARD!\n\nFind a seat")
    assert tab.save([4])[0] == "Find a seat\n"
    assert tab.save([0, 4])[0] == "HOW TO BOARD!\n\nFind a seat\n"


def test_markdown_corrected_on_other_lines_is_patched(tmp_path):
    tab = Tab(tmp_path)
    tab.save(ALL_BUT_PROMO)
    tab.type("md", "## How", "![A ramp](ramp.png)\n\n# How")
    before = tab.read("md")
    tab.open()
    assert tab.save([0, 1, 2, *range(4, 10)])[1] == before.replace("- Walk up the ramp\n", "")
    tab.open()
    assert tab.save(ALL_BUT_PROMO)[1] == before
    assert not list(tmp_path.glob("*.bak"))
    tab.save(ALL_BUT_PROMO[1:])
    assert tab.read("md.1.bak") == before


def test_markdown_with_no_line_in_common_cannot_be_patched():
    assert patched_markdown("*a*\n\n*c*", "a\n\nc", "a\n\nb\n\nc") is None


def test_gold_from_elsewhere_keeps_its_order_bullets_and_spacing(tmp_path):
    tab = Tab(tmp_path, txt=f"{PROMO}\n• Show  your ticket\n1. Walk up the ramp\n• Find a seat")
    text, markdown = tab.save([0, 2, 10])
    assert text == f"How to board\n{PROMO}\n• Show  your ticket\n1. Walk up the ramp\n"
    assert markdown == f"## How to board\n\n- Show your ticket\n- Walk up the ramp\n\n{PROMO}\n"


@pytest.mark.parametrize("sign", ["™", "℃", "№", "㎡", "½", "ﬁ"])
def test_a_block_matches_its_own_draft(tmp_path, sign):
    lines = [f"{LEAD} Acme{sign} sails", f"20{sign}", f"{sign} 5"]
    tab = Tab(tmp_path, "<p>".join(lines), **{"draft.txt": "\n\n".join(lines)})
    assert (tab.page["kept"], tab.page["extras"]) == ([0, 1, 2], [])
    assert tab.save([0, 1, 2])[0] == "\n\n".join(lines) + "\n"


def test_metadata_stays_as_it_was_written_unless_it_is_edited(tmp_path):
    theirs = {"Author": ["Ada", "Bo, Jr."], "date": "2024-03-09T10:00:00Z"}
    tab = Tab(tmp_path, **{"gold.json": json.dumps(theirs)})
    tab.save([0], title="Boarding")
    assert json.loads(tab.read("gold.json")).items() >= theirs.items()
    tab.save([0], author="Ada; Cy", date="2011年12月9日")
    document = json.loads(tab.read("gold.json"))
    del document["selection"]
    assert document == {"author": ["Ada", "Cy"], "date": "2011-12-09"}


PARTS = [LEAD, CLOSE, "Fares", "Dogs", "Price", "✓", "|", "-", "1.", "typed in", "swim()", LEAD[9:]]


@given(st.lists(st.tuples(st.sampled_from(PARTS), st.sampled_from([" ", "\n", "\n\n"]))))
def test_every_sign_of_any_text_is_in_one_passage(parts):
    text = "".join(part + space for part, space in parts).strip()
    found = match(FERRY, text)
    assert patched_text(text, found, found.kept, FERRY) == text
    assert patched_text(text, found, Kept(), FERRY) == ""
