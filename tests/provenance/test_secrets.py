"""No secret is in any byte or name that pithbench writes."""

import base64
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import pithbench
from pithbench_adapters import AdapterError, parse_spec, prepare, revisions
from tests import pages
from tests.adapters.test_versions import PYPROJECT, answer_with, git

SECRET = "zq7wombat91xk"


def assert_nowhere(folder):
    files = [path for path in folder.rglob("*") if path.is_file() and not path.is_symlink()]
    assert len(files) > 5
    assert not [f for f in files if SECRET in str(f) or SECRET.encode() in f.read_bytes()]


class PrivateFiles(SimpleHTTPRequestHandler):
    def do_GET(self):
        if (
            self.headers["Authorization"]
            == f"Basic {base64.b64encode(b'me:' + SECRET.encode()).decode()}"
        ):
            return super().do_GET()
        self.send_response(401)
        self.send_header("WWW-Authenticate", 'Basic realm="private"')
        return self.end_headers()

    def log_message(self, *arguments):
        pass


@pytest.fixture
def private_url(tmp_path, monkeypatch):
    top = tmp_path / "served"
    (top / "trafilatura").mkdir(parents=True)
    (top / "pyproject.toml").write_text(PYPROJECT)
    git(top, "init")
    for text in ("one", "two"):
        answer_with(top, text)
        git(top, "add", ".")
        git(top, "commit", "-m", text)
    subprocess.run(["git", "-C", top, "update-server-info"], check=True)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("PITHBENCH_CACHE", str(tmp_path / "cache"))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(PrivateFiles, directory=top)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"git+http://me:{{env:MINE}}@127.0.0.1:{server.server_port}/.git"
        server.shutdown()


def test_a_private_repository_is_reached_and_its_token_is_in_no_clone(
    private_url, tmp_path, monkeypatch
):
    spec, notices = f"trafilatura@{private_url}", []
    monkeypatch.setenv("MINE", f"{SECRET}-wrong")
    with pytest.raises(AdapterError, match="git says") as caught:
        prepare(spec)
    monkeypatch.setenv("MINE", SECRET)
    assert prepare(spec, notices.append).environment.version == "9.0"
    for _ in ("clone", "fetch"):
        assert len(revisions(parse_spec(spec), "HEAD~", "HEAD", notices.append)) == 2
    assert SECRET not in f"{caught.value} {notices}"
    assert_nowhere(tmp_path / "cache")


def test_a_run_and_its_baseline_hold_only_the_name(tmp_path, monkeypatch):
    monkeypatch.setenv("MINE", SECRET)
    spec = "command:env KEY={env:MINE} sh -c 'echo refused $KEY >&2; exit 1'"
    corpus = pages.write_folder(tmp_path / "pages", count=2)
    run = pithbench.run(corpus, spec, out=tmp_path / "run", repeat=1, jobs=1)
    pithbench.save_baseline(run, tmp_path / "base")
    reply = next(run.outputs(run.manifest.corpora[0], run.manifest.extractors[0]))
    assert reply["error"].endswith("refused [hidden]")
    assert_nowhere(tmp_path)


def test_an_older_run_that_holds_a_secret_passes_it_on_to_nothing(tmp_path, monkeypatch):
    spec = f"command:env KEY={SECRET} sh -c 'echo refused $KEY >&2; exit 1'"
    corpus, shared = pages.write_folder(tmp_path / "pages", count=2), tmp_path / "shared"
    with monkeypatch.context() as as_released:
        as_released.setattr("pithbench_adapters.spec.refuse_secrets", lambda text: None)
        as_released.setattr("pithbench.runs.store.portable.concealed", lambda manifest: manifest)
        pithbench.run(corpus, spec, out=tmp_path / "run", repeat=2, jobs=1)
    run = pithbench.load(tmp_path / "run")
    baseline = pithbench.save_baseline(run, shared / "base")
    assert baseline.manifest.extractors[0].spec == spec.replace(SECRET, "{env:KEY}")
    reply = next(run.outputs(run.manifest.corpora[0], run.manifest.extractors[0], 1))
    assert reply["error"].endswith("refused [hidden]")
    for form in ("markdown", "json", "html"):
        pithbench.summarize(run).write(form, shared / f"report.{form}")
    assert_nowhere(shared)
