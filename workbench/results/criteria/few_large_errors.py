"""An RMSE that rests on a handful of errors, where no range can say how large the next will be."""

import numpy as np

from workbench.domain.criterion import Criterion
from workbench.domain.message import NO_MESSAGE, Message
from workbench.results.evaluation import ScoredSet
from workbench.results.performance.messages import rests_on_few_errors

_FEW = 10
_FAR = 6
"""Times the figure seen. In simulated claims, the truth lay beyond that about once in twenty."""


def few_large_errors(
    scored_set: ScoredSet, name: str, criterion: Criterion, metric: str, column: str, group: str
) -> Message:
    """Why a range below the limit does not show that it is met."""
    scored = scored_set.scored(name)
    if metric != "rmse" or criterion.form != "level" or criterion.at_least or scored is None:
        return NO_MESSAGE
    assert scored.answer is not None
    rows = scored.usable
    if group and group in (labels := scored_set.groups(column)).names:
        rows = rows & (labels.codes == labels.names.index(group))
    truth, design = scored.truth[rows], scored.design.take(rows)
    squares = (scored.answer[rows] - truth) ** 2
    if not design.weigh(squares).any() or criterion.limit >= _FAR * design.average(squares) ** 0.5:
        return NO_MESSAGE
    shares = design.weigh(squares) / design.weigh(squares).sum()
    # A sample may lack even one large claim, and then only its zeros give it away.
    count, claims = float(1 / (shares @ shares)), int(np.count_nonzero(truth))
    if count < min(_FEW, len(truth) / 8) or claims < min(_FEW, len(truth) / 4):
        return rests_on_few_errors(max(round(min(count, claims)), 1))
    return NO_MESSAGE
