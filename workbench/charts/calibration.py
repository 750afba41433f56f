"""The reliability diagram, and its relatives for scores and for numbers."""

from dataclasses import replace

import numpy as np

from workbench.charts import messages
from workbench.charts.chart_types import Bar, Line, LineChart, axis_over, ends, trimmed
from workbench.charts.mark_labels import mark
from workbench.domain.number_format import Unit, shown
from workbench.domain.selection import InBins
from workbench.domain.wording import quoted, shortened
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.results.performance.calibration import Bins, bins_of, curve
from workbench.results.selected_rows import Selected
from workbench.tasks.scored import Rows, Scored, within

TITLES = {
    "chance": "Can its confidence be trusted?",
    "score": "Does the risk follow the score?",
    "number": "Does it predict too high or low?",
}
BARS_LEGEND = " (bars: number of cases)"
_MOST_DOTS = 600


def binned(scored_set: ScoredSet, equal_counts: bool = False) -> dict[ModelEntry, Bins]:
    """The models that have something to plot."""
    evaluation = scored_set.evaluation
    scored = {who: scored_set.scored(who.name) for who in evaluation.models or evaluation.baselines[3:]}
    found = {who: bins_of(each, evaluation.task, equal_counts) for who, each in scored.items() if each}
    return {who: bins for who, bins in found.items() if bins}


def _words(scored_set: ScoredSet, focus: ModelEntry, scored: Scored, scale: str) -> tuple[str, str]:
    """The caption, and the title of the axis."""
    outcome = shortened(scored_set.evaluation.task.chance_of, 40)
    if scale == "number":
        return "Predicted minus true (residuals). Above 0: predicted too high.", "Predicted number"
    if scale == "score":
        caption = f"How often {outcome} was true, at each score. These scores are not chances."
        return caption, f"Score from {shortened(focus.title, 30)}"
    if scored.score is None:
        return "How often its answer was right (reliability diagram).", "Confidence in its answer"
    return f"How often {outcome} was true (reliability diagram).", f"Predicted chance of {outcome}"


def _line(who: ModelEntry, scored: Scored, bins: Bins, rows: Rows) -> tuple[Line, list[tuple[int, float]]]:
    """The curve, and each of its bins with the number of cases in it."""
    across: Unit = "share" if bins.scale == "chance" else "amount"
    up: Unit = "amount" if bins.scale == "number" else "share"
    points = curve(scored, bins, rows)
    marks = (
        mark(who, p.observed, up, f"where it says {shown(p.predicted, across)}", p.predicted) for p in points
    )
    return Line(who, tuple(marks)), [(point.index, point.weight) for point in points]


def _bars(
    drawn: dict[ModelEntry, Bins], counts: dict[ModelEntry, list[tuple[int, float]]]
) -> tuple[Bar, ...]:
    tallest, bars = max((n for each in counts.values() for _, n in each), default=1), []
    for slot, (who, bins) in enumerate(drawn.items()):
        for index, n in () if bins.equal_counts or bins.scale == "number" else counts[who]:
            left, right = bins.edges[index : index + 2]
            margin = (right - left) / 10
            cuts = np.linspace(left + margin, right - margin, len(drawn) + 1)
            bars.append(Bar(who, cuts[slot], cuts[slot + 1], n / tallest))
    return tuple(bars)


def _residuals(scored: Scored, rows: Rows, most: int) -> tuple[tuple[float, float], ...]:
    assert scored.answer is not None
    usable = np.arange(len(scored.truth))[within(rows, scored.usable)]
    weights, random = scored.design.take(usable).weights, np.random.default_rng(0)
    if weights is not None and len(usable):  # The cloud then has the population's shape.
        picked = random.choice(usable, min(most, len(usable)), p=weights / weights.sum())
    else:
        picked = random.choice(usable, most, replace=False) if len(usable) > most else usable
    predicted = scored.answer[picked]
    return tuple(zip(predicted.tolist(), (predicted - scored.truth[picked]).tolist(), strict=True))


def calibration_chart(
    selected: Selected, focus_name: str | None = None, *, equal_counts: bool = False, says: str | None = None
) -> LineChart:
    """A drag selects the bins of `focus_name`. A score has its own scale, so it is drawn alone."""
    scored_set, available = selected.scored_set, binned(selected.scored_set, equal_counts)
    if not available:
        return LineChart(title=TITLES["chance"], empty=messages.no_chances())
    focus = next((who for who in available if who.name == focus_name), next(iter(available)))
    scale, rows = available[focus].scale, selected.rows("calibration")
    drawn = {who: bins for who, bins in available.items() if who == focus or bins.scale == scale != "score"}
    scored = {who: found for who in drawn if (found := scored_set.scored(who.name))}
    own = {
        who: rows if says is None else within(rows, each.said(each.names.index(says)))
        for who, each in scored.items()
    }
    curves = {who: _line(who, scored[who], bins, own[who]) for who, bins in drawn.items()}
    lines = tuple(line for line, _ in curves.values())
    bars = _bars(drawn, {who: counts for who, (_, counts) in curves.items()})
    naming = scored_set.evaluation.setup.naming
    subtitle, across = _words(scored_set, focus, scored[focus], scale)
    subtitle = (
        subtitle
        if says is None
        else f"When it says {quoted(shortened(naming.decision(says), 30))}. {subtitle}"
    )
    span = [edge for bins in drawn.values() for edge in bins.edges[[0, -1]]]
    x = axis_over(span, "share" if scale == "chance" else "amount", across + BARS_LEGEND * bool(bars))
    x = x if scale == "chance" else trimmed(x, float(min(span)), float(max(span)))
    chosen = selected.selection.clause("calibration")
    chart = LineChart(
        title=TITLES[scale],
        subtitle=subtitle,
        explanation="Each point stands for the cases that were given a similar figure.",
        lines=lines,
        x=x,
        y=axis_over([0, 1], "share"),
        bars=bars,
        edges=tuple(map(float, available[focus].edges)),
        chosen=(chosen.low, chosen.high)
        if isinstance(chosen, InBins) and (chosen.model, chosen.equal_counts) == (focus.name, equal_counts)
        else None,
        legend=tuple(drawn),
    )
    if scale == "score":
        return chart
    chart = replace(chart, explanation=f"{chart.explanation} A faultless model follows the dashed line.")
    if scale == "chance":
        return replace(chart, ideal=((0.0, 0.0), (1.0, 1.0)))
    cloud = tuple((who, _residuals(each, rows, _MOST_DOTS // len(scored))) for who, each in scored.items())
    heights = [
        0,
        *ends(m.estimate for line in lines for m in line.marks),
        *(y for _, dots in cloud for _, y in dots),
    ]
    return replace(
        chart,
        subtitle=f"{subtitle} Faint dots: a sample of cases.",
        cloud=cloud,
        y=axis_over(heights, "amount"),
        ideal=((x.low, 0.0), (x.high, 0.0)),
    )
