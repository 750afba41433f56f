"""Dirichlet intervals for functions of a two-class table, for one model or the difference of two."""

import numpy as np

from workbench.analysis.intervals.common import TAIL, bounded, generator, normal_p
from workbench.analysis.intervals.effective_sample import class_sizes, divide, effective_size, sums
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.estimate import Estimate

DRAWS = 4000


def estimate(metric: str, actual: np.ndarray, right: list[np.ndarray], design: Design) -> Estimate:
    """`right` says for each of one or two models which cases it got right."""
    n, paired = len(actual), len(right) == 2
    # A table has a row for each class and a column for each pattern of right and wrong answers.
    flags = [hits.view(np.int8) for hits in right]
    pattern, patterns = (flags[0] + 2 * flags[1], 4) if paired else (flags[0], 2)
    table = sums(actual.view(np.int8) * patterns + pattern, design.weights, 2 * patterns).reshape(2, -1)
    value = float(_figure(metric, table))

    totals = table.sum(axis=1)
    within, between = table, totals
    if not design.plain:
        # Each class has its own effective size: weighting a rare class up adds no evidence about it.
        sizes = class_sizes(flags[0] - flags[1] if paired else right[0], actual, design)
        within = table * divide(sizes, totals)[:, None]
        between = totals / totals.sum() * effective_size(actual, design)
    # Drawing the classes and then the cells within each is the same as one Dirichlet over all cells.
    random = generator()
    classes = random.dirichlet(between.round(6) + patterns / 2, DRAWS)
    inner = np.stack([random.dirichlet(row.round(6) + 0.5, DRAWS) for row in within], axis=1)
    draws = np.sort(_figure(metric, classes[:, :, None] * inner))

    place = round(TAIL * DRAWS)
    low, high = draws[place - 1], draws[-place]
    if not paired:
        return bounded(value, low, high, n)
    beyond = np.count_nonzero(draws * np.sign(value) <= 0)
    # Past the last draw, a normal tail says how small p is.
    p = 2 * beyond / DRAWS if beyond else min(normal_p(draws.mean(), draws.std()), 2 / DRAWS)
    return bounded(value, low, high, n, (-1.0, 1.0), p)


def _figure(metric: str, table: np.ndarray) -> np.ndarray:
    if table.shape[-1] == 4:
        both = table.reshape(*table.shape[:-1], 2, 2)
        return _figure(metric, both.sum(axis=-2)) - _figure(metric, both.sum(axis=-1))
    false_alarms, rejections = table[..., 0, 0], table[..., 0, 1]
    misses, hits = table[..., 1, 0], table[..., 1, 1]
    if metric == "precision":
        return divide(hits, hits + false_alarms)
    if metric == "f1":
        return divide(2 * hits, 2 * hits + false_alarms + misses)
    return (divide(hits, hits + misses) + divide(rejections, rejections + false_alarms)) / 2
