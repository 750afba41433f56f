"""Finding a panel's frozen cases among today's, which may have been sorted, added to or corrected."""

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from workbench.domain.cases import Cases


def _identities(frame: pd.DataFrame, columns: list[str]) -> pd.Index:
    # One new case with a blank or a fraction turns a column's 3 into 3.0.
    texts = {
        name: frame[name].astype(str).str.removesuffix(".0") if is_numeric_dtype(frame[name]) else frame[name]
        for name in columns
    }
    plain = pd.DataFrame(texts).astype(str).where(frame[columns].notna(), "")
    hashes = pd.util.hash_pandas_object(plain, index=False)
    return pd.Index(hashes.to_numpy() + hashes.groupby(hashes).cumcount().to_numpy(np.uint64))


def frozen_rows(frozen: Cases, now: Cases) -> np.ndarray | None:
    """Each of today's cases as a row of the frozen table, or -1 if it is new. None: they share no case."""
    then, today = frozen.setup.cases, now.setup.cases
    if then and today and then.fingerprint == today.fingerprint:
        return np.arange(len(now))
    columns = list(frozen.setup.named("input", "context", "id", "unit")) or list(frozen.frame.columns)
    if not set(columns) <= set(now.frame.columns):
        return None
    rows = _identities(frozen.frame, columns).get_indexer(_identities(now.frame, columns))
    return rows if (rows >= 0).any() else None
