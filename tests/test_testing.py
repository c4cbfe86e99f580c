import subprocess
import sys

from tests import pages

SUITE = """
from pithbench.testing import page_tests
from tests.pages import cuts_one

test_page = page_tests("cases.jsonl", cuts_one, known_failures=["known"])
test_markdown = page_tests("guide.jsonl", cuts_one, markdown=True)
"""


def test_each_page_is_a_test_with_a_readable_failure(tmp_path):
    snippets = {"text": None, "with": ["Part 4 of story 3"], "without": ["Part 0 of story 3"]}
    records = [
        pages.record(2),
        pages.record(3),
        pages.record(3, id="known"),
        pages.record(3, id="snippets", **snippets),
        pages.record(1, id="bare", text=None),
    ]
    pages.write_lines(tmp_path / "cases.jsonl", records)
    html = pages.html(1).replace("</article>", "<ul><li><p>Ask at the desk</p></ul></article>")
    guide = {"id": "list", "html": html, "text": "\n".join([*pages.story(1), "Ask at the desk"])}
    pages.write_lines(tmp_path / "guide.jsonl", [guide])
    (tmp_path / "test_mine.py").write_text(SUITE)
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:hypothesispytest", "-p", "no:xdist"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    for expected in (
        "4 failed, 1 passed, 1 xfailed",
        "test_page[p3]",
        "word-f1 is 0.750, under 0.95.",
        "\n- Part 3 of story 3",
        "Lost: 'Part 4 of story 3'\nLeaked: 'Part 0 of story 3'",
        "The page has no gold",
        "A list is broken: 'Ask at the desk'",
    ):
        assert expected in said
