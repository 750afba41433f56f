import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import proportion_confint

from workbench.analysis.intervals.proportions import paired_shares, share, shares_by
from workbench.analysis.intervals.sampling_design import Design


def pairs(both, only_first, only_second, neither):
    counts = [both, only_first, only_second, neither]
    return np.repeat([True, True, False, False], counts), np.repeat([True, False, True, False], counts)


@pytest.mark.parametrize(("hits", "n"), [(0, 1), (0, 20), (1, 29), (81, 263), (50, 50)])
def test_share_has_wilsons_interval(hits, n):
    found = share(np.arange(n) < hits)
    assert (found.value, found.n) == (hits / n, n)
    assert (found.low, found.high) == pytest.approx(proportion_confint(hits, n, method="wilson"))


def test_two_cases_both_right_prove_little():
    found = share(np.ones(2, bool))
    assert (found.value, round(found.low, 2), found.high) == (1, 0.34, 1)


def test_each_group_is_treated_as_it_would_be_alone():
    random = np.random.default_rng(0)
    hits, codes = random.random(400) < 0.3, random.integers(4, size=400)
    design = Design(random.random(400), random.integers(60, size=400))
    *found, empty = shares_by(hits, codes, 5, design)
    assert not empty.defined
    for code, rate in enumerate(found):
        alone = share(hits[codes == code], design.take(codes == code))
        assert (rate.value, rate.low, rate.n) == pytest.approx((alone.value, alone.low, alone.n))


def test_weighting_up_a_few_errors_adds_no_evidence_about_them():
    wrong = np.arange(1000) < 5
    found = share(wrong, Design(np.where(wrong, 20.0, 1.0)))
    assert found.value == pytest.approx(100 / 1095)
    assert found.high / found.low > 4


def test_large_sites_that_agree_are_worth_many_cases():
    random = np.random.default_rng(0)
    found = share(random.random(80_000) < 0.8, Design(units=random.integers(8, size=80_000)))
    assert found.high - found.low < 0.02


def test_sites_that_differ_are_worth_few():
    sites = np.repeat(np.arange(8), 10_000)
    found = share(np.random.default_rng(0).random(80_000) < 0.55 + sites / 20, Design(units=sites))
    assert found.high - found.low > 0.15


def test_ten_wins_and_no_losses():
    found = paired_shares(*pairs(70, 10, 0, 20))
    assert (found.value, found.p) == pytest.approx((0.1, 0.00195), abs=5e-6)


@pytest.mark.parametrize("table", [(70, 10, 2, 18), (5, 3, 16, 9), (40, 4, 4, 2), (30, 0, 0, 0)])
def test_the_test_is_mcnemars_and_the_limits_are_tangos(table):
    found = paired_shares(*pairs(*table))
    assert found.p == pytest.approx(mcnemar(np.reshape(table, (2, 2)), exact=True).pvalue)
    n, won, lost = sum(table), table[1], table[2]
    for limit in (found.low, found.high):

        def misfit(loss, limit=limit):
            return -np.log([loss + limit, loss, 1 - 2 * loss - limit]) @ [won, lost, n - won - lost]

        reach = (max(0, -limit), (1 - limit) / 2)
        loss = minimize_scalar(misfit, bounds=reach, method="bounded", options={"xatol": 1e-10}).x
        score = (won - lost - n * limit) / np.sqrt(n * (2 * loss + limit * (1 - limit)))
        assert abs(score) == pytest.approx(1.96, abs=1e-3)


def test_the_interval_reaches_zero_when_the_exact_test_is_in_doubt():
    found = paired_shares(*pairs(50, 5, 0, 45))
    assert (found.p, found.low) == (pytest.approx(0.0625), 0)
