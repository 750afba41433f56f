"""Charts by name, so that one that the user has pinned can be drawn again from later results."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

from workbench.analysis.intervals.holding import holding
from workbench.charts import (
    calibration_views,
    comparison_views,
    credit,
    decisions,
    fairness,
    intersections,
    messages,
    over_time,
    survival,
)
from workbench.charts.chart_types import Chart, DotChart, LineChart
from workbench.charts.stress import stress_chart
from workbench.domain.review_settings import Pin
from workbench.domain.run import AS_SUPPLIED
from workbench.domain.time_order import date_columns
from workbench.results.credit import stability
from workbench.results.credit.grades import back_tests
from workbench.results.evaluation import Evaluation
from workbench.results.measures import Measure, main_measure, measures
from workbench.results.performance.decisions import deciders
from workbench.results.performance.over_time import periods
from workbench.results.selected_rows import Selected, applicable

C = TypeVar("C", bound=Chart)
Choices = Mapping[str, str]
_GONE = DotChart(title="A pinned chart", empty=messages.pinned_chart_gone())


def _measure(selected: Selected, choices: Choices) -> Measure:
    known = measures(selected.scored_set.evaluation.task)
    return known.get(choices.get("measure", "")) or main_measure(selected.scored_set)


def _fairness(selected: Selected, choices: Choices) -> Chart:
    evaluation, measure = selected.scored_set.evaluation, choices.get("measure", "")
    if measure not in fairness.group_measures(evaluation):
        return _GONE
    if "down" not in choices or measure == fairness.BY_CLASS:
        return fairness.fairness_chart(selected, measure)
    pair = choices["down"], choices.get("across", "")
    who = next((who for who in evaluation.models if who.name == choices.get("model")), None)
    return (
        intersections.intersection_chart(selected, who, measure, pair)
        if who and set(pair) <= set(evaluation.setup.groups)
        else _GONE
    )


def _tradeoff(selected: Selected, choices: Choices) -> Chart:
    everyone = deciders(selected.scored_set, selected.rows())
    chosen = {each: said for each in everyone if (said := each.as_it_decides) is not None}
    return decisions.tradeoff_chart(
        selected.scored_set.evaluation, everyone, chosen, roc=choices.get("view") == "roc"
    )


def _benefit(selected: Selected, _: Choices) -> Chart:
    evaluation = selected.scored_set.evaluation
    if evaluation.task.traits.censored:
        return survival.benefit_chart(selected)
    return decisions.benefit_chart(evaluation, deciders(selected.scored_set, selected.rows()))


def _kaplan_meier(selected: Selected, choices: Choices) -> Chart:
    censored = selected.scored_set.evaluation.task.traits.censored
    return survival.curves(selected, choices.get("model"))[0] if censored else _GONE


def _over_time(selected: Selected, choices: Choices) -> Chart:
    evaluation, column = selected.scored_set.evaluation, choices.get("column", "")
    found = (
        periods(evaluation, column, choices.get("length"))
        if column in date_columns(evaluation.setup)
        else None
    )
    if found is None:
        return LineChart(title=over_time.TITLE, empty=messages.needs_dates())
    if choices.get("view") == "stability":
        return over_time.stability_chart(selected, found)
    return over_time.time_chart(selected, found, _measure(selected, choices))


def _grades(selected: Selected, choices: Choices) -> Chart:
    everyone = back_tests(selected.scored_set, selected.rows())
    found = next((each for each in everyone if each.who.name == choices.get("model")), None)
    return credit.grades_chart(selected.scored_set.evaluation, found)


_CHARTS: dict[str, Callable[[Selected, Choices], Chart]] = {
    "calibration": lambda s, choices: calibration_views.chart_of(
        s, choices.get("model"), choices.get("view", "")
    ),
    "fairness": _fairness,
    "comparison": lambda s, choices: comparison_views.chart_of(
        s, choices.get("view", ""), _measure(s, choices)
    ),
    "stress": lambda s, choices: stress_chart(
        s.scored_set.evaluation, choices.get("scenario", ""), _measure(s, choices)
    ),
    "tradeoff": _tradeoff,
    "benefit": _benefit,
    "kaplan-meier": _kaplan_meier,
    "deferral": lambda s, _: decisions.deferral_chart(s.scored_set, s.rows()),
    "time": _over_time,
    "grades": _grades,
    "stability": lambda s, _: credit.moves_chart(
        s.scored_set.evaluation, stability.moves(s.scored_set, s.rows())
    ),
}


def labelled(chart: C, selected: Selected, name: str, **choices: str) -> C:
    """Saying which scenario it shows, and knowing how it was drawn."""
    scored_set = selected.scored_set
    where = (
        ""
        if scored_set.case_set.scenario == AS_SUPPLIED
        else f"Under {scored_set.clean.evaluation.set_title(scored_set.case_set)}. "
    )
    return replace(
        chart,
        subtitle=where + chart.subtitle,
        pin=Pin(chart=name, title=chart.title, choices=choices, selection=selected.selection),
    )


def draw(selected: Selected, name: str, **choices: str) -> Chart:
    """The chart of that name, with the pin by which it can be drawn again."""
    with holding():
        return labelled(_CHARTS[name](selected, choices), selected, name, **choices)


def pinned(evaluation: Evaluation, pin: Pin) -> Chart:
    """Never on other cases than those it was pinned with, since its comment would then mislead."""
    scored_set, under = evaluation.scored_set_under(pin.selection.under), pin.selection.under
    missing = under and under not in ((each.scenario, each.strength) for each in evaluation.run.sets)
    model = pin.choices.get("model") or pin.choices.get("view", "").partition(comparison_views.CONFUSION)[2]
    unknown = model and model not in (who.name for who in evaluation.model_entries)
    if (
        pin.chart not in _CHARTS
        or missing
        or unknown
        or applicable(pin.selection, scored_set.evaluation) != pin.selection
    ):
        return _GONE
    return draw(Selected(scored_set, pin.selection), pin.chart, **pin.choices)
