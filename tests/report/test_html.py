import json
import shutil
from unittest import mock

import pytest
from playwright.sync_api import expect

import pithbench
from pithbench.report.export.html import reading, write_html
from tests.browsers import IN_FIREFOX, tab, window  # noqa: F401

# ruff: noqa: F811

LEAD = "The ferry leaves the harbour at dawn, whatever the weather may bring."
CLOSE = "Tickets are sold on board, and bicycles travel free of charge."
PROMO = "Subscribe today and get three months for nothing"
HTML = f"<p>{LEAD}</p><p>{CLOSE}</p><aside>{PROMO}</aside>"
MARKUP = """</script><script>document.title='ran'</script><img src=pixel.png>"'\u2028&amp;"""
ODD_ID = f"../{MARKUP}"
EXACT = "می\u200cخواهم بروم 👩\u200d💻 co\u00adoperate\n\n\n    indented\tcode  \n"
BOTH = f"{LEAD}\n{CLOSE}"
PAGES = [
    {"id": "clean", "html": HTML, "text": BOTH, "tags": {"type": "news"}},
    {
        "id": "leaky",
        "html": HTML,
        "text": BOTH,
        "tags": {"type": "forum"},
        "url": "https://ferry.example/times",
    },
    {"id": ODD_ID, "html": HTML, "text": MARKUP, "tags": {"type": MARKUP}},
    {"id": "no gold", "html": HTML},
    {"id": "snippets", "html": HTML, "with": ["bicycles"], "without": ["Subscribe"]},
    {"id": "exact", "html": HTML},
    {"id": "unsaved, a", "html": HTML},
]
SAVED = {
    "clean": BOTH,
    "leaky": f"{LEAD}\n{PROMO}",
    ODD_ID: MARKUP,
    "no gold": LEAD,
    "snippets": "",
    "exact": EXACT,
}
GOLD_MARKDOWN = f"""{LEAD} The fares are low.

## Fares

| Ticket | Price |
|---|---|
| Single crossing | Four pounds |

- Dogs travel free
- Horses pay double

```
if late:
    swim()
```

See the [winter timetable](https://ferry.example/winter).
"""
FLAT_MARKDOWN = f"""{LEAD} The fares are low.

Fares

| Ticket | Price |
|---|---|
| Single crossing | Four pounds |

- Dogs travel free

See the [winter timetable](https://ferry.example/winter).

<img src=pixel.png onerror="document.title='ran'"><script>document.title='ran'</script>

[go](javascript:document.title='ran') ![x](pixel.png) <iframe src=pixel.html></iframe>
"""


def saved(folder, texts, name="mine"):
    path = folder / f"{name}.json"
    path.write_text(json.dumps({id_: {"articleBody": text} for id_, text in texts.items()}))
    return f"saved:{path}"


def run(folder, pages, *extractors, name="ferry", **options):
    corpus = folder / f"{name}.jsonl"
    corpus.write_text("".join(json.dumps(page) + "\n" for page in pages))
    return pithbench.run([corpus], extractors, out=folder / "run", repeat=1, jobs=1, **options)


def without_plots(report, out):
    with mock.patch("pithbench.report.export.html.section_plots", return_value=[]):
        return write_html(report, out)


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    """Two runs that hold the same pages in opposite orders."""
    folder = tmp_path_factory.mktemp("saved")
    return [
        run(folder, PAGES, saved(folder, SAVED)),
        run(tmp_path_factory.mktemp("floor"), PAGES[::-1], "all-text"),
    ]


@pytest.fixture(scope="module")
def mine(runs):
    return runs[0].manifest.extractors[0].spec


@pytest.fixture(scope="module")
def index(runs, tmp_path_factory):
    out = tmp_path_factory.mktemp("html") / "my #1 report.html"
    return write_html(pithbench.summarize(*runs, by="type"), out)


@pytest.fixture(scope="module")
def markdown_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("markdown")
    pages = [{"id": id_, "html": HTML, "markdown": GOLD_MARKDOWN} for id_ in ("fares", "deep")]
    flat = saved(folder, {"fares": FLAT_MARKDOWN, "deep": ">" * 20_000 + " down"}, "flat")
    whole = saved(folder, dict.fromkeys(("fares", "deep"), GOLD_MARKDOWN), "whole")
    return run(folder, pages, flat, whole, name="fares", output="markdown")


