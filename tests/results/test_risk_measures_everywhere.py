"""Each measure of a risk model can be a criterion, by group and under a scenario, and follows a selection."""

import numpy as np
import pytest
from pytest import approx

from workbench.charts import catalogue, fairness
from workbench.domain.selection import InGroups, Selection
from workbench.results.criteria.verdicts import check_criteria
from workbench.results.selected_rows import Selected
from workbench.tasks.clinical_metrics import CLINICAL
from workbench.tasks.risk_metrics import INTERCEPT, OBSERVED_EXPECTED, SLOPE

RISKS = (*CLINICAL, OBSERVED_EXPECTED, INTERCEPT, SLOPE)
WOMEN = Selection(clauses=(InGroups(column="sex", groups=("F",)),))


def study_of(kind, people):
    cases = people.head(1_500).assign(w=lambda each: 1 + each.index % 3, site=lambda each: each.index // 3)
    common = {"groups": ["sex"], "weight": "w", "unit": "site", "baselines": False}
    if kind == "risk":
        return cases, RISKS, common | {"scores": ["p"]}
    cases = cases.assign(p=np.digitize(cases.x, (-0.5, 0.5)), y=np.digitize(cases.x + cases.y, (0, 1)))
    order = {"task": "ordinal", "task_settings": {"order": "0,1,2"}}
    return cases, ("weighted_kappa",), common | order | {"predictions": ["p"]}


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["risk", "ordered"])
def test_each_measure_works_everywhere(build, people, kind):
    from workbench.intake.reading import from_frame

    cases, names, options = study_of(kind, people)
    women = cases[cases.sex == "F"].reset_index(drop=True)
    require = [f"{name}>=0.01 in each sex under women" for name in names]
    other = {"other_cases": [from_frame(women, "women")], "assumptions": {"fewer-groups:sex": "yes"}}
    evaluation = build(cases, require=require, **other, **options).evaluation()
    alone, supplied = build(women, **options).evaluation().supplied, evaluation.supplied
    for name in names:
        metric = evaluation.task.metrics[name]
        wanted = alone.estimate("p", metric)
        assert wanted.low < wanted.value < wanted.high and name in fairness.group_measures(evaluation)
        for found in (
            supplied.by_group("p", metric, "sex")[0],
            supplied.estimate("p", metric, Selected(supplied, WOMEN).rows()),
            evaluation.scored_set(evaluation.run.sets[1]).estimate("p", metric),
        ):
            assert (found.value, found.low, found.high) == approx((wanted.value, wanted.low, wanted.high))
    (checked,) = check_criteria(evaluation).values()
    assert [each.verdict for each in checked] == [
        criterion.verdict(alone.estimate("p", evaluation.task.metrics[name]))
        for criterion, name in zip(evaluation.setup.review.criteria, names, strict=True)
    ]


@pytest.mark.slow
def test_the_curve_follows_a_scenario_that_changes_the_mix(build, people):
    evaluation = build(people, scores=["p"], scenarios=[("base-rate", 1.0)]).evaluation()
    stressed = evaluation.scored_set(evaluation.run.sets[-1])
    before, after = (
        catalogue.draw(Selected(each, Selection()), "calibration", model="p").lines[0].marks[20]
        for each in (evaluation.supplied, stressed)
    )
    ratio = stressed.estimate("p", evaluation.task.metrics[OBSERVED_EXPECTED]).value
    assert before.estimate.value == approx(before.x, abs=0.04)
    assert (after.estimate.value - after.x) * np.sign(ratio - 1) > 0.1
