"""Keeping the text of the cells that their reading cannot give back: 250.10, 6%, "NA", " gold"."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.domain.labels import label_text
from workbench.intake.reading.distinct_values import DistinctValues
from workbench.intake.reading.grid import TEXT, bytes_of, text_array, unmarked

_LONGEST_FLOAT = 22
_PLUS, _MINUS, _POINT, _ZERO = b"+-.0"


def lost_text(texts: pa.ChunkedArray, read: pd.Series, *, plain: bool = False) -> pd.Series | None:
    """A column of `Table.written`, or None where nothing is lost. `plain` is true of bare numerals."""
    lost = _unusual(texts, read.to_numpy()) if plain else _differing(texts, read)
    if not lost.any():
        return None
    coded = texts.filter(pa.array(lost)).dictionary_encode().combine_chunks()
    if not (bare := unmarked(coded.dictionary)).equals(coded.dictionary):
        coded = bare.take(coded.indices).dictionary_encode()
    codes = np.full(len(lost), -1, np.int32)
    codes[lost] = np.asarray(coded.indices)
    # The public way checks that they are distinct by making each a Python string, which stalls the window.
    distinct = pd.CategoricalDtype._from_fastpath(pd.Index(pd.array(coded.dictionary, dtype="str")), False)
    return pd.Series(pd.Categorical.from_codes(codes, dtype=distinct, validate=False), copy=False)


def lost_text_of(column: DistinctValues, read: pd.Series) -> pd.Series | None:
    """The same, from one cell for each distinct text."""
    rows = np.empty(len(column.distinct), np.int32)
    rows[column.codes] = np.arange(len(read), dtype=np.int32)
    lost = lost_text(pa.chunked_array([column.distinct]), read.iloc[rows])
    return None if lost is None else pd.Series(lost.array.take(column.codes), copy=False)


def _differing(texts: pa.ChunkedArray, read: pd.Series) -> np.ndarray:
    if isinstance(read.dtype, pd.StringDtype):
        shown = pa.array(read, TEXT)
    else:
        # No number is shown with a comma, so millions of them need not be written out to tell.
        commas = np.asarray(pc.match_substring(texts, ",")) if read.dtype == float else None
        codes, distinct = pd.factorize(read if commas is None else read.mask(commas))
        shown = text_array(list(map(label_text, distinct.tolist()))).take(pa.array(codes, mask=codes < 0))
    return np.asarray(pc.not_equal(texts, shown.fill_null("")))


def _unusual(texts: pa.ChunkedArray, numbers: np.ndarray) -> np.ndarray:
    """The numerals that Python would write otherwise, found without writing millions of them."""
    ends = np.cumsum([len(piece) for piece in texts.chunks])[:-1]
    return np.concatenate(list(map(_unusual_in, texts.chunks, np.split(numbers, ends))))


def _unusual_in(texts: pa.Array, numbers: np.ndarray) -> np.ndarray:
    letters, bounds = bytes_of(texts)
    if not len(letters) or (numbers.dtype != float and letters.min() > _PLUS):
        return np.zeros(len(texts), bool)
    sizes, first = np.diff(bounds), letters.take(bounds[:-1], mode="clip")
    lost = first == _PLUS
    if numbers.dtype == float:
        second, last = letters.take(bounds[:-1] + 1, mode="clip"), letters.take(bounds[1:] - 1, mode="clip")
        lost |= (first == _POINT) | ((first == _MINUS) & (second == _POINT)) | (last == _POINT)
        lost |= (sizes > _LONGEST_FLOAT) | ((np.abs(numbers) < 1e-4) & (numbers != 0))
        if len(zeros := np.flatnonzero(last == _ZERO)):
            lost[zeros] |= np.asarray(pc.match_substring(texts.take(zeros), "."))
        # Among bare numerals, only an exponent's letter comes after the digits in ASCII.
        if letters.max() > ord("9"):
            lost |= np.asarray(pc.match_substring(texts, "e")) | np.asarray(pc.match_substring(texts, "E"))
            lost &= ~np.asarray(pc.ends_with(texts, "e0"))  # A typed cell, as `cell_text` marks it.
    return lost & (sizes > 0)
