"""Reading CSV and its relatives into a grid."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from workbench.domain.message import Message
from workbench.intake.reading import limits, separators
from workbench.intake.reading.grid import TEXT, Grid, in_parallel, matching, transposed
from workbench.intake.reading.messages import structure
from workbench.intake.reading.splitting import LINE, SPACES, Splitter

BLOCK_BYTES = 1 << 22
_EXCEL_HINT = re.compile(rb'"?sep=([^\r\n"])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_LINE_END = re.compile(rb"\r\n|\r|\n")


def read_grid(data: bytes, separator: str | None, skip_rows: int, notes: list[Message]) -> Grid:
    if hint := _EXCEL_HINT.match(data):
        # The line becomes a blank row, so that later rows keep their numbers.
        separator, data = separator or hint[1].decode(), data[hint.end() :]
    trial = separators.choose(data, _after_lines(data, skip_rows), separator)
    if not separator and separators.is_wrapped(trial):
        notes.append(structure.lines_unquoted())
        data = "\n".join(row[0] for row in Splitter(data, trial.separator).rows(0, len(data))).encode()
        trial = separators.choose(data, _after_lines(data, skip_rows), None)
    _check_size(data, trial.width)
    data = _without_bare_na(data, trial.separator, notes)
    splitter = Splitter(data, trial.separator, trial.width)
    blocks: list[list[pa.Array]] = []
    lengths: list[np.ndarray] = []
    height = widest = 0
    for block, cells in _blocks(splitter):
        blocks.append(block)
        lengths.append(cells)
        height, widest = height + len(cells), max(widest, len(block))
        limits.check_shape(height - 1, widest, spare_rows=1000)
    if splitter.stray_quotes:
        notes.append(structure.stray_quotes())
    for block in blocks:
        if len(block) < widest:
            block += [pa.repeat(pa.scalar("", TEXT), len(block[0]))] * (widest - len(block))
    columns = (pa.chunked_array(pieces, TEXT) for pieces in zip(*blocks, strict=True))
    grid = Grid.of(columns, np.concatenate(lengths), trial.separator)
    return _with_row_names(grid) if re.match(rb'"[^\n]*\n"', data) else grid


def _check_size(data: bytes, width: int) -> None:
    """Before any cell is made, since a table near the limit takes gigabytes."""
    limits.check_shape(0, width)
    end = b"\n" if b"\n" in data else b"\r"
    pieces = np.array_split(np.frombuffer(data, np.uint8), (len(data) >> 20) + 1)
    if sum(np.count_nonzero(each == end[0]) for each in pieces) <= min(
        limits.MOST_ROWS, limits.MOST_CELLS // max(width, 1)
    ):
        return
    rows = quotes = 0
    for start in range(0, len(data), 1 << 24):
        letters = np.frombuffer(data, np.uint8, min(1 << 24, len(data) - start), start)
        marks = np.flatnonzero(letters == ord('"'))
        rows += int(((quotes + np.searchsorted(marks, np.flatnonzero(letters == end[0]))) % 2 == 0).sum())
        quotes += len(marks)
    limits.check_shape(rows - 1, width, spare_rows=1000)


def _without_bare_na(data: bytes, separator: str, notes: list[Message]) -> bytes:
    """R quotes every word, so its bare NA is a blank, while "NA" is a name."""
    if not data.startswith(b'"') or b"NA" not in data:
        return data
    marks = b" \t" if separator == SPACES else separator.encode()
    start = re.sub(rb'"[^"]*"', b"", data[: _block_end(data, 0, 1 << 16)]).partition(b'"')[0]
    if re.search(rb"[A-Za-z]", re.sub(rb"NA|NaN|TRUE|FALSE|Inf|\d[eET][\d+-]|\dZ", b"", start)):
        return data
    letters = np.frombuffer(data + b"\n", np.uint8).copy()
    places = np.flatnonzero(letters[:-2] == ord("N"))
    ends = list(marks + b"\r\n")
    places = places[
        (letters[places + 1] == ord("A"))
        & np.isin(letters[places - 1], ends)
        & np.isin(letters[places + 2], ends)
    ]
    places = places[np.searchsorted(np.flatnonzero(letters == ord('"')), places) % 2 == 0]
    if not len(places):
        return data
    notes.append(structure.bare_na_blank(len(places)))
    letters[places] = letters[places + 1] = ord('"')
    return letters[:-1].tobytes()


def _blocks(splitter: Splitter) -> Iterator[tuple[list[pa.Array], np.ndarray]]:
    """Columns and row lengths, block by block, so that an untidy line slows only its own block."""
    data, width, position = splitter.data, splitter.width, 0
    while position < len(data):
        ends = [position]
        while len(ends) <= 8 and ends[-1] < len(data):
            ends.append(_block_end(data, ends[-1], max(BLOCK_BYTES, width * 2048)))
        spans = list(pairwise(ends))
        tidy = in_parallel(
            lambda span: _read_strictly(data[span[0] : span[1]], splitter.separator, width), spans
        )
        for (start, stop), block in zip(spans, tidy, strict=True):
            # A quoted cell may have carried the previous block past the start of this one.
            if block and position == start:
                yield block, np.full(len(block[0]), width, np.int32)
                position = stop
            elif rows := list(splitter.rows(position, stop)):
                limits.check_shape(len(rows), max(map(len, rows)))
                yield transposed(rows), np.array([len(row) for row in rows], np.int32)
                position = splitter.position


def _after_lines(data: bytes, count: int) -> int:
    position = 0
    while count and position < len(data) and (line := LINE.match(data, position)):
        position, count = line.end(), count - 1
    return position if position < len(data) else 0


def _block_end(data: bytes, start: int, size: int) -> int:
    """The end of a line, if possible outside quotation marks."""
    stop, quotes = start, 0
    for step in (size, *[0] * 200):
        found = _LINE_END.search(data, stop + step)
        if not found:
            return len(data)
        if data.find(b'"', stop, found.end()) >= 0:
            quotes += data.count(b'"', stop, found.end())
        stop = found.end()
        if quotes % 2 == 0:
            break
    return stop


def _read_strictly(block: bytes, separator: str, width: int) -> list[pa.Array] | None:
    """The block's columns, or None unless it is regular CSV. Arrow itself lets bad quoting pass."""
    if separator == SPACES or len(separator.encode()) > 1:
        return None
    mark = f"\\x{ord(separator):02x}"
    if b'"' in block:
        cell = f'(?:"(?:[^"]|"")*"| *(?:[^" {mark}\\r\\n][^{mark}\\r\\n]*)?)'
        if not matching(pa.array([block], pa.large_binary()), f"\\A(?:{cell}[{mark}\\r\\n])*{cell}\\z")[0]:
            return None
    names = [str(place) for place in range(width)]
    try:
        table = csv.read_csv(
            pa.BufferReader(block),
            csv.ReadOptions(column_names=names, use_threads=False, block_size=min(len(block) + 1, 1 << 30)),
            csv.ParseOptions(delimiter=separator, newlines_in_values=True, ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    columns = [each.chunk(0) if each.num_chunks == 1 else each.combine_chunks() for each in table.columns]
    if b'"' in block and block.count(b"\n" if b"\n" in block else b"\r") > len(table):
        # A cell with both separators and line breaks may be rows caught between stray quotation marks.
        suspect = f"{mark}[^\\r\\n]*[\\r\\n]|[\\r\\n][^\\r\\n]*{mark}"
        if any(pc.any(pc.match_substring_regex(column, suspect)).as_py() for column in columns):
            return None
    return columns


def _with_row_names(grid: Grid) -> Grid:
    """R writes quoted row names first in each row, and gives them no name in the header."""
    assert grid.lengths is not None
    width = len(grid.columns)
    if grid.lengths[0] != width - 1 or (grid.lengths[1:] != width).any() or width < 3:
        return grid
    if pc.count_distinct(grid.columns[0][1:]).as_py() < grid.height - 1 or not any(
        grid.columns[-1][:50].to_pylist()
    ):
        return grid
    names = ["", *grid.rows(0, 1)[0][:-1]]

    def named(place: int, column: pa.ChunkedArray) -> pa.ChunkedArray:
        return pa.chunked_array([pa.array([names[place]], TEXT), *column[1:].chunks])

    columns = [named(place, column) for place, column in enumerate(grid.columns)]
    return Grid(columns, np.full(grid.height, width), grid.separator, grid.spaced)
