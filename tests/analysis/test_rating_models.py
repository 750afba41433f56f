"""Preferences, harshness, planning and the judge-assisted mean."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from benchmarks.ratings import summeval, trial
from workbench.analysis import messages
from workbench.analysis.intervals.means import mean
from workbench.analysis.intervals.proportions import share
from workbench.analysis.intervals.sampling_design import Design
from workbench.analysis.ratings.pairwise_preferences import bradley_terry, win_rate
from workbench.analysis.ratings.panel_size import items_needed, items_to_bound, margin_reached
from workbench.analysis.ratings.prediction_powered import assisted_mean
from workbench.analysis.ratings.rater_effects import remove_rater_effects


def contests(random, strengths, count):
    first = random.integers(len(strengths), size=count)
    second = (first + random.integers(1, len(strengths), size=count)) % len(strengths)
    return first, second, (random.random(count) < expit(strengths[first] - strengths[second])) * 1.0


def test_bradley_terry_matches_a_logistic_regression_with_ties_as_halves():
    first, second, outcome = contests(np.random.default_rng(0), np.array([1, 0.2, -0.4, -0.8]), 4000)
    outcome[::7] = 0.5
    sides = np.eye(4)[first] - np.eye(4)[second]
    fit = sm.GLM(outcome, sides[:, :3] - sides[:, 3:], sm.families.Binomial()).fit(cov_type="HC0")
    for found, strength, limits in zip(
        bradley_terry(first, second, outcome, 4), fit.params, fit.conf_int(), strict=False
    ):
        assert (found.value, found.low, found.high) == pytest.approx(expit([strength, *limits]), abs=0.001)


def test_a_model_that_never_lost_has_a_finite_and_uncertain_strength():
    winner, loser, absent = bradley_terry(np.zeros(4, int), np.ones(4, int), np.ones(4), 3)
    assert winner.low < 0.5 < winner.value < winner.high < 1
    assert loser.value == pytest.approx(1 - winner.value) and not absent.defined


def test_models_that_never_met_are_not_ranked():
    found = bradley_terry(np.array([0, 2]), np.array([1, 3]), np.ones(2), 4)
    assert all(each.note.has(messages.models_not_linked) for each in found)


def test_raters_who_repeat_one_another_add_no_certainty():
    random, strengths, covered = np.random.default_rng(1), np.array([0.7, 0, -0.7]), []
    cases = np.repeat(np.arange(50), 4)
    for _ in range(200):
        found = bradley_terry(*(each[cases] for each in contests(random, strengths, 50)), 3, cases)
        covered += [
            each.low <= truth <= each.high for each, truth in zip(found, expit(strengths), strict=True)
        ]
    assert 0.93 <= np.mean(covered) <= 0.99


def test_a_win_rate_counts_ties_half_and_its_test_agrees_with_its_interval():
    assert win_rate(np.array([1, 1, 0.5, 0, np.nan])).value == 0.625
    for wins in range(21):
        found = win_rate((np.arange(20) < wins) * 1.0)
        assert (found.p < 0.05) == (found.low > 0.5 or found.high < 0.5)


def test_a_harsh_rater_no_longer_drags_down_the_items_that_fell_to_them():
    random = np.random.default_rng(2)
    worth, habits = random.normal(3, 1, 300), np.array([-1.0, 0.5, 0.5])
    items = np.repeat(np.arange(300), 2)
    raters = (items // 100 + np.tile([0, 1], 300)) % 3
    values = worth[items] + habits[raters] + random.normal(0, 0.3, 600)
    found = remove_rater_effects(items, raters, values, 301, 4)
    assert np.abs((found.values[:300] - worth).reshape(3, 100).mean(axis=1)).max() < 0.06
    assert found.values[:300].mean() == pytest.approx(values.mean()) and np.isnan(found.values[300])
    fit = sm.OLS(values, np.c_[np.eye(300)[items], np.eye(3)[raters, :2] - (raters == 2)[:, None]]).fit()
    assert [each.value for each in found.offsets[:2]] == pytest.approx(fit.params[300:])
    assert found.offsets[0].below(-0.9) and not found.offsets[3].defined


def test_raters_who_share_no_item_are_left_as_they_are():
    found = remove_rater_effects(np.arange(4), np.array([0, 0, 1, 1]), np.array([1.0, 2, 4, 5]), 4, 2)
    assert found.values.tolist() == [1, 2, 4, 5] and not found.offsets[0].defined


def test_equal_raters_are_seldom_called_harsh():
    random, items, raters = np.random.default_rng(3), np.repeat(np.arange(20), 3), np.tile(np.arange(3), 20)
    alarms = [
        remove_rater_effects(items, raters, random.integers(1, 6, 60) * 1.0, 20, 3).offsets[0].p < 0.05
        for _ in range(400)
    ]
    assert np.mean(alarms) <= 0.06


def test_the_planned_number_of_items_reaches_the_margin():
    items = items_needed(0.1, 1.0, 3, 0.5)
    assert margin_reached(items, 1.0, 3, 0.5) <= 0.1 < margin_reached(items - 1, 1.0, 3, 0.5)
    random = np.random.default_rng(4)
    ratings = 0.5**0.5 * (random.normal(size=(items, 1)) + random.normal(size=(items, 3)))
    found = mean(ratings.mean(axis=1))
    assert (found.high - found.low) / 2 == pytest.approx(0.1, rel=0.12)
    clean = items_to_bound(0.01)
    assert share(np.zeros(clean, bool)).high <= 0.01 < share(np.zeros(clean - 1, bool)).high


def judged(random, rated=60, size=1000, noise=0.4):
    truth = random.normal(3, 1, size)
    return np.where(np.arange(size) < rated, truth, np.nan), truth - 2 + random.normal(0, noise, size)


def test_a_biased_judge_on_any_scale_narrows_the_interval_without_moving_it_off_the_truth():
    ratings, scores = judged(np.random.default_rng(5))
    found, rescaled = assisted_mean(ratings, scores), assisted_mean(ratings, scores * 1e-4 + 7)
    assert found.estimate.low < 3 < found.estimate.high and found.saved > 100
    assert rescaled.estimate.low == pytest.approx(found.estimate.low)


def test_a_judge_that_cannot_help_leaves_the_estimate_of_people_alone():
    ratings, scores = judged(np.random.default_rng(6))
    few = np.where(np.arange(1000) < 20, ratings, np.nan)
    patchy = np.where(np.arange(1000) < 80, scores, np.nan)
    for given in (
        (ratings, patchy),
        (ratings, -scores),
        (ratings, np.ones(1000)),
        (few, scores),
        (ratings, scores * np.nan),
    ):
        found = assisted_mean(*given)
        assert (found.estimate.low, found.saved) == (found.alone.low, 0) and found.estimate.note
    assert not assisted_mean(ratings * np.nan, scores).estimate.defined


@pytest.mark.slow
@pytest.mark.parametrize(
    "world", ["useless", "fails on the worst", "rare yes", "few unrated", "people", "groups"]
)
def test_the_assisted_interval_covers_whatever_the_judge_does(world):
    random, covered = np.random.default_rng(7), []
    for _ in range(500):
        size, truth, design, bounds = (65 if world == "few unrated" else 600), 3, Design(), (-np.inf, np.inf)
        ratings, scores = judged(random, 50, size, 50 if world == "useless" else 0.4)
        if world == "fails on the worst":
            scores[scores < 0.5] = np.nan
        elif world == "rare yes":
            ratings, truth, bounds = np.where(np.isnan(ratings), np.nan, ratings > 4.2816), 0.1, (0.0, 1.0)
            scores = (scores > 2.2) * 1.0
        elif world == "people":
            units = np.repeat(np.arange(size), 3)
            ratings, scores, design = ratings[units], scores[units], Design(units=units)
        elif world == "groups":
            small = (np.arange(size) < 25) | (np.arange(size) >= 565)
            ratings, scores, truth = ratings - 2 * small, scores - small, 2.8
            design = Design(weights=np.where(small, 60, 540) / 25)
        found = assisted_mean(ratings, scores, design, bounds=bounds).estimate
        covered.append(found.low <= truth <= found.high)
    assert np.mean(covered) >= 0.925


@pytest.mark.slow
@pytest.mark.parametrize("criterion", ["coherence", "consistency", "fluency", "relevance"])
def test_on_summeval_the_assisted_interval_covers_and_is_no_wider(shared_data, criterion):
    table = summeval(shared_data / "ratings").query("criterion == @criterion")
    found = trial(table["score"].to_numpy(), table["gpt-4o"].to_numpy(float), 2000)
    assert found["covered"] >= 0.93 and found["width"] <= found["width alone"]


def test_with_a_rare_yes_a_poor_judge_neither_widens_the_interval_nor_claims_a_saving():
    random, found = np.random.default_rng(8), []
    for _ in range(40):
        ratings = np.where(np.arange(1000) < 100, random.random(1000) < 0.06, np.nan)
        found.append(assisted_mean(ratings, random.random(1000), bounds=(0.0, 1.0)))
    widths = np.array([(e.estimate.high - e.estimate.low, e.alone.high - e.alone.low) for e in found])
    assert widths[:, 0].mean() <= 1.01 * widths[:, 1].mean() and np.mean([e.saved for e in found]) < 2