@pytest.fixture(scope="module")
def two_corpora(runs, markdown_run, tmp_path_factory):
    report = pithbench.summarize(runs[0], markdown_run)
    return without_plots(report, tmp_path_factory.mktemp("two"))


LONG = [
    f"Stop {n} 🚢 of the long route lies {n * 7} miles past beacon {n * 13}." for n in range(200)
]


@pytest.fixture(scope="module")
def long_report(tmp_path_factory):
    """Two extractors on three long pages with a class of text that one of them loses."""
    folder = tmp_path_factory.mktemp("long")
    lines = [f"## {line}" if n % 40 == 20 else f"[{line}](/{n})" for n, line in enumerate(LONG)]
    pages, good, bad = [], {}, {}
    for number, id_ in enumerate(("one", "two", "three")):
        tabs = LONG[150 : 150 + 5 * number]
        html = "".join(f"<p class={'tabs' if line in tabs else 'x'}>{line}</p>" for line in LONG)
        good[id_] = "\n\n".join(lines)
        kept = (own for own, line in zip(lines, LONG, strict=True) if line not in tabs)
        bad[id_] = "\n\n".join(kept).replace("## ", "")
        pages.append({"id": id_, "html": html, "markdown": good[id_], "tags": {"n": id_}})
    pages.append({"id": "bare", "html": f"<title>Fares &amp; times</title>{HTML}"})
    good["bare"] = bad["bare"] = LEAD
    good["one"] = "\n\n".join(lines[:20] + lines[110:])
    specs = saved(folder, good, "good"), saved(folder, bad, "bad")
    report = pithbench.summarize(run(folder, pages, *specs, output="markdown"))
    return without_plots(report, folder / "report"), *specs


def visit(tab, index, address=""):
    tab.goto(index.as_uri() + address)
    expect(tab.locator("#count")).not_to_be_empty()


def listed(tab):
    return tab.locator("#list .id").all_text_contents()


def open_page(tab, page_id):
    tab.locator("#list td.page > a").nth(listed(tab).index(page_id)).click()
    expect(tab.locator("#pane-a .text > *")).to_be_attached()
    return (tab.locator(f"#pane-{side}") for side in ("gold", "a", "b"))


def sort_by(tab, name):
    tab.locator("#list th").get_by_role("button", name=name).click()


def requested(tab):
    requests = []
    tab.on("request", lambda r: r.url.startswith("data:") or requests.append(r.url))
    return requests


@pytest.mark.chromium
def test_the_answer_and_its_plot_come_first_and_nothing_is_loaded(tab, index):
    requests, messages = requested(tab), []
    tab.on("console", lambda message: messages.append(message.text))
    visit(tab, index)
    expect(tab.locator(".findings p")).to_contain_text("leads at getting the right text")
    expect(tab.locator(".findings p")).to_be_in_viewport(ratio=1)
    expect(tab.locator(".answer img")).to_be_in_viewport(ratio=0.99)
    table = tab.locator(".table", has=tab.get_by_role("heading", name="word-f1 on 3 pages"))
    expect(table.locator(".meaning")).to_contain_text(["Higher is better."] * 3)
    widths = tab.locator("picture img").evaluate_all("images => images.map(i => i.naturalWidth)")
    assert len(widths) >= 5
    assert all(widths)
    assert set(requests) <= {index.as_uri()}
    assert messages == []


@pytest.mark.chromium
def test_sort_and_filter(tab, index):
    visit(tab, index)
    assert listed(tab)[:3] == [ODD_ID, "leaky", "clean"]
    sort_by(tab, "mean")
    assert listed(tab)[:3] == ["clean", "leaky", ODD_ID]
    tab.get_by_label("Score at most").fill("0.8")
    assert listed(tab) == ["leaky", ODD_ID]
    tab.get_by_label("Search").fill("FERRY.example")
    expect(tab.locator("#list td.page")).to_contain_text("https://ferry.example/times")
    expect(tab.locator("#list .tag")).to_have_text(["type=forum"])
    tab.get_by_role("button", name="Clear filters").click()
    for tag in ("type=news", "type=forum"):
        tab.locator("[name=tag]").select_option(tag)
    assert listed(tab) == ["clean", "leaky"]
    tab.get_by_label("Outcome").select_option("empty")
    expect(tab.locator("#count")).to_have_text("No page matches these filters.")
    for tag in ("type=news", "type=forum"):
        tab.get_by_label(f"Remove {tag}").click()
    assert listed(tab) == ["snippets"]


