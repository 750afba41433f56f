"""Keeping the text of the cells that their reading cannot give back: 250.10, 6%, "NA", " gold"."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.domain.labels import label_text
from workbench.intake.reading.grid import TEXT, lengths_of, text_array, unmarked

_LONGEST_FLOAT = 22


def lost_text(texts: pa.ChunkedArray, read: pd.Series, *, plain: bool = False) -> pd.Series | None:
    """A column of `Table.written`, or None where nothing is lost. `plain` is true of bare numerals."""
    lost = _unusual(texts, read.to_numpy()) if plain else _differing(texts, read)
    if not lost.any():
        return None
    coded = texts.filter(pa.array(lost)).dictionary_encode().combine_chunks()
    places, distinct = pd.factorize(pd.array(unmarked(coded.dictionary), dtype="str"))
    codes = np.full(len(lost), -1, np.int32)
    codes[lost] = places[np.asarray(coded.indices)]
    return pd.Series(pd.Categorical.from_codes(codes, distinct))


def _differing(texts: pa.ChunkedArray, read: pd.Series) -> np.ndarray:
    if isinstance(read.dtype, pd.StringDtype):
        shown = pa.array(read, TEXT)
    else:
        codes, distinct = pd.factorize(read)
        shown = text_array(list(map(label_text, distinct.tolist()))).take(pa.array(codes, mask=codes < 0))
    return np.asarray(pc.not_equal(texts, shown.fill_null("")))


def _unusual(texts: pa.ChunkedArray, numbers: np.ndarray) -> np.ndarray:
    """The numerals that Python would write otherwise, found without writing millions of them."""
    lost = np.asarray(pc.starts_with(texts, "+"))
    if numbers.dtype != float:
        return lost
    size = np.abs(numbers)
    lost = lost | (lengths_of(texts) > _LONGEST_FLOAT) | ((size < 1e-4) & (size > 0))
    ends = np.asarray(pc.ends_with(texts, "0")) | np.asarray(pc.ends_with(texts, "."))
    lost[ends] |= np.asarray(pc.match_substring(texts.filter(pa.array(ends)), "."))
    for start in (".", "-."):
        lost |= np.asarray(pc.starts_with(texts, start))
    # Among bare numerals, only an exponent's letter comes after the digits in ASCII.
    letters = (np.frombuffer(piece.buffers()[2] or b"", np.uint8) for piece in texts.chunks)
    if any(each.max(initial=0) > ord("9") for each in letters):
        lost |= np.asarray(pc.match_substring(texts, "e")) | np.asarray(pc.match_substring(texts, "E"))
        lost &= ~np.asarray(pc.ends_with(texts, "e0"))  # A typed cell, as `cell_text` marks it.
    return lost
