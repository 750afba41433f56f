"""An interval for any smooth figure of the cases, from how it varies between random groups of them."""

import math
from collections.abc import Callable

import numpy as np
from scipy.special import stdtr, stdtrit

from workbench.domain.estimate import Estimate

GROUPS = 30
# Past this, each group is large enough to stand alone, which costs one pass instead of thirty.
_JACKKNIFE_ROWS = 6_000


def by_groups(
    figure: Callable[[np.ndarray], float | None], rows: np.ndarray, units: np.ndarray | None
) -> Estimate | None:
    """`figure` takes some of `rows`. None where it is undefined on any group. Units are never split."""
    distinct, own = np.unique(rows if units is None else units[rows], return_inverse=True)
    if len(distinct) < GROUPS or (value := figure(rows)) is None:
        return None
    group = (np.random.default_rng(0).permutation(len(distinct)) % GROUPS)[own]
    for leave_out in (True,) if len(rows) <= _JACKKNIFE_ROWS else (False, True):
        found = [figure(rows[(group != each) == leave_out]) for each in range(GROUPS)]
        if None not in found:
            spread = float(np.std(np.array(found, dtype=float), ddof=1))
            error = spread * (GROUPS - 1 if leave_out else 1) / math.sqrt(GROUPS)
            if max(abs(value), error) < 1e-12:
                return Estimate(0.0, 0.0, 0.0, len(rows), 1.0)
            half = float(stdtrit(GROUPS - 1, 0.975)) * error
            p = float(2 * stdtr(GROUPS - 1, -abs(value) / error)) if error else 0.0
            return Estimate(value, value - half, value + half, len(rows), p)
    return None
