import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import pithbench
from pithbench.report.export.html import write_html

LEAD = "The ferry leaves the harbour at dawn, whatever the weather may bring."
CLOSE = "Tickets are sold on board, and bicycles travel free of charge."
PROMO = "Subscribe today and get three months for nothing"
HTML = f"<p>{LEAD}</p><p>{CLOSE}</p><aside>{PROMO}</aside>"
MARKUP = """</script><script>document.title='ran'</script><img src=pixel.png>"'\u2028&amp;"""
PAGES = [
    {"id": "clean", "html": HTML, "text": f"{LEAD}\n{CLOSE}", "tags": {"type": "news"}},
    {"id": "leaky", "html": HTML, "text": f"{LEAD}\n{CLOSE}", "tags": {"type": "forum"}},
    {"id": f"../{MARKUP}", "html": HTML, "text": MARKUP, "tags": {"type": MARKUP}},
    {"id": "no gold", "html": HTML},
    {"id": "snippets", "html": HTML, "with": ["bicycles"], "without": ["Subscribe"]},
]
SAVED = {
    "clean": f"{LEAD}\n{CLOSE}",
    "leaky": f"{LEAD}\n{PROMO}",
    f"../{MARKUP}": MARKUP,
    "no gold": LEAD,
    "snippets": "",
}
OFFLINE_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def run(folder, pages, extractor):
    corpus = folder / "ferry.jsonl"
    corpus.write_text("".join(json.dumps(page) + "\n" for page in pages))
    return pithbench.run([corpus], [extractor], out=folder / "run", repeat=1, jobs=1)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Two runs that hold the same pages in opposite orders."""
    folder = tmp_path_factory.mktemp("saved")
    saved = folder / "mine.json"
    saved.write_text(json.dumps({id_: {"articleBody": text} for id_, text in SAVED.items()}))
    return [
        run(folder, PAGES, f"saved:{saved}"),
        run(tmp_path_factory.mktemp("floor"), PAGES[::-1], "all-text"),
    ]


@pytest.fixture(scope="module")
def index(runs, tmp_path_factory):
    out = tmp_path_factory.mktemp("html") / "my #1 report.html"
    return write_html(pithbench.summarize(*runs, by="type"), out)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=OFFLINE_FLAGS
        )


@pytest.fixture
def tab(browser):
    tab = browser.new_page()
    errors = []
    tab.on("pageerror", lambda error: errors.append(error))
    yield tab
    tab.close()
    assert errors == []


def listed(tab):
    return tab.locator(".explorer td.id").all_text_contents()


def open_page(tab, index, page_id):
    tab.goto(index.as_uri())
    tab.locator(".explorer td.id a").nth(listed(tab).index(page_id)).click()
    expect(tab.locator("#outputs article")).to_have_count(2)
    return (tab.locator("#outputs article", has_text=name) for name in ("saved:", "all-text"))


@pytest.mark.chromium
def test_tables_and_plots_show_without_loading_anything(tab, index):
    requests, messages = [], []
    tab.on("request", lambda request: requests.append(request.url))
    tab.on("console", lambda message: messages.append(message.text))
    tab.goto(index.as_uri())
    expect(tab.get_by_role("heading", name="word-f1 on 3 pages")).to_be_visible()
    widths = tab.locator(".plots img").evaluate_all("images => images.map(i => i.naturalWidth)")
    assert len(widths) >= 5
    assert all(widths)
    assert [url for url in requests if not url.startswith("data:")] == [index.as_uri()]
    assert messages == []


@pytest.mark.chromium
def test_sort_and_filter(tab, index):
    tab.goto(index.as_uri())
    assert listed(tab)[:3] == [f"../{MARKUP}", "leaky", "clean"]
    tab.get_by_role("button", name="mean").click()
    assert listed(tab)[:3] == ["clean", "leaky", f"../{MARKUP}"]
    tab.get_by_label("Score at most").fill("0.8")
    assert listed(tab) == ["leaky", f"../{MARKUP}"]
    tab.get_by_label("Id or tag").fill("TYPE=forum")
    assert listed(tab) == ["leaky"]
    tab.reload()
    tab.get_by_label("Outcome").select_option("empty")
    assert listed(tab) == ["snippets"]


@pytest.mark.chromium
def test_leaked_and_lost_words_are_marked(tab, index):
    saved, floor = open_page(tab, index, "leaky")
    expect(saved.locator("mark.leaked")).to_have_text([PROMO])
    expect(saved.locator("details.leaked li")).to_have_text([f"aside {PROMO}"])
    saved.locator(".text").click()
    expect(tab.locator("#reference mark.lost")).to_have_text([CLOSE.rstrip(".")])
    tab.locator("#reference").get_by_role("button", name="next mark").click()
    expect(tab.locator("#reference mark.current")).to_be_in_viewport()
    floor.locator(".text").click()
    expect(tab.locator("#reference mark.lost")).to_have_count(0)
    tab.get_by_role("button", name="Next →").click()
    expect(tab.locator("#page-id")).to_have_text("clean")
    tab.keyboard.press("Escape")
    expect(tab.locator("dialog")).to_be_hidden()


@pytest.mark.chromium
def test_markup_in_a_page_stays_text(tab, index):
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    saved, _ = open_page(tab, index, f"../{MARKUP}")
    assert tab.locator("#page-id").text_content() == f"../{MARKUP}"
    assert saved.locator(".text").text_content() == MARKUP
    assert tab.title() != "ran"
    assert tab.locator("img:not(.plots img)").count() == 0
    assert not any("pixel" in url for url in requests if url.startswith("file:"))


@pytest.mark.chromium
def test_pages_without_gold_text(tab, index):
    _, floor = open_page(tab, index, "no gold")
    expect(tab.locator("#reference h3")).to_contain_text("No gold text: saved:")
    expect(floor.locator("mark")).to_have_text([f"{CLOSE} {PROMO}"])
    saved, floor = open_page(tab, index, "snippets")
    expect(saved.locator(".snippets li")).to_have_text(["missing bicycles"])
    expect(floor.locator(".snippets li")).to_have_text(["unwanted Subscribe"])


@pytest.mark.chromium
def test_missing_details_are_explained(tab, index, tmp_path):
    shutil.copy(index, tmp_path / "alone.html")
    tab.goto((tmp_path / "alone.html").as_uri() + "#page-0-0")
    expect(tab.locator("#outputs")).to_contain_text("Keep that folder beside this file")


@pytest.mark.chromium
def test_a_baseline_replaces_a_report_and_leaves_no_text_behind(tab, runs, index, tmp_path):
    out = shutil.copytree(index.parent, tmp_path / "out") / index.name
    shutil.copytree(runs[0].path, tmp_path / "base", ignore=shutil.ignore_patterns("outputs"))
    write_html(pithbench.summarize(tmp_path / "base"), out)
    assert list(out.parent.rglob("*.js")) == []
    tab.goto(out.as_uri() + "#page-0-0")
    expect(tab.locator("#outputs")).to_contain_text("saved without its texts")


def test_a_folder_gets_the_same_index_each_time(runs, tmp_path):
    report = pithbench.summarize(runs[1])
    first = write_html(report, tmp_path).read_bytes()
    assert write_html(report, tmp_path) == tmp_path / "index.html"
    assert (tmp_path / "index.html").read_bytes() == first


@pytest.mark.parametrize(
    ("theirs", "out"), [("index.html", ""), ("index-pages", ""), ("notes.txt", "notes.txt")]
)
def test_other_files_are_not_overwritten(runs, tmp_path, theirs, out):
    (tmp_path / theirs).write_text("mine")
    with pytest.raises(pithbench.InputError, match="choose another --out"):
        write_html(pithbench.summarize(runs[1]), tmp_path / out)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
