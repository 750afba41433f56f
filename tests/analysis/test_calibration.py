import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import calibration_curve
from sklearn.isotonic import IsotonicRegression

from workbench.analysis.calibration.reliability import (
    BINS,
    bin_codes,
    check_calibration,
    decompose_brier,
    ece,
    reliability,
)
from workbench.analysis.intervals.sampling_design import Design


@pytest.fixture
def forecasts():
    random = np.random.default_rng(0)
    chance = random.random(800)
    return chance, random.random(800) < chance**2


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_bins_are_closed_on_the_right(kind):
    edges = (np.arange(11) / 10).astype(kind)
    assert bin_codes(edges).tolist() == [0, *range(10)]
    assert bin_codes(edges[:-1] + 1e-5).tolist() == list(range(10))
    assert bin_codes(np.array([1 - 0.7])).tolist() == [2]


def test_certainty_falls_in_the_last_bin():
    assert ece(np.array([0.92, 1.0]), np.array([True, False])).value == pytest.approx(0.46)


@pytest.mark.parametrize(
    ("name", "published"),
    [("snacks", 2.44), ("probs_resnet110_c10_logits", 4.75), ("resnext101_32x8d", 8.07)],
)
def test_published_errors(shared_data, name, published):
    table = pd.read_csv(shared_data / "calibration" / f"{name}.csv")
    found = ece(table["confidence"].to_numpy(), (table["true_label"] == table["pred_label"]).to_numpy())
    assert round(100 * found.value, 2) == published


def test_the_diagram_matches_scikit_learn(forecasts):
    chance, happened = forecasts
    observed, predicted = calibration_curve(happened, chance, n_bins=BINS)
    found = reliability(chance, happened, bin_codes(chance), BINS)
    assert [point.predicted for point in found] == pytest.approx(predicted)
    assert [point.observed.value for point in found] == pytest.approx(observed)


def test_scores_that_are_no_chances_get_rates_but_no_error():
    scores, happened = np.array([300.0, 850, 800]), np.array([False, True, True])
    found = reliability(scores, happened, np.array([0, 2, 2]), 3)
    assert [(point.index, point.predicted) for point in found] == [(0, 300), (2, 825)]
    assert not ece(scores, happened).defined
    assert check_calibration(scores, happened).floor is None


def test_the_margin_is_that_of_resampling_rows(forecasts):
    chance, happened = forecasts
    codes, residual = bin_codes(chance), (happened - chance) / 800
    picks = np.random.default_rng(1).integers(800, size=(2000, 800))
    errors = [np.bincount(codes[rows], residual[rows]) - np.bincount(codes, residual) for rows in picks]
    found = ece(chance, happened)
    assert 0.95 < (found.high - found.value) / np.quantile(np.abs(errors).sum(axis=1), 0.95) < 1.2


def test_the_floor_is_what_a_calibrated_model_shows(forecasts):
    chance, happened = forecasts
    codes, outcomes = bin_codes(chance), np.random.default_rng(1).random((2000, 800)) < chance
    errors = [np.abs(np.bincount(codes, outcome - chance)).sum() / 800 for outcome in outcomes]
    found = check_calibration(chance, happened)
    assert found.floor == pytest.approx(np.quantile(errors, 0.95), rel=0.05)
    assert found.miscalibrated and ece(chance, happened).value > found.floor


def test_the_brier_parts_match_an_isotonic_fit(forecasts):
    chance, happened, weights = forecasts[0].round(2), forecasts[1], np.linspace(0.1, 2, 800)
    fitted = IsotonicRegression().fit(chance, happened, weights).predict(chance)
    brier, best = (np.average((stated - happened) ** 2, weights=weights) for stated in (chance, fitted))
    parts = decompose_brier(chance, happened, Design(weights))
    assert parts.miscalibration.value == pytest.approx(brier - best)
    assert parts.uncertainty.value - parts.discrimination.value == pytest.approx(best)
