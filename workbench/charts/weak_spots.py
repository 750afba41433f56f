"""The slices in which models do worst, and the columns that they lean on."""

from dataclasses import replace

from workbench.charts import messages
from workbench.charts.chart_types import DotChart, DotRow, Mark, axis_over, ends, trimmed
from workbench.charts.mark_labels import mark
from workbench.domain.number_format import Unit, shown, shown_gap
from workbench.domain.wording import counted
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.weak_spots.confirmed_slices import WeakSpot, weak_spots
from workbench.results.weak_spots.importance import ColumnImportance, importances
from workbench.tasks.glossary import term

TITLE = "Where does each model do worst?"
IMPORTANCE_TITLE = "Which columns does each model lean on?"
OUTCOMES_TITLE = "Do any recorded outcomes look wrong?"
_MOST_COLUMNS = 10


def _slice_row(spot: WeakSpot) -> DotRow:
    marks = [mark(spot.model, spot.inside, spot.unit, f"where {spot.words}")]
    if spot.rival and (rival := spot.signs.get("rival")):
        marks.append(mark(spot.rival, rival.figure, spot.unit, "on the same cases"))
    return DotRow(spot.words, tuple(marks), spot.selection.clauses[0])


def slices_chart(evaluation: Evaluation) -> DotChart:
    """A row's clause is the first of its slice's selection."""
    found = weak_spots(evaluation)
    if not found.spots:
        return DotChart(title=TITLE, empty=messages.no_slice() if found.searched else messages.not_tested())
    rows, first = [], found.spots[0]
    for model in found.searched:
        if spots := found.of(model):
            overall = mark(model, spots[0].overall, spots[0].unit, "all held-out cases")
            rows += [DotRow(model.title), *map(_slice_row, spots), DotRow("all held-out cases", (overall,))]
    marks = [each for row in rows for each in row.marks]
    second = " A second mark is another method on the same cases." * any(len(row.marks) > 1 for row in rows)
    second += " Grey: a simple method." * any(each.who.baseline for each in marks)
    return DotChart(
        title=TITLE,
        subtitle=f"{first.loss.capitalize()} on held-out cases, with 95% ranges. Lower is better.{second}",
        explanation=term("slice").explanation,
        legend=tuple(who for who in evaluation.model_entries if any(each.who == who for each in marks)),
        rows=tuple(rows),
        axis=axis_over([0, *ends(each.estimate for each in marks)], first.unit),
    )


def _lean_mark(who: ModelEntry, lean: ColumnImportance, unit: Unit) -> Mark:
    made = mark(who, lean.loss, unit, f"loss with {lean.column} shuffled")
    changed = lean.changed.value
    more = "" if changed is None else f"\n{shown(changed, 'share')} of its answers change."
    text = made.text if lean.loss.value is None else shown_gap(lean.loss.value, unit)
    return replace(made, text=text, tip=made.tip + more)


def importance_chart(evaluation: Evaluation) -> DotChart:
    """Permutation importance: what each model loses when a column is shuffled."""
    main = evaluation.main
    leans = {who: found for who in evaluation.models if (found := importances(evaluation, who.name).columns)}
    if not leans:
        return DotChart(title=IMPORTANCE_TITLE, empty=messages.not_tested())
    by_column: dict[str, list[Mark]] = {}
    for who, found in leans.items():
        for lean in found:
            by_column.setdefault(lean.column, []).append(_lean_mark(who, lean, main.unit))
    order = sorted(by_column, key=lambda name: -max(each.estimate.value or 0 for each in by_column[name]))
    rows = tuple(DotRow(name, tuple(by_column[name])) for name in order[:_MOST_COLUMNS])
    some = f" The first {len(rows)} of {counted(len(order), 'column')}." * (len(order) > len(rows))
    values = [0.0, *filter(None, ends(each.estimate for row in rows for each in row.marks))]
    axis = axis_over(values, main.unit)
    return DotChart(
        title=IMPORTANCE_TITLE,
        subtitle=(
            f"How much {main.words.inline} worsens when one column is shuffled, with 95% ranges.{some} "
            "Columns that carry the same information can hide each other."
        ),
        explanation=term("permutation_importance").explanation,
        legend=tuple(leans),
        rows=rows,
        axis=trimmed(axis, min(values) - (axis.high - axis.low) / 50, axis.high),
        reference=0.0,
    )
