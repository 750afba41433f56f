"""The smooth calibration curve of a yes/no outcome, over a histogram of the stated chances."""

from dataclasses import replace

import numpy as np

from workbench.charts import messages
from workbench.charts.calibration import BARS_LEGEND, TITLES, binned
from workbench.charts.chart_types import Axis, Bar, Line, LineChart, axis_over, log_axis
from workbench.charts.mark_labels import mark
from workbench.domain.estimate import Estimate
from workbench.domain.number_format import shown
from workbench.domain.selection import InBins
from workbench.domain.wording import shortened
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.results.performance import calibration
from workbench.results.performance.calibration import Bins
from workbench.results.selected_rows import Selected
from workbench.tasks.risk_metrics import INTERCEPT, OBSERVED_EXPECTED, SLOPE
from workbench.tasks.scored import ALL, Rows, Scored, within

TITLE = "Do its chances come true?"
_POINTS, _BARS, _MOST_GROUPS = 41, 40, 6
_OUTERMOST = 0.005
_CRAMMED = 0.08
"""Where half of the cases would lie in this part of the axis, rare risks get a logarithmic one."""
_MOST_REFITTED = 50_000
"""Cases. The intercept and slope of a larger selection would hold up a drag, so only the table has them."""


def stating(scored_set: ScoredSet) -> dict[ModelEntry, Scored]:
    """The models that state chances of a yes/no outcome."""
    if OBSERVED_EXPECTED not in (task := scored_set.evaluation.task).metrics or task.traits.censored:
        return {}
    found = {who: scored_set.scored(who.name) for who in binned(scored_set)}
    return {who: each for who, each in found.items() if each and each.has("chance") and each.usable.any()}


def has_curve(scored_set: ScoredSet, name: str | None) -> bool:
    return any(who.name == name and calibration.smooth(each) for who, each in stating(scored_set).items())


def _spread(scored: Scored) -> list[float]:
    """The least, middle and greatest chance but for outliers, then the upper tenth's edge."""
    assert scored.chance is not None
    shares = (_OUTERMOST, 0.5, 1 - _OUTERMOST, 0.9)
    return list(scored.design.take(scored.usable).quantile(scored.chance[scored.usable], shares))


def _axis(scored_set: ScoredSet) -> Axis:
    """From all the cases, so that it stays put while a selection changes."""
    spreads = np.array([each.memo("spread of chances", _spread) for each in stating(scored_set).values()])
    low, (middle, high, upper) = spreads[:, 0].min(), spreads[:, 1:].max(axis=0)
    if 0 < middle < _CRAMMED * high and upper < 0.5:
        return log_axis(max(low, middle / 10, 1e-4), high)
    axis = axis_over([0 if low < 0.5 else low, min(high, 1)], "share")
    return axis_over([0, 1], "share") if axis.high - axis.low > 0.7 or axis.high > 1 + 1e-9 else axis


def _edges(axis: Axis, count: int) -> np.ndarray:
    return np.array([axis.value_at(step / count) for step in range(count + 1)]).round(12)


def drag_bins(scored_set: ScoredSet) -> dict[ModelEntry, Bins]:
    """What a drag selects. On a full axis, these are the reliability diagram's bins."""
    found, axis = binned(scored_set), _axis(scored_set)
    if (axis.low, axis.high) == (0, 1):
        return found
    return found | {
        who: calibration.bins_between(each, _edges(axis, 10)) for who, each in stating(scored_set).items()
    }


def _line(who: ModelEntry, scored: Scored, rows: Rows, axis: Axis) -> Line | None:
    if (curve := calibration.smooth(scored, rows)) is None:
        return None
    places = np.linspace(axis.place(curve.span[0]), axis.place(curve.span[1]), _POINTS)
    stated, n = np.array([*map(axis.value_at, places)]), int(np.count_nonzero(scored.usable[rows]))
    marks = (
        mark(who, Estimate(rate, low, high, n), "share", f"where it says {shown(x, 'share')}", x)
        for x, rate, low, high in np.column_stack([stated, *curve.at(stated)]).tolist()
    )
    return Line(who, tuple(marks), plain=True)


def _histogram(who: ModelEntry, scored: Scored, rows: Rows, axis: Axis) -> tuple[Bar, ...]:
    bins, rows = calibration.bins_between(scored, _edges(axis, _BARS)), within(rows, scored.usable)
    counts = np.bincount(bins.codes[rows], scored.design.take(rows).weights, _BARS)
    return tuple(
        Bar(who, bins.edges[place], bins.edges[place + 1], counts[place] / counts.max())
        for place in np.flatnonzero(counts)
    )


