"""What JSON Lines, JSON arrays, CSV and Parquet have in common, and the ways of the last three."""

import csv
import datetime
import io
import json
import sys
import tracemalloc

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from pithbench_corpora import CorpusError, Gold, files, open_corpus, parse_columns, read_rows
from pithbench_corpora.own.tables import json_rows
from tests.corpora.helpers import HTML, TEXT, URL, lines, pages, plain, skipped, write

NAN = float("nan")


def as_csv(rows, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0], **dialect)
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def as_parquet(rows):
    data = io.BytesIO()
    table = {key: pa.array([row[key] for row in rows], from_pandas=True) for key in rows[0]}
    pq.write_table(pa.table(table), data, row_group_size=2)
    return data.getvalue()


WRITERS = {
    "jsonl": lambda rows: lines(*rows),
    "json": lambda rows: json.dumps(rows, indent=1),
    "csv": as_csv,
    "parquet": as_parquet,
}


@pytest.fixture(params=WRITERS)
def table(request, tmp_path):
    def make(rows, stem="pages"):
        name = f"{stem}.{request.param}"
        return write(tmp_path, {name: WRITERS[request.param](rows)}) / name

    return make


def test_every_format_gives_the_same_pages(table):
    row = {"ID": 7, "HTML": HTML, "Url": URL, "Text": TEXT, "with": ["a", "b's"], "other": 1}
    row |= {"tags": {"type": "forum"}, "markdown": "# A", "date": "2024-03-09", "draft": False}
    gold = Gold(TEXT, ("a", "b's"), markdown="# A", date="2024-03-09")
    assert plain(open_corpus(table([row])).scan()) == [("7", HTML, URL, gold, {"type": "forum"})]


def test_the_address_or_else_the_number_stands_in_for_an_id(table):
    cells = [(None, None), (None, URL), (None, URL), (None, None), ("4", None)]
    path = table([{"id": id, "url": url, "html": HTML} for id, url in cells])
    assert list(pages(path)) == ["1", URL, f"{URL} (2)", "4 (2)", "4"]


def test_null_html_is_counted_and_nan_is_no_gold(table):
    cells = [("a", None, TEXT), ("b", HTML, NAN), ("c", NAN, TEXT), ("d", HTML, TEXT)]
    path = table([{"id": id, "html": html, "text": text} for id, html, text in cells])
    assert {id: page.gold.text for id, page in pages(path).items()} == {"b": None, "d": TEXT}
    assert list(skipped(path).values()) == ['row whose "html" is null or empty'] * 2


def test_columns_of_other_names(table):
    path = table([{"Text": HTML, "gold": TEXT}])
    page = pages(path, **parse_columns(["HTML=text", "text=Gold"]))["1"]
    assert (page.read(), page.gold.text) == (HTML, TEXT)
    assert pages(path, html="text")["1"].gold.text is None
    with pytest.raises(CorpusError, match=r"has no page.*\(Text, gold\).*--column html=body"):
        pages(path)
    with pytest.raises(CorpusError, match=r"has no column gld; give --column one of Text"):
        pages(path, html="text", text="gld")


@pytest.mark.parametrize(("pair", "message"), [("html", "names no"), ("body=html", "comes second")])
def test_a_bad_column_is_explained(pair, message):
    with pytest.raises(CorpusError, match=message):
        parse_columns([pair])


def test_a_folder_of_tables_is_one_corpus(table):
    first, second = (table([{"html": HTML}], stem) for stem in "ab")
    write(first.parent, {"_SUCCESS": "", "info.json": '{"rows": 2}'})
    assert list(pages(first.parent)) == [f"{first.name}:1", f"{second.name}:1"]


def test_a_table_that_is_cut_off_is_refused(table):
    path = table([{"id": "a", "html": HTML * 9}])
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(CorpusError, match=rf"{path.name}.* (is not valid|is damaged)"):
        pages(path)


def test_a_scan_keeps_no_rows(table):
    path = table([{"id": id, "html": f"<p>{id:9}" * 2000} for id in range(300)])
    tracemalloc.start()
    try:
        assert sum(1 for _ in open_corpus(path).scan()) == 300
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 300 * 24_000 / 4


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_csv_as_a_spreadsheet_saves_it(tmp_path, delimiter, encoding):
    html = '<p class="a">' + "x,;|\t" * 40_000 + "\n</p>"
    body = as_csv([{" Id ": "007", "HTML ": html, "": ""}], delimiter=delimiter)
    text = f"sep={delimiter}\r\nMy pages\r\n\r\n{body}{delimiter * 2}\r\n\r\n{body.splitlines()[0]}"
    found = pages(write(tmp_path, {"a.CSV": text.encode(encoding)}) / "a.CSV")
    assert {id: page.read() for id, page in found.items()} == {"007": html}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "id,html\n\na,<p>one, two", "line 3 has 3 cells, and the header 2"),
        ("a.csv", 'id,html\na,"<p class="x">"', "line 2 is not valid CSV"),
        ("a.csv", "id,html\na,Grüße\nb,".encode() + b"K\xf6ln", "line 3 is not UTF-8"),
        ("a.csv", "html,html\na,b", 'two columns named "html"'),
        ("a.csv", 'id,html\na,"' + "x\n" * 2000, "line 2 leaves a quote open, or is over"),
        ("a.json", '[{"html": ""}, 5]', "item 2 is not an object"),
        ("a.json", '[{"html": ""}]\n[{"html": ""}]', "goes on after its array"),
        ("a.json", '[{"html": "Köln"}]'.encode("cp1252"), "item 1 is not UTF-8"),
        ("a.json", '[{"html": "' + "x" * 200_000 + '"}]', "item 1 .* over the size limit"),
    ],
    ids=range(9),
)
def test_a_bad_row_is_named(tmp_path, monkeypatch, name, content, message):
    monkeypatch.setattr(files, "MAX_ROW_CHARS", 2000)
    with pytest.raises(CorpusError, match=message):
        pages(write(tmp_path, {name: content}) / name)


