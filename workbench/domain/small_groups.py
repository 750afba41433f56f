"""Groups of so few people that a name or a figure could single one of them out, and how reports pool them."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from workbench.domain.labels import BLANK, Labels

FEWEST_PEOPLE = 5
POOL, POOL_SET_ASIDE = "(small groups)", "(small groups set aside)"
_MODEST = 30
"""A group with fewer rows settles little by itself. One with more, but few units, is taken to hold sites."""


def too_few(labels: Labels, units: np.ndarray | None) -> np.ndarray:
    """For each code, whether it occurs, with under five people that count. A unit's rows are one person."""
    codes, count = labels.codes, len(labels.names)
    occurs = np.bincount(codes, minlength=count) > 0
    if labels.counted is not None:
        codes, units = codes[labels.counted], None if units is None else units[labels.counted]
    people = rows = np.bincount(codes, minlength=count)
    if units is not None and (modest := (rows < _MODEST)[codes]).any():
        distinct = np.unique(np.c_[codes[modest], units[modest]], axis=0)
        people = np.where(rows < _MODEST, np.bincount(distinct[:, 0], minlength=count), rows)
    return occurs & (people < FEWEST_PEOPLE)


def pooled(
    labels: Labels, units: np.ndarray | None, set_aside: Collection[str]
) -> tuple[np.ndarray, tuple[str, ...]]:
    """The codes and names with the small groups as one. Blanks are no name, and stay apart.

    A pool that is itself too small could be worked out from the total and the other groups, so it takes in
    the next smallest, where that is modest (complementary suppression).
    """
    codes, names, rows, small = labels.codes, labels.names, labels.counts, too_few(labels, units)
    aside = np.array([name in set_aside for name in names])
    named = np.array([name != BLANK for name in names])
    pool = small & named & ~aside
    spare = np.flatnonzero(~small & named & ~aside & (rows > 0) & (rows < _MODEST))
    if len(spare) and too_few(replace(labels, codes=pool[codes].astype(np.intp), names=("", POOL)), units)[1]:
        pool[spare[rows[spare].argmin()]] = True
    new = [
        POOL if pool[code] else POOL_SET_ASIDE if small[code] and aside[code] else name
        for code, name in enumerate(names)
    ]
    kept = sorted(dict.fromkeys(new), key=lambda name: name in (POOL, POOL_SET_ASIDE))
    return np.array([*map(kept.index, new)], np.int32)[codes], tuple(kept)


def stand_in(number: int) -> str:
    """What a reduced copy calls a value that too few people have."""
    return f"(rare value {number})"


def stand_ins(labels: Labels, units: np.ndarray | None) -> dict[str, str]:
    """A number for each small group, where they must stay apart."""
    small = [name for name, few in zip(labels.names, too_few(labels, units), strict=True) if few]
    return {name: stand_in(n) for n, name in enumerate(small, start=1) if name != BLANK}
