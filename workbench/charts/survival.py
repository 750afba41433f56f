"""Charts for the time to an event: Kaplan–Meier curves, calibration at the horizon, and decision curves."""

from dataclasses import replace
from functools import partial

import numpy as np

from workbench.analysis.survival.cut_off import net_benefits
from workbench.analysis.survival.kaplan_meier import incidence
from workbench.charts import messages
from workbench.charts.chart_types import Axis, Line, LineChart, axis_over, ends, trimmed
from workbench.charts.decisions import BENEFIT_TITLE, curve
from workbench.charts.mark_labels import mark
from workbench.domain.number_format import shown
from workbench.domain.selection import InBins
from workbench.domain.wording import shortened
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.results.performance import calibration, follow_up
from workbench.results.performance.calibration import Bins
from workbench.results.performance.follow_up import RiskGroup, followed, risk_groups, task_of
from workbench.results.performance.follow_up_tables import at_risk_grid
from workbench.results.selected_rows import Selected
from workbench.results.tables import Grid
from workbench.tasks.followed import Followed, too_short
from workbench.tasks.scored import ALL, Rows, once, within

CURVES_TITLE = "Do higher risks have the event sooner?"
CALIBRATION_TITLE = "Do its risks come true?"
_STEPS, _MOST_LINES, _THRESHOLDS = 100, 6, 50
_GROUP_NAMES = (
    ("All",),
    ("Lower risk", "Higher risk"),
    ("Low risk", "Middle risk", "High risk"),
    ("Lowest risk", "Lower risk", "Higher risk", "Highest risk"),
)


def _focus(models: dict[ModelEntry, Followed], name: str | None) -> ModelEntry:
    return next((who for who in models if who.name == name), next(iter(models)))


def _series(name: str, place: int) -> ModelEntry:
    return ModelEntry(name, name, place, False, series=True)


def _steps(who: ModelEntry, scored: Followed, rows: np.ndarray) -> Line:
    """It ends with the group's follow-up."""
    time, event = scored.time[rows], scored.event[rows]
    end, at = min(float(time.max()), scored.horizon.time), np.unique(time[event])
    at = np.append(at if len(at) <= _STEPS else np.linspace(0, end, _STEPS)[:-1], end)
    risk = incidence(time, event, at, scored.design.take(rows))
    xs, ys = np.append(0, np.repeat(at, 2)), np.append([0, 0], np.repeat(risk, 2))[:-1]
    return curve(who, xs, ys, ("amount", "share"))


def curves(selected: Selected, name: str | None) -> tuple[LineChart, Grid]:
    """One model's risk groups over time, and their numbers at risk."""
    task, models = task_of(selected.scored_set), followed(selected.scored_set, "score")
    if not models:
        return LineChart(title=CURVES_TITLE, empty=messages.needs_scores()), Grid((), ())
    scored = models[focus := _focus(models, name)]
    if not (found := risk_groups(scored, selected.rows(), len(_GROUP_NAMES))):
        return LineChart(title=CURVES_TITLE, empty=messages.no_outcome_selected()), Grid((), ())
    groups, horizon = dict(zip(_GROUP_NAMES[len(found) - 1], found, strict=True)), task.horizon
    lines = [_steps(_series(each, place), scored, groups[each].rows) for place, each in enumerate(groups)]
    title = f"{horizon.unit.capitalize()}s of follow-up" if horizon.unit else "Follow-up"
    x = trimmed(axis_over([0, horizon.time], "amount", title), 0, horizon.time)
    chart = LineChart(
        title=CURVES_TITLE,
        subtitle=f"Share with the outcome {shortened(task.event, 30)} so far, by the risk that "
        f"{shortened(focus.title, 30)} gave (Kaplan–Meier).",
        explanation="Groups of about equal size. The further apart the curves, the better it ranks.",
        lines=tuple(lines),
        x=x,
        y=axis_over([0, *(line.marks[-1].estimate.value for line in lines)], "share"),
        bands=True,
        legend=tuple(line.who for line in reversed(lines)),
    )
    return chart, at_risk_grid(scored, groups, x.ticks)


def _points(who: ModelEntry, groups: list[RiskGroup]) -> list[Line]:
    marks = tuple(
        mark(who, each.observed, "share", f"where it says {shown(each.expected, 'share')}", each.expected)
        for each in groups
        if each.observed.defined and each.expected is not None
    )
    return [Line(who, marks)] if marks else []


def _risk_axis(scored_set: ScoredSet) -> Axis:
    """From all the cases, so that it stays put while a selection changes."""
    models = followed(scored_set, "chance").values()
    groups = (once(each, ALL, "risk groups", partial(risk_groups, each)) for each in models)
    stated = (group.expected for each in groups for group in each)
    return axis_over([0, min(1.15 * max(filter(None, stated), default=1), 1)], "share")


