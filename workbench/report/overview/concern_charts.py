"""Small charts, each with the one point that a concern is about marked on it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.baselines import CONSTANT, RANDOM
from workbench.charts import credit, survival
from workbench.charts.calibration import calibration_chart
from workbench.charts.chart_types import Axis, Callout, Chart, DotChart, DotRow, axis_over, ends
from workbench.charts.mark_labels import mark
from workbench.charts.stress import stress_chart
from workbench.domain.estimate import Estimate
from workbench.domain.finding import Finding
from workbench.domain.language_scenario import LanguageScenario
from workbench.domain.number_format import shown
from workbench.domain.run import CaseSet
from workbench.domain.selection import Selection
from workbench.findings.messages.calibration import worst_bin
from workbench.results.answers import profile
from workbench.results.credit import stability
from workbench.results.credit.grades import back_tests
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.groups.membership import membership
from workbench.results.measures import Measure, main_measure, measures
from workbench.results.selected_rows import Selected

_MOST_ROWS = 4
_Row = tuple[str, ModelEntry, Estimate]


def _ends_only(axis: Axis, *also: tuple[float, str], title: str = "") -> Axis:
    return replace(axis, ticks=tuple(sorted({axis.ticks[0], axis.ticks[-1], *also})), title=title)


def _dots(rows: Sequence[_Row], marked: str, measure: Measure, limit: float | None = None) -> DotChart:
    rows = [row for row in rows if row[2].defined]
    spread = [each.value for *_, each in rows] if measure.relative else ends(each for *_, each in rows)
    return DotChart(
        title=measure.words.title,
        subtitle=measure.words.title,
        rows=tuple(
            DotRow(
                label, (mark(who, found, measure.unit, label * (label != who.title)),), None, label == marked
            )
            for label, who, found in rows
        ),
        axis=_ends_only(axis_over([*spread, limit], measure.unit)),
        reference=limit,
        empty="" if any(label == marked for label, *_ in rows) else "No figure.",
    )


def _best_first(rows: Sequence[_Row], measure: Measure) -> list[_Row]:
    def shortfall(row: _Row) -> float:
        value = row[2].value or 0
        return -measure.better * value if measure.better else abs(value - (measure.target or 0))

    return sorted((row for row in rows if row[2].defined), key=shortfall)


def rivals(
    scored_set: ScoredSet,
    who: ModelEntry,
    measure: Measure,
    others: Sequence[ModelEntry],
    limit: float | None = None,
) -> Chart:
    """The model beside the best of the others. Guessing would squeeze the axis, unless it is all there is."""
    fitted = [each for each in others if each != who and each.name not in (RANDOM, CONSTANT)]
    guessed = [(each.title, each, measure.estimate(scored_set, each.name)) for each in others]
    if not any(each.name in (RANDOM, CONSTANT) for _, each, _ in _best_first(guessed, measure)[:1]):
        others = fitted
    own, *rest = (
        (each.title, each, measure.estimate(scored_set, each.name))
        for each in (who, *(each for each in others if each != who))
    )
    return _dots([own, *_best_first(rest, measure)[: _MOST_ROWS - 1]], who.title, measure, limit)


def _by_group(scored_set: ScoredSet, who: ModelEntry, measure: Measure, column: str) -> list[_Row]:
    found = zip(scored_set.groups(column).names, measure.by_group(scored_set, who.name, column), strict=True)
    compared = membership(scored_set.evaluation.cases, column).compared
    return _best_first(
        [(name, who, each) for (name, each), kept in zip(found, compared, strict=True) if kept], measure
    )


def worst_group(scored_set: ScoredSet, who: ModelEntry, measure: Measure, column: str) -> str:
    return next((name for name, *_ in reversed(_by_group(scored_set, who, measure, column))), "")


def groups(
    scored_set: ScoredSet,
    who: ModelEntry,
    measure: Measure,
    column: str,
    group: str,
    limit: float | None = None,
) -> Chart:
    """One group beside those that fare best."""
    rows = _by_group(scored_set, who, measure, column)
    others = [row for row in rows if row[0] != group][: _MOST_ROWS - 1]
    limit = measure.reference(scored_set.evaluation.setup) if limit is None else limit
    return _dots([*(row for row in rows if row[0] == group), *others], group, measure, limit)


def inside(scored_set: ScoredSet, who: ModelEntry, selection: Selection) -> Chart:
    """The selected cases beside the rest."""
    measure = measures(scored_set.evaluation.task).get("accuracy") or main_measure(scored_set)
    chosen = np.zeros(scored_set.size, dtype=bool)
    chosen[Selected(scored_set, selection).rows()] = True
    parts = {"There": chosen, "Elsewhere": ~chosen}
    rows = [
        (name, who, measure.estimate(scored_set, who.name, np.flatnonzero(each)))
        for name, each in parts.items()
    ]
    return replace(
        _dots(rows, "There", measure), subtitle=f"{measure.words.title} where {selection.describe()}"
    )


def passes(evaluation: Evaluation, who: ModelEntry, probe: LanguageScenario) -> Chart:
    """The weakest parts of a language scenario, above its strongest."""
    parts = profile.profile_rows(evaluation, probe)
    parts = [each for each in parts if not each.replies_only and probe.kind == "memorisation"][:2] or parts
    measure = measures(parts[0].scored_set.evaluation.task)["accuracy"]
    rows = _best_first([(each.label, who, each.rate(who.name)) for each in parts], measure)[::-1]
    rows = rows if len(rows) <= _MOST_ROWS else [*rows[: _MOST_ROWS - 1], rows[-1]]
    return replace(_dots(rows, rows[0][0] if rows else "", measure), subtitle="Replies that pass")


def _says(stated: float, real: float) -> str:
    """In whole per cent, where that still tells them apart."""
    coarse = min(stated, real) >= 0.01 and abs(stated - real) >= 0.05 and max(stated, real) <= 0.99
    said = (f"{each:.0%}" if coarse else shown(each, "share") for each in (stated, real))
    return "says {}, really {}".format(*said)


def chances(scored_set: ScoredSet, who: ModelEntry, finding: Finding) -> Chart:
    """The reliability diagram of one model, marked where it is furthest off."""
    everything = Selected(scored_set, Selection())
    if scored_set.evaluation.setup.traits.censored:
        chart = survival.calibration_chart(everything, who.name)
    else:
        chart = calibration_chart(everything, who.name, equal_counts=not finding.message.has(worst_bin))
    if not (lines := tuple(line for line in chart.lines if line.who == who and line.marks)):
        return replace(chart, empty="No chances.")
    marks = lines[0].marks
    example = finding.message.part(worst_bin)
    stated = example.fields["stated"] if example else None
    worst = max(
        marks, key=lambda m: abs(m.x - (m.estimate.value or 0)) if stated is None else -abs(m.x - stated)
    )
    top = axis_over([0, *(max(m.x, m.estimate.value or 0) for m in marks)], "share")
    said = _says(worst.x, worst.estimate.value or 0)
    return replace(
        chart,
        subtitle="",
        lines=lines,
        x=_ends_only(top, title="Chance that it gave"),
        y=_ends_only(top),
        ideal=((0.0, 0.0), (top.high, top.high)),
        bars=(),
        edges=(),
        legend=(),
        callout=Callout(who, worst.x, worst.estimate.value or 0, said),
    )


def moved(scored_set: ScoredSet, who: ModelEntry | None) -> Chart:
    """A model's scores or, with none, the input that moved most, above the other inputs."""
    moves = [each for each in stability.moves(scored_set) if each.who in (who, None) and each.psi.defined]
    moves.sort(key=lambda each: (each.who != who, -(each.psi.value or 0)))
    chart = credit.moves_chart(scored_set.evaluation, moves[:_MOST_ROWS])
    if chart.empty:
        return chart
    rows = (replace(chart.rows[0], selected=True), *chart.rows[1:])
    return replace(chart, subtitle="Change in the mix (PSI)", rows=rows, axis=_ends_only(chart.axis))