@pytest.mark.chromium
def test_the_address_holds_the_view_through_reload_link_and_back(tab, window, index):
    visit(tab, index)
    tab.get_by_label("Search").press_sequentially("type=")
    sort_by(tab, "all-text")
    sort_by(tab, "all-text")
    order = listed(tab)
    assert order[2:] == [ODD_ID]
    open_page(tab, "leaky")
    tab.get_by_role("button", name="Against each other").click()
    tab.reload()
    linked = window.new_page()
    linked.goto(tab.url)
    for each in (tab, linked):
        expect(each.locator("#page-id")).to_have_text("leaky")
        expect(each.locator("#pane-a select")).to_have_value("all-text")
        expect(each.locator("#pane-a mark.only")).to_have_text([CLOSE.rstrip(".")])
        expect(each.get_by_label("Search")).to_have_value("type=")
        assert listed(each) == order
    linked.close()
    tab.evaluate("history.back()")
    expect(tab.locator("dialog")).to_be_hidden()
    assert listed(tab) == order
    tab.evaluate("history.go(-3)")
    expect(tab.get_by_label("Search")).to_have_value("")
    assert len(listed(tab)) == len(PAGES)


@pytest.mark.chromium
def test_a_link_outlives_a_new_order(tab, runs, index, tmp_path):
    visit(tab, index, "#page=leaky")
    expect(tab.locator("#page-id")).to_have_text("leaky")
    address = tab.evaluate("location.hash")
    visit(tab, without_plots(pithbench.summarize(runs[1]), tmp_path), address)
    expect(tab.locator("#page-id")).to_have_text("leaky")
    visit(tab, index, "#page=gone&a=nobody")
    expect(tab.locator("#missing")).to_have_text(
        "This report has no extractor nobody. This report has no page gone."
    )
    expect(tab.locator("dialog")).to_be_hidden()
    tab.evaluate("location.hash = '#at=plots-0'")
    expect(tab.locator("#plots-0")).to_be_in_viewport()


@pytest.mark.chromium
def test_the_chosen_extractor_stays_chosen(tab, index, mine):
    visit(tab, index)
    sort_by(tab, "saved:")
    assert listed(tab)[:2] == ["unsaved, a", "leaky"]
    gold, a, b = open_page(tab, "leaky")
    expect(a.locator("mark.leaked")).to_have_text([PROMO])
    expect(a.locator("details.leaked li")).to_have_text([f"aside {PROMO}"])
    b.locator(".text").click()
    gold.locator(".text").focus()
    expect(gold.locator("mark.lost")).to_have_text([CLOSE.rstrip(".")])
    gold.get_by_role("button", name="next mark").click()
    expect(gold.locator("mark.current")).to_be_in_viewport()
    a.locator("select").select_option("all-text")
    expect(gold.locator("mark.lost")).to_have_count(0)
    tab.get_by_role("button", name="Next →").click()
    expect(tab.locator("#page-id")).not_to_have_text("leaky")
    expect(tab.locator("#gold-against")).to_have_text("against all-text")
    expect(b.locator("select")).to_have_value(mine)
    tab.keyboard.press("Escape")
    expect(tab.locator("dialog")).to_be_hidden()


@pytest.mark.chromium
def test_two_extractors_of_different_runs_are_compared(tab, index, mine):
    visit(tab, index)
    tab.get_by_label("Extractor A").select_option(mine)
    tab.get_by_label("Compare with B").select_option("all-text")
    assert listed(tab)[:3] == ["leaky", "clean", ODD_ID]
    sort_by(tab, "disagreement")
    row = tab.locator("#list tr", has_text="no gold")
    expect(row.locator("td").nth(4)).to_have_text(f"{1 - 2 * 12 / (12 + 31):.3f}")
    assert listed(tab)[-4:] == ["no gold", "leaky", "clean", "unsaved, a"]
    gold, a, b = open_page(tab, "no gold")
    expect(gold).to_be_hidden()
    expect(a.locator("mark")).to_have_count(0)
    expect(b.locator("mark.only")).to_have_text([f"{CLOSE} {PROMO}"])


