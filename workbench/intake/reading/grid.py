"""Cells as text, the form that every format is brought into before columns get their types."""

import datetime as dt
import json
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.domain.message import Message
from workbench.intake.reading import limits
from workbench.intake.reading.messages import structure

TEXT = pa.large_string()
T = TypeVar("T")
R = TypeVar("R")

_MANY_ROWS = 5_000
_SPACES = " \t\r\n\v\f\xa0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff"
_LIKE_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True)
class Grid:
    """Everything in a file or sheet, titles and header included. An empty cell is ""."""

    columns: list[pa.ChunkedArray]
    # How many cells each row of a text file had before it was padded.
    lengths: np.ndarray | None = None
    separator: str | None = None
    spaced: dict[int, pa.ChunkedArray] = field(default_factory=dict)
    """The columns that had spaces around values, as they were, by their place."""
    hidden: Sequence[int] = ()
    """The rows of a sheet that are hidden or filtered out."""
    unsaved: Sequence[int] = ()
    """The rows of a sheet with a formula that was never worked out."""
    percentages: Collection[int] = ()
    """The columns in which a sheet holds numbers, and only shows them as percentages."""

    @classmethod
    def of(
        cls,
        columns: Iterable[pa.ChunkedArray],
        lengths: np.ndarray | None = None,
        separator: str | None = None,
    ) -> "Grid":
        """Without spaces around the values, and checked against the limit on length."""
        given = list(columns)
        results = in_parallel(trimmed, given, rows=max(map(len, given), default=0))
        spaced = {place: given[place] for place, (_, changed) in enumerate(results) if changed}
        return cls([column for column, _ in results], lengths, separator, spaced)

    @property
    def height(self) -> int:
        return len(self.columns[0]) if self.columns else 0

    def rows(self, start: int, stop: int) -> list[list[str]]:
        pieces = [column[start:stop].to_pylist() for column in self.columns]
        return [list(row) for row in zip(*pieces, strict=True)]


@dataclass(frozen=True)
class Body:
    """The named columns of cases, and the number that the user knows each row by."""

    columns: dict[str, pa.ChunkedArray]
    row_numbers: np.ndarray
    separator: str | None = None
    spaced: dict[str, pa.ChunkedArray] = field(default_factory=dict)
    percentages: Collection[str] = ()


def cell_text(value: object) -> str:
    """A typed cell spelled so that reading it back cannot change it."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float):
        text = "" if value != value else repr(float(value))
        # An exponent keeps a true 1.234 from being taken for a thousand and more.
        return text + "e0" if text[-4:-3] == "." and _LIKE_THOUSANDS.fullmatch(text) else text
    if isinstance(value, dt.datetime):
        return value.isoformat(" ")
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def unmarked(texts: pa.Array) -> pa.Array:
    """Without the exponent that `cell_text` adds."""
    if not pc.any(pc.ends_with(texts, "e0")).as_py():
        return texts
    return pc.replace_substring_regex(texts, f"^({_LIKE_THOUSANDS.pattern})e0$", r"\1")


def text_array(texts: Sequence[str | None]) -> pa.Array:
    """Texts as the Arrow array that the readers of numbers and dates take."""
    try:
        return pa.array(texts, TEXT)
    except UnicodeEncodeError:
        # Half an emoji, left where a text was cut short.
        return pa.array([text and text.encode(errors="replace").decode() for text in texts], TEXT)


def transposed(rows: Sequence[Sequence[str]]) -> list[pa.Array]:
    return [text_array(cells) for cells in zip_longest(*rows, fillvalue="")]


def lengths_of(texts: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return np.asarray(pc.binary_length(texts))


def bytes_of(texts: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    """The bytes of all the texts, without a copy, and the bounds of each text among them."""
    _, offsets, data = texts.buffers()
    bounds = (
        np.frombuffer(offsets, np.int64, len(texts) + 1, 8 * texts.offset) if len(texts) else np.zeros(1, int)
    )
    letters = np.frombuffer(data or b"", np.uint8)[bounds[0] : bounds[-1]]
    return letters, bounds - bounds[0] if bounds[0] else bounds


def matching(texts: pa.Array | pa.ChunkedArray, pattern: str) -> np.ndarray:
    return np.asarray(pc.match_substring_regex(texts, pattern))


def in_parallel(work: Callable[[T], R], items: Sequence[T], *, rows: int = _MANY_ROWS) -> list[R]:
    """For work done inside Arrow, which lets go of the GIL. On few `rows`, threads save nothing."""
    if len(items) < 2 or rows < _MANY_ROWS:
        return list(map(work, items))
    with ThreadPoolExecutor(min(8, pa.cpu_count())) as pool:
        return list(pool.map(work, items))


def trimmed(column: pa.ChunkedArray) -> tuple[pa.ChunkedArray, bool]:
    """The column without spaces around its values, and whether it had any."""
    pieces = [bytes_of(piece) for piece in column.chunks]
    if any(np.diff(bounds).max(initial=0) > limits.MOST_CELL_LENGTH for _, bounds in pieces):
        too_long = np.asarray(pc.utf8_length(column)) > limits.MOST_CELL_LENGTH
        if too_long.any():
            raise limits.long_cell(int(too_long.argmax()) + 1)
    if not any(_may_have_spaces(*each) for each in pieces):
        return column, False
    result = pc.utf8_trim(column, _SPACES)
    return result, bool(lengths_of(result).sum() != sum(len(letters) for letters, _ in pieces))


def _may_have_spaces(letters: np.ndarray, bounds: np.ndarray) -> bool:
    """At the ends of a text. Read as signed, every byte of a space of any kind is below "!"."""
    signed = letters.view(np.int8)
    return signed.min(initial=127) < ord("!") and any(
        signed.take(ends, mode="clip").min() < ord("!") for ends in (bounds[:-1], bounds[1:] - 1)
    )


def unique_names(names: Sequence[str], notes: list[Message]) -> list[str]:
    """Named as pandas would, since models remember the names they were trained with."""
    wanted = [name or f"Unnamed: {place}" for place, name in enumerate(names)]
    taken, given = set(wanted), dict[str, None]()
    for name in wanted:
        new, copy = name, 0
        while new in given or (copy and new in taken):
            copy += 1
            new = f"{name}.{copy}"
        given[new] = None
    if renamed := [new for old, new in zip(wanted, given, strict=True) if old != new]:
        notes.append(structure.columns_renamed(renamed))
    return list(given)
