"""Whether a model meets a criterion only because some cases lack an answer, or an outcome."""

from dataclasses import replace

import numpy as np

from workbench.domain.criterion import MAIN, Criterion
from workbench.domain.message import NO_MESSAGE, Message
from workbench.results.criteria import messages
from workbench.results.evaluation import ScoredSet
from workbench.results.uneven_outcomes import evenings
from workbench.tasks.metrics import Precision
from workbench.tasks.scored import ALL, Rows, Scored

_ALPHA = 0.01
_MOST_UNSEEN = 0.01


def _are_unusual(scored: Scored, numeric: bool) -> bool:
    """Whether the unanswered cases have more extreme numbers, or rarer classes, than the others."""
    from scipy.stats import mannwhitneyu

    truth, skipped = scored.truth[scored.known], ~scored.answered[scored.known]
    unusual = np.abs(truth - np.median(truth)) if numeric else -np.bincount(truth)[truth]
    return bool(mannwhitneyu(unusual[skipped], unusual[~skipped], alternative="greater").pvalue < _ALPHA)


def _filled(scored: Scored, numeric: bool) -> Scored:
    """With its usual answer in place of each that it did not give."""
    arrays = {name: getattr(scored, name) for name in ("score", "chance", *["answer"] * numeric)}
    usual = {
        name: np.where(scored.answered, values, np.median(values[scored.answered]))
        for name, values in arrays.items()
        if values is not None
    }
    if scored.outcome_chance is not None:
        usual["outcome_chance"] = np.where(scored.answered, scored.outcome_chance, 1 / len(scored.names))
    return replace(scored, **usual, answered=np.ones_like(scored.answered), _memo={})


def met_by_skipping(
    scored_set: ScoredSet, name: str, criterion: Criterion, column: str, group: str, rival: str
) -> Message:
    """For a figure that meets the criterion: the reason why that shows nothing, if there is one."""
    scored, task = scored_set.scored(name), scored_set.evaluation.task
    metric = task.metrics.get(
        scored_set.clean.evaluation.main.name if criterion.metric == MAIN else criterion.metric
    )
    if scored is not None and scored.lost is not None and not task.language:
        return messages.replies_lost(int(scored.lost.sum()))
    if scored is None or metric is None or task.language or criterion.form == "gap":
        return NO_MESSAGE
    labels = scored_set.groups(column) if group else None
    rows: Rows = np.flatnonzero(labels.codes == labels.names.index(group)) if labels else ALL

    def holds(changed: Scored) -> bool:
        if not rival or not isinstance(other := scored_set.for_measure(rival, metric.name), Scored):
            return criterion.verdict(metric.estimate(changed, rows)) == "met"
        found = metric.compare(changed, replace(other, design=changed.design, _memo={}), rows)
        return criterion.verdict(found if metric.better >= 0 else found.negated()) == "met"

    if metric.needs and metric.needs_outcome and (lacking := int((scored.decided & ~scored.known).sum())):
        for by, even, unseen in evenings(scored_set, scored):
            # Precision needs no outcome of the cases that were turned down.
            spared = isinstance(metric, Precision) or metric.sees_all(scored)
            if (not by and unseen > _MOST_UNSEEN and not spared) or not holds(even):
                return messages.rests_on_who_has_outcomes(lacking, by)
    if metric.counts_failures or not metric.needs or (metric.needs == "answer" and not task.numeric):
        return NO_MESSAGE
    skipped = int((scored.known & ~scored.answered)[rows].sum())
    if (
        not skipped
        or not scored.usable.any()
        or not scored.memo("unusual", lambda s: _are_unusual(s, task.numeric))
    ):
        return NO_MESSAGE
    return NO_MESSAGE if holds(_filled(scored, task.numeric)) else messages.skips_hard_cases(skipped)
