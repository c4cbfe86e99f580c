"""A misbehaving extractor costs only the page concerned."""

import os
import signal
import socket

import pytest

from pithbench_adapters import AdapterError, Limits, Worker, prepare
from tests.adapters.pages import UNRULY, extract


@pytest.fixture(scope="module")
def unruly(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(request.config.rootpath)
        return prepare(UNRULY)


@pytest.mark.parametrize(
    ("page", "limits", "status", "reason"),
    [
        ("raise", Limits(), "error", "ZeroDivisionError: "),
        ("bytes", Limits(), "error", "returned bytes"),
        ("die", Limits(), "crash", "exited with status 3: the last words"),
        ("exit", Limits(), "crash", "exited with status 5"),
        ("fork", Limits(), "crash", "exited with status 4"),
        ("segfault", Limits(), "crash", f"signal {signal.SIGSEGV:d}"),
        ("kill", Limits(), "crash", "signal 9"),
        ("sleep 60", Limits(timeout_s=0.5), "timeout", "within 0.5 s"),
        ("babble", Limits(timeout_s=0.5), "timeout", "within 0.5 s"),
        ("hoard", Limits(memory_mb=200), "limit", "over 200 MB"),
        ("flood 5001", Limits(output_chars=5000), "limit", "over 5,000 characters"),
        ("flood 9000000", Limits(output_chars=5000), "limit", "over 5,000 characters"),
    ],
)
def test_a_failure_is_named_and_the_next_page_is_served(unruly, page, limits, status, reason):
    with Worker(unruly, limits) as worker:
        reply = worker.extract(page)
        assert (reply.status, reply.text, reply.cpu_ms) == (status, "", None)
        assert reason in reply.error
        assert worker.extract("next").text == "next"


def test_the_standard_streams_do_not_reach_the_protocol(unruly):
    with Worker(unruly) as worker:
        assert worker.extract("chatter").text == "stdin held ''"
        assert worker.extract("next").text == "next"


def test_any_text_survives_the_round_trip(unruly):
    page = "nul\0 lone\ud800 astral\U0001f600 breaks\r\n\u2028\x85 " * 100_000
    with Worker(unruly) as worker:
        assert worker.extract(page).text == page
        assert [worker.extract(page).status for page in ("nothing", "", "\n")] == ["empty"] * 3


def test_the_timeout_covers_a_worker_that_has_stopped_reading(unruly):
    with Worker(unruly, Limits(timeout_s=0.5)) as worker:
        os.kill(int(worker.extract("pid").text), signal.SIGSTOP)
        assert worker.extract("x" * 5_000_000).status == "timeout"
        assert worker.extract("next").text == "next"


def test_waiting_is_wall_time_but_not_cpu_time():
    reply = extract(UNRULY, "sleep 0.2")
    assert reply.cpu_ms < 100 < reply.wall_ms


def test_the_hash_seed_reaches_the_extractor(unruly):
    def hashed(seed):
        with Worker(unruly, hash_seed=seed) as worker:
            return worker.extract("hash word").text

    assert hashed(1) == hashed(1) != hashed(2)


def test_there_is_no_network_while_extracting():
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert "no network" in extract(UNRULY, f"connect {server.getsockname()[1]}").error


def test_one_that_dies_on_every_page_still_starts():
    with Worker(prepare("python:tests.adapters.unruly:always_dies")) as worker:
        assert [worker.extract(page).status for page in "ab"] == ["crash", "crash"]


def test_one_that_dies_on_import_is_refused_with_its_last_words(folder):
    (folder / "mine.py").write_text("import os; os.write(2, b'no licence'); os._exit(7)")
    with pytest.raises(AdapterError, match=r"did not start: .* status 7: no licence"):
        extract("python:mine:run")


def test_lazy_loading_is_done_before_the_first_page(folder):
    source = "calls = []\ndef run(html):\n    calls.append(html)\n    return str(len(calls) > 1)"
    (folder / "mine.py").write_text(source)
    assert extract("python:mine:run").text == "True"


def test_code_that_changed_is_not_mixed_in_by_a_restart(folder):
    source = "import os\ndef run(html):\n    return os._exit(1) if html == 'die' else 'old'"
    (folder / "mine.py").write_text(source)
    with Worker(prepare("python:mine:run")) as worker:
        (folder / "mine.py").write_text(source.replace("old", "new"))
        worker.extract("die")
        assert "has changed" in worker.extract("page").error
