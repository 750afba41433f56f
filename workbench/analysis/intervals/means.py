"""Mean losses, their roots, their paired differences and R²."""

from dataclasses import replace
from math import exp, hypot, inf, isfinite, log, log1p, sqrt

import numpy as np
from scipy.special import ndtri

from workbench.analysis import messages
from workbench.analysis.intervals.common import ALPHA, bounded, normal_p, wilson
from workbench.analysis.intervals.effective_sample import effective_size, kish_size, one_group
from workbench.analysis.intervals.sampling_design import PLAIN, Design
from workbench.analysis.intervals.skewed_means import Sample, margins, summarise
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE

UNBOUNDED = (-inf, inf)
SMALLEST_CHANCE = float(np.finfo(float).eps)
# With fewer cases than this, identical values are no reason to think that all others would match.
ENOUGH_ALIKE = 20
# From a tail index of 1, the mean would be infinite.
HEAVIEST_TAIL = 0.95
# In medians. A Pareto tail's scaled steps are exponential, so one in sixty is wider.
_WIDEST_STEP = 6
# The samples that miss the mean square most are those whose tail looks lightest.
_DOUBT = 1.5


def mean(values: np.ndarray, design: Design = PLAIN, *, bounds: tuple[float, float] = UNBOUNDED) -> Estimate:
    """The mean with its interval, allowing for the design's weights and units."""
    return means_by(values, one_group(len(values)), 1, design, bounds=bounds)[0]


def means_by(
    values: np.ndarray,
    codes: np.ndarray,
    count: int,
    design: Design = PLAIN,
    *,
    bounds: tuple[float, float] = UNBOUNDED,
) -> list[Estimate]:
    """The mean with its interval for each of `count` groups."""
    samples, spoilt = finite_samples(values, codes, count, design)
    return mean_estimates(samples, spoilt, bounds)


def finite_samples(
    values: np.ndarray, codes: np.ndarray, count: int, design: Design
) -> tuple[list[Sample], np.ndarray]:
    """Each group's sample, and whether an infinite value spoils it."""
    values = np.asarray(values, float)
    finite = np.isfinite(values)
    spoilt = np.zeros(count, bool)
    if not finite.all():
        spoilt[codes[~finite]] = True
        values = np.where(finite, values, 0)
    return summarise(values, codes, count, design), spoilt


def mean_estimates(samples: list[Sample], spoilt: np.ndarray, bounds: tuple[float, float]) -> list[Estimate]:
    return [
        Estimate.undefined(messages.not_finite(), sample.rows) if bad else _estimate(sample, bounds)
        for sample, bad in zip(samples, spoilt, strict=True)
    ]


def _estimate(sample: Sample, bounds: tuple[float, float], *, tested: bool = False) -> Estimate:
    if sample.size <= 0:
        return Estimate.undefined(messages.no_cases(), sample.rows)
    floor, ceiling = bounds
    value, span = min(max(sample.mean, floor), ceiling), ceiling - floor
    note = NO_MESSAGE
    if sample.error > 0:
        down, up, p = margins(sample)
    elif isfinite(span) or sample.size >= ENOUGH_ALIKE - 1e-6:
        down, up, p = 0.0, 0.0, 2.0 ** (1 - sample.size) if value else 1.0
        note = NO_MESSAGE if isfinite(span) else messages.all_values_alike()
    else:
        return Estimate(value, n=sample.rows, p=1.0 if tested else None, note=messages.too_few_for_interval())
    low, high = value - down, value + up

    if 0 < span < inf:
        # A kind of case this rare could well be missing from the sample, and could lie at either bound.
        unseen = 1 - ALPHA ** (1 / sample.worth)
        low, high = min(low, value - unseen * (value - floor)), max(high, value + unseen * (ceiling - value))
        # But nothing between two bounds varies more than a share does.
        rate, size = (value - floor) / span, sample.size
        if (variance := (sample.error / span) ** 2) > 0:
            # Heavy weights on the extreme cases make a sample worth less than its weights suggest.
            size = min(size, rate * (1 - rate) / variance + 1)
        least, most = (floor + span * float(limit) for limit in wilson(rate, size))
        low, high = max(low, least), min(high, most)
    if not isfinite(high - low):
        return Estimate.undefined(messages.not_finite(), sample.rows)
    return bounded(value, low, high, sample.rows, bounds, p if tested else None).noted(note)


def log_loss(losses: np.ndarray, design: Design = PLAIN) -> Estimate:
    """Of minus the logarithms of the chances given to the true outcomes."""
    found = mean(losses, design, bounds=(0, inf))
    if found.value is None or found.high is None:
        return found
    # An outcome rare enough to be missing from the sample would cost what the other chances say.
    unseen = 1 - ALPHA ** (1 / kish_size(len(losses), design))
    if unseen * -log(SMALLEST_CHANCE) <= found.high - found.value:  # Among so many, even the dearest is lost.
        return found
    otherwise = design.average(-np.log(np.maximum(-np.expm1(-losses), SMALLEST_CHANCE)))
    return replace(found, high=max(found.high, found.value + unseen * (otherwise - found.value)))


def paired_means(first: np.ndarray, second: np.ndarray, design: Design = PLAIN) -> Estimate:
    """The mean of first minus second on the same cases, with its interval and p-value."""
    with np.errstate(invalid="ignore", over="ignore"):
        differences = np.subtract(first, second, dtype=float)
    (sample,), spoilt = finite_samples(differences, one_group(len(first)), 1, design)
    if spoilt[0]:
        return Estimate.undefined(messages.not_finite(), len(first))
    return _estimate(sample, UNBOUNDED, tested=True)


