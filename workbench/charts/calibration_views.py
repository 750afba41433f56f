"""The views of calibration: smooth, in bins, isotonic, and group by group."""

from dataclasses import replace

import numpy as np

from workbench.analysis.calibration import recalibration, reliability
from workbench.charts import messages, smooth_calibration, survival
from workbench.charts.calibration import BARS_LEGEND, binned, calibration_chart
from workbench.charts.chart_types import Line, LineChart
from workbench.charts.decisions import curve as plain_curve
from workbench.charts.mark_labels import mark
from workbench.domain.message import NO_MESSAGE
from workbench.domain.number_format import shown
from workbench.domain.wording import quoted, shortened
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.results.performance.calibration import Bins
from workbench.results.selected_rows import Selected
from workbench.tasks.scored import within

SMOOTH, EQUAL, COUNTS, ISOTONIC, BY, SAYS = "smooth", "equal", "counts", "isotonic", "by:", "says:"
_MOST_LINES, _MOST_CLASSES, _FEWEST_IN_BIN = 6, 100, 5


def views(scored_set: ScoredSet, focus: str | None) -> list[tuple[str, str]]:
    """The name and title of each view that suits the model in focus."""
    if (setup := scored_set.evaluation.setup).traits.censored:
        return [(COUNTS, "Risk groups"), *((BY + name, f"By {name}") for name in setup.groups)]
    bins = next((each for who, each in binned(scored_set).items() if who.name == focus), None)
    if bins is None or bins.scale == "number":
        return [(EQUAL, "All cases")]
    found = [(EQUAL, "All cases")]
    if bins.scale == "chance":
        found = [(EQUAL, "Ten equal bins"), (COUNTS, "Equal-count bins"), (ISOTONIC, "No bins (isotonic)")]
    if smooth_calibration.has_curve(scored_set, focus):
        found.insert(0, (SMOOTH, "Smooth curve"))
    found += [(BY + name, f"By {name}") for name in scored_set.evaluation.setup.groups]
    classes, naming = scored_set.evaluation.task.classes, scored_set.evaluation.setup.naming
    return found + [
        (SAYS + name, f"When it says {quoted(naming.decision(name))}")
        for name in classes[:_MOST_CLASSES]
        if len(classes) > 2
    ]


def _isotonic(selected: Selected, chart: LineChart) -> LineChart:
    lines = []
    for who in chart.legend:
        scored = selected.scored_set.scored(who.name)
        assert scored and scored.chance is not None and scored.happened is not None
        rows = within(selected.rows("calibration"), scored.usable)
        if len(scored.chance[rows]):
            corners = recalibration.isotonic(
                scored.chance[rows], scored.happened[rows], scored.design.take(rows)
            )
            lines.append(plain_curve(who, *corners))
    return replace(
        chart,
        lines=tuple(lines),
        subtitle=f"{chart.subtitle} Drawn as an isotonic curve, which needs no bins.",
        explanation="The rising curve that fits best. A faultless model follows the dashed line.",
    )


def _by_group(selected: Selected, chart: LineChart, focus: str, column: str) -> LineChart:
    scored_set = selected.scored_set
    scored, labels = scored_set.scored(focus), scored_set.groups(column)
    bins = next(each for who, each in binned(scored_set).items() if who.name == focus)
    assert scored and scored.happened is not None
    kept = np.arange(scored_set.size)[within(selected.rows("calibration", f"column:{column}"), scored.usable)]
    sizes, lines = np.bincount(labels.codes[kept], minlength=len(labels.names)), []
    for place, code in enumerate(sorted(np.argsort(-sizes, kind="stable")[:_MOST_LINES])):
        rows, who = (
            kept[labels.codes[kept] == code],
            ModelEntry(labels.names[code], labels.names[code], place, False, series=True),
        )
        points = reliability.reliability(
            bins.values[rows],
            scored.happened[rows],
            bins.codes[rows],
            len(bins.edges) - 1,
            scored.design.take(rows),
        )
        marks = tuple(
            mark(
                who,
                p.observed,
                "share",
                f"where it says {shown(p.predicted, 'share' if bins.scale == 'chance' else 'amount')}",
                p.predicted,
            )
            for p in points
            if p.observed.n >= _FEWEST_IN_BIN
        )
        lines += [Line(who, marks)] if marks else []
    which = f"the {_MOST_LINES} largest groups of " * bool(np.count_nonzero(sizes) > _MOST_LINES)
    return replace(
        chart,
        subtitle=(
            f"{shortened(scored_set.evaluation.title(focus), 30)}, by {which}{column}. {chart.subtitle} "
            "Bins of "
            f"under {_FEWEST_IN_BIN} cases are left out."
        ),
        lines=tuple(lines),
        bars=(),
        x=replace(chart.x, title=chart.x.title.removesuffix(BARS_LEGEND)),
        bands=True,
        legend=tuple(line.who for line in lines),
        empty=NO_MESSAGE if lines else messages.groups_too_small(),
    )


def drag_bins(scored_set: ScoredSet, focus: str | None, view: str) -> dict[ModelEntry, Bins]:
    """The bins that a drag across that view selects."""
    if scored_set.evaluation.task.traits.censored:
        return survival.drag_bins(scored_set)
    if _is_smooth(scored_set, focus, view):
        return smooth_calibration.drag_bins(scored_set)
    return binned(scored_set, view == COUNTS)


def _is_smooth(scored_set: ScoredSet, focus: str | None, view: str) -> bool:
    return (view == SMOOTH or view.startswith(BY)) and smooth_calibration.has_curve(scored_set, focus)


def chart_of(selected: Selected, focus: str | None, view: str) -> LineChart:
    """A view that these results do not have falls back to the usual one."""
    offered = dict(views(selected.scored_set, focus))
    view = view if view in offered else next(iter(offered))
    if selected.scored_set.evaluation.task.traits.censored:
        return survival.calibration_chart(
            selected, focus, view.removeprefix(BY) if view.startswith(BY) else None
        )
    if _is_smooth(selected.scored_set, focus, view):
        if view == SMOOTH:
            return smooth_calibration.smooth_chart(selected, focus)
        return smooth_calibration.group_chart(selected, focus, view.removeprefix(BY))
    says = view.removeprefix(SAYS) if view.startswith(SAYS) else None
    chart = calibration_chart(selected, focus, equal_counts=view == COUNTS, says=says)
    if view.startswith(BY):
        return _by_group(selected, chart, str(focus), view.removeprefix(BY))
    return _isotonic(selected, chart) if view == ISOTONIC else chart
