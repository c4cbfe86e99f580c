import json
import shutil
import threading

import pytest
from playwright.sync_api import expect

import pithbench
from pithbench.labelling.folder import Folder
from pithbench.score import KINDS
from tests.browsers import tab, window  # noqa: F401
from tests.labelling.ferry import ARTICLE_MARKDOWN, CLOSE, LEAD, PROMO

# ruff: noqa: F811

pytestmark = pytest.mark.chromium


def visit(tab, server):
    tab.on("dialog", lambda dialog: dialog.accept())
    tab.goto(server.address)
    expect(tab.locator(".cursor")).to_be_visible()


def kept(tab):
    return tab.locator(".block[aria-selected=true]")


def block(tab, text):
    return tab.locator(".block", has_text=text).first


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def test_labelled_gold_gives_a_perfect_extractor_a_perfect_score(tab, server, root, tmp_path):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    visit(tab, server)
    expect(kept(tab)).to_have_text([LEAD, CLOSE])
    expect(tab.locator(".disputed")).to_have_text([PROMO])
    tab.locator(".rail[title^=article]").click()
    press(tab, "ArrowUp", "t")
    tab.get_by_label("Author").fill("Ada")
    tab.get_by_label("Date").fill("2024-03-09")
    tab.get_by_role("button", name="Save and next").click()
    expect(tab.locator("#done")).to_have_text("1 of 2 done")
    expect(tab.locator(".block")).to_have_text(["Nothing but a basket"])
    press(tab, "Enter")
    expect(tab.get_by_role("alert")).to_contain_text("keep at least one block")
    press(tab, "n", "Enter")
    expect(tab.locator("#done")).to_contain_text("2 of 2 done")
    tab.evaluate("history.back()")
    expect(tab.get_by_label("Title")).to_have_value("Ferry times")
    block(tab, PROMO).click()
    assert tab.title() == "pithbench label: pages"
    assert [url for url in requests if not url.startswith((server.address, "data:"))] == []
    assert (root / "ferry.md").read_text() == ARTICLE_MARKDOWN
    assert (root / "shop.txt").read_text() == ""

    perfect = {"ferry": {"articleBody": ARTICLE_MARKDOWN}, "shop": {"articleBody": ""}}
    (tmp_path / "perfect.json").write_text(json.dumps(perfect))
    spec = f"saved:{tmp_path}/perfect.json"
    run = pithbench.run([root], [spec], out=tmp_path / "run", output="markdown", repeat=1, jobs=1)
    metrics = pithbench.summarize(run).rows[0]["metrics"]
    recalls = [f"{kind}-recall" for kind in (*KINDS, "block")]
    assert {metrics[name]["value"] for name in ("word-f1", "structure-f1", *recalls)} == {1}
    assert metrics["block-leak"]["value"] == 0


def test_blocks_ranges_containers_and_undo(tab, server):
    visit(tab, server)
    block(tab, "Home").click()
    block(tab, "Ferry times").click(modifiers=["Shift"])
    expect(kept(tab)).to_have_text(["Home", "Fares", "Ferry times", LEAD, CLOSE])
    press(tab, "u", "Control+z")
    expect(kept(tab)).to_have_text([LEAD, CLOSE])
    press(tab, "Shift+U", "d", "Space")
    expect(kept(tab)).to_have_text(["Home", LEAD, CLOSE, PROMO])
    press(tab, "Space", "Shift+ArrowUp")
    expect(kept(tab)).to_have_text(["Home", LEAD])
    block(tab, "Dogs").click(modifiers=["Alt"])
    expect(kept(tab)).to_have_text(["Home", LEAD, "Dogs", "on a lead"])
    press(tab, "c")
    expect(kept(tab)).to_have_count(10)
    tab.get_by_role("button", name="section · 8").click()
    expect(kept(tab)).to_have_text(["Home", LEAD])
    press(tab, "n")
    expect(kept(tab)).to_have_count(0)
    press(tab, "u")
    tab.reload()
    expect(kept(tab)).to_have_text(["Home", LEAD])
    expect(tab.get_by_role("status")).to_have_text("Edited, not saved")


def test_a_second_tab_cannot_overwrite_unseen_and_unmatched_gold_stays(tab, window, server, root):
    other = window.new_page()
    (root / "ferry.draft.txt").write_text(f"{LEAD}\nA line of <b>my own</b>")
    for each in (tab, other):
        visit(each, server)
    expect(tab.locator(".extra[aria-selected=true]")).to_have_text(["A line of <b>my own</b>"])
    block(other, CLOSE).click()
    press(other, "s")
    expect(other.get_by_role("status")).to_have_text("Saved")
    other.close()
    block(tab, PROMO).click()
    press(tab, "s")
    expect(tab.get_by_role("alert")).to_contain_text("changed elsewhere")
    assert (root / "ferry.txt").read_text() == f"{LEAD}\n\nA line of <b>my own</b>\n\n{CLOSE}\n"
    tab.get_by_role("button", name="Overwrite it with mine").click()
    expect(tab.get_by_role("status")).to_have_text("Saved")
    assert (root / "ferry.txt").read_text().endswith(f"own</b>\n\n{PROMO}\n")

    (root / "ferry.txt").write_text(CLOSE)
    press(tab, "s")
    tab.get_by_role("button", name="Drop my edits").click()
    expect(kept(tab)).to_have_text([CLOSE])


