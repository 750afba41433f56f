"""Everyday tables on which a model once passed, or beat a needlessly weak baseline. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, roc_auc_score

import workbench
from tests.results.test_evidence import rulings, run
from tests.results.test_sceptical_studies import figure, keys
from workbench.baselines.features import Features

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]


def applications(size, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(size, 3)).round(3), columns=list("abc"))
    risk = expit(frame.a - frame.b - 1.5)
    return frame.assign(y=(random.random(size) < risk) * 1, risk=risk)


def linear(review, metric):
    found = review.results.query("model == 'baseline:linear' and versus == '' and group_by == ''")
    return found.set_index("metric").value[metric]


@pytest.mark.parametrize("key", ["copies", "trained-on"])
def test_one_row_that_comes_very_often_is_not_dropped_unasked(key):
    cases, training = applications(1_500), applications(1_500, 1)
    for each in (cases, training):
        each.loc[each.index % 12 == 0] = [0.1, 0.2, 0.3, 1, 0.05]
    options = {"scores": "risk", "threshold": 0.2, "require": "recall>=0.65"}
    options |= {"train": training} if key == "trained-on" else {}
    asked = keys(run(cases, **options))
    assert key in asked
    review = run(cases, **options, assume=dict.fromkeys(asked, "no"))
    assert figure(review, "recall").value == approx((cases.risk[cases.y == 1] >= 0.2).mean())


def test_such_a_row_with_one_id_is_a_plain_copy():
    cases = applications(1_500).assign(ref=[f"A{each}" for each in range(1_500)])
    review = run(pd.concat([cases, cases.iloc[[0] * 100]]), scores="risk", id="ref")
    assert not keys(review) and figure(review, "auc").n == 1_500


@pytest.mark.parametrize(("mark", "asked"), [("-", True), ("NA", False)])
def test_a_dash_among_amounts_may_be_zero(tmp_path, mark, asked):
    random = np.random.default_rng(0)
    said = random.uniform(300, 900, 400).round()
    spent = np.where(random.random(400) < 0.15, 0, said + random.normal(0, 40, 400).round())
    path = tmp_path / "spend.csv"
    pd.DataFrame({"said": said, "y": [each or mark for each in spent]}).to_csv(path, index=False)
    options = {"outcome": "y", "predictions": "said", "baselines": False}
    assert bool(workbench.evaluate(path, **options).questions) == asked
    if asked:
        review = workbench.evaluate(path, **options, blank_outcome=0)
        assert figure(review, "mae").value == approx(np.abs(spent - said).mean())


@pytest.mark.parametrize(("left", "standing"), [(0.1, "cannot be tested"), (0.7, "met")])
def test_balances_that_were_written_down_give_no_loss_rate(left, standing):
    cases = applications(1_500)
    cases["owed"] = np.random.default_rng(1).lognormal(9, 0.5, 1_500) * np.where(cases.y, left, 1)
    review = run(cases, scores="risk", favourable=0, exposure="owed", require="loss_rate<=0.25")
    assert [each.standing for each in rulings(review)] == [standing]


def test_for_macro_f1_the_linear_baseline_names_rare_classes():
    def graded(seed):
        frame = applications(2_000, seed).drop(columns="risk")
        noisy = frame.a - frame.b + np.random.default_rng(seed + 9).normal(0, 2.2, 2_000)
        return frame.assign(y=np.array(list("pqrst"))[np.digitize(noisy, [-3.5, -2, 2.5, 4])])

    training, cases, inputs = graded(0), graded(1), list("abc")
    weighted = LogisticRegression(class_weight="balanced").fit(training[inputs], training.y)
    cases["said"] = weighted.predict(cases[inputs])
    review = run(cases, predictions="said", train=training, baselines=True, main_measure="f1")
    assert linear(review, "f1") > f1_score(cases.y, cases.said, average="macro") - 0.01


@pytest.mark.parametrize(("count", "options"), [(40, {"unit": "store"}), (300, {})])
def test_each_stores_own_average_is_no_better_than_the_linear_baseline(count, options):
    random = np.random.default_rng(0)
    store = random.integers(count, size=4_500)
    sales = 500 + random.normal(0, 70, count)[store] + random.normal(0, 50, 4_500)
    frame = pd.DataFrame({"store": [f"S{each}" for each in store], "a": random.random(4_500), "y": sales})
    training, cases = frame[:3_000], frame[3_000:]
    cases = cases.assign(said=cases.store.map(training.groupby("store").y.mean()))
    review = run(
        cases, predictions="said", train=training, baselines=True, assume={"new-units": "no"}, **options
    )
    assert linear(review, "mae") == approx((cases.y - cases.said).abs().mean(), rel=0.02)


def test_a_training_column_that_is_mostly_blank_is_asked_about():
    cases, training = applications(1_500), applications(1_500, 1).drop(columns="risk")
    training["a"] = training.a.where(training.index % 500 == 0)
    assert keys(run(cases, scores="risk", train=training, baselines=True)) == ["alike:a"]


def test_a_drift_in_the_training_period_does_not_rank_later_cases():
    frame = applications(3_000).assign(day=pd.Timestamp("2024-01-01") + pd.to_timedelta(range(3_000), "h"))
    frame.loc[:300, "y"] = 1
    training, cases = frame[:1_000].drop(columns="risk"), frame[1_000:]
    review = run(cases, scores="risk", train=training, baselines=True)
    assert linear(review, "auc") == approx(roc_auc_score(cases.y, cases.risk), abs=0.02)


def test_a_rare_value_of_a_number_that_is_named_like_a_code_has_no_feature_of_its_own():
    stays = pd.DataFrame({"hospital": [0] * 80 + [1] * 15 + [2] * 5 + [3, 4, 7]})
    own = [each(0.5, True) for each in Features(stays, {"hospital": "number"}).wordings]
    assert "hospital is “2”" in own and "hospital is “7”" not in own
