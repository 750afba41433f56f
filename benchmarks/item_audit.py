"""How often the range of an item's rank holds its true rank, and how long counting dominance takes."""

import time
from itertools import product

import numpy as np
from scipy import stats

from workbench.analysis.audit import item_statistics
from workbench.analysis.audit.item_statistics import Figures
from workbench.analysis.audit.pareto import dominated_by

STEPS = 4
ITEMS_IN_ALL = 20_000


def trial(random: np.random.Generator, size: int, seeds: int, right_or_wrong: bool) -> np.ndarray:
    """For improvability, variance and suggested weight: the share of ranks covered, and their mean width."""
    steps = np.repeat(np.arange(STEPS, dtype=float), seeds)
    slope, noise = random.uniform(0, 0.25, size), random.uniform(0.01, 0.2, size)
    level = random.uniform(0, 0.25, (size, 1)) + np.outer(slope, steps)
    if right_or_wrong:
        scores, variance = (random.random(level.shape) < level) * 1.0, (level * (1 - level)).mean(axis=1)
    else:
        scores, variance = random.normal(level, noise[:, None]), noise**2
    welfare = Figures.exact(random.uniform(1, 3, size))
    found = [
        item_statistics.slopes(scores, steps),
        item_statistics.variances(np.split(scores, STEPS, axis=1)),
    ]
    truths = [Figures.exact(slope), Figures.exact(variance)]
    for each in (found, truths):
        each.append(item_statistics.suggest(welfare, *each, aversion=1).weights)
    results = []
    for figures, truth in zip(found, truths, strict=True):
        ranks, true = item_statistics.ranks(figures), stats.rankdata(-truth.value)
        results.append(
            (((ranks.low <= true) & (true <= ranks.high)).mean(), (ranks.high - ranks.low).mean() / size)
        )
    return np.array(results)


def main() -> None:
    random = np.random.default_rng(0)
    print("scores, items, seeds: covered (width) for improvability, variance, suggested weight")
    for right_or_wrong, size, seeds in product((False, True), (20, 200, 2_000), (2, 5, 30)):
        found = np.mean(
            [trial(random, size, seeds, right_or_wrong) for _ in range(ITEMS_IN_ALL // size)], axis=0
        )
        kind = "right or wrong" if right_or_wrong else "graded"
        print(f"{kind}, {size}, {seeds}:", *(f"{covered:.1%} ({width:.0%})" for covered, width in found))
    for size, axes in ((20_000, 2), (20_000, 3), (20_000, 10), (20_000, 50), (200_000, 3)):
        values, start = random.normal(size=(size, axes)), time.process_time()
        dominated_by(values)
        print(f"{size:,} items on {axes} axes: {time.process_time() - start:.2f} s of processor time")


if __name__ == "__main__":
    main()
