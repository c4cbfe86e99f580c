import json
import re

import pytest

import pithbench
from pithbench.errors import InputError
from pithbench.score.text import letters_of
from pithbench.shrink.case import add_case
from pithbench.shrink.cause import port_rules
from pithbench.shrink.session import shrink
from pithbench_corpora import Gold, Page, open_corpus
from pithbench_corpora.own.pages import read_html
from pithbench_readability import parse
from tests.adapters.pages import PARAGRAPHS, SENTENCE

PROMO = "Subscribe to the café newsletter today, and get all of our stories about the river first."
NOTE = "The lock keeper adds that the winter timetable stays as it is."
MENU = "".join(f'<li><a href="/{number}">Section {number}</a></li>' for number in range(200))
PAGE = (
    '<!DOCTYPE html><html><head><meta charset="windows-1252"><script>var x = "<p>";</script>'
    f'</head><body><nav><ul>{MENU}</ul></nav><div id="wrap"><article>{PARAGRAPHS}'
    f'<p class="sidebar">{NOTE}</p></article><p class="teaser">{PROMO}</p></div></body></html>'
)


def test_a_leak_keeps_its_article_and_its_place_beside_it():
    result = shrink(PAGE, ["readability"], leaks="SUBSCRIBE to the  café newsletter")
    assert (result.finished, result.confirmed) == (True, True)
    assert len(result.html) < 1200
    assert '</article><p class="teaser">Subscribe' in result.html
    text = parse(result.html.replace("</body>", "<div>Any words</div></body>")).text_content
    assert "Subscribe" in text
    assert text.count(SENTENCE) >= 3
    assert "Any words" not in text


def test_lost_text_stays_on_the_page_with_the_cause():
    result = shrink(PAGE, ["readability"], loses=NOTE)
    assert f'<p class="sidebar">{NOTE}' in result.html
    assert "Subscribe" not in result.html
    assert NOTE not in parse(result.html).text_content


def test_two_extractors_go_on_disagreeing_about_the_same_text():
    result = shrink(PAGE, ["readability", "readability,siblings=false"])
    assert result.shows.startswith("readability keeps and readability,siblings=false loses 'Subs")
    assert "Subscribe" in parse(result.html).text_content
    assert "Subscribe" not in parse(result.html, siblings=False).text_content
    assert "Section" not in result.html


def test_a_failure_is_a_disagreement():
    result = shrink(PAGE, ["command:cat", "command:grep -v 'Section 77<'"])
    assert len(result.html) < 100
    assert "Section 77" in result.html


def test_when_the_time_is_up_the_best_page_so_far_is_the_result():
    result = shrink(PAGE, ["readability"], leaks=PROMO, budget_s=0)
    assert (result.html, result.finished, result.confirmed) == (PAGE, False, True)


def test_a_result_that_needs_a_warm_process_is_not_confirmed(tmp_path):
    module = tmp_path / "remembers.py"
    module.write_text(
        "seen = []\ndef run(html):\n    seen.append(html)\n"
        "    return 'Subscribe' if any('Section 199' in each for each in seen) else ''"
    )
    assert not shrink(PAGE, [f"python:{module}:run"], leaks="Subscribe").confirmed


@pytest.mark.parametrize(
    ("specs", "texts", "message"),
    [
        (["readability"], {"leaks": NOTE}, "no leak to shrink"),
        (["readability"], {"loses": PROMO}, "no loss to shrink"),
        (["readability"], {"loses": "words from elsewhere"}, "does not hold the text"),
        (["readability"], {"leaks": " - "}, "holds no word"),
        (["command:false"], {"loses": NOTE}, "fails on this page"),
        (["readability", "readability"], {}, "agree"),
        (["readability"], {}, "say what to keep"),
        (["readability"], {"leaks": PROMO, "loses": NOTE}, "not both"),
        (["readability", "saved:out.json"], {}, "name a live extractor"),
    ],
)
def test_it_says_when_there_is_nothing_to_shrink(specs, texts, message):
    with pytest.raises(InputError, match=message):
        shrink(PAGE, specs, **texts)


def test_a_large_real_page_comes_under_five_kilobytes(aeb):
    html = next(html for page in aeb.pages() if len(html := page.read()) > 400_000)
    result = shrink(html, ["readability", "all-text"])
    assert result.confirmed
    assert len(result.html.encode()) < 5000


def test_the_command_writes_a_file_that_reads_back_and_overwrites_none(cli, tmp_path):
    page, out = tmp_path / "page.html", tmp_path / "small.html"
    page.write_text(PAGE, encoding="cp1252")
    arguments = [
        "shrink",
        page,
        "-e",
        "readability",
        "--leaks",
        "the café newsletter",
        "--out",
        out,
    ]
    assert cli(*arguments).returncode == 0
    written = out.read_bytes()
    assert "the café newsletter" in parse(read_html(out)).text_content
    again = cli(*arguments)
    assert (again.returncode, out.read_bytes()) == (2, written)
    assert "exists already" in again.stderr


GOLD_TEXT = re.sub("<[^>]*>", "\n", PARAGRAPHS)


@pytest.mark.parametrize(
    ("gold", "shows"),
    [
        (Gold(f"{GOLD_TEXT} {NOTE}"), "readability leaks 'Subscribe"),
        (Gold(f"{GOLD_TEXT} {NOTE} {PROMO}"), "readability loses 'The lock keeper"),
        (Gold(with_snippets=("not on the page at all", "winter timetable")), "readability loses"),
    ],
)
def test_gold_names_the_worst_fault(gold, shows):
    assert shrink(PAGE, ["readability"], gold=gold, budget_s=0).shows.startswith(shows)


