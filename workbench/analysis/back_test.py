"""Whether each rating grade's default rate stays within its stated chance, and rises with the grade."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy.special import betainc

from workbench.analysis.intervals import mover
from workbench.analysis.intervals.common import ALPHA
from workbench.analysis.intervals.group_comparisons import holm
from workbench.domain.estimate import Estimate


def jeffreys_p(stated: np.ndarray, rates: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The one-sided test of the ECB's validation instructions (2019): small where the chance is too low.

    `sizes` are effective numbers of cases, so that weights and units count for what they are worth.
    """
    return betainc(rates * sizes + 0.5, (1 - rates).clip(0) * sizes + 0.5, stated.clip(0, 1))


def understated(p_values: np.ndarray, events: np.ndarray) -> np.ndarray:
    """After Holm's correction. In a thin, safe grade the test would fail one default, or even none."""
    return (np.array(holm(p_values)) < ALPHA) & (events > 1)


def inversions(rates: Sequence[Estimate]) -> np.ndarray:
    """For each grade from the safest on: whether its rate is below the last one's by more than chance."""
    falls = (mover.difference(*pair) for pair in pairwise(rates))
    p_values = [(each.p or 0) / 2 if (each.value or 0) > 0 else 1.0 for each in falls]
    return np.array([False, *(p < ALPHA for p in holm(p_values))])
