"""Telling the user how a column's values were read."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from workbench.domain.wording import counted, listed, quoted
from workbench.intake.reading.distinct_values import DistinctValues
from workbench.intake.reading.grid import lengths_of, matching, shown
from workbench.intake.reading.numerals import Spelled

_DATE_NAME = re.compile(
    r"(?i)(^|[^a-z])(date|datum|fecha|dob|day|time|timestamp|at)($|[^a-z])|(?-i:[a-z]Date)"
)


def has_strays(column: DistinctValues, good: np.ndarray, what: str, notes: list[str]) -> bool:
    """A column with strays stays as written: blanking "3+" or "C536379" would lose it for good."""
    strays = ~good & ~column.blank
    if strays.any() and column.count(good) >= (count := column.count(strays)):
        notes.append(
            f"{quoted(column.name)} is mostly {what}, but was read as words because of "
            f"{counted(count, 'other value')}{', such as' if strays.sum() > 3 else ':'} "
            f"{column.examples(strays)}. Correct the file"
            + (", or change the column's kind to number." if what == "numbers" else " to use it as dates.")
        )
    return bool(strays.any())


def blank_notes(column: DistinctValues) -> Iterator[str]:
    marked = column.blank & (lengths_of(column.distinct) > 0)
    if marked.any():
        spellings = listed(map(shown, column.distinct.filter(pa.array(marked)).to_pylist()), last="or")
        cells = counted(column.count(marked), "cell")
        yield f"In {quoted(column.name)}, {spellings} was read as blank ({cells})."


def plain_number_notes(name: str, texts: pa.ChunkedArray, numbers: np.ndarray) -> Iterator[str]:
    if np.isnan(numbers).all():
        yield f"{quoted(name)} has no values."
        return
    if (commas := matching(texts[:200], ",")).any():
        yield _example(name, texts[int(commas.argmax())].as_py(), numbers[commas.argmax()])
    if _DATE_NAME.search(name) and np.nanmin(numbers) > 10_000 and np.nanmax(numbers) < 60_000:
        yield (
            f"{quoted(name)} may hold dates as a spreadsheet's day counts, such as {np.nanmin(numbers):.0f}. "
            "They were read as numbers; to use them as dates, format them as dates and save the file again."
        )


def spelling_notes(column: DistinctValues, spelled: Spelled, values: np.ndarray) -> Iterator[str]:
    name, percent = quoted(column.name), spelled.percent
    if np.isinf(values).any():
        yield f"{name} has infinite values: {column.examples(np.isinf(values))}."
    plain = matching(column.distinct, r"^[+-]?(\d*\.?\d*([eE][+-]?\d+)?|(?i:inf.*))$")
    # The most surprising reading makes the best example.
    for which in (percent, spelled.doubtful & (np.abs(values) >= 1000), spelled.is_number & ~plain):
        if which.any():
            yield _example(column.name, column.first(which), values[which.argmax()])
            break
    if percent.any() and (bare := spelled.is_number & ~percent & (values != 0)).any():
        yield f"In {name}, values with no percent sign were not divided by 100: {column.examples(bare)}."
    if len(spelled.marks) > 1:
        yield f"{name} has both decimal points and decimal commas. Both were read as decimals."


def _example(name: str, text: str, value: float) -> str:
    number = np.format_float_positional(float(value), trim="-")
    return f"In {quoted(name)}, values such as {shown(text)} were read as {number}."