def headline(scored_set: ScoredSet, who: ModelEntry, rows: Rows = ALL) -> str:
    """Expected and observed, then O:E, the intercept and the slope."""
    scored, metrics = stating(scored_set)[who], scored_set.evaluation.task.metrics
    names = {OBSERVED_EXPECTED: "O:E"}
    if isinstance(rows, slice) or len(rows) <= _MOST_REFITTED:
        names |= {INTERCEPT: "intercept", SLOPE: "slope"}
    values = {
        title: scored_set.estimate(who.name, metrics[name], rows).value for name, title in names.items()
    }
    if values["O:E"] is None:
        return ""
    expected, observed = map(calibration.shown_count, calibration.expected_and_observed(scored, rows))
    figures = (f"{title} {round(v, 2) + 0.0:.2f}" for title, v in values.items() if v is not None)
    return (
        f"{shortened(who.title, 30)}: expected {expected}, observed {observed}"
        f"{' (weighted)' * (scored.design.weights is not None)}. {', '.join(figures).replace('-', '−')}."
    )


def _chart(selected: Selected, focus: ModelEntry, lines: list[Line], x: Axis) -> LineChart:
    scored_set, chosen = selected.scored_set, selected.selection.clause("calibration")
    outcome = shortened(scored_set.evaluation.task.chance_of, 40)
    rates = [x.low, x.high, *(m.estimate.value or 0 for line in lines for m in line.marks)]
    y = log_axis(x.low, max(rates)) if x.log else axis_over(rates, "share")
    return LineChart(
        title=TITLE,
        explanation=f"How often the outcome was {outcome}, at each stated chance: a smooth curve with its "
        "95% band. Above the dashed line the chances are too low, and below it too high.",
        lines=tuple(lines),
        x=replace(x, title=f"Predicted chance of {outcome}"),
        y=y if y.high <= 1 + 1e-9 else axis_over([0, 1], "share"),
        bands=True,
        ideal=((x.low, x.low), (x.high, x.high)),
        edges=tuple(map(float, _edges(x, 10))),
        chosen=(chosen.low, chosen.high)
        if isinstance(chosen, InBins) and chosen.model == focus.name
        else None,
        legend=tuple(line.who for line in lines),
    )


def smooth_chart(selected: Selected, focus_name: str | None = None) -> LineChart:
    """Every model's curve. The figures and the histogram are those of the model in focus."""
    scored_set, rows = selected.scored_set, selected.rows("calibration")
    if not (models := stating(scored_set)):
        return LineChart(title=TITLES["chance"], empty=messages.no_chances())
    focus, axis = (
        next((who for who in models if who.name == focus_name), next(iter(models))),
        _axis(scored_set),
    )
    lines = [line for who, each in models.items() if (line := _line(who, each, rows, axis))]
    if not lines:
        return LineChart(title=TITLE, empty=messages.too_few_for_curve())
    chart = _chart(selected, focus, lines, axis)
    return replace(
        chart,
        subtitle=f"{headline(scored_set, focus, rows)} Above the dashed line, chances are too low.".strip(),
        bars=_histogram(focus, models[focus], rows, axis),
        x=replace(chart.x, title=chart.x.title + BARS_LEGEND),
    )


def group_chart(selected: Selected, focus_name: str | None, column: str) -> LineChart:
    """One model's curve in each of the largest groups."""
    scored_set = selected.scored_set
    focus, scored = next(each for each in stating(scored_set).items() if each[0].name == focus_name)
    labels, axis = scored_set.groups(column), _axis(scored_set)
    kept = np.arange(scored_set.size)[within(selected.rows("calibration", f"column:{column}"), scored.usable)]
    sizes, lines = np.bincount(labels.codes[kept], minlength=len(labels.names)), list[Line]()
    for place, code in enumerate(sorted(np.argsort(-sizes, kind="stable")[:_MOST_GROUPS])):
        who = ModelEntry(labels.names[code], labels.names[code], place, False, series=True)
        lines += filter(None, [_line(who, scored, kept[labels.codes[kept] == code], axis)])
    if not lines:
        return LineChart(title=TITLE, empty=messages.groups_too_small())
    left_out = np.count_nonzero(sizes) - len(lines)
    return replace(
        _chart(selected, focus, lines, axis),
        subtitle=f"{shortened(focus.title, 30)}, by {column}. Above the dashed line, chances are too low."
        + f" Not drawn: {left_out:,} of the groups, with too few cases." * bool(left_out),
    )
