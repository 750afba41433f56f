"""The short cuts for many cases give what the long ways give."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from scipy.stats import hypergeom

from workbench.analysis.calibration import weak_calibration
from workbench.analysis.intervals import means, proportions, skewed_means
from workbench.analysis.intervals.effective_sample import compact, effective_sizes
from workbench.analysis.intervals.order_statistics import distinct_levels
from workbench.analysis.intervals.sampling_design import Design
from workbench.analysis.slices.confirmation import hypergeometric_tail
from workbench.tasks.scored import ALL, split

SIZE = 60_000
RANDOM = np.random.default_rng(0)
WEIGHTS = RANDOM.integers(0, 4, SIZE).astype(float)
DESIGNS = {"plain": Design(), "weighted": Design(WEIGHTS, sampled=True)}
VALUES = {
    "bell": RANDOM.normal(size=SIZE),
    "long tail": RANDOM.lognormal(0, 4, SIZE),
    "mostly zero": RANDOM.exponential(size=SIZE) * (RANDOM.random(SIZE) < 0.005),
    "few values": RANDOM.integers(0, 5, SIZE) / 10,
    "sorted": np.arange(SIZE, dtype=float),
    "constant": np.full(SIZE, 0.3),
}
SHARES = [0, 0.02, 0.25, 0.5, 0.75, 0.998, 1]


@pytest.mark.parametrize("values", VALUES.values(), ids=VALUES)
def test_quantiles_are_numpys(values):
    for method in ("linear", "lower", "higher"):
        expected = np.quantile(values, SHARES, method=method)
        assert Design().quantile(values, SHARES, method) == pytest.approx(expected, rel=1e-12)
    expected = np.quantile(values, SHARES, weights=WEIGHTS, method="inverted_cdf")
    assert np.array_equal(Design(WEIGHTS).quantile(values, SHARES), expected)
    assert Design(WEIGHTS).quantile(values, 0.5) == expected[3]
    assert Design().quantile(values, 0.5) == pytest.approx(np.median(values))


def test_the_ranks_of_all_cases_serve_for_some():
    values = RANDOM.normal(size=500).round(2)
    ranks = np.unique(values, return_inverse=True)[1]
    for found, sorted_again in zip(
        distinct_levels(values[::3], ranks[::3]), np.unique(values[::3], return_inverse=True), strict=True
    ):
        assert np.array_equal(found, sorted_again)


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
@pytest.mark.parametrize("values", VALUES.values(), ids=VALUES)
def test_means_of_many_rows_are_those_of_units(values, design, monkeypatch):
    codes = np.searchsorted([40, 40, 10_000], np.arange(SIZE))  # A tiny group, an empty one and two large.
    quick = [means.mean(values, design), *means.means_by(values, codes, 4, design)]
    monkeypatch.setattr(skewed_means, "_MANY", SIZE)
    slow = [means.mean(values, design), *means.means_by(values, codes, 4, design)]
    for one, other in zip(quick, slow, strict=True):
        ends = (np.array([each.value, each.low, each.high, each.n], float) for each in (one, other))
        np.testing.assert_allclose(*ends, rtol=1e-8)


def test_the_mean_of_equal_values_is_exactly_that_value():
    assert means.mean(np.ones(SIZE), Design(RANDOM.random(SIZE))).value == 1


@pytest.mark.parametrize("rate", [0, 1e-4, 0.3, 0.9999, 1])
def test_a_weighted_share_is_worth_what_its_numbers_are(rate):
    hits, design = RANDOM.random(SIZE) < rate, DESIGNS["weighted"]
    assert proportions.share(hits, design).value == pytest.approx(np.average(hits, weights=WEIGHTS))
    for count in (1, 2, 3):
        codes = np.arange(SIZE) % count
        as_units = Design(WEIGHTS, np.arange(SIZE), sampled=True)
        expected = effective_sizes(hits.astype(float), codes, count, as_units)
        assert effective_sizes(hits, codes, count, design) == pytest.approx(expected)
        assert effective_sizes(hits.astype(float), codes, count, design) == pytest.approx(expected)


@pytest.mark.parametrize("design", DESIGNS.values(), ids=DESIGNS)
def test_the_calibration_line_is_statsmodels(design):
    odds = RANDOM.normal(-2, 1.5, SIZE)
    chance, happened = expit(odds), RANDOM.random(SIZE) < expit(0.3 + 0.7 * odds)
    given = {"family": sm.families.Binomial(), "freq_weights": design.weights}
    slope = sm.GLM(happened, sm.add_constant(odds), **given).fit().params[1]
    intercept = sm.GLM(happened, np.ones(SIZE), offset=logit(chance), **given).fit().params[0]
    assert weak_calibration.slope(chance, happened, design).value == pytest.approx(slope, rel=1e-8)
    assert weak_calibration.intercept(chance, happened, design).value == pytest.approx(intercept, rel=1e-8)


@pytest.mark.parametrize(
    "table", [(0, 2, 0, 1), (1, 2, 2, 1), (3, 20, 7, 5), (9, 12, 10, 11), (1_500, 100_000, 24_000, 5_000)]
)
def test_fishers_tail_is_scipys(table):
    least, *rest = table
    assert hypergeometric_tail(*table) == pytest.approx(hypergeom.sf(least - 1, *rest), rel=1e-8, abs=0)


def test_a_group_of_cases_has_the_same_weights_each_time_and_no_other_groups():
    design, parts = Design(WEIGHTS), split(ALL, np.arange(SIZE) % 3, 3)
    for rows in (*parts, *parts):
        assert np.array_equal(design.take(rows).weights, WEIGHTS[rows])


@pytest.mark.parametrize("span", [1, 10, 100])
def test_compact_codes_keep_their_order(span):
    codes = RANDOM.integers(0, span * 5_000, 5_000)
    assert compact(codes).max() < 12_000
    assert np.array_equal(distinct_levels(compact(codes))[1], distinct_levels(codes)[1])
