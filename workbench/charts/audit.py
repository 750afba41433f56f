"""The charts of the audit: the five scores, the items' frontier, and the models under other weights."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from workbench.charts import messages
from workbench.charts.chart_types import Axis, Chart, DotChart, DotRow, Line, LineChart, Mark, axis_over, ends
from workbench.charts.mark_labels import mark
from workbench.domain.audit import AxisName
from workbench.domain.estimate import Estimate
from workbench.domain.message import joined
from workbench.results.audit.benchrisk import NO_SCORE, RiskReview, points
from workbench.results.audit.item_axes import ItemAxis
from workbench.results.audit.items import ItemAudit
from workbench.results.evaluation import ModelEntry
from workbench.tasks.glossary import term

STUDY = ModelEntry("study", "This study", 0, False, series=True)
PUBLISHED = ModelEntry("published", "Middle published benchmark, from lowest to highest", 1, True)
FRONTIER = ModelEntry("frontier", "On the frontier", 1, False, series=True)
OUTDONE = ModelEntry("outdone", "Outdone by another item", 1, True)
SCORES_TITLE = "How well is this test guarded?"
WEIGHTS_TITLE = "Would other weights change the result?"
_MOST_ON_PAPER = 1_500


def scores_chart(review: RiskReview, *, compared: bool = True) -> DotChart:
    """The risk review's scores, beside those of published benchmarks if `compared`."""
    if not review.answered:
        return DotChart(title=SCORES_TITLE, empty=NO_SCORE)
    others = list(review.published_scores().values()) if compared else []
    rows = []
    for name, score in review.scores.items():
        words = term(name)
        tip = f"{words.full}: {points(score)} of 100.\n{words.explanation}"
        marks = [Mark(STUDY, Estimate(score), points(score), tip)]
        if others:
            low, middle, high = map(float, np.quantile([each[name] for each in others], (0, 0.5, 1)))
            tip = f"The {len(others)} published benchmarks score from {points(low)} to {points(high)}."
            marks.append(
                Mark(PUBLISHED, Estimate(middle, low, high), f"{points(low)} to {points(high)}", tip)
            )
        if others:
            rows.append(DotRow(words.full, tuple(marks)))
        else:
            rows += [DotRow(name.title()), DotRow(words.title, tuple(marks))]
    grey = f" Grey: the middle and the spread of {len(others)} published benchmarks." * bool(others)
    return DotChart(
        title=SCORES_TITLE,
        subtitle=f"The share of each kind of risk that the safeguards remove, out of 100.{grey}",
        explanation="These scores follow from your answers by a formula. They are not measurements.",
        legend=(STUDY, PUBLISHED) if others else (),
        rows=tuple(rows),
        axis=Axis(0, 100, tuple((value, str(value)) for value in range(0, 101, 25))),
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Scatter(Chart):
    """Items with equal figures share a spot. Spots are placed from 0 to 1 along each axis."""

    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    spots: np.ndarray
    on_frontier: np.ndarray
    spot_of: np.ndarray
    """For each item; -1 where it is not drawn."""

    def sample(self, among: np.ndarray, most: int) -> np.ndarray:
        """Evenly through the spots that `among` marks."""
        found = np.flatnonzero(among)
        return found if len(found) <= most else found[np.linspace(0, len(found) - 1, most).astype(int)]


def _along(axis: ItemAxis, rows: np.ndarray, by_rank: bool) -> tuple[Axis, np.ndarray]:
    assert axis.figures
    values, title = axis.figures.value[rows], term(axis.name).full
    if by_rank:
        values = (pd.Series(values).rank().to_numpy() - 0.5) / len(values)
        scale = axis_over((0, 1), "share", f"{title}: share of items below")
    else:
        scale = axis_over((0, float(values.min()), float(values.max())), "amount", title)
    return scale, np.clip((values - scale.low) / (scale.high - scale.low), 0, 1)


def frontier_chart(audit: ItemAudit, across: AxisName, up: AxisName, *, by_rank: bool = False) -> Scatter:
    """The items on two of the audit's axes, with their Pareto frontier."""
    title, spot_of = "Which items are worth most?", np.full(audit.size, -1)
    if audit.no_frontier:
        nothing = np.zeros((0, 2))
        return Scatter(
            title=title,
            empty=joined(audit.no_frontier, *[messages.set_an_axis()] * (len(audit.present) < 2)),
            spots=nothing,
            on_frontier=nothing[:, 0] > 0,
            spot_of=spot_of,
        )
    rows = np.flatnonzero(audit.complete)
    (x, xs), (y, ys) = (_along(audit.axes[name], rows, by_rank) for name in (across, up))
    spots, which = np.unique(np.c_[xs, ys, audit.dominated_by[rows] == 0], axis=0, return_inverse=True)
    spot_of[rows] = which.ravel()
    hidden = " An item can owe its place on the frontier to the axis not shown." * (len(audit.present) > 2)
    return Scatter(
        title=title,
        subtitle=audit.frontier_summary,
        explanation=term("pareto_inferior").explanation + hidden,
        legend=(FRONTIER, OUTDONE),
        x=x,
        y=y,
        spots=spots[:, :2],
        on_frontier=spots[:, 2] > 0,
        spot_of=spot_of,
    )


def on_paper(chart: Scatter) -> LineChart:
    """The same scatter as a chart that the report can draw."""
    x, y = chart.x, chart.y
    values = np.array([x.low, y.low]) + chart.spots * np.array([x.high - x.low, y.high - y.low])
    best, rest = (chart.sample(each, _MOST_ON_PAPER) for each in (chart.on_frontier, ~chart.on_frontier))
    lines = (
        Line(FRONTIER, (Mark(FRONTIER, Estimate(up), f"{across:.3g} across, {up:.3g} up", "", across),))
        for across, up in values[best].tolist()
    )
    sampled = " A sample of the points is drawn." * (len(best) + len(rest) < len(values))
    return LineChart(
        title=chart.title,
        subtitle=f"Upwards: {y.title[0].lower()}{y.title[1:]}. Items with equal figures share a point. "
        f"{chart.explanation}{sampled}",
        empty=chart.empty,
        legend=chart.legend,
        lines=tuple(lines),
        x=x,
        y=y,
        cloud=((OUTDONE, tuple(map(tuple, values[rest].tolist()))),),
    )


def weights_chart(audit: ItemAudit) -> DotChart:
    """Each model's main measure under each weighting of the items."""
    evaluation = audit.subject.evaluation
    if evaluation is None:
        return DotChart(title=WEIGHTS_TITLE, empty=messages.weights_not_run())
    if not audit.weightings:
        return DotChart(title=WEIGHTS_TITLE, empty=messages.needs_welfare())
    main = evaluation.main
    rows = (
        DotRow(
            each.title,
            tuple(mark(who, e, main.unit, each.title.lower()) for who, e in each.estimates.items()),
        )
        for each in audit.weightings
    )
    return DotChart(
        title=WEIGHTS_TITLE,
        subtitle=f"{main.words.full}, with 95% ranges that take the weights as given.",
        explanation=term("suggested_weight").explanation,
        legend=tuple(audit.weightings[0].estimates),
        rows=tuple(rows),
        axis=axis_over(ends(e for each in audit.weightings for e in each.estimates.values()), main.unit),
    )
