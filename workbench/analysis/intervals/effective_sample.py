"""How many independent cases a weighted or clustered sample is worth."""

from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

from workbench.analysis.intervals.common import TAIL, Z, dot
from workbench.analysis.intervals.sampling_design import Design

# Rows of a unit are taken to move together until the data show otherwise. This is that belief's
# strength, in units: it decides the matter when only one or two errors have been seen. It must fade
# beyond a few errors, or a handful of large sites would never be worth more than a few dozen cases.
PRIOR_UNITS = 0.5
FADING_ERRORS = 5
FEW_GROUPS = 8
"""Up to this many, it is quicker to take the groups one by one than to add up by code."""
_MANY = 5_000


def divide(top: np.ndarray, bottom: np.ndarray) -> np.ndarray:
    """The quotient, and 0 where there is nothing to divide by."""
    return np.divide(top, bottom, out=np.zeros(np.broadcast(top, bottom).shape), where=bottom > 0)


def sums(codes: np.ndarray, values: np.ndarray | None, count: int = 0) -> np.ndarray:
    """The total of the values for each code, or the count of each code where there are no values."""
    if values is None and codes.itemsize == 1 and len(codes) > _MANY and codes.min() >= 0:
        count = max(count, int(codes.max()) + 1)
        if count <= 2 * FEW_GROUPS:  # Comparing bytes is thirty times as quick as counting by code.
            return np.array([np.count_nonzero(codes.view(np.int8) == k) for k in range(count)], float)
    return np.bincount(codes, values, count).astype(float, copy=False)


def compact(codes: np.ndarray) -> np.ndarray:
    """Codes in the same order, small enough that a bincount costs about as much as the rows do."""
    if len(codes) == 0 or (most := int(codes.max())) < 2 * len(codes) + 1024:
        return codes
    if most < 32 * len(codes) + 1024:
        held = np.zeros(most + 1, dtype=bool)
        held[places := codes.astype(np.intp)] = True
        return np.cumsum(held, dtype=np.int32).take(places).astype(np.intp) - 1
    return np.unique(codes, return_inverse=True)[1]


@dataclass(frozen=True, slots=True)
class Cells:
    """The independent pieces of each group: its rows, gathered by unit. Some cells may be empty."""

    of_row: np.ndarray | None
    group: np.ndarray
    weight: np.ndarray
    count: int

    def gather(self, values: np.ndarray) -> np.ndarray:
        return values if self.of_row is None else sums(self.of_row, values, len(self.group))

    def by_group(self, values: np.ndarray) -> np.ndarray:
        return np.array([values.sum()], float) if self.count == 1 else sums(self.group, values, self.count)

    def sizes(self) -> np.ndarray:
        """Kish's effective number of units in each group."""
        return divide(self.by_group(self.weight) ** 2, self.by_group(self.weight**2))


def cells(codes: np.ndarray, count: int, design: Design) -> Cells:
    if design.units is None or len(codes) == 0:
        return Cells(
            None,
            codes,
            np.ones(len(codes)) if design.weights is None else np.asarray(design.weights, float),
            count,
        )
    of_row = compact(design.units).astype(np.intp)
    group = np.zeros(of_row.max() + 1, np.intp)
    if count > 1:
        group[of_row] = codes
        # Most units lie in one group. Only the rows of those that do not need further cells.
        strays = np.flatnonzero(group[of_row] != codes)
        if len(strays):
            extra = compact(of_row[strays] * count + codes[strays]) + len(group)
            of_row[strays] = extra
            group = np.concatenate([group, np.zeros(extra.max() + 1 - len(group), np.intp)])
            group[extra] = codes[strays]
    return Cells(of_row, group, sums(of_row, design.weights, len(group)), count)


def one_group(rows: int) -> np.ndarray:
    return np.broadcast_to(np.intp(0), rows) if rows > _MANY else np.zeros(rows, np.intp)


