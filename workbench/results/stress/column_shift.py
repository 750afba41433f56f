"""Which columns differ between the cases as supplied and another mix or file of cases."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.cases import Cases, as_floats, encode
from workbench.domain.labels import label_key
from workbench.domain.number_format import shown
from workbench.domain.sampling_weights import read_weights
from workbench.domain.small_groups import FEWEST_PEOPLE
from workbench.domain.wording import amount, quoted, shortened
from workbench.results.tables import Cell, Grid

_MOST_ROWS = 12
_MOST_VALUES = 200
_HEADER = ("Column", "What moves most", "As supplied", "In this scenario", "Cases moved")
_MOVED = "The least share of cases whose value would have to change to turn one mix into the other."


def _numbers(values: pd.Series, kind: str) -> np.ndarray:
    if kind == "date":
        dates = pd.to_datetime(values.astype("str"), errors="coerce", format="ISO8601", utc=True)
        return ((dates - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)
    return as_floats(values.astype("str").str.len() if kind == "text" else values)


def _shares(codes: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    return np.bincount(codes, weights, count) / weights.sum()


def _compare(
    kind: str,
    wanted: str | None,
    call: Callable[[str], str],
    old: pd.Series,
    new: pd.Series,
    supplied: np.ndarray,
    weights: np.ndarray,
) -> tuple[float, tuple[str, str, str]]:
    if kind == "category":
        labels = encode(old if new is old else pd.concat([old.astype(object), new.astype(object)]), label_key)
        names, codes = ("(blank)", *labels.names), labels.codes + 1
        before, after = (
            _shares(codes[: len(old)], supplied, len(names)),
            _shares(codes[-len(new) :], weights, len(names)),
        )
        named = None if wanted is None else labels.find(wanted)
        top = int(np.abs(after - before).argmax()) if named is None else named + 1
        # The grid goes into reports, and a value that few cases have may be somebody's name.
        rare = (
            top
            and max((part == top).sum() for part in (codes[: len(old)], codes[-len(new) :])) < FEWEST_PEOPLE
        )
        what = (
            "Share of a rare value"
            if rare and named is None
            else f"Share of {quoted(shortened(call(names[top]), 30))}",
            shown(before[top], "share"),
            shown(after[top], "share"),
        )
        return float(np.abs(after - before).sum() / 2), what
    numbers = [_numbers(each, kind) for each in (old, new)]
    known = [~np.isnan(each) for each in numbers]
    if not supplied[known[0]].any() or not weights[known[1]].any():
        blank = 1 - np.average(known[0], weights=supplied), 1 - np.average(known[1], weights=weights)
        return float(abs(blank[0] - blank[1])), (
            "Share blank",
            shown(blank[0], "share"),
            shown(blank[1], "share"),
        )
    cuts = np.unique(np.quantile(numbers[0][known[0]], np.linspace(0, 1, 11)[1:-1]))
    bins = [np.where(k, np.searchsorted(cuts, each) + 1, 0) for each, k in zip(numbers, known, strict=True)]
    before, after = _shares(bins[0], supplied, len(cuts) + 2), _shares(bins[1], weights, len(cuts) + 2)
    means = [
        np.average(n[k], weights=w[k]) for n, k, w in zip(numbers, known, (supplied, weights), strict=True)
    ]
    texts = [str(np.datetime64(int(mean), "D")) if kind == "date" else amount(float(mean)) for mean in means]
    return float(np.abs(after - before).sum() / 2), (
        "Average length" if kind == "text" else "Average",
        texts[0],
        texts[1],
    )


def column_shift_grid(cases: Cases, frame: pd.DataFrame, weights: np.ndarray | None) -> Grid:
    """`frame`, with its `weights`, against the cases as supplied; the column that moves most comes first."""
    setup, found = cases.setup, []
    weights = np.ones(len(frame)) if weights is None else weights
    supplied = Design(read_weights(cases.frame, setup)).weigh(np.ones(len(cases)))
    for column in setup.columns:
        if (
            column.name not in frame.columns
            or column.kind == "image"
            or column.role in ("id", "unit", "weight", "answers")
        ):
            continue
        kind = "category" if column.role == "outcome" and not setup.traits.numeric else column.kind
        old = cases.frame[column.name]
        if kind != "category" or old.nunique() <= _MOST_VALUES:
            found.append(
                (
                    column.name,
                    *_compare(
                        kind,
                        setup.positive if column.role == "outcome" else None,
                        partial(setup.naming.value, column.name),
                        old,
                        old if frame is cases.frame else frame[column.name],
                        supplied,
                        weights,
                    ),
                )
            )
    found.sort(key=lambda each: -each[1])
    rows = (
        (Cell(name), *map(Cell, what), Cell(shown(moved, "share"), tip=_MOVED))
        for name, moved, what in found[:_MOST_ROWS]
    )
    return Grid(_HEADER, tuple(rows))
