import json
import random
import shutil
from pathlib import Path

import pytest

import pithbench
from pithbench.report.compute.causes.faults import PageTexts, page_faults
from pithbench.runs.store.outputs import RawText
from pithbench.score import word_f1

SYLLABLES = ["ka", "lo", "mi", "ren", "tu", "sa", "vor", "ni", "pel", "do", "gri", "fa"]
ARTICLE = ("title", "lead", "aside", "tail", "tabs", "code", "sub", "close")
PAGE = """<body class="home"><div class="shell"><div role="navigation"><a>{menu}</a></div>
<div class="story"><h1>{title}</h1><p>{lead} <span class="gloss">{aside}</span> {tail}</p>
<div class="col-md-6"><div class="tabs"><p>{tabs}</p></div></div><pre>{code}</pre>
<h2>{sub}</h2><p>{close}</p></div>
<div class="row"><div class="related-{n}x"><p>{related}</p></div></div>
<div id="{foot}"><p>{legal}</p></div></div></body>"""


def parts_of(number):
    draw = random.Random(number)
    sizes = {"title": 5, "lead": 30, "aside": 6, "tail": 20, "tabs": 25, "code": 12, "sub": 5}
    sizes |= {"close": 30, "menu": 8, "related": 15, "legal": 10}
    word = lambda: "".join(draw.choices(SYLLABLES, k=3))  # noqa: E731
    return {name: " ".join(word() for _ in range(size)) for name, size in sizes.items()}


PARTS = [parts_of(number) for number in range(6)]


def text_of(parts, wrong=()):
    return "\n".join(text for name, text in parts.items() if (name in ARTICLE) != (name in wrong))


def record(number, parts):
    html = PAGE.format(n=number, foot="footer", **parts)
    if number % 2:
        html = html.replace('<div id="footer"><p>', "<footer><p>").replace(
            "</p></div></div></body>", "</p></footer></div></body>"
        )
    url = f"https://site{number % 2}.example/{number}"
    return {"id": f"p{number}", "url": url, "html": html, "text": text_of(parts)}


PLANTED = {
    "first": {
        "lost: text under class `tabs`": ["tabs"],
        "leaked: text under class or id word `related`": ["related"],
        "lost: text under class `gloss`": ["aside"],
    },
    "second": {
        "lost: text under tag `pre` (code blocks)": ["code"],
        "lost: headings (`h1` to `h6`)": ["title", "sub"],
        "leaked: text in the place `footer`": ["legal"],
        "leaked: text under role `navigation` (also tag `a`)": ["menu"],
    },
    "perfect": {},
}


def saved(folder, name, texts):
    (folder / f"{name}.json").write_text(json.dumps(texts))
    return f"saved:{folder / name}.json"


def write_corpus(folder, records):
    (folder / "pages.jsonl").write_text("".join(json.dumps(each) + "\n" for each in records))
    return folder / "pages.jsonl"


def all_of(plan):
    return {name for names in plan.values() for name in names}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("causes")
    specs = [
        saved(folder, name, {f"p{n}": text_of(own, all_of(plan)) for n, own in enumerate(PARTS)})
        for name, plan in PLANTED.items()
    ]
    specs.append(saved(folder, "gappy", {f"p{n}": text_of(PARTS[n]) for n in range(4)}))
    corpus = write_corpus(folder, map(record, range(6), PARTS))
    pithbench.run(corpus, specs, out=folder / "run", repeat=1, jobs=1)
    return folder


def causes(*runs, **options):
    return json.loads(pithbench.summarize(*runs, **options).render("json", tables=["causes"]))[
        "tables"
    ]


@pytest.fixture(scope="module")
def tables(folder):
    return causes(folder / "run", by="site")


@pytest.mark.parametrize("name", PLANTED)
def test_each_planted_fault_is_named_and_mending_it_recovers_what_is_said(tables, name):
    def score(wrong):
        return sum(word_f1(text_of(own), text_of(own, wrong)) for own in PARTS) / len(PARTS)

    wrong = all_of(PLANTED[name])
    assert {row[1]: row[2:5] for row in tables[0]["rows"] if f"/{name}.json" in row[0]} == {
        cause: [f"{score(wrong - set(own)) - score(wrong):.4f}", 6, 2]
        for cause, own in PLANTED[name].items()
    }


def test_the_most_recoverable_comes_first_with_an_example(tables):
    rows = tables[0]["rows"]
    assert rows[0][1:4] == ["lost: pages on which the extractor failed", "0.3333", 2]
    assert [row[2] for row in rows] == sorted((row[2] for row in rows), reverse=True)
    *_, example, page = next(row for row in rows if "tabs" in row[1])
    assert example == PARTS[int(page[1:])]["tabs"][:60] + "…"
    assert any(
        "No cause was found for" in note and "perfect" in note for note in tables[0]["notes"]
    )


def test_a_slice_has_causes_of_its_own(tables):
    assert [table["scope"].partition(", ")[2] for table in tables[1:]] == [
        "site=site0.example",
        "site=site1.example",
    ]
    assert ["leaked: text under tag `footer`", 3] in [[r[1], r[3]] for r in tables[2]["rows"]]


