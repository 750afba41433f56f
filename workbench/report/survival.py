"""The report's sections on the time to an event."""

from collections.abc import Iterator

from workbench.charts import survival
from workbench.domain.selection import Selection
from workbench.findings import Summary
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.results.evaluation import Evaluation
from workbench.results.performance.follow_up import followed
from workbench.results.performance.follow_up_tables import (
    cut_offs_grid,
    follow_up_grid,
    groups_grid,
    risks_grid,
)
from workbench.results.selected_rows import Selected


def follow_up(evaluation: Evaluation) -> Iterator[Block]:
    scored_set = evaluation.supplied
    if not (evaluation.task.traits.censored and (grid := follow_up_grid(scored_set)).rows):
        return
    yield blocks.heading("How long were the cases followed?")
    yield blocks.paragraph(
        "The risk is the Kaplan–Meier estimate, with its 95% range. The median follow-up is the reverse "
        "Kaplan–Meier estimate. Counts are rows.",
        "before",
    )
    yield blocks.table(grid, (1.1, 0.7, 0.7, 0.9, 1, 1, 1.3))
    for place, who in enumerate(followed(scored_set, "score")):
        chart, at_risk = survival.curves(Selected(scored_set, Selection()), who.name)
        yield from [blocks.heading(chart.title)] * (not place)
        yield blocks.heading(who.title, 2)
        yield blocks.lines(chart)
        yield blocks.table(at_risk, (1.9, *[0.9] * (len(at_risk.header) - 3), 1.2, 1.9))


def calibration(evaluation: Evaluation, summary: Summary) -> Iterator[Block]:
    scored_set = evaluation.supplied
    chart = survival.calibration_chart(Selected(scored_set, Selection()), None)
    if chart.empty:
        return
    yield blocks.heading(chart.title)
    yield blocks.lines(chart)
    yield blocks.paragraph(f"{chart.explanation} Upright lines are 95% ranges.", "quiet")
    yield blocks.findings(summary.about("calibration"))
    yield blocks.table(risks_grid(scored_set))
    for who in followed(scored_set, "chance") if evaluation.setup.groups else ():
        yield blocks.heading(f"{who.title}: expected and observed risk, by group", 2)
        yield blocks.table(groups_grid(scored_set, who.name), (1.1, 0.7, 0.7, 0.85, 1.3, 1.3, 1.3, 1.3))


def decisions(evaluation: Evaluation) -> Iterator[Block]:
    scored_set = evaluation.supplied
    chart = survival.benefit_chart(Selected(scored_set, Selection()))
    if chart.empty:
        return
    yield blocks.heading(chart.title)
    yield blocks.lines(chart)
    yield blocks.paragraph(chart.explanation, "quiet")
    for who, scored in followed(scored_set, "chance").items():
        if (grid := cut_offs_grid(scored_set, scored)).rows:
            yield blocks.heading(f"{who.title} at each cut-off, by {scored.horizon.words}", 2)
            yield blocks.table(grid, (0.8, 0.75, *[1.25] * 4, 1, 1.25))