def test_a_save_without_a_server_says_so(tab, server):
    visit(tab, server)
    server.shutdown()
    server.server_close()
    block(tab, PROMO).click()
    press(tab, "Enter")
    expect(tab.get_by_role("alert")).to_contain_text("ferry is not saved. The server does not")
    expect(kept(tab)).to_have_text([LEAD, CLOSE, PROMO])


def test_an_edit_made_during_a_save_is_saved_too(tab, server, root, monkeypatch):
    go_on, save = threading.Event(), server.folder.save
    monkeypatch.setattr(server.folder, "save", lambda *given: go_on.wait(30) and save(*given))
    visit(tab, server)
    press(tab, "Enter")
    expect(tab.get_by_role("status")).to_have_text("Saving…")
    block(tab, PROMO).click()
    go_on.set()
    expect(tab.locator(".block")).to_have_text(["Nothing but a basket"])
    assert (root / "ferry.txt").read_text() == f"{LEAD}\n\n{CLOSE}\n\n{PROMO}\n"

    go_on.clear()
    press(tab, "Space", "s")
    expect(tab.get_by_role("status")).to_have_text("Saving…")
    press(tab, "t", "ArrowLeft")
    go_on.set()
    expect(kept(tab)).to_have_count(3)
    press(tab, "ArrowRight")
    expect(tab.get_by_label("Title")).to_have_value("Nothing but a basket")
    press(tab, "s")
    expect(tab.get_by_role("status")).to_have_text("Saved")


def test_unsaved_edits_stay_with_their_folder_and_their_page(tab, server, root, child, tmp_path):
    visit(tab, server)
    block(tab, PROMO).click()
    first = server.folder
    server.serve(Folder(shutil.copytree(root, tmp_path / "other" / root.name), child))
    tab.reload()
    expect(kept(tab)).to_have_text([LEAD, CLOSE])
    server.serve(first)
    tab.reload()
    expect(kept(tab)).to_have_text([LEAD, CLOSE, PROMO])
    (root / "ferry.html").write_text(f"<p>{CLOSE}<p>{PROMO}")
    tab.reload()
    expect(kept(tab)).to_have_text([LEAD, CLOSE])


def test_no_key_changes_a_block_that_is_off_the_screen(tab, server, root):
    (root / "ferry.html").write_text(f"<p>{LEAD}" + "<p>Filler" * 200 + f"<p>{CLOSE}")
    visit(tab, server)
    for key in ("Space", "c", "t"):
        press(tab, "e", "g", "Shift+G")
        tab.locator("main").evaluate("main => main.scrollTop = 2000")
        press(tab, key)
        expect(tab.locator(".cursor")).to_have_text("Filler")
        expect(tab.locator(".cursor")).to_be_in_viewport()
        expect(tab.get_by_role("status")).to_have_text("Draft, not saved yet")
    press(tab, "Space", "g")
    expect(kept(tab)).to_have_text([LEAD, "Filler", CLOSE])
    expect(tab.locator(".cursor")).to_have_text(CLOSE)


def test_bylines_a_layout_table_and_the_preview(tab, server, root):
    bylines = "<p>By Ada Byron<p>作者：王明<p>Byron Bay"
    (root / "ferry.html").write_text(f"{bylines}<table><tr><td>{LEAD}<td>{CLOSE}</table>")
    visit(tab, server)
    press(tab, "m")
    expect(tab.locator("#markdown")).to_contain_text(f"| {LEAD} | {CLOSE} |")
    press(tab, "l", "k", "a", "k", "Shift+A", "k", "Shift+A")
    expect(tab.locator("#markdown")).to_have_text(f"{LEAD} {CLOSE}")
    expect(tab.get_by_label("Author")).to_have_value("Byron Bay; 王明; Ada Byron")
    press(tab, "s")
    expect(tab.get_by_role("status")).to_have_text("Saved")
    tab.reload()
    expect(tab.get_by_role("button", name="Not a table")).to_have_attribute("aria-pressed", "true")
    assert (root / "ferry.md").read_text() == f"{LEAD}\n\n{CLOSE}\n"


def test_a_right_to_left_page_is_so_throughout(tab, server, root):
    (root / "ferry.draft.txt").unlink()
    (root / "ferry.html").write_text(
        "<p>iPhone هاتف جديد<ul><li>واحد<li>2</ul><table><tr><th>سعر<th>3</table><pre>f(x)</pre>"
    )
    visit(tab, server)
    for node in tab.locator("#blocks :is(.block, ul, table, .box)").all():
        expect(node).to_have_css("direction", "rtl")
    expect(tab.locator("#blocks pre")).to_have_css("direction", "ltr")