@pytest.mark.chromium
def test_each_corpus_has_its_list(tab, two_corpora):
    visit(tab, two_corpora)
    expect(tab.locator("#list td.number a", has_text="1.000")).to_have_count(2)
    tab.get_by_label("Corpus").select_option(index=1)
    tab.get_by_label("Metric").select_option("list-recall")
    tab.get_by_label("Compare with B").select_option(index=2)
    cells = tab.locator("#list tbody tr").nth(listed(tab).index("fares")).locator(".number")
    assert cells.all_text_contents()[:3] == ["1.000", "0.500", "+0.500"]
    assert 0 < float(cells.nth(3).text_content()) < 0.5


@pytest.mark.chromium
def test_the_text_shown_is_the_extractors_own(tab, index, mine):
    requests = requested(tab)
    visit(tab, index)
    tab.get_by_label("Extractor A").select_option(mine)
    _, a, _ = open_page(tab, "exact")
    assert a.locator(".text").text_content() == EXACT
    assert "\n    indented\tcode" in a.locator(".text").inner_text()
    tab.get_by_role("button", name="Close").click()
    open_page(tab, ODD_ID)
    tab.reload()
    expect(a.locator(".text")).not_to_be_empty()
    assert tab.locator("#page-id").text_content() == ODD_ID
    assert a.locator(".text").text_content() == MARKUP
    assert tab.title() != "ran"
    assert tab.locator("img:not(picture img)").count() == 0
    assert not any(url.endswith("/pixel.png") for url in requests)


@pytest.mark.chromium
def test_ids_in_tables_are_links_and_an_empty_pane_says_why(tab, index, mine):
    visit(tab, index)
    tab.get_by_label("Extractor A").select_option(mine)
    expect(tab.locator("#list td.error")).to_have_text(["error"])
    table = tab.locator(".table", has_text="troubled pages")
    table.get_by_role("link", name="unsaved, a").click()
    expect(tab.locator("#pane-a .why")).to_contain_text("raised an error on this page: ")
    tab.get_by_role("button", name="Close").click()
    _, a, b = open_page(tab, "snippets")
    expect(a.locator(".why")).to_contain_text("returned no text")
    expect(a.locator(".snippets li")).to_have_text(["missing bicycles"])
    expect(b.locator(".snippets li")).to_have_text(["unwanted Subscribe"])


@pytest.mark.chromium
def test_markdown_is_inert_and_its_lost_and_broken_units_are_marked(tab, two_corpora):
    requests = requested(tab)
    visit(tab, two_corpora, "#corpus=fares.jsonl")
    sort_by(tab, "flat.json")
    gold, a, b = open_page(tab, "fares")
    expect(a.locator(".text td")).to_have_text(["Single crossing", "Four pounds"])
    assert tab.locator("dialog :is(a, img, script, iframe)").count() == 0
    for view in ("Rendered", "Raw"):
        tab.get_by_role("button", name=view).click()
        expect(gold.locator(f".text > .{view.lower()}")).to_be_visible()
        marked = gold.locator("mark.unit.first").evaluate_all(
            "marks => marks.map(mark => [mark.dataset.name, mark.textContent])"
        )
        assert marked == [
            ["broken heading", "Fares"],
            ["lost list item", "Horses pay double"],
            ["lost code block", "if late:\n    swim"],
        ]
        expect(a.locator("mark.unit")).to_have_text(["Fares"])
        expect(b.locator("mark")).to_have_count(0)
    assert a.locator(".text").text_content() == FLAT_MARKDOWN
    a.get_by_text("2 lost units").click()
    a.get_by_role("button", name="lost code block").click()
    expect(gold.locator("mark.current")).to_be_in_viewport()
    assert tab.title() != "ran"
    assert not any("pixel" in url for url in requests)
    tab.get_by_role("button", name="Previous").click()
    expect(a.locator(".why")).to_contain_text("past a limit: the Markdown nests")


