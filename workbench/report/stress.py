"""The report's sections on scenarios and on running cost."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.charts import cost as cost_charts
from workbench.charts import stress
from workbench.domain.number_format import shown
from workbench.domain.setup import Scenario
from workbench.findings import robustness
from workbench.findings.advice import advised
from workbench.findings.failed_criteria import reconciled
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.results.evaluation import Evaluation
from workbench.results.performance import cost
from workbench.results.stress import tables as stress_tables

_MODELS_PER_TABLE = 4


def scenarios(evaluation: Evaluation) -> Iterator[Block]:
    if not evaluation.setup.scenarios:
        return
    yield blocks.heading(stress.TITLE)
    models = [who for who in evaluation.models if evaluation.supplied.scored(who.name)]
    for start in range(0, len(models), _MODELS_PER_TABLE):
        grid = stress_tables.overview_grid(evaluation, models[start : start + _MODELS_PER_TABLE])
        about = blocks.paragraph("Each scenario at its greatest strength, with 95% ranges.", "before")
        yield from blocks.details(about, blocks.table(grid))
    for scenario in evaluation.setup.scenarios:
        yield blocks.heading(scenario.title, 2)
        yield from _scenario(evaluation, scenario)


def _scenario(evaluation: Evaluation, scenario: Scenario) -> Iterator[Block]:
    scored_set = evaluation.scored_set(stress_tables.strongest(evaluation, scenario.name))
    if failure := scored_set.case_set.failure:
        yield blocks.paragraph(
            f"{'Not tested' if scored_set.case_set.unfit else 'This scenario failed'}. {failure}", "banner"
        )
        return
    yield blocks.bullets(evaluation.run.steps.get(scenario.name) or ["No step that changes these cases."])
    if scored_set.changed.any():
        share = shown(scored_set.evaluation.task.design(scored_set.rows).average(scored_set.changed), "share")
        yield blocks.paragraph(
            f"The steps above describe 100% strength. At {scored_set.case_set.strength:.0%}, "
            f"{share} of the cases change.",
            "quiet",
        )
    elif 0 < scored_set.case_set.strength < 1:
        yield blocks.paragraph(
            f"The steps above describe 100% strength. It was run at {scored_set.case_set.strength:.0%}.",
            "quiet",
        )
    yield blocks.lines(stress.stress_chart(evaluation, scenario.name))
    told = (advised(evaluation, each) for each in robustness.of_scenario(evaluation, scenario))
    found = list(reconciled(evaluation, told))
    # Where along the scenario each model breaks is on the chart.
    yield from blocks.concerns(each for each in found if each.topic != "breaking")
    yield from blocks.details(
        blocks.heading(scenario.title, 2),
        blocks.findings(each for each in found if each.topic == "breaking"),
        blocks.table(stress_tables.stress_grid(evaluation, scenario.name)),
    )
    if (moved := stress_tables.shift_grid(scored_set)).rows:
        about = blocks.paragraph("The columns that move most in this scenario:", "before")
        yield from blocks.details(about, blocks.table(replace(moved, rows=moved.rows[:6])))


def costs(evaluation: Evaluation) -> Iterator[Block]:
    if not (models := list(cost.costed(evaluation))):
        return
    yield blocks.heading(cost_charts.TITLE)
    yield blocks.lines(cost_charts.cost_chart(evaluation, "latency_ms"))
    for start in range(0, len(models), _MODELS_PER_TABLE):
        yield blocks.table(cost.cost_grid(evaluation, models[start : start + _MODELS_PER_TABLE]))
    yield blocks.paragraph(cost.conditions(evaluation), "quiet")
