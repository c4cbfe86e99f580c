"""A crawl that changes: edits pass, and broken sites are named."""

import json
from dataclasses import replace

import pytest

import pithbench
from tests import pages
from tests.comparison import crawls
from tests.comparison.crawls import PAGES, WALL, body, prose, record

SPEC = "python:tests.comparison.crawls:markdown"
# What happened to each site, and what the gate should say of it.
SITES = {
    "same": (lambda html, n: html, None),
    "edited": (lambda html, n: html.replace("</p>", f" {prose(n, 12)}</p>", 1), None),
    "rewritten": (lambda html, n: html if n else body("other", n), None),
    "shell": (lambda html, n: "<div id=app></div>", "became empty"),
    "wall": (lambda html, n: f"<p>{WALL * 20}</p>", "same as that of other pages"),
    "section": (lambda html, n: html if n % 2 else html[:300], "lost most of its text"),
    "menu": (lambda html, n: f"<p>{prose('menu', 200)}</p>{html}", "other pages repeat"),
    "code": (lambda html, n: html.replace("pre>", "p>"), "code blocks"),
    "thinned": (lambda html, n: html.replace("p>", "aside>", 4), "lost over 20%"),
}


def crawl(folder, name, records, **options):
    corpus = pages.write_lines(folder / f"{name}.jsonl", records)
    return pithbench.run(
        corpus, SPEC, out=folder / name, repeat=1, jobs=1, output="markdown", **options
    )


def changed(sites, **fields):
    for site in sites:
        for n in range(PAGES):
            yield record(site, n, SITES[site][0](body(site, n), n), **fields)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("crawls")


@pytest.fixture(scope="module")
def base(folder):
    records = [record(site, n) for site in SITES for n in range(PAGES)]
    return crawl(folder, "first", records)


@pytest.fixture(scope="module")
def baseline(base, folder):
    return pithbench.save_baseline(base, folder / "baseline")


def test_each_broken_site_is_named_with_a_page(base, baseline, folder):
    new = crawl(folder, "broken", changed(SITES))
    expected = {f"{site}.example.org": sign for site, (_, sign) in SITES.items() if sign}
    for old in (base, baseline):
        comparison = pithbench.compare(old, new, shared_pages=True)
        found = {v.site: v for v in comparison.violations if v.rule == "broken site"}
        assert found.keys() == expected.keys()
        for site, violation in found.items():
            assert expected[site] in violation.detail
            assert f"for example {violation.page}," in violation.detail
            assert violation.page.startswith(site.partition(".")[0])
        assert "more than edits: rewritten-0." in " ".join(str(comparison).split())


def test_a_recrawl_under_other_ids_pairs_by_address_and_passes(baseline, folder, cli):
    records = [*changed(["edited", "same", "rewritten"]), record("same", 99)]
    new = crawl(folder, "clean", [each | {"id": f"n{at}"} for at, each in enumerate(records)])
    result = cli("compare", baseline.path, new.path, "--shared-pages", "--format", "json")
    assert result.returncode == 0
    counts = {"shared": 18, "added": 1, "removed": 36, "changed": 7, "changed_gold": 0}
    assert json.loads(result.stdout)["pages"] == [{"corpus": "clean.jsonl"} | counts]


def test_a_site_with_too_few_shared_pages_cannot_be_judged(baseline, folder, cli):
    moved = [record("edited", n) for n in range(PAGES - 1, 2 * PAGES)]
    new = crawl(folder, "moved", [*changed(["same"]), *moved])
    result = cli("compare", baseline.path, new.path, "--shared-pages")
    assert result.returncode == 2
    assert result.stdout.startswith(
        "Gate: cannot tell, because too few pages of edited.example.org"
    )


def test_a_crawl_of_other_pages_cannot_be_judged(baseline, folder):
    new = crawl(folder, "other", [record("elsewhere", n) for n in range(PAGES)])
    comparison = pithbench.compare(baseline, new, shared_pages=True)
    assert "shares only 0 of its 6 pages" in comparison.message
    assert (comparison.pairs, comparison.passed) == ([], False)


def test_row_numbers_do_not_pair_other_pages_and_stale_gold_is_no_alarm(folder):
    def rows(records):
        for number, each in enumerate(records, 1):
            site, page = each["id"].split("-")
            gold = crawls.markdown(body(site, int(page)))
            yield each | {"id": number, "text": gold}

    sites = ["edited", "thinned"]
    old = crawl(folder, "rows", rows(record(site, n) for site in sites for n in range(PAGES)))
    new = crawl(folder, "shifted", rows([record("edited", 50), *changed(sites)]))
    comparison = pithbench.compare(old, new, shared_pages=True)
    assert [violation.site for violation in comparison.violations] == ["thinned.example.org"]
    assert "word-f1 fell" in comparison.violations[0].detail
    assert comparison.matchings[0].added == ["1"]
    assert not comparison.unchecked

    baseline = pithbench.save_baseline(old, folder / "rows-baseline")
    (was,) = baseline.manifest.extractors
    older = [replace(was, handshake=replace(was.handshake, version="0.1"))]
    baseline = replace(baseline, manifest=replace(baseline.manifest, extractors=older))
    (reason,) = pithbench.compare(baseline, new, shared_pages=True).unchecked
    assert "the extractor changed too" in reason


def test_rules_that_stop_matching_break_their_site_and_a_run_without_them_cannot_tell(folder):
    rules = folder / "rules.toml"
    sites = ("same", "edited", "renamed")
    rules.write_text(
        "version = 1\n" + "".join(f'["{site}.example.org"]\nkeep = [".doc"]\n' for site in sites)
    )

    def in_template(site, n, is_new):
        html = SITES["edited"][0](body(site, n), n) if is_new and site != "same" else body(site, n)
        name = "css-1x9" if is_new and site == "renamed" else "doc"
        return record(site, n, f'<div class="{name}">{html}</div>')

    old, new = (
        [in_template(s, n, is_new) for s in sites for n in range(PAGES)] for is_new in (0, 1)
    )
    baseline = pithbench.save_baseline(
        crawl(folder, "ruled", old, rules=rules), folder / "ruled-base"
    )
    comparison = pithbench.compare(
        baseline, crawl(folder, "renamed", new, rules=rules), shared_pages=True
    )
    (violation,) = comparison.violations
    assert violation.site == "renamed.example.org"
    assert "on 6 of 6 pages, the site's rules no longer match" in violation.detail

    forgotten = pithbench.compare(baseline, crawl(folder, "forgotten", new), shared_pages=True)
    assert (forgotten.verdict, "--rules" in forgotten.message) == ("cannot-tell", True)
