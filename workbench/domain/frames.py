"""Changing columns that a user has named."""

from collections.abc import Mapping
from typing import Any

import pandas as pd


def assigned(frame: pd.DataFrame, columns: Mapping[Any, Any]) -> pd.DataFrame:
    """As `DataFrame.assign`, which fails on a column called “self”."""
    frame = frame.copy(deep=False)
    for name, values in columns.items():
        frame[name] = values
    return frame
