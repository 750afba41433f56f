"""Telling the user how a column's values were read."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from workbench.domain.message import Kind, Message
from workbench.intake.reading.distinct_values import DistinctValues
from workbench.intake.reading.grid import lengths_of, matching
from workbench.intake.reading.messages import values as value_notes
from workbench.intake.reading.numerals import NumberTexts


def has_strays(column: DistinctValues, good: np.ndarray, kind: Kind[...], notes: list[Message]) -> bool:
    """A column with strays is words, as "3+" among counts or "C536379" among invoices shows."""
    strays = ~good & ~column.blank
    if strays.any() and column.count(good) >= (count := column.count(strays)):
        notes.append(kind(column.name, count, int(strays.sum()), *column.examples(strays)))
    return bool(strays.any())


def blank_notes(column: DistinctValues) -> Iterator[Message]:
    marked = column.blank & (lengths_of(column.distinct) > 0)
    if marked.any():
        marks = column.distinct.filter(pa.array(marked)).to_pylist()
        yield value_notes.read_as_blank(column.name, marks, column.count(marked))


def plain_number_notes(name: str, texts: pa.ChunkedArray, numbers: np.ndarray) -> Iterator[Message]:
    if np.isnan(numbers).all():
        yield value_notes.no_values(name)
        return
    if (commas := matching(texts[:200], ",")).any():
        yield _example(name, texts[int(commas.argmax())].as_py(), numbers[commas.argmax()])


def spelling_notes(column: DistinctValues, spelled: NumberTexts, values: np.ndarray) -> Iterator[Message]:
    name, percent = column.name, spelled.percent
    if np.isinf(values).any():
        yield value_notes.infinite_values(name, *column.examples(np.isinf(values)))
    plain = matching(column.distinct, r"^[+-]?(\d*\.?\d*([eE][+-]?\d+)?|(?i:inf.*))$")
    # The most surprising reading makes the best example.
    for which in (percent, spelled.doubtful & (np.abs(values) >= 1000), spelled.is_number & ~plain):
        if which.any():
            yield _example(column.name, column.first(which), values[which.argmax()])
            break
    if len(spelled.marks) > 1:
        yield value_notes.mixed_decimal_marks(name)


def _example(name: str, text: str, value: float) -> Message:
    signs = bool(re.search(r"[^\d\s.,'’()+−-]", text))
    return value_notes.numbers_rewritten(name, signs, text, float(value))
