"""Which coefficients of agreement, beside Krippendorff's alpha, suit a level of measurement."""

import numpy as np

from workbench.analysis.ratings.agreement import Level, cohen_kappa, fleiss_kappa, weighted_kappa
from workbench.analysis.ratings.intraclass import icc
from workbench.domain.estimate import Estimate


def coefficients(
    items: np.ndarray, raters: np.ndarray, values: np.ndarray, level: Level
) -> dict[str, Estimate]:
    """Those that apply and are defined, by name. The arrays hold one entry per rating."""
    found = {}
    if level == "nominal":
        found["fleiss_kappa"] = fleiss_kappa(items, values)
    elif level != "ordinal":
        found["icc"] = icc(items, raters, values)
    if len(pair := np.unique(raters)) == 2:
        both = np.full((2, items.max() + 1), np.nan)
        both[np.searchsorted(pair, raters), items] = values
        name, kappa = (
            ("cohen_kappa", cohen_kappa) if level == "nominal" else ("weighted_kappa", weighted_kappa)
        )
        found[name] = kappa(both[0], both[1])
    return {name: each for name, each in found.items() if each.defined}
