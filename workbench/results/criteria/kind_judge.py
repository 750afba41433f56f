"""When a judge's score meets a limit only by being kinder than the panel."""

import numpy as np

from workbench.domain.criterion import Criterion
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.results.evaluation import ScoredSet
from workbench.results.judges import messages
from workbench.results.judges.audit import JudgeAudit
from workbench.results.judges.scores import JudgeScore


def met_by_kindness(
    scored_set: ScoredSet,
    model: str,
    criterion: Criterion,
    measure: str,
    found: Estimate,
    column: str,
    group: str,
) -> Message:
    """The reason, or nothing. The limit must still be cleared once a proven bias is taken off."""
    evaluation = scored_set.clean.evaluation
    extra = next((each for each in evaluation.extras if each.name == measure), None)
    end = found.low if criterion.at_least else found.high
    if criterion.form != "level" or not isinstance(extra, JudgeScore) or end is None:
        return NO_MESSAGE
    audit, parts = JudgeAudit(extra.judged), [np.arange(len(evaluation.cases))]
    if column:
        labels = evaluation.supplied.groups(column)
        parts.append(np.flatnonzero(labels.codes == labels.names.index(group)))
    for gap in (audit.excess(model, rows) for rows in parts):
        if gap and gap.value and (gap.above(0) or gap.below(0)) and not criterion.allows(end - gap.value):
            return messages.kinder_than_people(gap.n)
    return NO_MESSAGE
