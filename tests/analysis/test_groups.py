import numpy as np
import pytest
from fairlearn.metrics import demographic_parity_difference, demographic_parity_ratio
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from workbench.analysis.intervals.group_comparisons import compare_means, compare_shares, holm
from workbench.analysis.intervals.sampling_design import Design


def selected(*groups):
    """Hits, codes and the number of groups, from each group's (hits, cases)."""
    hits = np.concatenate([np.arange(cases) < count for count, cases in groups])
    return hits, np.repeat(np.arange(len(groups)), [cases for _, cases in groups]), len(groups)


def test_values_match_fairlearn():
    hits, codes, count = selected((30, 100), (45, 90), (20, 200))
    weights = np.random.default_rng(0).random(len(hits))
    found = compare_shares(hits, codes, count, Design(weights))
    options = {"sensitive_features": codes, "sample_weight": weights}
    assert found.lowest_ratio.value == pytest.approx(demographic_parity_ratio(hits, hits, **options))
    assert found.largest_gap.value == pytest.approx(demographic_parity_difference(hits, hits, **options))
    assert found.clearest == (1, 2)


def test_two_groups_get_score_intervals():
    found = compare_shares(*selected((560, 700), (480, 800)))
    gap = confint_proportions_2indep(560, 700, 480, 800, method="newcomb")
    ratio = confint_proportions_2indep(480, 800, 560, 700, method="score", compare="ratio")
    assert (found.largest_gap.low, found.largest_gap.high) == pytest.approx(gap)
    assert (found.ratios[1].low, found.ratios[1].high) == pytest.approx(ratio, abs=1e-3)


def test_the_ratio_is_to_the_highest_group():
    found = compare_shares(*selected((95, 100), (90, 100), (0, 0)))
    assert [ratio.value for ratio in found.ratios] == [1, pytest.approx(0.947, abs=5e-4), None]
    assert found.clearest is None and found.largest_gap.low == 0


def test_there_is_no_ratio_when_nobody_is_selected_or_there_is_one_group():
    found = compare_shares(*selected((0, 10), (0, 20)))
    assert [rate.value for rate in found.rates] == [0, 0]
    assert not found.lowest_ratio.defined and not found.lowest_ratio.above(0.8)
    assert not compare_shares(*selected((3, 10), (0, 0))).ratios[0].defined


def test_more_groups_or_a_stricter_level_ask_for_more_evidence():
    pair = [(60, 100), (43, 100)]
    assert compare_shares(*selected(*pair)).clearest == (0, 1)
    assert compare_shares(*selected(*pair), alpha=0.005).clearest is None
    assert compare_shares(*selected(*pair, *[(50, 100)] * 4)).clearest is None


def test_tiny_groups_neither_raise_an_alarm_nor_hide_one():
    tiny = [(1, 1), (0, 2), *[(0, 1)] * 196]
    assert compare_shares(*selected((200, 10_000), (200, 10_000), *tiny)).clearest is None
    assert compare_shares(*selected((200, 10_000), (600, 10_000), *tiny)).clearest == (1, 0)


def test_two_large_groups_get_welchs_interval():
    random = np.random.default_rng(0)
    first, second = random.normal(1, size=2000), random.normal(size=1000)
    found = compare_means(np.concatenate([first, second]), np.repeat([0, 1], [2000, 1000]), 2)
    expected = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert (found.largest_gap.low, found.largest_gap.high) == pytest.approx(tuple(expected), abs=0.003)


def test_a_lone_large_error_does_not_outshine_a_real_gap():
    random = np.random.default_rng(0)
    errors = np.concatenate([random.exponential(1, 500), random.exponential(2, 500), [15]])
    found = compare_means(errors, np.repeat([0, 1, 2], [500, 500, 1]), 3, bounds=(0, np.inf))
    assert found.clearest == (1, 0) and found.largest_gap.above(0)


def test_holm_matches_statsmodels():
    p_values = [0.04, 0.001, 0.7, 0.011, 0.011, 0.6]
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])
    assert holm([]) == []
