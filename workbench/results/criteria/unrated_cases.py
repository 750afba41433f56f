"""When a figure from ratings or from a judge leaves out too many cases to meet a criterion."""

import numpy as np

from workbench.domain.message import NO_MESSAGE, Message
from workbench.results.evaluation import ScoredSet
from workbench.results.ratings import messages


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
