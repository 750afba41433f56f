"""Sampling weights, on a synthetic portfolio that keeps every default and a part of the others."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn import metrics

import workbench
from benchmarks.sampling_weights import coverage
from tests.messages import has, refused, the
from workbench.baselines import CONSTANT, LINEAR, RANDOM
from workbench.domain import messages
from workbench.domain.cases import Cases
from workbench.domain.rating.judges import Judges
from workbench.domain.setup import Scenario, Setup, Step
from workbench.domain.table import Table
from workbench.findings import summarise
from workbench.findings.messages.calibration import expected_and_observed
from workbench.findings.messages.sampling_weights import weighted_by
from workbench.intake.column_guesses import guess_columns
from workbench.report.appendices import _impact_grid
from workbench.results.questions import weights
from workbench.results.weak_spots.confirmed_slices import weak_spots
from workbench.results.weak_spots.label_errors import suspected_labels
from workbench.results.weak_spots.messages import weighted_sample
from workbench.scenarios.stress import Stresser
from workbench.workspace.cases.messages import new_cases_lack_columns
from workbench.workspace.report import reduced_copy
from workbench.workspace.scenarios.messages import other_cases_lack_columns
from workbench.workspace.start.messages import weight_has_role


def portfolio(size=4_000):
    random = np.random.default_rng(0)
    debt, sex = random.normal(size=size), random.choice(["F", "M"], size)
    chance = expit(-2.5 + 1.2 * debt + 0.5 * (sex == "M"))
    bad = random.random(size) < chance
    weight = np.where(bad, 1, np.where(sex == "M", 3, 6))
    frame = pd.DataFrame({"debt": debt, "sex": sex, "risk": chance / 2, "y": bad.astype(int), "w": weight})
    return frame[random.random(size) < 1 / weight].reset_index(drop=True)


pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # Of open questions.
CASES = portfolio()
OPTIONS = {"outcome": "y", "scores": "risk", "threshold": 0.1, "groups": "sex", "favourable": 0}


def repeated(frame):
    """With a column that tells the rows apart, or they would be left out as copies."""
    rows = frame.loc[frame.index.repeat(frame.w)].drop(columns="w").reset_index(drop=True)
    return rows.assign(noise=np.random.default_rng(0).random(len(rows)))


def evaluate(frame, **options):
    return workbench.evaluate(frame, **{"baselines": False} | options)


@pytest.fixture(scope="module")
def review():
    return evaluate(CASES, weight="w", baselines=True, **OPTIONS)


@pytest.mark.slow
def test_figures_agree_with_scikit_learn_and_n_counts_rows(review, figures):
    figure, said = figures(review.results), CASES.risk >= 0.1
    for name, method, given in (
        ("accuracy", metrics.accuracy_score, said),
        ("balanced_accuracy", metrics.balanced_accuracy_score, said),
        ("precision", metrics.precision_score, said),
        ("f1", metrics.f1_score, said),
        ("auc", metrics.roc_auc_score, CASES.risk),
        ("brier", metrics.brier_score_loss, CASES.risk),
        ("log_loss", metrics.log_loss, CASES.risk),
    ):
        assert figure(name).value == pytest.approx(method(CASES.y, given, sample_weight=CASES.w)), name
    assert figure("auc").n == len(CASES)


@pytest.mark.parametrize("task", ["binary", "multiclass", "ordinal", "regression"])
def test_every_figure_is_that_of_the_rows_repeated(task):
    frame, options = CASES.assign(w=CASES.w * (CASES.index % 50 > 0)), OPTIONS
    if task != "binary":
        truth, said = frame.debt + 2 * frame.y, frame.debt + frame.risk
        if task != "regression":
            truth, said = (
                pd.cut(each, [-9, 0, 1, 9], labels=[1, 2, 3]).astype(int) for each in (truth, said)
            )
        frame = frame.assign(y=truth, risk=said)
        options = {"outcome": "y", "predictions": "risk", "groups": "sex", "task": task}
        options |= {"order": [1, 2, 3]} if task == "ordinal" else {}
    keys = ["model", "versus", "group_by", "group", "metric"]
    weighted, whole = (
        each.results.set_index(keys).value.sort_index()
        for each in (evaluate(frame, weight="w", **options), evaluate(repeated(frame), **options))
    )
    assert weighted.count() > 10
    pd.testing.assert_series_equal(weighted, whole, rtol=1e-5, atol=1e-7)


@pytest.mark.parametrize("scale", [1e-6, 1e4])
@pytest.mark.slow
def test_the_scale_of_the_weights_changes_no_figure_or_range(review, scale):
    own = review.results.query("model == 'risk' and versus == ''")
    scaled = evaluate(CASES.assign(w=CASES.w * scale), weight="w", **OPTIONS).results
    columns = ["value", "low", "high"]
    np.testing.assert_allclose(
        scaled[columns].astype(float), own[columns].astype(float), rtol=1e-4, atol=1e-7
    )


def test_ranges_cover_the_portfolios_own_figures():
    held = coverage(120, size=1_500, one_in=5, whole=200_000)
    assert min(held.values()) > 0.9, held


def test_keeping_every_default_is_worth_more_than_kishs_size(review, figures):
    found, rate = figures(review.results)("observed_expected"), np.average(CASES.y, weights=CASES.w)
    residual = CASES.w * (CASES.y - found.value * CASES.risk)
    error = np.sqrt(residual @ residual) / (CASES.risk @ CASES.w)  # A ratio's, by linearisation.
    kish = CASES.w.sum() ** 2 / (CASES.w @ CASES.w)
    assert error < 0.7 * found.value * np.sqrt((1 - rate) / rate / kish)
    assert (found.high - found.low) / 2 == pytest.approx(1.96 * error, rel=0.1)


def test_baselines_learn_the_population_and_never_see_the_weight(review, figures):
    figure, rate = figures(review.results), np.average(CASES.y, weights=CASES.w)
    assert CASES.y.mean() > 2.5 * rate
    for name in (CONSTANT, LINEAR):
        assert figure("observed_expected", name).value == pytest.approx(1, abs=0.05)
    assert figure("selection_rate", RANDOM).value == pytest.approx(rate, abs=0.04)
    assert figure("auc", LINEAR).value < 0.9  # The weight gives the outcome away.


def test_a_baselines_cut_off_for_f1_suits_the_population(review, figures):
    chance = review._study.evaluation().supplied.scored(LINEAR).chance
    cuts = np.unique(chance)
    expected = [(CASES.w * chance) @ (chance >= cut) / (CASES.w @ (chance + (chance >= cut))) for cut in cuts]
    best = metrics.f1_score(CASES.y, chance >= cuts[np.argmax(expected)], sample_weight=CASES.w)
    assert figures(review.results)("f1", LINEAR).value == pytest.approx(best)


def test_findings_and_the_report_count_by_weight_and_say_so(review, pdf_text, tmp_path):
    evaluation = review._study.evaluation()
    summary = summarise(evaluation)
    assert has(summary.detail, weighted_by, column="w", rows=len(CASES), total=CASES.w.sum())
    counts = the(summary.about("calibration"), expected_and_observed)
    assert (counts["expected"], counts["observed"]) == pytest.approx((CASES.risk @ CASES.w, CASES.y.sum()))
    assert has(suspected_labels(evaluation).reason, weighted_sample)
    review.save_report(tmp_path / "report.pdf")
    text, women = pdf_text(tmp_path / "report.pdf"), CASES[CASES.sex == "F"]
    assert weighted_by("w", len(CASES), int(CASES.w.sum())) in text
    row = _impact_grid("sex", evaluation.supplied, "risk", "sex").rows[0]
    counts = len(women), women.w.sum(), women.w[women.risk < 0.1].sum()
    assert [each.text for each in row[1:4]] == [f"{each:,}" for each in counts]


def test_a_slice_is_weak_only_if_it_is_so_in_the_population():
    random = np.random.default_rng(1)
    region = random.choice(list("abcde"), 30_000)
    wrong = random.random(len(region)) < np.where(region == "b", 0.3, 0.1)
    weight = np.where(wrong & (region == "a"), 1, 8)  # Its mistakes are oversampled.
    truth = random.integers(0, 2, len(region))
    frame = pd.DataFrame({"region": region, "y": truth, "said": truth ^ wrong, "w": weight})
    frame = frame.assign(x=random.random(len(frame)))[random.random(len(frame)) < 1 / weight]
    found = evaluate(frame, outcome="y", predictions="said", weight="w")
    (spot,) = weak_spots(found._study.evaluation()).spots
    assert spot.cases == (frame.region == "b").sum()
    assert spot.rest.low < 0.1 < spot.rest.high


@pytest.mark.parametrize(
    ("plugin", "amount", "settings", "column", "expected"),
    [
        ("base-rate", 0.3, {}, "y", 0.3),
        ("rare-classes", 1, {}, "y", 0.5),
        ("group-mix", 0.8, {"column": "y", "value": "1"}, "y", 0.8),
        (
            "tilt",
            0.5,
            {"column": "debt"},
            "debt",
            repeated(CASES).debt.agg(lambda x: x.mean() + x.std(ddof=0) / 2),
        ),
    ],
)
def test_a_shift_reaches_its_target_in_the_population(review, plugin, amount, settings, column, expected):
    scenario = Scenario(name="s", title="S", steps=(Step(plugin=plugin, amount=amount, settings=settings),))
    factors = Stresser(review._study.cases(), review._study.registry).weights(scenario, 1.0)
    assert np.average(CASES[column], weights=CASES.w * factors) == pytest.approx(expected)


def test_a_scenario_multiplies_the_weights():
    weighted, whole = (
        each.results.query("scenario == 'lending' and metric == 'precision' and group == ''").value
        for each in (
            evaluate(CASES, weight="w", scenarios="lending", **OPTIONS),
            evaluate(repeated(CASES), scenarios="lending", **OPTIONS),
        )
    )
    assert weighted.nunique() > 2
    np.testing.assert_allclose(weighted, whole, rtol=1e-6)


def test_another_file_must_have_the_weights_too(saved, tmp_path):
    later = CASES[::2]
    later.to_csv(tmp_path / "later.csv", index=False)
    later.drop(columns="w").to_csv(tmp_path / "bare.csv", index=False)
    table = saved(CASES, "--scores risk --weight w --other-cases later.csv").figure.table
    (found,) = table.query("scenario != 'as-supplied' and metric == 'brier' and versus == ''").value
    assert found == pytest.approx(metrics.brier_score_loss(later.y, later.risk, sample_weight=later.w))
    assert has(
        saved(CASES, "--scores risk --weight w --other-cases bare.csv").messages, other_cases_lack_columns
    )


def test_the_reduced_copy_keeps_the_weights(review, tmp_path):
    contents = reduced_copy.contents(review._study)
    assert contents.needed["w"] == "weight"
    reduced_copy.save_reduced(review._study, contents, tmp_path / "copy.study")  # It checks every figure.


def test_new_cases_are_weighted_too_or_refused(saved, command, tmp_path):
    assert saved(CASES, "--scores risk --weight w", "--no-baselines --study s.study").status == 0
    later = CASES[::2]
    later.to_csv(tmp_path / "later.csv", index=False)
    later.drop(columns="w").to_csv(tmp_path / "bare.csv", index=False)
    found = command("run s.study --cases later.csv --results -", tmp_path).figure("brier").value
    assert found == pytest.approx(metrics.brier_score_loss(later.y, later.risk, sample_weight=later.w))
    assert has(command("run s.study --cases bare.csv", tmp_path).messages, new_cases_lack_columns)


@pytest.mark.parametrize("value", [-1, None, "heavy", np.inf])
def test_a_bad_weight_is_refused_by_its_row(value):
    frame = CASES.astype({"w": object})
    frame.loc[6, "w"] = value
    with refused(messages.not_a_weight, column="w", row=7):
        evaluate(frame, weight="w", **OPTIONS)


def test_what_cannot_be_weighted_is_refused(review):
    with refused(messages.weights_all_zero):
        evaluate(CASES.assign(w=0), weight="w", **OPTIONS)
    with refused(weight_has_role):
        evaluate(CASES, weight="w", ignore="w", **OPTIONS)
    with refused(messages.weights_unsuited):
        evaluate(CASES, outcome="sex", predictions="debt", task="text-answer", weight="w")
    with refused(messages.weights_unsuited):
        review._study.keep_judges(Judges())


def test_a_likely_weight_withholds_everything_until_it_is_settled(figures):
    frame = CASES.rename(columns={"w": "sample_weight"})
    asked = evaluate(frame, **OPTIONS)
    assert [each.key for each in asked.questions] == ["weight:sample_weight"]
    assert asked.results.value.isna().all()
    for answer in ({"assume": {"weight:sample_weight": "no"}}, {"ignore": "sample_weight"}):
        figure = figures(evaluate(frame, **OPTIONS, **answer).results)
        assert figure("brier").value == pytest.approx(metrics.brier_score_loss(frame.y, frame.risk))


_BODY = np.random.default_rng(0).normal(75 + 10 * CASES.y, 12).round()
_SPREAD = np.random.default_rng(0).lognormal(5, 0.5, len(CASES))
_STRATA = np.random.default_rng(0).permutation(CASES.w)
_NAMES = ["SAMPLE_WEIGHT", "SampleWeight", "Sampling weight", "samp_wt", "SMPL_WGT", "ipw", "survey.weights"]


@pytest.mark.parametrize(
    ("name", "values", "asks"),
    [
        *((name, _SPREAD, True) for name in _NAMES),
        *((name, CASES.w, True) for name in ("weight", "WGT", "w", "fnlwgt")),
        ("weight", _SPREAD / _SPREAD.mean(), True),
        ("fnlwgt", _SPREAD * CASES.w, True),
        ("fnlwgt", _SPREAD, False),
        *((name, _BODY, False) for name in ("weight", "Weight (kg)", "wt", "body_weight", "sample_weight_g")),
        ("multiplier", CASES.w, True),
        ("stage", CASES.y + 1, False),
        *((name, _STRATA, False) for name in ("birth_weight", "risk_weight", "overweight", "row", "pw")),
        ("sample_weight", 1, False),
    ],
)
def test_which_columns_look_like_weights(name, values, asks):
    frame = CASES[["y"]].assign(**{name: values})
    columns = guess_columns(Table(frame, dict.fromkeys(frame, "number"), "cases"))
    setup = Setup(columns=columns).with_column("y", role="outcome")
    assert bool(list(weights.in_cases(Cases(frame, setup)))) == asks
