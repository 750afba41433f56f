"""A study's cases made ready for slicing: two halves, the columns as features, and slices in words."""

from dataclasses import replace
from math import isfinite

import numpy as np
import pandas as pd

from workbench.analysis.intervals.sampling_design import Design
from workbench.analysis.slices.slice_search import Condition, Feature, Slice, SliceSearch
from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases, as_floats
from workbench.domain.labels import BLANK, label_text
from workbench.domain.selection import Clause, InGroups, InRange, Picked, Selection
from workbench.domain.setup import Column
from workbench.domain.wording import listed, quoted, shortened
from workbench.intake.duplicate_rows import dealing_order, duplicate_groups
from workbench.sdk import Draws
from workbench.tasks.scored import ALL, Rows
from workbench.tasks.task import Task

MOST_SEARCHED, MOST_CONFIRMING = 20_000, 100_000
_MOST_SEARCHED_CELLS = 2_000_000
_SMALLEST_SLICE, _ALWAYS_ENOUGH, _SMALLEST_SHARE = 15, 100, 0.005


def _values(cases: Cases, column: Column, rows: Rows) -> np.ndarray:
    if column.kind == "category":
        return cases.groups(column.name).codes[rows]
    values = cases.frame[column.name].iloc[rows]
    if column.kind == "number":
        return as_floats(values)
    texts = values.astype("str")
    if column.kind == "date":
        dates = pd.to_datetime(texts, errors="coerce", format="ISO8601", utc=True)
        return np.floor(as_floats((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)))
    return as_floats(texts.str.len())


def _number(value: float) -> str:
    size = abs(value)
    return ("−" if value < 0 else "") + (
        f"{size:,.0f}" if size >= 1_000 and size % 1 == 0 and not 1_800 <= size <= 2_100 else label_text(size)
    )


def _day(days: float) -> str:
    return str(np.datetime64(int(days), "D"))


