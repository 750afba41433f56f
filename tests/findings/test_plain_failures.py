"""Faults that an average, a tolerance or the main measure would hide."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.metrics import recall_score

from tests.messages import has, of_kind, the
from workbench.domain.setup import Step
from workbench.findings import summarise, verdict
from workbench.findings.messages.advice import compare_with_baseline, recalibration_gain
from workbench.findings.messages.attacks import answers_flip, output_moves, reacts_without_flips
from workbench.findings.messages.missed_outcomes import one_answer
from workbench.findings.messages.regression_bias import biased, range_coverage, ranges_too_narrow
from workbench.findings.messages.robustness import answers_change, mix_hardly_changes, more_mistakes
from workbench.findings.messages.verdict import decisive_figure, unmet, without_stress
from workbench.results.criteria.messages import leaves_out_unanswered
from workbench.results.results_table import results_table
from workbench.sdk import ModelInfo, Prediction
from workbench.workspace.criteria import menus as criteria_menus
from workbench.workspace.criteria import starting_sets


class Pay:
    info = ModelInfo(inputs=("x", "sex"))

    def __init__(self, penalty):
        self.penalty = penalty

    def predict(self, cases):
        return Prediction(numbers=(30_000 * cases.x - self.penalty * (cases.sex == "F")).to_numpy())


def about(study, topic):
    return summarise(study.evaluation()).about(topic)


def ruling(study, place=0):
    line = verdict.lines(study.evaluation())[place]
    return line.sentence, next(iter(line.rulings.values()))


@pytest.fixture
def salaries(people):
    noise = np.random.default_rng(1).normal(0, 1_000, len(people))
    return people[["x", "sex"]].assign(y=30_000 * people.x + noise)


@pytest.fixture
def triage():
    """A tenth of the cases are emergencies, and the model takes them all for urgent."""
    random, names = np.random.default_rng(0), ["low", "mid", "urgent", "emergency"]
    truth = random.choice(names, 2_000, p=[0.3, 0.3, 0.3, 0.1])
    said = np.where(random.random(2_000) < 0.03, "mid", np.where(truth == "emergency", "urgent", truth))
    return pd.DataFrame({"y": [*truth[:-1], None], "m": said})


@pytest.mark.parametrize(("penalty", "word"), [(2_000, "Not met"), (0, "Met")])
def test_a_small_penalty_for_every_woman_fails_the_counterfactual(build, salaries, penalty, word):
    required = ["flip_rate<=0.01 under counterfactual"]
    study = build(salaries, models={"m": Pay(penalty)}, keep=["x"], require=required)
    (finding,) = about(study, "robustness")
    assert ruling(study)[1].word == word and not has(ruling(study)[1].remark, without_stress)
    if penalty:
        assert finding.fails_criterion and the(finding, answers_flip)["flips"].value == 1
        moved = the(finding, output_moves)
        move = moved["move"]
        assert moved["group"] == "F" and [move.value, move.low, move.high] == approx([2_000] * 3)
    else:
        assert finding.severity == "good"


def test_under_other_stress_the_tolerance_is_stated(build, salaries):
    study = build(salaries, models={"m": Pay(0)}, require=["flip_rate<=0.5 under entry-errors"])
    tolerance = f"{salaries.y.std(ddof=0) / 10:,.0f}"
    assert tolerance in ruling(study)[0]
    assert has(about(study, "robustness")[0], answers_change, tolerance=approx(salaries.y.std(ddof=0) / 10))


def test_a_risk_that_moves_with_sex_is_a_concern_though_no_decision_changes(build, people, formula):
    model = formula(lambda cases: np.where(cases.sex == "M", 0.05, 0.02), ("sex",))
    study = build(people[["sex", "y"]], models={"m": model}, scenarios=[("counterfactual", None)])
    (finding,) = about(study, "robustness")
    assert finding.severity == "caution" and has(finding, reacts_without_flips)
    moved = the(finding, output_moves)
    assert (moved["output"], moved["outcome"], moved["distance"].value) == ("chance", "“1”", approx(0.03))
    assert has(about(study, "outcomes")[0], one_answer, answer="0", answers_all=True)


def test_a_class_that_is_never_found_is_named_and_can_be_required(build, triage, figures):
    study = build(triage, predictions=["m"], require=["recall>=0.7", "recall>=0.7 in each y"])
    (finding,) = about(study, "outcomes")
    assert finding.severity == "problem" and finding.selection.describe() == "y is emergency"
    (average, met), (every, failed) = ruling(study), ruling(study, 1)
    assert "on average over the classes" in average and met.word == "Met"
    assert every == "Finds at least 70% of the cases of every outcome"
    assert failed.verdict == "not met"
    assert failed.remark == decisive_figure("weakest", versus="", column="", group="emergency", cases=None)
    known, figure = triage.dropna(), figures(results_table(study.evaluation()))
    for name, word in (("low", "met"), ("emergency", "not met")):
        found = figure("accuracy", group=name)
        assert found.value == approx(recall_score(known.y == name, known.m == name)) and found.verdict == word


def test_the_menus_and_the_sets_offer_recall_by_class(build, triage):
    study = build(triage, predictions=["m"], run=False)
    menus, at_least = criteria_menus.menus_for(study, study.setup), criteria_menus.AT_LEAST
    assert (("y", "low"), "y is “low”") in menus.cases("recall", at_least)
    made = menus.criterion("recall", at_least, ("y", "low"), None, typed="80")
    assert (made.metric, made.column, made.group, made.limit) == ("accuracy", "y", "low", 0.8)
    assert made.but(group=None) in starting_sets.offers(menus.task, "sets")[1].criteria


def test_a_class_of_a_few_unlucky_cases_is_no_finding(build, triage):
    few = pd.concat([triage[triage.y != "emergency"], triage[triage.y == "emergency"].head(5)])
    assert not about(build(few, predictions=["m"]), "outcomes")


def test_a_base_rate_is_judged_on_accuracy_where_the_main_measure_cannot_move(build, triage):
    step = Step(plugin="base-rate", amount=0.5, settings={"value": "emergency"})
    study = build(triage, step, predictions=["m"])
    study.change(study.setup.but(main_measure="balanced_accuracy"))
    (finding,) = about(study, "robustness")
    assert finding.severity == "caution" and has(finding, more_mistakes)


def test_a_mix_that_hardly_changes_is_not_a_passed_test(build, triage):
    share = (triage.y.dropna() == "emergency").mean()
    step = Step(plugin="base-rate", amount=share * 1.03, settings={"value": "emergency"})
    study = build(triage, step, predictions=["m"])
    assert not about(study, "robustness")
    assert has(about(study, "untested"), mix_hardly_changes)


@pytest.mark.parametrize(
    ("shift", "level", "slight"),
    [(-1_500, "caution", False), (150, "note", True)],
)
def test_predictions_that_run_high_or_low_are_said_to(build, salaries, shift, level, slight):
    cases = salaries.assign(m=30_000 * salaries.x + shift)
    study = build(cases, predictions=["m"], require=["absolute_bias<=50"])
    (finding,), (failing,) = about(build(cases, predictions=["m"]), "bias"), about(study, "bias")
    assert failing.severity == "problem" and failing.fails_criterion
    bias = the(finding, biased)
    assert (finding.severity, bias["slight"], bias["error"].above(0)) == (level, slight, shift > 0)
    assert ruling(study)[1].verdict == "not met"
    assert ruling(study)[1].figure.startswith(f"{abs((cases.m - cases.y).mean()):,.0f} (")


def test_the_size_of_a_lean_that_may_be_none_starts_at_0(saved, salaries):
    figure = saved(salaries.assign(m=30_000 * salaries.x), "--predictions m").figure
    signed, size = figure("mean_error"), figure("absolute_bias")
    assert signed.low < 0 < signed.high
    assert (size.value, size.low, size.high) == (abs(signed.value), 0, max(-signed.low, signed.high))


@pytest.mark.parametrize(("half", "on_page_one"), [(200, True), (1_960, False)])
@pytest.mark.slow
def test_ranges_that_seldom_hold_reach_page_one(saved, salaries, tmp_path, pdf_text, half, on_page_one):
    middle = 30_000 * salaries.x
    cases = salaries.assign(m=middle, lo=middle - half, hi=middle + half)
    ran = saved(cases, "--predictions m --range lo hi", "--no-baselines --report r.pdf")
    said = saved(cases, "--predictions m --range lo hi", "--no-baselines").messages
    (held,) = of_kind(said, ranges_too_narrow if on_page_one else range_coverage)
    assert held.fields["coverage"].value == approx(((cases.y - middle).abs() <= half).mean())
    assert ran.status == 0 and pdf_text(tmp_path / "r.pdf").count(held) == 1 + on_page_one


def test_exact_zeros_do_not_spoil_recalibration(build):
    random = np.random.default_rng(0)
    chance = expit(random.normal(-1.5, 1.2, 3_000))
    stated = expit(2 * np.log(chance / (1 - chance))).round(2)
    cases = pd.DataFrame({"y": (random.random(3_000) < chance) * 1, "p": stated})
    assert (stated == 0).mean() > 0.1
    advice = about(build(cases, scores=["p"]), "calibration")[0].advice
    assert the(advice, recalibration_gain)["after"].value < 0.025


def test_no_cause_is_guessed_from_the_size_of_a_group(build, salaries):
    smaller = salaries.sex == salaries.sex.value_counts().idxmin()
    noise = np.random.default_rng(2).normal(0, 2_000, len(salaries))
    cases = salaries.assign(m=30_000 * salaries.x, y=salaries.y + smaller * noise)
    finding = about(build(cases, predictions=["m"], groups=["sex"]), "fairness")[0]
    assert not finding.cause and finding.advice.has(compare_with_baseline)


def test_page_one_says_why_a_good_figure_does_not_meet_a_criterion(saved, people, tmp_path, pdf_text):
    cases = people[["y"]].assign(p=people.p.mask(people.index < 100))
    saved(cases, "--scores p --require auc>=0.7", "--no-baselines --report r.pdf --summary")
    assert leaves_out_unanswered(100, 3_900, None, None, "") in pdf_text(tmp_path / "r.pdf")


def test_ranges_withheld_on_the_hard_cases_meet_no_criterion(saved, salaries):
    middle = 30_000 * salaries.x
    easy = (salaries.y - middle).abs() < 1_000
    cases = salaries.assign(m=middle, lo=(middle - 1_000).where(easy), hi=(middle + 1_000).where(easy))
    ran = saved(cases, "--predictions m --range lo hi", "--no-baselines --require 'interval_coverage>=0.95'")
    assert has(ran.messages, unmet, standing="cannot be tested")
    assert has(ran.messages, leaves_out_unanswered, lost=(~easy).sum(), part="range")
    held = the(ran.messages, range_coverage)
    assert (held["coverage"].n, held["cases"]) == (easy.sum(), 4_000)
