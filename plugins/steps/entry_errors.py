"""Scenario steps for the slips made when a form is filled in."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from workbench.sdk import ColumnProfile, Draws, Perturbation

if TYPE_CHECKING:
    import pandas as pd


def _rough(number: float) -> str:
    return f"{float(f'{number:.2g}'):,.10g}"


class ImpreciseNumbers(Perturbation):
    name = "imprecise-numbers"
    title = "Imprecise numbers"
    explanation = "Each number is moved up or down at random, and stays within the column's real range."
    kinds = ("number",)
    default = 0.5

    def apply(self, values: pd.Series, profile: ColumnProfile, amount: float, draws: Draws) -> pd.Series:
        import pandas as pd

        numbers = values.to_numpy(dtype=float, na_value=np.nan)
        moved = profile.valid(numbers + amount * profile.spread * draws.normal())
        return pd.Series(moved, index=values.index).astype(values.dtype)

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        examples = [f"{_rough(amount * p.spread)} in {p.name}" for p in profiles if p.spread][:3]
        if not examples:
            return "These numbers never vary, so they are left alone"
        rest = f" ({amount:.0%} of each column’s spread)"
        return f"Typically off by {', '.join(examples)}{rest}"


class WrongCategory(Perturbation):
    name = "wrong-category"
    title = "Wrong category picked"
    explanation = "A choice is replaced by another that occurs in the column, common ones more often."
    kinds = ("category",)
    maximum = 0.5
    default = 0.05

    def apply(self, values: pd.Series, profile: ColumnProfile, amount: float, draws: Draws) -> pd.Series:
        import pandas as pd

        if len(profile.categories) < 2:
            return values
        categories = pd.Index(profile.categories, dtype=object)
        current = categories.get_indexer(values.astype(object))
        hit = (draws.uniform(0) < amount) & (current >= 0)
        shares = np.asarray(profile.shares)
        ends, own = shares.cumsum(), current[hit]
        # Draw among the other categories by stepping over the case's own stretch of the shares.
        point = draws.uniform(1)[hit] * (ends[-1] - shares[own])
        point += np.where(point >= ends[own] - shares[own], shares[own], 0)
        picked = np.minimum(np.searchsorted(ends, point, side="right"), len(shares) - 1)
        changed = values.copy()
        changed.iloc[np.flatnonzero(hit)] = pd.Series(categories[picked]).astype(values.dtype).array
        return changed

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"{_rough(amount * 100)} in 100 entries are wrong"


class BlankFields(Perturbation):
    name = "blank-fields"
    title = "Fields left blank"
    explanation = "Entries are emptied at random. A case that a model then cannot answer counts against it."
    kinds = ("number", "category", "date")
    maximum = 0.5
    default = 0.1

    def apply(self, values: pd.Series, profile: ColumnProfile, amount: float, draws: Draws) -> pd.Series:
        if amount and values.dtype == bool:
            values = values.astype("boolean")
        return values.mask(draws.uniform() < amount)

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"{_rough(amount * 100)} in 100 entries are blank"
