"""Which of a scenario's columns do the harm, from trying them one at a time."""

from workbench.results.evaluation import ScoredSet
from workbench.results.performance.model_ranking import ALPHA, clear
from workbench.results.stress import robustness
from workbench.results.weak_spots.importance import measured

_MOST_NAMED = 2
_MOST_OF_IT = 2 / 3


def columns_at_fault(scored_set: ScoredSet, name: str) -> tuple[str, ...] | None:
    """The one or two that clearly do most of it. Empty where none does, and None where it was not tried."""
    evaluation = scored_set.clean.evaluation
    record = evaluation.run.singly.get(name, {}).get(scored_set.case_set.scenario)
    scored = evaluation.supplied.scored(name)
    if not (record and scored and (tried := measured(evaluation, name, scored, record).columns)):
        return None
    losses = [max(each.loss.value or 0, 0) for each in tried]
    # Columns may do together what none does alone, or each do the same harm.
    whole = max(sum(losses), robustness.loss(scored_set, name).value or 0)
    for count in range(1, min(_MOST_NAMED, len(tried) - 1) + 1):
        if clear(tried[count - 1].loss, ALPHA / len(tried)) <= 0:
            break
        if sum(losses[:count]) >= _MOST_OF_IT * whole:
            return tuple(each.column for each in tried[:count])
    return ()
