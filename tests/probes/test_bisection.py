from hypothesis import given
from hypothesis import strategies as st

from pithbench.probes.bisection import explore


def tried(values, outcome):
    seen = []

    def outcome_at(value):
        seen.append(value)
        return outcome(value)

    explore(values, outcome_at)
    return seen


@given(st.integers(1, 1024))
def test_a_flip_is_narrowed_to_neighbours_in_logarithmic_tries(flip):
    seen = tried([0, 1024], lambda value: str(value >= flip))
    assert {flip - 1, flip} <= set(seen)
    assert len(seen) == len(set(seen)) == 12


def test_a_third_outcome_inside_a_gap_gives_both_flips():
    seen = tried([0, 100], lambda value: "a" if value < 30 else "b" if value < 33 else "c")
    assert {29, 30, 32, 33} <= set(seen)


def test_a_timeout_is_paid_for_once():
    assert tried([1, 10, 100, 1000], lambda value: "timeout" if value > 20 else "ok") == [
        1,
        10,
        100,
    ]
