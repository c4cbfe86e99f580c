import math

import numpy as np
import pytest
from scipy import stats as reference

from benchmarks.standing_calibration import CASES, simulate
from pithbench.score import METRICS
from pithbench.stats import FEWEST_UNITS, WithinSites, estimate, holm, paired, smallest_p, standings
from pithbench.stats.intervals import MAX_UNITS

MEAN, RATIO = METRICS["word-f1"], METRICS["block-leak"]


def terms(scores):
    return np.column_stack([scores, np.ones(len(scores))])


def leaks(rng, pages):
    """Pages that differ in size and in their rate of leaks, which is 0.2 over all."""
    totals = rng.integers(5, 60, pages)
    return np.column_stack([rng.binomial(totals, rng.beta(1, 4, pages)), totals]).astype(float)


@pytest.mark.parametrize("pages", [150, 2 * MAX_UNITS])
def test_interval_of_a_ratio_equals_scipys(pages):
    data = leaks(np.random.default_rng(1), pages)
    expected = reference.bootstrap(
        tuple(data.T),
        lambda count, total, axis: count.sum(axis) / total.sum(axis),
        paired=True,
        method="percentile",
        n_resamples=3000,
        batch=500,
        rng=0,
    ).confidence_interval
    found = estimate(RATIO, data)
    assert (found.low, found.high) == pytest.approx(expected, abs=(expected[1] - expected[0]) / 15)
    assert found == estimate(RATIO, data.copy())


def test_intervals_cover_the_truth_95_times_in_100():
    rng = np.random.default_rng(2)
    means = [estimate(MEAN, terms(rng.beta(4, 1, 180))) for _ in range(1000)]
    ratios = [estimate(RATIO, leaks(rng, 180)) for _ in range(1000)]
    for estimates, truth in (means, 0.8), (ratios, 0.2):
        assert 0.93 <= np.mean([e.low <= truth <= e.high for e in estimates]) <= 0.97


@pytest.mark.parametrize(("pages", "tolerance"), [(3, 1e-9), (11, 1e-9), (200, 0.02)])
def test_p_equals_scipys(pages, tolerance):
    rng = np.random.default_rng(3)
    base = rng.random(pages)
    new = base + rng.normal(0.01, 0.1, pages)
    expected = reference.permutation_test(
        (new - base,), np.mean, permutation_type="samples", rng=0
    ).pvalue
    found = paired(MEAN, terms(base), terms(new))
    assert found.p == pytest.approx(expected, abs=tolerance)
    assert found.value == pytest.approx(np.mean(new - base))
    assert found.low < found.value < found.high


def test_equal_extractors_are_told_apart_5_times_in_100():
    rng = np.random.default_rng(4)
    ps = [paired(MEAN, terms(rng.random(30)), terms(rng.random(30))).p for _ in range(600)]
    assert 0.03 <= np.mean(np.array(ps) < 0.05) <= 0.07


@pytest.mark.parametrize("pages", [1, 2, 500])
def test_identical_results_do_not_differ(pages):
    data = terms(np.random.default_rng(5).random(pages))
    found = paired(MEAN, data, data)
    assert (found.value, found.low, found.high, found.p) == (0, 0, 0, 1)


def test_one_page_proves_nothing():
    assert paired(MEAN, terms([0.0]), terms([1.0])).p == 1


@pytest.mark.parametrize("pages", [100, 2 * MAX_UNITS])
def test_a_clear_difference_survives_correction_for_66_pairs(pages):
    base = np.random.default_rng(6).random(pages) / 2
    assert holm([paired(MEAN, terms(base), terms(base + 0.01)).p] * 66)[0] < 0.01


@pytest.mark.parametrize("data", [np.zeros((0, 2)), np.zeros((3, 2))])
def test_undefined_metric(data):
    found = estimate(RATIO, data)
    assert math.isnan(found.value)
    assert found.low is found.high is None
    assert paired(RATIO, data, data).p == 1


def test_unequal_pages_are_refused():
    with pytest.raises(ValueError, match="same pages"):
        paired(MEAN, terms([1]), terms([1, 1]))


def clustered(rng, sizes):
    """Scores with a mean of 0.6, on pages that resemble the others of their site."""
    sites = np.repeat(np.arange(len(sizes)), sizes)
    return terms(rng.binomial(20, rng.beta(6, 4, len(sizes))[sites]) / 20), sites


@pytest.mark.parametrize(
    "sizes",
    [[20] * 3, [10] * 10, [1] * 40 + [3] * 20 + [12] * 8 + [40] * 2],
    ids=["three sites", "ten sites", "unequal sites"],
)
def test_on_clustered_pages_only_intervals_by_site_cover_95_times_in_100(sizes):
    rng = np.random.default_rng(7)
    samples = [clustered(rng, sizes) for _ in range(400)]
    by_site = [estimate(MEAN, data, sites) for data, sites in samples]
    by_page = [estimate(MEAN, data) for data, _ in samples[:100]]
    assert 0.925 <= np.mean([e.low <= 0.6 <= e.high for e in by_site]) <= 0.975
    assert np.mean([e.low <= 0.6 <= e.high for e in by_page]) < 0.75
    assert all(0 <= e.low <= e.high <= 1 for e in by_site)


