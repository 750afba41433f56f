"""A measure for each group, and for each class."""

from workbench.charts import messages
from workbench.charts.chart_types import DotChart, DotRow, axis_over, ends
from workbench.charts.comparison import DIRECTION
from workbench.charts.mark_labels import mark
from workbench.domain.message import NO_MESSAGE
from workbench.domain.run import BASELINE
from workbench.domain.selection import InGroups
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.measures import Measure, measures
from workbench.results.selected_rows import Selected
from workbench.tasks.glossary import Term

TITLE = "Is every group served equally well?"
CLASSES_TITLE = "Which classes does it get wrong?"
BY_CLASS = "by_class"
_BY_CLASS = Term(
    "Correct answers per class", "recall", "For each true class, the share of its cases answered correctly."
)


def group_measures(evaluation: Evaluation) -> dict[str, Term]:
    """The measures on offer, the most telling first."""
    task = evaluation.task
    by_class = {BY_CLASS: _BY_CLASS} if len(task.classes) > 2 else {}
    if by_class and not evaluation.setup.groups:
        return by_class
    scored_set, known = evaluation.supplied, measures(task)
    models = [who.name for who in evaluation.models if scored_set.scored(who.name)]
    first = [evaluation.main.name] * (task.open_ended and evaluation.main.per_group)
    rest = (
        name
        for name, each in known.items()
        if each.per_group and not each.needs_scenario and (evaluation.setup.protected or not each.relative)
        if models or each.relative or each.has_row(scored_set, scored_set.case_set, BASELINE)
    )
    return {
        name: known[name].words
        for name in (*first, *task.gap_measures, *rest)
        if not models or any(known[name].usable(scored_set, model) for model in models)
    } | by_class


def _shown(scored_set: ScoredSet) -> list[ModelEntry]:
    evaluation = scored_set.evaluation
    return [who for who in evaluation.models or evaluation.baselines[3:] if scored_set.scored(who.name)]


def _rows(selected: Selected, measure: Measure, column: str) -> list[DotRow]:
    scored_set, view = selected.scored_set, f"column:{column}"
    rows, chosen = selected.rows(view), selected.selection.clause(view)
    found, result = (
        {who: measure.by_group(scored_set, who.name, column, rows) for who in _shown(scored_set)},
        [],
    )
    for place, group in enumerate(scored_set.groups(column).names):
        counts = sorted({each[place].n for each in found.values() if each[place].defined} or {0})
        count = f"{counts[0]:,}" if len(counts) == 1 else f"{counts[0]:,}–{counts[-1]:,}"
        name = scored_set.evaluation.setup.naming.value(column, group)
        marks = tuple(
            mark(who, each[place], measure.unit, f"{column} is {name}") for who, each in found.items()
        )
        picked = isinstance(chosen, InGroups) and group in chosen.groups
        label = f"{name} ({count})" if counts[-1] else name
        result.append(DotRow(label, marks, InGroups(column=column, groups=(group,)), picked))
    return result


def classes_chart(selected: Selected, most: int | None = None) -> DotChart:
    """Ordered by the top of the range, so that a class of two unlucky cases does not lead the list."""
    if not _shown(selected.scored_set):
        return DotChart(title=CLASSES_TITLE, empty=messages.no_answers())
    task = selected.scored_set.evaluation.task
    every = _rows(selected, measures(task)["accuracy"], str(task.setup.outcome))
    present = [row for row in every if row.marks[0].estimate.defined or row.selected]
    rows = sorted(present, key=lambda row: min(each.estimate.high or 1 for each in row.marks))[:most]
    which = (
        f"The {len(rows)} weakest of {len(present):,}" if len(rows) < len(present) else "The weakest first"
    )
    return DotChart(
        title=CLASSES_TITLE,
        subtitle=f"{_BY_CLASS.full}. {which}. In brackets: cases.",
        explanation=_BY_CLASS.explanation,
        rows=tuple(rows),
        axis=axis_over(ends(each.estimate for row in rows for each in row.marks), "share"),
        legend=tuple(_shown(selected.scored_set)),
        empty=NO_MESSAGE if rows else messages.no_outcome_selected(),
    )


def fairness_chart(selected: Selected, name: str) -> DotChart:
    """One measure for each group of each group column."""
    evaluation, shown = selected.scored_set.evaluation, _shown(selected.scored_set)
    if name == BY_CLASS:
        return classes_chart(selected)
    if not evaluation.setup.groups:
        return DotChart(title=TITLE, empty=messages.no_group_column())
    if not shown:
        return DotChart(title=TITLE, empty=messages.no_answers())
    measure = measures(evaluation.task)[name]
    words, reference = measure.words, measure.reference(evaluation.setup)
    rows = [
        row
        for column in (evaluation.setup.protected if measure.relative else evaluation.setup.groups)
        for row in (DotRow(column), *_rows(selected, measure, column))
    ]
    numbers = [*ends(each.estimate for row in rows for each in row.marks), reference]
    if measure.relative:  # Ratios of tiny groups have ranges without end, which would squeeze all the others.
        numbers = [0, 1, *(each.estimate.value for row in rows for each in row.marks)]
    whose = "" if evaluation.models else f", for the {shown[0].title.lower()}"
    tail = measure.caption(evaluation.task) or DIRECTION[measure.better]
    return DotChart(
        title=TITLE,
        subtitle=f"{words.full}{whose}.{tail} In brackets: {words.among}.",
        explanation=words.explanation,
        rows=tuple(rows),
        axis=axis_over(numbers, measure.unit),
        reference=reference,
        legend=tuple(shown),
    )
