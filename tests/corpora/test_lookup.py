import pytest

from pithbench_corpora import CorpusError, Page, find_page
from tests.corpora.helpers import HTML, TEXT, URL, lines, write


@pytest.fixture
def folder(tmp_path):
    rows = [{"url": f"{URL}{end}", "html": HTML} for end in ("a", "ab", "abc1")]
    files = {"a:b.jsonl": lines(*rows), "a.html": HTML, "a.txt": TEXT, "b.bin": HTML}
    return write(tmp_path, files)


def test_a_page_of_a_corpus_by_its_id_or_the_start_of_it(folder):
    assert find_page("reported-2:date-only").gold.date == "2024-03-09"
    assert find_page(f"{folder}/a:b.jsonl:{URL}ab").url == f"{URL}ab"
    assert find_page(f"{folder}/a:b.jsonl:{URL}abc").url == f"{URL}abc1"


def test_a_file_of_any_name_with_the_gold_beside_it(folder):
    assert find_page(folder / "a.html").gold.text == TEXT
    assert find_page(folder / "b.bin").read() == HTML
    said = []
    assert find_page(write(folder, {"a.txt": b"a\0\0"}) / "a.html", said.append).read() == HTML
    assert "without its gold" in said[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{}/a:b.jsonl:https", r"3 ids in a:b\.jsonl start with 'https' \(https://example"),
        ("reported:zz", "no id in reported starts with 'zz'; its ids look like"),
        ("{}/gone.html", "No such file; give the path of a page, or CORPUS:ID"),
        ("{}", "is a folder"),
        ("{}/a:b.jsonl", "holds many pages; name one as"),
    ],
)
def test_what_names_no_one_page_is_explained(folder, text, message):
    with pytest.raises(CorpusError, match=message):
        find_page(text.format(folder))


@pytest.mark.parametrize(
    ("url", "site"),
    [
        ("https://News.BBC.co.uk:8080/a", "bbc.co.uk"),
        ("www.example.org/a", "example.org"),
        ("https://one.blogspot.com/", "one.blogspot.com"),
        ("https://docs.tool.example/", "tool.example"),
        ("http://192.0.2.1/a", "192.0.2.1"),
        *((url, None) for url in ("file:///a.html", "pages/a.html", "http://[", None)),
    ],
)
def test_the_site_of_a_page(url, site):
    assert Page("a", str, url).site == site
