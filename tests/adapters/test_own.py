"""Users' own extractors: `python:`, `command:` and entry points."""

import pytest

from pithbench_adapters import AdapterError, Limits, Worker, list_extractors, prepare
from tests.adapters.pages import extract, handshake, python_command

MODULE = """
from helper import MARK
__version__ = "1.2"
def run(html, url=None, times=1): return f"{html * times} {url} {MARK}"
def markup(html): return {"html": "<p>One</p><p>Two</p>", "title": "Counting"}
def needy(html, model): return model
"""


@pytest.fixture
def module(folder):
    (folder / "mine.py").write_text(MODULE)
    (folder / "helper.py").write_text("MARK = 'a'")
    return folder


def test_a_function_gets_the_url_and_its_options(module):
    assert extract("python:mine:run,times=2", "x", url="u").text == "xx u a"
    assert extract("python:./mine.py:run", "x").text == "x None a"


def test_a_module_is_found_on_pythonpath(module, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(module))
    monkeypatch.chdir(module.parent)
    assert handshake("python:mine:run").version == "1.2"


def test_html_goes_through_the_shared_converter(module):
    reply = extract("python:mine:markup", extras=["metadata"])
    assert (reply.text, reply.title) == ("One\n\nTwo", "Counting")


def test_the_digest_follows_a_module_that_the_function_imports(module):
    before = handshake("python:mine:run")
    assert handshake("python:mine:run") == before
    (module / "helper.py").write_text("MARK = 'b'")
    assert handshake("python:mine:run").source_digest != before.source_digest


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("python:absent:run", "no module 'absent'.*PYTHONPATH"),
        ("python:mine:absent", "no function 'absent'"),
        ("python:mine:run,time=2", "did you mean 'times'"),
        ("python:mine:run,times=two", "takes a number"),
        ("python:mine:needy", "add ,model=VALUE"),
        ("command:./absent", "no executable file"),
    ],
)
def test_what_cannot_run_is_refused_at_the_start(module, spec, message):
    with pytest.raises(AdapterError, match=message):
        handshake(spec)


def test_an_entry_point_adds_an_extractor(module, monkeypatch):
    info = module / "plugin-3.1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Name: plugin\nVersion: 3.1\n")
    (info / "entry_points.txt").write_text("[pithbench.adapters]\nMine = mine:run\n")
    monkeypatch.syspath_prepend(module)
    assert list_extractors()[-1].name == "mine"
    assert handshake("mine").version == "3.1"
    assert extract("mine,times=3", "x").text == "xxx None a"


def test_a_command_gets_and_gives_utf8_of_any_length():
    page = "Grüße 世界\0\n" * 100_000
    assert extract("command:cat", page).text == page
    assert extract("command:echo unread", page).text == "unread\n"


def test_the_cpu_time_of_a_command_is_its_own():
    spin = "import time\nwhile time.process_time() < 0.2: pass\nprint('done')"
    assert extract(python_command("-c", spin)).cpu_ms >= 200


@pytest.mark.parametrize(
    ("command", "status", "reason"),
    [
        ("sh -c 'echo part; echo broken >&2; exit 3'", "error", "status 3: broken"),
        ("sh -c 'kill -9 $$'", "crash", "signal 9"),
        ("sleep 60", "timeout", "within 1 s"),
        ("yes", "limit", "over 1,000 characters"),
    ],
)
def test_a_failing_command_is_named(command, status, reason):
    with Worker(prepare(f"command:{command}"), Limits(1, output_chars=1000)) as worker:
        reply = worker.extract("page")
    assert reply.status == status
    assert reason in reply.error


def test_the_digest_of_a_command_covers_its_script_but_not_its_log(folder):
    script, log = folder / "tool.py", folder / "tool.log"
    script.write_text("print(1)")
    spec = python_command(script, log)
    before = handshake(spec)
    log.write_text("ran")
    assert handshake(spec) == before
    assert "/" not in before.name
    script.write_text("print(2)")
    assert handshake(spec).source_digest != before.source_digest


def test_a_flood_on_stderr_is_cut_to_its_tail_and_never_written_to_disk():
    flood = """
import os, stat, sys
assert stat.S_ISFIFO(os.fstat(2).st_mode)
for _ in range(300): os.write(2, b"x" * 2**20)
sys.exit("the end")
"""
    with Worker(prepare(python_command("-c", flood)), Limits(memory_mb=150)) as worker:
        reply = worker.extract("page")
    assert reply.status == "error"
    assert reply.error.endswith("xxthe end")
    assert len(reply.error) < 400


def test_a_command_is_done_although_its_child_holds_stderr():
    with Worker(prepare("command:sh -c 'sleep 60 >/dev/null & echo done'"), Limits(20)) as worker:
        assert worker.extract("page").text == "done\n"