def groups_of(html, gold, text, is_markdown=False):
    (faults,) = page_faults(PageTexts(html, gold, [RawText(text, is_markdown)]))
    return [(g.fault, g.traits[-1].name, g.example, g.words) for g in faults.groups]


def test_faults_that_no_markup_explains():
    one, two = "The ferry leaves the harbour at dawn.", "Tickets are sold on board the vessel."
    html, gold = f"<p>{one}</p><p>{two}</p>", f"{one}\n{two}"
    assert groups_of(html, gold, f"# {one}\n\n**{two}**", is_markdown=True) == []
    assert groups_of(html, f"{gold}\nSaid nowhere on this page", gold) == []
    assert groups_of(html, gold, one) == [("lost", "the end of the article", two, 7)]
    assert groups_of(html, gold, "") == [
        ("lost", "nearly all of the article", f"{one} {two}"[:60] + "…", 14)
    ]
    assert groups_of(html, gold, f"{gold}\n{two}") == [
        ("leaked", "text that is repeated, or not in the page", two, 7)
    ]
    assert groups_of(html, gold, gold.replace("on board", "onboard")) == [
        ("changed", "words that are split or run together", "onboard", 2)
    ]
    assert groups_of("", "", "") == []


def test_what_is_needed_and_not_there_is_named(folder, tmp_path):
    copy = Path(shutil.copytree(folder, tmp_path / "copy"))
    records = list(map(record, range(6), PARTS))
    write_corpus(copy, [records[0] | {"html": "<p>New"}, *records[:1:-1]])
    assert "2 pages changed or gone since the run" in causes(copy / "run")[0]["notes"][-1]

    write_corpus(copy, [records[0] | {"id": "other"}])
    with pytest.raises(pithbench.InputError, match="needs the pages as they were run"):
        causes(copy / "run")

    (folder / "pages.jsonl").rename(folder / "away")
    (copy / "pages.jsonl").unlink()
    try:
        with pytest.raises(pithbench.InputError, match=r"no longer at .*pages\.jsonl; put it back"):
            causes(copy / "run")
        assert "fix first" not in pithbench.summarize(copy / "run").render("markdown")
    finally:
        (folder / "away").rename(folder / "pages.jsonl")

    shutil.rmtree(copy / "run" / "outputs")
    with pytest.raises(pithbench.InputError, match="needs the extractors' outputs"):
        causes(copy / "run")


@pytest.mark.parametrize("version", ["v1", "v2"])
def test_a_run_of_an_older_format_has_causes(version, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[1] / "runs" / "data" / version)
    extractor, cause, *_ = causes("run")[0]["rows"][0]
    assert (extractor, cause.partition(":")[0]) == ("all-text", "leaked")


def test_a_heading_is_told_from_its_entry_in_a_table_of_contents():
    titles = [PARTS[0]["title"], "Fares", PARTS[1]["title"]]
    texts = [own["lead"] for own in PARTS[:3]]
    html = "".join(f"<li>{title}</li>" for title in titles) + f"<p>{PARTS[0]['close']}</p>"
    html += "".join(
        f"<h2>{title}</h2><p>{text}</p>" for title, text in zip(titles, texts, strict=True)
    )
    start = [*titles, PARTS[0]["close"]]
    body = [each for pair in zip(titles, texts, strict=True) for each in pair]
    gold = "\n".join(start + body)
    assert [g[1::2] for g in groups_of(html, gold, "\n".join(start + texts))] == [("headings", 11)]
    assert [g[3] for g in groups_of(html, gold, "\n".join(start[3:] + body))] == [11]


def test_a_short_leak_amid_other_words_is_placed():
    one, two = PARTS[0]["lead"], PARTS[0]["tail"]
    html = f"<p>{one}</p><div>Go on <button>Toggle menu</button> Search this site</div><p>{two}</p>"
    assert groups_of(html, f"{one} {two}", f"{one} Toggle menu {two}") == [
        ("leaked", "button", "Toggle menu", 2)
    ]


def test_rules_serve_as_gold_and_without_any_the_table_says_so(tmp_path):
    pages = [record(n, PARTS[n]) | {"text": None} for n in (0, 2)]
    texts = {f"p{n}": text_of(PARTS[n], ["tabs"]) for n in (0, 2)}
    given = write_corpus(tmp_path, pages), [saved(tmp_path, "mine", texts)]
    with pytest.raises(pithbench.InputError, match="needs gold text"):
        causes(pithbench.run(*given, out=tmp_path / "bare", repeat=1, jobs=1))
    rules = tmp_path / "rules.toml"
    rules.write_text('version = 1\n["site0.example"]\nkeep = [".story"]\nconfirmed = true\n')
    run = pithbench.run(*given, out=tmp_path / "ruled", repeat=1, jobs=1, rules=rules)
    assert causes(run)[0]["rows"][0][1] == "lost: text under class `tabs`"
