"""Which coefficients of agreement, beside Krippendorff's alpha, suit a level of measurement."""

import numpy as np

from workbench.analysis.intervals.common import bounded
from workbench.analysis.ratings.agreement import (
    Level,
    cohen_kappa,
    fleiss_kappa,
    krippendorff_alpha,
    weighted_kappa,
)
from workbench.analysis.ratings.intraclass import icc
from workbench.domain.estimate import Estimate


def _widened(found: Estimate, alpha: Estimate) -> Estimate:
    """The ICC's interval assumes normal ratings, which top marks are not. Alpha's does not."""
    if found.value is None or found.low is None or found.high is None:
        return found
    if alpha.value is None or alpha.low is None or alpha.high is None:
        return found
    shift = found.value - alpha.value
    low, high = min(found.low, alpha.low + shift), max(found.high, alpha.high)
    return bounded(found.value, low, high, found.n, (-1.0, 1.0))


def coefficients(
    items: np.ndarray, raters: np.ndarray, values: np.ndarray, level: Level
) -> dict[str, Estimate]:
    """Those that apply and are defined, by name. The arrays hold one entry per rating."""
    found = {}
    if level == "nominal":
        found["fleiss_kappa"] = fleiss_kappa(items, values)
    elif level != "ordinal":
        found["icc"] = _widened(icc(items, raters, values), krippendorff_alpha(items, values, "interval"))
    if len(pair := np.unique(raters)) == 2:
        both = np.full((2, items.max() + 1), np.nan)
        both[np.searchsorted(pair, raters), items] = values
        name, kappa = (
            ("cohen_kappa", cohen_kappa) if level == "nominal" else ("weighted_kappa", weighted_kappa)
        )
        found[name] = kappa(both[0], both[1])
    return {name: each for name, each in found.items() if each.defined}
