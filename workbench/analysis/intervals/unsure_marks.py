"""Ranges that cover every way in which unsure marks could fall (worst-case bounds; Manski, 1989).

Each end is the usual limit, worked out with every unsure mark turned that way.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from workbench.analysis import messages
from workbench.analysis.intervals import proportions
from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate


class Hits(NamedTuple):
    """A yes or no for each case. Where it is `unsure`, `yes` is a guess, and where `blank` not even that."""

    yes: np.ndarray
    unsure: np.ndarray
    blank: np.ndarray

    def take(self, rows: np.ndarray | slice) -> "Hits":
        return Hits(self.yes[rows], self.unsure[rows], self.blank[rows])

    @property
    def fewest(self) -> np.ndarray:
        return self.yes & ~self.unsure

    @property
    def most(self) -> np.ndarray:
        return self.yes | self.unsure


def covering(found: Estimate, least: Estimate, most: Estimate, unsure: int) -> Estimate:
    """`found`, with a range from the figure at its least to the figure at its most."""
    if found.value is None or least.value is None or most.value is None:
        return found
    lows, highs = ([getattr(each, end) for each in (found, least, most)] for end in ("low", "high"))
    low, high = None if None in lows else min(lows), None if None in highs else max(highs)
    p = found.p
    if p is not None:  # A difference is only as clear as its least clear way.
        p = max(p, least.p or 0, most.p or 0) if least.value * most.value > 0 else 1.0
    slack = max(found.value - least.value, 0.0), max(most.value - found.value, 0.0)
    return replace(found, low=low, high=high, p=p, slack=slack).noted(messages.unsure_marks(unsure))


def stretched(found: Estimate, by: float, unsure: int, bounds: tuple[float, float]) -> Estimate:
    """For a figure that unsure marks can move by at most so much."""
    if found.value is None or found.low is None or found.high is None or not unsure:
        return found
    low, high = max(found.low - by, bounds[0]), min(found.high + by, bounds[1])
    p = found.p if found.p is None or low > 0 or high < 0 else max(found.p, ALPHA)
    slack = min(by, max(found.value - bounds[0], 0.0)), min(by, max(bounds[1] - found.value, 0.0))
    return replace(found, low=low, high=high, p=p, slack=slack).noted(messages.unsure_marks(unsure))


def share(hits: Hits, design: Design = PLAIN) -> Estimate:
    """Its value goes by the guesses, and leaves out the cases that have none."""
    if not (unsure := int(hits.unsure.sum())):
        return proportions.share(hits.yes, design)
    if not len(kept := np.flatnonzero(~hits.blank)):
        return Estimate.undefined(messages.none_marked(), unsure)
    found = proportions.share(hits.yes[kept], design.take(kept))
    return covering(
        found, proportions.share(hits.fewest, design), proportions.share(hits.most, design), unsure
    )


def paired_shares(first: Hits, second: Hits, design: Design = PLAIN) -> Estimate:
    if not (unsure := int((first.unsure | second.unsure).sum())):
        return proportions.paired_shares(first.yes, second.yes, design)
    if not len(kept := np.flatnonzero(~(first.blank | second.blank))):
        return Estimate.undefined(messages.none_marked(), unsure)
    return covering(
        proportions.paired_shares(first.yes[kept], second.yes[kept], design.take(kept)),
        proportions.paired_shares(first.fewest, second.most, design),
        proportions.paired_shares(first.most, second.fewest, design),
        unsure,
    )
