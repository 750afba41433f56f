import pytest

from workbench.tasks import task_for
from workbench.workspace.criteria.starting_sets import offers


def offer(study, title):
    return next(each for each in offers(study.evaluation().task, "sets") if each.title == title)


def test_with_no_scenario_a_set_keeps_its_measures_and_says_what_is_missing(build, people):
    study = build(people[:200], scores=["p"])
    lending, clinical = offer(study, "Lending"), offer(study, "Clinical risk")
    assert [(each.limit, each.under) for each in lending.criteria if each.metric == "auc"] == [(0.75, None)]
    assert [each.limit for each in clinical.criteria if each.metric == "recall"] == [0.8]
    assert "choose a scenario first" in lending.summary


@pytest.mark.parametrize(
    ("favourable", "metric"), [("1", "false_negative_rate"), ("0", "false_positive_rate")]
)
def test_good_candidates_are_those_with_the_favourable_outcome(build, people, favourable, metric):
    study = build(people[:200], scores=["p"], groups=["sex"], favourable=favourable)
    assert offer(study, "Hiring").criteria[-1].metric == metric


def test_a_set_says_when_its_test_of_fairness_or_another_part_is_left_out(build, people):
    ungrouped = offer(build(people[:200], scores=["p"]), "Lending")
    assert "impact_ratio" not in [each.metric for each in ungrouped.criteria]
    assert "To compare groups, choose a protected group" in ungrouped.summary
    grouped = build(people[:200], scores=["p"], groups=["sex"])
    assert "To compare groups" not in offer(grouped, "Lending").summary
    assert "left out" not in offer(grouped, "Content moderation").summary
    grouped.change(grouped.setup.but(baselines=False))
    lending = next(each for each in offers(task_for(grouped.cases()), "sets") if each.title == "Lending")
    assert "left out" in lending.summary
