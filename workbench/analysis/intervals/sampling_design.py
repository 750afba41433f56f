"""How the rows of a sample count: their weights, and which of them belong together."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from workbench.analysis.intervals.common import TAIL, dot
from workbench.analysis.intervals.order_statistics import reaching
from workbench.analysis.intervals.serial_correlation import serial_p, time_blocks
from workbench.domain.cached import cached_property

_Method = Literal["linear", "lower", "higher"]
_MANY, _FEWEST_KEPT, _LARGEST = 50_000, 5_000, 1e300
_HINT = 0.5
"""The cases are known to go together, so it takes little for one figure's values to count as doing so."""


@dataclass(frozen=True, eq=False)
class Design:
    """`weights` are non-negative, on any scale. Rows with one code in `units` are one person or case.

    `times` is each row's place in time, given only where rows that are close in time go together.
    """

    weights: np.ndarray | None = None
    units: np.ndarray | None = None
    times: np.ndarray | None = None
    sampled: bool = False
    """The weights undo the way that rows were drawn, which may have favoured the most telling ones."""

    @property
    def plain(self) -> bool:
        return self.weights is None and self.units is None and self.times is None

    @property
    def if_sampled(self) -> "Design":
        """For choosing a baseline's cut-off, where a scenario alone is no reason to weight the cases."""
        return self if self.sampled else PLAIN

    def take(self, rows: np.ndarray | slice) -> "Design":
        if self.plain or (isinstance(rows, slice) and rows == slice(None)):
            return self
        if not isinstance(rows, np.ndarray):
            return self._of(rows)
        if rows.dtype == bool:
            return self._of(np.flatnonzero(rows))  # Several times as quick as a mask.
        if rows.flags.writeable or len(rows) < _FEWEST_KEPT:
            return self._of(rows)
        if id(rows) not in self._of_groups:
            self._of_groups[id(rows)] = rows, self._of(rows)
        return self._of_groups[id(rows)][1]

    @cached_property
    def _of_groups(self) -> "dict[int, tuple[np.ndarray, Design]]":
        """By rows that were made read-only, as a group's are, which every measure asks for in turn."""
        return {}

    def _of(self, rows: np.ndarray | slice) -> "Design":
        return Design(
            None if self.weights is None else self.weights[rows],
            None if self.units is None else self.units[rows],
            None if self.times is None else self.times[rows],
            self.sampled,
        )

    def blocked(self, values: np.ndarray, groups: np.ndarray | None = None) -> "Design":
        """For the mean of `values` in each group: with blocks of time as the units, if those vary more.

        Each figure has its own blocks, so that one whose values are independent keeps its precision.
        """
        if self.times is None:
            return self
        own = replace(self, times=None)
        if self.total(len(values)) <= 0 or not np.isfinite(values).all():
            return own
        codes = np.zeros(len(values), np.intp) if groups is None else groups.astype(np.intp, copy=False)
        values = values / float(np.abs(values).max() or 1)
        means = np.bincount(codes, self.weigh(values)) / np.bincount(codes, self.weights).clip(1e-300)
        deviations = self.weigh(values - means[codes])
        if serial_p(deviations, self.times) > _HINT:
            return own
        blocks = time_blocks(deviations, self.times)
        wider = _reach(deviations, blocks) > _reach(deviations, self.units)
        return replace(own, units=blocks) if wider else own

    def weigh(self, values: np.ndarray) -> np.ndarray:
        return values if self.weights is None else values * self.weights

    def counted(self, values: np.ndarray) -> np.ndarray:
        """The values of the rows that have some weight."""
        return values if self.weights is None or self.span[0] > 0 else values[self.weights > 0]

    def total(self, rows: int) -> float:
        return float(rows) if self.weights is None else self.sum_of_weights

    @cached_property
    def sum_of_weights(self) -> float:
        return float(np.asarray(self.weights).sum())

    @cached_property
    def sum_of_squares(self) -> float:
        """Of the weights."""
        return dot(np.asarray(self.weights), np.asarray(self.weights))

    @cached_property
    def span(self) -> tuple[float, float]:
        """The least and the greatest weight."""
        if self.weights is None or not len(self.weights):
            return 1.0, 1.0
        return float(self.weights.min()), float(self.weights.max())

    def average(self, values: np.ndarray) -> float:
        """The weighted mean. The total weight must be positive."""
        if self.weights is not None and values.dtype == float and len(values) > _MANY:
            return dot(self.weights, values) / self.sum_of_weights
        if self.weights is None and values.dtype == bool:
            return np.count_nonzero(values) / len(values)
        return float(self.weigh(values).sum(dtype=float)) / self.total(len(values))

    def quantile(self, values: np.ndarray, at: ArrayLike, method: _Method = "linear") -> Any:
        """`method` is for equal weights. With others, it is always one of the values."""
        shares = np.asarray(at, dtype=float)
        weights = self.weights if self.weights is not None and self.weights.any() else None
        many = len(values) > _MANY and values.dtype == float
        if not (many and -_LARGEST < values.min() <= values.max() < _LARGEST):
            return np.quantile(
                values, shares, weights=weights, method=method if weights is None else "inverted_cdf"
            )
        if weights is not None:
            return reaching(values, weights, shares.ravel() * weights.sum()).reshape(shares.shape)[()]
        places = shares * (len(values) - 1)
        lower, higher = reaching(values, None, np.array([np.floor(places), np.ceil(places)]) + 1)
        return {"lower": lower, "higher": higher, "linear": lower + (higher - lower) * (places % 1)}[method]


def _reach(deviations: np.ndarray, units: np.ndarray | None) -> float:
    """In proportion to the half-width of the interval that those units give."""
    totals = deviations if units is None else np.bincount(units, deviations)[np.bincount(units) > 0]
    freedom = max(len(totals) - 1, 1)
    return float(stdtrit(freedom, 1 - TAIL) * np.sqrt(totals @ totals * len(totals) / freedom))


PLAIN = Design()
