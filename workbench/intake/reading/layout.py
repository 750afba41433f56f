"""Cutting the table of cases out of a grid: no titles, blank rows or totals."""

import re
import unicodedata

import numpy as np
import pyarrow.compute as pc

from workbench.domain.message import Message
from workbench.domain.table import ReadOptions
from workbench.intake.reading import limits
from workbench.intake.reading.footer import find_footer
from workbench.intake.reading.grid import Body, Grid, lengths_of, unique_names
from workbench.intake.reading.header import SAMPLE_ROWS, Row, Sample, find_start, has_header, is_units
from workbench.intake.reading.limits import Unreadable
from workbench.intake.reading.messages import refusals, structure
from workbench.intake.reading.subtotals import find_totals


def find_body(grid: Grid, options: ReadOptions, notes: list[Message]) -> Body:
    used = np.zeros(grid.height, bool)
    for column in grid.columns:
        if not used.all():
            used |= lengths_of(column) > 0
    if not used.any():
        raise Unreadable(refusals.empty())
    used[: options.skip_rows or 0] = False
    if not used.any():
        raise Unreadable(refusals.all_skipped(options.skip_rows or 0))
    top = int(used.argmax())
    sample = Sample(grid.rows(top, top + SAMPLE_ROWS), top)
    start = find_start(sample, options.header) if options.skip_rows is None else 0
    named = has_header(sample, start) if options.header is None else options.header
    first = sample.rows[start]
    if len(titles := top + np.flatnonzero(used[top : top + start])):
        notes.append(structure.titles_left_out(_described(grid, titles)))
    places = np.flatnonzero(used)
    places = places[places >= top + start + named]
    if len(places) and (blank := int((~used[places[0] : places[-1]]).sum())):
        notes.append(structure.blank_rows_left_out(blank))
    if named:
        places = _without_header_lines(grid, sample, first, places, notes)
    if not len(places):
        raise Unreadable(refusals.only_header())
    if count := find_footer(grid, sample, places):
        notes.append(structure.footer_left_out(_described(grid, places[-count:])))
        places = places[:-count]
    places = _without_totals(grid, sample, places, notes)
    if grid.lengths is not None:
        _check_lengths(grid, top + start if named else None, places, notes)
    body = _cut(grid, first if named else None, places, notes)
    limits.check_shape(len(places), len(body.columns))
    return body


def _rows(places: np.ndarray, text: str | None = None) -> Message:
    return structure.some_rows((places[:4] + 1).tolist(), len(places), text)


def _described(grid: Grid, places: np.ndarray) -> Message:
    return _rows(places, " ".join(cell for cell in grid.rows(places[0], places[0] + 1)[0] if cell))


def _without_totals(grid: Grid, sample: Sample, places: np.ndarray, notes: list[Message]) -> np.ndarray:
    totals = find_totals(grid, sample, places)
    if len(totals.doubtful):
        notes.append(structure.possible_totals_kept(_described(grid, totals.doubtful)))
    if not len(totals.certain):
        return places
    notes.append(structure.totals_left_out(_described(grid, totals.certain)))
    return np.setdiff1d(places, totals.certain)


def _without_header_lines(
    grid: Grid, sample: Sample, names: Row, places: np.ndarray, notes: list[Message]
) -> np.ndarray:
    if len(places) > 1:
        row = grid.rows(places[0], places[0] + 1)[0]
        if all(re.fullmatch(r"|[:+]?[-=]{3,}[-=:+]*", cell) for cell in row):
            places = places[1:]
        elif row != names and is_units(sample, row):
            notes.append(structure.units_left_out(_described(grid, places[:1])))
            places = places[1:]
    # In a single column of words, a case may well equal the column's name.
    if len(names) < 2 and not sample.typed:
        return places
    same = np.ones(grid.height, bool)
    for name, column in zip(names, grid.columns, strict=True):
        same &= np.asarray(pc.equal(column, name))
        if not same[places].any():
            return places
    if not sample.words(names) and sample.values(names):
        return places
    # Under "urgent, spam", a case may be both. Each name is then a value in other rows as well.
    others = places[~same[places]]
    if all(np.asarray(pc.equal(c, name))[others].any() for name, c in zip(names, grid.columns, strict=True)):
        return places
    notes.append(structure.repeated_headers_left_out(_rows(places[same[places]])))
    return others


def _check_lengths(grid: Grid, header: int | None, places: np.ndarray, notes: list[Message]) -> None:
    assert grid.lengths is not None
    lengths = grid.lengths[places]
    width = int(np.bincount(lengths).argmax() if header is None else grid.lengths[header])
    for column in grid.columns[width:]:
        if (extra := lengths_of(column)[places] > 0).any():
            place = places[extra.argmax()]
            raise Unreadable(refusals.long_row(int(place) + 1, int(grid.lengths[place]), width))
    if header is not None:
        names = grid.rows(header, header + 1)[0]
        width = max(place for place, name in enumerate(names) if name) + 1
    if len(short := places[lengths < width]):
        notes.append(structure.short_rows(_rows(short)))


def _cut(grid: Grid, header: Row | None, places: np.ndarray, notes: list[Message]) -> Body:
    unbroken = places[-1] - places[0] + 1 == len(places)
    columns = [
        column[int(places[0]) : int(places[-1]) + 1] if unbroken else column.take(places)
        for column in grid.columns
    ]
    kept = [
        place
        for place, column in enumerate(columns)
        if (header and header[place]) or lengths_of(column).any()
    ]
    if header is None:
        # Empty columns inside the table keep their place, since only position identifies the others.
        kept = list(range(kept[0], kept[-1] + 1))
        names = [f"column{number}" for number in range(1, len(kept) + 1)]
        notes.append(structure.no_header())
    else:
        names = unique_names([unicodedata.normalize("NFC", header[place]) for place in kept], notes)
    return Body(
        {name: columns[place] for name, place in zip(names, kept, strict=True)}, places + 1, grid.separator
    )
