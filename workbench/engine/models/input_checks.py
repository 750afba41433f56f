"""Cautions where the cases as supplied reach a model in a form that it may not understand."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases
from workbench.domain.message import Message
from workbench.engine.host.protocol import LoadedInfo
from workbench.engine.models import input_messages as messages
from workbench.engine.models.input_columns import ModelInputs
from workbench.intake.images import lost_in_8_bits
from workbench.sdk.categories import match_categories

_MATERIAL = 0.05
"""A sound model meets a few categories that were too rare to be in its training."""
_FEW_VALUES = 20


def cautions(opened: LoadedInfo, feed: ModelInputs, cases: Cases) -> Iterator[Message]:
    if opened.takes == "image":
        yield from _about_images(opened, cases, feed.columns[0])
    if opened.takes != "table":
        return
    for column, name in zip(feed.columns, feed.names, strict=True):
        if name in feed.known:
            yield from _unknown(cases, column, feed.column(cases.frame, column, name), feed.known[name])


def _unknown(cases: Cases, column: str, values: pd.Series, known: Sequence[object]) -> Iterator[Message]:
    counts = values.value_counts()
    given = match_categories(pd.Series(counts.index, dtype=object), known)
    strange = counts[~(given.isna() | given.isin(known)).to_numpy()]
    if not len(strange) or strange.sum() / counts.sum() < _MATERIAL:
        return
    about = cases.setup.column(column)
    # Names, ids and other values that few cases share would point to single cases.
    common = strange.index[strange >= min(5, len(values) / _FEW_VALUES)].tolist()
    if about.kind == "text" or about.role in ("id", "unit"):
        common = []
    names = [value for value in known if not pd.isna(value) and value != ""]
    yield messages.unknown_categories(
        column, int(strange.sum()), int(counts.sum()), len(values), common, names
    )


def _about_images(opened: LoadedInfo, cases: Cases, column: str) -> Iterator[Message]:
    # A function or a server is given the files themselves, until a scenario changes them.
    if opened.own_code and not cases.setup.scenarios:
        return
    paths = cases.frame[column].dropna()
    if cause := lost_in_8_bits(paths.iloc[spaced(len(paths), 40)].tolist()):
        yield messages.images_in_8_bits(cause, only_in_scenarios=opened.own_code)


def spaced(count: int, most: int) -> np.ndarray:
    """Places from all through the cases."""
    return np.linspace(0, count - 1, min(count, most)).astype(int)
