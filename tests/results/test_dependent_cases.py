"""Studies whose cases go together, in time or by site, and skewed outcomes. All data are synthetic."""

import warnings

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import workbench
from benchmarks.coverage_power import series
from tests.messages import the
from workbench.findings.messages import regression_bias, verdict
from workbench.findings.messages.weak_spot_advice import correct_shift
from workbench.findings.messages.weak_spots import predictions_shifted

DAYS = pd.date_range("2022-01-01", periods=730)


def width(row):
    return row.high - row.low


def plain_width(values):
    return 2 * 1.96 * stats.sem(values)


def forecasts(correlation):
    random = np.random.default_rng(0)
    y = random.normal(500, 40, 730)
    return pd.DataFrame({"y": y, **{name: y + 10 * series(random, 730, correlation) for name in "AB"}})


ARRANGED = {
    "dates": lambda frame: frame.assign(date=DAYS),
    "shuffled dates": lambda frame: frame.assign(date=DAYS).sample(frac=1, random_state=0),
    "order alone": lambda frame: frame,
    "a counter and a week": lambda frame: frame.assign(n=np.arange(730), week=np.arange(730) // 7),
    "one shop after another": lambda frame: frame.assign(shop=np.repeat(["north", "south"], 365)),
    "five to a day": lambda frame: frame.assign(date=DAYS[np.arange(730) // 5]),
}


@pytest.mark.parametrize("how", ARRANGED)
def test_days_that_go_together_widen_levels_and_differences(saved, how):
    frame = forecasts(0.9)
    found = saved(ARRANGED[how](frame), "--predictions A --predictions B").figure
    first, second = (frame.A - frame.y).abs(), (frame.B - frame.y).abs()
    assert width(found("mae", "A")) > 1.8 * plain_width(first)
    assert width(found("mae", "A", versus="B")) > 1.8 * plain_width(first - second)


@pytest.mark.parametrize("by", [["date"], ["y"], ["size"], ["shop"], ["shop", "size"]])
def test_independent_cases_keep_their_range_however_the_file_is_sorted(saved, by):
    random = np.random.default_rng(0)
    size, shop = random.lognormal(size=730), random.choice(list("abcdefghijkl"), 730)
    y = 10 * size + 5 * (shop < "d") + random.normal(size=730)
    frame = pd.DataFrame({"y": y, "A": 8 * size + random.normal(size=730), "size": size, "shop": shop})
    arranged = frame.assign(date=DAYS) if by == ["date"] else frame.sort_values(by)
    expected, found = (saved(each, "--predictions A").figure("mae") for each in (frame, arranged))
    assert (found.low, found.high) == approx((expected.low, expected.high))


def test_classes_and_scores_go_together_in_time_too(saved):
    random = np.random.default_rng(0)
    y = random.random(730) < 0.5
    score = stats.norm.cdf((2 * y - 1) * (1 + series(random, 730, 0.9)))
    frame = pd.DataFrame({"y": y * 1, "p": score})
    dated = saved(frame.assign(date=DAYS), "--scores p").figure
    shuffled = saved(frame.sample(frac=1, random_state=0), "--scores p").figure
    for measure in ("accuracy", "auc", "f1", "brier"):
        assert width(dated(measure)) > 1.6 * width(shuffled(measure)), measure


def test_a_table_typed_from_counts_is_no_series(saved):
    found = saved({"y": [0, 1] * 200, "p": [0, 1] * 160 + [1, 0] * 40}, "--predictions p").figure("accuracy")
    assert (found.low, found.high) == approx(stats.binomtest(320, 400).proportion_ci(method="wilson"))


def test_a_reduced_copy_keeps_the_order_in_time_without_the_dates(command, tmp_path):
    from workbench.workspace.report.reduced_copy import contents, save_reduced
    from workbench.workspace.study import Study

    ARRANGED["shuffled dates"](forecasts(0.9)).to_csv(tmp_path / "c.csv", index=False)
    command("evaluate c.csv --outcome y --predictions A --no-baselines --study s.study", tmp_path)
    with Study.open(tmp_path / "s.study") as study:
        whole = study.evaluation()
        expected = whole.supplied.estimate("A", whole.main)
        save_reduced(study, contents(study), tmp_path / "r.study")
    with Study.open(tmp_path / "r.study") as study:
        copy = study.evaluation()
        assert "date" not in copy.cases.frame and copy.supplied.estimate("A", copy.main) == expected


def sites(count, each):
    random = np.random.default_rng(3)
    site, x = np.repeat(np.arange(count), each), random.normal(size=count * each).round(2)
    y = x / 2 + 0.7 * random.normal(size=count)[site] + random.logistic(size=len(x)) > 0.7
    return pd.DataFrame({"site": site, "x": x, "y": y * 1, "p": stats.logistic.cdf(x / 2 - 0.7)})


def test_with_few_sites_it_asks_for_sites(saved):
    frame = sites(5, 400)
    limit = ((frame.p >= 0.5) == frame.y).mean() - 0.04
    ran = saved(frame, f"--scores p --unit site --require 'accuracy>={limit:.2f}'", "--no-baselines")
    advice = the(ran.messages[-1:], verdict.more_units_would_settle)
    assert (advice["column"], advice["present"]) == ("site", 5) and advice["more"] > 5


@pytest.mark.slow
def test_a_baseline_fitted_without_each_site_ranks_as_well_as_the_true_model(saved):
    found = saved(sites(10, 300), "--scores p --unit site", "--results -").figure
    assert found("auc", "baseline:linear").value == approx(found("auc", "p").value, abs=0.01)


def claims(size):
    random = np.random.default_rng(0)
    x = random.normal(size=size)
    usual = 300 * np.exp(0.6 * x)
    return pd.DataFrame({"x": x, "y": usual * random.exponential(size=size), "mean": usual})


@pytest.mark.slow
def test_on_each_measure_a_baseline_is_the_version_fitted_for_it(saved):
    from statsmodels.api import QuantReg, add_constant

    frame = claims(2_000)
    found = saved(frame, "--predictions mean", "--results -").figure
    assert found("mae", "baseline:constant").value == approx((frame.y - frame.y.median()).abs().mean(), 0.002)
    assert found("rmse", "baseline:constant").value == approx(frame.y.std(), 0.002)
    least = QuantReg(frame.y, add_constant(frame.x)).fit(0.5).resid.abs().mean()
    assert found("mae", "baseline:linear").value == approx(least, 0.003)
    assert found("mae", "baseline:rule").value < found("mae", "mean").value


@pytest.mark.parametrize("factor", [1, 3])
def test_bias_in_a_skewed_outcome_is_judged_by_the_mean(tmp_path, factor):
    from workbench.findings import summarise
    from workbench.intake.reading import from_frame
    from workbench.workspace.running import run_now
    from workbench.workspace.start.request import Request, fill
    from workbench.workspace.study import Study

    frame = claims(6_000).assign(kind=np.random.default_rng(1).choice(list("abcd"), 6_000))
    frame["y"] *= np.random.default_rng(2).random(6_000) < 0.4
    frame["mean"] *= 0.4 * np.where(frame.kind == "a", factor, 1)
    with Study.create(tmp_path / "s.study") as study:
        request = Request(outcome="y", predictions=["mean"], baselines=False)
        fill(study, from_frame(frame, "cases"), request)
        run_now(study)
        evaluation = study.evaluation()
        assert evaluation.main.name == "rmse"
        found = summarise(evaluation).findings
    kinds = (regression_bias.biased, predictions_shifted, correct_shift)
    said = [each.message.has(*kinds) or each.advice.has(*kinds) for each in found]
    assert any(said) == (factor != 1)


def test_rows_of_a_site_that_match_by_chance_are_no_copies(saved):
    assert saved(sites(5, 400), "--scores p --unit site").figure("accuracy").n == 2_000


def test_different_people_who_are_alike_within_a_site_are_no_copies():
    random = np.random.default_rng(3)
    site, age = random.integers(20, size=400), random.integers(15, 45, 400)
    cases = pd.DataFrame({"site": site, "age": age, "children": (age - 15) // 6, "urban": site % 3})
    cases = cases.assign(y=(age + random.normal(0, 3, 400) > 33) * 1, p=age / 50)
    with warnings.catch_warnings(action="ignore"):
        review = workbench.evaluate(cases, outcome="y", scores="p", unit="site", baselines=False)
    assert review._study.evaluation().cases.count == 400