def top_line(pane):
    """The number of the first stop in view."""
    return pane.locator(".text").evaluate("""text => {
      const [top, walker, range] = [text.getBoundingClientRect().top, document.createTreeWalker(text, 4), new Range()];
      while (walker.nextNode()) for (const found of walker.currentNode.data.matchAll(/Stop (\\d+)/g)) {
        range.setStart(walker.currentNode, found.index);
        range.setEnd(walker.currentNode, found.index + 1);
        if (range.getBoundingClientRect().top >= top) return Number(found[1]);
      }
    }""")  # noqa: E501


@pytest.mark.chromium
def test_a_cause_opens_its_pages_at_the_lost_text(tab, long_report):
    index, _, bad = long_report
    visit(tab, index, "#search=nothing")
    tab.get_by_role("link", name="lost: text under class `tabs`").click()
    expect(tab.locator("#filters")).to_be_in_viewport()
    expect(tab.get_by_label("Extractor A")).to_have_value(bad)
    assert listed(tab) == ["three", "two"]
    gold, a, _ = open_page(tab, "three")
    expect(tab.locator("#cause")).to_contain_text("such as “Stop 150")
    expect(gold.locator("mark.lost-unit.first").first).to_be_in_viewport()
    assert a.locator("mark.unit").all_text_contents() == LONG[20::40]


@pytest.mark.chromium
def test_keys_in_a_closed_list_change_nothing_else(tab, long_report):
    index, good, bad = long_report
    visit(tab, index)
    tags = tab.locator("[name=tag]")
    for key in ("ArrowDown", "ArrowDown", "n", "End"):
        tags.press(key)
    expect(tab.locator("#chosen-tags")).to_be_empty()
    tags.press("Enter")
    expect(tab.locator("#chosen-tags")).to_have_text("n=two ×")
    tab.get_by_label("Extractor A").select_option(bad)
    for key in ("ArrowDown", "ArrowDown", "End", "s"):
        tab.get_by_label("Compare with B").press(key)
        expect(tab.get_by_label("Extractor A")).to_have_value(bad)
    expect(tab.get_by_label("Compare with B")).to_have_value(good)
    assert "each-other" in tab.url
    tab.get_by_label("Extractor A").select_option("")
    assert "each-other" not in tab.url


@pytest.mark.chromium
def test_the_list_follows_the_choice_and_keeps_its_order_through_a_swap(tab, long_report):
    index, good, bad = long_report
    visit(tab, index)
    expect(tab.locator("#list td.page > a").last).to_have_text("Fares & times")
    tab.get_by_label("Extractor A").select_option(bad)
    assert listed(tab) == ["three", "two", "one", "bare"]
    expect(tab.locator("#list [aria-sort]")).to_contain_text("bad.json*")
    tab.get_by_label("Compare with B").select_option(good)
    _, a, _ = open_page(tab, "three")
    tab.get_by_role("button", name="Swap").click()
    expect(a.locator("select")).to_have_value(good)
    assert listed(tab) == ["three", "two", "one", "bare"]
    tab.keyboard.press("Escape")
    sort_by(tab, "size of gap")
    assert listed(tab) == ["one", "three", "two", "bare"]
    tab.set_viewport_size({"width": 390, "height": 720})
    tab.locator("#list").evaluate("list => list.scrollIntoView({block: 'center'})")
    expect(tab.locator("#list [aria-sort]")).to_be_in_viewport(ratio=0.99)


@pytest.mark.chromium
def test_the_reader_keeps_their_place(tab, long_report):
    index, _, bad = long_report
    visit(tab, index)
    tab.get_by_label("Extractor A").select_option(bad)
    _, a, b = open_page(tab, "one")
    a.locator(".text").evaluate("text => text.scrollTop = text.scrollHeight * 0.4")
    place = top_line(a)
    assert 60 < place < 100
    tab.get_by_role("button", name="Raw").click()
    expect(a.locator(".raw")).to_be_visible()
    assert abs(top_line(a) - place) <= 1
    a.get_by_role("button", name="next mark").click()
    expect(a.locator("mark.current")).to_contain_text("Stop 100")
    place = top_line(a)
    tab.get_by_role("button", name="Swap").click()
    expect(b.locator("mark.unit").first).to_be_attached()
    assert abs(top_line(b) - place) <= 1


