"""Whether numeric outcomes form series in time, and by which columns."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases, as_floats
from workbench.domain.time_order import moments, period_column, row_order, shuffled_counters, time_column
from workbench.intake.column_guesses import words
from workbench.intake.row_codes import column_codes, combined

_CLOCK = (
    *("year", "yr", "quarter", "qtr", "month", "mnth", "week", "wk", "period", "date", "day"),
    *("hour", "hr", "minute", "step", "timestamp", "time", "t"),
)
"""From coarse to fine."""
_FILLERS = {"no", "nr", "num", "number", "id", "idx", "index", "fiscal", "calendar", "iso"}
_PERIOD = re.compile(r"\d{4}\W?[QWMH]?\d{1,2}", re.IGNORECASE)
_SEASONS = (4, 5, 6, 7, 12, 24, 48, 52, 96, 168, 336, 364)
_FEWEST_CASES, _MOST_LOOKED_AT, _MOST_COLUMNS = 12, 30_000, 8
_FEW_TIES = 0.9
_CLEARLY, _FAR = 0.9, 0.7
"""Ratios of errors. Where only the rows' order speaks for a series, the second is needed."""


class Series:
    """Outcomes by series and time, both integers from 0. Rows with no outcome are no part of the history."""

    def __init__(self, outcomes: np.ndarray, codes: np.ndarray, times: np.ndarray) -> None:
        self._span = 2 * (int(times.max()) + max(_SEASONS) + 1)
        self._keys = codes.astype(np.int64) * self._span + times + max(_SEASONS)
        known = np.flatnonzero(~np.isnan(outcomes))
        self._history, first = np.unique(self._keys[known], return_index=True)
        self._values, self._usual = outcomes[known[first]], float(np.median(outcomes[known]))

    def _at(self, places: np.ndarray, wanted: np.ndarray | None = None) -> np.ndarray:
        found = self._history[inside := places.clip(0, len(self._history) - 1)]
        own = found // self._span == self._keys // self._span if wanted is None else found == wanted
        return np.where(own & (inside == places), self._values[inside], np.nan)

    def before(self, steps: int) -> np.ndarray:
        """For one step, the latest outcome however old. NaN where there is none."""
        if steps == 1:
            return self._at(np.searchsorted(self._history, self._keys) - 1)
        return self._at(np.searchsorted(self._history, wanted := self._keys - steps), wanted)

    def repeated(self, steps: int) -> np.ndarray:
        """For every row. A series' first rows look ahead instead, which errs by as much."""
        found = self.before(steps)
        if steps == 1:
            later = self._at(np.searchsorted(self._history, self._keys, side="right"))
        else:
            later = self._at(np.searchsorted(self._history, wanted := self._keys + steps), wanted)
        found = np.where(np.isnan(found), later, found)
        return np.where(np.isnan(found), self._usual if steps == 1 else self.repeated(1), found)


@dataclass(frozen=True, eq=False)
class Layout:
    """How the rows form series. `steps` are those worth repeating: 1, a season's length, or both."""

    columns: tuple[str, ...]
    steps: tuple[int, ...]
    outcomes: np.ndarray
    codes: np.ndarray
    times: np.ndarray
    """These three hold the cases and then any training rows."""


def _clock(cases: Cases) -> list[str]:
    """The date; then the columns that are named only by a measure of time, such as an hour."""
    setup, found = cases.setup, []
    for column in setup.columns:
        own, values = words(column.name) - _FILLERS, cases.frame[column.name]
        if own and own <= set(_CLOCK) and column.kind != "date" and column.role not in ("outcome", "answers"):
            some = values.head(50).dropna()
            if values.dtype.kind in "iuf" or all(_PERIOD.fullmatch(str(each)) for each in some):
                found.append((max(map(_CLOCK.index, own)), column.name))
    clock = [*filter(None, [time_column(cases)]), *(name for _, name in sorted(found))]
    return [periods[0]] if not clock and (periods := period_column(cases)) else clock


def _times(tables: list[pd.DataFrame], clock: list[str], date: str | None) -> np.ndarray:
    """-1 for a row without one."""
    times = np.zeros(sum(map(len, tables)), dtype=np.int64)
    for name in clock:
        values = pd.concat([table[name] for table in tables], ignore_index=True)
        if name != date and values.dtype.kind not in "iuf":  # So that 2024-W10 follows 2024-W9.
            parts = values.astype("str").str.extract(r"(\d{4})\D*(\d+)").astype(float)
            values = parts[0] * 10_000 + parts[1]
        codes = pd.factorize(moments(values) if name == date else values, sort=True)[0]
        joint = np.where((times < 0) | (codes < 0), np.nan, times * (codes.max() + 1) + codes)
        times = pd.factorize(joint, sort=True)[0]
    return times


def _labels(cases: Cases, names: list[str], rows: np.ndarray) -> list[str]:
    """The columns that may name a series, the unit first."""
    found = []
    for column in map(cases.setup.column, names):
        values = cases.frame[column.name]
        if column.role in ("outcome", "answers", "weight", "follow_up") or column.kind in ("date", "image"):
            continue
        if values.dtype.kind == "f" and (values.iloc[rows[:200]].dropna() % 1 != 0).any():
            continue
        if values.iloc[rows].nunique() > 1:
            found.append((column.role not in ("unit", "id"), column.kind == "number", column.name))
    return [name for *_, name in sorted(found, key=lambda each: each[:2])[:_MOST_COLUMNS]]