def rows_by_group(codes: np.ndarray, count: int) -> list[np.ndarray]:
    """The places of each group's rows, in order."""
    if count <= FEW_GROUPS:
        return [np.flatnonzero(codes == code) for code in range(count)]
    # Small integers get NumPy's radix sort.
    order = np.argsort(codes.astype(np.int16 if count < 2**15 else np.int32), kind="stable")
    return np.split(order, np.bincount(codes, minlength=count).cumsum()[:-1])


def _of_numbers(values: np.ndarray, codes: np.ndarray, count: int, design: Design) -> tuple[np.ndarray, ...]:
    """For each group: its weight, Kish's numbers of rows and of units, the weighted sums of the deviations'
    squares and fourth powers, and the sum of the squares of the units' weighted deviations."""
    if design.units is None and design.weights is not None and count <= 2:
        parts = [slice(None)] if count == 1 else rows_by_group(codes, count)
        return tuple(np.array([_of_one_group(values[rows], design.take(rows)) for rows in parts]).T)

    def by_group(each: np.ndarray) -> np.ndarray:
        return each.sum(keepdims=True) if count == 1 else sums(codes, each, count)

    weights = np.ones(len(codes)) if design.weights is None else np.asarray(design.weights, float)
    total = by_group(weights)
    row_count, means = (
        divide(total**2, by_group(weights * weights)),
        divide(by_group(weights * values), total),
    )
    deviation = values - (means[0] if count == 1 else means[codes])
    weighted = weights * deviation
    squares = weighted * deviation
    if design.units is None:
        unit_count, between = row_count, by_group(weighted * weighted)
    else:
        units = cells(codes, count, design)
        unit_count, between = units.sizes(), units.by_group(units.gather(weighted) ** 2)
    return total, row_count, unit_count, by_group(squares), by_group(squares * deviation * deviation), between


def _of_one_group(values: np.ndarray, design: Design) -> tuple[float, ...]:
    """The same for rows with weights alone, in two arrays that are used again and again."""
    weights, total, squared = np.asarray(design.weights), design.sum_of_weights, design.sum_of_squares
    if not squared:
        return (0.0,) * 6
    deviation = np.subtract(values, dot(weights, values) / total, dtype=float)
    weighted = weights * deviation
    between, size = dot(weighted, weighted), total * total / squared
    weighted *= deviation
    deviation *= deviation
    return total, size, size, weighted.sum(), dot(weighted, deviation), between


def has_weights_alone(design: Design) -> bool:
    return design.weights is not None and design.units is None and design.times is None


def _by_side(flags: np.ndarray, design: Design) -> np.ndarray:
    """For no and for yes: the sums of the weights and of their squares."""

    def sums_of(side: bool) -> np.ndarray:
        weights = np.asarray(design.weights).compress(flags if side else ~flags)
        return np.array([weights.sum(), dot(weights, weights)])

    rarer = bool(2 * np.count_nonzero(flags) < len(flags))
    whole, own = np.array([design.sum_of_weights, design.sum_of_squares]), sums_of(rarer)
    # The other side's are what is left, unless that is so little that rounding would show.
    rest = whole - own if (own < 0.99 * whole).all() else sums_of(not rarer)
    return np.array([rest, own] if rarer else [own, rest])


def weighted_flags(
    flags: np.ndarray, codes: np.ndarray, count: int, design: Design
) -> tuple[np.ndarray, np.ndarray]:
    """Each group's share of yes and its effective size, with weights alone, from two small tables."""
    weights = np.asarray(design.weights, float)
    if count == 1:
        plain, squared = _by_side(flags, design).T[:, :, None]
    else:
        keys = 2 * codes.astype(np.intp, copy=False) + flags
        plain, squared = (sums(keys, each, 2 * count).reshape(-1, 2).T for each in (weights, weights**2))
    total = plain.sum(axis=0)
    squares, size = divide(plain[::-1], total) ** 2, divide(total**2, squared.sum(axis=0))
    moments = (plain * squares).sum(0), (plain * squares**2).sum(0), (squared * squares).sum(0)
    return divide(plain[1], total), _sizes((total, size, size, *moments), design)


