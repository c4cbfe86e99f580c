import gzip
import io
import pickle
import shutil
import tarfile
import zipfile

import pytest

from pithbench_corpora import CorpusError, UnreadablePage, open_corpus
from pithbench_corpora.own import archives
from tests.corpora.helpers import BODY, HTML, TEXT, URL, lines, pages, plain, record, skipped, write

FOLDER = {
    "köln.html": HTML,
    "köln.txt": TEXT,
    "köln_files/frame.html": HTML,
    "sub/b.html.gz": gzip.compress(BODY),
    "sub/b.md": "# B",
    "sub/about": HTML,
    "sub/index.jsonl": lines({"id": "named", "file": "../c.html"}),
    "c.html": HTML,
    "crawl.warc.gz": record(packed=True),
}


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize("form", ["zip", "tar", "gztar", "xztar"])
@pytest.mark.parametrize("with_top", [True, False])
def test_an_archive_reads_as_its_folder(tmp_path, form, with_top):
    folder = write(tmp_path / "pages", FOLDER)
    where = (tmp_path, "pages") if with_top else (folder, ".")
    found = list(open_corpus(shutil.make_archive(tmp_path / "a", form, *where)).pages())
    assert plain(pickle.loads(pickle.dumps(found))) == plain(open_corpus(folder).pages())
    assert len(found) == 5


def test_a_zip_from_macos_or_windows(tmp_path):
    path = zipped(tmp_path / "a.ZIP", {"top\\k??ln.html": HTML, "__MACOSX/top/._a.html": ""})
    path.write_bytes(path.read_bytes().replace(b"k??ln", "köln".encode()))
    assert list(pages(path)) == ["köln"]


def test_wacz_alone_and_in_a_folder(tmp_path):
    members = {
        "archive/data.warc.gz": record(packed=True),
        "pages/pages.jsonl": lines({"format": "json-pages-1.0"}, {"id": "1", "url": URL}),
        "datapackage.json": "{}",
    }
    assert pages(zipped(tmp_path / "a.wacz", members))[URL].read() == HTML
    zipped(tmp_path / "b.wacz", members)
    assert list(pages(tmp_path)) == [URL, f"{URL} (2)"]


def test_no_path_or_link_leads_out_of_an_archive(tmp_path):
    write(tmp_path, {"outside.html": HTML})
    path = tmp_path / "a.tar"
    with tarfile.open(path, "w") as archive:
        for name in ("a.html", "../written.html"):
            member = tarfile.TarInfo(name)
            member.size = len(BODY)
            archive.addfile(member, io.BytesIO(BODY))
        link = tarfile.TarInfo("link.html")
        link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path / "outside.html")
        archive.addfile(link)
    assert list(pages(path)) == ["a"]
    assert skipped(path) == {
        "written.html": "path that leads outside the archive",
        "link.html": "broken link or special file",
    }
    assert not list(tmp_path.parent.glob("**/written.html"))
    index = {"index.jsonl": lines({"file": str(tmp_path / "outside.html")})}
    with pytest.raises(CorpusError, match="does not exist"):
        pages(zipped(tmp_path / "b.zip", index))


def test_a_member_past_the_limit_is_refused_by_its_header_alone(tmp_path):
    member = tarfile.TarInfo("a.html")
    member.size = 2 * 10**9
    with pytest.raises(CorpusError, match="unpacks to over 20 GB, or to over 1 GB and 200 times"):
        pages(write(tmp_path, {"a.tgz": gzip.compress(member.tobuf())}) / "a.tgz")


@pytest.mark.parametrize(
    ("limit", "message"),
    [("MAX_UNPACKED_BYTES", "unpacks to"), ("MAX_MEMBERS", "holds over"), ("MAX_DEPTH", "nests")],
)
def test_the_limits_of_a_zip(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(archives, limit, 1)
    with pytest.raises(CorpusError, match=message):
        pages(zipped(tmp_path / "a.zip", {"a.html": HTML, "b/c/d.html": HTML}))


@pytest.mark.parametrize(
    ("form", "keep"), [("zip", 100), ("gztar", -20), ("tar", 3072), ("tar", 9)]
)
def test_an_archive_that_is_cut_off_is_refused(tmp_path, form, keep):
    folder = write(tmp_path / "pages", dict.fromkeys(["a.html", "b.html", "c.html"], HTML))
    path = tmp_path / shutil.make_archive(tmp_path / "a", form, folder)
    path.write_bytes(path.read_bytes()[:keep])
    with pytest.raises(CorpusError, match=r"is damaged \(.*\); copy or download it again"):
        pages(path)


def test_a_damaged_member_costs_only_itself(tmp_path):
    path = zipped(tmp_path / "a.zip", {"a.html": "<p>first", "b.html": HTML})
    path.write_bytes(path.read_bytes().replace(b"first", b"wrong"))
    found = pages(path)
    with pytest.raises(UnreadablePage, match=r"a\.zip/a\.html is damaged"):
        found["a"].read()
    assert found["b"].read() == HTML