def test_one_object_of_columns_as_pandas_writes_it(tmp_path):
    table = {"Body": {"7": HTML, "3": None, "5": "<p>B"}, "text": {"7": TEXT, "3": "", "5": None}}
    found = pages(write(tmp_path, {"a.json": json.dumps(table)}) / "a.json", html="body")
    assert {id: (page.read(), page.gold.text) for id, page in found.items()} == {
        "1": (HTML, TEXT),
        "3": ("<p>B", None),
    }
    with pytest.raises(CorpusError, match='line 1: "Body" must be a string'):
        pages(write(tmp_path, {"b.json": lines(table, table)}) / "b.json", html="body")


def test_the_types_of_parquet(tmp_path):
    columns = {
        "html": ["<meta charset=koi8-r>да".encode("koi8-r")],
        "date": [datetime.datetime(2024, 3, 9, 12)],
        "tags": pa.array([[("type", "forum")]], pa.map_(pa.string(), pa.string())),
    }
    pq.write_table(pa.table(columns), tmp_path / "a.parquet")
    page = pages(tmp_path / "a.parquet")["1"]
    assert (page.read()[-2:], page.gold.date, page.tags) == ("да", "2024-03-09", {"type": "forum"})


def test_parquet_names_its_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(CorpusError, match=r"install pithbench\[parquet\]"):
        pages(write(tmp_path, {"a.parquet": b""}) / "a.parquet")


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", TEXT),
        ("cp1252", "naïve, 20 °C"),
        ("cp1250", "Wczoraj wieczorem mieszkańcy Łodzi zażądali, żeby władze naprawiły most. " * 3),
        ("cp1251", "Привет, мир"),
        ("cp932", "日本語です"),
        ("gbk", "中文新闻内容"),
    ],
)
def test_csv_in_the_code_page_of_a_spreadsheet(tmp_path, encoding, text):
    html = f"<meta charset=utf-8><p>{text}"
    content = as_csv([{"html": "<p>" * 20_000}, {"html": html}]).encode(encoding)
    assert pages(write(tmp_path, {"a.csv": content}) / "a.csv")["2"].read() == html


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize(
    "whole",
    [
        {"id": {"0": 1, "1": 2}, "html": {"0": HTML * 20, "1": HTML * 20}},
        {"id": [1, 2], "html": [HTML * 20] * 2},
        {"columns": ["id", "html"], "index": [0, 1], "data": [[1, HTML * 20], [2, HTML * 20]]},
        {"schema": {}, "data": [{"html": HTML * 20}] * 2},
        {"0": {"html": HTML * 20}, "1": {"html": HTML * 20}},
    ],
)
def test_a_table_that_is_one_object_may_be_longer_than_a_row(tmp_path, monkeypatch, whole, indent):
    path = write(tmp_path, {"a.json": json.dumps(whole, indent=indent)}) / "a.json"
    expected = dict.fromkeys("12", HTML * 20)
    assert {id: page.read() for id, page in pages(path).items()} == expected
    monkeypatch.setattr(files, "MAX_ROW_CHARS", 2500)
    assert {id: page.read() for id, page in pages(path).items()} == expected
    monkeypatch.setattr(json_rows, "MAX_OBJECT_CELLS", 3)
    with pytest.raises(CorpusError, match="is over the limit of"):
        pages(path)


def test_the_rows_of_any_table(table):
    path = table([{"Question": "Why?", "answer": TEXT, "other": "x"}])
    ((where, row),) = read_rows(path, ("question", "answer"))
    assert where.startswith(f"{path}, ")
    assert row == {"question": "Why?", "answer": TEXT}
    with pytest.raises(CorpusError, match='has no column "reply", only Question, answer'):
        list(read_rows(path, ("question", "reply")))


@pytest.mark.parametrize(
    ("encoding", "text"), [("cp1250", "Łódź jest duża"), ("cp1254", "İyi yağış")]
)
def test_a_code_page_that_cannot_be_told_is_not_guessed(tmp_path, encoding, text):
    (path := tmp_path / "a.csv").write_bytes(f"html\n<p>{text}".encode(encoding))
    with pytest.raises(CorpusError, match=f"may be in the encoding cp1252 or {encoding}"):
        list(open_corpus(path).pages())
