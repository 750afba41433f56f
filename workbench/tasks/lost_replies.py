"""Where a language model gives classes or numbers, its service's failures are no wrong answers."""

from dataclasses import replace

import numpy as np

from workbench.domain.answers import REPLY, Answers
from workbench.tasks.marking import service_failed
from workbench.tasks.scored import Scored


def without_lost(scored: Scored, answers: Answers, numeric: bool) -> Scored:
    """Those cases are left out of its figures, like cases with no outcome."""
    if REPLY not in answers.table.column_names:
        return scored
    lost = np.array(list(map(service_failed, answers.replies or ())), dtype=bool) & scored.known
    if not lost.any():
        return scored
    truth = np.where(lost, np.nan if numeric else -1, scored.truth)
    return replace(scored, truth=truth, known=scored.known & ~lost, lost=lost, _memo={})