def grades(scored_set: ScoredSet, who: ModelEntry, worst: str) -> Chart:
    """Each grade's rate over what was stated for it."""
    found = next(each for each in back_tests(scored_set) if each.who == who)
    chart = credit.grades_chart(scored_set.evaluation, found)
    shown = [each for each in found.grades if each.ranked and not each.hidden]
    if (place := next((n for n, each in enumerate(shown) if each.name == worst), None)) is None:
        return replace(chart, empty="Not on the scale.")
    point, stated = chart.lines[0].marks[place], chart.lines[1].marks[place]
    said = Callout(who, point.x, point.estimate.value or 0, f"says {stated.text}, really {point.text}")
    x = _ends_only(chart.x, title=chart.x.title)
    return replace(chart, subtitle="", x=x, y=_ends_only(chart.y), legend=(), callout=said)


def stressed(
    evaluation: Evaluation,
    who: ModelEntry,
    at: CaseSet,
    measure: Measure,
    limit: float | None = None,
    fails_from: float | None = None,
) -> Chart:
    """One model along a scenario, over the others."""
    chart = stress_chart(evaluation, at.scenario, measure)
    lines = sorted((line for line in chart.lines if not line.who.baseline), key=lambda line: line.who != who)
    if not lines or lines[0].who != who:
        return replace(chart, empty="Not tested.")
    point = next((m for m in lines[0].marks if m.x == fails_from), lines[0].marks[-1])
    said = point.text if fails_from is None or at.other else f"fails from {fails_from:.0%} strength"
    start = lines[0].marks[0]
    sides = {m.estimate.value > (limit or 0) for m in (start, point) if m.estimate.value is not None}
    if fails_from and limit is not None and len(sides) == 1 and not (at.other or start.x):
        # The scenario did not take it past a limit that it had never reached.
        point, said = start, "misses it even at 0%"
    y = axis_over([*ends(m.estimate for line in lines[:_MOST_ROWS] for m in line.marks), limit], measure.unit)
    return replace(
        chart,
        subtitle=measure.words.title + ", by strength" * (not at.other),
        lines=tuple(lines[:_MOST_ROWS]),
        x=_ends_only(chart.x),
        y=_ends_only(y),
        ideal=None if limit is None else ((chart.x.low, limit), (chart.x.high, limit)),
        legend=(),
        callout=Callout(who, point.x, point.estimate.value or 0, said),
    )
