"""The mean difference between two sets of ratings of the same cases."""

from dataclasses import replace

import numpy as np

from workbench.analysis.intervals import means, proportions
from workbench.analysis.intervals.common import ALPHA, bounded
from workbench.analysis.intervals.effective_sample import effective_size
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.estimate import Estimate

_ENOUGH_DIFFERING = 20
"""With fewer cases that differ, the bootstrap covers a difference of two shares too seldom."""
_NOTICEABLE = 0.1
"""Allowing for raters' habits can leave small gaps between answers that were rated alike."""


def _widest(gaps: np.ndarray, design: Design) -> tuple[float, float]:
    """How far Tango's interval reaches down and up, were every gap between −1 and 1 all or nothing."""
    won, lost = design.average(gaps.clip(0, 1)), design.average((-gaps).clip(0, 1))
    low, high = proportions.tango(won, lost, effective_size(gaps, design))
    return won - lost - low, high - (won - lost)


def difference(
    first: np.ndarray, second: np.ndarray, design: Design, bounds: tuple[float, float]
) -> Estimate:
    """The scale's ends keep the interval honest where the few ratings so far are all alike."""
    span = bounds[1] - bounds[0]
    gaps = np.round(first - second, 9)
    found = means.mean(gaps, design, bounds=(-span, span))
    p = means.paired_means(gaps, np.zeros(len(gaps)), design).p
    if found.value is not None and found.low is not None and found.high is not None:
        # Where only a few cases differ, resamples that miss them all throw one limit far out, and the other
        # falls short. Gaps on a scale vary no more than those between two shares, so that range serves.
        down, up = _widest(gaps / span, design)
        low, high = found.value - down * span, found.value + up * span
        sparse = bounds == (0, 1) and np.count_nonzero(np.abs(gaps) > _NOTICEABLE) < _ENOUGH_DIFFERING
        if sparse or found.low < low or found.high > high:
            found = bounded(found.value, low, high, found.n, (-span, span), p).noted(found.note)
    clear = found.above(0) or found.below(0)
    return replace(found, p=p if p is None or clear else max(p, ALPHA))
