import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from workbench.analysis import messages
from workbench.analysis.intervals.confusion_metrics import METRICS, from_counts, paired_from_counts
from workbench.analysis.intervals.sampling_design import Design


def expected(metric, truth, predicted, weights, positive):
    if metric == "balanced_accuracy":
        return metrics.balanced_accuracy_score(truth, predicted, sample_weight=weights)
    labels = np.setdiff1d(np.union1d(truth, predicted), -1) if positive is None else [positive]
    score = getattr(metrics, f"{metric}_score")
    return score(truth, predicted, labels=labels, average="macro", sample_weight=weights, zero_division=0)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("metric", METRICS)
@pytest.mark.parametrize(("classes", "positive"), [(2, 0), (2, None), (5, 3), (77, None), (1000, None)])
@pytest.mark.parametrize("weighted", [False, True])
def test_values_match_scikit_learn(metric, classes, positive, weighted):
    random, size = np.random.default_rng(classes), max(2000, 10 * classes)
    truth, weights = random.integers(classes, size=size), random.random(size) if weighted else None
    # Wrong answers include none at all and classes that never occur.
    models = [
        np.where(random.random(size) < right, truth, random.integers(-1, classes + 2, size))
        for right in (0.9, 0.6)
    ]
    first, second = (expected(metric, truth, model, weights, positive) for model in models)
    found = from_counts(metric, truth, models[0], Design(weights), positive=positive)
    assert found.value == pytest.approx(first) and found.low < found.value < found.high
    difference = paired_from_counts(metric, truth, *models, Design(weights), positive=positive)
    assert difference.value == pytest.approx(first - second) and difference.above(0)


@pytest.mark.parametrize(("positive", "precision", "recall"), [(0, 1, 0.5), (1, 2 / 3, 1)])
def test_the_positive_class_matters(positive, precision, recall):
    truth, predicted = np.array([0, 0, 1, 1]), np.array([0, 1, 1, 1])
    assert from_counts("precision", truth, predicted, positive=positive).value == precision
    assert from_counts("recall", truth, predicted, positive=positive).value == recall


def test_the_draws_of_f1_follow_their_closed_form():
    truth, predicted = np.repeat([1, 1, 0, 0], [30, 8, 5, 57]), np.repeat([1, 0, 1, 0], [30, 8, 5, 57])
    overlap = stats.beta.ppf([0.025, 0.975], 30.5, 14)
    found = from_counts("f1", truth, predicted, positive=1)
    assert (found.low, found.high) == pytest.approx(2 * overlap / (1 + overlap), abs=0.007)


def test_figures_without_a_denominator_are_undefined():
    zeros, mixed = np.zeros(2, int), np.arange(2)
    assert not from_counts("recall", zeros, mixed, positive=1).defined
    assert not from_counts("precision", mixed, zeros, positive=1).defined
    assert not from_counts("balanced_accuracy", zeros, mixed, positive=None).defined


def test_approving_everyone_is_no_better_than_a_guess():
    truth, random = (np.arange(1000) < 30).astype(int), np.random.default_rng(0)
    everyone, guess = np.zeros(1000, int), random.permutation(truth)
    assert from_counts("balanced_accuracy", truth, everyone, positive=1).value == 0.5
    assert not paired_from_counts("balanced_accuracy", truth, everyone, guess, positive=1).above(0)


@pytest.mark.parametrize("sizes", [[1000, 2], [1000, 1000, 2]])
def test_a_tiny_class_stays_uncertain_however_it_is_weighted(sizes):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    for weights in (None, 1 / np.array(sizes)[truth]):
        assert from_counts("balanced_accuracy", truth, truth, Design(weights), positive=None).low < 0.85


@pytest.mark.parametrize("metric", METRICS)
def test_a_good_model_beats_a_constant_that_never_names_most_classes(metric):
    truth = np.arange(300) % 3
    model = np.where(np.arange(300) < 240, truth, 0)
    found = paired_from_counts(metric, truth, model, np.zeros(300, int), positive=None)
    assert found.above(0) and found.high - found.low < 0.2


@pytest.mark.parametrize("metric", METRICS)
def test_sparse_classes_bring_a_caution(metric):
    for cases, cautioned in ((200, True), (2000, False)):
        truth = np.arange(cases) % 77
        assert bool(from_counts(metric, truth, truth, positive=None).note) == cautioned


def test_an_average_over_hundreds_of_sparse_classes_has_no_interval():
    truth = np.arange(900) % 300
    found = from_counts("f1", truth, truth, positive=None)
    assert (found.value, found.low, found.high) == (1, None, None) and found.note.has(
        messages.too_sparse_for_interval
    )
