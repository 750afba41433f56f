import tracemalloc

import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from workbench.analysis import messages
from workbench.analysis.intervals.roc_auc import auc, paired_auc, ranks
from workbench.analysis.intervals.sampling_design import Design


@pytest.fixture
def scored():
    random = np.random.default_rng(0)
    positive = random.random(1500) < 0.3
    first = positive + random.normal(size=1500)
    return positive, first.round(1), (first + random.normal(size=1500) / 2).round(1)


def test_ranks_are_dense():
    found = ranks(np.array([0.5, -1, 0.5, 9]))
    assert found.tolist() == [1, 0, 1, 2] and found.dtype == np.int32


def test_auc_matches_scikit_learn_with_ties_and_weights(scored):
    positive, scores, _ = scored
    for weights in (None, np.linspace(0, 2, 1500)):
        expected = roc_auc_score(positive, scores, sample_weight=weights)
        assert auc(ranks(scores), positive, Design(weights)).value == pytest.approx(expected)


def test_the_limits_solve_newcombes_equation(scored):
    positive, scores, _ = scored
    found, m, n = auc(ranks(scores), positive), positive.sum(), (~positive).sum()
    for limit in (found.low, found.high):
        # Hanley and McNeil's variance, with the mean class size in the numerator.
        q1, q2 = limit / (2 - limit), 2 * limit**2 / (1 + limit)
        variance = (limit * (1 - limit) + ((m + n) / 2 - 1) * (q1 + q2 - 2 * limit**2)) / (m * n)
        assert abs(found.value - limit) / variance**0.5 == pytest.approx(1.96, abs=1e-3)


def test_the_paired_test_is_delongs(scored):
    positive, first, second = scored
    wins = [(np.sign(s[positive][:, None] - s[~positive]) + 1) / 2 for s in (first, second)]
    change = wins[0] - wins[1]
    error = np.hypot(stats.sem(change.mean(axis=0)), stats.sem(change.mean(axis=1)))
    found = paired_auc(ranks(first), ranks(second), positive)
    assert found.value == pytest.approx(change.mean())
    assert (found.high - found.value) / error == pytest.approx(stats.norm.isf(0.025))
    assert found.p == pytest.approx(2 * stats.norm.sf(abs(change.mean()) / error), rel=1e-9)


@pytest.mark.parametrize(("each", "published"), [(30, True), (29, False)])
def test_from_thirty_of_each_outcome_nothing_is_added_to_delongs_test(each, published):
    positive, noise = np.arange(2 * each) < each, np.random.default_rng(1).normal(size=(2, 2 * each))
    first = 2 * positive + noise[0]
    second = first + noise[1] / 10
    wins = [(s[positive][:, None] > s[~positive]) * 1.0 for s in (first, second)]
    change = wins[0] - wins[1]
    error = np.hypot(stats.sem(change.mean(axis=0)), stats.sem(change.mean(axis=1)))
    found = paired_auc(ranks(first), ranks(second), positive)
    assert (found.p == pytest.approx(2 * stats.norm.sf(abs(change.mean()) / error))) == published


@pytest.mark.parametrize("weighted", [False, True])
def test_with_units_it_is_the_jackknife_that_deletes_each_in_turn(scored, weighted):
    positive, first, second = scored
    random = np.random.default_rng(1)
    units, weights = random.choice(12, 1500) * 3, random.lognormal(size=1500) if weighted else np.ones(1500)
    design = Design(weights if weighted else None, units)
    areas = np.array(
        [
            [roc_auc_score(positive[kept], s[kept], sample_weight=weights[kept]) for s in (first, second)]
            for kept in (units != unit for unit in np.unique(units))
        ]
    )
    critical = stats.t.isf(0.025, 11)
    found = paired_auc(ranks(first), ranks(second), positive, design)
    assert found.high - found.value == pytest.approx(critical * (11 * np.diff(areas).var()) ** 0.5)
    alone = auc(ranks(first), positive, design)
    assert (alone.high - alone.low) / 2 == pytest.approx(critical * (11 * areas[:, 0].var()) ** 0.5, rel=0.02)


def test_very_many_units_cost_no_more_than_their_rows():
    random = np.random.default_rng(0)
    positive, units = random.random(200_000) < 0.3, np.arange(200_000) // 2
    first, second = (ranks(positive + noise) for noise in random.normal(size=(2, 200_000)))
    found, plain = (
        paired_auc(first, second, positive, Design(units=units)),
        paired_auc(first, second, positive),
    )
    assert found.high - found.low == pytest.approx(plain.high - plain.low, rel=0.01)


def test_a_constant_is_exactly_one_half_and_shifts_the_other_interval(scored):
    positive, scores, _ = scored
    constant, alone = np.zeros(1500, np.int32), auc(ranks(scores), positive)
    flat = auc(constant, positive)
    assert (flat.value, flat.low, flat.high) == (0.5, 0.5, 0.5)
    assert paired_auc(ranks(scores), constant, positive).low == pytest.approx(alone.low - 0.5)
    assert paired_auc(constant, ranks(scores), positive).high == pytest.approx(0.5 - alone.low)


def test_perfect_separation_of_four_cases_proves_nothing():
    perfect, positive = np.arange(4), np.array([False, False, True, True])
    assert auc(perfect, positive).low < 0.5
    for other in (np.zeros(4, int), perfect[::-1], perfect):
        found = paired_auc(perfect, other, positive)
        assert found.p > 0.05 and found.low < 0 < found.high + 1e-9


def test_one_outcome_has_no_auc():
    found = auc(np.arange(2), np.zeros(2, bool))
    assert not found.defined and found.note.has(messages.one_class_to_rank)


def test_the_cost_follows_the_subset_and_not_its_ranks():
    tracemalloc.start()
    found = auc(np.array([5, 900_000, 40_000_000], np.int32), np.array([False, True, True]))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.value == 1 and peak < 100_000
