"""`pithbench extract` and `pithbench extractors`."""

import json

from pithbench_adapters.catalog import adapters
from tests.adapters.pages import ARTICLE, RICH_ARTICLE, SENTENCE, UNRULY, URL


def test_extractors_lists_them_all_within_a_terminal(cli):
    lines = cli("extractors").stdout.splitlines()
    assert set(adapters()) <= {line.split()[0] for line in lines if line}
    assert max(map(len, lines)) <= 80


def test_extract_prints_json_for_a_page_in_any_encoding(cli, folder):
    (folder / "page.html").write_text(ARTICLE, encoding="utf-16")
    result = json.loads(cli("extract", "page.html", "--format", "json").stdout)
    assert SENTENCE in result["text"]
    assert (result["extractor"], result["author"]) == ("readability", "Harbour Desk")


def test_extract_keeps_control_characters_from_the_terminal(cli, folder):
    (folder / "page.html").write_text("one\ttwo\n\x1b[2Jthree")
    assert cli("extract", "page.html", "-e", "command:cat").stdout == "one\ttwo\n\\x1b[2Jthree\n"


def test_extract_tells_a_failed_page_from_bad_usage(cli, tmp_path):
    page = tmp_path / "page.html"
    page.write_text("raise")
    failed, refused = (cli("extract", page, "-e", spec) for spec in (UNRULY, "trafilatra"))
    assert (failed.returncode, refused.returncode) == (1, 2)
    assert "ZeroDivisionError" in failed.stderr
    assert refused.stderr.count("\n") == 1


def test_extract_takes_a_page_of_a_corpus_with_its_address_and_gold(cli, folder):
    page = {"id": "lock-2024", "url": URL, "html": RICH_ARTICLE, "text": SENTENCE}
    (folder / "pages.jsonl").write_text(json.dumps(page))
    done = cli("extract", "pages.jsonl:lock", "--format", "markdown")
    assert "[the plans](https://example.org/news/plans.html)" in done.stdout
    assert done.stderr.startswith("word-f1 0.")
