"""A stored reply is known to be out of date when anything that made it has changed."""

import shutil

import pytest

from pithbench_adapters import Worker, changed_input, identity, prepare, unverifiable
from tests.adapters.pages import handshake, python_command

MODULE = """
import importlib, pathlib, subprocess
def run(html, table=None, log=None):
    if html != "real":
        return "warming up"
    import lazy
    with open(log, "a") as calls:
        calls.write("call")
    computed = importlib.import_module("comp" + "uted")
    subprocess.run(["cat", "piped.txt"], check=True)
    return lazy.MARK + computed.MARK + pathlib.Path("words.txt").read_text()
"""
SCRIPT = """
import sys
open(sys.argv[2], "a").write("call")
def late():
    from package.inner import MARK
    return MARK + open("words.txt").read()
print(late())
"""


def reply_of(spec):
    extractor = prepare(spec)
    with Worker(extractor) as worker:
        worker.extract("real")
        reply = worker.extract("real")
    assert reply.status == "ok", reply.error
    return reply, extractor


def assert_follows(folder, spec, names):
    reply, extractor = reply_of(spec)
    for unrelated in ("calls.log", "unrelated.py"):
        (folder / unrelated).write_text("changed")
    for name in names:
        assert changed_input(reply.inputs, extractor) is None
        before = (folder / name).read_text()
        (folder / name).write_text(before.replace("a", "b"))
        assert name.startswith(changed_input(reply.inputs, extractor).removesuffix(" changed"))
        (folder / name).write_text(before)


def write(folder, names):
    for name in (*names, "calls.log", "unrelated.py"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("MARK = 'a'")


def test_a_function_is_followed_to_all_that_it_loads_however_late(folder):
    names = ["lazy.py", "computed.py", "words.txt", "piped.txt", "tables/one.bin"]
    write(folder, names)
    (folder / "mine.py").write_text(MODULE)
    assert_follows(folder, "python:mine:run,table=tables,log=calls.log", names)


def test_a_command_is_followed_to_what_its_arguments_and_scripts_name(folder):
    names = ["tool/package/inner.py", "tool/package/deep.py", "words.txt", "settings.ini"]
    write(folder, names)
    (folder / "tool/package/inner.py").write_text("from .deep import MARK  # a")
    (folder / "tool/main.py").write_text(SCRIPT)
    spec = python_command("tool/main.py", "--config=settings.ini", "calls.log")
    assert_follows(folder, spec, names)


def test_a_variable_counts_unless_it_is_a_secret(monkeypatch):
    monkeypatch.setenv("WORD", "one")
    monkeypatch.setenv("MINE", "first-key")
    reply, extractor = reply_of("command:env API_KEY={env:MINE} echo {env:WORD}")
    monkeypatch.setenv("MINE", "second-key")
    assert changed_input(reply.inputs, extractor) is None
    monkeypatch.setenv("WORD", "two")
    assert changed_input(reply.inputs, extractor) == "$WORD changed"


def test_a_built_in_extractor_adds_nothing_to_its_replies():
    with Worker(prepare("readability")) as worker:
        assert worker.extract("<p>Text</p>").inputs is None
    assert unverifiable(worker.handshake, "other") is None


@pytest.mark.parametrize(
    ("file", "counts"),
    [
        ("child/drivers/readability_lxml.py", True),
        ("child/converters.py", True),
        ("child/drivers/all_text.py", True),
        ("child/drivers/goose3.py", False),
    ],
)
def test_our_own_code_counts_where_it_is_used(file, counts, tmp_path, monkeypatch):
    copy = shutil.copytree(identity._HERE, tmp_path / "adapters")
    monkeypatch.setattr(identity, "_HERE", copy)
    before = identity.driver_digest(["readability_lxml", "all_text"])
    (copy / file).write_text("changed")
    assert (identity.driver_digest(["readability_lxml", "all_text"]) != before) == counts


def test_a_command_resumes_but_is_never_reused():
    found = handshake("command:cat")
    assert found.driver_digest == identity.driver_digest(["command"])
    assert unverifiable(found, "unfinished") is None
    assert "cannot see" in unverifiable(found, "finished")
    assert "cannot see" in unverifiable(found, "other")
