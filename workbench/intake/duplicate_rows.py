"""Rows that are not independent of each other, and folds that keep them together."""

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases, as_floats
from workbench.domain.frames import assigned
from workbench.domain.setup import Setup
from workbench.intake.reading.grid import in_parallel
from workbench.intake.row_codes import any_equal, column_codes, combined, first_rows
from workbench.sdk import Draws

# More rows than this with equal inputs may be a common profile rather than copies of one case.
_MOST_COPIES = 10
_BLOCK, _STRIDE = 32_768, np.uint64(1_000_003)


def _mix_into(hashes: np.ndarray, numbers: np.ndarray) -> None:
    """As pandas hashes numbers, but a block at a time, which stays in the processor's cache."""

    def mix(starts: range) -> None:
        for start in starts:
            block = numbers[start : start + _BLOCK] + 0.0
            block[~np.isfinite(block)] = np.nan
            own = hashes[start : start + _BLOCK]
            own *= _STRIDE
            own += pd.util.hash_array(block)

    starts = range(0, len(numbers), _BLOCK)
    in_parallel(mix, [each for each in (starts[0::2], starts[1::2]) if each])


def row_hashes(frame: pd.DataFrame, columns: Sequence[str]) -> np.ndarray:
    """Equal for rows with equal values, also between tables that store them differently."""
    hashes = np.zeros(len(frame), dtype=np.uint64)
    for name in columns:
        values = frame[name]
        if pd.api.types.is_numeric_dtype(values):
            _mix_into(
                hashes, values.to_numpy() if values.dtype in ("float64", "int64") else as_floats(values)
            )
        else:
            hashes *= _STRIDE
            hashes += pd.util.hash_pandas_object(values.astype("category"), index=False).to_numpy()
    return hashes


@lru_cache(maxsize=500_000)
def _digest(path: str, changed_ns: int) -> str:
    return hashlib.blake2b(Path(path).read_bytes(), digest_size=12).hexdigest()


def by_content(frame: pd.DataFrame, setup: Setup) -> pd.DataFrame:
    """With each image's path replaced by a hash of its file, since a copy has another path."""

    def content(path: object) -> object:
        try:
            return _digest(str(path), Path(str(path)).stat().st_mtime_ns)
        except (OSError, ValueError):
            return path

    images = [c.name for c in setup.columns if c.kind == "image" and c.name in frame.columns]
    return (
        assigned(frame, {name: frame[name].astype(object).map(content) for name in images})
        if images
        else frame
    )


def _alone(frame: pd.DataFrame, columns: Sequence[str], setup: Setup) -> np.ndarray:
    """Which of these distinct rows have no near twin: no other row that differs in just one column.

    Where different cases agree in every column by chance, many more agree in all but one. A repeated row
    with no near twin is therefore a copy. Equal texts or images are never put down to chance.
    """
    weights = np.random.default_rng(0).integers(2**62, size=len(columns), dtype=np.uint64) * 2 + 1

    def part(place: int) -> np.ndarray:
        return row_hashes(frame, [columns[place]]) * weights[place]

    whole = np.zeros(len(frame), dtype=np.uint64)
    for place in range(len(columns)):
        whole += part(place)
    alone = np.ones(len(frame), dtype=bool)
    if all(setup.column(name).kind not in ("text", "image") for name in columns):
        for place in range(len(columns)):
            alone &= ~pd.Series(whole - part(place)).duplicated(keep=False).to_numpy()
    return alone


def duplicate_groups(cases: Cases, columns: Sequence[str], strata: np.ndarray) -> np.ndarray:
    """A code per row, shared by copies of a case and by the rows of one person or site."""
    size, units, frame = len(cases), cases.units, by_content(cases.frame, cases.setup)
    own = np.arange(size)
    if not columns or not any_equal([frame], columns):
        return own if units is None else pd.factorize(units)[0]
    pattern = combined([column_codes([frame[name]]) for name in columns])
    distinct = frame[list(columns)].iloc[first_rows(pattern)]
    count = np.bincount(pattern)
    one_outcome = np.empty(len(count), dtype=strata.dtype)
    one_outcome[pattern] = strata
    mixed = np.bincount(pattern, strata != one_outcome[pattern]) > 0
    # With few columns, different people share a profile. Holding a whole profile out would stop a
    # baseline from ever learning it, and so flatter the models.
    profile = (count > _MOST_COPIES) & (mixed | (count > size / 20))
    if units is None:
        return pd.factorize(np.where(profile[pattern], len(count) + own, pattern))[0]
    # One match joins two whole units, so it must be no match by chance; and stock phrases, which pass
    # for copies, must not chain the units into too few to make folds of.
    copied = ~profile & _alone(distinct, columns, cases.setup)
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows, nodes = np.flatnonzero(copied[pattern]), size + len(count)
    links = coo_array((np.ones(len(rows), bool), (units[rows], size + pattern[rows])), shape=(nodes, nodes))
    joined = connected_components(links, directed=False)[1][units]
    chained = np.bincount(joined).max() > max(np.bincount(units).max(), size / 10)
    return pd.factorize(units if chained else joined)[0]


def dealing_order(draws: np.ndarray, *keys: np.ndarray) -> np.ndarray:
    """By the last key, then the one before, and lastly by lot. Draws never tie, so any sort will do."""
    order = np.argsort(draws)
    for key in (key for key in keys if key.min() < key.max()):
        order = order[np.argsort(key[order], kind="stable")]
    return order


def folds(cases: Cases, columns: Sequence[str], strata: np.ndarray, count: int = 5) -> np.ndarray:
    """A fold per row, stratified, with each group in one fold.

    scikit-learn's StratifiedGroupKFold loops over groups in Python, which takes minutes on a million.
    """
    group = duplicate_groups(cases, columns, strata)
    total = int(group.max()) + 1
    draw = np.ones(total)
    np.minimum.at(draw, group, Draws(cases.keys, f"folds {cases.setup.seed}").uniform())
    stratum = np.full(total, strata.min())
    np.maximum.at(stratum, group, strata)
    # Dealt like cards, large groups first within each outcome, so that folds match in size and mix.
    order = dealing_order(draw, -np.bincount(group), stratum)
    fold = np.empty(total, dtype=np.int8)
    fold[order] = np.arange(total) % count
    return fold[group]
