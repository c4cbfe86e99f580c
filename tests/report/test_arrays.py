"""A report's per-page figures come back from disk as they went in, and stay out of memory."""

import tracemalloc

import numpy as np
import pytest

from pithbench.report.compute.arrays import PageArrays


def test_values_come_back_by_position_whatever_their_order():
    size = 3000
    order = np.random.default_rng(0).permutation(size).tolist()
    statuses = dict.fromkeys(order, "ok") | {order[-1]: "timeout"}
    entries = ((at, {("status",): statuses[at], ("terms", "f1"): (at / 2, 1)}) for at in order)
    arrays = PageArrays(size + 1, entries)
    terms, status = arrays.group("terms")["f1"], arrays.read("status")
    assert terms[:size].tolist() == [[at / 2, 1] for at in range(size)]
    assert np.isnan(terms[size]).all()
    assert (status[order[0]], status[order[-1]], status[size]) == ("ok", "timeout", "")


def test_a_group_has_only_the_names_stored_in_the_order_asked_for():
    arrays = PageArrays(1, [(0, {("terms", "b"): 1, ("terms", "a"): 2, ("costs", "c"): 3})])
    group = arrays.group("terms", order="abc")
    assert (list(group), "c" in group) == (["a", "b"], False)
    with pytest.raises(KeyError):
        group["c"]


def test_stored_figures_take_next_to_no_memory():
    size = 20_000
    tracemalloc.start()
    arrays = PageArrays(size, ((at, {("terms", "f1"): (at, 1, 2, 3)}) for at in range(size)))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < arrays.read("terms", "f1").nbytes / 2
