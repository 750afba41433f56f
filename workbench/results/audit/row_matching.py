"""Finding the cases' own rows in another table."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from workbench.domain.labels import label_text


def texts(values: pd.Series, same: Callable[[object], str] = label_text) -> np.ndarray:
    """As words, so that 7 in one file is 7.0 in another. A blank is None."""
    codes, distinct = pd.factorize(values)
    return np.array([*map(same, distinct), None], dtype=object)[codes]


def keys(frame: pd.DataFrame, columns: Sequence[str]) -> pd.Series:
    """One text per row, or a blank where any of the columns is."""
    first, *others = (pd.Series(texts(frame[name]), dtype="str") for name in columns)
    return first.str.cat(others, sep="\x1f") if others else first


def places(ours: pd.Series, theirs: pd.Series) -> np.ndarray:
    """Where each of our keys first stands among theirs, or -1. Blanks match nothing."""
    first = np.flatnonzero(theirs.notna() & ~theirs.duplicated())
    return np.r_[first, -1][pd.Index(theirs.iloc[first]).get_indexer(pd.Index(ours))]
