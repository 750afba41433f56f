"""The coverage of average precision and of its paired difference, on synthetic cases."""

import numpy as np
from scipy.special import expit

from workbench.analysis.intervals.average_precision import average_precision, paired_average_precision
from workbench.analysis.intervals.roc_auc import ranks
from workbench.analysis.intervals.sampling_design import Design

STUDIES = {
    "100 cases": {"size": 100},
    "1,000 cases": {"size": 1_000},
    "rare, 500 cases": {"size": 500, "level": -4.0},
    "sharp": {"size": 200, "spread": 6.0},
    "weighted": {"size": 600, "weighted": True},
    "50 units": {"size": 1_000, "units": 50},
    "10 units": {"size": 1_000, "units": 10},
}


def cases(random, size, level=-1.5, spread=1.5, units=0, weighted=False):
    codes = np.arange(size) % units if units else None
    own = random.normal(size=size)
    odds = level + spread * (0.8 * own + 0.6 * random.normal(size=units)[codes] if units else own)
    design = Design(random.gamma(1, 1, size) if weighted else None, codes)
    return ranks(odds), ranks(odds + random.normal(size=size)), random.random(size) < expit(odds), design


def figures(first, second, positive, design):
    return average_precision(first, positive, design), paired_average_precision(
        first, second, positive, design
    )


def coverage(repeats, **study):
    random = np.random.default_rng(0)
    population = cases(random, **study | {"size": 300_000, "units": 0, "weighted": False})
    truths, held = [each.value for each in figures(*population)], []
    for _ in range(repeats):
        found = zip(figures(*cases(random, **study)), truths, strict=True)
        held.append([each.low <= truth <= each.high for each, truth in found])
    return np.mean(held, axis=0)


if __name__ == "__main__":
    for name, study in STUDIES.items():
        print(f"{name:22}", *(f"{each:.1%}" for each in coverage(1_000, **study)))
