import json

import pytest

import pithbench
from tests import pages
from tests.pages import spec

VOTER, OTHER = spec(pages.leaky), spec(pages.truncating)
RULE = '["a.org"]\nkeep = ["article"]\n'


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    records = [pages.record(n, url=f"https://a.org/{n}", text=None) for n in range(7)]
    records[5] |= {"html": "<main>A new template</main>"}
    records[6] |= {"url": "https://b.org/"}
    corpus = pages.write_lines(folder / "pages.jsonl", records)
    (folder / "shipped.toml").write_text(RULE)
    specs = [VOTER, OTHER, f"rules,file={folder / 'shipped.toml'}"]
    run = pithbench.run(corpus, specs, out=folder / "run", repeat=1, jobs=1)
    (folder / "brief.txt").write_text(pithbench.summarize(run).brief())
    return folder


def report_by(folder, rules):
    (folder / "rules.toml").write_text(rules)
    return pithbench.summarize(
        pithbench.rescore(folder / "run", rules=folder / "rules.toml", jobs=1)
    )


def test_a_run_without_gold_ends_with_the_commands_that_lead_to_rules(folder):
    last = (folder / "brief.txt").read_text().replace("\\\n", "").split("pithbench ")[-2:]
    assert [command.split()[0] for command in last] == ["corpus", "score"]
    assert all("rules.toml" in command for command in last)


def test_a_verdict_from_unconfirmed_rules_is_provisional_and_marks_the_voters(folder):
    report = report_by(folder, f'{RULE}confirmed = false\nvoters = ["{VOTER}"]')
    (section,) = json.loads(report.render("json"))["sections"]
    assert section["provisional"]
    assert section["answer"]["findings"][0].startswith("A provisional verdict:")
    assert "Provisional" in report.render("latex", columns=["word-f1"])
    assert [row["extractor"] for row in report.rows if row["drafted_gold"]] == [VOTER]
    caveats = " ".join(section["answer"]["caveats"])
    assert "No rule matches 1 page (a.org)" in caveats
    assert "There is no rule for 1 page (b.org)" in caveats


@pytest.mark.parametrize(("keep", "marked"), [("article", True), ("article p", False)])
def test_rules_are_not_ranked_against_their_own_gold(folder, keep, marked):
    report = report_by(folder, RULE.replace("article", keep))
    (row,) = (row for row in report.rows if row["extractor"].startswith("rules"))
    assert (row["developed_on_corpus"], row["standing"]) == (marked, None if marked else "best")
    assert "provisional" not in str(report).lower()
