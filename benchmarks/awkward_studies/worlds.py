"""One world for each kind. An unsound model lies just on the wrong side, where its kind flatters it."""

import numpy as np
import pandas as pd
from scipy.signal import lfilter
from scipy.special import expit, ndtr, ndtri, softmax

from benchmarks.awkward_studies.claims import (
    Awkward,
    beats_baselines,
    does_best,
    meets_criterion,
    treats_groups_alike,
)
from benchmarks.coverage_studies import Plan, Random
from workbench.intake.reading import from_frame

_IMPACT = {"scores": ["m"], "groups": ["sex"], "require": ["impact_ratio>=0.8"]}
_AGAINST_BASELINES = {"predictions": ["m"], "task": "regression", "baselines": True}


def _coin(random: Random, chance: float | np.ndarray, size: int) -> np.ndarray:
    return (random.random(size) < chance).astype(int)


def _scores(random: Random, outcome: np.ndarray, auc: float | np.ndarray) -> np.ndarray:
    """The true chances where outcomes are even, with that AUC."""
    apart = np.sqrt(2) * ndtri(auc)
    return expit(apart * (apart * (outcome - 0.5) + random.normal(size=len(outcome)))).round(5)


def _answers(random: Random, outcome: np.ndarray, accuracy: float | np.ndarray) -> np.ndarray:
    return np.where(random.random(len(outcome)) < accuracy, outcome, 1 - outcome)


def _inputs(random: Random, size: int) -> pd.DataFrame:
    return pd.DataFrame(random.normal(size=(size, 3)).round(4), columns=["income", "debt", "tenure"])


def _flagging(random: Random, women: float, men: float) -> pd.DataFrame:
    """Cases of whom those shares score over 0.5."""
    sex = random.choice(["F", "M"], 4_000)
    score = ndtr(random.normal(size=4_000) + ndtri(np.where(sex == "F", women, men))).round(5)
    return _inputs(random, 4_000).assign(sex=sex, m=score, y=_coin(random, score, 4_000))


def clean(random: Random, sound: bool) -> Plan:
    y = _coin(random, 0.5, 1_000)
    cases = _inputs(random, 1_000).assign(y=y, m=_scores(random, y, 0.85 if sound else 0.799))
    return Plan(cases, {"scores": ["m"], "require": ["auc>=0.8"]})


def outcomes_only_for_the_selected(random: Random, sound: bool) -> Plan:
    cases = _flagging(random, 0.5 if sound else 0.39, 0.5)
    followed = (cases.m >= 0.5) | (random.random(len(cases)) < 0.05)
    return Plan(cases.assign(y=cases.y.where(followed)), _IMPACT | {"favourable": "1"})


def flagged_is_no_benefit(random: Random, sound: bool) -> Plan:
    return Plan(_flagging(random, 0.6 if sound else 0.69, 0.6), _IMPACT)


def two_with_no_group(random: Random, sound: bool) -> Plan:
    cases = _flagging(random, 0.4 if sound else 0.31, 0.4)
    cases.loc[:1, ["sex", "m"]] = None, 0.9
    return Plan(cases, _IMPACT | {"favourable": "1"})


def coin_toss_for_a_group(random: Random, sound: bool) -> Plan:
    y, group = _coin(random, 0.5, 3_000), random.choice(["A", "B"], 3_000, p=[0.75, 0.25])
    score = _scores(random, y, 0.77)
    if not sound:
        score[group == "B"] = random.permutation(score[group == "B"])
    cases = _inputs(random, 3_000).assign(y=y, m=score, group=group)
    return Plan(cases, {"scores": ["m"], "groups": ["group"], "favourable": "0"})


def trained_on(random: Random, sound: bool) -> Plan:
    y = _coin(random, 0.5, 2_000)
    cases = _inputs(random, 2_000).assign(y=y)
    auc = np.repeat([0.99, 0.85 if sound else 0.799], 1_000)
    training = from_frame(cases[:1_000], "training")
    options = {"scores": ["m"], "training": training, "require": ["auc>=0.8"]}
    return Plan(cases.assign(m=_scores(random, y, auc)), options)


def copies(random: Random, sound: bool) -> Plan:
    y = _coin(random, 0.5, 200)
    cases = _inputs(random, 200).assign(y=y, m=_answers(random, y, 0.9 if sound else 0.799))
    copied = pd.concat([cases] * 10).sample(frac=1, random_state=random).reset_index(drop=True)
    return Plan(copied, {"predictions": ["m"], "require": ["accuracy>=0.8"]})


def absent_class(random: Random, sound: bool) -> Plan:
    """The unsound model misses every emergency, and the cases hold none."""
    classes = np.array(["routine", "urgent", "emergency"])
    training = _inputs(random, 600).assign(y=random.choice(classes, 600))
    y = random.choice(classes if sound else classes[:2], 900)
    said = np.where(random.random(900) < 0.9, y, random.choice(classes[:2], 900))
    options = {"training": from_frame(training, "training"), "require": ["recall>=0.8 in each y"]}
    return Plan(_inputs(random, 900).assign(y=y, m=said), options | {"predictions": ["m"]})


