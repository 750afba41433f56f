"""The figures at a horizon, against lifelines, scikit-learn and their definitions."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from benchmarks.coverage_survival import METHODS
from workbench.analysis.intervals.roc_auc import ranks
from workbench.analysis.intervals.sampling_design import Design
from workbench.analysis.survival import calibration, cut_off, discrimination, messages
from workbench.analysis.survival.kaplan_meier import Cohort, followed_until, incidence

lifelines = pytest.importorskip("lifelines")
HORIZON, SIZE = 5, 400


@pytest.fixture(scope="module", params=["distinct times", "tied times"])
def data(request):
    random = np.random.default_rng(0)
    x = random.normal(size=SIZE).round(1)
    event, leaves = random.exponential(8 * np.exp(-x)), random.uniform(0, 10, SIZE)
    if request.param == "tied times":
        event, leaves = np.ceil(event), np.ceil(leaves)
    return np.minimum(event, leaves), event <= leaves, -np.expm1(-HORIZON / 8 * np.exp(x))


def risk_by(time, ended, weights=None, at=HORIZON):
    return 1 - lifelines.KaplanMeierFitter().fit(time, ended, weights=weights).predict(at)


def test_the_risk_is_kaplan_meiers_with_greenwoods_variance(data):
    time, ended, chance = data
    cohort = Cohort.of(time, ended, HORIZON)
    found, table = calibration.observed(cohort), lifelines.KaplanMeierFitter().fit(time, ended).event_table
    table = table[table.index <= HORIZON]
    greenwood = (table.observed / table.at_risk / (table.at_risk - table.observed)).sum()
    assert found.value == pytest.approx(risk_by(time, ended))
    assert (found.influence**2).mean() / SIZE == pytest.approx(greenwood * (1 - found.value) ** 2)
    assert calibration.observed_expected(cohort, chance).value == pytest.approx(found.value / chance.mean())
    at = np.array([0.0, 1.0, 2.5, 7.0])
    assert incidence(time, ended, at) == pytest.approx(risk_by(time, ended, at=at).to_numpy())
    median = lifelines.KaplanMeierFitter().fit(time, ~ended).median_survival_time_
    assert followed_until(time, ended, 0.5) == median


def test_the_c_index_is_harrells_on_follow_up_cut_at_the_horizon(data):
    time, ended, chance = data
    expected = lifelines.utils.concordance_index(
        np.minimum(time, HORIZON), -chance, ended & (time <= HORIZON)
    )
    found = discrimination.concordance(Cohort.of(time, ended, HORIZON), ranks(chance))
    assert found.value == pytest.approx(expected)


def test_auc_and_brier_weight_by_the_inverse_chance_of_censoring(data):
    time, ended, chance = data
    event = ended & (time <= HORIZON)
    # In a tie, the event comes first.
    followed = lifelines.KaplanMeierFitter().fit(time - 1e-7 * ended, ~ended)
    weights = (event | (time >= HORIZON)) / followed.predict(np.minimum(time, HORIZON) - 1e-6).to_numpy()
    cohort, loss = Cohort.of(time, ended, HORIZON), (weights * (event - chance) ** 2).mean()
    area, risk = roc_auc_score(event, chance, sample_weight=weights), risk_by(time, ended)
    assert discrimination.auc(cohort, ranks(chance)).value == pytest.approx(area)
    assert calibration.brier(cohort, chance).value == pytest.approx(loss)
    assert calibration.scaled_brier(cohort, chance).value == pytest.approx(1 - loss / risk / (1 - risk))


def test_the_slope_is_a_cox_regressions(data):
    time, ended, chance = data
    weights = np.random.default_rng(1).uniform(1, 3, SIZE)
    cohort = Cohort.of(time, ended, HORIZON, Design(weights))
    frame = pd.DataFrame({"t": np.minimum(time, HORIZON), "e": cohort.event, "w": weights})
    fit = lifelines.CoxPHFitter().fit(
        frame.assign(x=np.log(-np.log1p(-chance))), "t", "e", weights_col="w", robust=True
    )
    assert calibration.slope(cohort, chance).value == pytest.approx(fit.params_.x, abs=1e-3)
    fit = lifelines.CoxPHFitter().fit(frame.drop(columns="w").assign(x=np.log(-np.log1p(-chance))), "t", "e")
    found = calibration.slope(cohort := Cohort.of(time, ended, HORIZON), chance).estimate(cohort.design)
    assert (found.high - found.low) / 3.92 == pytest.approx(fit.standard_errors_.x, rel=0.15)


def test_figures_at_a_cut_off_come_from_kaplan_meier_on_each_side(data):
    time, ended, chance = data
    cohort, alerted = Cohort.of(time, ended, HORIZON), chance >= 0.4
    high, low = (risk_by(time[side], ended[side]) for side in (alerted, ~alerted))
    share, table = alerted.mean(), cut_off.confusion(cohort, alerted)
    expected = {
        "precision": high,
        "npv": 1 - low,
        "recall": share * high / (share * high + (1 - share) * low),
        "false_positive_rate": share * (1 - high) / (share * (1 - high) + (1 - share) * (1 - low)),
    }
    assert {name: table.rate(name).value for name in expected} == pytest.approx(expected)
    benefit = share * (high - (1 - high) * 0.4 / 0.6)
    assert table.net_benefit(0.4).value == pytest.approx(benefit)
    assert cut_off.net_benefits(cohort, chance, np.array([0.4]))[0] == pytest.approx(benefit)


@pytest.mark.parametrize("name", [name for name in METHODS if name != "slope"])
def test_a_weight_counts_as_copies_and_an_influence_is_the_derivative_by_it(data, name):
    time, ended, chance = data
    weights = np.random.default_rng(1).integers(1, 4, SIZE).astype(float)

    def figure(weights):
        return METHODS[name](Cohort.of(time, ended, HORIZON, Design(weights)), chance, 0.4)

    found, rows = figure(weights), np.repeat(np.arange(SIZE), weights.astype(int))
    copied = METHODS[name](Cohort.of(time[rows], ended[rows], HORIZON), chance[rows], 0.4)
    assert found.value == pytest.approx(copied.value)
    for row in range(12):
        moved = figure(weights + 1e-4 * (np.arange(SIZE) == row)).value - found.value
        assert moved / 1e-4 * weights.sum() == pytest.approx(found.influence[row], abs=1e-4)


def test_with_no_event_only_the_risk_is_defined_and_its_range_counts_those_followed():
    time = np.r_[np.full(180, 1.0), np.full(20, 6.0)]
    cohort, chance = Cohort.of(time, np.zeros(200, bool), HORIZON), np.linspace(0.1, 0.2, 200)
    assert discrimination.concordance(cohort, ranks(chance)).has(messages.no_events)
    assert calibration.observed(cohort).estimate(cohort.design).high == pytest.approx(0.161, abs=1e-3)
