"""The ICC, weighted kappa, and agreement on rare marks."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score, f1_score

from workbench.analysis.ratings.agreement import specific_agreement, weighted_kappa
from workbench.analysis.ratings.coefficients import coefficients
from workbench.analysis.ratings.intraclass import icc

SHROUT_FLEISS = np.array(
    [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]
)


def long(table):
    items, raters = np.nonzero(np.isfinite(table))
    return items, raters, table[items, raters]


def panel(chance, items, raters, each):
    """The true ICC is 1 / 1.59."""
    table = (
        chance.normal(size=(items, 1))
        + chance.normal(0, 0.3, raters)
        + chance.normal(0, 0.5**0.5, (items, raters))
    )
    return np.where(chance.random(table.shape).argsort(axis=1) < each, table, np.nan)


def test_the_icc_of_shrout_and_fleisss_example_is_as_published():
    found = icc(*long(SHROUT_FLEISS))
    assert (round(found.value, 2), found.n) == (0.29, 6)
    assert (found.low, found.high) == pytest.approx((0.019, 0.761), abs=5e-4)


@pytest.mark.slow
@pytest.mark.parametrize("each", [4, 2])
def test_the_icc_follows_from_statsmodels_analysis_of_variance(each):
    from statsmodels.formula.api import ols
    from statsmodels.stats.anova import anova_lm

    items, raters, values = long(panel(np.random.default_rng(0), 30, 4, each))
    fitted = ols("y ~ C(i) + C(r)", pd.DataFrame({"i": items, "r": raters, "y": values})).fit()
    table = anova_lm(fitted, typ=2)
    between, habits, error = table.sum_sq / table.df
    of_items, of_raters = (
        (between - error) * 29 / (len(values) - 4),
        (habits - error) * 3 / (len(values) - 30),
    )
    assert icc(items, raters, values).value == pytest.approx(of_items / (of_items + of_raters + error))


@pytest.mark.slow
@pytest.mark.parametrize(("raters", "each"), [(3, 3), (5, 2)])
def test_the_iccs_interval_covers_with_new_raters_each_time(raters, each):
    chance = np.random.default_rng(1)
    found = [icc(*long(panel(chance, 40, raters, each))) for _ in range(400)]
    assert np.mean([one.low <= 1 / 1.59 <= one.high for one in found]) > 0.91


@pytest.mark.parametrize("table", [[[3, 3], [3, 3]], [[1, np.nan], [np.nan, 2]], [[1, 2]]])
def test_an_icc_that_cannot_be_had_says_why(table):
    found = icc(*long(np.array(table, float)))
    assert not found.defined and found.note


def test_full_agreement_on_a_few_items_is_not_certain():
    found = icc(*long(np.repeat(np.arange(8.0)[:, None], 2, axis=1)))
    assert found.value == 1 and found.low < 0.8


def test_weighted_kappa_equals_scikit_learns_and_keeps_the_distance_of_an_unused_point():
    chance = np.random.default_rng(2)
    first = chance.choice([1, 2, 4, 5], 60)
    second = np.where(chance.random(60) < 0.6, first, chance.choice([1, 2, 4, 5], 60))
    found = weighted_kappa(np.append(first, np.nan), np.append(second, 1))
    assert found.value == pytest.approx(
        cohen_kappa_score(first, second, labels=range(1, 6), weights="quadratic")
    )
    assert found.low < found.value < found.high and found.n == 60


def test_positive_and_negative_agreement_equal_each_classs_f1():
    table = np.array([[1, 1]] * 2 + [[1, 0]] * 3 + [[0, 1]] + [[0, 0]] * 94)
    items, _, values = long(table)
    for mark in (0, 1):
        assert specific_agreement(items, values == mark).value == pytest.approx(
            f1_score(*table.T, pos_label=mark)
        )


@pytest.mark.parametrize(
    ("level", "raters", "names"),
    [
        ("nominal", 2, {"fleiss_kappa", "cohen_kappa"}),
        ("ordinal", 2, {"weighted_kappa"}),
        ("ordinal", 4, set()),
        ("interval", 2, {"icc", "weighted_kappa"}),
        ("ratio", 4, {"icc"}),
    ],
)
def test_each_level_gets_the_coefficients_that_suit_it(level, raters, names):
    assert set(coefficients(*long(SHROUT_FLEISS[:, :raters]), level)) == names


@pytest.mark.slow
def test_the_iccs_interval_still_covers_where_most_ratings_are_top_marks():
    chance = np.random.default_rng(3)

    def marks(items):
        return np.digitize(
            chance.normal(size=(items, 1)) + chance.normal(0, 0.7, (items, 2)), [-2.4, -2, -1.6, -1.1]
        )

    truth = np.corrcoef(marks(200_000).T)[0, 1]
    found = [coefficients(*long(marks(50)), "interval")["icc"] for _ in range(200)]
    assert np.mean([one.low <= truth <= one.high for one in found]) > 0.9
