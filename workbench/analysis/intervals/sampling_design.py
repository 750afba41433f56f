"""How the rows of a sample count: their weights, and which of them belong together."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, slots=True, eq=False)
class Design:
    """`weights` are non-negative, on any scale. Rows with one code in `units` are one person or case."""

    weights: np.ndarray | None = None
    units: np.ndarray | None = None

    @property
    def plain(self) -> bool:
        return self.weights is None and self.units is None

    def take(self, rows: np.ndarray | slice) -> "Design":
        return Design(
            None if self.weights is None else self.weights[rows],
            None if self.units is None else self.units[rows],
        )

    def weigh(self, values: np.ndarray) -> np.ndarray:
        return values if self.weights is None else values * self.weights

    def total(self, rows: int) -> float:
        return float(rows if self.weights is None else self.weights.sum())

    def average(self, values: np.ndarray) -> float:
        """The weighted mean. The total weight must be positive."""
        return float(self.weigh(values).sum(dtype=float)) / self.total(len(values))


PLAIN = Design()
