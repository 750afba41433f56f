"""The confusion matrix at the horizon, from a Kaplan–Meier estimate on each side of the cut-off.

As in Heagerty and others (2000) and, for net benefit, Vickers and others (2008).
"""

from dataclasses import dataclass

import numpy as np

from workbench.analysis.survival import messages
from workbench.analysis.survival.kaplan_meier import Cohort
from workbench.analysis.survival.linearised import Linearised
from workbench.domain.message import Message

FOUND, FALSE_ALARM, MISSED, CLEARED = range(4)
RATES = {
    "recall": (FOUND, MISSED),
    "false_negative_rate": (MISSED, FOUND),
    "specificity": (CLEARED, FALSE_ALARM),
    "false_positive_rate": (FALSE_ALARM, CLEARED),
    "precision": (FOUND, FALSE_ALARM),
    "npv": (CLEARED, MISSED),
}
"""Each is its first cell's share of the two."""


@dataclass(frozen=True, eq=False)
class Confusion:
    """For each cell: its share of the cases, each case's pseudo-value, and the cases seen to be in it."""

    shares: np.ndarray
    pseudo: np.ndarray
    seen: np.ndarray

    def rate(self, name: str) -> Linearised | Message:
        own, other = RATES[name]
        if not (seen := self.seen[own] + self.seen[other]):
            if {own, other} == {FOUND, MISSED}:
                return messages.no_events()
            return messages.only_events() if own % 2 and other % 2 else messages.none_on_that_side()
        both = self.shares[own] + self.shares[other]
        value = float(self.shares[own] / both)
        influence = (self.pseudo[own] * (1 - value) - self.pseudo[other] * value) / both
        # Cases that were lost still say something of a predictive value, for as long as they were followed.
        varies = self.seen[own] and self.seen[other]
        return Linearised(
            value, influence, most_cases=float(seen * (2 if varies else 1)), unseen=1 / seen, counted=True
        )

    def net_benefit(self, threshold: float) -> Linearised:
        odds = threshold / (1 - threshold)
        value = float(self.shares[FOUND] - odds * self.shares[FALSE_ALARM])
        influence = self.pseudo[FOUND] - odds * self.pseudo[FALSE_ALARM] - value
        return Linearised(value, influence, "mean", bounds=(-odds, 1))


def confusion(cohort: Cohort, alerted: np.ndarray) -> Confusion | Message:
    pseudo, seen = np.zeros((4, len(cohort))), np.zeros(4)
    for cell, side in ((FOUND, alerted), (MISSED, ~alerted)):
        if not len(part := cohort.take(side)):
            continue
        if not part.followed:
            return messages.side_not_followed()
        risk, influence = part.risk
        pseudo[cell, side], pseudo[cell + 1, side] = risk + influence, 1 - risk - influence
        seen[cell : cell + 2] = np.count_nonzero(part.event), np.count_nonzero(~part.event & ~part.lost)
    return Confusion(pseudo @ cohort.weights / cohort.total * (seen > 0), pseudo, seen)


def net_benefits(cohort: Cohort, chance: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """The decision curve. It is NaN where none of those above a threshold was followed to the horizon."""
    found = np.zeros(len(thresholds))
    for place, threshold in enumerate(thresholds):
        if len(part := cohort.take(chance >= threshold)):
            risk = part.average(part.event) if part.followed else np.nan
            found[place] = (risk - threshold) / (1 - threshold) * part.total / cohort.total
    return found
