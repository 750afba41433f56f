"""Why a good figure would not show that a criterion is met. Each gives the reason, or nothing."""

from math import ceil

import numpy as np
import pandas as pd

from workbench.domain.assumptions import known_afterwards
from workbench.domain.cases import Cases
from workbench.domain.criterion import Criterion
from workbench.domain.labels import label_key
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.run import CaseSet
from workbench.results.credit.stability import INPUT_PSI, PSI, reference_for
from workbench.results.criteria import messages
from workbench.results.criteria.unrated_cases import unrated
from workbench.results.evaluation import ScoredSet
from workbench.results.give_aways import reads
from workbench.results.groups.membership import membership
from workbench.results.measures import Measure
from workbench.results.performance.calibration import clearly_unsound, rarer_outcome
from workbench.results.stress import robustness
from workbench.results.stress.messages import changes_not_read
from workbench.tasks.followed import Followed
from workbench.tasks.metrics import Ece, Metric
from workbench.tasks.risk_metrics import SLOPE
from workbench.tasks.scored import ALL, Rows, Scored

_MOST_LEFT_OUT = 0.01
_MOST_LEFT_OUT_OF_A_GROUP = 0.05
"""Higher, since one case is over 1% of a small group."""
_MOST_SHARED, _FEW_EQUAL, _MOST_LOOKED_AT = 0.25, 0.05, 5_000
IN_OUTCOME_UNITS, _FAR_BEYOND = ("mae", "rmse", "absolute_bias", "mean_error"), 10


def _shared_rows(cases: Cases, other: Cases) -> float:
    """The share of the counted cases that the other table has too, with the same answers and outcome."""
    names = [name for name in cases.frame.columns if name in other.frame.columns]
    own, theirs = (pd.util.hash_pandas_object(each.frame[names], index=False) for each in (cases, other))
    own = own if cases.counted is None else own[cases.counted]
    if own.empty or own.duplicated().mean() >= _FEW_EQUAL:  # Coarse rows are equal by chance.
        return 0.0
    share = float(own.isin(theirs).mean())
    # A part of the other table, such as one region, has no new cases to hide.
    return 0.0 if share == 1 and len(cases) < len(other) else share


def _seen_before(scored_set: ScoredSet, measure: Measure) -> Message:
    """A file that was only added to is mostly the cases that it is meant to differ from."""
    evaluation, study = scored_set.evaluation, scored_set.clean.evaluation
    cases, table = evaluation.cases, None
    if measure.name in (PSI, INPUT_PSI) and (reference := reference_for(study)):
        table = study.run.references[reference]
    elif scored_set.case_set.other and not scored_set.case_set.probe:
        table = study.setup.cases
    if table is None or study.setup.review.reduced_from:
        return NO_MESSAGE
    share = evaluation.memo(
        f"rows shared with {table.fingerprint}",
        lambda: _shared_rows(cases, cases.in_table(table, study.tables(table))),
    )
    return messages.holds_earlier_cases(share) if share > _MOST_SHARED else NO_MESSAGE


