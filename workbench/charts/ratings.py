"""How the panel rated each model."""

import numpy as np

from workbench.charts.chart_types import Axis, DotChart, DotRow, axis_over, ends
from workbench.charts.comparison import DIRECTION
from workbench.charts.mark_labels import mark
from workbench.domain.cases import Cases
from workbench.domain.labels import Labels
from workbench.domain.message import NO_MESSAGE
from workbench.domain.selection import InGroups
from workbench.domain.setup import Setup
from workbench.domain.small_groups import FEWEST_PEOPLE
from workbench.results.ratings.figures import NOT_RATED
from workbench.results.ratings.panel_results import PanelResults
from workbench.results.ratings.question_measures import QuestionMeasure
from workbench.tasks.glossary import term

TITLE = "How do the raters judge each model?"
_MOST_GROUPS = 12


def group_columns(panel: PanelResults, setup: Setup) -> list[str]:
    """Today's group columns, as far as the frozen cases have them."""
    return [name for name in setup.groups if name in panel.ratings.cases.frame.columns]


def _groups(panel: PanelResults, setup: Setup, column: str) -> Labels:
    return Cases(panel.ratings.cases.frame, setup).groups(column)


def _axis(measure: QuestionMeasure, rows: list[DotRow]) -> Axis:
    # A scale is shown whole, so that a small difference looks small.
    values = (
        measure.bounds if measure.unit == "amount" else ends(m.estimate for row in rows for m in row.marks)
    )
    return axis_over(values, measure.unit)


def _chart(
    title: str, measure: QuestionMeasure, rows: list[DotRow], more: str = "", legend: bool = False
) -> DotChart:
    rated = any(each.estimate.defined for row in rows for each in row.marks)
    return DotChart(
        title=title,
        subtitle=f"{measure.words.full}, with 95% ranges.{DIRECTION[measure.better]}{more}",
        explanation=measure.words.explanation,
        rows=tuple(rows),
        axis=_axis(measure, rows),
        reference=0.5 if measure.paired else None,
        legend=tuple(each.who for each in rows[0].marks) if legend and rows else (),
        empty=NO_MESSAGE if rated else NOT_RATED,
    )


def ratings_chart(panel: PanelResults, key: str) -> DotChart:
    """Each model's rating on one question."""
    ratings, measure = panel.ratings, panel.ratings.measures[key]
    marks = [mark(panel.who(model), ratings.estimate(key, model), measure.unit) for model in ratings.models]
    return _chart(TITLE, measure, [DotRow(each.who.title, (each,)) for each in marks])


def groups_chart(panel: PanelResults, key: str, setup: Setup, column: str) -> DotChart:
    """The ratings on one question, in each group of a column."""
    ratings, measure, groups = panel.ratings, panel.ratings.measures[key], _groups(panel, setup, column)
    drawn = list({item.row for item in ratings.items if item.drawn == "random"})
    sizes = np.bincount(groups.codes[drawn], minlength=len(groups.names))
    rows = []
    for code in sorted(np.argsort(-sizes, kind="stable")[:_MOST_GROUPS]):
        if setup.review.pooled and groups.counts[code] < FEWEST_PEOPLE:
            continue
        name, own = groups.names[code], np.flatnonzero(groups.codes == code)
        marks = (
            mark(panel.who(m), ratings.estimate(key, m, own), measure.unit, name) for m in ratings.models
        )
        rows.append(DotRow(name, tuple(marks), InGroups(column=column, groups=(name,))))
    more = f" The {_MOST_GROUPS} most rated of {len(groups.names):,} groups." * (
        len(groups.names) > _MOST_GROUPS
    )
    return _chart(f"Do the ratings differ by {column}?", measure, rows, more, legend=True)


def ranking_chart(panel: PanelResults, key: str) -> DotChart:
    """The Bradley-Terry ranking from one question's side-by-side ratings."""
    found = zip(panel.ratings.models, panel.ratings.ranking(key), strict=True)
    marks = [
        mark(panel.who(model), each, "share")
        for model, each in sorted(found, key=lambda p: -(p[1].value or 0))
    ]
    measure = QuestionMeasure(key, term("bradley_terry"), "share", 1, paired=True)
    return _chart(
        "Which model do the raters prefer?", measure, [DotRow(each.who.title, (each,)) for each in marks]
    )
