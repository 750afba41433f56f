"""A model's answers beside each case's follow-up."""

from dataclasses import dataclass

import numpy as np

from workbench.analysis.survival.kaplan_meier import Cohort
from workbench.domain.follow_up import Horizon
from workbench.domain.message import NO_MESSAGE, Message
from workbench.tasks import survival_messages as messages
from workbench.tasks.scored import ALL, Rows, Scored, within


@dataclass(frozen=True, eq=False, kw_only=True)
class Followed(Scored):
    """`happened` is None, since for a case that was lost nobody knows. So nothing can count it as a "no"."""

    time: np.ndarray
    steps: np.ndarray
    event: np.ndarray
    """By the horizon."""
    censored: np.ndarray
    """Before the horizon."""
    pseudo: np.ndarray
    """Stands in for `happened` where errors are looked at for what they have in common."""
    horizon: Horizon

    def cohort(self, rows: Rows = ALL) -> Cohort:
        """Of those that have an outcome and an answer."""
        rows = within(rows, self.usable)
        return Cohort(self.steps[rows], self.event[rows], self.censored[rows], self.design.take(rows))

    @property
    def too_short(self) -> Message:
        """Why the cases that it answered say nothing of the horizon, if they do not."""
        return self.memo("too short", lambda _: too_short(self.cohort(), self.horizon))


def too_short(cohort: Cohort, horizon: Horizon) -> Message:
    if cohort.long_enough or not len(cohort):
        return NO_MESSAGE
    reached = int(np.count_nonzero(~cohort.event & ~cohort.lost))
    return messages.not_followed_long_enough(horizon.words, reached, len(cohort))
