"""The coverage of O:E and of the calibration intercept and slope, on synthetic cases."""

import numpy as np
from scipy.special import expit

from workbench.analysis.calibration.weak_calibration import intercept, observed_expected, slope
from workbench.analysis.intervals.sampling_design import Design

METHODS = (observed_expected, intercept, slope)
STUDIES = {
    "200 cases": {"size": 200},
    "rare, 500 cases": {"size": 500, "level": -4.5},
    "sharp": {"size": 300, "spread": 5.0},
    "too low and extreme": {"size": 1_000, "level": -3.0, "stated": (0.5, 2.0)},
    "weighted": {"size": 600, "weighted": True},
    "100 units": {"size": 1_000, "units": 100},
    "10 units": {"size": 1_000, "units": 10},
}


def cases(random, size, level=-1.0, spread=1.2, stated=(0.0, 1.0), units=0, weighted=False):
    odds, codes = random.normal(level, spread, size), np.arange(size) % units if units else None
    shared = random.normal(0, 0.8, units)[codes] if units else 0
    design = Design(random.gamma(1, 1, size) if weighted else None, codes)
    return expit(stated[0] + stated[1] * odds), random.random(size) < expit(odds + shared), design


def coverage(repeats, **study):
    random = np.random.default_rng(0)
    chance, happened, _ = cases(random, **study | {"size": 300_000, "units": 300_000 * ("units" in study)})
    truths, held = [method(chance, happened).value for method in METHODS], []
    for _ in range(repeats):
        drawn = cases(random, **study)
        found = zip((method(*drawn) for method in METHODS), truths, strict=True)
        held.append([each.low <= truth <= each.high if each.defined else np.nan for each, truth in found])
    return np.nanmean(held, axis=0)


if __name__ == "__main__":
    for name, study in STUDIES.items():
        print(f"{name:22}", *(f"{each:.1%}" for each in coverage(2_000, **study)))
