import base64
import quopri

import pytest

from pithbench_corpora import UnreadablePage
from pithbench_corpora.own.pages import read_html
from pithbench_readability import parse
from tests.corpora.helpers import BODY, HTML, TEXT, URL, pages, write

ROOT = '<html xmlns="http://www.w3.org/1999/xhtml">{}</html>'


def read(folder, content, name="a.xhtml"):
    return read_html(write(folder, {name: content}) / name)


@pytest.mark.parametrize(("name", "encoding"), [("a.XHTML", "cp1252"), ("index.php?p=1", "utf-8")])
def test_self_closed_tags_do_not_swallow_the_page(tmp_path, name, encoding):
    page = ROOT.format(f'<head><title/><script src="a.js"/></head><body><p>{TEXT}</p></body>')
    content = f'<?xml version="1.0" encoding="{encoding}"?>\n{page}'.encode(encoding)
    assert parse(read(tmp_path, content, name)).text_content.strip() == TEXT


@pytest.mark.parametrize(
    ("xml", "html"),
    [
        ("<p><![CDATA[a < b &amp;]]></p>", "<p>a &lt; b &amp;amp;</p>"),
        ("<b/>&nbsp;&lt;<br></br><!-- c -->", "<b></b>\xa0&lt;<br><!-- c -->"),
        ('<a xml:lang="de" href="?a&amp;b"/>', '<a xml:lang="de" href="?a&amp;b"></a>'),
        ("<i/><script>1 &lt; 2</script>", "<i></i><script>1 < 2</script>"),
        ('<i/><m:math xmlns:m="m"><m:mi>x</m:mi></m:math>', "<i></i><math><mi>x</mi></math>"),
    ],
)
def test_xhtml_becomes_the_html_that_means_the_same(tmp_path, xml, html):
    assert read(tmp_path, ROOT.format(xml)) == f"<!DOCTYPE html><html>{html}</html>"


def test_what_html_parsers_read_rightly_keeps_its_fingerprint(tmp_path):
    page = ROOT.format(
        "<br /><script>//<![CDATA[\n1 < 2\n//]]></script><style>/* <![CDATA[ */ /* ]]> */</style>"
        '<svg xmlns="http://www.w3.org/2000/svg"><path/></svg>'
    )
    assert read(tmp_path, page) == page
    assert read(tmp_path, "<?xml?><title/>", "a.html") == "<?xml?><title/>"


def test_xhtml_that_is_no_xml_keeps_its_text(tmp_path):
    assert read(tmp_path, "<title/><p>Q&A<br/>") == "<title></title><p>Q&A<br/>"


def test_entities_are_expanded_only_from_within_and_not_without_end(tmp_path):
    own = '<!DOCTYPE html [<!ENTITY a0 "word">{}]><html>&{};</html>'
    assert read(tmp_path, own.format("", "a0")).endswith("<html>word</html>")
    write(tmp_path, {"other.txt": "of another file"})
    outside = f'<!ENTITY b SYSTEM "{(tmp_path / "other.txt").as_uri()}">'
    assert "another file" not in read(tmp_path, own.format(outside, "b"))
    growing = "".join(f'<!ENTITY a{n + 1} "{f"&a{n};" * 10}">' for n in range(12))
    assert len(read(tmp_path, own.format(growing, "a12"))) < 2000


def mhtml(*parts, parameters=""):
    head = (
        f"From: <Saved by Blink>\r\nSnapshot-Content-Location: {URL}\r\nMIME-Version: 1.0\r\n"
        f'Content-Type: multipart/related;\r\n\ttype="text/html";{parameters} boundary="B"\r\n\r\n'
    )
    return b"\r\n--B\r\n".join([head.encode(), *parts]) + b"\r\n--B--\r\n"


def part(body, kind="text/html", more=""):
    head = f"Content-Type: {kind}\r\n{more}Content-Transfer-Encoding: quoted-printable\r\n\r\n"
    return head.encode() + quopri.encodestring(body)


def test_mhtml_is_its_main_page_with_its_address_and_gold(tmp_path):
    image = b"Content-Type: image/png\r\n\r\n" + base64.encodebytes(bytes(100_000))
    content = mhtml(part(BODY), image, part(b"<p>a frame"))
    (page,) = pages(write(tmp_path, {"a.mhtml": content, "a.txt": TEXT})).values()
    assert (page.id, page.read(), page.url, page.tags) == ("a", HTML, URL, {})
    assert page.gold.text == TEXT


def test_mhtml_names_its_main_part_and_charset(tmp_path):
    main = part("<p>да".encode("koi8-r"), 'text/html; charset="koi8-r"', "Content-ID: <m>\r\n")
    content = mhtml(part(b"<p>a frame"), main, parameters=' start="<m>";')
    assert read(tmp_path, content, "a.MHT") == "<p>да"


def test_mhtml_with_spaces_at_its_line_ends(tmp_path):
    content = mhtml(part(BODY * 3 + b"x" * 99)).replace(b"\r\n", b"\n").replace(b"\n", b" \n")
    assert read(tmp_path, content.replace(b"\n \n", b"\n\n"), "a.mhtml") == HTML * 3 + "x" * 99


@pytest.mark.parametrize("end", [b"\n", b"\r"])
def test_mhtml_with_other_line_ends(tmp_path, end):
    content = mhtml(part(BODY + b"x" * 99)).replace(b"\r\n", b"\n").replace(b"\n", end)
    assert read(tmp_path, content, "a.mhtml") == HTML + "x" * 99


def test_mhtml_that_is_cut_off_or_holds_no_page(tmp_path):
    found = pages(write(tmp_path, {"cut.mhtml": mhtml(part(BODY))[:-30], "not.mhtml": "text"}))
    assert found["cut"].tags == {"truncated": "body"}
    with pytest.raises(UnreadablePage, match="is not MHTML with a page in it"):
        found["not"].read()