def _told_twice(scored_set: ScoredSet, at: CaseSet, name: str) -> Message:
    """Changing `sex` shows nothing while the model also reads `is_female`."""
    study = scored_set.clean.evaluation
    scenario, facts, frame = study.setup.scenario(at.scenario), study.run.facts.get(name), study.cases.frame
    if not (at.strength and scenario and scenario.counterfactual and facts):
        return NO_MESSAGE
    some = frame.iloc[:: len(frame) // _MOST_LOOKED_AT + 1]
    changed = [each for each in at.changed_columns if each in some and some[each].nunique() < len(some) / 10]
    for other in (each for each in facts.inputs if each in some and each not in at.changed_columns):
        for column in changed if some[other].nunique() > 1 else ():
            if some.groupby(column, observed=True)[other].nunique().max() == 1:
                return messages.reads_a_twin(other, column)
    return NO_MESSAGE


def not_sampled(scored_set: ScoredSet, column: str) -> Message:
    """A quick check may miss a rare group or class, which a criterion on each of them covers too."""
    study = scored_set.clean.evaluation
    if not (column and (table := study.run.sampled_from) and study.setup.cases == study.run.setup.cases):
        return NO_MESSAGE

    def missed() -> bool:
        cases = study.cases.under(study.setup.with_review(pooled=False))
        whole, own = cases.in_table(table, study.tables(table)), cases.groups(column)
        there = whole.groups(column)
        drawn = {label_key(own.names[code]) for code in np.unique(own.codes)}
        compared = np.flatnonzero(membership(whole, column).compared & (there.counts > 0))
        return any(label_key(there.names[code]) not in drawn for code in compared)

    return messages.sample_lacks_some(column) if study.memo(f"not sampled {column}", missed) else NO_MESSAGE


def untested(scored_set: ScoredSet, at: CaseSet, name: str, measure: Measure) -> Message:
    if isinstance(scored := scored_set.scored(name), Followed) and scored.too_short:
        return scored.too_short
    if scored is None or not measure.of_cases:
        return NO_MESSAGE
    study = scored_set.clean.evaluation
    if later := [column for column in known_afterwards(study.setup) if reads(study, name, column)]:
        return messages.reads_what_comes_later(later[0])
    if why := _seen_before(scored_set, measure) or _told_twice(scored_set, at, name):
        return why
    if at.strength and (reason := robustness.untested(scored_set, name)):
        scenario = scored_set.clean.evaluation.setup.scenario(at.scenario)
        # A model that never reads a sensitive column passes the test of changing it.
        if not (scenario and scenario.counterfactual and reason.has(changes_not_read)):
            return reason
    return measure.understated(scored_set)


def cannot_fail(
    scored_set: ScoredSet, name: str, criterion: Criterion, measure: Measure, column: str, group: str
) -> Message:
    """Giving every case a chance of 0 meets any limit on ECE above the outcome's own frequency.

    So does any model a limit in pounds, where the outcomes are logarithms or thousands; or 1 typed for 1%.
    """
    upper = criterion.form == "level" and not criterion.at_least
    if upper and measure.unit == "share" and criterion.limit == measure.bounds[1] == 1:
        return messages.limit_is_everything()
    metrics, scored = scored_set.evaluation.task.metrics, scored_set.scored(name)
    if scored and upper and measure.name in IN_OUTCOME_UNITS:
        largest = scored.memo("largest outcome", lambda _: np.abs(scored.truth[scored.known]).max(initial=0))
        if 0 < _FAR_BEYOND * largest < criterion.limit:
            return messages.limit_in_another_unit(float(largest))
    if criterion.at_least or not isinstance(metrics.get(measure.rests_on), Ece) or SLOPE not in metrics:
        return NO_MESSAGE
    rows: Rows = ALL
    if group and group in (labels := scored_set.groups(column)).names:
        rows = np.flatnonzero(labels.codes == labels.names.index(group))
    if scored is None or not measure.estimate(scored_set, name, rows).defined:
        return NO_MESSAGE
    frequency, ratio = rarer_outcome(scored, rows)
    slope = scored_set.estimate(name, metrics[SLOPE], rows)
    off = [each.value if clearly_unsound(each) else None for each in (ratio, slope)]
    if criterion.limit < frequency or off == [None, None]:
        return NO_MESSAGE
    return messages.limit_cannot_fail(frequency, *off)


def _lost_and_used(scored: Scored | None, metric: Metric | None) -> tuple[np.ndarray, np.ndarray] | None:
    """The unanswered cases that the measure would have covered, and the cases that it rests on."""
    if scored is None or metric is None or metric.counts_failures or metric.lacking(scored):
        return None
    if not (metric.needs or metric.concerns):
        return None
    used = metric.eligible(scored)
    lost = metric.covered(scored) & ~used & (bool(metric.part) or ~scored.answered)
    return (lost & metric.concerns(scored) if metric.concerns else lost), used


def left_out(
    scored_set: ScoredSet, name: str, measure: Measure, column: str, group: str, *, rival: bool = False
) -> Message:
    """A figure of a column, with no group, rests on all of its groups. So does a relative one."""
    who = scored_set.clean.evaluation.title(name) if rival else None
    if why := unrated(scored_set, name, measure.name, column, group, who):
        return why
    metric = scored_set.evaluation.task.metrics.get(measure.rests_on)
    if (found := _lost_and_used(scored_set.scored(name), metric)) is None or not found[0].any():
        return NO_MESSAGE

    def beyond(lost: float, used: float, limit: float, group: str | None = None) -> Message:
        if lost <= limit * (lost + used):
            return NO_MESSAGE
        return messages.leaves_out_unanswered(
            ceil(lost), round(used), group, who, metric.part if metric else ""
        )

    design = scored_set.evaluation.task.design(scored_set.rows)
    overall = beyond(float(design.weigh(found[0]).sum()), float(design.weigh(found[1]).sum()), _MOST_LEFT_OUT)
    one_group = bool(group) and not measure.relative
    if not column or (overall and not one_group):
        return overall
    labels = scored_set.groups(column)
    lost, used = (
        np.bincount(labels.codes[rows], design.take(rows).weights, len(labels.names)) for rows in found
    )
    # Splitting the cases into groups must not let through what would stop the whole.
    limit = _MOST_LEFT_OUT if overall else _MOST_LEFT_OUT_OF_A_GROUP
    compared = membership(scored_set.evaluation.cases, column).compared
    reasons = (
        beyond(float(lost[code]), float(used[code]), limit, each)
        for code, each in enumerate(labels.names)
        if (each == group if one_group else compared[code])
    )
    return next(filter(None, reasons), NO_MESSAGE)
