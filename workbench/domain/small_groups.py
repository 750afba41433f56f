"""Groups of so few people that a name or a figure could single one of them out, and how reports pool them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd

from workbench.domain.labels import BLANK, Labels

FEWEST_PEOPLE = 5
POOL, POOL_SET_ASIDE = "(small groups)", "(small groups set aside)"
_POOLS = (POOL, POOL_SET_ASIDE)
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
    """The codes and names with the small groups as one. A few blanks are such a group too.

    A pool that is itself too small could be worked out from the total and the other groups, so it takes in
    the next smallest, where that is modest (complementary suppression). Otherwise its people are counted with
    the largest group, whose figures they move least, and the pool is left empty.
    """
    codes, names, rows, small = labels.codes, labels.names, labels.counts, too_few(labels, units)
    aside = np.array([name in set_aside for name in names])
    named = np.array([name != BLANK for name in names])
    pool = small & named & ~aside
    spare = np.flatnonzero(~small & named & ~aside & (rows > 0) & (rows < _MODEST))
    if len(spare) and too_few(replace(labels, codes=pool[codes].astype(np.intp), names=("", POOL)), units)[1]:
        pool[spare[rows[spare].argmin()]] = True
    pool |= small & ~aside  # No other group loses its name for the sake of blanks alone.
    new = [
        POOL if pool[code] else POOL_SET_ASIDE if small[code] and aside[code] else name
        for code, name in enumerate(names)
    ]
    kept = sorted(dict.fromkeys(new), key=lambda name: name in _POOLS)
    codes = np.array([*map(kept.index, new)], np.int32)[codes]
    merged, is_pool = replace(labels, codes=codes, names=tuple(kept)), np.isin(kept, _POOLS)
    few = too_few(merged, units)
    if (host := _largest(merged)) is not None and not few[host]:
        codes = np.where((few & is_pool)[codes], host, codes).astype(np.int32)
    return codes, tuple(kept)


def _largest(labels: Labels) -> int | None:
    sizes = np.where(np.isin(labels.names, _POOLS), 0, labels.counts)
    return int(sizes.argmax()) if sizes.any() else None


def emptied(labels: Labels) -> np.ndarray:
    """For each group, whether it is a pool whose people are counted with the largest group."""
    return np.isin(labels.names, _POOLS) & (labels.counts == 0)


def host_of(labels: Labels) -> int | None:
    """The group that holds the people of an emptied pool."""
    return _largest(labels) if emptied(labels).any() else None


def with_complements(small: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The cells of a two-way table to hide, so that no `small` one follows from the rest and the totals.

    A row or column hides nothing, or else two cells or more with five cases among them.
    """
    hidden, before = small.copy(), -1
    while before != (before := int(hidden.sum())):
        for hides, line in (*zip(hidden, sizes, strict=True), *zip(hidden.T, sizes.T, strict=True)):
            shown = np.flatnonzero(~hides & (line > 0))
            if len(shown) and hides.any() and (hides.sum() < 2 or line[hides].sum() < FEWEST_PEOPLE):
                hides[shown[line[shown].argmin()]] = True
    # Take the hidden cells as links from rows to columns. One that lies on no loop can still be worked out,
    # and it is just then that the resistance between its ends is 1.
    height, links = len(hidden), hidden.astype(float)
    graph = np.block([[np.diag(links.sum(axis=1)), -links], [-links.T, np.diag(links.sum(axis=0))]])
    inverse = np.linalg.pinv(graph, 1e-10, hermitian=True)
    ends = inverse.diagonal()
    resistance = ends[:height, None] + ends[height:] - 2 * inverse[:height, height:]
    return sizes > 0 if (small & (resistance > 1 - 1e-6)).any() else hidden


def people_behind(units: np.ndarray | None, size: int) -> np.ndarray:
    """A number for each row's person. A unit with many rows is taken for a site, whose rows are people."""
    rows = np.arange(size)
    return rows if units is None else np.where(np.bincount(units)[units] < _MODEST, size + units, rows)


def singles_out(chosen: np.ndarray, known: Sequence[np.ndarray], people: np.ndarray) -> bool:
    """Whether a figure on the `chosen` rows would give one on under five people, alone or by subtraction.

    Figures are known for all rows, and for each code in each of `known`. So it would just where, but for a
    few people, the chosen rows are a linear combination of those sets. The search for them is exhaustive.
    """
    known, cells = (np.zeros(len(chosen), np.intp), *known), np.zeros(len(chosen), np.intp)
    for codes in known:
        cells = pd.factorize(cells * (int(codes.max()) + 1) + codes)[0]
    _, first, parts = np.unique(2 * cells + chosen, return_index=True, return_inverse=True)
    pairs = pd.DataFrame({"part": parts, "person": people}).drop_duplicates()
    sizes = np.bincount(pairs.part)

    @cache
    def follows_without(few: frozenset[int]) -> bool:
        left = np.unique(pairs.part[~pairs.person.isin(few)])
        rows = first[left]
        if len(split := np.flatnonzero(np.diff(cells[rows]) == 0)):
            place = split[np.minimum(sizes[left[split]], sizes[left[split + 1]]).argmax()]
            clash = left[[place, place + 1]]
        elif not len(rows) or not len(clash := left[_clash(chosen[rows], [each[rows] for each in known])]):
            return bool(few)
        more = (few.union(pairs.person[pairs.part == each]) for each in clash if sizes[each] < FEWEST_PEOPLE)
        return any(follows_without(each) for each in more if len(each) < FEWEST_PEOPLE)

    return follows_without(frozenset())


def _clash(chosen: np.ndarray, known: Sequence[np.ndarray]) -> np.ndarray:
    """A few rows on which no combination of the known sets fits `chosen`. Empty if one fits them all."""
    from scipy.linalg import qr, solve_triangular

    sets = np.vstack([np.c_[np.unique(codes)] == codes for codes in known]).astype(float)
    triangle, order = qr(sets, mode="r", pivoting=True)
    rank = np.count_nonzero(np.abs(triangle.diagonal()) > 1e-9)
    basis, others = order[:rank], order[rank:]
    # Each other row is made up of rows of the basis, and must be chosen as they make it.
    made_of = solve_triangular(triangle[:rank, :rank], triangle[:rank, rank:])
    unfit, uses = np.flatnonzero(np.abs(chosen[basis] @ made_of - chosen[others]) > 1e-6), abs(made_of) > 1e-9
    if not len(unfit):
        return unfit
    row = unfit[uses[:, unfit].sum(axis=0).argmin()]
    return np.append(basis[uses[:, row]], others[row])


def stand_in(number: int) -> str:
    """What a reduced copy calls a value that too few people have."""
    return f"(rare value {number})"


def stand_ins(labels: Labels, units: np.ndarray | None) -> dict[str, str]:
    """A number for each small group, where they must stay apart."""
    small = [name for name, few in zip(labels.names, too_few(labels, units), strict=True) if few]
    return {name: stand_in(n) for n, name in enumerate(small, start=1) if name != BLANK}
