import json

from pithbench.curation.audit import audit
from pithbench_corpora import open_corpus
from tests import pages


def corpus(path, records):
    return open_corpus(pages.write_lines(path, records))


def test_each_kind_of_fault_is_found(tmp_path):
    records = [
        pages.record(0),
        pages.record(0, id="copy", text=pages.story(0)[0]),
        pages.record(1),
        pages.record(1, id="restyled", html=pages.html(1).replace("<p>", "<p class=x>")),
        pages.record(2, text=""),
        pages.record(3, html="<div id=app>Loading</div>"),
        pages.record(4, **{"with": ["Part 1 of  story 4", "never written"], "without": ["Browse"]}),
        pages.record(5),
    ]
    other = corpus(
        tmp_path / "other.jsonl", [pages.record(5, id="x", text="Part"), pages.record(6)]
    )
    findings = audit(corpus(tmp_path / "pages.jsonl", records), [other])

    assert {found.kind: (found.count, list(found.cases)) for found in findings} == {
        "duplicates, byte for byte": (1, ["p0 = copy"]),
        "duplicates in their text": (1, ["p1 = restyled"]),
        "duplicates with conflicting gold": (1, ["p0 = copy"]),
        "empty gold": (1, ["p2"]),
        "gold absent from the page": (1, ["p3"]),
        "`with` snippets absent from the page": (1, ["p4"]),
        f"also in {other.name}, byte for byte": (1, ["p5 = x"]),
        f"also in {other.name}, with conflicting gold": (1, ["p5 = x"]),
    }


def test_the_command_fails_only_on_a_fault(tmp_path, cli):
    folder = pages.write_folder(tmp_path / "pages", count=3)
    assert cli("corpus", "check", folder).returncode == 0

    (folder / "gone.txt").write_text("gold of a page that is not there")
    result = cli("corpus", "check", folder, "--format", "json")
    assert result.returncode == 1
    assert [found["kind"] for found in json.loads(result.stdout)["findings"]] == [
        "skipped: gold without a page"
    ]
