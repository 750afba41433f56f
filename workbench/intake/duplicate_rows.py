"""Rows that are not independent of each other, and folds that keep them together."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases, as_floats
from workbench.domain.setup import Setup
from workbench.sdk import Draws

# More rows than this with equal inputs may be a common profile rather than copies of one case.
_MOST_COPIES = 10
_BLOCK, _STRIDE = 32_768, np.uint64(1_000_003)


def _mix_into(hashes: np.ndarray, numbers: np.ndarray) -> None:
    """As pandas hashes numbers, but a block at a time, which stays in the processor's cache."""
    for start in range(0, len(numbers), _BLOCK):
        block = numbers[start : start + _BLOCK] + 0.0
        block[~np.isfinite(block)] = np.nan
        own = hashes[start : start + _BLOCK]
        own *= _STRIDE
        own += pd.util.hash_array(block)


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


def _all_differ(hashes: np.ndarray) -> bool:
    """Sorting tells this several times sooner than numbering the rows does."""
    ordered = np.sort(hashes)
    return not (ordered[1:] == ordered[:-1]).any()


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
        frame.assign(**{name: frame[name].astype(object).map(content) for name in images})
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


def _patterns(frame: pd.DataFrame, columns: Sequence[str]) -> tuple[np.ndarray, pd.DataFrame]:
    """A code per row, and the distinct rows in the order of their codes."""
    codes = pd.Series(pd.factorize(row_hashes(frame, columns))[0])
    return codes.to_numpy(), frame.loc[~codes.duplicated().to_numpy(), list(columns)]


def _heaped(times: np.ndarray) -> bool:
    """Whether far more rows stand exactly twice, or thrice, than chance allows.

    Under any distribution, k! times the number of rows seen k times is log-convex in k.
    """
    seen = np.bincount(np.minimum(times, _MOST_COPIES + 2), minlength=_MOST_COPIES + 3)
    least, most = np.maximum(seen - 3 * seen**0.5, 0), seen + 3 * seen**0.5 + 3
    return any(k * least[k] ** 2 > (k + 1) * most[k - 1] * most[k + 1] for k in range(2, _MOST_COPIES + 1))


def copied_rows(cases: Cases) -> int:
    """How many rows repeat an earlier one; 0 where that is plainly different cases with equal values."""
    setup, frame = cases.setup, by_content(cases.frame, cases.setup)
    # Without inputs, rows agree by nature and nothing can be told from it.
    if not setup.named("input"):
        return 0
    hashes = pd.DataFrame({"row": row_hashes(frame, setup.named("input", "withheld", "outcome", "answers"))})
    if _all_differ(hashes["row"].to_numpy()):
        return 0
    # The rows of one person or case already count as one.
    counted = np.ones(len(frame), dtype=bool)
    if cases.units is not None:
        counted = ~hashes.assign(unit=cases.units).duplicated().to_numpy()
    rows = hashes["row"][counted]
    repeats = rows.duplicated().to_numpy()
    if not repeats.any():
        return 0
    # Saved answers follow from the inputs, so they would hide every near twin.
    columns = setup.named("input", "outcome")
    codes, distinct = _patterns(frame[counted], columns)
    unexplained = _alone(distinct, columns, setup)[codes[repeats]].mean()
    return int(repeats.sum()) if unexplained > 0.5 or _heaped(rows.value_counts().to_numpy()) else 0


@dataclass(frozen=True, eq=False)
class Overlap:
    """The rows of the cases, and those of the training file, that stand in both."""

    in_cases: np.ndarray
    in_training: np.ndarray


def overlap(cases: Cases, training: pd.DataFrame) -> Overlap:
    """Leaves out matches that chance explains, as between people described by a few coarse columns."""
    setup, size = cases.setup, len(cases)
    columns = [name for name in setup.named("input", "outcome") if name in training.columns]
    nothing = Overlap(np.zeros(size, dtype=bool), np.zeros(len(training), dtype=bool))
    if set(columns) <= {setup.outcome}:
        return nothing
    tables = [by_content(table, setup) for table in (cases.frame, training)]
    # As hashes, since two files may store a column differently; cut to the digits that a float keeps.
    both = pd.DataFrame(
        {name: np.concatenate([row_hashes(table, [name]) for table in tables]) >> 12 for name in columns}
    )
    codes, distinct = _patterns(both, columns)
    ours, theirs = codes[:size], codes[size:]
    in_ours, in_theirs = (np.bincount(each, minlength=len(distinct)) for each in (ours, theirs))
    seen = in_theirs[ours] > 0
    if not seen.any():
        return nothing
    if _alone(distinct, columns, setup)[ours[seen]].mean() > 0.5:
        return Overlap(seen, in_ours[theirs] > 0)
    # A new case finds a twin in the training file about as often as that file's own rows do.
    usual = (in_theirs[theirs] > 1).mean()
    if seen.mean() <= usual + 4 * np.sqrt(max(usual * (1 - usual), 1 / size) * (1 / size + 2 / len(theirs))):
        return nothing
    # One for one, since its other rows with the same values are other people.
    return Overlap(seen, pd.Series(theirs).groupby(theirs).cumcount().to_numpy() < in_ours[theirs])


def duplicate_groups(cases: Cases, columns: Sequence[str], strata: np.ndarray) -> np.ndarray:
    """A code per row, shared by copies of a case and by the rows of one person or site."""
    size, units, frame = len(cases), cases.units, by_content(cases.frame, cases.setup)
    own = np.arange(size)
    if not columns or _all_differ(row_hashes(frame, columns)):
        return own if units is None else pd.factorize(units)[0]
    pattern, distinct = _patterns(frame, columns)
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
    order = np.lexsort((draw, -np.bincount(group), stratum))
    fold = np.empty(total, dtype=np.int8)
    fold[order] = np.arange(total) % count
    return fold[group]
