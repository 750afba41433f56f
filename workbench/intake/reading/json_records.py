"""Reading JSON and JSON Lines. Nested fields become columns named `a.b`."""

import json
import re
from array import array
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pyarrow as pa

from workbench.domain.errors import Question
from workbench.domain.message import Message
from workbench.intake.reading import limits
from workbench.intake.reading.grid import Body, Grid, cell_text, text_array, transposed, unique_names
from workbench.intake.reading.limits import Unreadable
from workbench.intake.reading.messages import questions, refusals, structure
from workbench.intake.reading.workbooks import named

# Between records: space, commas, comment lines, and the fence of a copied code block.
_BETWEEN = re.compile(r"(?:[\s,\ufeff\x1e]+|(?://|#|```)[^\r\n]*)*+")
_DECODER = json.JSONDecoder(strict=False)


def read_records(
    data: bytes, suffix: str, wanted: str | None, notes: list[Message]
) -> tuple[Body | Grid, tuple[str, ...]]:
    """The cases, and the names of the lists that the file offers in the way a workbook offers sheets."""
    if len(data) > 5 * limits.MOST_CELLS:  # Each cell takes a name, a colon and a value.
        limits.check_cells(data.count(b'":') - data.count(b'\\":') - data.count(b'":{') - data.count(b'": {'))
    text = data.decode()
    position = _skip(text, 0)
    lists: tuple[str, ...] = ()
    if position == len(text):
        raise Unreadable(refusals.empty())
    records: Iterable[Any]
    if re.compile(r"\[\s*\{").match(text, position):
        records = _values(text, position + 1, in_list=True)
    else:
        first, end = _value(text, position)
        if _skip(text, end) < len(text):
            records = list(_values(text, position)) if isinstance(first, list) else _values(text, position)
        elif isinstance(first, dict) and suffix not in (".jsonl", ".ndjson"):
            records, lists = _inside(first, wanted, notes)
        else:
            records = first if isinstance(first, list) else [first]
    if isinstance(records, list) and records and all(isinstance(record, list) for record in records):
        limits.check_shape(len(records), max(map(len, records)))
        columns = transposed([[_text(cell, 1) for cell in record] for record in records])
        return Grid.of(pa.chunked_array([column]) for column in columns), lists
    return _body(records, notes), lists


def _skip(text: str, position: int) -> int:
    found = _BETWEEN.match(text, position)
    return found.end() if found else position


def _value(text: str, position: int) -> tuple[Any, int]:
    try:
        return _DECODER.raw_decode(text, position)
    except json.JSONDecodeError as error:
        if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
            raise Unreadable(refusals.json_cut_short()) from None
        after_comma = text[max(0, error.pos - 200) : error.pos + 1].rstrip("}]").rstrip().endswith(",")
        raise Unreadable(refusals.bad_json(error.lineno, error.colno, after_comma)) from None
    except RecursionError:
        raise limits.too_deep() from None
    except ValueError:
        raise Unreadable(refusals.huge_number()) from None


def _values(text: str, position: int, *, in_list: bool = False) -> Iterator[Any]:
    """One at a time, which keeps memory low and lets the window's thread run in between."""
    while (position := _skip(text, position)) < len(text):
        if in_list and text[position] == "]":
            position = _skip(text, position + 1)
            if position == len(text):
                return
            if text[position] != "[":
                raise Unreadable(refusals.more_after_records())
            position += 1
            continue
        value, position = _value(text, position)
        yield value
    if in_list:
        raise Unreadable(refusals.json_cut_short())