def test_a_page_without_fault_has_nothing_to_shrink():
    with pytest.raises(InputError, match="leaks and loses nothing"):
        shrink(PAGE, ["readability"], gold=Gold(f"{GOLD_TEXT} {PROMO}"))


def test_a_case_fails_for_the_extractor_that_has_the_fault(tmp_path, cli):
    record = {"id": "river-story", "html": PAGE, "text": f"{GOLD_TEXT} {NOTE}"}
    (tmp_path / "pages.jsonl").write_text(json.dumps(record))
    for quote in ([], ["--loses", "WINTER timetable"]):
        command = ["shrink", "pages.jsonl:river", "-e", "readability", "--case", "cases", *quote]
        assert cli(*command, cwd=tmp_path).returncode == 0
    leak, loss = open_corpus(tmp_path / "cases").pages()
    assert (leak.id, loss.id) == ("leak-river-story", "loss-river-story")
    assert loss.gold.with_snippets[0] == "winter timetable"

    specs = ["readability", "readability,siblings=false"]
    run = pithbench.run(tmp_path / "cases", specs, repeat=1, where={"fault": "leak"}, jobs=1)
    scores = {row["extractor"]: row["metrics"] for row in pithbench.summarize(run).rows}
    for metric in ("word-f1", "snippet-f1"):
        assert scores[specs[0]][metric]["value"] < scores[specs[1]][metric]["value"] == 1


def test_an_article_that_was_missed_altogether_stays_on_the_page():
    result = shrink(PAGE, ["readability"], gold=Gold(NOTE))
    assert result.fault.leaks
    assert NOTE in result.html


TWO_RULES = """
from selectolax.lexbor import LexborHTMLParser

def drops(html):
    paragraphs = LexborHTMLParser(html).css("p")
    kept = (p for p in paragraphs if p.parent.attrs.get("class") != "tabs" and len(p.text()) > 60)
    return "\\n".join(p.text() for p in kept)

def fails(html):
    if "Section 150<" in html:
        raise ValueError(f"too deep at {len(html)}")
    raise ValueError("no menu")
"""


@pytest.fixture
def two_rules(tmp_path):
    (tmp_path / "rules.py").write_text(TWO_RULES)
    return f"python:{tmp_path}/rules.py"


def test_a_loss_keeps_its_cause_where_a_shorter_text_would_be_lost_for_another(two_rules):
    page = f'<article>{PARAGRAPHS}<div class="tabs" id="t"><p>{NOTE} {PROMO}</p></div></article>'
    result = shrink(page, [f"{two_rules}:drops"], loses="winter timetable")
    assert '<div class="tabs"><p>' in result.html


def test_a_failure_keeps_its_message(two_rules):
    result = shrink(PAGE, [f"{two_rules}:fails", "all-text"])
    assert ("Section 150<" in result.html, len(result.html) < 100) == (True, True)


ROWS = "".join(f"<tr><td>Lock number {n}</td><td>opens at {n} sharp</td></tr>" for n in range(30))
GUIDE = PAGE.replace("</article>", f"<table><tr><th>Lock<th>Hours</tr>{ROWS}</table></article>")


@pytest.fixture
def flat(tmp_path):
    (tmp_path / "flat.py").write_text(
        "import re\ndef run(html):\n"
        "    found = re.findall(r'<p>(.*?)</p>|<tr>(.*?)</tr>', html)\n"
        "    return '\\n\\n'.join(re.sub('<.*?>', ' ~ ', a + b) for a, b in found)"
    )
    return f"python:{tmp_path}/flat.py:run"


def test_a_broken_table_is_found_without_gold_and_becomes_a_failing_case(flat, tmp_path):
    result = shrink(GUIDE, [flat], output="markdown")
    assert "breaks the table 'Lock" in result.shows
    assert (result.confirmed, result.html.count("<tr>") < 5) == (True, True)

    add_case(tmp_path / "cases" / "cases.jsonl", Page("guide", lambda: GUIDE), result)
    specs = [flat, "readability-plus"]
    run = pithbench.run(tmp_path / "cases", specs, repeat=1, jobs=1, output="markdown")
    rows = {row["extractor"]: row["metrics"] for row in pithbench.summarize(run).rows}
    assert [rows[spec]["table-recall"]["value"] for spec in specs] == [0, 1]


def test_quoted_faults_of_markdown(flat):
    assert "Lock number 17<" in shrink(GUIDE, [flat], breaks="lock number 17").html
    assert "number 9<" in shrink(GUIDE, [flat], writes="number 9 ~ ~", output="markdown").html
    with pytest.raises(InputError, match="no broken structure"):
        shrink(GUIDE, ["readability-plus"], breaks="lock number 17")


def test_the_port_keeps_a_leak_by_the_same_rule():
    inside = f'<section><div class="box"><p>{PROMO}</p></div></section></article>'
    page = PAGE.replace(f'<p class="teaser">{PROMO}</p>', "").replace("</article>", inside)
    for html in (PAGE, page):
        small = shrink(html, ["readability"], leaks=PROMO).html
        rules = [
            port_rules(["readability"], letters_of(PROMO), None, each) for each in (html, small)
        ]
        assert rules[0] == rules[1] != [None]
