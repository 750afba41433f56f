"""The coverage of weighted figures, on a synthetic portfolio whose defaults are oversampled."""

import numpy as np
from scipy.special import expit

from workbench.analysis.calibration.weak_calibration import observed_expected, slope
from workbench.analysis.intervals import confusion_metrics, means, proportions, roc_auc
from workbench.analysis.intervals.sampling_design import PLAIN, Design

STUDIES = {
    "1 good in 3": {"size": 1_500, "one_in": 3},
    "1 good in 20": {"size": 4_000, "one_in": 20},
    "1 good in 5, 150 units": {"size": 3_000, "one_in": 5, "units": 150},
    "1 in 10 of a branch": {"size": 1_500, "one_in": 10, "by_outcome": False},
}


def portfolio(random, size, units=0):
    odds, codes = random.normal(-3, 1.2, size), np.arange(size) % units if units else None
    shared = random.normal(0, 0.6, units)[codes] if units else 0
    return expit(odds), random.random(size) < expit(odds + shared), codes


def figures(chance, bad, design):
    said = chance > 0.1
    return {
        "accuracy": proportions.share(said == bad, design),
        "precision": proportions.share(bad[said], design.take(said)),
        "f1": confusion_metrics.from_counts("f1", bad.astype(int), said.astype(int), design, positive=1),
        "auc": roc_auc.auc(roc_auc.ranks(chance), bad, design),
        "brier": means.mean((chance - bad) ** 2, design, bounds=(0, 1)),
        "observed_expected": observed_expected(chance, bad, design),
        "calibration_slope": slope(chance, bad, design),
    }


def coverage(repeats, size, one_in, units=0, by_outcome=True, whole=1_000_000):
    random = np.random.default_rng(0)
    truths, held = figures(*portfolio(random, whole, whole * bool(units))[:2], PLAIN), []
    for _ in range(repeats):
        chance, bad, codes = portfolio(random, size, units)
        all_kept = bad if by_outcome else random.random(size) < 0.3
        kept = all_kept | (random.random(size) < 1 / one_in)
        design = Design(np.where(all_kept, 1.0, one_in), codes, sampled=True)
        found = figures(chance[kept], bad[kept], design.take(kept))
        held.append(
            [each.defined and each.low <= truths[name].value <= each.high for name, each in found.items()]
        )
    return dict(zip(truths, np.mean(held, axis=0), strict=True))


if __name__ == "__main__":
    for title, study in STUDIES.items():
        print(f"{title:24}", *(f"{name} {each:.1%}" for name, each in coverage(1_000, **study).items()))
