"""Pieces that several intervals share."""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr, ndtri

from workbench.domain.estimate import Estimate

ALPHA = 0.05
TAIL = ALPHA / 2
Z = float(ndtri(1 - TAIL))


def generator() -> np.random.Generator:
    """The same draws every time, so that a figure never moves while its data stay the same."""
    return np.random.default_rng(1927)


def wilson(rate: np.ndarray | float, size: np.ndarray | float, z: float = Z) -> tuple[np.ndarray, np.ndarray]:
    """Wilson's score limits. `size` is positive and need not be whole."""
    pull = z * z / size
    centre = (rate + pull / 2) / (1 + pull)
    half = np.sqrt(pull * np.maximum(rate * (1 - rate), 0) + pull * pull / 4) / (1 + pull)
    return np.where(rate <= 0, 0.0, centre - half), np.where(rate >= 1, 1.0, centre + half)


def edge(accepted: Callable[[float], bool], inside: float, outside: float) -> float:
    """The last accepted value on the way from `inside` to `outside`, by bisection."""
    for _ in range(48):
        middle = (inside + outside) / 2
        if accepted(middle):
            inside = middle
        else:
            outside = middle
    return inside


def normal_p(distance: float, error: float) -> float:
    return float(2 * ndtr(-abs(distance) / error)) if error > 0 else 1.0


def bounded(
    value: float,
    low: float | np.ndarray,
    high: float | np.ndarray,
    n: int,
    bounds: tuple[float, float] = (0.0, 1.0),
    p: float | None = None,
) -> Estimate:
    """An estimate cut at the bounds, whose interval holds its value, and holds 0 if `p` says so."""
    value = min(max(float(value), bounds[0]), bounds[1])
    low, high = min(max(float(low), bounds[0]), value), max(min(float(high), bounds[1]), value)
    if p is not None:
        p = min(float(p), 1.0)
        if p >= ALPHA:
            low, high = min(low, 0.0), max(high, 0.0)
    return Estimate(float(value), float(low), float(high), int(n), p)


def dot(first: np.ndarray, second: np.ndarray) -> float:
    """The sum of the products. `@` would wake BLAS's threads, and wait long for them where cores are busy."""
    return float(np.einsum("i,i", first, second, dtype=float))
