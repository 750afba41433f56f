"""Scenario steps for numbers that were measured or recorded badly."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from workbench.sdk import ColumnProfile, Draws, Perturbation

if TYPE_CHECKING:
    import pandas as pd

_NEVER_VARY = "These numbers never vary, so they are left alone"


def _rough(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.10g}"


def _some(examples: list[str]) -> str:
    return ", ".join(examples[:3]) + (", and so on" if len(examples) > 3 else "")


class _NumberStep(Perturbation):
    kinds = ("number",)

    def move(self, numbers: np.ndarray, profile: ColumnProfile, amount: float, draws: Draws) -> np.ndarray:
        raise NotImplementedError

    def apply(self, values: pd.Series, profile: ColumnProfile, amount: float, draws: Draws) -> pd.Series:
        import pandas as pd

        if not amount or not profile.spread:
            return values
        numbers = values.to_numpy(dtype=float, na_value=np.nan)
        moved = self.move(numbers, profile, amount, draws)
        # Only what moved is written back, so that the rest keeps its last digit.
        hit = np.isfinite(numbers) & (moved != numbers)
        changed = values.copy()
        changed.iloc[np.flatnonzero(hit)] = pd.Series(profile.valid(moved[hit])).astype(values.dtype).array
        return changed


def _grid(profile: ColumnProfile, amount: float) -> float:
    """What to round to, or 0 where the column is that coarse already."""
    widest = 2 * amount * profile.spread
    if widest < 1e-12 * max(-profile.minimum, profile.maximum, 1e-200):
        return 0.0
    # Each of 1, 5, 10, 50... divides the next, so a coarser grid moves all that a finer one moves.
    power = 10.0 ** math.floor(math.log10(widest))
    grid = 5 * power if widest >= 5 * power else power
    return grid if profile.decimals is None or grid > 1.5 * 10.0**-profile.decimals else 0.0


class Rounding(_NumberStep):
    name = "rounding"
    title = "Rounded numbers"
    explanation = "Numbers are rounded, as when people answer from memory."
    default = 0.3

    def move(self, numbers: np.ndarray, profile: ColumnProfile, amount: float, draws: Draws) -> np.ndarray:
        if not (grid := _grid(profile, amount)):
            return numbers
        first, last = np.ceil(profile.minimum / grid - 1e-9), np.floor(profile.maximum / grid + 1e-9)
        rounded = np.clip(np.floor(numbers / grid + 0.5), first, last) * grid
        return np.where(np.isclose(rounded, numbers, rtol=1e-14, atol=0), numbers, rounded)

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        examples = [f"{_rough(grid)} in {p.name}" for p in profiles if (grid := _grid(p, amount))]
        return f"To the nearest {_some(examples)}" if examples else "Too fine to change these numbers"


class WrongUnits(_NumberStep):
    name = "wrong-units"
    title = "Wrong units"
    explanation = (
        "Some numbers are given in another unit, such as pounds for kilograms or months for years, "
        "as far as the column’s real range allows."
    )
    maximum = 0.5
    default = 0.02

    def move(self, numbers: np.ndarray, profile: ColumnProfile, amount: float, draws: Draws) -> np.ndarray:
        factors = np.array([2.2, 12, 1000, 1 / 2.2, 1 / 12, 1 / 1000])
        picked = factors[(draws.uniform(1) * len(factors)).astype(int)]
        return np.where(draws.uniform(0) < amount, numbers * picked, numbers)

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"{_rough(amount * 100)} in 100 entries are 2.2 to 1,000 times too high or low"


class _Drift(_NumberStep):
    maximum = 2.0
    default = 0.25
    sign = 1

    def move(self, numbers: np.ndarray, profile: ColumnProfile, amount: float, draws: Draws) -> np.ndarray:
        offset = amount * profile.spread
        if profile.decimals is None:
            return numbers + self.sign * offset
        # A drift of 0.3 in whole numbers moves three cases in ten by 1; plain rounding would move none.
        unit = 10.0**-profile.decimals
        return numbers + self.sign * unit * np.floor(offset / unit + draws.uniform())

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        examples = [f"{_rough(amount * p.spread)} in {p.name}" for p in profiles if p.spread]
        return f"Too {'high' if self.sign > 0 else 'low'} by {_some(examples)}" if examples else _NEVER_VARY


class DriftUp(_Drift):
    name = "drift-up"
    title = "Readings drift up"
    explanation = "Every number reads too high by the same amount, as from a sensor that needs adjusting."


class DriftDown(_Drift):
    name = "drift-down"
    title = "Readings drift down"
    explanation = "Every number reads too low by the same amount, as from a sensor that needs adjusting."
    sign = -1


class Outliers(_NumberStep):
    name = "outliers"
    title = "Extreme values"
    explanation = "Some numbers jump to the lowest or highest value that occurs in the column."
    maximum = 0.5
    default = 0.02

    def move(self, numbers: np.ndarray, profile: ColumnProfile, amount: float, draws: Draws) -> np.ndarray:
        up = (numbers <= profile.minimum) | ((draws.uniform(1) < 0.5) & (numbers < profile.maximum))
        return np.where(draws.uniform(0) < amount, np.where(up, profile.maximum, profile.minimum), numbers)

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        if not (varying := [p for p in profiles if p.spread]):
            return _NEVER_VARY
        example = f"{varying[0].minimum:,.8g} or {varying[0].maximum:,.8g} in {varying[0].name}"
        return f"{_rough(amount * 100)} in 100 entries jump to an extreme, such as {example}"
