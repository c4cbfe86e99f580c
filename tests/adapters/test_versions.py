"""Releases, checkouts and git URLs, each in an environment of its own."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

import pithbench
from pithbench_adapters import AdapterError, Worker, prepare
from pithbench_adapters.catalog import BUILT_IN
from tests.adapters.pages import ARTICLE, SENTENCE, extract, handshake

PYPROJECT = """
[build-system]
requires = ["flit_core"]
build-backend = "flit_core.buildapi"
[project]
name = "trafilatura"
version = "9.0"
description = "A stand-in that builds in a moment"
"""


@pytest.fixture
def checkout(folder, monkeypatch):
    monkeypatch.setenv("PITHBENCH_CACHE", str(folder / "cache"))
    top = folder / "my checkout"
    (top / "trafilatura").mkdir(parents=True)
    (top / "pyproject.toml").write_text(PYPROJECT)
    (top / "trafilatura" / "metadata.py").write_text("extract_metadata = None")
    answer_with(top, "one")
    return top


def answer_with(top, text):
    (top / "trafilatura" / "__init__.py").write_text(f"def extract(html, url): return {text!r}")


def git(top, *arguments):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", "-C", top, *identity, *arguments], check=True, capture_output=True)


@pytest.mark.parametrize("version", ["0.5.0", "1.8.1"])
def test_an_old_release_runs_with_the_pins_that_it_needs(version):
    with Worker(prepare(f"trafilatura@{version}")) as worker:
        assert SENTENCE in worker.extract(ARTICLE).text
    assert worker.handshake.version == version
    assert worker.handshake.parser == f"lxml {worker.handshake.packages['lxml']}"


def test_an_option_that_a_release_would_swallow_is_refused():
    with pytest.raises(AdapterError, match="unknown option 'fast' for this version"):
        handshake("trafilatura@1.8.1,fast=true")


def test_a_checkout_is_measured_as_it_is_now(checkout):
    spec = "trafilatura@./my checkout"
    files = sorted(checkout.rglob("*"))
    before = handshake(spec)
    assert (before.version, extract(spec).text) == ("9.0", "one")
    assert sorted(checkout.rglob("*")) == files
    (checkout / "notes.txt").write_text("no code")
    assert handshake(spec) == before
    answer_with(checkout, "two")
    assert extract(spec).text == "two"
    assert handshake(spec).source_digest != before.source_digest


def environments(checkout):
    return {path for path in (checkout.parent / "cache/environments").iterdir() if path.is_dir()}


def test_our_own_outputs_in_a_checkout_are_no_change_to_it(checkout):
    spec, notices = f"trafilatura@{checkout}", []
    pithbench.run("fixtures", spec, out=checkout / "runs/one", repeat=1, limit=1, jobs=1)
    for report in ("report.html", "runs/pages.csv"):
        (checkout / report).write_text("figures")
    prepare(spec, notices.append)
    assert not notices
    (checkout / "trafilatura/words.csv").write_text("data")
    prepare(spec, notices.append)
    assert notices


def test_a_superseded_environment_goes_once_nobody_uses_it(checkout):
    spec = f"trafilatura@{checkout}"
    first = prepare(spec)
    answer_with(checkout, "two")
    second = prepare(spec).environment.folder
    assert environments(checkout) == {first.environment.folder, second}
    with Worker(first) as worker:
        assert worker.extract("page").text == "one"
    del first, worker
    prepare(spec)
    assert environments(checkout) == {second}


def test_a_git_url_follows_its_branch_and_keeps_to_a_tag(checkout):
    top = checkout.rename(checkout.with_name("repository"))
    git(top, "init")
    git(top, "add", ".")
    git(top, "commit", "-m", "One")
    git(top, "tag", "-a", "v1", "-m", "One")
    spec = f"trafilatura@git+{top.as_uri()}"
    assert extract(spec).text == "one"
    answer_with(top, "two")
    git(top, "commit", "-am", "Two")
    assert (extract(spec).text, extract(f"{spec}@v1").text) == ("two", "one")
    with pytest.raises(AdapterError, match="no branch or tag 'v2'"):
        prepare(f"{spec}@v2")


def test_two_callers_build_an_environment_once(checkout):
    notices = []
    with ThreadPoolExecutor(2) as threads:
        first, second = threads.map(prepare, [f"trafilatura@{checkout}"] * 2, [notices.append] * 2)
    assert first == second
    assert len(notices) == 1


def test_a_failed_install_gives_the_reason_and_leaves_nothing(checkout):
    (checkout / "pyproject.toml").write_text(PYPROJECT + 'requires-python = ">=4"')
    with pytest.raises(AdapterError, match=r"cannot install .* uv says: .*Python ?>=4") as caught:
        prepare(f"trafilatura@{checkout}")
    assert "\n" not in str(caught.value)
    assert not environments(checkout)


def test_an_override_in_a_project_above_the_cache_is_not_obeyed(checkout):
    settings = '[tool.uv]\noverride-dependencies = ["boilerpy3==1.0.6"]'
    (checkout.parent / "pyproject.toml").write_text(settings)
    assert handshake("boilerpy3@1.0.7").version == "1.0.7"


def test_another_version_than_the_one_asked_for_is_refused(checkout, monkeypatch):
    (older := checkout.parent / "older").mkdir()
    (older / "boilerpy3.py").touch()
    project = PYPROJECT.replace("trafilatura", "boilerpy3").replace("9.0", "1.0.6")
    (older / "pyproject.toml").write_text(project)
    (checkout.parent / "overrides.txt").write_text(f"boilerpy3 @ {older.as_uri()}")
    monkeypatch.setenv("UV_OVERRIDE", str(checkout.parent / "overrides.txt"))
    with pytest.raises(AdapterError, match=r"1\.0\.6 was installed in place of 1\.0\.7"):
        prepare("boilerpy3@1.0.7")
    monkeypatch.delenv("UV_OVERRIDE")
    assert prepare("boilerpy3@1.0.7").environment.version == "1.0.7"


def test_a_python_that_cannot_be_had_is_named(checkout, monkeypatch):
    monkeypatch.setenv("UV_PYTHON_DOWNLOADS", "never")
    monkeypatch.setitem(BUILT_IN, "boilerpy3", replace(BUILT_IN["boilerpy3"], pythons="==3.99.*"))
    with pytest.raises(AdapterError, match=r"needs Python 3\.99, .*install it"):
        prepare("boilerpy3")


@pytest.mark.node
def test_a_node_checkout_is_installed_without_its_scripts(checkout):
    script = f"touch '{checkout}/ran'"
    scripts = dict.fromkeys(["prepare", "install", "postinstall"], script)
    package = {"name": "defuddle", "version": "9.0.0", "main": "index.js", "scripts": scripts}
    (checkout / "package.json").write_text(json.dumps(package))
    (checkout / "index.js").write_text("")
    (checkout / "types.d.ts").write_text("interface DefuddleOptions {\n}")
    (checkout / "node.js").write_text(
        "exports.Defuddle = (content) => { console.log('noise'); return { content, author: {} }; };"
    )
    reply = extract(f"defuddle@{checkout}", "<p>Grüße\u2028世界</p>", extras=["metadata"])
    assert (reply.text, reply.metadata_error) == ("Grüße 世界", "TypeError: the author is {}")
    assert not (checkout / "ran").exists()
