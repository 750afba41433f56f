"""A table with one rating per row, checked and turned into the arrays that agreement is measured on."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.domain.cells import Cells
from workbench.domain.errors import InputError
from workbench.domain.labels import BLANKS, label_key, telling_apart
from workbench.domain.message import Message
from workbench.domain.open_question import flag
from workbench.domain.table import Table
from workbench.intake.messages import ratings as messages
from workbench.intake.reading import as_numbers

_SOME_AGREEMENT = 0.2


@dataclass(frozen=True, eq=False)
class LongRatings:
    items: np.ndarray
    raters: np.ndarray
    values: np.ndarray
    notes: tuple[Message, ...]


def check_columns(table: Table, names: Sequence[str]) -> None:
    for name in names:
        if name not in table.frame:
            raise InputError(messages.no_such_column(table.name, name, list(table.frame.columns)))
        if names.count(name) > 1:
            raise InputError(messages.column_used_twice(name))


def long_ratings(
    table: Table,
    item: Sequence[str],
    rater: str,
    rating: str,
    level: str,
    missing: Collection[str] = (),
    kept: Collection[str] = (),
) -> LongRatings:
    """The `item` columns together name what was rated. `level` is the level of measurement.

    `missing` are values that mean no rating, and `kept` those that look so but are ratings.
    """
    check_columns(table, [*item, rater, rating])
    column = Cells.of(table).column(rating, "label") if level == "nominal" else table.frame[rating]
    column = column.mask(column.astype(object).map(label_key).isin(set(map(label_key, missing))))
    values = _values(column, level)
    given = ~np.isnan(values)
    if not given.any():
        raise InputError(messages.empty_rating_column(rating))
    frame = table.frame[given]
    for name in (*item, rater):
        if blank := int(frame[name].isna().sum()):
            raise InputError(messages.blank_beside_ratings(name, blank))
    _refuse_repeats(frame, item, rater, rating)
    items = frame.groupby(list(item), observed=True, sort=False).ngroup().to_numpy()
    _refuse_doubtful_blanks(column[given], items, kept)
    notes = []
    if unrated := int((~given).sum()):
        notes.append(messages.unrated_rows(unrated))
    if lone := int((np.bincount(items) == 1).sum()):
        notes.append(messages.items_rated_once(lone))
    return LongRatings(items, pd.factorize(frame[rater])[0], values[given], tuple(notes))


def _values(column: pd.Series, level: str) -> np.ndarray:
    numbers, words = as_numbers(column.astype("Float64") if pd.api.types.is_bool_dtype(column) else column)
    if level == "nominal" and (words or numbers.nunique() < column.nunique()):
        codes, distinct = pd.factorize(column)
        same = pd.factorize(np.array(list(map(telling_apart(distinct), distinct))))[0]
        return np.append(same, np.nan)[codes]
    if words:
        raise InputError(messages.level_needs_numbers(str(column.name), level, words))
    if np.isinf(numbers).any():
        raise InputError(messages.infinite_rating(str(column.name)))
    if level == "ratio" and (numbers < 0).any():
        raise InputError(messages.negative_ratio(str(column.name), numbers.min()))
    return numbers.to_numpy(float)


def _refuse_doubtful_blanks(ratings: pd.Series, items: np.ndarray, kept: Collection[str]) -> None:
    """Raters tend to agree on a real category, such as "not applicable". Gaps fall anywhere."""
    sizes = np.bincount(items)
    for word in ratings.unique():
        if str(word).lower() not in BLANKS - {"none", *map(str.lower, kept)}:
            continue
        own = np.bincount(items, (ratings == word).to_numpy(float))
        usual, pairs = own.sum() / len(items), own @ (sizes - 1)
        if own @ (own - 1) < pairs * (usual + _SOME_AGREEMENT * (1 - usual)):
            options = f"If so, give {flag('missing', str(word))}; if not, {flag('keep', str(word))}."
            raise InputError(messages.may_mean_unrated(str(ratings.name), str(word), options))


def _refuse_repeats(frame: pd.DataFrame, item: Sequence[str], rater: str, rating: str) -> None:
    keys = [*item, rater]
    repeated = frame[frame.duplicated(keys)]
    if repeated.empty:
        return
    others = [name for name in frame.columns if name not in (*keys, rating)]
    telling = [name for name in others if frame.duplicated([*keys, name]).sum() <= len(repeated) / 2]
    where = [messages.case_named(name, repeated[name].iloc[0]) for name in item]
    raise InputError(messages.rated_twice(repeated[rater].iloc[0], where, len(repeated), telling))
