"""A model's answers beside each case's follow-up."""

from dataclasses import dataclass, replace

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
        return Cohort(self.steps, self.event, self.censored, self.design, self.strata).take(rows)

    @property
    def strata(self) -> np.ndarray | None:
        """Bands of its own score, where those at higher risk are lost sooner, or later."""
        return self.memo("strata", lambda _: self._strata())

    def _strata(self) -> np.ndarray | None:
        if (score := self.answer if self.score is None else self.score) is None:
            return None
        cohort = Cohort(self.steps, self.event, self.censored, self.design).take(self.usable)
        if (found := cohort.risk_strata(score[self.usable].astype(float))) is None:
            return None
        strata = np.zeros(len(score), dtype=np.int8)
        strata[self.usable] = found
        return strata

    def censored_like(self, other: "Followed") -> "Followed":
        """Two models can be compared only where the same cases stand in for those lost."""
        return replace(self, _memo={"strata": other.strata})

    @property
    def too_short(self) -> Message:
        """Why the cases that it answered say nothing of the horizon, if they do not."""
        return self.memo("too short", lambda _: too_short(self.cohort(), self.horizon))


def too_short(cohort: Cohort, horizon: Horizon) -> Message:
    reached = ~cohort.event & ~cohort.lost
    if len(cohort) and not cohort.long_enough:
        return messages.not_followed_long_enough(horizon.words, int(reached.sum()), len(cohort))
    if (band := cohort.lost_band) is not None:
        return messages.band_not_followed(horizon.words, int(reached[band].sum()), len(band))
    return NO_MESSAGE