def _error(said: np.ndarray, outcomes: np.ndarray, least: float = 0.25) -> float:
    """As a share of the best constant's on the same rows: MAE or RMSE, whichever share is less."""
    both = ~np.isnan(said + outcomes)
    if both.sum() < max(_FEWEST_CASES / 2, least * np.count_nonzero(~np.isnan(outcomes))):
        return np.inf
    truth, misses = outcomes[both], np.abs(said - outcomes)[both]
    if not np.ptp(truth):
        return np.inf
    absolute = misses.mean() / np.abs(truth - np.median(truth)).mean()
    return float(min(absolute, np.sqrt((misses**2).mean()) / truth.std()))


def _season(series: Series, outcomes: np.ndarray) -> tuple[int, float]:
    """Evident where outcomes a season apart are clearly more alike than those half a season apart."""
    best = 0, np.inf
    for steps in _SEASONS:
        error = _error(series.before(steps), outcomes, 0.4)
        if error < _CLEARLY * min(1, best[1]) and error < _FAR * _error(series.before(steps // 2), outcomes):
            best = steps, error
    return best


def _splits(codes: dict[str, np.ndarray], times: np.ndarray, own: np.ndarray) -> Iterator[tuple[str, ...]]:
    """The fewest columns that leave each series one case at a time, and any one column besides."""
    found = False
    for count in range(4):
        for names in () if found and count > 1 else combinations(codes, count):
            joint = combined([times[own], *(codes[name][own] for name in names)])
            if joint.max() + 1 >= _FEW_TIES * len(joint):
                found = True
                yield names


def find_series(cases: Cases, training: pd.DataFrame | None) -> Layout | None:
    """None unless repeating an earlier outcome does clearly better than a constant."""
    clock = _clock(cases)
    if clock and (found := _by(cases, training, clock)):
        return found
    if time_column(cases) is None and row_order(cases) and (found := _by(cases, None, [])):
        return found
    # An id is more likely the order in which cases were filed.
    counters = (name for name, _ in shuffled_counters(cases) if cases.setup.column(name).role != "id")
    return next(filter(None, (_by(cases, training, [name]) for name in counters if [name] != clock)), None)


def _by(cases: Cases, training: pd.DataFrame | None, clock: list[str]) -> Layout | None:
    """With no clock, by the order of the rows."""
    setup, size, tables = cases.setup, len(cases), [cases.frame]
    if training is not None and {setup.outcome, *clock} <= set(training.columns):
        tables.append(training)
    times = _times(tables, clock, time_column(cases)) if clock else np.arange(size)
    outcomes = np.concatenate([as_floats(table[setup.outcome]) for table in tables])
    outcomes[times < 0] = np.nan
    judged = (np.arange(len(times)) < size) & ~np.isnan(outcomes)
    judged[cases.matches.copies.left_out.rows] = False
    if judged.sum() < _FEWEST_CASES:
        return None
    # Of a large table, the latest stretch is enough to tell.
    end = times[judged].max()
    start = min(np.sort(times[(times >= 0) & (times <= end)])[-_MOST_LOOKED_AT:][0], end - 1)
    rows = np.flatnonzero((times >= max(start, 0)) & (times <= end))
    own, truth = judged[rows], np.where(judged, outcomes, np.nan)[rows]
    shared = [each.name for each in setup.columns if each.name not in clock and each.name in tables[-1]]
    parts = rows[rows < size], rows[rows >= size] - size
    codes = {
        name: column_codes([table[name].iloc[part] for table, part in zip(tables, parts, strict=False)])
        for name in _labels(cases, shared, parts[0])
    }
    moments_seen = len(np.unique(times[rows][own]))
    best: tuple[float, tuple[str, ...], tuple[int, ...]] = (1.0, (), ())
    for names in _splits(codes, times[rows], own):
        joint = combined([np.zeros(len(rows), dtype=int), *(codes[name] for name in names)])
        series = Series(outcomes[rows], joint, times[rows])
        if (last := _error(series.before(1), truth)) == np.inf:
            continue
        season, seasonal = _season(series, truth) if clock or not names else (0, np.inf)
        # Groups that merely differ in level are no series, unless they are units or fill most times.
        full = own.sum() >= moments_seen * max(len(np.unique(joint[own])) / 2, 1.5)
        if not (clock and (full or not names or setup.only("unit") in names)) and last < _CLEARLY:
            mixed = Series(outcomes[rows], joint, np.random.default_rng(0).permutation(times[rows]))
            last = last if last < _FAR * _error(mixed.before(1), truth) else np.inf
        if (error := min(last, seasonal)) < _CLEARLY * best[0]:
            best = error, names, (1,) * (last < _CLEARLY) + (season,) * bool(season)
    _, names, steps = best
    if not steps:
        return None
    whole = (column_codes([table[name] for table in tables]) for name in names)
    return Layout(names, steps, outcomes, combined([np.zeros(len(times), dtype=int), *whole]), times.clip(0))
