import os
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pithbench
from pithbench import InputError
from pithbench.workers import cores, memory
from pithbench.workers.processes import Confined, OverLimit, ordered_map
from tests import pages
from tests.runs import samples


def test_an_item_past_the_limits_costs_only_its_own_result():
    items = ["1", "hangs", "2", "dies", "3"]
    one, hung, two, died, three = ordered_map(samples.troubled, items, jobs=2, timeout_s=2)
    assert (one, two, three) == (1, 2, 3)
    assert hung == OverLimit("it took over 2 s")
    assert "3" in died.reason


def test_an_error_of_the_function_is_raised_and_the_child_goes_on():
    with Confined() as child:
        with pytest.raises(ValueError, match="invalid literal"):
            child.call(samples.troubled, "word")
        assert child.call(samples.troubled, "4") == 4
        assert child.call(lambda _: os.getpid(), None) != os.getpid()


@given(st.integers(256, 10**6), st.integers(1, 256), st.sampled_from([2048, 4096]))
def test_the_children_fit_the_total_and_a_pages_limit_ignores_the_jobs(total, jobs, page_mb):
    budget = memory.divide(total, jobs, page_mb)
    reserve = budget.page_mb if budget.share_mb < budget.page_mb else 0
    assert 1 <= budget.jobs <= jobs
    assert budget.jobs * budget.share_mb + reserve <= total
    assert budget.page_mb == memory.divide(total, 1, page_mb).page_mb


def test_a_page_that_outgrows_its_share_is_tried_alone(tmp_path):
    corpus = pages.write_folder(tmp_path / "pages", count=4)
    assert memory.divide(1600, 4, 4096).share_mb < 450
    run = pithbench.run(
        corpus, samples.spec(samples.greedy), out=tmp_path / "run", repeat=1, jobs=4, memory_mb=1600
    )
    outputs = list(run.outputs(run.manifest.corpora[0], run.manifest.extractors[0]))
    assert [output["status"] for output in outputs] == ["ok", "ok", "limit", "ok"]
    assert "800 MB" in outputs[2]["error"]


def test_a_child_that_cannot_start_in_a_share_keeps_the_reserve():
    class Child:
        def __init__(self, memory_mb):
            starts.append(memory_mb)
            if memory_mb < 800:
                raise MemoryError

        def close(self):
            pass

    starts, lock = [], threading.Lock()
    budget = memory.Budget(2, 400, 800, lambda: lock)
    slot = memory.WorkerSlot(budget, Child, lambda outcome: isinstance(outcome, MemoryError))
    assert [slot.do(lambda _: lock.locked()) for _ in range(2)] == [True, True]
    slot.close()
    assert (starts, lock.locked()) == ([400, 800], False)


@pytest.mark.parametrize("total", ["lots", "12"])
def test_a_total_that_cannot_be_kept_is_refused(total, monkeypatch):
    monkeypatch.setenv(memory.VARIABLE, total)
    with pytest.raises(InputError, match=total):
        pithbench.run()


@pytest.mark.parametrize(
    ("tail", "total", "cause"),
    [
        (samples.FONT_BOMB, None, "formatting tags"),
        ("<div>a</div>" * 400_000, 300, "took over 150 MB"),
    ],
    ids=["refused", "stopped"],
)
def test_a_page_that_explodes_in_the_parser_keeps_its_text_metrics(
    tail, total, cause, tmp_path, listener
):
    corpus = pages.write_folder(tmp_path / "pages", count=2)
    (corpus / "p1.html").write_text(pages.html(1) + tail)
    options = {"out": tmp_path / "run", "repeat": 1, "memory_mb": total, "observer": listener}
    run = pithbench.run(corpus, pages.spec(pages.perfect), **options)

    good, bomb = run.scores(run.manifest.corpora[0], run.manifest.extractors[0])
    assert ("page_problem" in good, cause in bomb["page_problem"]) == (False, True)
    assert pithbench.summarize(run).rows[0]["metrics"]["word-recall"]["value"] == 1
    assert run.manifest.corpora[0].past_limits == 1
    assert "1 page could not be scored in full within the limits: p1 (" in listener.said


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, 8),
        ({"cpu.max": "max 100000"}, 8),
        ({"cpu.max": "250000 100000"}, 3),
        ({"cpu.max": "1600000 100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 8),
        ({"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
    ],
)
def test_cores_are_those_of_the_affinity_and_the_container(tmp_path, monkeypatch, files, expected):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text + "\n")
    monkeypatch.setattr(cores, "CGROUP", tmp_path)
    monkeypatch.setattr("os.sched_getaffinity", lambda pid: set(range(8)), raising=False)
    assert cores.cpu_count() == expected
