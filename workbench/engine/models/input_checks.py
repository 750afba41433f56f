"""Cautions where the cases as supplied reach a model in a form that it may not understand."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases
from workbench.domain.labels import label_key
from workbench.domain.message import NO_MESSAGE, Message
from workbench.engine.host.protocol import LoadedInfo
from workbench.engine.models import input_messages as messages
from workbench.engine.models.category_spellings import Tidied, blank_for
from workbench.engine.models.input_columns import ModelInputs, tidied
from workbench.intake.images import lost_in_8_bits
from workbench.sdk.categories import BLANK_WORDS, match_categories

_MATERIAL = 0.05
"""A sound model meets a few categories that were too rare to be in its training."""
_FEW_VALUES = 20


def cautions(opened: LoadedInfo, feed: ModelInputs, cases: Cases, unanswered: bool) -> Iterator[Message]:
    if opened.takes == "image":
        yield from _about_images(opened, cases, feed.columns[0])
    if opened.takes != "table":
        return
    for column, name in zip(feed.columns, feed.names, strict=True):
        if name in feed.known:
            yield from _unknown(cases, column, feed.column(cases.frame, column, name), feed.known[name])
            yield from _confused(cases, column, feed, name)
    if changes := changed_by_reading(opened, feed, cases, unanswered):
        yield changes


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


def _confused(cases: Cases, column: str, feed: ModelInputs, name: str) -> Iterator[Message]:
    """Values that the model tells apart, and that reading the file made the same."""
    done, known, values = tidied(cases, column), feed.known[name], cases.frame[column]
    words = done.known_blanks(known)
    # Where the word is the model's only form of a blank, nothing is lost by mixing the two.
    if words and (len(words) > 1 or (values.isna().sum() > done.blanks and blank_for(known) != words[0])):
        yield messages.categories_confused(column, [word.strip() for word in words])
    elif done.merged:
        keys = Counter(map(label_key, known))
        if any(keys[label_key(value)] > 1 for value in values.dropna().unique()):
            yield messages.categories_confused(column, ())


def changed_by_reading(opened: LoadedInfo, feed: ModelInputs, cases: Cases, unanswered: bool) -> Message:
    """For the columns where nothing shows which form the model expects."""
    changes = []
    for column, name in zip(feed.columns, feed.names, strict=True):
        done = tidied(cases, column)
        if opened.takes != "table" or name in feed.known or done == Tidied():
            continue
        values = cases.frame[column]
        if not opened.own_code and values.dtype.kind in "iufb":
            continue
        # Among quantities a blank and a plain number are what any model expects.
        words = cases.setup.column(column).kind == "category"
        if not (words or unanswered or values.nunique() <= _FEW_VALUES):
            continue
        # The usual tools read these as blanks too.
        marks = [mark for mark in done.blanked if unanswered or mark not in BLANK_WORDS]
        if marks:
            changes.append(messages.made_blanks(column, done.blanked, done.blanks))
        if done.merged:
            changes.append(messages.merged_spellings(column))
        if done.rewritten:
            changes.append(messages.rewrote_values(column))
    return messages.not_as_written(changes, unanswered) if changes else NO_MESSAGE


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
