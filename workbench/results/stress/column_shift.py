"""Which columns differ between the cases as supplied and another mix or file of cases."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analysis import population_stability
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.cases import Cases, as_floats, encode
from workbench.domain.labels import label_key
from workbench.domain.number_format import shown
from workbench.domain.sampling_weights import read_weights
from workbench.domain.small_groups import FEWEST_PEOPLE
from workbench.domain.wording import amount, quoted, shortened
from workbench.results.tables import Cell, Grid

_MOST_ROWS = 12
MOST_VALUES = 200
_HEADER = ("Column", "What moves most", "As supplied", "In this scenario", "Cases moved")
_MOVED = "The least share of cases whose value would have to change to turn one mix into the other."


def _numbers(values: pd.Series, kind: str) -> np.ndarray:
    if kind == "date":
        dates = pd.to_datetime(values.astype("str"), errors="coerce", format="ISO8601", utc=True)
        return ((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)
    return as_floats(values.astype("str").str.len() if kind == "text" else values)


@dataclass(frozen=True, eq=False)
class Shift:
    """One column in two sets of cases, in the same bins."""

    codes: tuple[np.ndarray, np.ndarray]
    count: int
    moved: float
    """The total variation distance."""
    what: tuple[str, str, str]
    """What moves most, and its figure in each set."""


def _shares(
    codes: tuple[np.ndarray, np.ndarray], count: int, designs: tuple[Design, Design]
) -> list[np.ndarray]:
    return [np.bincount(c, d.weights, count) / d.total(len(c)) for c, d in zip(codes, designs, strict=True)]


def _of_categories(
    wanted: str | None, old: pd.Series, new: pd.Series, designs: tuple[Design, Design]
) -> Shift:
    labels = encode(old if new is old else pd.concat([old.astype(object), new.astype(object)]), label_key)
    names, both = ("(blank)", *labels.names), labels.codes + 1
    codes = both[: len(old)], both[-len(new) :]
    before, after = _shares(codes, len(names), designs)
    named = None if wanted is None else labels.find(wanted)
    top = int(np.abs(after - before).argmax()) if named is None else named + 1
    # The grid goes into reports, and a value that few cases have may be somebody's name.
    rare = top and named is None and max((part == top).sum() for part in codes) < FEWEST_PEOPLE
    what = "Share of a rare value" if rare else f"Share of {quoted(shortened(names[top], 30))}"
    figures = what, shown(before[top], "share"), shown(after[top], "share")
    return Shift(codes, len(names), float(np.abs(after - before).sum() / 2), figures)


def compared(
    kind: str, wanted: str | None, old: pd.Series, new: pd.Series, first: Design, second: Design
) -> Shift:
    """`wanted` is the category to tell of, in place of the one that moves most."""
    designs = first, second
    if kind == "category":
        return _of_categories(wanted, old, new, designs)
    numbers = [_numbers(each, kind) for each in (old, new)]
    known = [~np.isnan(each) for each in numbers]
    present = [design.take(rows) for design, rows in zip(designs, known, strict=True)]
    if not all(design.total(int(rows.sum())) > 0 for design, rows in zip(present, known, strict=True)):
        codes = known[0].astype(np.intp), known[1].astype(np.intp)
        before, after = (float(each[0]) for each in _shares(codes, 2, designs))
        return Shift(
            codes, 2, abs(before - after), ("Share blank", shown(before, "share"), shown(after, "share"))
        )
    bins = population_stability.bins_of(numbers[0][known[0]], present[0])
    codes = population_stability.bin_codes(bins, numbers[0]), population_stability.bin_codes(bins, numbers[1])
    count = population_stability.bin_count(bins)
    means = [design.average(n[k]) for n, k, design in zip(numbers, known, present, strict=True)]
    texts = [str(np.datetime64(int(mean), "D")) if kind == "date" else amount(mean) for mean in means]
    moved = float(np.abs(np.subtract(*_shares(codes, count, designs))).sum() / 2)
    return Shift(codes, count, moved, ("Average length" if kind == "text" else "Average", texts[0], texts[1]))


def column_shift_grid(cases: Cases, frame: pd.DataFrame, weights: np.ndarray | None) -> Grid:
    """`frame`, with its `weights`, against the cases as supplied; the column that moves most comes first."""
    setup, found = cases.setup, []
    designs = Design(read_weights(cases.frame, setup)), Design(weights)
    for column in setup.columns:
        if (
            column.name not in frame.columns
            or column.kind == "image"
            or column.role in ("id", "unit", "weight", "follow_up", "answers")
        ):
            continue
        kind = "category" if column.role == "outcome" and not setup.traits.numeric else column.kind
        old = cases.frame[column.name]
        if kind != "category" or old.nunique() <= MOST_VALUES:
            wanted = setup.positive if column.role == "outcome" else None
            shift = compared(kind, wanted, old, old if frame is cases.frame else frame[column.name], *designs)
            found.append((column.name, shift.moved, shift.what))
    found.sort(key=lambda each: -each[1])
    rows = (
        (Cell(name), *map(Cell, what), Cell(shown(moved, "share"), tip=_MOVED))
        for name, moved, what in found[:_MOST_ROWS]
    )
    return Grid(_HEADER, tuple(rows))
