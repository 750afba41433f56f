"""A shift that moves the average of a number column."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.sdk import Population, Setting, Shift, StepError

from . import messages
from .case_mix import bad_outcome

_DIRECTIONS = ("higher", "lower", "riskier")


def _numbers(population: Population, column: str) -> np.ndarray:
    return population.cases[column].to_numpy(dtype=float, na_value=np.nan)


def _varies(population: Population, column: str) -> bool:
    numbers = _numbers(population, column)
    numbers = numbers[np.isfinite(numbers)]
    return len(numbers) > 1 and bool(numbers.min() < numbers.max())


def _counts_rows(population: Population, column: str) -> bool:
    """A serial number says nothing of who the cases are."""
    numbers = _numbers(population, column)
    return len(numbers) > 30 and not (numbers % 1).any() and bool((np.diff(np.sort(numbers)) == 1).all())


def _riskier(population: Population, column: str) -> str:
    """The direction in which the bad outcome is commoner. A ratio may be written either way up."""
    labels, numbers = population.labels(population.outcome), population.cases[column].astype(float)
    ranks = numbers[labels != "(blank)"].rank()
    return "lower" if ranks[labels == bad_outcome(population)].mean() < ranks.mean() else "higher"


class _Tilting:
    """Weights of exp(slope × value), cut off at a ceiling so that a long tail cannot take them all."""

    def __init__(self, population: Population, settings: Mapping[str, Any], amount: float) -> None:
        self.sign = -1 if settings["direction"] == "lower" else 1
        numbers = _numbers(population, settings["column"])
        self.known = np.isfinite(numbers) & (population.counts > 0)
        self.numbers = numbers[self.known]
        distinct, places = np.unique(self.numbers, return_inverse=True)
        counts = np.bincount(places, population.counts[self.known])
        shares = counts / counts.sum()
        self.mean = float(shares @ distinct)
        self.spread = math.sqrt(shares @ (distinct - self.mean) ** 2)
        # The weight then rests on at least a twentieth of the cases, and on 30 unless there are under 60.
        self.ceiling = min(20.0, max(2.0, len(self.numbers) / 30))
        # In standard deviations, the favoured end first.
        self.scores, self.shares = self.score(distinct)[:: -self.sign], shares[:: -self.sign]
        # The weight left for each value if all before it are at the ceiling.
        left = 1 - self.ceiling * (self.shares.cumsum() - self.shares)
        self.left = left[left > 1e-12]
        top = len(self.left)
        furthest = np.minimum(self.left, self.ceiling * self.shares[:top]) @ self.scores[:top]
        # The very limit would take an infinite slope.
        self.move = min(amount, 0.99 * float(furthest))

    def score(self, numbers: np.ndarray) -> np.ndarray:
        return self.sign * (numbers - self.mean) / self.spread

    def _growth(self, scores: np.ndarray, slope: float) -> np.ndarray:
        # Measured from the last value that can reach the ceiling, so that no sum overflows or vanishes.
        return np.exp(np.clip(slope * (scores - self.scores[len(self.left) - 1]), -600, 600))

    def _scale(self, growth: np.ndarray) -> float:
        """The factor that gives the cut-off weights a mean of 1."""
        mass, top = growth * self.shares, len(self.left)
        return float((self.left / (mass[:top][::-1].cumsum()[::-1] + mass[top:].sum())).max())

    def _overshoot(self, slope: float) -> float:
        if not slope:
            return -self.move
        growth = self._growth(self.scores, slope)
        weights = np.minimum(growth * self._scale(growth), self.ceiling)
        return float((weights * self.shares) @ self.scores) - self.move

    def weights(self) -> np.ndarray:
        from scipy.optimize import brentq

        weights = np.ones(len(self.known))
        if self.move < 1e-12:
            return weights
        low, high = 0.0, 1.5 * self.move
        while (short := self._overshoot(high) < 0) and high < 1e18:
            low, high = high, 4 * high
        slope = high if short else brentq(self._overshoot, low, high, xtol=1e-300, rtol=1e-10, disp=False)
        scale = self._scale(self._growth(self.scores, slope))
        weights[self.known] = np.minimum(self._growth(self.score(self.numbers), slope) * scale, self.ceiling)
        return weights


class Tilt(Shift):
    name = "tilt"
    title = "A different population"
    explanation = "Cases with higher or lower values in one column count for more, as with older customers."
    settings = (
        Setting(name="column", title="Column", kind="column", kinds=("number",)),
        Setting(name="direction", title="Towards", kind="choice", choices=_DIRECTIONS, default="higher"),
    )
    maximum = 2.0
    default = 0.5

    def complete(self, population: Population, settings: Mapping[str, Any]) -> dict[str, Any]:
        column, direction = settings.get("column"), settings.get("direction") or "higher"
        if direction not in _DIRECTIONS:
            raise StepError(messages.unknown_direction())
        if column is None:
            names = [
                n for n in (*population.groups, *population.inputs) if population.kinds.get(n) == "number"
            ]
            names.sort(key=lambda name: (name not in population.groups, name.casefold() != "age"))
            names = [
                name for name in names if name in population.groups or not _counts_rows(population, name)
            ]
            if (column := next((name for name in names if _varies(population, name)), None)) is None:
                raise StepError(messages.no_varying_numbers())
        elif population.kinds.get(column) != "number":
            raise StepError(messages.wrong_kind_of_column(column, "numbers"))
        elif not _varies(population, column):
            raise StepError(messages.constant_column(column))
        if direction == "riskier":
            direction = _riskier(population, column)
        return {"column": column, "direction": direction}

    def weights(self, population: Population, settings: Mapping[str, Any], amount: float) -> np.ndarray:
        return _Tilting(population, settings, amount).weights()

    def describe(self, population: Population, settings: Mapping[str, Any], amount: float) -> str:
        tilting = _Tilting(population, settings, amount)
        change = tilting.sign * tilting.move * tilting.spread
        # Just enough decimals to show the change.
        decimals = min(max(0, math.ceil(math.log10(3 / abs(change)))), 12) if change else 0
        before, after = (
            f"{round(number, decimals) + 0.0:,.{decimals}f}"
            for number in (tilting.mean, tilting.mean + change)
        )
        verb = "rises" if tilting.sign > 0 else "falls"
        limit = ", as far as these cases allow" if tilting.move < amount else ""
        return f"Average {settings['column']} {verb} from {before} to {after}{limit}"
