"""Cutting the table of cases out of a grid: no titles, blank rows or totals."""

import re
import unicodedata
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.domain.errors import Question
from workbench.domain.message import Message
from workbench.domain.table import ReadOptions
from workbench.intake.reading import limits
from workbench.intake.reading.footer import find_footer
from workbench.intake.reading.grid import Body, Grid, lengths_of, unique_names
from workbench.intake.reading.header import (
    SAMPLE_ROWS,
    Row,
    Sample,
    describes_columns,
    find_start,
    has_header,
    two_rows,
)
from workbench.intake.reading.limits import Unreadable
from workbench.intake.reading.messages import questions, refusals, structure
from workbench.intake.reading.short_rows import first_shifted
from workbench.intake.reading.subtotals import find_totals

_MOST_HEADER_LINES = 3
_ROWS_COMPARED = 500


def find_body(grid: Grid, options: ReadOptions, notes: list[Message]) -> Body:
    used = np.zeros(grid.height, bool)
    for column in grid.columns:
        if not used.all():
            used |= lengths_of(column) > 0
    only_formulas = sorted({row for row in grid.unsaved if row >= grid.height or not used[row]})
    if len(only_formulas) > 1:  # One may be the totals.
        raise Unreadable(refusals.unsaved_formulas(int(only_formulas[0]) + 1))
    if not used.any():
        raise Unreadable(refusals.empty())
    used[: options.skip_rows or 0] = False
    if not used.any():
        raise Unreadable(refusals.all_skipped(options.skip_rows or 0))
    top = int(used.argmax())
    sample = Sample(grid.rows(top, top + SAMPLE_ROWS), top)
    start = find_start(sample, options.header) if options.skip_rows is None else 0
    named = has_header(sample, start) if options.header is None else options.header
    first, above = sample.rows[start], start
    if named and (joined := two_rows(sample, start)):
        above, first = joined
        start = above + 1
    if len(titles := top + np.flatnonzero(used[top : top + above])):
        notes.append(structure.titles_left_out(_described(grid, titles)))
    places = np.flatnonzero(used)
    places = places[places >= top + start + named]
    if blank := int((~used[places[0] : places[-1]]).sum()) if len(places) else 0:
        notes.append(structure.blank_rows_left_out(blank))
    if named:
        places = _without_header_lines(grid, sample, first, places, notes)
    if not len(places):
        raise Unreadable(refusals.only_header())
    if blank and _only_ticks(grid, places):
        raise Unreadable(refusals.blank_rows_may_be_cases(blank))
    if count := find_footer(grid, sample, places):
        notes.append(structure.footer_left_out(_described(grid, places[-count:])))
        places = places[:-count]
    places = find_totals(grid, sample, places).kept(places, options, partial(_described, grid), notes)
    places = _without_hidden(grid, places, options, notes)
    if len(grid.unsaved) and len(unsaved := places[np.isin(places, grid.unsaved)]):
        raise Unreadable(refusals.unsaved_formulas(int(unsaved[0]) + 1))
    if grid.lengths is not None:
        _check_lengths(grid, top + start if named else None, places, notes)
    body = _cut(grid, first if named else None, places, notes)
    limits.check_shape(len(places), len(body.columns))
    return body


def _only_ticks(grid: Grid, places: np.ndarray) -> bool:
    """Whether each column holds one value or nothing, so that an empty row says "no" throughout."""
    values = [set(pc.unique(each.take(places[:_ROWS_COMPARED])).to_pylist()) for each in grid.columns]
    ticked = [each for each in values if each != {""}]
    return all(len(each - {""}) == 1 for each in ticked) and any("" in each for each in ticked)


def _rows(places: np.ndarray, text: str | None = None) -> Message:
    return structure.some_rows((places[:4] + 1).tolist(), len(places), text)


def _described(grid: Grid, places: np.ndarray) -> Message:
    return _rows(places, " ".join(cell for cell in grid.rows(places[0], places[0] + 1)[0] if cell))


def _without_hidden(grid: Grid, places: np.ndarray, options: ReadOptions, notes: list[Message]) -> np.ndarray:
    """A filter may pick the cases, or be left over from a look at them."""
    if not len(grid.hidden):
        return places
    hidden = np.isin(places, grid.hidden)
    if not hidden.any() or hidden.all() or options.hidden_rows == "keep":
        return places
    if options.hidden_rows is None:
        count, total = int(hidden.sum()), len(places)
        raise Question(
            questions.hidden_rows(count, total),
            "hidden_rows",
            [("keep", f"Use all {total:,} rows"), ("skip", f"Use the {total - count:,} that show")],
        )
    notes.append(structure.hidden_left_out(_rows(places[hidden])))
    return places[~hidden]


def _without_header_lines(
    grid: Grid, sample: Sample, names: Row, places: np.ndarray, notes: list[Message]
) -> np.ndarray:
    start = int(places[0]) if len(places) else 0
    below = grid.rows(start + _MOST_HEADER_LINES, start + SAMPLE_ROWS)
    for _ in range(min(_MOST_HEADER_LINES, len(places) - 1)):
        row = grid.rows(places[0], places[0] + 1)[0]
        if not all(re.fullmatch(r"|[:+]?[-=]{3,}[-=:+]*", cell) for cell in row):
            if row == names or not describes_columns(sample, row, below):
                break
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
    if grid.lengths.min() == len(grid.columns):
        return
    counts, lengths = grid.lengths, grid.lengths[places]
    width = int(np.bincount(lengths).argmax() if header is None else grid.lengths[header])
    for column in grid.columns[width:]:
        if (extra := lengths_of(column)[places] > 0).any():
            place = places[extra.argmax()]
            raise Unreadable(refusals.long_row(int(place) + 1, int(grid.lengths[place]), width))
    if header is not None:
        names = grid.rows(header, header + 1)[0]
        width = max(place for place, name in enumerate(names) if name) + 1
    if not len(short := places[lengths < width]):
        return

    def some(among: np.ndarray) -> tuple[np.ndarray, list[Row]]:
        taken = among[:: len(among) // _ROWS_COMPARED + 1]
        columns = [column.take(taken).to_pylist() for column in grid.columns[:width]]
        return taken, [
            list(row[: counts[place]]) for place, row in zip(taken, zip(*columns, strict=True), strict=True)
        ]

    short_places, short_rows = some(short)
    if (found := first_shifted(short_rows, some(places[lengths >= width])[1])) is not None:
        raise Unreadable(refusals.shifted_row(int(short_places[found]) + 1, len(short_rows[found]), width))
    notes.append(structure.short_rows(_rows(short)))


def _cut(grid: Grid, header: Row | None, places: np.ndarray, notes: list[Message]) -> Body:
    unbroken = places[-1] - places[0] + 1 == len(places)

    def cases(column: pa.ChunkedArray) -> pa.ChunkedArray:
        return column[int(places[0]) : int(places[-1]) + 1] if unbroken else column.take(places)

    columns = list(map(cases, grid.columns))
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
    named = dict(zip(names, kept, strict=True))
    spaced = {name: cases(grid.spaced[place]) for name, place in named.items() if place in grid.spaced}
    percentages = [name for name, place in named.items() if place in grid.percentages]
    cut = {name: columns[place] for name, place in named.items()}
    return Body(cut, places + 1, grid.separator, spaced, percentages)
