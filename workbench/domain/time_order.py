"""The order of the cases in time: by their dates, or else as the file has them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases, as_floats
from workbench.domain.labels import label_text
from workbench.domain.setup import Column, Setup

OF_BIRTH = re.compile(
    r"(?i:birth|geb(urt|oren|oorte|\.|_?dat)|naiss|na[sc]+i[mt]|urodz|född|fødsel|рожд|生年月日|出生|생년월일|"
    r"(?<![a-z])(d\.?o\.?b|born|bday|(f|fec|fecha|dt|data)[_. ]*nas?c|née?[_ ]le|ddn)(?![a-z]))|DOB"
)
_OF_THE_OUTCOME = re.compile(
    r"(?i)(?<![a-z])(outcome|death|died|censor(ed|ing)?|follow.?up|last.?(contact|seen)|exit|resolved)(?![a-z])"
)
_OF_THE_END = re.compile(r"(?i)(?<![a-z])(event|end|stop)(?![a-z])")
_PERIOD = re.compile(
    r"((?:19|20)\d\d)(?:[-/M]?(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])?|[- ]?(?:W([0-5]?\d)|Q([1-4])))"
)
_OF_TIME = re.compile(
    r"(?<![a-z])(t|time|timestamp|date|hour|day|week|month|quarter|year|yr|period|step)(?![a-z])",
    re.IGNORECASE,
)
TIMES, RUNS = "(order in time)", "(stretch of rows)"
"""Columns of a reduced copy, which lacks those that show the order."""
_MOST_LOOKED_AT = 20_000
_SORTED = 0.9
"""The share of its steps that go one way, in a column that the file is sorted by, perhaps after another."""
_FEWEST_STEPS, _FEWEST_COUNTED = 10, 30
_FULL = 0.6


@dataclass(frozen=True, eq=False)
class TimeOrder:
    """`times` are integers from 0, and cases may share one."""

    times: np.ndarray
    runs: np.ndarray | None = None
    """Where the order is only the file's: a code for each stretch of rows, such as one shop's."""

    def take(self, rows: np.ndarray | slice) -> "TimeOrder":
        return TimeOrder(self.times[rows], None if self.runs is None else self.runs[rows])


def date_columns(setup: Setup) -> list[str]:
    """Those that look like a person's own date, such as of birth, come last."""
    found = [column.name for column in setup.columns if column.kind == "date"]
    return sorted(found, key=lambda name: bool(OF_BIRTH.search(name)))


def _of_the_outcome(cases: Cases, name: str) -> bool:
    """By its name, or since it is blank or a placeholder for just one outcome, as a date of default is."""
    setup = cases.setup
    named = _OF_THE_OUTCOME.search(name) or (setup.traits.censored and _OF_THE_END.search(name))
    if named and not setup.traits.numeric:  # A forecast is for the date of its outcome.
        return True
    if setup.outcome not in cases.frame.columns or name not in cases.frame.columns:
        return False
    step = len(cases) // _MOST_LOOKED_AT + 1
    dates, outcomes = (
        pd.factorize(cases.frame[each].iloc[::step], use_na_sentinel=False)[0]
        for each in (name, setup.outcome)
    )
    undated = dates == np.bincount(dates, minlength=1).argmax()
    if undated.sum() < _FEWEST_STEPS or undated.all():
        return False
    usual = outcomes == np.bincount(outcomes[undated]).argmax()
    return bool(usual[undated].mean() > _SORTED and usual[~undated].mean() < 1 - _SORTED)


def time_column(cases: Cases) -> str | None:
    """The dates by which earlier and later cases are told apart. Those of birth or of the outcome cannot."""
    names = (name for name in date_columns(cases.setup) if not OF_BIRTH.search(name))
    return next((name for name in names if not _of_the_outcome(cases, name)), None)


def _by_periods(values: pd.Series) -> TimeOrder | None:
    """Days, weeks, months or quarters that are not read as dates, such as 20240131, 2024-01 or 2024-W5."""
    if not all(_PERIOD.fullmatch(label_text(each)) for each in values.iloc[:20].dropna()):
        return None
    codes, distinct = pd.factorize(values)
    found = [each for each in map(_PERIOD.fullmatch, map(label_text, distinct)) if each]
    if len(found) < max(len(distinct), _FEWEST_STEPS) or (codes < 0).any():
        return None
    keys = [int("".join(part.zfill(2) for part in each.groups("0"))) for each in found]
    return TimeOrder(pd.factorize(np.array(keys), sort=True)[0].astype(np.int32)[codes])


def period_column(cases: Cases) -> tuple[str, TimeOrder] | None:
    """The first column of such periods."""
    for column in cases.setup.columns:
        name, free = column.name, column.role not in ("outcome", "answers", "unit") and column.kind != "date"
        own = OF_BIRTH.search(name) or _OF_THE_OUTCOME.search(name)
        if free and name in cases.frame.columns and not own and (order := _by_periods(cases.frame[name])):
            return name, order
    return None


def moments(values: pd.Series) -> np.ndarray:
    """A column of dates, with NaT for anything else."""
    codes, distinct = pd.factorize(values)
    dates = pd.to_datetime(distinct.astype("str"), errors="coerce", format="ISO8601", utc=True)
    return np.append(dates.tz_localize(None).to_numpy().astype("M8[s]"), np.datetime64("NaT", "s"))[codes]


