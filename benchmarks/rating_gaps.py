"""How often the range of a difference between two models' ratings covers the truth, where few cases differ.

python -m benchmarks.rating_gaps [TRIALS]
"""

import sys
from itertools import product

import numpy as np
import pandas as pd

from workbench.analysis.intervals.sampling_design import Design
from workbench.results.ratings.paired_difference import difference

RATES = ((0.01, 0.01), (0.04, 0.0), (0.06, 0.02), (0.12, 0.01), (0.1, 0.1), (0.3, 0.1), (0.6, 0.05))
"""The shares of cases on which only the first model's answer is bad, and only the second's."""


def trials(
    cases: int, rates: tuple[float, float], raters: int, by_group: bool, count: int
) -> dict[str, float]:
    """A rater says yes to 85% of bad answers. By group, half the sample stands for a tenth of the cases."""
    chance, covered, widths = np.random.default_rng(cases), [], []
    design = Design(weights=np.where(np.arange(cases) % 2, 1.0, 9.0) if by_group else None)
    truth = 0.85 * (rates[0] - rates[1])
    for _ in range(count):
        kind = chance.choice(3, cases, p=[*rates, 1 - sum(rates)])
        first, second = (chance.binomial(raters, 0.85 * (kind == own)) / raters for own in (0, 1))
        found = difference(first, second, design, (0.0, 1.0))
        covered.append(not (found.above(truth) or found.below(truth)))
        widths.append((found.high or 0) - (found.low or 0))
    return {"covered": float(np.mean(covered)), "width": float(np.mean(widths))}


if __name__ == "__main__":
    repeats = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000
    grid = list(product((20, 50, 150), RATES, (1, 2), (False, True)))
    index = pd.MultiIndex.from_tuples(grid, names=["cases", "rates", "raters", "by group"])
    table = pd.DataFrame([trials(*each, repeats) for each in grid], index)
    print(table.round(3).to_string(), table.groupby("cases").covered.agg(["mean", "min"]).round(3), sep="\n")
