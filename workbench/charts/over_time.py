"""A measure, and the stability of scores, period by period."""

from dataclasses import replace

from workbench.charts import messages
from workbench.charts.chart_types import Axis, Line, LineChart, axis_over, ends
from workbench.charts.comparison import DIRECTION
from workbench.charts.mark_labels import mark
from workbench.domain.estimate import Estimate
from workbench.domain.number_format import Unit
from workbench.domain.selection import InPeriod
from workbench.domain.wording import counted
from workbench.results.evaluation import ModelEntry
from workbench.results.measures import Measure
from workbench.results.performance.over_time import LENGTHS, MOVED, Periods, stabilities
from workbench.results.selected_rows import Selected
from workbench.tasks.glossary import term

TITLE = "Does it hold up over time?"
STABILITY_TITLE = "Are its scores stable?"


def _chart(
    selected: Selected, found: Periods, series: dict[ModelEntry, list[Estimate]], unit: Unit, title: str
) -> LineChart:
    marks = {
        who: tuple(
            mark(who, each, unit, found.names[place], place)
            for place, each in enumerate(estimates)
            if each.defined
        )
        for who, estimates in series.items()
    }
    lines, count = tuple(Line(who, each) for who, each in marks.items() if each), len(found.names)
    if not lines:
        notes = [each.note for estimates in series.values() for each in estimates]
        return LineChart(title=title, empty=notes[-1] if notes else messages.no_answers())
    clause, chosen = selected.selection.clause("time"), None
    if (
        isinstance(clause, InPeriod)
        and clause.column == found.column
        and {clause.start, clause.end} <= set(found.starts)
    ):
        chosen = found.starts.index(clause.start) - 0.5, found.starts.index(clause.end) - 0.5
    ticks = tuple((float(place), name) for place, name in enumerate(found.names))[:: -(-count // 7)]
    return LineChart(
        title=title,
        lines=lines,
        x=Axis(-0.5, count - 0.5, ticks, f"{LENGTHS[found.length]} of {found.column}"),
        y=axis_over(ends(each.estimate for line in lines for each in line.marks), unit),
        bands=True,
        edges=tuple(place - 0.5 for place in range(count + 1)),
        chosen=chosen,
        legend=tuple(line.who for line in lines),
    )


def time_chart(selected: Selected, found: Periods, measure: Measure) -> LineChart:
    """One measure for each model in each period."""
    scored_set = selected.scored_set
    parts, models = (
        found.rows(scored_set, selected.rows("time")),
        scored_set.evaluation.models or scored_set.evaluation.baselines[3:4],
    )
    series = {who: [measure.estimate(scored_set, who.name, rows) for rows in parts] for who in models}
    undated = int((found.codes == len(found.names)).sum()) - found.strays
    left_out = f" Leaves out {counted(undated, 'case')} with no date." * bool(undated)
    left_out += f" Leaves out {counted(found.strays, 'case')} dated far from the rest." * bool(found.strays)
    return replace(
        _chart(selected, found, series, measure.unit, TITLE),
        subtitle=f"{measure.words.full}.{DIRECTION[measure.better]} Bands: 95% ranges.{left_out}",
        explanation=measure.words.explanation,
    )


def stability_chart(selected: Selected, found: Periods) -> LineChart:
    """The population stability index of each model in each period."""
    scored_set, words = selected.scored_set, term("psi")
    parts = found.rows(scored_set, selected.rows("time"))
    each = {
        who: stabilities(scored_set, who.name, parts)
        for who in scored_set.evaluation.models
        if scored_set.scored(who.name)
    }
    chart = _chart(
        selected, found, {who: estimates for who, (_, estimates) in each.items()}, "index", STABILITY_TITLE
    )
    firsts = " or ".join(dict.fromkeys(found.names[first] for first, _ in each.values()))
    return replace(
        chart,
        subtitle=(
            f"{words.full}, against {firsts}. Dashed: {MOVED:g}, the usual line for a move worth a look."
        ),
        explanation=words.explanation,
        y=axis_over([0, 1.2 * MOVED, chart.y.high if chart.lines else 0], "index"),
        ideal=((chart.x.low, MOVED), (chart.x.high, MOVED)),
    )
