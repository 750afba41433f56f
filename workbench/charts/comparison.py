"""Models beside the simple methods."""

from workbench.charts import messages
from workbench.charts.chart_types import DotChart, DotRow, axis_over, ends
from workbench.charts.mark_labels import mark
from workbench.domain.message import NO_MESSAGE
from workbench.domain.selection import Mistakes
from workbench.results.evaluation import ModelEntry
from workbench.results.measures import Measure, main_measure
from workbench.results.performance.model_ranking import abstainers, shared_rows
from workbench.results.selected_rows import Selected

TITLE = "Is it better than a simple method?"
DIRECTION = {1: " Higher is better.", -1: " Lower is better.", 0: ""}


def mistakes_of(who: ModelEntry, numeric: bool, but_not: ModelEntry | None = None) -> Mistakes:
    """The clause that selects a model's mistakes, less those that `but_not` makes too."""
    wording = f"{who.title} makes its largest errors" if numeric else f"{who.title} is wrong"
    if but_not:
        wording += f" and {but_not.title} {'does not' if numeric else 'is right'}"
    return Mistakes(model=who.name, but_not=but_not.name if but_not else None, wording=wording)


def comparison_chart(selected: Selected, measure: Measure | None = None) -> DotChart:
    """One measure for every model and baseline."""
    scored_set, rows = selected.scored_set, selected.rows("comparison")
    evaluation, chosen = scored_set.evaluation, selected.selection.clause("comparison")
    measure, found = measure or main_measure(scored_set), []
    metric = evaluation.task.metrics.get(measure.rests_on)
    names, which = [who.name for who in evaluation.model_entries], ""
    if metric and abstainers(scored_set, names, metric):
        rows, which = shared_rows(scored_set, names, metric, rows), " on the cases that all answered"
    for who in (*evaluation.models, *reversed(evaluation.baselines)):
        scored = scored_set.scored(who.name)
        clause = mistakes_of(who, evaluation.task.numeric) if scored and scored.answer is not None else None
        marks = (mark(who, measure.estimate(scored_set, who.name, rows), measure.unit),)
        found.append(
            DotRow(who.title, marks, clause, isinstance(chosen, Mistakes) and chosen.model == who.name)
        )
    grey = " Grey: simple methods." if evaluation.baselines else ""
    return DotChart(
        title=TITLE if evaluation.baselines else "How well does each model do?",
        subtitle=f"{measure.words.full}{which}, with 95% ranges.{DIRECTION[measure.better]}{grey}",
        explanation=measure.words.explanation,
        rows=tuple(found),
        axis=axis_over([*ends(row.marks[0].estimate for row in found), measure.target], measure.unit),
        reference=measure.target,
        empty=NO_MESSAGE if found else messages.nothing_to_compare(),
    )
