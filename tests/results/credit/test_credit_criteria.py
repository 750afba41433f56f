"""Bad rate, loss, the back-test and stability as criteria, on a synthetic loan book."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.stats.proportion import proportion_confint

from sample_models.credit_portfolio import book
from tests.results.credit.test_credit_review import OPTIONS, lines, psi, scale
from workbench.analysis import back_test
from workbench.analysis.intervals.sampling_design import PLAIN
from workbench.findings import summarise
from workbench.intake.reading import from_frame
from workbench.report.overview import overview
from workbench.results.credit import messages, stability
from workbench.results.criteria.verdicts import check_criteria
from workbench.results.measures import measures
from workbench.results.results_table import results_table
from workbench.tasks import credit_messages
from workbench.workspace import running
from workbench.workspace.cases.edit_cases import with_new_cases, with_positive
from workbench.workspace.criteria.menus import menus_for
from workbench.workspace.report import exporting, reduced_copy
from workbench.workspace.report.verifying import verify
from workbench.workspace.study import Study

BOOK = book(4_000, 2, 0.5).assign(area=lambda each: np.where(each.index % 3, "town", "land"))
BAD = BOOK.outcome == "defaulted"


def standings(study):
    evaluation = study.evaluation()
    return [each.standing for each in check_criteria(evaluation)[evaluation.models[0]]]


@pytest.mark.slow
def test_each_is_that_of_pandas_in_each_group_whichever_outcome_is_looked_for(build, figures):
    study = build(BOOK, thresholds=[640], groups=["area"], **OPTIONS)
    for positive in ("defaulted", "repaid"):
        study.change(with_positive(study.setup, positive))
        figure = figures(results_table(study.evaluation()))
        for group, part in (("", BOOK), *BOOK.groupby("area")):
            taken = part[part.Champion > 640]
            bad, weight = BAD[taken.index], taken.sample_weight
            assert figure("bad_rate", "Champion", group=group).value == approx(
                np.average(bad, weights=weight)
            )
            lost = 0.45 * np.average(bad, weights=weight * taken.exposure)
            assert figure("loss_rate", "Champion", group=group).value == approx(lost)
        sums = pd.DataFrame({"seen": BAD, "said": BOOK.champion_pd}).mul(BOOK.sample_weight, axis=0)
        by_grade = sums.groupby(BOOK.grade.replace("A", "B")).sum()  # A has 13 rows.
        assert figure("worst_grade", "Champion").value == approx((by_grade.seen / by_grade.said).max())
        lead = figure("bad_rate", "Champion").value - figure("bad_rate", "Challenger").value
        assert figure("bad_rate", "Champion", versus="Challenger").value == approx(lead)


def test_a_plain_study_has_them_only_when_a_criterion_asks(build):
    frame, options = scale([0.01, 0.1, 0.4], [10, 100, 400]), {"scores": ["pd"], "thresholds": [0.2]}
    study = build(frame, favourable="0", **options)
    assert not results_table(study.evaluation()).metric.isin(["bad_rate", "loss_rate", "worst_grade"]).any()
    assert "bad_rate" in dict(menus_for(study, study.setup).measures())
    required = ["bad_rate<=0.07", "bad_rate<=0.04", "bad_rate<=0.056", "loss_rate<=0.5"]
    study = build(frame, favourable="0", require=required, **options)
    assert standings(study) == ["met", "not met", "too few cases", "cannot be tested"]
    known, supplied = measures(study.evaluation().task), study.evaluation().supplied
    found = known["bad_rate"].estimate(supplied, "pd")
    assert (found.low, found.high) == approx(proportion_confint(110, 2_000, method="wilson"))
    assert known["loss_rate"].estimate(supplied, "pd").note.has(credit_messages.no_exposure)
    assert standings(build(frame, require=["bad_rate<=0.9"], **options)) == ["cannot be tested"]


def test_one_understated_grade_fails_where_the_whole_book_would_pass(build):
    frame, required = scale([0.02, 0.1, 0.4], [60, 95, 365]), ["observed_expected<=1.1", "worst_grade<=1.5"]
    study = build(frame, scores=["pd"], grades={"pd": "grade"}, require=[*required, "worst_grade<=4"])
    assert standings(study) == ["met", "not met", "met"]
    found = measures(study.evaluation().task)["worst_grade"].estimate(study.evaluation().supplied, "pd")
    assert found.low == approx(proportion_confint(60, 1_000, 0.05 / 3, "beta")[0] / 0.02)
    assert found.high == approx(proportion_confint(60, 1_000, method="wilson")[1] / 0.02)


def test_neither_one_default_nor_a_grade_of_two_decides_the_back_test():
    codes = np.repeat([0, 1, 2], [500, 2, 500])
    bad = np.isin(np.arange(1_002), [0, 500, *range(600, 650)])
    found = back_test.worst_ratio(np.array([0.0002, 0.001, 0.1])[codes], bad, codes, PLAIN)
    assert found.value == approx(10) and found.low < 1


def test_a_smaller_share_lost_after_the_results_is_on_record(build):
    study = build(BOOK.head(500), thresholds=[640], require=["loss_rate<=0.01"], **OPTIONS)
    study.change(study.setup.with_review(loss_share=0.1))
    assert [each.subject for each in study.setup.review.criteria[0].moved] == ["exposure"]


def districts(seed, east, west):
    random = np.random.default_rng(seed)
    area = np.repeat(["East", "West", "Isle"], [1_500, 1_500, 3 if seed else 60])
    x = random.normal(np.where(area == "East", east, west))
    chance = 1 / (1 + np.exp(-x))
    return pd.DataFrame({"area": area, "x": x, "p": chance, "y": (random.random(len(x)) < chance) * 1})


@pytest.mark.slow
@pytest.mark.parametrize("reference", ["development", "first"])
def test_groups_that_change_places_have_moved_though_the_whole_has_not(build, figures, tmp_path, reference):
    then, now = districts(0, -0.5, 0.5), districts(1, 0.5, -0.5)
    required = [f"{name}<=0.1{where}" for name in ("psi", "input_psi") for where in ("", " in each area")]
    options = {
        "scores": ["p"],
        "groups": ["area"],
        "require": required,
        "baselines": False,
        "favourable": "0",
    }
    if reference == "development":
        study = build(now, training=from_frame(then, "then"), **options)
    else:
        study = build(then, **options)
        study.change(with_new_cases(study, study.setup, from_frame(now, "now")))
        running.run_now(study)
    evaluation = study.evaluation()
    results = check_criteria(evaluation)[evaluation.models[0]]
    assert [each.verdict for each in results[:2]] == ["met", "not met"] and results[3].verdict == "not met"
    before, after = (each.x[each.area == "East"] for each in (then, now))
    wanted = psi(before, after, np.quantile(before, np.arange(1, 10) / 10, method="lower"))
    figure = figures(results_table(evaluation))
    assert [figure(name, "p", group="East").value for name in ("psi", "input_psi")] == approx([wanted] * 2)
    assert set(lines(stability.groups_grid(evaluation.supplied))) == {"East", "West"}
    assert any(each.chart for each in overview(evaluation, summarise(evaluation)).concerns)
    reduced_copy.save_reduced(study, reduced_copy.contents(study), tmp_path / "copy.study")
    exporting.save_report(study, tmp_path / "r.pdf", {"appendices": ("tables",)})
    assert b"Isle" not in (tmp_path / "copy.study").read_bytes()
    with Study.open(tmp_path / "copy.study") as copy:
        assert verify(tmp_path / "r.pdf", copy).verified


def test_a_group_that_the_reference_lacks_is_not_held_against_the_whole(build):
    then, now = districts(0, 0, 0).replace({"East": "North"}), districts(1, 0, 0)
    study = build(now, training=from_frame(then, "then"), scores=["p"], groups=["area"], baselines=False)
    east = measures(study.evaluation().task)["psi"].by_group(study.evaluation().supplied, "p", "area")[0]
    assert east.note.has(messages.no_earlier_group)


@pytest.mark.slow
def test_where_only_the_approved_have_outcomes_a_looser_cut_off_is_not_decided(build):
    seen = BOOK.assign(outcome=BOOK.outcome.where(BOOK.Champion.gt(660)))
    options = OPTIONS | {"require": ["bad_rate<=0.2", "loss_rate<=0.1", "worst_grade<=99"]}
    for cut, wanted in ((660, "met"), (680, "met"), (640, "cannot be tested")):
        study = build(seen, thresholds=[cut], assumptions={"blank:outcome": "unknown"}, **options)
        assert standings(study) == [wanted, wanted, "cannot be tested"]
