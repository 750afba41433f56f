"""Values of a column that a model did not meet in training."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases
from workbench.domain.message import Message
from workbench.engine.models import input_messages as messages
from workbench.engine.models.input_columns import ModelInputs
from workbench.sdk.categories import match_categories

_MATERIAL = 0.05
"""A sound model meets a few categories that were too rare to be in its training."""
_FEW_VALUES = 20


@dataclass(frozen=True)
class UnknownValues:
    column: str
    message: Message
    may_be_respelt: bool
    """Most are unknown, or one of its few categories is absent, as when "M" has become "Male"."""


def unknown_values(feed: ModelInputs, cases: Cases) -> Iterator[UnknownValues]:
    for column, name in zip(feed.columns, feed.names, strict=True):
        if name not in feed.known:
            continue
        known, counts = feed.known[name], feed.column(cases.frame, column, name).value_counts()
        counts = counts[counts > 0]
        given = match_categories(pd.Series(counts.index.astype(object), dtype=object), known)
        strange = counts[~(given.isna() | given.isin(known)).to_numpy()]
        if not len(strange) or (share := strange.sum() / counts.sum()) < _MATERIAL:
            continue
        about = cases.setup.column(column)
        # Names, ids and other values that few cases share would point to single cases.
        common = strange.index[strange >= min(5, len(cases) / _FEW_VALUES)].tolist()
        if about.kind == "text" or about.role in ("id", "unit"):
            common = []
        names = [value for value in known if not pd.isna(value) and value != ""]
        message = messages.unknown_categories(
            column, int(strange.sum()), int(counts.sum()), len(cases), common, names
        )
        absent = len(names) <= 3 * _FEW_VALUES and not set(names) <= set(given)
        yield UnknownValues(column, message, bool(common) and (absent or share > 0.5))


def spaced(count: int, most: int) -> np.ndarray:
    """Places from all through the cases."""
    return np.linspace(0, count - 1, min(count, most)).astype(int)
