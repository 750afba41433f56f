"""The credit review's rows of the coverage tables, and the back-test on samples that keep every default.

Run `python -m benchmarks.coverage_credit` for the latter.
"""

from math import inf

import numpy as np
from scipy.special import ndtr, ndtri

from benchmarks.coverage_worlds import World, holds
from workbench.analysis import back_test, population_stability, threshold_sweep
from workbench.analysis.intervals import means, proportions, roc_auc
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.estimate import Estimate

SCALES = {"usual": np.geomspace(0.005, 0.3, 7), "low-default": np.geomspace(0.0003, 0.03, 10)}


def paired_ks(world: World, prevalence: float, first: float, second: float) -> bool | None:
    positive, *scores = world.scores(prevalence, first, second)
    one, other = (2 * ndtr(ndtri(area) / 2**0.5) - 1 for area in (first, second))
    found = threshold_sweep.paired_ks(*map(roc_auc.ranks, scores), positive, world.design)
    return holds(found, one - other)


def psi(world: World, shift: float) -> bool | None:
    """The reference is another sample of the same design. The truth is that of its own bins."""
    then, now = world.normal(), world.normal() + shift
    bins = population_stability.bins_of(then, world.design)
    count = population_stability.bin_count(bins)
    codes = (population_stability.bin_codes(bins, each) for each in (then, now))
    mixes = (population_stability.mix_of(each, count, world.design) for each in codes)
    first, second = (np.diff(ndtr(np.array([-inf, *bins.edges, inf]) - each)) for each in (0, shift))
    return holds(population_stability.psi_between(*mixes), float((first - second) @ np.log(first / second)))


def loss(world: World, rate: float, tail: float) -> bool | None:
    lost = world.happens(rate) * np.exp(tail * world.normal() - tail**2 / 2)
    return holds(means.mean(lost, world.design, bounds=(0, inf)), rate) if lost.any() else None


def loss_rate(world: World, rate: float, tail: float, lean: float) -> bool | None:
    """Amounts are log-normal, and go with the risk by a correlation of `lean`."""
    size, risk = world.pair(lean)
    found = back_test.loss_rate(risk > -ndtri(rate), np.exp(tail * size), world.design, 0.45)
    return holds(found, 0.45 * ndtr(ndtri(rate) + lean * tail))


def worst_grade(world: World, stated: tuple[float, ...], factors: tuple[float, ...]) -> bool | None:
    """Each grade's risk is its factor times the stated chance. Thin grades are joined, and lose their own."""
    codes, chances = world.pick(np.ones(len(stated))), np.array(stated)
    if len(set(factors)) > 1 and np.bincount(codes, minlength=len(stated)).min() < 30:
        return None
    bad = world.happens((chances * factors)[codes])
    return holds(back_test.worst_ratio(chances[codes], bad, codes, world.design), max(factors))


def observed(bad: np.ndarray, codes: np.ndarray, design: Design) -> list[Estimate]:
    found = back_test.rates_and_sizes(bad, codes, codes.max(initial=0) + 1, design)
    return proportions.share_estimates(*found, np.bincount(codes, minlength=1))


def marked(stated: np.ndarray, bad: np.ndarray, codes: np.ndarray, design: Design) -> np.ndarray:
    used = np.unique(codes)
    codes, found = np.searchsorted(used, codes), np.zeros(len(stated), dtype=bool)
    p = back_test.jeffreys_p(stated[used], *back_test.rates_and_sizes(bad, codes, len(used), design))
    found[used] = back_test.understated(p, np.bincount(codes, bad))
    return found


def grade_fails(world: World, scale: str) -> bool:
    codes = world.pick(np.ones(len(stated := SCALES[scale])))
    return bool(marked(stated, world.happens(stated[codes]), codes, world.design).any())


def out_of_order(world: World, rate: float) -> bool:
    """Every grade has the same rate, which is the most that can be luck."""
    codes = np.unique(world.pick(np.ones(7)), return_inverse=True)[1]
    return bool(back_test.inversions(observed(world.happens(rate), codes, world.design)).any())


def grade_rate(world: World, *rates: float) -> bool | None:
    """Of the first grade. With weights, one in five of the goods is kept, besides."""
    codes = world.pick(np.ones(len(rates)))
    bad, design = world.happens(np.array(rates)[codes]), world.design
    if design.weights is None:
        return holds(observed(bad, codes, design)[0], rates[0])
    kept = bad | (world.random.random(len(bad)) < 0.2)
    design = Design(design.weights * np.where(bad, 1, 5), sampled=True).take(kept)
    return holds(observed(bad[kept], codes[kept], design)[0], rates[0])


CREDIT_INTERVALS = {
    "Difference of KS": (paired_ks, [(0.5, 0.8, 0.7), (0.1, 0.85, 0.75), (0.3, 0.95, 0.6)]),
    "Rate of a grade": (grade_rate, [(0.02, 0.1, 0.3), (0.3, 0.05, 0.1)]),
    "PSI": (psi, [(0,), (0.3,), (0.7,)]),
    "Loss in money": (loss, [(0.05, 0.5), (0.2, 1)]),
    "Loss rate": (loss_rate, [(0.05, 0.5, 0), (0.05, 1, 0.3), (0.2, 1, -0.3)]),
    "Worst grade": (
        worst_grade,
        [*((tuple(each.tolist()), (1,)) for each in SCALES.values()), ((0.1, 0.2), (0.5, 2))],
    ),
}
CREDIT_ALARMS = {
    "Models differ: KS": (lambda *study: paired_ks(*study) is False, [(0.5, 0.7, 0.7), (0.1, 0.85, 0.85)]),
    "A grade understates its risk": (grade_fails, [(scale,) for scale in SCALES]),
    "Grades out of order": (out_of_order, [(0.03,), (0.3,)]),
}


def sampled(scale: str, factor: float, one_in: int, studies: int = 1_000) -> float:
    """How often the second grade of 20,000 accounts is marked, or any where its `factor` is 1."""
    random, stated, found = np.random.default_rng(0), SCALES[scale], []
    real = stated * np.where(np.arange(len(stated)) == 1, factor, 1)
    for _ in range(studies):
        codes = random.integers(len(stated), size=20_000)
        bad = random.random(len(codes)) < real[codes]
        weights = np.where(bad, 1.0, one_in)
        kept = random.random(len(codes)) < 1 / weights
        design = Design(weights[kept], sampled=True) if one_in > 1 else Design()
        each = marked(stated, bad[kept], codes[kept], design)
        found.append(each.any() if factor == 1 else each[1])
    return float(np.mean(found))


if __name__ == "__main__":
    print("Marked, with all the goods, 1 in 5 and 1 in 20")
    for scale, factor in (("usual", 1), ("usual", 1.75), ("low-default", 1), ("low-default", 6)):
        print(
            f"{scale}, {factor} times the stated chance:",
            *(f"{sampled(scale, factor, n):.1%}" for n in (1, 5, 20)),
        )