class Slicer:
    """`searched` and `confirming` are rows with a true outcome, and no person or copy is in both."""

    def __init__(self, task: Task, times: np.ndarray | None = None) -> None:
        """`times` are given where errors that are close in time go together."""
        self._times = times
        self._task, self._cases = task, task.cases
        self.columns = {
            each.name: each
            for each in task.setup.columns
            if each.kind != "image" and (each.role in ("input", "context") or each.name in task.setup.groups)
        }
        self._read: dict[str, np.ndarray] = {}
        self._ends_of: dict[Condition, tuple[float, float]] = {}

    @cached_property
    def design(self) -> Design:
        """For all rows. Copies of a case count as one, or they would confirm each other."""
        setup, truth = self._task.setup, self._task.truth
        # Without images, whose files a reopened study may lack.
        plain = setup.but(columns=tuple(each for each in setup.columns if each.kind != "image"))
        outcomes = np.nan_to_num(truth) if truth.dtype.kind in "if" else np.zeros(len(truth))
        family = duplicate_groups(Cases(self._cases.frame, plain), plain.named("input"), outcomes)
        units = family if family.max() + 1 < len(family) else None
        return replace(self._task.design(ALL), units=units, times=self._times)

    @cached_property
    def _halves(self) -> tuple[np.ndarray, np.ndarray]:
        draws, known = Draws(self._cases.keys, f"halves {self._task.setup.seed}"), self._task.known
        known = known if self.design.weights is None else known & (self.design.weights > 0)
        family = np.arange(len(known)) if self.design.units is None else self.design.units
        luck = np.ones(family.max() + 1)
        np.minimum.at(luck, family, draws.uniform())
        # Dealt like cards, the largest first, so that a few large sites still give even halves.
        half = np.empty(len(luck), dtype=bool)
        half[dealing_order(luck, -np.bincount(family, known))] = np.arange(len(luck)) % 2
        most = min(MOST_SEARCHED, max(_MOST_SEARCHED_CELLS // max(len(self.columns), 1), 2_000))

        def sample(rows: np.ndarray, most: int) -> np.ndarray:
            if len(rows) <= most:
                return rows
            return np.sort(rows[np.argpartition(draws.uniform(1)[rows], most)[:most]])

        first, second = (np.flatnonzero(known & (half[family] == side)) for side in (True, False))
        return sample(first, most), sample(second, MOST_CONFIRMING)

    @property
    def searched(self) -> np.ndarray:
        return self._halves[0]

    @property
    def confirming(self) -> np.ndarray:
        return self._halves[1]

    @cached_property
    def searcher(self) -> SliceSearch:
        features = [
            Feature(name, _values(self._cases, column, self.searched), column.kind != "category")
            for name, column in self.columns.items()
        ]
        fewest = np.clip(_SMALLEST_SHARE * len(self.searched), _SMALLEST_SLICE, _ALWAYS_ENOUGH)
        return SliceSearch(features, int(fewest))

    def _column(self, name: str, rows: Rows = ALL) -> np.ndarray:
        if name not in self._read:
            values, is_number = self._cases.frame[name], self.columns[name].kind == "number"
            if is_number and values.dtype == "float64" and not np.isinf(values.to_numpy()).any():
                self._read[name] = values.to_numpy()  # The table's own, so it takes no room.
            elif is_number:  # Quick to read again, and large to keep.
                return _values(self._cases, self.columns[name], rows)
            else:
                self._read[name] = _values(self._cases, self.columns[name], ALL)
        return self._read[name][rows]

    def inside(self, conditions: Slice, rows: Rows = ALL) -> np.ndarray:
        return np.logical_and.reduce([each.holds(self._column(each.feature, rows)) for each in conditions])

    def count_in(self, conditions: Slice, frame: pd.DataFrame) -> int | None:
        """How many rows of another table meet the conditions; None if it lacks one of their columns."""
        if any(each.feature not in frame.columns for each in conditions):
            return None
        other, inside = Cases(frame, self._task.setup), np.ones(len(frame), dtype=bool)
        for each in conditions:
            values = _values(other, self.columns[each.feature], ALL)
            if each.categories:
                own = (other.groups(each.feature).find(name) for name in self._names(each))
                inside &= np.isin(values, [code for code in own if code is not None])
            else:
                inside &= each.holds(values)
        return int(inside.sum())

    def _names(self, condition: Condition) -> tuple[str, ...]:
        return tuple(self._cases.groups(condition.feature).names[code] for code in condition.categories)

    def words(self, conditions: Slice) -> str:
        order = list(self.columns)
        return listed(map(self._words, sorted(conditions, key=lambda each: order.index(each.feature))))

    def _words(self, condition: Condition) -> str:
        name, low, high = condition.feature, condition.low, condition.high
        if condition.categories:
            names = (
                "blank" if each == BLANK else quoted(shortened(each, 40)) for each in self._names(condition)
            )
            return f"{name} is {listed(names, last='or')}"
        if condition.blank or not (isfinite(low) or isfinite(high)):
            return f"{name} is {'blank' if condition.blank else 'filled in'}"
        kind, values = self.columns[name].kind, self._column(name)
        show = _day if kind == "date" else _number
        least, most = self._ends(condition)
        whole = not any((part > np.floor(part)).any() for part in (values[:1_000], values))
        if least == most:
            span = show(least)
        elif not isfinite(high):
            span = f"{show(np.ceil(low) if whole else low)} or {'later' if kind == 'date' else 'more'}"
        elif not isfinite(low):
            span = f"{'before' if kind == 'date' else 'under'} {show(np.ceil(high) if whole else high)}"
        elif whole and high - most <= 1:
            span = f"from {show(np.ceil(low))} to {show(most)}"
        else:
            span = f"from {show(low)} to {'before' if kind == 'date' else 'under'} {show(high)}"
        return f"{name} is {span} characters long" if kind == "text" else f"{name} is {span}"

    def _ends(self, condition: Condition) -> tuple[float, float]:
        if condition not in self._ends_of:
            values = self._column(condition.feature)
            inside = values.compress(condition.holds(values))
            self._ends_of[condition] = float(inside.min()), float(inside.max())
        return self._ends_of[condition]

    def selection(self, conditions: Slice) -> Selection:
        """As filters that the user can take off one by one, where the conditions have such a form."""
        clauses = {each: self._clause(each) for each in conditions}
        found: list[Clause] = [clause for clause in clauses.values() if clause]
        if rest := tuple(each for each, clause in clauses.items() if clause is None):
            rows = tuple(np.flatnonzero(self.inside(rest)).tolist())
            found.append(Picked(rows=rows, wording=self.words(rest)))
        return Selection(clauses=tuple(found))

    def _clause(self, condition: Condition) -> Clause | None:
        name = condition.feature
        if condition.categories:
            return InGroups(column=name, groups=self._names(condition))
        if condition.blank:
            plainly = np.array_equal(self._cases.frame[name].isna(), np.isnan(self._column(name)))
            return InGroups(column=name, groups=(BLANK,)) if plainly else None
        if self.columns[name].kind != "number":
            return None
        low, high = self._ends(condition)
        return InRange(
            column=name,
            low=low if isfinite(condition.low) else None,
            high=high if isfinite(condition.high) else None,
        )