def test_markdown_too_large_to_show_is_left_raw():
    output = {"succeeded": True, "isMarkdown": True}
    many = "*a* " * (reading.MAX_SHOWN_ELEMENTS + 1)
    detail = {"gold": {}, "outputs": {0: output | {"text": many}, 1: output | {"text": "*a*"}}}
    with reading.Reader() as reader:
        reader.read(detail, [])
    assert detail["outputs"][0]["unrendered"] == "it has more than 100,000 elements"
    assert ("em", {}) in detail["outputs"][1]["tree"]


@pytest.mark.chromium
@pytest.mark.parametrize(("width", "panes"), [(1280, 3), (390, 2)])
def test_the_panes_fit_the_screen(tab, index, width, panes):
    tab.set_viewport_size({"width": width, "height": 720})
    visit(tab, index, "#page=leaky&against=each-other")
    tab.locator("#pane-a summary").first.click()
    texts = tab.locator("article:visible .text")
    expect(texts).to_have_count(panes)
    for text in texts.all():
        expect(text).to_be_in_viewport(ratio=0.99)
        assert text.bounding_box()["height"] > 100
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    natural = tab.locator(".answer img").evaluate("image => image.naturalWidth")
    assert natural <= width


@pytest.mark.chromium
@pytest.mark.skipif(IN_FIREFOX, reason="Playwright cannot set its colour scheme")
def test_dark_theme(tab, index):
    tab.emulate_media(color_scheme="dark")
    visit(tab, index)
    expect(tab.locator("html")).to_have_css("background-color", "rgb(22, 24, 29)")
    expect(tab.locator("html")).to_have_css("color", "rgb(232, 232, 232)")


@pytest.mark.chromium
def test_missing_details_are_explained(tab, index, tmp_path):
    visit(tab, shutil.copy(index, tmp_path / "alone.html"), "#page=clean")
    expect(tab.locator("#pane-a")).to_contain_text("Keep that folder beside this file")
    shutil.copytree(index.with_name(f"{index.stem}-pages"), tmp_path / f"{index.stem}-pages")
    tab.locator("#pane-a").get_by_role("button", name="Try again").click()
    expect(tab.locator("#pane-a .text")).to_contain_text(LEAD)


@pytest.mark.chromium
def test_a_baseline_replaces_a_report_and_leaves_no_text_behind(tab, runs, index, tmp_path):
    out = shutil.copytree(index.parent, tmp_path / "out") / index.name
    shutil.copytree(runs[0].path, tmp_path / "base", ignore=shutil.ignore_patterns("outputs"))
    without_plots(pithbench.summarize(tmp_path / "base"), out)
    assert list(out.parent.rglob("*.js")) == []
    assert "harbour" not in out.read_text()
    visit(tab, out, "#page=clean")
    expect(tab.locator("#pane-a")).to_contain_text("saved without its texts")


def test_a_report_is_replaced_whole_or_not_at_all(runs, index, tmp_path):
    def files():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    out = shutil.copytree(index.parent, tmp_path / "out") / index.name
    (notes := out.with_name(f"{out.stem}-pages") / "notes.txt").write_text("mine")
    before, report = files(), pithbench.summarize(runs[1])
    full = mock.patch("pithbench.report.export.html.render_page", side_effect=OSError("disk full"))
    with full, pytest.raises(OSError, match="disk full"):
        without_plots(report, out)
    assert files() == before
    without_plots(report, out)
    assert out.read_bytes() != before[out]
    assert notes.read_text() == "mine"


def test_a_report_is_the_same_each_time(runs, tmp_path):
    report = pithbench.summarize(*runs)
    first = without_plots(report, tmp_path).read_bytes()
    assert without_plots(report, tmp_path) == tmp_path / "index.html"
    assert (tmp_path / "index.html").read_bytes() == first


@pytest.mark.parametrize(
    ("theirs", "out"), [("index.html", ""), ("index-pages", ""), ("notes.txt", "notes.txt")]
)
def test_other_files_are_not_overwritten(runs, tmp_path, theirs, out):
    (tmp_path / theirs).write_text("mine")
    with pytest.raises(pithbench.InputError, match="choose another --out"):
        write_html(pithbench.summarize(runs[1]), tmp_path / out)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