def _inside(
    document: dict[str, Any], wanted: str | None, notes: list[Message]
) -> tuple[list[Any], tuple[str, ...]]:
    """The records in a file that is a single object, in each of the shapes that pandas writes."""
    values = list(document.values())
    names, rows = document.get("columns"), document.get("data")
    if isinstance(names, list) and isinstance(rows, list) and all(isinstance(row, list) for row in rows):
        if any(len(row) != len(names) for row in rows):
            raise Unreadable(refusals.uneven_rows())
        names = unique_names([str(name) for name in names], notes)
        return [dict(zip(names, row, strict=True)) for row in rows], ()
    if lists := dict(_record_lists(document, "", 0)):
        if "data" in lists:
            lists.pop("schema.fields", None)
        if wanted is None and len(lists) > 1:
            raise Question(
                questions.which_list(),
                "sheet",
                [(name, f"{name} ({len(records):,})") for name, records in lists.items()],
            )
        name = next(iter(lists)) if wanted is None else named(wanted, tuple(lists))
        if len(document) > 1:
            notes.append(structure.list_read(name))
        return lists[name], tuple(lists)
    if values and all(isinstance(value, list) for value in values):
        if len(set(map(len, values))) > 1:
            raise Unreadable(refusals.uneven_lists())
        return [dict(zip(document, row, strict=True)) for row in zip(*values, strict=True)], ()
    if values and all(isinstance(value, dict) for value in values):
        keys = dict.fromkeys(key for value in values for key in value)
        if all(map(str.isdigit, keys)) and not all(map(str.isdigit, document)):
            return [{name: value.get(key) for name, value in document.items()} for key in keys], ()
        if len(values) > 1 and len(keys) <= 2 * min(map(len, values)):
            label = "id" if "id" not in keys else "(key)"
            notes.append(structure.entries_as_rows(label))
            return [{label: key, **value} for key, value in document.items()], ()
    return [document], ()


def _record_lists(document: dict[str, Any], prefix: str, depth: int) -> Iterator[tuple[str, list[Any]]]:
    for key, value in document.items():
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
            yield prefix + key, value
        elif isinstance(value, dict) and depth < 2:
            yield from _record_lists(value, f"{prefix}{key}.", depth + 1)


def _text(value: Any, depth: int) -> str:
    level = [value] if isinstance(value, list | dict) else []
    while level:
        depth += 1
        if depth > limits.MOST_NESTING:
            raise limits.too_deep()
        inner = (item for each in level for item in (each.values() if isinstance(each, dict) else each))
        level = [item for item in inner if isinstance(item, list | dict)]
    return cell_text(value)


def _body(records: Iterable[Any], notes: list[Message]) -> Body:
    # Only the cells that are there, as padding thousands of rare fields would fill the memory.
    cells: dict[tuple[str, ...], list[str]] = {}
    rows: dict[tuple[str, ...], array[int]] = {}
    parents: set[tuple[str, ...]] = set()
    count = 0

    def add(record: dict[str, Any], path: tuple[str, ...]) -> None:
        if len(path) >= limits.MOST_NESTING:
            raise limits.too_deep()
        for key, value in record.items():
            place = (*path, key)
            if type(value) is dict:
                parents.add(place)
                add(value, place)
                continue
            column = cells.get(place)
            if column is None:
                column, rows[place] = cells.setdefault(place, []), array("i")
                limits.check_shape(count, len(cells))
            rows[place].append(count)
            column.append(value if type(value) is str else _text(value, len(place)))

    for record in records:
        add(record if isinstance(record, dict) else {"column1": record}, ())
        count += 1
        if count % 10_000 == 0:
            limits.check_shape(count, len(cells))
    # A null in place of a nested object is not a column of its own.
    cells = {place: column for place, column in cells.items() if place not in parents or any(column)}
    if not cells:
        raise Unreadable(refusals.no_records())
    limits.check_shape(count, len(cells))
    names = unique_names(
        [".".join(place).strip().encode(errors="replace").decode() for place in cells], notes
    )

    def padded(place: tuple[str, ...]) -> pa.ChunkedArray:
        taken = np.zeros(count, np.int32)
        taken[np.asarray(rows[place])] = np.arange(1, len(cells[place]) + 1)
        return pa.chunked_array([text_array(["", *cells[place]]).take(taken)])

    grid = Grid.of(map(padded, cells))
    spaced = {names[place]: column for place, column in grid.spaced.items()}
    return Body(dict(zip(names, grid.columns, strict=True)), np.arange(1, count + 1), spaced=spaced)
