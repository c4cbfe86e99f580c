import json
import re
import tarfile

from pithbench_corpora import open_corpus
from pithbench_corpora.own.tables.webmainbench import without_marks
from tests.corpora.helpers import lines, pages, write


def test_the_marks_go_and_all_else_stays_as_it_is():
    marked = (
        '<style id="cc-extraStyle" name="cc">.mark-selected {}</style>'
        '<script data-anno-uid="1">a = "<b cc-select=1>"</script><!-- <marked-text> -->'
        '<P cc-select="true" title="a > b" class="mark-selected" style="">cc-select="true"</P>'
        "<p class='x mark-selected y' data-anno-uid=2><marked-text cc-select>a</marked-text>"
        '<br/><marked-tail data-anno-uid="3">b</marked-tail> 1 < 2</p>'
    )
    assert without_marks(marked) == (
        '<script>a = "<b cc-select=1>"</script><!-- <marked-text> -->'
        '<P title="a > b">cc-select="true"</P>'
        "<p class='x y'>a<br/>b 1 < 2</p>"
    )


def test_corrected_gold_comes_before_converted(tmp_path):
    row = {"html": "", "convert_main_content": "converted", "meta": {"code": ["inline", "block"]}}
    rows = row | {"track_id": "a"}, row | {"track_id": "b", "groundtruth_content": "corrected"}
    found = pages(write(tmp_path, {"w.jsonl": lines(*rows)}) / "w.jsonl")
    assert [page.gold.markdown for page in found.values()] == ["converted", "corrected"]
    assert found["a"].tags == {"code": "block+inline", "markdown": "converted"}


def test_the_published_sample(shared, tmp_path):
    with tarfile.open(shared / "corpora" / "webmainbench-sample.tar.gz") as archive:
        content = archive.extractfile("webmainbench-sample/sample.jsonl").read()
    corpus = open_corpus(write(tmp_path, {"sample.jsonl": content}) / "sample.jsonl")
    assert "OpenDataLab" in corpus.credit
    for page, row in zip(corpus.pages(), map(json.loads, content.splitlines()), strict=True):
        assert (page.id, page.url) == (row["track_id"], row["url"])
        assert page.gold.markdown == row["groundtruth_content"].strip("\n")
        assert (page.tags["language"], page.tags["table"]) == (row["meta"]["language"], "none")
        html = page.read()
        assert not re.search('cc-select|anno-uid|mark-selected|marked-t|cc-extra|style=""', html)
        assert html.count("<a ") == row["html"].count("<a ")
