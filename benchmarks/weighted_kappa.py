"""The coverage of quadratic weighted kappa and of its paired difference, on synthetic cases."""

import numpy as np

from workbench.analysis.intervals.sampling_design import Design
from workbench.analysis.intervals.weighted_kappa import paired_weighted_kappa, weighted_kappa

STUDIES = {
    "50 cases": {"size": 50},
    "300 cases": {"size": 300},
    "a rare top level": {"size": 200, "cuts": (0.5, 1.3, 2.0)},
    "rare far misses": {"size": 150, "noise": 0.1, "wild": 0.02},
    "weighted": {"size": 400, "weighted": True},
    "100 units": {"size": 800, "units": 100},
    "10 units": {"size": 800, "units": 10},
}


def cases(random, size, cuts=(-1.2, -0.4, 0.4, 1.2), noise=0.6, wild=0.0, units=0, weighted=False):
    """The true levels, two models' answers, and the design."""
    codes = np.arange(size) % units if units else None

    def draw():
        own = random.normal(size=size)
        return (own + random.normal(size=units)[codes]) / np.sqrt(2) if units else own

    def answers(spread):
        said = np.digitize(severity + spread * draw(), cuts)
        return np.where(random.random(size) < wild, random.integers(0, len(cuts) + 1, size), said)

    severity = draw()
    design = Design(random.gamma(1, 1, size) if weighted else None, codes)
    return np.digitize(severity, cuts), answers(noise), answers(1.3 * noise), design


def figures(truth, first, second, design):
    return weighted_kappa(truth, first, design), paired_weighted_kappa(truth, first, second, design)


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
