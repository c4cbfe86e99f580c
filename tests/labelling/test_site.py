"""A labelled page chooses the blocks of its site's other pages."""

import json

import pytest
from playwright.sync_api import expect

from pithbench.labelling.folder import Folder
from pithbench_corpora.own.drafts import draft_digest
from tests.browsers import tab, window  # noqa: F401
from tests.labelling.test_browser import block, kept, press, visit

# ruff: noqa: F811

pytestmark = pytest.mark.chromium

TOPICS = ["anchors", "buoys", "charts", "docks", "engines", "flags", "gales", "hulls"]
SHARE = "Share this page with your friends and family"


def story(topic):
    return [f"The {part} thing to know about {topic} is that {topic} wear out." for part in "ABC"]


def text(topic):
    return "\n\n".join(story(topic)) + "\n"


@pytest.fixture
def root(tmp_path):
    """Each draft lacks a paragraph. `docks` has another template, and `hulls` another host."""
    notes = {}
    for topic in TOPICS:
        first, *rest = (f"<p>{line}</p>" for line in story(topic))
        body = f"<div class=story>{first}<p class=share>{SHARE}</p>{''.join(rest)}</div>"
        html = f"<nav><a href=/>Home</a></nav>{body}<footer>Printed by the harbour board</footer>"
        (tmp_path / f"{topic}.html").write_text("<pre>Gone</pre>" if topic == "docks" else html)
        draft = "" if topic == "docks" else "\n\n".join(story(topic)[:2])
        (tmp_path / f"{topic}.draft.txt").write_text(draft)
        url = f"https://{'other' if topic == 'hulls' else 'sea'}.example/{topic}"
        notes[topic] = {"url": url, "tags": {}, "draft": draft_digest(draft)}
    note = {"format": 2, "selection": "random", "pages": notes}
    (tmp_path / "drafts.json").write_text(json.dumps(note))
    return tmp_path


def golds(root):
    return {path.stem: path.read_text() for path in root.glob("*.txt") if path.stem in TOPICS}


def test_one_page_and_a_confirmation_label_the_site(tab, server, root):
    (root / "flags.draft.txt").write_text("A draft that I edited")
    (root / "gales.txt").write_text("")
    visit(tab, server)
    expect(tab.locator("#site")).to_contain_text("Label one of its 7 pages")
    block(tab, "The C thing").click()
    press(tab, "Enter")
    expect(tab.locator("#worst li").first).to_have_text("docksno match")
    expect(tab.locator(".block")).to_have_text(["Gone"])
    tab.get_by_role("link", name="buoys").click()
    expect(kept(tab)).to_have_text(story("buoys"))
    press(tab, "u")
    expect(kept(tab)).to_have_text(story("buoys")[:2])
    press(tab, "r")
    tab.get_by_role("button", name="Confirm the site: save 3 pages").click()
    expect(tab.locator("#news")).to_contain_text(
        "Saved 3 pages of sea.example by its rules. 1 page"
    )
    saved = {topic: text(topic) for topic in ("anchors", "buoys", "charts", "engines")}
    assert golds(root) == saved | {"gales": ""}
    assert (root / "flags.draft.txt").read_text() == "A draft that I edited"


def test_a_site_can_be_confirmed_again_but_not_over_a_correction(tab, server, root, child):
    (root / "anchors.txt").write_text(text("anchors"))
    visit(tab, server)
    tab.get_by_role("button", name="Confirm the site").click()
    expect(tab.locator("#news")).to_contain_text("Saved 5 pages")
    assert Folder(root, child).site("anchors")["labelled"] == 1
    # The next page opens, and the key does nothing until that page's rules are shown.
    expect(tab.locator("main")).to_contain_text("sea.example/docks")
    expect(tab.locator("#site-about")).to_be_visible()
    expect(tab.locator("#site-about")).to_have_text("Rules from 1 of 7 pages:")

    for topic in ("anchors", "buoys"):
        (root / f"{topic}.txt").write_text(f"{text(topic)}{SHARE}")
    press(tab, "Shift+Enter")
    expect(tab.get_by_role("alert")).to_contain_text("its rules have changed")
    press(tab, "Shift+Enter")
    expect(tab.locator("#news")).to_contain_text("Saved 4 pages")
    assert SHARE in golds(root)["charts"]
    assert golds(root)["buoys"] == f"{text('buoys')}{SHARE}"
