"""Whether a model meets a criterion only by leaving a few hard cases unanswered."""

from dataclasses import replace

import numpy as np

from workbench.domain.criterion import MAIN, Criterion
from workbench.domain.message import NO_MESSAGE, Message
from workbench.results.criteria import messages
from workbench.results.evaluation import ScoredSet
from workbench.tasks.scored import ALL, Rows, Scored

_ALPHA = 0.01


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
    if scored is not None and scored.lost is not None:
        return messages.replies_lost(int(scored.lost.sum()))
    if scored is None or metric is None or task.language or criterion.form == "gap":
        return NO_MESSAGE
    if metric.counts_failures or not metric.needs or (metric.needs == "answer" and not task.numeric):
        return NO_MESSAGE
    labels = scored_set.groups(column) if group else None
    rows: Rows = np.flatnonzero(labels.codes == labels.names.index(group)) if labels else ALL
    skipped = int((scored.known & ~scored.answered)[rows].sum())
    if (
        not skipped
        or not scored.usable.any()
        or not scored.memo("unusual", lambda s: _are_unusual(s, task.numeric))
    ):
        return NO_MESSAGE
    filled = _filled(scored, task.numeric)
    if other := scored_set.scored(rival) if rival else None:
        found = metric.compare(filled, other, rows)
        found = found if metric.better >= 0 else found.negated()
    else:
        found = metric.estimate(filled, rows)
    return NO_MESSAGE if criterion.verdict(found) == "met" else messages.skips_hard_cases(skipped)