def test_on_clustered_pages_equal_extractors_are_told_apart_5_times_in_100():
    rng = np.random.default_rng(8)
    samples = [(clustered(rng, [10] * 12)[0], *clustered(rng, [10] * 12)) for _ in range(500)]
    by_site = [paired(MEAN, *sample) for sample in samples]
    assert 0.025 <= np.mean([change.p < 0.05 for change in by_site]) <= 0.075
    assert 0.925 <= np.mean([change.low <= 0 <= change.high for change in by_site]) <= 0.975
    assert np.mean([paired(MEAN, a, b).p < 0.05 for a, b, _ in samples[:40]]) > 0.25


def test_the_pages_of_a_lone_site_are_resampled():
    data, other = (terms(np.random.default_rng(seed).random(30)) for seed in (9, 10))
    assert estimate(MEAN, data, ["a"] * 30) == estimate(MEAN, data)
    assert paired(MEAN, data, other, ["a"] * 30) == paired(MEAN, data, other)


def test_many_pages_of_few_sites_prove_no_more_than_those_sites_do():
    found = paired(MEAN, terms([0.2] * 90), terms([0.9] * 90), list("abc") * 30)
    assert found.p == smallest_p(3) == 0.25


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])
    assert holm([0.6, 0.7]) == [1, 1]
    assert holm([]) == []


def placed(*scores, groups=None, **options):
    return standings(MEAN, [terms(row) for row in scores], groups, **options)


@pytest.mark.parametrize("case", ["all equal", "just over, noisy", "rare failures"])
def test_standings_are_wrong_in_at_most_5_trials_in_100(case):
    settings = [(2, 20, 2), (5, 10, 20), (10, 1, 3), (50, 3, 8), (300, 2, 3)]
    rates = [simulate(CASES[case], *setting, trials=60).rates[:2] for setting in settings]
    assert np.mean(rates, axis=0).max() <= 0.05


@pytest.mark.parametrize(("sites", "pages"), [(3, 15), (10, 10), (50, 10)])
def test_a_clear_loss_is_behind_and_a_tiny_one_level(sites, pages):
    for case in ("a clear loss", "a tiny loss"):
        assert simulate(CASES[case], sites, pages, 2, trials=20).rates[2] >= 0.9


@pytest.mark.parametrize("pages", [1, 2, 5])
def test_a_few_pages_decide_nothing(pages):
    best, near, far = placed([0.9] * pages, [0.899] * pages, [0.1] * pages)
    assert [p.standing for p in (best, near, far)] == ["best", "undecided", "undecided"]
    assert far.loss.low is None
    assert pages + far.more >= FEWEST_UNITS


def test_rows_with_the_same_score_share_the_lead_in_any_order():
    same, worse = np.linspace(0.7, 1, 30), np.linspace(0.4, 0.7, 30)
    assert [p.standing for p in placed(same, worse, same)] == ["best", "behind", "best"]
    assert placed(worse, same, same)[0] == placed(same, worse, same)[1]


def test_a_loss_that_is_sure_but_under_the_margin_is_level():
    _, near = placed([0.9] * 300, [0.89] * 300)
    assert (near.standing, near.beaten) == ("level", True)
    assert placed([0.9] * 300, [0.89] * 300, margin=0.005)[1].standing == "behind"


def test_as_many_more_pages_as_are_asked_for_decide():
    best = np.full(20, 0.8)
    other = best - 0.04 + np.resize([0.15, -0.15], 20)
    more = placed(best, other)[1].more
    grown = [placed(np.resize(best, n), np.resize(other, n))[1] for n in (more // 2, 20 + more)]
    assert [placing.standing for placing in grown] == ["undecided", "behind"]


def test_where_lower_is_better_the_lowest_leads():
    rng = np.random.default_rng(11)
    few = leaks(rng, 80)
    many = np.column_stack([(few[:, 0] + few[:, 1]) / 2, few[:, 1]])
    worse, best = standings(RATIO, [many, few])
    assert (worse.standing, best.standing) == ("behind", "best")
    assert worse.loss.low < 0.4 < worse.loss.high


def test_within_sites_the_gaps_between_sites_are_no_error():
    rng = np.random.default_rng(12)
    sites, means = np.repeat(np.arange(8), 4), np.linspace(0.3, 0.7, 8)
    found = [
        estimate(MEAN, terms(rng.normal(means[sites], 0.03)), WithinSites(sites))
        for _ in range(300)
    ]
    assert 0.92 <= np.mean([e.low <= 0.5 <= e.high for e in found]) <= 0.98
    assert max(e.high - e.low for e in found) < 0.04
