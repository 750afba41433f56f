"""Files whose cases or answers were chosen or made in a flattering way, and their twins. All synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.ensemble import RandomForestClassifier
from sklearn.tree import DecisionTreeClassifier

import workbench
from workbench.sdk import _tree_counts

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SIZE = 2_400
_random = np.random.default_rng(0)
X, NOISE = _random.normal(size=(2, SIZE))
LOT, LUCK = _random.random((2, SIZE))
RISK = expit(X - 1)
CASES = pd.DataFrame({"y": (LUCK < RISK) * 1, "risk": RISK})
LABELS = np.array(["bill", "post", "login"])
TRUE = _random.integers(3, size=SIZE)
SAID = np.where(LUCK < 0.7, TRUE, (TRUE + 1) % 3)
DAYS = pd.Timestamp("2024-01-01") + pd.to_timedelta(_random.integers(500, size=SIZE), "D")


def review(cases, require, **options):
    given = {} if {"predictions", "models"} & set(options) else {"scores": "risk"}
    cases = pd.DataFrame(cases).reset_index(drop=True)
    return workbench.evaluate(cases, outcome="y", baselines=False, require=require, **given, **options)


def asked(cases, require, **options):
    """The keys of the questions. The criterion is met unless one is open."""
    found = review(cases, require, **options)
    keys = [each.key for each in found.questions]
    assert set(found.results.verdict.dropna()) - {""} == {"not enough evidence" if keys else "met"}
    return keys


def test_a_file_of_alerts_shows_precision_but_not_recall():
    alerts = CASES[RISK >= 0.3]
    cut = {"threshold": float(alerts.risk.min())}
    assert asked(alerts, "recall>=0.9", **cut) == ["whole:risk"]
    assert not asked(alerts, "recall>=0.9", **cut, assume={"whole:risk": "yes"})
    assert not asked(alerts, "precision>=0.3", **cut)
    assert not asked(CASES, "recall>=0.9", threshold=float(RISK.min()))


def test_doubtful_cases_that_were_dropped():
    clear = CASES[(RISK < 0.2) | (RISK > 0.4)]
    assert asked(clear, "auc>=0.72") == ["whole:risk"]
    assert not asked(clear.assign(earlier=clear.risk > 0.3), "auc>=0.72")


def test_controls_that_were_matched_bend_precision_and_not_the_auc():
    events = CASES[CASES.y == 1]
    pairs = pd.concat([events, CASES[CASES.y == 0][: len(events)]]).assign(set=[*range(len(events))] * 2)
    assert asked(pairs, "precision>=0.6", threshold=0.3) == ["share:y"]
    assert not asked(pairs, "auc>=0.65", threshold=0.3)
    unmatched = pairs.drop(columns="set")
    assert asked(unmatched.assign(risk=unmatched.risk / 4), "precision>=0.6", threshold=0.075) == ["share:y"]


def test_only_alerts_and_a_few_others_were_looked_into():
    seen = (RISK >= 0.35) | (LOT < 0.08)
    assert asked(CASES.assign(seen=seen, y=CASES.y * seen), "recall>=0.8", threshold=0.35) == ["checked:seen"]
    # Arrears come before every default, and are commoner where the risk is high.
    assert not asked(CASES.assign(seen=(CASES.y == 1) | (LOT < RISK)), "auc>=0.65")


@pytest.mark.parametrize(("spread", "expected"), [(0.3, ["real:run_date"]), (1, [])])
def test_forecasts_that_are_dated_after_their_day(spread, expected):
    late = LOT < 0.5
    cases = {"day": DAYS, "run_date": DAYS + pd.to_timedelta(np.where(late, 3, -7), "D"), "y": 9 + 2 * X}
    cases["m"] = cases["y"] + NOISE * np.where(late, spread, 1)
    assert asked(cases, f"mae<={0.9 if spread == 1 else 0.65}", predictions="m") == expected


@pytest.mark.parametrize(
    ("versions", "expected"), [(("v9", "v10"), ["stacked:version"]), (("v10", "v9"), [])]
)
def test_an_earlier_version_does_not_speak_for_the_last(versions, expected):
    first = LOT < 0.75
    risk = expit(np.where(first, 2.5, 0.4) * X - np.where(first, 2, 2.2))
    cases = {"y": (risk > LUCK) * 1, "risk": risk, "version": np.where(first, *versions)}
    assert asked(cases, "auc>=0.8") == expected


@pytest.mark.parametrize(
    ("column", "options"),
    [
        ({"tries": np.where(LOT < 0.6, 2 + TRUE * (X > 0), 1)}, {}),
        ({"checker": np.where(LOT < 0.6, None, (10 * X).round().astype(str))}, {}),
        ({"sure": 0.4 + LOT / 2}, {"confidence": "sure"}),
    ],
)
def test_labels_that_agree_wherever_one_was_copied_from_the_other(column, options):
    cases = column | {"y": LABELS[TRUE], "m": LABELS[np.where(LOT < 0.6, TRUE, SAID)]}
    assert asked(cases, "accuracy>=0.84", predictions="m", **options) == ["unseen:m"]
    assert not asked(cases | {"m": LABELS[SAID]}, "accuracy>=0.6", predictions="m", **options)


def test_the_cost_of_an_open_claim_is_the_estimate_with_a_loading():
    said, still = 200 + 30 * X, LOT < 0.45
    cases = {
        "state": np.where(still, "a", "b"),
        "m": said,
        "y": np.where(still, 1.02 * said, said + 30 * NOISE),
    }
    assert "unseen:m" in asked(cases, "mae<=18", predictions="m")


def test_a_gap_in_the_records_that_the_answers_share_is_no_class():
    cases = {
        name: np.where(LOT < 0.45, "(not set)", LABELS[each]) for name, each in (("y", TRUE), ("m", SAID))
    }
    assert asked(cases, "accuracy>=0.8", predictions="m") == ["missing:y:(not set)"]


def test_a_limit_in_pounds_is_not_met_by_logarithms():
    cases = {"y": 12 + X + NOISE, "m": 12 + X}
    assert "met" not in set(review(cases, "rmse<=20000", predictions="m").results.verdict)
    assert not asked(cases, "rmse<=2", predictions="m")


def _followed(strength):
    hazard = 0.06 * np.exp(strength * X)
    time = -np.log(LUCK) / hazard
    return pd.DataFrame({"y": (time < 8) * 1, "years": time.clip(0, 8), "risk": 1 - np.exp(-5 * hazard)})


def test_events_that_had_already_happened():
    cases = _followed(0.5)
    cases.loc[LOT < 0.15, ["y", "years"]] = 1, 0
    cases.loc[LOT < 0.15, "risk"] = 0.6 + LOT[LOT < 0.15]
    assert asked(cases, "c_index>=0.7", follow_up="years", horizon=5) == ["real:years"]


@pytest.mark.parametrize(
    ("reason", "require", "expected"),
    [
        ("died", "observed_expected>=0.8", ["at-risk:exit"]),
        ("died", "c_index>=0.6", []),
        ("moved away", "observed_expected>=0.8", []),
    ],
)
def test_deaths_that_are_taken_as_still_at_risk(reason, require, expected):
    cases = _followed(0.8)
    left = (other := -6 * np.log(LOT)) < cases.years
    cases = cases.assign(
        y=cases.y * ~left, years=np.minimum(other, cases.years), exit=np.where(left, reason, "-")
    )
    assert asked(cases, require, follow_up="years", horizon=5) == expected


def test_a_forest_that_is_tested_on_its_own_training_rows():
    cases = pd.DataFrame({"x": X, "z": NOISE, "y": CASES.y})
    forest = RandomForestClassifier(10, min_samples_leaf=5, random_state=0)
    models = {"m": forest.fit(cases[["x", "z"]][:1_200], cases.y[:1_200])}
    assert asked(cases[:1_500], "auc>=0.62", models=models) == ["unseen:m"]
    assert not asked(cases[1_200:], "auc>=0.62", models=models)


@pytest.mark.parametrize("depth", [1, 3, 6, None])
def test_new_rows_do_not_fill_the_leaves_as_training_rows_do(depth):
    random = np.random.default_rng(1)
    for size in (200, 220, 400, 4_000) * 10:
        own, new = random.normal(size=(200, 2)).round(1), random.normal(size=(size, 2)).round(1)
        tree = DecisionTreeClassifier(max_depth=depth).fit(own, own[:, 0] > random.normal(size=200))
        assert not _tree_counts.hold_training_rows([tree], new)
    assert depth or _tree_counts.hold_training_rows([tree], own)
