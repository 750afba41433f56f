"""Whatever its kind, a measure is a criterion, a chart and a row, and all three give the same figure."""

import numpy as np
import pandas as pd
import pytest

from workbench.charts import catalogue
from workbench.domain.criterion import Criterion
from workbench.domain.estimate import Estimate
from workbench.domain.selection import Selection
from workbench.intake.reading import from_frame
from workbench.results import messages
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.evaluation import Evaluation, ScoredSet
from workbench.results.measures import measures, usable_measures
from workbench.results.results_table import results_table
from workbench.results.selected_rows import Selected
from workbench.sdk import ModelInfo, wrap_function
from workbench.workspace import running
from workbench.workspace.start.request import Request, fill
from workbench.workspace.study import Study

SCENARIO = "entry-errors"


@pytest.fixture(scope="module")
def evaluation(tmp_path_factory):
    random = np.random.default_rng(0)
    cases = pd.DataFrame({"x": random.normal(size=200), "g": random.choice(list("AB"), 200)})
    cases["y"] = (cases.x + random.normal(size=200) > 0) * 1
    cases["amount"] = random.uniform(100, 900, 200).round()
    models = [
        (name, wrap_function(lambda given, k=k: 1 / (1 + np.exp(k - given.x)), ModelInfo(inputs=["x"])))
        for k, name in enumerate("mn")
    ]
    request = Request(
        outcome="y",
        favourable="1",
        exposure="amount",
        sources=models,
        groups=["g"],
        baselines=False,
        scenarios=[(SCENARIO, None)],
        # A lender's measures are worked out for other studies only once a criterion asks.
        require=["bad_rate<=0.5", "worst_grade<=2", "loss_rate<=0.5"],
    )
    with Study.create(tmp_path_factory.mktemp("measures") / "s.study") as study:
        fill(study, from_frame(cases, "cases"), request)
        running.run_now(study, cost=True)
        yield study.evaluation()


def charted(evaluation, measure):
    selected = Selected(evaluation.supplied, Selection())
    if measure.needs_scenario:
        return catalogue.draw(selected, "stress", scenario=SCENARIO, measure=measure.name).lines[0].marks[-1]
    if measure.relative:
        return catalogue.draw(selected, "fairness", measure=measure.name).rows[-1].marks[0]
    return catalogue.draw(selected, "comparison", view="", measure=measure.name).rows[0].marks[0]


def test_each_measure_is_one_figure_as_criterion_chart_and_row(evaluation, figures):
    row, defined = figures(results_table(evaluation)), set()
    for name, measure in measures(evaluation.task).items():
        criterion = Criterion(metric=name, limit=0.5, under=SCENARIO if measure.needs_scenario else None)
        last = check_criterion(evaluation, "m", criterion).looks[-1]
        if last.estimate.defined:
            where = {
                "scenario": last.case_set.scenario,
                "strength": last.case_set.strength,
                "group": last.group,
            }
            assert (
                last.estimate.value
                == row(name, "m", **where).value
                == charted(evaluation, measure).estimate.value
            )
            defined.add(name)
    assert defined >= {*evaluation.task.metrics, "impact_ratio", "flip_rate", "changed_share", "latency_ms"}


def test_menus_offer_only_what_follows_a_selection_of_these_cases(evaluation):
    supplied, stressed = (
        [each.name for each in usable_measures(evaluation.scored_set(case_set), evaluation.models)]
        for case_set in (evaluation.run.sets[0], evaluation.run.sets[-1])
    )
    assert supplied == list(evaluation.task.metrics) and stressed == [*supplied, "flip_rate"]


def test_every_figure_can_be_withheld_in_one_place(evaluation, monkeypatch):
    def withhold(*_, count, **__):
        return [Estimate.undefined(messages.not_in_run())] * count

    monkeypatch.setattr(ScoredSet, "figures", withhold)
    fresh = Evaluation(evaluation.cases, evaluation.run, evaluation.read, (), evaluation.tables)
    table = results_table(fresh)
    assert len(table) == len(results_table(evaluation)) and table.value.isna().all()
    for form in ("level", "gap"):
        lenient = Criterion(metric="accuracy", limit=1, at_least=False, form=form)
        assert check_criterion(fresh, "m", lenient).verdict == "not enough evidence"
