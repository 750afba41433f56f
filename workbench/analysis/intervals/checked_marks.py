"""A share of marks, corrected by those that a person checked at random.

This is PPI++ (Angelopoulos, Duchi and Zrnic, 2023). For a mark that is yes or no, its tuned estimate is the
post-stratified one: the unchecked marks of each kind are taken to be mistaken as often as the checked.
A handful of checks is too few for its normal interval, so the number of mistaken marks is drawn from its
beta-binomial distribution (Jeffreys' prior), and joined to the sampling error by MOVER.
"""

from dataclasses import replace
from math import hypot
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from workbench.analysis import check_messages as messages
from workbench.analysis.intervals import unsure_marks
from workbench.analysis.intervals.common import TAIL, Z, bounded, generator, normal_p, wilson
from workbench.analysis.intervals.effective_sample import effective_size
from workbench.analysis.intervals.sampling_design import Design
from workbench.analysis.intervals.unsure_marks import Hits
from workbench.domain.estimate import Estimate

FEWEST_CHECKS = 10
UNSEEN, DRAWN, PICKED, PICKED_LATER = range(4)
"""How a person came to mark an answer. The last is a pick made after the checks began."""
TRUSTED = -1
CHECKS = np.dtype([("seen", np.int8), ("kind", np.int8), ("doubt", float), ("room", float)])
"""For each answer: how a person came to mark it; the kind of mark that it had before, or TRUSTED where checks
say nothing of it; how likely, at most, marks of that kind are to be mistaken; and how many of the unchecked
ones that makes, among all the cases."""
_DRAWS = 8_000


def most_mistaken(mistaken: int, checked: int) -> float:
    """Jeffreys' upper limit."""
    return (
        1.0 if mistaken == checked else float(betaincinv(mistaken + 0.5, checked - mistaken + 0.5, 1 - TAIL))
    )


class Correction(NamedTuple):
    """How far the checks move a share, and how far it may lie from there."""

    hits: Hits
    """No longer unsure, where the checks tell how such marks fall."""
    shift: float = 0.0
    fall: float = 0.0
    rise: float = 0.0
    """These two are chance errors."""
    below: float = 0.0
    above: float = 0.0
    """These two are bounds, which add to any chance error."""
    checked: int = 0
    """How many random checks it rests on."""


def bounds(hits: Hits, checks: np.ndarray, design: Design) -> tuple[float, float]:
    """How far the share could fall and rise if its marks are mistaken no more often than the checks allow."""
    if design.total(len(checks)) <= 0:
        return 0.0, 0.0
    return design.average(checks["doubt"] * hits.yes), design.average(checks["doubt"] * ~hits.yes)


def _gathered(checks: np.ndarray) -> np.ndarray:
    """A marker's mistakes may all lie in this part of the cases, as in one language."""
    checks = checks.copy()
    for kind in np.unique(checks["kind"][checks["doubt"] > 0]):
        own = (checks["kind"] == kind) & (checks["doubt"] > 0)
        checks["doubt"][own] = np.clip(checks["room"][own] / own.sum(), checks["doubt"][own], 1)
    return checks


def _size(weights: np.ndarray) -> float:
    return float(weights.sum() ** 2 / (weights @ weights))


def correction(hits: Hits, checks: np.ndarray | None, design: Design) -> Correction:
    if checks is None or design.total(len(checks)) <= 0:
        return Correction(hits)
    seen, kinds = checks["seen"], checks["kind"]
    weights = design.weigh(np.ones(len(checks))) / design.total(len(checks))
    drawn = (seen == DRAWN) & (weights > 0)
    if drawn.sum() < FEWEST_CHECKS:
        # A marker may err otherwise in a group or a scenario, so other answers' checks move no figure.
        return Correction(hits, 0, 0, 0, *bounds(hits, _gathered(checks), design))
    random, settled = generator(), np.zeros(len(checks), dtype=bool)
    shift, draws, repeated = 0.0, np.zeros(_DRAWS), 0.0
    for kind in np.unique(kinds[kinds != TRUSTED]):
        sample, rest = drawn & (kinds == kind), (seen == UNSEEN) & (kinds == kind)
        if not (room := weights[rest].sum()) or (not sample.any() and hits.unsure[rest].any()):
            continue
        settled |= rest
        as_marked = weights[rest] @ hits.yes[rest] / room
        size = _size(weights[sample]) if sample.any() else 0.0
        rate = np.average(hits.yes[sample], weights=weights[sample]) if size else as_marked
        shift += room * (rate - as_marked)
        count = max(round(_size(weights[rest])), 1)
        chances = random.beta(rate * size + 0.5, (1 - rate) * size + 0.5, _DRAWS)
        draws += room * (random.binomial(count, chances) / count - rate)
        # A mistake that was picked out after the draw may be one that the checks had allowed for already.
        later = (seen == PICKED_LATER) & (kinds == kind)
        repeated += np.clip(weights[later] @ (rate - hits.yes[later]), -room * rate, room * (1 - rate))
    least, most = np.quantile(draws, [TAIL, 1 - TAIL])
    hits = Hits(hits.yes, hits.unsure & ~settled, hits.blank & ~settled)
    return Correction(
        hits, shift, max(-least, 0), max(most, 0), max(-repeated, 0), max(repeated, 0), int(drawn.sum())
    )


def _noted(found: Estimate, checked: int) -> Estimate:
    return found.noted(messages.corrected_by_checks(checked) if checked else messages.widened_by_checks())


def share(hits: Hits, checks: np.ndarray | None, design: Design) -> Estimate:
    made = correction(hits, checks, design)
    found = unsure_marks.share(made.hits, design)
    if not any(made[1:-1]) or found.value is None or found.low is None or found.high is None:
        return found
    hits = made.hits
    least, most = (np.clip(design.average(each) + made.shift, 0, 1) for each in (hits.fewest, hits.most))
    least, most = max(least - made.below, 0), min(most + made.above, 1)
    size = effective_size(hits.yes, design)
    low = least - hypot(least - wilson(least, size)[0], made.fall)
    high = most + hypot(wilson(most, size)[1] - most, made.rise)
    value = found.value + made.shift / design.average(~hits.blank)
    new = bounded(value, low, high, found.n)
    slack = max(value - least, 0) + made.fall, max(most - value, 0) + made.rise
    return _noted(replace(new, note=found.note, slack=slack), made.checked)


def difference(found: Estimate, first: Correction, second: Correction) -> Estimate:
    """`found` is the paired difference that takes the marks as true."""
    if not any(first[1:-1] + second[1:-1]) or found.value is None or found.low is None or found.high is None:
        return found
    value, (fall, rise) = found.value + first.shift - second.shift, found.slack
    down = hypot(found.value - found.low - fall, first.fall, second.rise) + fall + first.below + second.above
    up = hypot(found.high - found.value - rise, first.rise, second.fall) + rise + first.above + second.below
    p = normal_p(value, (down if value > 0 else up) / Z)
    # Where the checks leave the marks as they were, the exact test must not be outdone by this rough one.
    p = max(p, found.p or 0) if first.shift == second.shift else p
    new = bounded(value, value - down, value + up, found.n, (-1.0, 1.0), p)
    slack = (
        fall + first.below + second.above + hypot(first.fall, second.rise),
        rise + first.above + second.below + hypot(first.rise, second.fall),
    )
    return _noted(replace(new, note=found.note, slack=slack), first.checked + second.checked)
