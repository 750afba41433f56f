import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.metrics import r2_score, root_mean_squared_error

from workbench.analysis.intervals.means import (
    mean,
    means_by,
    paired_means,
    paired_root_means,
    r_squared,
    root_mean,
)
from workbench.analysis.intervals.sampling_design import Design


@pytest.fixture
def random():
    return np.random.default_rng(0)


def test_large_samples_get_the_t_interval_and_test(random):
    first, second = random.normal(size=(2, 5000))
    found, expected = paired_means(first + 0.05, second), stats.ttest_rel(first + 0.05, second)
    assert (found.low, found.high) == pytest.approx(tuple(expected.confidence_interval()), abs=5e-5)
    assert found.p == pytest.approx(expected.pvalue, rel=0.02)


def test_small_samples_get_the_bootstrap_t_limit_on_their_long_side(random):
    losses = random.exponential(size=40)
    drawn = random.choice(losses, (50_000, 40))
    t = (drawn.mean(axis=1) - losses.mean()) / stats.sem(drawn, axis=1)
    found = mean(losses)
    assert found.high - found.value == pytest.approx(-np.quantile(t, 0.025) * stats.sem(losses), rel=0.15)
    assert found.value - found.low == pytest.approx(stats.t.ppf(0.975, 39) * stats.sem(losses))


def test_units_and_weights_give_the_cluster_robust_error(random):
    units, weights = random.integers(800, size=4000), random.random(4000)
    values = random.normal(size=800)[units] + random.normal(size=4000)
    fit = sm.WLS(values, np.ones(4000), weights).fit(cov_type="cluster", cov_kwds={"groups": units})
    found = mean(values, Design(weights, units))
    assert found.value == pytest.approx(fit.params[0])
    assert found.high - found.low == pytest.approx(2 * 1.96 * fit.bse[0], rel=0.02)
    assert found.n == 4000


def test_each_group_is_treated_as_it_would_be_alone(random):
    values, codes = random.exponential(size=600), random.choice(3, 600, p=[0.05, 0.15, 0.8])
    design = Design(random.random(600), random.integers(400, size=600))
    for code, found in enumerate(means_by(values, codes, 3, design)):
        alone = mean(values[codes == code], design.take(codes == code))
        assert (found.low, found.high, found.n) == pytest.approx((alone.low, alone.high, alone.n))


def test_a_flawless_small_sample_is_not_certain():
    assert mean(np.zeros(50), bounds=(0, 1)).high > 0.05
    assert mean(np.full(5, 0.1)).low is None
    assert not paired_means(np.ones(3), np.zeros(3)).above(0)


def test_one_unit_or_one_overwhelming_weight_gives_no_interval():
    assert mean(np.arange(30.0), Design(units=np.zeros(30, int))).low is None
    assert mean(np.arange(3.0), Design(np.array([1e6, 1, 1]))).low is None


def test_an_infinite_loss_spoils_only_its_own_group():
    spoilt, sound = means_by(np.array([np.inf, 1, 2, 4]), np.array([0, 0, 1, 1]), 2)
    assert not spoilt.defined and sound.value == 3


def test_roots_and_r_squared_match_scikit_learn(random):
    truth, weights = random.normal(size=300), random.random(300)
    near, far = truth + random.normal(size=300) / 2, truth + random.normal(size=300)
    design, squares = Design(weights), [(truth - predicted) ** 2 for predicted in (near, far)]
    roots = [root_mean_squared_error(truth, predicted, sample_weight=weights) for predicted in (near, far)]
    assert root_mean(squares[0], design).value == pytest.approx(roots[0])
    difference = paired_root_means(*squares, design)
    assert difference.value == pytest.approx(roots[0] - roots[1]) and difference.below(0)
    assert r_squared(truth, near, design).value == pytest.approx(r2_score(truth, near, sample_weight=weights))


def test_r_squared_needs_an_outcome_that_varies():
    assert not r_squared(np.full(7, 0.1), np.arange(7.0)).defined


def test_large_sites_that_agree_pin_down_a_bounded_mean(random):
    found = mean(random.random(80_000), Design(units=random.integers(8, size=80_000)), bounds=(0, 1))
    assert found.high - found.low < 0.02
