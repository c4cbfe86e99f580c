import os
import resource
import signal

import psutil
import pytest

import pithbench
from pithbench import InputError
from pithbench_adapters.worker import START_TIMEOUT_S
from tests import pages
from tests.pages import spec

HELD = spec(pages.held)


@pytest.fixture
def corpus(tmp_path):
    return pages.write_folder(tmp_path / "pages")


@pytest.fixture
def command(corpus, tmp_path):
    return ["run", corpus, "-e", HELD, "--out", tmp_path / "run", "--jobs", 1, "--repeat", 2]


def scores(folder):
    return next(folder.glob("scores/*/*")).read_bytes()


def unbroken(corpus, tmp_path):
    return scores(pithbench.run(corpus, HELD, out=tmp_path / "unbroken", repeat=2).path)


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_continues(stop, command, corpus, tmp_path, hold, start, cli):
    running = start("pithbench", *command)
    hold.wait_until_stuck()
    second = cli(*command)
    assert (second.returncode, "another run is writing" in second.stderr) == (2, True)

    children = psutil.Process(running.pid).children(recursive=True)
    assert children
    (os.killpg if stop == signal.SIGINT else os.kill)(running.pid, stop)
    assert "Traceback" not in running.communicate()[1]
    pages.wait_for(lambda: all(map(is_gone, children)))
    with pytest.raises(InputError, match=r"incomplete \(5 of 16 outputs"):
        pithbench.load(tmp_path / "run")

    log = next(tmp_path.glob("run/outputs/*/*.1.jsonl"))
    os.truncate(log, log.stat().st_size - 20)
    hold.release()
    assert cli(*command).returncode == 0
    assert [page for page, _, _ in hold.calls()][:10] == [0, 1, 2, 3, 4, 5, 4, 5, 6, 7]
    assert scores(tmp_path / "run") == unbroken(corpus, tmp_path)


@pytest.mark.parametrize("hangs_at_start", [1, 2], ids=["handshake", "extraction"])
def test_ctrl_c_does_not_wait_for_a_worker_that_hangs_as_it_starts(
    hangs_at_start, corpus, tmp_path, start
):
    starts = tmp_path / "starts"
    starts.touch()
    (tmp_path / "slow.py").write_text(
        "import pathlib, time\n"
        "starts = pathlib.Path('starts')\n"
        "starts.write_text(starts.read_text() + '.')\n"
        f"time.sleep(1000 * (len(starts.read_text()) == {hangs_at_start}))\n"
        "def extract(html): return html\n"
    )
    arguments = ["run", corpus, "-e", "python:slow:extract", "--jobs", 1, "--out", "run"]
    running = start("pithbench", *arguments, cwd=tmp_path)
    pages.wait_for(lambda: len(starts.read_text()) == hangs_at_start)
    os.killpg(running.pid, signal.SIGINT)
    assert "Traceback" not in running.communicate(timeout=START_TIMEOUT_S / 2)[1]
    assert running.returncode == 130


def test_a_run_continues_after_a_failed_write(command, corpus, tmp_path, hold, cli):
    """A limit on file size fails a write halfway, just as a full disk does."""
    hold.release()
    for number in range(8):
        (corpus / f"p{number}.html").write_text(pages.html(number) * 20)

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    failed = cli(*command, preexec_fn=limit)
    assert failed.returncode == 2
    assert "File too large" in failed.stderr
    assert failed.stderr.count("\n") == 1
    assert cli(*command).returncode == 0
    assert scores(tmp_path / "run") == unbroken(corpus, tmp_path)


def test_a_changed_run_is_refused_with_the_cause_and_nothing_is_overwritten(corpus, tmp_path):
    script = tmp_path / "extract.sh"
    script.write_text("cat\n")
    options = {"extractors": f"command:sh {script}", "out": tmp_path / "run", "repeat": 1}
    pithbench.run(corpus, **options)

    def files():
        return {path: path.read_bytes() for path in tmp_path.glob("run/**/*.json*")}

    before = files()
    with pytest.raises(InputError, match="repeat was 1 and is now 2"):
        pithbench.run(corpus, **options | {"repeat": 2})
    with pytest.raises(InputError, match="the list of extractors was"):
        pithbench.run(corpus, **options | {"extractors": spec(pages.perfect)})
    (corpus / "p2.html").write_text("<p>Rewritten</p>")
    with pytest.raises(InputError, match=r"1 page with changed HTML \(p2\)"):
        pithbench.run(corpus, **options)
    script.write_text("rev\n")
    with pytest.raises(InputError, match=r"extract.sh changed \(source_digest"):
        pithbench.run(corpus, **options)
    assert files() == before


def test_a_page_that_changes_is_taken_from_the_copy_or_else_stops_the_run(corpus, monkeypatch):
    class Rewriter(pithbench.Observer):
        def begin(self, phase, total, done=0):
            if phase == "extracting":
                with (corpus / "p7.html").open("a") as page:
                    page.write("<p>Rewritten</p>")

    run = pithbench.run(corpus, "all-text", repeat=1, observer=Rewriter())
    outputs = run.outputs(run.manifest.corpora[0], run.manifest.extractors[0])
    assert not any("Rewritten" in output["text"] for output in outputs)
    monkeypatch.setattr("pithbench.runs.plan.spool.MOST_BYTES", 3000)
    with pytest.raises(InputError, match="page p7 changed during the run"):
        pithbench.run(corpus, "all-text", repeat=1, observer=Rewriter())
