import numpy as np
import pytest
from scipy.stats import spearmanr

from workbench.analysis import messages
from workbench.analysis.ratings.judge_agreement import lean, rank_agreement, rescaled


def test_rank_agreement_matches_scipy_and_copies_of_a_case_add_no_certainty():
    random = np.random.default_rng(0)
    ratings = random.integers(1, 6, 60) * 1.0
    scores, cases = ratings + random.normal(0, 1.5, 60), np.arange(60)
    found = rank_agreement(scores, ratings, cases)
    assert found.value == pytest.approx(spearmanr(scores, ratings).statistic)
    copied = rank_agreement(*(np.repeat(each, 8) for each in (scores, ratings, cases)))
    assert copied.n == 60 and copied.high - copied.low > 0.7 * (found.high - found.low)
    assert rank_agreement(ratings, ratings, cases).low < 1
    assert not rank_agreement(scores[:9], ratings[:9], cases[:9]).defined
    assert not rank_agreement(np.ones(60), ratings, cases).defined


def test_rank_agreement_covers_its_true_value():
    random = np.random.default_rng(1)

    def found(size):
        worth = random.normal(size=size)
        ratings = np.digitize(worth + random.normal(0, 0.6, size), [-1.5, -1, -0.5]) * 1.0
        return rank_agreement(worth + random.normal(0, 0.8, size), ratings, np.arange(size))

    truth = found(100_000).value
    assert np.mean([each.low <= truth <= each.high for each in (found(50) for _ in range(400))]) >= 0.93


def length_bias(random, judge_noise, rater_noise, planted=0.0, size=200):
    """Longer answers really are better, and the judge has a scale of its own."""
    length = random.normal(size=size)
    worth = 0.7 * length + random.normal(0, 0.7, size)
    ratings = worth + random.normal(0, rater_noise, size)
    scores = 40 * (worth + planted * length + random.normal(0, judge_noise, size))
    return lean(rescaled(scores, ratings), ratings, length, np.arange(size))


@pytest.mark.parametrize("noise", [(0.0, 0.8), (1.5, 0.0), (0.6, 0.6), (0.05, 0.05)])
def test_a_fair_judge_is_not_called_biased_because_someone_is_noisy(noise):
    random = np.random.default_rng(2)
    assert np.mean([length_bias(random, *noise).p < 0.05 for _ in range(200)]) <= 0.06


@pytest.mark.parametrize("planted", [0.8, -0.8])
def test_a_planted_taste_for_length_is_found(planted):
    found = length_bias(np.random.default_rng(3), 0.3, 0.3, planted)
    assert found.p < 0.001 and (found.above(0) if planted > 0 else found.below(0))


def test_a_feature_that_few_answers_have_is_not_tested():
    values = np.arange(40.0)
    assert lean(values, values, (values < 3) * 1.0, np.arange(40)).note.has(messages.few_answers_differ)
    assert lean(values, values, (values >= 3) * 1.0, np.arange(40)).note.has(messages.few_answers_differ)