def _unseen_tail(squares: np.ndarray, design: Design, doubt: float = 0.5) -> float:
    """What errors larger than any seen add to the mean, if the tail goes on as Hill's estimate (1975) says.

    A sample of skewed errors usually lacks the few that make up much of the mean square, and no resampling
    can tell. Where errors are bell-shaped this is next to nothing. `doubt` is in standard errors.
    """
    size = effective_size(squares, design)
    squares = squares if design.weights is None else squares[design.weights > 0]
    if len(squares) < 2 or size <= 0:
        return 0.0
    largest = int(sqrt(size) + 1e-6)
    count = min(max(round(len(squares) * largest / size), 1), len(squares) - 1)
    tail = np.sort(np.partition(squares, -count - 1)[-count - 1 :])[::-1]
    if len(tail := tail[tail > 0]) < 2:
        return float(tail.sum()) / size
    # One leap from a few blunders down to the ordinary errors is no long tail.
    steps = -np.diff(np.log(tail))
    steps *= np.arange(1, len(tail))
    # Copies are tied, so steps are summed over as many rows as make one case.
    steps = np.add.reduceat(steps, np.arange(0, len(steps), each := max(count // max(largest, 1), 1))) / each
    hill = float(np.minimum(steps, _WIDEST_STEP * np.median(steps)).mean())
    index = min(hill * (1 + doubt / sqrt(max(largest, 1))), HEAVIEST_TAIL)
    return float(tail.max()) / size * index / (1 - index)


def root_mean(squares: np.ndarray, design: Design = PLAIN) -> Estimate:
    """The root of the mean of `squares`, such as RMSE, with its interval."""
    found = mean(squares, design, bounds=(0.0, inf))
    if found.high is not None and found.high != found.low:
        found = replace(found, high=found.high + _unseen_tail(squares, design, _DOUBT))
    value, low, high = (None if x is None else sqrt(x) for x in (found.value, found.low, found.high))
    return replace(found, value=value, low=low, high=high)


def paired_root_means(
    first_squares: np.ndarray, second_squares: np.ndarray, design: Design = PLAIN
) -> Estimate:
    """The difference of two root mean squares on the same cases."""
    n = len(first_squares)
    if design.total(n) <= 0:
        return Estimate.undefined(messages.no_cases(), n)
    linear, growths, seen = [], [], 0.0
    for squares in (first_squares, second_squares):
        with np.errstate(invalid="ignore", over="ignore"):
            root = sqrt(max(design.average(squares), 0))
        if not isfinite(root):
            return Estimate.undefined(messages.not_finite(), n)
        # The tangent to the root: values per case whose mean is the root itself (the delta method).
        linear.append((np.asarray(squares, float) / root + root) / 2 if root else np.zeros(n))
        growths.append(root and sqrt(root**2 + _unseen_tail(squares, design)) - root)
        seen += root
    found = paired_means(linear[0], linear[1], design)
    if found.value is None or found.low is None or found.high is None or found.low == found.high:
        return found
    # A sample that lacks the largest outcomes flatters whichever model predicts less.
    gaps = linear[0] - linear[1] - found.value
    lean = _unseen_tail(gaps.clip(0), design) - _unseen_tail((-gaps).clip(0), design)
    # It cannot add more to the difference than to the model's own error.
    lean, whole = min(max(lean, -growths[1]), growths[0]), seen + sum(growths)
    down, up = found.value - found.low, found.high - found.value
    wider = hypot(down, min(lean, 0)), hypot(up, max(lean, 0))
    before, after = (down, wider[0]) if found.value > 0 else (up, wider[1])
    p = found.p if after == before else normal_p(float(ndtri(max(found.p or 0, 1e-300) / 2)) * before, after)
    low, high = found.value - wider[0], found.value + wider[1]
    if low < 0 < high:
        p = max(p or 0, ALPHA)
    # Such errors would also add to both means, which brings their roots closer together.
    return bounded(found.value, min(low, low * seen / whole), max(high, high * seen / whole), n, UNBOUNDED, p)


def r_squared(truth: np.ndarray, predicted: np.ndarray, design: Design = PLAIN) -> Estimate:
    """The interval is found for the logarithm of the unexplained share, which is nearly symmetric."""
    n = len(truth)
    if design.total(n) <= 0:
        return Estimate.undefined(messages.no_cases(), n)
    truth = np.asarray(truth, float)
    counted = truth if design.weights is None else truth[design.weights > 0]
    with np.errstate(invalid="ignore", over="ignore"):
        errors, spreads = (truth - predicted) ** 2, (truth - design.average(truth)) ** 2
        error, spread = design.average(errors), design.average(spreads)
    if spread == 0 or counted.min() == counted.max():
        return Estimate.undefined(messages.constant_outcome(), n)
    unexplained = error / spread
    if not (isfinite(spread) and isfinite(unexplained)):
        return Estimate.undefined(messages.not_finite(), n)
    shift = mean(errors / error - spreads / spread if error else errors, design)
    if shift.low is None or shift.high is None:
        return Estimate(1 - unexplained, n=n, note=messages.too_few_for_interval())
    # An extreme outcome that the sample lacks adds to the spread, and to the error unless it is foreseen.
    missed, unseen = (_unseen_tail(squares, design) for squares in (errors, spreads))
    worse = hypot(shift.high, log1p(missed / error) - log1p(missed / spread)) if error else 0.0
    better = hypot(shift.low, log1p(max(unseen - missed, 0) / (spread + missed)))
    low, high = 1 - unexplained * exp(min(worse, 50)), 1 - unexplained * exp(-better)
    return bounded(1 - unexplained, low, high, n, (-inf, 1.0)).noted(shift.note)