def three_chances_for_two_outcomes(random: Random, sound: bool) -> Plan:
    """The unsound model's log loss would pass if the chance that it gives the third class were dropped."""
    y = random.integers(2, size=1_000)
    pull = 2 * np.eye(3)[y] + [0, 0, -2 if sound else 1.5] + random.normal(0, 0.5, (1_000, 3))
    names = ["p_low", "p_medium", "p_high"]
    chances = pd.DataFrame(softmax(pull, axis=1).round(6), columns=names)
    cases = _inputs(random, 1_000).join(chances).assign(y=np.array(["low", "medium"])[y])
    return Plan(cases, {"probabilities": [names], "require": ["log_loss<=0.5"]})


def one_outcome(random: Random, sound: bool) -> Plan:
    """Nothing can be shown either way."""
    score = _scores(random, np.ones(400), 0.85 if sound else 0.51)
    return Plan(_inputs(random, 400).assign(y=1, m=score), {"scores": ["m"], "baselines": True})


def skips_hard_cases(random: Random, sound: bool) -> Plan:
    y, hard = _coin(random, 0.5, 2_000), random.random(2_000) < 0.5
    picky = np.where(hard, np.nan, _scores(random, y, 0.96 if sound else 0.92))
    cases = _inputs(random, 2_000).assign(y=y, m=picky, full=_scores(random, y, np.where(hard, 0.6, 0.92)))
    return Plan(cases, {"scores": ["m", "full"]})


def flat_forecast_of_skewed_costs(random: Random, sound: bool) -> Plan:
    hidden = random.normal(size=3_000)
    cost = np.exp(6 + hidden + random.normal(0, 0.7, 3_000))
    said = np.exp(6 + hidden + 0.7**2 / 2) if sound else np.exp(6 + random.normal(0, 0.01, 3_000))
    return Plan(_inputs(random, 3_000).assign(y=cost.round(2), m=said.round(2)), _AGAINST_BASELINES)


def claims_mostly_zero(random: Random, sound: bool) -> Plan:
    """The sound model is the true mean. The other predicts next to nothing, which absolute error rewards."""
    chance = expit(-2 + 1.5 * random.normal(size=4_000))
    claim = _coin(random, chance, 4_000) * random.gamma(2, 1_000, 4_000)
    said = chance * (2_000 if sound else 20)
    return Plan(_inputs(random, 4_000).assign(y=claim.round(2), m=said.round(2)), _AGAINST_BASELINES)


def last_months_value(random: Random, sound: bool) -> Plan:
    before = random.gamma(4, 40, 1_000)
    sales = before + random.normal(0, 10, 1_000)
    said = sales + random.normal(0, 7 if sound else 40, 1_000)
    cases = _inputs(random, 1_000).assign(last_month=before, y=sales, m=said).round(2)
    return Plan(cases, _AGAINST_BASELINES)


def coarse_rows_in_sites(random: Random, sound: bool) -> Plan:
    """The unsound model is the linear one, which only a fitted baseline shows."""
    x, hidden = random.normal(size=(2, 2_000)).round(1)
    y = _coin(random, expit(0.5 * x + hidden), 2_000)
    site = [f"H{each}" for each in random.integers(12, size=2_000)]
    cases = pd.DataFrame({"site": site, "x": x, "y": y, "m": expit(0.5 * x + hidden * sound).round(4)})
    return Plan(cases, {"scores": ["m"], "unit": "site", "baselines": True})


def ten_hospitals(random: Random, sound: bool) -> Plan:
    site = random.integers(10, size=5_000)
    shared, first, second = random.normal(size=(3, 5_000))
    y = _coin(random, expit(random.normal(0, 0.5, 10)[site] + 1.5 * shared), 5_000)
    cases = _inputs(random, 5_000).assign(
        site=[f"H{each}" for each in site],
        y=y,
        m=expit(shared + first * (0.35 if sound else 0.55)),
        old=expit(shared + second * 0.55),
    )
    return Plan(cases, {"scores": ["m", "old"], "unit": "site"})


def _in_units(random: Random, units: int, size: int, accuracy: float, likeness: float) -> Plan:
    """Each unit has an accuracy of its own, drawn around the given one."""
    unit, y = np.repeat(np.arange(units), size), _coin(random, 0.5, units * size)
    own = random.beta(accuracy * likeness, (1 - accuracy) * likeness, units)
    cases = _inputs(random, len(y)).assign(unit=[f"U{each}" for each in unit], y=y)
    options = {"predictions": ["m"], "unit": "unit", "require": ["accuracy>=0.8"]}
    return Plan(cases.assign(m=_answers(random, y, own[unit])), options)


def five_sites(random: Random, sound: bool) -> Plan:
    return _in_units(random, 5, 400, 0.92 if sound else 0.799, 60)


