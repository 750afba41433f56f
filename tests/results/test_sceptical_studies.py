"""Studies in which a wrong "met" was once found, each with its known truth. The data is synthetic."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from tests.messages import has, the
from tests.results.test_evidence import rulings, run
from workbench.domain.table import ReadOptions
from workbench.findings import comparison
from workbench.findings.messages.comparison import best_model
from workbench.intake.reading import read_table
from workbench.results.criteria.messages import rests_on_who_has_outcomes
from workbench.results.criteria.remedies import remedies
from workbench.results.performance.messages import rests_on_few_errors
from workbench.tasks.survival_messages import band_not_followed
from workbench.workspace.start import opening

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]
IN_THE_LARGE = ["observed_expected>=0.8", "observed_expected<=1.25"]


def risks(size, level=-1.0):
    random = np.random.default_rng(0)
    odds = level + 1.3 * random.normal(size=size)
    return random, odds, pd.DataFrame({"y": (random.random(size) < expit(odds)) * 1, "risk": expit(odds)})


def figure(review, metric):
    return review.results.query("metric == @metric and group_by == ''").iloc[0]


def keys(review):
    return [each.key for each in review.questions]


@pytest.mark.parametrize(("recall", "promised"), [(0.75, False), (0.3, True)])
def test_recalibrating_moves_cases_across_the_cut_off(recall, promised):
    _, odds, cases = risks(2_000)
    assert 0.35 < (cases.risk[cases.y == 1] >= 0.5).mean() < 0.55
    required = [*IN_THE_LARGE, f"recall>={recall}"]
    evaluation = run(cases.assign(risk=expit(odds + 1.5)), scores="risk", require=required).evaluation
    assert any(each.meets_all for each in remedies(evaluation, evaluation.models[0])) == promised


@pytest.mark.parametrize(("above", "expected"), [(0.05, "not enough evidence"), (-0.1, "met")])
def test_fewer_outcomes_among_those_turned_down_do_not_raise_recall(above, expected):
    random, _, cases = risks(4_000)
    truth = (cases.risk[cases.y == 1] >= 0.5).mean()
    cases["y"] = cases.y.where((cases.risk >= 0.5) | (random.random(4_000) < 0.55))
    (ruling,) = rulings(run(cases, scores="risk", require=f"recall>={truth + above:.2f}"))
    assert ruling.verdict == expected and has(ruling.remark, rests_on_who_has_outcomes) == (above > 0)


@pytest.mark.parametrize("numeric", [False, True])
def test_fewer_outcomes_from_a_hard_kind_of_case_do_not_raise_accuracy(numeric):
    random, _, cases = risks(3_000)
    age = random.uniform(20, 90, 3_000)
    hard = age > 69
    right = random.random(3_000) < np.where(hard, 0.55, 0.95)
    cases = cases.assign(
        risk=np.where(right, cases.y, 1 - cases.y), x=age if numeric else np.where(hard, "agent", "shop")
    )
    cases["y"] = cases.y.mask(hard & (random.random(3_000) < 0.85))
    found = rulings(run(cases, predictions="risk", require=["accuracy>=0.86", "recall>=0.7"]))
    assert right.mean() < 0.85 and [each.verdict for each in found] == ["not enough evidence", "met"]


def test_no_model_is_clearly_best_only_where_outcomes_happen_to_be_known():
    random, _, cases = risks(2_000)
    web, y = random.random(2_000) < 0.3, cases.y
    cases = pd.DataFrame({"y": y.mask(web & (random.random(2_000) < 0.85)), "by": np.where(web, "a", "b")})
    for name, right in (("A", np.where(web, 0.5, 0.95)), ("B", 0.87)):
        cases[name] = np.where(random.random(2_000) < right, y, 1 - y)
    assert (y == cases.A).mean() < (y == cases.B).mean()
    found = comparison.best_model(run(cases, predictions=["A", "B"]).evaluation)
    assert list(the(found, best_model)["level_with"]) == ["B"]


def followed(loss, size=6_000):
    """`loss` gives the rate of censoring from the standardised risk."""
    random = np.random.default_rng(0)
    z = random.normal(size=size)
    hazard = 0.06 * np.exp(z)
    event, lost = random.exponential(1 / hazard), random.exponential(1 / loss(z))
    return pd.DataFrame(
        {"y": (event <= lost) * 1, "years": np.minimum(event, lost), "risk": 1 - np.exp(-5 * hazard)}
    )


def test_true_risks_come_true_though_the_sickest_are_lost_sooner():
    cases = followed(lambda z: np.where(z > 0, 0.3, 0.01))
    found = figure(run(cases, scores="risk", follow_up="years", horizon=5), "observed_expected")
    assert found.low < 1 < found.high and found.value == pytest.approx(1, abs=0.05)


def test_nothing_is_met_where_the_sickest_were_all_lost():
    cases = followed(lambda z: 0.15 * np.exp(1.5 * z), 2_500).assign(risk=lambda f: f.risk / 1.35)
    found = rulings(run(cases, scores="risk", follow_up="years", horizon=5, require=IN_THE_LARGE))
    assert all(each.verdict != "met" and has(each.remark, band_not_followed) for each in found)


def test_follow_up_is_asked_about_under_other_names_and_as_dates():
    cases = followed(lambda z: 0.2 + 0 * z, 400)
    observed = cases.rename(columns={"years": "years_observed"})
    assert keys(run(observed, scores="risk")) == ["follow-up:years_observed"]
    entry = pd.Series(pd.date_range("2001-01-01", periods=400))
    last = entry + pd.to_timedelta((cases.pop("years") * 365).round(), "D")
    assert keys(run(cases.assign(entry=entry, last_fu_date=last), scores="risk")) == [
        "follow-up:last_fu_date"
    ]
    assert not keys(run(cases.assign(entry=entry, last_contact=last), scores="risk"))


@pytest.mark.parametrize("name", ["freq", "multiplier", "sampling_prob"])
def test_a_sample_is_weighted_by_counts_or_by_chances_of_being_drawn(name):
    random, _, book = risks(8_000, -3)
    cases = book[(book.y == 1) | (random.random(8_000) < 0.1)]
    cases = cases.assign(**{name: np.where(cases.y, 1, 0.1 if "prob" in name else 10)})
    assert keys(run(cases, scores="risk")) == [f"weight:{name}"]
    found = figure(run(cases, scores="risk", threshold=0.1, weight=name), "precision")
    assert found.low < book.y[book.risk >= 0.1].mean() < found.high < 0.3


def test_weights_are_asked_about_where_both_outcomes_were_sampled():
    cases = risks(300)[2]
    assert keys(run(cases.assign(factor=np.where(cases.y, 2, 25)), scores="risk")) == ["weight:factor"]
    varied = np.where(cases.y, 1, np.linspace(10, 15, 300))
    assert keys(run(cases.assign(factor=varied), scores="risk")) == ["weight:factor"]


def test_a_cross_table_is_asked_about_and_a_count_of_orders_is_not():
    random, _, cases = risks(600)
    table = cases.round(1).value_counts().reset_index()
    assert "weight:count" in keys(run(table, scores="risk"))
    orders = cases.assign(frequency=random.poisson(3, 600), stage=random.integers(1, 5, 600))
    assert not keys(run(orders, scores="risk"))


def test_a_borrower_scored_every_month_is_one_case():
    random, odds, cases = risks(300)
    rows = np.repeat(np.arange(300), 8)
    months = cases.iloc[rows].assign(obligor=rows + 1_000, risk=expit(odds[rows] + random.random(2_400) / 20))
    found, truth = (
        figure(run(each, scores="risk", assume={"copies": "yes"}), "auc") for each in (months, cases)
    )
    assert found.high - found.low == pytest.approx(truth.high - truth.low, rel=0.2)


@pytest.mark.parametrize("claims", [[], [40.0, 90.0], [8.0, 30.0, 70.0, 200.0, 600.0]])
@pytest.mark.parametrize("required", ["rmse<=500", "mae<=100"])
def test_a_few_claims_of_many_sizes_show_no_limit_on_errors(claims, required):
    cases = pd.DataFrame({"y": [*claims, *[0.0] * 200], "pred": np.linspace(9, 11, len(claims) + 200)})
    (ruling,) = rulings(run(cases, predictions="pred", task="regression", require=required))
    assert ruling.verdict == "not enough evidence" and has(ruling.remark, rests_on_few_errors)


def test_the_title_does_not_come_from_the_name_of_the_file(tmp_path):
    risks(50)[2].to_csv(path := tmp_path / "complaint of MARKER.csv", index=False)
    with opening.from_cases(read_table(path, ReadOptions()), path.stem) as study:
        assert study.setup.title == "Model review"