def effective_sizes(values: np.ndarray, codes: np.ndarray, count: int, design: Design) -> np.ndarray:
    """For each group, the number of plain cases that would give its mean of `values` the same variance.

    Exact copies are worth one case. Only with sampling weights can it pass Kish's effective number of rows.
    """
    design = design.blocked(values, codes)
    if design.plain:
        return sums(codes, None, count)
    if values.dtype == bool and has_weights_alone(design):
        return weighted_flags(values, codes, count, design)[1]
    return _sizes(_of_numbers(values, codes, count, design), design)


def _sizes(moments: tuple[np.ndarray, ...], design: Design) -> np.ndarray:
    total, row_count, unit_count, second, fourth, between = moments
    spread, variance = divide(second, total), divide(between, total**2)
    # The typical square of a deviation that matters: about 1 for a rare error, 1/4 for an even share.
    typical = divide(fourth, spread * total)
    errors = divide(spread * row_count, typical)
    prior = divide(PRIOR_UNITS * typical, unit_count) / (1 + (errors / FADING_ERRORS) ** 2)
    measured = divide(spread + prior, variance + divide(prior, unit_count))
    measured = np.minimum(np.where(spread > 1e-20, measured, unit_count), row_count)
    if design.sampled:
        # Keeping every rare event beats a plain sample of Kish's size. One more error, unseen among the
        # heavy rows, is allowed for.
        unseen = divide(typical, unit_count**2)
        measured = np.maximum(measured, divide(spread, (variance + unseen) * (spread > 1e-20)))

    # Few units tell little about their own variance (Korn and Graubard), but are never worth less
    # than one case each on that account.
    freedom = np.maximum(unit_count - 1, 1e-1)
    doubt = (Z / stdtrit(freedom, 1 - TAIL)) ** 2 * freedom / (freedom + 1)
    return np.maximum(measured * doubt, np.minimum(measured, unit_count))


def kish_size(rows: int, design: Design) -> float:
    """Kish's effective number of units."""
    if design.units is not None:
        return float(cells(one_group(rows), 1, design).sizes()[0])
    return float(rows) if design.weights is None else design.sum_of_weights**2 / (design.sum_of_squares or 1)


def effective_size(values: np.ndarray, design: Design) -> float:
    """How many independent, equally weighted cases these are worth."""
    if design.plain:
        return float(len(values))
    return float(effective_sizes(values, one_group(len(values)), 1, design)[0])


def unit_totals(values: np.ndarray, design: Design) -> np.ndarray:
    """The weighted sum of `values` in each unit, with zeros for some codes that no row has."""
    weighted = design.weigh(values)
    return weighted if design.units is None else sums(compact(design.units), weighted)


def class_sizes(values: np.ndarray, positive: np.ndarray, design: Design) -> np.ndarray:
    """Effective numbers of negative and positive cases, for a figure that adds the two classes' means."""
    design = design.blocked(values, positive)
    if design.plain:
        return np.array([len(positive) - (count := np.count_nonzero(positive)), count], float)
    if design.units is None:
        return effective_sizes(values, positive, 2, design)
    codes = positive.astype(np.intp)
    sizes = effective_sizes(values, codes, 2, design)
    total = sums(codes, design.weights, 2)
    means = divide(sums(codes, design.weigh(values), 2), total)
    influence = (values - means[codes]) * divide(np.ones(2), total)[codes]
    first, second = unit_totals(influence * positive, design), unit_totals(influence * ~positive, design)
    apart, shared = first @ first + second @ second, 2 * (first @ second)
    # A unit that is hard in both classes makes their errors add up.
    return sizes * apart / (apart + shared) if shared > 0 and apart > 1e-24 else sizes
