"""The same cases asked in several ways. The data pick the extremes, so intervals cover all ways at once.

`rates` has a row per case and a column per way, holding the share of that case's repeats that passed.
"""

from itertools import combinations

import numpy as np
from scipy.special import betaincinv, ndtri

from workbench.analysis import messages
from workbench.analysis.intervals.common import ALPHA
from workbench.domain.estimate import Estimate


def worst(rates: np.ndarray) -> Estimate:
    """The lowest rate of any way. Repeats count as one case, which errs on the wide side."""
    cases, ways = rates.shape
    if not cases:
        return Estimate.undefined(messages.no_cases())
    passed = float(rates.sum(axis=0).min())
    # Clopper and Pearson. Picking the lowest can only mislead downwards, so only the top is corrected.
    low = betaincinv(passed, cases - passed + 1, ALPHA / 2) if passed > 0 else 0.0
    high = betaincinv(passed + 1, cases - passed, 1 - ALPHA / 2 / ways) if passed < cases else 1.0
    return Estimate(passed / cases, float(low), float(high), cases)


def spread(rates: np.ndarray) -> Estimate:
    """The highest rate minus the lowest, from Bonett and Price's paired intervals, with Bonferroni."""
    cases, ways = rates.shape
    if not cases or ways < 2:
        return Estimate.undefined(messages.no_cases() if not cases else messages.one_prompt_variant())
    pairs = list(combinations(range(ways), 2))
    gaps = np.stack([rates[:, one] - rates[:, other] for one, other in pairs], axis=1)
    gaps = np.vstack([gaps, np.ones(len(pairs)), -np.ones(len(pairs))])
    margins = ndtri(1 - ALPHA / 2 / len(pairs)) * gaps.std(axis=0) / np.sqrt(len(gaps))
    centres, value = np.abs(gaps.mean(axis=0)), float(np.ptp(rates.mean(axis=0)))
    low, high = float((centres - margins).max()), float((centres + margins).max())
    return Estimate(value, max(low, 0.0), min(max(high, value), 1.0), cases)
