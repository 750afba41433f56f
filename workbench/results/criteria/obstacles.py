"""Why a good figure would not show that a criterion is met. Each gives the reason, or nothing."""

import numpy as np

from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.run import CaseSet
from workbench.results.criteria import messages
from workbench.results.measures import IMPACT, Measure
from workbench.results.ratings.unrated_cases import unrated
from workbench.results.scored_set import ScoredSet
from workbench.results.stress import robustness
from workbench.results.stress.messages import changes_not_read

_MOST_LEFT_OUT = 0.01
_MOST_LEFT_OUT_OF_A_GROUP = 0.05
"""Higher, since one case is over 1% of a small group."""


def untested(scored_set: ScoredSet, at: CaseSet, name: str, measure: Measure) -> Message:
    if scored_set.scored(name) is None or measure.is_cost:
        return NO_MESSAGE
    if at.strength and (reason := robustness.untested(scored_set, name)):
        scenario = scored_set.clean.evaluation.setup.scenario(at.scenario)
        # A model that never reads a sensitive column passes the test of changing it.
        if not (scenario and scenario.counterfactual and reason.has(changes_not_read)):
            return reason
    return scored_set.understated(measure.metric) if measure.metric else NO_MESSAGE


def _lost_and_used(
    scored_set: ScoredSet, name: str, measure: Measure
) -> tuple[np.ndarray, np.ndarray] | None:
    """The unanswered cases that the measure would have covered, and the cases that it rests on."""
    # The sheet's own metric, since a scenario's measures have only stand-ins in the study.
    own = "favourable_rate" if measure.name == IMPACT else measure.name
    scored, metric = scored_set.scored(name), scored_set.evaluation.task.metrics.get(own)
    if scored is None or metric is None or metric.counts_failures or metric.lacking(scored):
        return None
    if not (metric.needs or metric.concerns):
        return None
    used = metric.eligible(scored)
    lost = scored.known & ~used & (bool(metric.part) or ~scored.answered)
    return (lost & metric.concerns(scored) if metric.concerns else lost), used


def left_out(
    scored_set: ScoredSet, name: str, measure: Measure, column: str, group: str, *, rival: bool = False
) -> Message:
    """A figure of a column, with no group, rests on all of its groups. So does an impact ratio."""
    who = scored_set.clean.evaluation.title(name) if rival else None
    if why := unrated(scored_set, name, measure.name, column, group, who):
        return why
    if (found := _lost_and_used(scored_set, name, measure)) is None or not found[0].any():
        return NO_MESSAGE

    def beyond(lost: int, used: int, limit: float, group: str | None = None) -> Message:
        if lost <= limit * (lost + used):
            return NO_MESSAGE
        return messages.leaves_out_unanswered(
            lost, used, group, who, measure.metric.part if measure.metric else ""
        )

    overall = beyond(int(found[0].sum()), int(found[1].sum()), _MOST_LEFT_OUT)
    one_group = bool(group) and measure.name != IMPACT
    if not column or (overall and not one_group):
        return overall
    labels = scored_set.groups(column)
    lost, used = (np.bincount(labels.codes[rows], minlength=len(labels.names)) for rows in found)
    # Splitting the cases into groups must not let through what would stop the whole.
    limit = _MOST_LEFT_OUT if overall else _MOST_LEFT_OUT_OF_A_GROUP
    reasons = (
        beyond(int(lost[code]), int(used[code]), limit, each)
        for code, each in enumerate(labels.names)
        if each == group or not one_group
    )
    return next(filter(None, reasons), NO_MESSAGE)
