import numpy as np
import pytest
from pytest import approx
from scipy import stats
from scipy.special import expit
from scipy.stats import binom
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression
from statsmodels.stats.proportion import proportion_confint

from workbench.analysis import population_stability, threshold_sweep
from workbench.analysis.calibration import recalibration
from workbench.analysis.intervals import proportions
from workbench.analysis.intervals.roc_auc import ranks
from workbench.analysis.intervals.sample_size import growth_needed, widened
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.analysis.same_model_test import compare_answers


def scored(size, seed=0, decimals=2):
    random = np.random.default_rng(seed)
    chance = random.beta(2, 4, size).round(decimals)
    return chance, random.random(size) < chance


def test_the_sweep_gives_scikit_learns_curves_with_ties_and_weights():
    chance, happened = scored(500)
    weights = np.random.default_rng(1).uniform(0.1, 3, 500)
    found = threshold_sweep.sweep(chance, happened, Design(weights))
    alarms, recall, cuts = metrics.roc_curve(happened, chance, sample_weight=weights, drop_intermediate=False)
    assert found.false_positive_rate == approx(alarms[1:]) and found.recall == approx(recall[1:])
    assert found.cuts == approx(cuts[1:])
    precision = metrics.precision_recall_curve(happened, chance, sample_weight=weights)[0]
    assert found.precision == approx(precision[-2::-1])


def test_ks_is_scipys_and_undefined_for_one_outcome():
    chance, happened = scored(700)
    expected = stats.ks_2samp(chance[happened], chance[~happened]).statistic
    assert threshold_sweep.ks(ranks(chance), happened).value == approx(expected)
    assert not threshold_sweep.ks(ranks(chance), np.ones(700, bool)).defined


@pytest.mark.parametrize(("size", "shift"), [(50, 0), (50, 1), (500, 0), (500, 0.5), (500, 3), (5_000, 1)])
def test_the_interval_of_ks_covers_the_truth(size, shift):
    random, truth, covered = np.random.default_rng(size), 2 * stats.norm.cdf(shift / 2) - 1, []
    for _ in range(200):
        positive = random.random(size) < 0.3
        found = threshold_sweep.ks(ranks(random.normal(size=size) + shift * positive), positive)
        covered.append(found.low <= truth <= found.high)
    assert np.mean(covered) >= 0.93


@pytest.mark.parametrize(("size", "shift"), [(100, 0), (500, 0), (500, 0.3), (5_000, 0.3), (5_000, 0.7)])
def test_psi_follows_its_formula_and_its_interval_covers_the_truth(size, shift):
    random, cuts, covered = np.random.default_rng(size), stats.norm.ppf(np.arange(11) / 10), []
    later = np.diff(stats.norm.cdf(cuts - shift))
    truth = (later - 0.1) @ np.log(later / 0.1)
    for _ in range(200):
        values = np.append(random.normal(size=size), random.normal(shift, size=size))
        codes = population_stability.bin_codes(population_stability.bins_of(values[:size]), values)
        found = population_stability.psi(codes, PLAIN, np.arange(size), np.arange(size, 2 * size))
        covered.append(found.low <= truth + 1e-9 and truth <= found.high)
    first, second = (np.bincount(part) / size for part in (codes[:size], codes[size:]))
    assert found.value == approx(stats.entropy(first, second) + stats.entropy(second, first))
    assert np.mean(covered) >= 0.9


def test_the_isotonic_curve_is_scikit_learns():
    chance, happened = scored(800)
    corners = recalibration.isotonic(chance, happened, PLAIN)
    assert np.interp(chance, *corners) == approx(IsotonicRegression().fit_transform(chance, happened))


@pytest.mark.parametrize("size", [1_000, 8_000])
def test_recalibrating_recovers_the_true_chances_and_gains_nothing_from_noise(size):
    random = np.random.default_rng(0)
    odds = random.normal(size=size)
    happened = random.random(size) < expit(odds)
    restated = recalibration.cross_fitted(expit(3 * odds), happened, PLAIN)
    assert np.abs(restated - expit(odds)).mean() < 0.035
    # Each unit's rows share an outcome and a chance, so a fit that saw one would seem to predict the rest.
    units = np.arange(size) // 20
    chance, luck = random.random(size)[units], (random.random(size) < 0.5)[units]
    assert np.mean((recalibration.cross_fitted(chance, luck, Design(units=units)) - luck) ** 2) > 0.24
    assert recalibration.cross_fitted(chance[:30], luck[:30], PLAIN) is None


@pytest.mark.parametrize(("right", "size", "limit"), [(85, 100, 0.8), (930, 1000, 0.92), (76, 100, 0.8)])
def test_the_cases_said_to_settle_a_share_do_so_four_times_in_five(right, size, limit):
    needed = round(size * growth_needed(proportions.share(np.arange(size) < right), limit, share=True))
    counts = np.arange(needed + 1)
    low, high = proportion_confint(counts, needed, method="wilson")
    settled = (low > limit) | (high < limit)
    assert binom.pmf(counts, needed, right / size)[settled].sum() == approx(0.8, abs=0.025)


def test_a_widened_interval_is_about_wilsons_at_bonferronis_level():
    found = widened(proportions.share(np.arange(200) < 140), 6)
    assert (found.low, found.high) == approx(proportion_confint(140, 200, 0.05 / 6, "wilson"), abs=0.003)


def test_a_random_model_is_taken_for_itself_and_told_from_another():
    random = np.random.default_rng(0)

    def asked(habits):
        return [tuple(map(str, random.choice(4, 2, p=each))) for each in habits]

    own, other = random.dirichlet([0.2] * 4, (2, 30))
    assert sum(compare_answers(asked(own), asked(own)).p < 0.05 for _ in range(60)) <= 5
    assert all(compare_answers(asked(own), asked(other)).p < 0.01 for _ in range(10))


def test_rounding_and_failed_probes_are_no_change():
    before = [((0.3, 0.7), (0.3, 0.7))] * 20 + [("a", None)]
    found = compare_answers(before, [((0.3 + 1e-9, 0.7),) * 2] * 20 + [("b", "b")])
    assert (found.probes, found.changed, found.p) == (20, 0, 1)
