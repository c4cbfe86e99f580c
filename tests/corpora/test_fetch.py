"""Every download here goes to a server on loopback."""

import hashlib
import io
import shutil
import socket
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from pithbench_corpora import CATALOG, CorpusError, fetch, is_fetched, open_corpus, pinned
from tests.corpora.helpers import HTML, write

FILES = {
    "ground-truth.json": b'{"a": {"articleBody": "gold", "url": "https://example.org/"}}',
    "html/a.html.gz": HTML.encode(),
}


def tar(files, top="repository-commit/"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as packed:
        for name, content in files.items():
            member = tarfile.TarInfo(top + name)
            member.size = len(content)
            packed.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(self.server.body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    """An empty cache, a one-page corpus "tiny" in the catalog, and a mirror that serves it."""
    listing = "".join(f"{hashlib.sha256(v).hexdigest()}  {k}\n" for k, v in FILES.items())
    pin = replace(CATALOG["aeb"].pin, fingerprint=hashlib.sha256(listing.encode()).hexdigest())
    monkeypatch.setitem(CATALOG, "tiny", replace(CATALOG["aeb"], pages=1, pin=pin))
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.withheld, server.requests = 200, 0, []
        server.body = tar(FILES | {"README.md": b"not needed"})
        monkeypatch.setenv("PITHBENCH_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("PITHBENCH_MIRROR", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def test_first_use_downloads_the_pinned_commit_once(server):
    said = []
    for _ in range(2):
        (page,) = open_corpus("tiny", said.append).pages()
        assert (page.id, page.gold.text, page.read()) == ("a", "gold", HTML)
    pin = CATALOG["tiny"].pin
    assert server.requests == [f"/{pin.repository}/archive/{pin.commit}.tar.gz"]
    assert said[2:] == ["tiny: Zyte (Scrapinghub) (MIT)"]
    assert files_in(fetch("tiny")) == FILES


def test_a_download_says_its_size_before_it_starts(server):
    server.body += bytes(1_200_000)
    said = []
    fetch("tiny", notify=lambda line: said.append((len(server.requests), line.split(" from ")[0])))
    assert said == [(0, "Downloading tiny (10 MB or more)"), (1, "The download is 1.2 MB")]


def test_fetches_at_once_share_one_download(server):
    with ThreadPoolExecutor(4) as threads:
        (folder,) = set(threads.map(fetch, ["tiny"] * 4))
    assert len(server.requests) == 1
    assert files_in(folder) == FILES


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"status": 503}, "the server answered 503"),
        ({"withheld": 100}, "the transfer was cut off"),
        ({"body": tar(FILES)[:120]}, "it is cut off"),
        ({"body": b"<html>Log in to this network</html>"}, "no tar or zip archive"),
        ({"body": tar(FILES | {"html/a.html.gz": b"changed"})}, "its fingerprint is"),
        ({"body": tar({"README.md": b""})}, "it holds no ground-truth.json or html"),
        ({"body": tar(FILES | {"html/../../../../escaped": b"x"})}, "leads outside"),
        ({"body": tar(FILES | {"html/..\\..\\escaped": b"x"})}, "leads outside"),
        ({"body": tar(FILES, top="/")}, "leads outside"),
    ],
)
def test_a_bad_download_is_explained_and_leaves_nothing(server, tmp_path, fault, cause):
    vars(server).update(fault)
    with pytest.raises(CorpusError, match=f"{cause}.*corpus fetch tiny --from PATH"):
        open_corpus("tiny")
    assert not is_fetched("tiny")
    assert files_in(tmp_path) == {}


def test_a_link_in_an_archive_is_not_followed(tmp_path):
    outside = write(tmp_path / "outside", {"kept": "kept"})
    with tarfile.open(tmp_path / "linked.tar", "w") as packed:
        link = tarfile.TarInfo("top/html")
        link.type, link.linkname = tarfile.SYMTYPE, str(outside)
        packed.addfile(link)
        packed.addfile(tarfile.TarInfo("top/html/kept"), io.BytesIO())
    with pytest.raises(CorpusError, match="its fingerprint is"):
        fetch("tiny", tmp_path / "linked.tar")
    assert files_in(outside) == {"kept": b"kept"}


def test_an_archive_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(pinned, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(CorpusError, match="it unpacks to over"):
        fetch("tiny")


def test_an_unreachable_download_is_one_line_and_exit_2(cli, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("PITHBENCH_MIRROR", f"http://127.0.0.1:{closed.getsockname()[1]}")
        done = cli("corpus", "fetch", "aeb")
    _progress, error = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (2, "")
    assert "the server is unreachable" in error
    assert "pithbench corpus fetch aeb --from PATH" in error


@pytest.mark.parametrize("form", ["clone", "gztar", "zip"])
def test_import_needs_no_download(server, tmp_path, form):
    source = write(tmp_path / "clone", FILES | {".git/HEAD": "x"})
    if form != "clone":
        source = tmp_path / shutil.make_archive(tmp_path / "packed", form, tmp_path, "clone")
    assert files_in(fetch("tiny", source)) == FILES
    assert server.requests == []


def test_a_wrong_import_leaves_the_good_copy(tmp_path):
    folder = fetch("tiny")
    with pytest.raises(CorpusError, match="wrong is not the corpus tiny"):
        fetch("tiny", write(tmp_path / "wrong", {"html/b": "x"}))
    assert files_in(folder) == FILES


def test_a_damaged_copy_is_noticed_and_a_fetch_mends_it():
    folder = fetch("tiny")
    (folder / "ground-truth.json").write_text("{}")
    abandoned = write(folder.with_name(f".{folder.name}.partial-1"), {"left-by-a-kill": "x"})
    with pytest.raises(CorpusError, match="is damaged; run `pithbench corpus fetch tiny`"):
        list(open_corpus("tiny").scan())
    assert files_in(fetch("tiny")) == FILES
    assert not abandoned.exists()


def test_what_cannot_be_fetched(tmp_path):
    with pytest.raises(CorpusError, match="is built in"):
        fetch("fixtures")
    with pytest.raises(CorpusError, match="is no public corpus; fetch one of aeb, wcxb"):
        fetch("aebb")
    with pytest.raises(CorpusError, match="does not exist"):
        fetch("tiny", tmp_path / "gone.tar.gz")


def test_the_list_shows_state_licence_and_credit(cli):
    listed = cli("corpus", "list").stdout
    assert listed.count("not fetched") == 8
    assert all(word in listed for word in ("wcxb-test", "GPL-3.0", "Foley", "model-labelled"))