def drag_bins(scored_set: ScoredSet) -> dict[ModelEntry, Bins]:
    """What a drag across the calibration chart selects."""
    edges = np.linspace(0, _risk_axis(scored_set).high, 11).round(12)
    return {who: calibration.bins_between(s, edges) for who, s in followed(scored_set, "chance").items()}


def _headline(who: ModelEntry, scored: Followed, rows: Rows) -> str:
    whole = follow_up.summed(scored, rows)
    if not whole or whole.observed.value is None or whole.expected is None:
        return ""
    counts = (calibration.shown_count(whole.weight * each) for each in (whole.expected, whole.observed.value))
    return "{}: expected {}, observed {} by {}. ".format(
        shortened(who.title, 30), *counts, scored.horizon.words
    )


def calibration_chart(selected: Selected, name: str | None, column: str | None = None) -> LineChart:
    """Every model or, with a column, one model in each of its largest groups."""
    scored_set, models = selected.scored_set, followed(selected.scored_set, "chance")
    if not models:
        return LineChart(title=CALIBRATION_TITLE, empty=messages.no_chances())
    scored, rows = models[focus := _focus(models, name)], selected.rows("calibration", f"column:{column}")
    if column is None:
        lines = [line for who, each in models.items() for line in _points(who, risk_groups(each, rows))]
        about = _headline(focus, scored, rows)
    else:
        labels, kept = scored_set.groups(column), np.arange(scored_set.size)[rows]
        sizes, lines = np.bincount(labels.codes[kept], minlength=len(labels.names)), []
        for place, code in enumerate(sorted(np.argsort(-sizes, kind="stable")[:_MOST_LINES])):
            own = (
                []
                if scored_set.hidden(column)[code]
                else risk_groups(scored, kept[labels.codes[kept] == code], 5)
            )
            lines += _points(_series(labels.names[code], place), own)
        about = f"{shortened(focus.title, 30)}, by {column}. "
    if not lines:
        why = too_short(scored.cohort(rows), scored.horizon) or messages.too_few_for_curve()
        return LineChart(title=CALIBRATION_TITLE, empty=why)
    x, chosen = _risk_axis(scored_set), selected.selection.clause("calibration")
    marks = [each for line in lines for each in line.marks]
    edges = tuple(np.linspace(0, x.high, 11).round(12).tolist())
    x = axis_over([0, x.high, *(each.x for each in marks)], "share")
    return LineChart(
        title=CALIBRATION_TITLE,
        subtitle=f"{about}Above the dashed line, risks are too low.",
        explanation="Each point is a group with similar stated risks, and its Kaplan–Meier risk.",
        lines=tuple(lines),
        x=replace(x, title=f"Predicted risk of {shortened(scored_set.evaluation.task.chance_of, 50)}"),
        y=axis_over([0, x.high, *ends(each.estimate for each in marks)], "share"),
        ideal=((0.0, 0.0), (x.high, x.high)),
        edges=edges,
        chosen=(chosen.low, chosen.high)
        if isinstance(chosen, InBins) and chosen.model == focus.name
        else None,
        legend=tuple(line.who for line in lines),
    )


def benefit_chart(selected: Selected) -> LineChart:
    """Decision curves at the horizon."""
    scored_set, found, risk = selected.scored_set, {}, 0.0
    task, thresholds = task_of(scored_set), follow_up.thresholds(scored_set, _THRESHOLDS)
    why, most = messages.needs_chances(), 0
    for who, scored in followed(scored_set, "chance").items():
        rows = within(selected.rows(), scored.usable)
        cohort = scored.cohort(rows)
        if short := too_short(cohort, task.horizon):
            why = short
        elif cohort.event.any():
            found[who] = net_benefits(cohort, np.asarray(scored.chance)[rows], thresholds)
            most, risk = max((most, risk), (len(cohort), cohort.risk[0]))
    if not found:
        return LineChart(title=BENEFIT_TITLE, empty=why)
    found[ModelEntry("all", "Act on everyone", 1, True)] = (risk - thresholds) / (1 - thresholds)
    y, words = axis_over([-risk / 5, risk], "share"), task.words("net_benefit")
    drawn = {who: gain >= y.low for who, gain in found.items()}
    lines = tuple(curve(who, thresholds[on], found[who][on]) for who, on in drawn.items() if on.any())
    return LineChart(
        title=BENEFIT_TITLE,
        subtitle=f"{words.full}. Higher is better. Grey: acting on everyone. Dashed: on no one.",
        explanation=words.explanation,
        lines=lines,
        x=(
            x := axis_over(
                [0, thresholds[-1]], "share", f"The risk by {task.horizon.words} that is worth acting on"
            )
        ),
        y=y,
        ideal=((0.0, 0.0), (x.high, 0.0)),
        legend=tuple(line.who for line in lines),
    )
