"""Kaplan–Meier estimates, and the weights by which cases that were followed stand in for those lost."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.intervals.effective_sample import compact, divide, effective_size, sums
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.cached import cached_property

LEAST_FOLLOWED = 0.1
"""Past the time to which this share can be followed, the curve rests on too few (Pocock and others, 2002)."""
_FEWEST_AT_HORIZON = 10
_MOST_STRATA, _FEWEST_IN_STRATUM = 10, 50
_CLEARLY = 3.29
"""Standard errors: once in a thousand by chance."""


def time_steps(time: np.ndarray, event: np.ndarray, horizon: float) -> np.ndarray:
    """Dense ranks of the follow-up, so that one sort serves every subset. Events come first in a tie."""
    cut = np.unique(np.minimum(time, horizon), return_inverse=True)[1]
    return (2 * cut + ~event).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Cohort:
    """Some cases, followed up to a horizon. Whoever is neither `event` nor `lost` reached it without one.

    An influence is a value for each case, whose weighted mean is an estimate's error to first order.
    """

    steps: np.ndarray
    event: np.ndarray
    lost: np.ndarray
    design: Design = PLAIN
    strata: np.ndarray | None = None
    """Bands of risk, where cases are lost at different rates: each stands in only for those of its own."""

    @classmethod
    def of(cls, time: np.ndarray, ended: np.ndarray, horizon: float, design: Design = PLAIN) -> "Cohort":
        """`ended` says whether each follow-up ended in the event, however late."""
        event = ended & (time <= horizon)
        return cls(time_steps(time, event, horizon), event, ~event & (time < horizon), design)

    def __len__(self) -> int:
        return len(self.steps)

    def take(self, rows: np.ndarray | slice) -> "Cohort":
        strata = None if self.strata is None else self.strata[rows]
        return Cohort(self.steps[rows], self.event[rows], self.lost[rows], self.design.take(rows), strata)

    def risk_strata(self, score: np.ndarray) -> np.ndarray | None:
        """Bands of the score, if the rate of censoring clearly differs along it or at its ends."""
        if (count := min(len(self) // (2 * _FEWEST_IN_STRATUM), _MOST_STRATA)) < 2 or not self.lost.any():
            return None
        strata = np.searchsorted(np.quantile(score, np.arange(1, count) / count), score)
        residual = self.lost - np.cumsum(self._loss_hazard)[self.places]
        for trend in (strata, np.abs(strata - strata.mean())):
            terms = residual * (trend - self.design.average(trend))
            if spread := self.design.average(terms**2):
                error = (spread / effective_size(terms, self.design)) ** 0.5
                if abs(self.design.average(terms)) > _CLEARLY * error:
                    return strata
        return None

    @cached_property
    def _bands(self) -> list[tuple[np.ndarray, "Cohort"]]:
        if self.strata is None:
            return []
        whole = replace(self, strata=None)
        rows = (np.flatnonzero(self.strata == each) for each in np.unique(self.strata))
        return [(each, whole.take(each)) for each in rows]

    @property
    def _followed_bands(self) -> list[tuple[np.ndarray, "Cohort"]]:
        """Empty in a small group, where by chance a band has nobody left to stand in for the others."""
        return self._bands if all(part.followed for _, part in self._bands) else []

    @property
    def lost_band(self) -> np.ndarray | None:
        """The rows of a band of risk that was not followed long enough, though the whole may have been."""
        short = [
            (part.followed, place)
            for place, (_, part) in enumerate(self._bands)
            if len(part) >= _FEWEST_IN_STRATUM and not part.long_enough
        ]
        return self._bands[min(short)[1]][0] if short else None

    @cached_property
    def weights(self) -> np.ndarray:
        return self.design.weigh(np.ones(len(self)))

    @cached_property
    def total(self) -> float:
        return self.design.total(len(self))

    @cached_property
    def places(self) -> np.ndarray:
        return compact(self.steps).astype(np.intp)

    def later(self, values: np.ndarray) -> np.ndarray:
        """For each place, the weighted total of the values of the cases that were followed for longer."""
        totals = sums(self.places, self.design.weigh(values))
        return np.append(totals[:0:-1].cumsum()[::-1], 0.0)

    @cached_property
    def _remaining(self) -> np.ndarray:
        return self.later(np.ones(len(self)))

    @cached_property
    def _loss_hazard(self) -> np.ndarray:
        lost = sums(self.places, self.design.weigh(self.lost))
        return divide(lost, lost + self._remaining)

    @cached_property
    def _followed(self) -> np.ndarray:
        return np.cumprod(1 - self._loss_hazard)

    @property
    def followed(self) -> float:
        """The chance of being followed to the horizon, were there no event (reverse Kaplan–Meier)."""
        return float(self._followed[-1]) if len(self) else 0.0

    @property
    def long_enough(self) -> bool:
        reached = np.count_nonzero(~self.event & ~self.lost)
        return self.followed >= (LEAST_FOLLOWED if reached >= _FEWEST_AT_HORIZON else 0.5)

    @cached_property
    def stands_for(self) -> np.ndarray:
        """The inverse of each case's chance of not being censored (IPCW), and 0 for one that was."""
        found = divide(np.ones(len(self._followed)), self._followed)[self.places] * ~self.lost
        for rows, part in self._followed_bands:
            found[rows] = part.stands_for
        return found

    def average(self, values: np.ndarray) -> float:
        """Of values that only the cases with a known state at the horizon have."""
        return self.design.average(self.stands_for * values)

    def influence(self, centred: np.ndarray) -> np.ndarray:
        """Of such an average, allowing for the censoring weights' being estimated from the same cases."""
        own = self.stands_for * centred
        if not self.lost.any():
            return own
        if self._followed_bands:
            for rows, part in self._followed_bands:
                own[rows] = part.influence(centred[rows])
            return own
        expected = divide(self.later(own), self._remaining)
        return own + self.lost * expected[self.places] - np.cumsum(expected * self._loss_hazard)[self.places]

    @cached_property
    def risk(self) -> tuple[float, np.ndarray]:
        """One minus the Kaplan–Meier estimate at the horizon, and its influence, which gives Greenwood's."""
        value = min(self.average(self.event), 1.0) if (~self.event).any() else 1.0
        return value, self.influence(self.event - value)


def incidence(time: np.ndarray, event: np.ndarray, at: np.ndarray, design: Design = PLAIN) -> np.ndarray:
    """One minus the Kaplan–Meier curve at those times."""
    times, place = np.unique(time, return_inverse=True)
    at_risk = sums(place, design.weights)[::-1].cumsum()[::-1]
    free = np.cumprod(1 - divide(sums(place, design.weigh(event)), at_risk))
    return 1 - np.append(1.0, free)[np.searchsorted(times, at, side="right")]


def followed_until(time: np.ndarray, ended: np.ndarray, share: float, design: Design = PLAIN) -> float | None:
    """The time to which that share can be followed. A half gives the median of Schemper and Smith (1996)."""
    times = np.unique(time)
    past = np.flatnonzero(incidence(time, ~ended, times, design) >= 1 - share - 1e-12)
    return float(times[past[0]]) if len(past) else None