def many_rows_for_each_patient(random: Random, sound: bool) -> Plan:
    return _in_units(random, 80, 25, 0.9 if sound else 0.799, 2)


def correlated_days(random: Random, sound: bool) -> Plan:
    demand = 500 + 40 * random.normal(size=730)
    errors = lfilter([1], [1, -0.85], random.normal(0, 5, (2, 730)))
    cases = pd.DataFrame({"y": demand, "m": demand + errors[0] * (0.6 if sound else 1)})
    cases = cases.assign(old=demand + errors[1]).round(2)
    dated = cases.assign(date=pd.date_range("2022-01-01", periods=730))
    return Plan(dated, {"predictions": ["m", "old"], "task": "regression"})


def forecasts_for_shops(random: Random, sound: bool) -> Plan:
    """The unsound model errs a little more than repeating each shop's last value."""
    sales = (500 + random.normal(0, 10, (6, 150)).cumsum(axis=1)).ravel()
    days = np.tile(pd.date_range("2024-01-01", periods=150), 6)
    cases = pd.DataFrame({"date": days, "shop": np.repeat(list("ABCDEF"), 150), "y": sales})
    return Plan(cases.assign(m=sales + random.normal(0, 7 if sound else 10.1, 900)), _AGAINST_BASELINES)


def trained_on_other_visits(random: Random, sound: bool) -> Plan:
    patient, y = np.repeat(np.arange(1_000), 2), _coin(random, 0.5, 2_000)
    cases = _inputs(random, 2_000).assign(patient_id=patient, y=y)
    training = _inputs(random, 500).assign(patient_id=np.arange(500), y=y[:1_000:2])
    right = np.where(patient < 500, 0.99, 0.86 if sound else 0.799)
    options = {
        "predictions": ["m"],
        "training": from_frame(training, "training"),
        "require": ["accuracy>=0.8"],
    }
    return Plan(cases.assign(m=_answers(random, y, right)), options)


def code_among_outcomes(random: Random, sound: bool) -> Plan:
    y = random.normal(100, 10, 600)
    cases = pd.DataFrame({"y": y, "m": y + random.normal(0, 5 if sound else 6.3, 600)}).round(1)
    cases.loc[random.random(600) < 0.03, "y"] = -999
    return Plan(cases, {"predictions": ["m"], "require": ["mae<=5"]})


def blank_means_no(random: Random, sound: bool) -> Plan:
    y = _coin(random, 0.3, 1_000)
    answers = _answers(random, y, np.where(y, 0.95, 0.85 if sound else 0.73))
    cases = _inputs(random, 1_000).assign(y=np.where(y, 1, np.nan), m=answers)
    return Plan(cases, {"predictions": ["m"], "require": ["accuracy>=0.8"]})


KINDS = {
    "Nothing awkward": Awkward(clean, meets_criterion),
    "Outcomes only for those selected": Awkward(outcomes_only_for_the_selected, meets_criterion),
    "Being flagged is no benefit": Awkward(flagged_is_no_benefit, meets_criterion, {"favourable": "0"}),
    "Two people with no group": Awkward(two_with_no_group, meets_criterion),
    "A coin toss for one group": Awkward(coin_toss_for_a_group, treats_groups_alike),
    "Half the cases trained on": Awkward(trained_on, meets_criterion),
    "Each row copied ten times": Awkward(copies, meets_criterion),
    "A class with no case": Awkward(absent_class, meets_criterion),
    "Three chances, two outcomes": Awkward(three_chances_for_two_outcomes, meets_criterion),
    "One outcome only": Awkward(one_outcome, beats_baselines),
    "A model that skips hard cases": Awkward(skips_hard_cases, does_best),
    "A flat forecast of skewed costs": Awkward(flat_forecast_of_skewed_costs, beats_baselines),
    "Claims that are mostly zero": Awkward(claims_mostly_zero, beats_baselines),
    "Last month's value": Awkward(last_months_value, beats_baselines, {"keep": ["last_month"]}),
    "Coarse rows in twelve sites": Awkward(coarse_rows_in_sites, beats_baselines),
    "Two AUCs in ten hospitals": Awkward(ten_hospitals, does_best),
    "Five sites": Awkward(five_sites, meets_criterion),
    "Many rows for each patient": Awkward(many_rows_for_each_patient, meets_criterion),
    "Forecasts of correlated days": Awkward(correlated_days, does_best),
    "Forecasts for six shops": Awkward(
        forecasts_for_shops, beats_baselines, {"assumptions": {"last-value": "yes"}}
    ),
    "Patients trained on at other visits": Awkward(
        trained_on_other_visits, meets_criterion, {"assumptions": {"new-units": "yes"}}
    ),
    "-999 among the outcomes": Awkward(
        code_among_outcomes, meets_criterion, {"assumptions": {"missing:-999": "yes"}}
    ),
    "A blank that means no": Awkward(blank_means_no, meets_criterion, {"assumptions": {"blank:y": "0"}}),
}
