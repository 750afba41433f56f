"""The headline, the criteria and the concerns tell one story. All cases are synthetic."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit, logit

from tests.messages import has, the
from workbench.cli.terminal import summary_text
from workbench.domain.criterion import Criterion
from workbench.domain.number_format import shown_estimate
from workbench.domain.setup import Step
from workbench.findings import summarise, verdict
from workbench.findings.messages import comparison
from workbench.findings.messages import verdict as said
from workbench.findings.messages.calibration import calibrated, chances_off, expected_and_observed
from workbench.report.first_page import first_page
from workbench.report.overview import overview
from workbench.results.criteria.messages import limit_cannot_fail
from workbench.results.results_table import results_table
from workbench.workspace import running
from workbench.workspace.criteria.starting_sets import offers
from workbench.workspace.start.samples import catalogue, fill_sample
from workbench.workspace.study import Study


def cells(study):
    return [
        {who.name: cell for who, cell in line.rulings.items()} for line in verdict.lines(study.evaluation())
    ]


def assert_agreement(evaluation):
    summary, lines = summarise(evaluation), verdict.lines(evaluation)
    risks = summary.risks(has_criteria=True)
    for who in evaluation.models:
        own = [line.rulings[who].standing for line in lines]
        (claim,) = (
            part
            for part in summary.headline.walk()
            if who.title in part.fields.get("models", ())
            and part.has(said.fails, said.meets_all, said.undecided, said.untested)
        )
        assert claim.fields.get("failed", 0) == own.count("not met")
        assert claim.has(said.meets_all) == (set(own) == {"met"})
        mine = [each for each in summary.findings if each.model == who.name and each.topic != "breaking"]
        assert all(each in risks and each.severity == "problem" for each in mine if each.fails_criterion)
        for line in lines:
            cell, criterion = line.rulings[who], line.criterion
            if criterion.form == "baselines":
                (finding,) = (each for each in mine if each.topic == "baselines")
                unproven = has(finding, comparison.level_with_baseline, unproven=True)
                assert cell.standing == (
                    "too few cases" if unproven else "not met" if finding.is_concern else "met"
                )
                assert not (unproven and has(summary.detail, comparison.all_lose, unproven=False))
            if cell.standing == "not met":
                about = [
                    each
                    for each in mine
                    if (criterion.under and each.case_set and each.case_set.scenario == criterion.under)
                    or (criterion.column and each.topic == "fairness")
                    or (criterion.metric == "ece" and each.topic == "calibration")
                ]
                assert all(
                    each.severity != "caution" for each in about if not (criterion.under and each.selection)
                )
    failures = [each.fails_criterion for each in risks]
    assert failures == sorted(failures, reverse=True)


@pytest.mark.parametrize(
    "name",
    [each if each == "diabetes" else pytest.param(each, marks=pytest.mark.slow) for each in catalogue()],
)
@pytest.mark.slow
def test_each_sample_agrees_with_itself(tmp_path, name):
    with Study.create(tmp_path / "s.study") as study:
        fill_sample(study, name)
        running.run_now(study)
        assert_agreement(study.evaluation())


@pytest.mark.slow
def test_the_criterion_and_the_finding_on_baselines_agree_however_near_the_edge(build, people):
    cases, noise = people[:600][["x", "y"]], np.random.default_rng(1).normal(size=600)
    scores = {f"m{place}": expit(2.5 * (cases.x + noise * place / 25)) for place in range(1, 11)}
    study = build(cases.assign(**scores), scores=list(scores), baselines=True, run=False)
    study.change(study.setup.with_review(criteria=(Criterion(metric="main", form="baselines", limit=0),)))
    running.run_now(study)
    assert {cell.standing for cell in cells(study)[0].values()} >= {"too few cases", "not met"}
    assert_agreement(study.evaluation())


@pytest.mark.slow
def test_a_model_with_one_answer_fails_to_beat_the_baselines(build, people):
    study = build(people[:400][["sex", "y"]].assign(m=0), predictions=["m"], baselines=True, run=False)
    study.change(study.setup.with_review(criteria=(Criterion(metric="main", form="baselines", limit=0),)))
    running.run_now(study)
    assert cells(study)[0]["m"].standing == "not met"
    assert_agreement(study.evaluation())


def test_a_model_that_could_not_be_tested_does_not_lead_the_headline(build, people, formula):
    models = {"live": formula(lambda cases: expit(2.5 * cases.x), ("x",))}
    study = build(people, models=models, scores=["p"], require=["auc>=0.8", "auc>=0.87 under entry-errors"])
    evaluation, stressed = study.evaluation(), cells(study)[1]
    assert (stressed["live"].standing, stressed["p"].standing) == ("not met", "cannot be tested")
    assert not stressed["p"].figure
    summary = summarise(evaluation)
    assert summary.headline.fields["parts"] == (
        said.none_shown_to_pass(),
        said.fails(["live"], 1, 2),
        said.untested(["p"], 1, 2),
    )
    assert_agreement(evaluation)
    assert summary.risks(has_criteria=True)[0].fails_criterion
    assert "p: cannot be tested" in summary_text(evaluation, summary)
    assert "Cannot be tested" in repr(
        list(first_page(evaluation, summary, overview(evaluation, summary), False))
    )
    assert set(results_table(evaluation).verdict) == {"", "met", "not met", "not enough evidence"}


def test_too_few_cases_is_told_from_cannot_be_tested(build, people):
    people = people[:300].assign(label=lambda each: (each.age > 45) * 1)
    people.loc[people.index[people.y == 0][:8], "sex"] = "X"
    require = ["ece<=0.08", "recall>=0.1 in each sex"]
    chances, by_group = cells(build(people, scores=["p"], predictions=["label"], require=require))
    assert (chances["p"].standing, chances["label"].standing) == ("too few cases", "cannot be tested")
    assert by_group["p"].standing == "too few cases"


@pytest.mark.parametrize(("limit", "standing"), [(0.5, "met"), (0.845, "not met"), (0.9, "not met")])
def test_the_stressed_figure_is_shown_though_the_clean_one_is_worse(build, people, limit, standing):
    step = Step(plugin="base-rate", amount=0.95)
    study = build(people, step, scores=["p"], run=False)
    study.change(
        study.setup.with_review(criteria=(Criterion(metric="precision", limit=limit, under="trial"),))
    )
    running.run_now(study)
    evaluation, cell = study.evaluation(), cells(study)[0]["p"]
    precision = evaluation.task.metrics["precision"]
    clean, *stressed = (
        evaluation.scored_set(each).estimate("p", precision) for each in evaluation.sweep("trial")
    )
    assert clean.value < stressed[0].value
    assert (cell.standing, cell.figure) == (standing, shown_estimate(stressed[0], "share"))
    assert has(cell.brief, said.without_stress) == (limit == 0.845)


def test_a_scenario_that_misses_the_model_shows_no_figure(build, people, formula):
    step, models = (
        Step(plugin="blank-fields", amount=0.5, columns=("age",)),
        {"m": formula(lambda c: expit(c.x), ("x",))},
    )
    study = build(people, step, models=models, run=False)
    criteria = tuple(Criterion(metric="auc", limit=limit, under="trial") for limit in (0.5, 0.99))
    study.change(study.setup.with_review(criteria=criteria))
    running.run_now(study)
    passing, failing = (line["m"] for line in cells(study))
    assert (passing.standing, passing.figure) == ("cannot be tested", "")
    assert (failing.standing, failing.figure) == ("not met", "") and has(failing.brief, said.without_stress)


def test_a_slight_fault_that_fails_a_criterion_is_a_problem(build):
    cases = pd.DataFrame({"p": expit(1.5 * np.random.default_rng(0).normal(size=12_000))})
    cases["y"] = (np.random.default_rng(1).random(len(cases)) < cases.p) * 1
    cases["p"] = expit(1.12 * logit(cases.p))
    (free,), (held,) = (
        summarise(build(cases, scores=["p"], require=require).evaluation()).about("calibration")
        for require in ([], ["calibration_slope>=0.98"])
    )
    assert (free.severity, held.severity, held.fails_criterion) == ("note", "problem", True)


def rare(shift, steepness):
    random = np.random.default_rng(0)
    odds = random.normal(-4.2, 0.5, 20_000)
    stated = expit(shift - 4.2 + steepness * (odds + 4.2))
    return pd.DataFrame({"y": (random.random(20_000) < expit(odds)) * 1, "p": stated})


@pytest.mark.parametrize(
    ("shift", "steepness", "common", "fault"),
    [
        (-1.4, 1, False, "too low"),
        (-1.4, 1, True, "too high"),
        (-0.6, 2.5, False, "too extreme"),
        (0, 1, False, None),
    ],
)
def test_a_limit_on_ece_that_cannot_fail_is_met_only_by_sound_chances(build, shift, steepness, common, fault):
    cases = 1 - rare(shift, steepness) if common else rare(shift, steepness)
    study = build(cases, scores=["p"], require=["ece<=0.05"])
    cell, (finding,) = cells(study)[0]["p"], summarise(study.evaluation()).about("calibration")
    if fault is None:
        assert cell.standing == "met" and has(finding, calibrated)
        return
    assert cell.standing == "cannot be tested" and has(cell.remark, limit_cannot_fail)
    assert finding.severity == "problem" and has(finding, chances_off, faults=[fault])
    if steepness == 1:
        counts = the(finding, expected_and_observed)
        assert (counts["expected"], counts["observed"]) == (approx(cases.p.sum()), cases.y.sum())


def test_the_starting_criteria_fail_a_rare_risk_that_is_too_low(build):
    study = build(rare(-1.4, 1), scores=["p"])
    (clinical,) = (each for each in offers(study.evaluation().task, "sets") if each.title == "Clinical risk")
    assert "ece" not in {each.metric for each in clinical.criteria}
    study.change(study.setup.with_review(criteria=clinical.criteria))
    failed = [
        c.metric
        for c, line in zip(clinical.criteria, cells(study), strict=True)
        if line["p"].standing == "not met"
    ]
    assert "observed_expected" in failed and "calibration_slope" not in failed
