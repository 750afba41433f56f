"""Scenario steps that put another value in an entry's place."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.sdk import ColumnProfile, Draws, Perturbation

if TYPE_CHECKING:
    import pandas as pd


def _in_100(amount: float) -> str:
    return f"{float(f'{amount * 100:.2g}'):g} in 100"


def _shown(value: object) -> str:
    return f"{value:,.8g}" if isinstance(value, float) else f"“{value}”"


def _put(values: pd.Series, hit: np.ndarray, choices: Any, picked: np.ndarray | None = None) -> pd.Series:
    """`choices[picked]` where `hit`, in the column's own type. Without `picked`, the first choice."""
    import pandas as pd

    if not hit.any():
        return values
    pool = pd.concat([values, pd.Series(choices).astype(values.dtype)], ignore_index=True)
    places = np.arange(len(values))
    places[hit] = len(values) + (0 if picked is None else picked)
    return pd.Series(pool.array.take(places), index=values.index, name=values.name, dtype=values.dtype)


def _unseen(profile: ColumnProfile) -> object:
    """None where there can be no new value, as in a column of true and false."""
    known: tuple[Any, ...] = profile.categories
    if all(isinstance(value, bool | np.bool_) for value in known):
        return None
    if all(isinstance(value, int | float | np.number) for value in known):
        # A word among number codes would test the file's format, not the model. 99 fits the smallest type.
        taken = set(known)
        return next(code for code in itertools.count(99) if code not in taken)
    if not any(isinstance(value, str) for value in known):
        return None
    words = {str(value).strip().casefold() for value in known}
    return next(w for n in itertools.count(1) if (w := f"unlisted {n}" if n > 1 else "unlisted") not in words)


class UnseenCategory(Perturbation):
    name = "unseen-category"
    title = "A new category appears"
    explanation = "Some choices are replaced by one that is not in the column, such as a new product."
    kinds = ("category",)
    maximum = 1.0
    default = 0.1
    new_categories = True

    def apply(self, values: pd.Series, profile: ColumnProfile, amount: float, draws: Draws) -> pd.Series:
        import pandas as pd

        new: Any = _unseen(profile)
        if not amount or new is None:
            return values
        if isinstance(values.dtype, pd.CategoricalDtype):
            if new not in values.cat.categories:
                values = values.cat.add_categories([new])
        elif values.dtype.kind in "iu" and new > np.iinfo(values.dtype.type).max:
            return values
        return _put(values, (draws.uniform() < amount) & values.notna().to_numpy(), [new])

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        if not (new := [value for value in map(_unseen, profiles) if value is not None]):
            return "These columns allow no new value, so they are left alone"
        return f"{_in_100(amount)} entries get a new value, such as {_shown(new[0])}"


def _resting(profile: ColumnProfile) -> object:
    if profile.kind == "number":
        return float(profile.valid(np.zeros(1))[0])
    return profile.categories[int(np.argmax(profile.shares))] if profile.categories else None


class StuckColumn(Perturbation):
    name = "stuck-column"
    title = "Stuck column"
    explanation = (
        "A column keeps giving one value, as from a dead sensor or a form’s default: "
        "the valid number nearest to zero, or the most common choice."
    )
    kinds = ("number", "category")
    default = 0.2

    def apply(self, values: pd.Series, profile: ColumnProfile, amount: float, draws: Draws) -> pd.Series:
        if (value := _resting(profile)) is None:
            return values
        return _put(values, (draws.uniform() < amount) & values.notna().to_numpy(), [value])

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        examples = [f"{_shown(value)} in {p.name}" for p in profiles if (value := _resting(p)) is not None]
        if not examples:
            return "These columns are empty, so they are left alone"
        rest = ", and so on" if len(examples) > 2 else ""
        return f"{_in_100(amount)} entries are stuck at {', '.join(examples[:2])}{rest}"


def _other_numbers(numbers: np.ndarray, profile: ColumnProfile, luck: np.ndarray) -> np.ndarray:
    low, high = profile.minimum, profile.maximum
    if profile.decimals is None:
        others = low + luck * (high - low)
    else:
        unit = 10.0**-profile.decimals
        place = np.floor(luck * round((high - low) / unit))
        others = low + unit * (place + (place >= np.round((numbers - low) / unit)))
    # The ends trade places, so a column of two values, however coded, gets nothing in between.
    return profile.valid(np.select([numbers <= low, numbers >= high], [high, low], others))


class SwapValue(Perturbation):
    name = "swap-value"
    title = "Same case, another group"
    explanation = (
        "A case gets another value of a sensitive column, such as sex or age, "
        "to show whether that alone changes the answer."
    )
    kinds = ("category", "number")
    default = 1.0

    def apply(self, values: pd.Series, profile: ColumnProfile, amount: float, draws: Draws) -> pd.Series:
        import pandas as pd

        if not profile.spread and len(profile.categories) < 2:
            return values
        hit, luck = draws.uniform(0) < amount, draws.uniform(1)
        if profile.kind == "number":
            numbers = values.to_numpy(dtype=float, na_value=np.nan)
            hit &= np.isfinite(numbers)
            return _put(values, hit, _other_numbers(numbers[hit], profile, luck[hit]), np.arange(hit.sum()))
        categories = pd.Index(profile.categories, dtype=object)
        codes, distinct = pd.factorize(values)
        own = np.append(categories.get_indexer(distinct.astype(object)), -1)[codes]
        hit &= own >= 0
        # Every other value is equally likely, so that small groups are tried as often as large ones.
        picked = (luck[hit] * (len(categories) - 1)).astype(int)
        return _put(values, hit, categories, picked + (picked >= own[hit]))

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        who = "every case" if amount >= 1 else f"{_in_100(amount)} cases"
        # Reports print this, so a value that few cases have is not named.
        if len(profiles) == 1 and len(pair := profiles[0].categories) == 2 and min(profiles[0].shares) >= 0.1:
            return f"{_shown(pair[0])} and {_shown(pair[1])} are swapped in {who}"
        names = ", ".join(p.name for p in profiles) if len(profiles) <= 3 else f"{len(profiles)} columns"
        return f"Another value of {names} in {who}"
