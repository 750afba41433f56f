"""How far scores have moved between two sets of cases: the population stability index."""

from math import sqrt

import numpy as np
from scipy.special import chdtrc, chndtr

from workbench.analysis import messages
from workbench.analysis.intervals.common import TAIL, bounded, edge
from workbench.analysis.intervals.effective_sample import effective_size, sums
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.domain.estimate import Estimate

FEWEST = 50


def decile_codes(values: np.ndarray, reference: np.ndarray, design: Design = PLAIN) -> np.ndarray:
    """Up to ten bins that hold equal parts of the reference."""
    return np.searchsorted(np.unique(design.quantile(reference, np.arange(1, 10) / 10, "lower")), values)


def psi(codes: np.ndarray, design: Design, reference: np.ndarray, later: np.ndarray) -> Estimate:
    """`reference` and `later` are separate rows of `codes`.

    Divided by 1/n + 1/m, the index is about chi-squared (Yurdakul and Naranjo), and the interval inverts
    the noncentral form of that.
    """
    if min(len(reference), len(later)) < FEWEST:
        return Estimate.undefined(messages.period_too_small(FEWEST), len(later))
    count, shares, noise = int(codes.max()) + 1, [], 0.0
    totals = [sums(codes[rows], design.take(rows).weights, count) for rows in (reference, later)]
    used = totals[0] + totals[1] > 0
    for rows, total in zip((reference, later), totals, strict=True):
        size = effective_size(codes[rows].astype(float), design.take(rows))
        # An empty bin would make the index infinite, so it is given half a case.
        shares.append(np.maximum(total[used] / total.sum(), 0.5 / size))
        noise += 1 / size
    value, freedom = (
        float((shares[0] - shares[1]) @ np.log(shares[0] / shares[1])),
        max(int(used.sum()) - 1, 1),
    )
    seen = value / noise
    low = edge(lambda shift: chndtr(seen, freedom, shift) >= 1 - TAIL, 0.0, seen)
    high = edge(lambda shift: chndtr(seen, freedom, shift) >= TAIL, 0.0, (sqrt(seen) + 4) ** 2)
    return bounded(value, low * noise, high * noise, len(later), (0.0, np.inf), float(chdtrc(freedom, seen)))