def _by_dates(values: pd.Series) -> TimeOrder | None:
    found = moments(values)
    blank = np.isnat(found)
    times, distinct = pd.factorize(found, sort=True)
    if len(distinct) < 2:
        return None
    # Cases without a date are each a time of their own, after the rest.
    times[blank] = len(distinct) + np.arange(blank.sum())
    return TimeOrder(times.astype(np.int32))


def _sorted_by(column: Column, values: pd.Series) -> bool:
    """Whether the rows follow a quantity that is no clock and no counter."""
    if column.kind not in ("number", "date") or column.role == "id":
        return False
    head = values.iloc[:_MOST_LOOKED_AT]
    steps = np.diff(moments(head).astype(float) if column.kind == "date" else as_floats(head))
    up, down = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
    if up + down < _FEWEST_STEPS or max(up, down) < _SORTED * (up + down):
        return False
    counter = np.count_nonzero(np.abs(steps) == 1) >= _SORTED * len(steps)
    return column.role in ("outcome", "answers") or not (counter or _OF_TIME.search(column.name))


def _changes(values: pd.Series) -> np.ndarray | None:
    """Where the value changes, if each value's rows stand together, and are several."""

    def together(part: pd.Series) -> np.ndarray | None:
        steps = np.diff(pd.factorize(part, use_na_sentinel=False)[0])
        return steps > 0 if (steps >= 0).all() and 2 * np.count_nonzero(steps) < len(part) else None

    return None if together(values.iloc[:_MOST_LOOKED_AT]) is None else together(values)


def time_order(cases: Cases, *, by_rows: bool) -> TimeOrder | None:
    """Without dates, it is that of the rows if `by_rows`, unless they were sorted by something else."""
    frame = cases.frame
    if TIMES in frame.columns:
        return TimeOrder(frame[TIMES].to_numpy(np.int32))
    if (name := time_column(cases)) in frame.columns and (dated := _by_dates(frame[name])):
        return dated
    if periods := period_column(cases):
        return periods[1]
    # Rows of one unit often stand together, and are allowed for already.
    return row_order(cases) if by_rows and cases.units is None else None


def row_order(cases: Cases) -> TimeOrder | None:
    """The file's own order, unless it was sorted by something else than time."""
    return _row_order(cases.setup, cases.frame)


def _row_order(setup: Setup, frame: pd.DataFrame) -> TimeOrder | None:
    rows, starts = np.arange(len(frame), dtype=np.int32), np.zeros(len(frame), dtype=bool)
    if setup.review.reduced_from:
        return TimeOrder(rows, frame[RUNS].to_numpy(np.int32) if RUNS in frame.columns else rows * 0)
    for column in (each for each in setup.columns if each.name in frame.columns):
        if _sorted_by(column, frame[column.name]):
            return None
        if not _OF_TIME.search(column.name) and (changes := _changes(frame[column.name])) is not None:
            if column.role in ("outcome", "answers") and changes.any():
                return None
            starts[1:] |= changes
    return TimeOrder(rows, np.cumsum(starts, dtype=np.int32))


def _counted(values: pd.Series) -> np.ndarray | None:
    """From 0, if they are whole numbers out of order, and most in their range come once for each series."""
    head = as_floats(values.iloc[:200])
    if len(head) < _FEWEST_COUNTED or (head % 1 != 0).any() or np.ptp(head) < _FEWEST_COUNTED:
        return None
    if np.mean(np.diff(head) >= 0) > _SORTED or np.ptp(head) > len(values) / _FULL:
        return None
    numbers = as_floats(values)
    numbers -= numbers.min()
    if not numbers.max() <= len(values) / _FULL:
        return None
    counts = np.bincount(times := numbers.astype(np.int32))
    return times if np.mean(counts == counts.max()) >= _FULL else None


def _in_series(setup: Setup, frame: pd.DataFrame, times: np.ndarray) -> bool:
    """Whether other columns tell apart the rows of one time, as they do not the rows of one site."""
    if (series := int(np.bincount(times).max())) == 1:
        return True
    inputs = (each.name for each in setup.columns if each.role not in ("outcome", "answers"))
    labels = [frame[name].to_numpy() for name in inputs if name in frame and frame[name].nunique() <= series]
    return bool(pd.DataFrame(dict(enumerate([times, *labels]))).duplicated().mean() < 1 - _SORTED)


def shuffled_counters(cases: Cases) -> Iterator[tuple[str, np.ndarray]]:
    """In a file with no dates, the columns that may count days or weeks under any name, with their times."""
    setup, frame = cases.setup, cases.frame
    for column in () if time_column(cases) else setup.columns:
        free = column.role in ("input", "withheld", "ignored", "id") and column.name in frame.columns
        if not free or frame[column.name].dtype.kind not in "iuf":
            continue
        if (times := _counted(frame[column.name])) is not None:
            first = np.flatnonzero(times <= int(times.max()) * _MOST_LOOKED_AT // len(times))
            first = first[np.argsort(times[first], kind="stable")]
            in_order = frame.iloc[first].drop(columns=column.name)
            # A rank sorts the file by something else.
            if _row_order(setup, in_order) and _in_series(setup, in_order, times[first]):
                yield column.name, times


def as_columns(cases: Cases, *, by_rows: bool) -> dict[str, np.ndarray]:
    """What gives a reduced copy of these cases the same figures as their order does."""
    order = time_order(cases, by_rows=by_rows)
    if order is None:  # Rows that are each a stretch of their own are in no order.
        return {RUNS: np.arange(len(cases))} if by_rows and cases.units is None else {}
    if order.runs is None:
        return {TIMES: order.times}
    return {RUNS: order.runs} if order.runs.any() else {}
