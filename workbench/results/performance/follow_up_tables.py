"""The tables of a review of the time to an event."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from workbench.analysis.survival import cut_off
from workbench.analysis.survival.kaplan_meier import Cohort, followed_until
from workbench.domain.estimate import Estimate
from workbench.domain.message import Message
from workbench.domain.number_format import shown
from workbench.domain.small_groups import FEWEST_PEOPLE
from workbench.results.evaluation import ScoredSet
from workbench.results.performance import follow_up
from workbench.results.performance.decision_tables import number_to_evaluate
from workbench.results.performance.follow_up import RiskGroup, task_of
from workbench.results.tables import Cell, Grid, cell
from workbench.tasks.followed import Followed, too_short
from workbench.tasks.risk_metrics import OBSERVED_EXPECTED, SLOPE
from workbench.tasks.scored import ALL, Rows, split, within
from workbench.tasks.survival_metrics import C_INDEX

_MOST_GROUPS, _CUT_OFFS = 20, 8
_IN_GROUPS = {OBSERVED_EXPECTED: "O:E", SLOPE: "Slope", C_INDEX: "C-index"}
_AT_A_CUT_OFF = {"recall": "Sensitivity", "specificity": "Specificity", "precision": "PPV", "npv": "NPV"}


def _parts(scored_set: ScoredSet, rows: Rows) -> Iterator[tuple[Cell, np.ndarray]]:
    """All the cases, then each group that may be shown."""
    yield Cell("All"), np.arange(scored_set.size)[rows]
    for column in scored_set.evaluation.setup.groups:
        labels, hidden = scored_set.groups(column), scored_set.hidden(column)
        if len(labels.names) <= _MOST_GROUPS:
            for name, part, small in zip(
                labels.names, split(rows, labels.codes, len(labels.names)), hidden, strict=True
            ):
                yield from () if small else [(Cell(name, column), part)]


def follow_up_grid(scored_set: ScoredSet, rows: Rows = ALL) -> Grid:
    """How each case's follow-up ended, whatever the models say."""
    task, own = task_of(scored_set), scored_set.rows
    design = replace(task.design(own), weights=scored_set.weights)
    everyone, time, ended = replace(task.cohort.take(own), design=design), task.time[own], task.ended[own]
    counted, horizon, lines = task.known[own] & (everyone.weights > 0), task.horizon, []
    for name, part in () if scored_set.evaluation.all_withheld else _parts(scored_set, rows):
        if len(part := part[counted[part]]):
            cohort = everyone.take(part)
            median = followed_until(time[part], ended[part], 0.5, cohort.design)
            counts = len(part), cohort.event.sum(), cohort.lost.sum(), (~cohort.event & ~cohort.lost).sum()
            lines.append(
                (
                    name,
                    *(Cell(f"{count:,}") for count in counts),
                    Cell("not reached" if median is None else horizon.saying(median)),
                    cell(follow_up.observed_risk(cohort, horizon), "share"),
                )
            )
    header = ("Cases", "Events", "Censored earlier", "Followed, no event", "Median follow-up", "Risk")
    return Grid((f"By {horizon.words}", *header), tuple(lines))


def _risks(group: RiskGroup) -> tuple[Cell, ...]:
    expected = Cell("" if group.expected is None else shown(group.expected, "share"))
    return Cell(f"{len(group.rows):,}"), Cell(f"{group.events:,}"), expected, cell(group.observed, "share")


def groups_grid(scored_set: ScoredSet, model: str, rows: Rows = ALL) -> Grid:
    """One model's calibration and ranking, overall and in each group."""
    scored, metrics, lines = scored_set.scored(model), scored_set.evaluation.task.metrics, []
    for name, part in _parts(scored_set, rows):
        if isinstance(scored, Followed) and (group := follow_up.summed(scored, part)):
            own = ALL if len(part) == scored_set.size else part
            found = (scored_set.estimate(model, metrics[each], own) for each in _IN_GROUPS)
            lines.append((name, *_risks(group), *(cell(each, "index") for each in found)))
    return Grid(("", "Cases", "Events", "Expected", "Observed", *_IN_GROUPS.values()), tuple(lines))


def risks_grid(scored_set: ScoredSet) -> Grid:
    """Each model's calibration and overall error at the horizon."""
    metrics = [
        scored_set.evaluation.task.metrics[name]
        for name in (OBSERVED_EXPECTED, SLOPE, "brier", "scaled_brier")
    ]
    lines = (
        (Cell(who.title), *(cell(scored_set.estimate(who.name, each), "index") for each in metrics))
        for who in follow_up.followed(scored_set, "chance")
    )
    return Grid(("Model", "O:E", "Calibration slope", "Brier score", "Scaled Brier score"), tuple(lines))


def at_risk_grid(scored: Followed, groups: dict[str, RiskGroup], times: Sequence[tuple[float, str]]) -> Grid:
    """The rows still followed and free of the event, under a Kaplan–Meier chart with those ticks."""
    lines = (
        (
            Cell(name),
            *(Cell(f"{np.count_nonzero(scored.time[group.rows] >= time):,}") for time, _ in times),
            *_risks(group)[1:],
        )
        for name, group in reversed(groups.items())
    )
    header = ("Number at risk", *(text for _, text in times), "Events", "Expected", "Observed")
    return Grid(header, tuple(lines))


def _at(cohort: Cohort, alerted: np.ndarray, threshold: float) -> list[Cell]:
    if isinstance(table := cut_off.confusion(cohort, alerted), Message):
        return [cell(Estimate.undefined(table), "share")] * (len(_AT_A_CUT_OFF) + 2)
    rates = {
        name: Estimate.undefined(each) if isinstance(each, Message) else each.estimate(cohort.design)
        for name, each in zip(_AT_A_CUT_OFF, map(table.rate, _AT_A_CUT_OFF), strict=True)
    }
    benefit = table.net_benefit(threshold).estimate(cohort.design)
    shares = (cell(each, "share") for each in rates.values())
    return [*shares, number_to_evaluate(rates["precision"]), cell(benefit, "index")]


def cut_offs_grid(scored_set: ScoredSet, scored: Followed, rows: Rows = ALL) -> Grid:
    """What follows from alerting at each risk, among them the model's own cut-off."""
    rows = within(rows, scored.usable)
    cohort, chance, own = scored.cohort(rows), np.asarray(scored.chance)[rows], scored.chance_cut_off
    risks = {*follow_up.thresholds(scored_set, _CUT_OFFS).tolist(), *([round(own, 9)] if own else [])}
    lines = []
    for risk in sorted(risks) if len(cohort) and not too_short(cohort, scored.horizon) else ():
        alerted = chance >= risk
        if risk < 1 and min(alerted.sum(), (~alerted).sum()) >= FEWEST_PEOPLE:
            name = Cell(f"{100 * risk:g}%", "its cut-off" * (risk == round(own or 0, 9)))
            lines.append(
                (name, Cell(f"{100 * cohort.design.average(alerted):.1f}"), *_at(cohort, alerted, risk))
            )
    header = ("Alert from", "Alerts per 100", *_AT_A_CUT_OFF.values(), "Number to evaluate", "Net benefit")
    return Grid(header, tuple(lines))
