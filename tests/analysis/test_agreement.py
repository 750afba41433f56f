import krippendorff
import numpy as np
import pytest
from scipy.stats import t
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats import inter_rater

from workbench.analysis import messages
from workbench.analysis.ratings.agreement import (
    cohen_kappa,
    exact_agreement,
    fleiss_kappa,
    krippendorff_alpha,
    reading,
)
from workbench.domain.estimate import Estimate

LEVELS = ("nominal", "ordinal", "interval", "ratio")
EVEN, TOP_HEAVY = (-1.2, -0.4, 0.4, 1.2), (-2, -1.6, -1.2, -0.8)


def panel(random, items, raters=3, shared=0.6, cuts=EVEN, missing=0.0):
    """Ratings by item and rater."""
    felt = shared**0.5 * random.normal(size=(items, 1))
    felt = felt + (1 - shared) ** 0.5 * random.normal(size=(items, raters))
    ratings = np.digitize(felt, cuts) + 1.0 if cuts else np.exp(felt)
    return np.where(random.random(ratings.shape) < missing, np.nan, ratings)


def long(ratings):
    return np.repeat(np.arange(len(ratings)), ratings.shape[1]), ratings.ravel()


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("cuts", [EVEN, TOP_HEAVY, ()])
def test_alpha_matches_the_reference_library_with_missing_ratings(level, cuts):
    ratings = panel(np.random.default_rng(1), 40, 4, cuts=cuts, missing=0.3)
    found = krippendorff_alpha(*long(ratings), level)
    assert found.value == pytest.approx(krippendorff.alpha(ratings.T, level_of_measurement=level), abs=1e-12)
    assert found.n == (np.isfinite(ratings).sum(axis=1) > 1).sum()


MEASURES = {level: lambda r, level=level: krippendorff_alpha(*long(r), level) for level in LEVELS}
MEASURES |= {"fleiss": lambda r: fleiss_kappa(*long(r)), "cohen": lambda r: cohen_kappa(*r.T[:2])}


@pytest.mark.parametrize("name", MEASURES)
def test_the_one_pass_jackknife_matches_leaving_each_item_out(name, monkeypatch):
    monkeypatch.setattr("workbench.analysis.ratings.agreement._unseen", lambda *_: (0.0, 0.0))
    ratings, measure = panel(np.random.default_rng(2), 150), MEASURES[name]
    found = measure(ratings)
    left_out = np.arctanh([measure(np.delete(ratings, item, 0)).value for item in range(150)])
    reach = t.ppf(0.975, 149) * np.sqrt(149 * left_out.var())
    limits = np.tanh(np.arctanh(found.value) + np.array([-reach, reach]))
    assert (found.low, found.high) == pytest.approx(limits, abs=0.002)


def test_the_kappas_match_statsmodels_and_scikit_learn():
    ratings = panel(np.random.default_rng(3), 80)
    table = inter_rater.aggregate_raters(ratings)[0]
    assert fleiss_kappa(*long(ratings)).value == pytest.approx(inter_rater.fleiss_kappa(table))
    assert cohen_kappa(*ratings.T[:2]).value == pytest.approx(cohen_kappa_score(*ratings.T[:2]))
    ratings[0, 0] = np.nan
    assert fleiss_kappa(*long(ratings)).note.has(messages.unequal_rating_counts)
    assert cohen_kappa(*ratings.T[:2]).n == 79


def test_exact_agreement_counts_matching_pairs():
    assert exact_agreement(*long(np.array([[1, 1, 1], [1, 1, 2.0]]))).value == pytest.approx(2 / 3)


@pytest.mark.parametrize("level", LEVELS)
def test_alpha_is_undefined_without_overlap_or_variation(level):
    assert krippendorff_alpha(np.arange(5), np.arange(5.0), level).note.has(messages.none_rated_twice)
    assert not krippendorff_alpha(np.array([]), np.array([]), level).defined
    assert krippendorff_alpha(*long(np.full((9, 2), 4.0)), level).note.has(messages.all_ratings_alike)


@pytest.mark.parametrize("name", MEASURES)
def test_perfect_agreement_on_a_few_items_is_no_certainty(name):
    found = MEASURES[name](np.repeat([[0.0], [1], [2], [1], [2], [0]], 2, axis=1))
    assert found.value == pytest.approx(1) and found.low < 0.8


def test_a_continuous_scale_with_thousands_of_distinct_values_is_measured():
    ratings = panel(np.random.default_rng(4), 6400, cuts=())
    found = krippendorff_alpha(*long(np.log(ratings)), "interval")
    assert found.low < 0.6 < found.high < found.low + 0.04


def test_the_reading_follows_the_interval_and_not_the_value():
    assert reading(Estimate(0.9, 0.4, 0.98)).has(messages.agreement_unclear)
    assert reading(Estimate(0.9, 0.85, 0.95)).has(messages.agreement_reliable)
    assert reading(Estimate(0.4, 0.3, 0.5)).has(messages.agreement_low)


@pytest.mark.slow
@pytest.mark.parametrize("level", LEVELS)
def test_intervals_cover_the_true_alpha_even_when_most_ratings_are_top_marks(level):
    random, rates = np.random.default_rng(5), []
    for cuts in (EVEN, TOP_HEAVY):
        for shared in (0.1, 0.6, 0.9):
            truth = krippendorff_alpha(*long(panel(random, 100_000, 2, shared, cuts)), level).value
            found = [krippendorff_alpha(*long(panel(random, 50, 2, shared, cuts)), level) for _ in range(200)]
            rates.append(np.mean([each.low <= truth <= each.high for each in found]))
    assert np.mean(rates) >= 0.93 and min(rates) >= 0.88
