"""When a figure from ratings or from a judge leaves out too many cases to meet a criterion."""

import numpy as np

from workbench.domain.criterion import Criterion
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.results.evaluation import ScoredSet
from workbench.results.ratings import messages
from workbench.results.ratings.coverage import CHANGED


def unrated(
    scored_set: ScoredSet,
    model: str,
    measure: str,
    column: str = "",
    group: str = "",
    rival: str | None = None,
) -> Message:
    """The reason, or nothing. A figure of a column, with no group, rests on all of its groups."""
    evaluation = scored_set.clean.evaluation
    extra = next((each for each in evaluation.extras if each.name == measure), None)
    if extra is None or not (found := extra.coverage(model)):
        return NO_MESSAGE
    coverage, own_rows = found
    parts: list[tuple[str | None, np.ndarray]] = [(None, own_rows)]
    if column:
        labels = evaluation.supplied.groups(column)
        parts = [
            (name, own_rows[np.flatnonzero(labels.codes == code)])
            for code, name in enumerate(labels.names)
            if group in ("", name)
        ]
    short = next(filter(None, (coverage.shortfall(rows, name, rival) for name, rows in parts)), NO_MESSAGE)
    return short and messages.figure_leaves_out(short)


def met_by_leaving_out(
    scored_set: ScoredSet,
    model: str,
    criterion: Criterion,
    measure: str,
    found: Estimate,
    column: str,
    group: str,
) -> Message:
    """Few as they are, the drawn cases with no rating must not be able to break the limit by themselves."""
    evaluation = scored_set.clean.evaluation
    extra = next((each for each in evaluation.extras if each.name == measure), None)
    if criterion.form != "level" or extra is None or not (covered := extra.coverage(model)):
        return NO_MESSAGE
    coverage, rows = covered
    if column:
        labels = evaluation.supplied.groups(column)
        rows = rows[labels.codes == labels.names.index(group)]
    rows = rows[rows >= 0]
    worst, end = (extra.bounds[0], found.low) if criterion.at_least else (extra.bounds[1], found.high)
    # A vendor mends the answers that were rated badly, so those that changed leave the rest looking good.
    changed = CHANGED in coverage.missing and coverage.missing[CHANGED][rows].any()
    figure, share = end if changed else found.value, coverage.stands_for(rows)
    if figure is None or not share or np.isinf(worst) or criterion.allows(figure + share * (worst - figure)):
        return NO_MESSAGE
    return messages.unrated_could_decide(int(coverage.lost[rows].sum()))
