"""Giving a model a column as it stands in the file, which is how the model met it in training."""

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from workbench.domain.cached import cached_property
from workbench.domain.labels import label_key, label_text
from workbench.sdk.categories import BLANK_WORDS

_AROUND_DIGITS = re.compile(r"([^\d(+-]*)[+-]?\d(?:[\d.,' ]*\d)?([^\d)]*)")


@dataclass(frozen=True, eq=False)
class WrittenColumn:
    """One column of a table, as the study uses it and as the model is to have it."""

    read: pd.Series
    text: pd.Series
    dates: bool = False

    def of(self, values: pd.Series) -> pd.Series:
        """`values` are indexed by their rows. One that a scenario changed is spelt as the others are."""
        rows = values.index.to_numpy()
        rows = np.where(rows < 0, -1 - rows, rows) % len(self.read)  # Another file's rows count down from -1.
        given, own = (each.to_numpy(object, na_value=None) for each in (values, self.read.iloc[rows]))
        texts = self.text.iloc[rows].to_numpy(object, na_value=None, copy=True)
        if (changed := given != own).any():
            codes, distinct = pd.factorize(given[changed])
            spelt = [self._usual.get(value) or self._spell(value) for value in distinct]
            texts[changed] = np.array([*spelt, None], object)[codes]
        return pd.Series(texts, index=values.index, dtype="str")

    @cached_property
    def _usual(self) -> dict[object, str]:
        """Each value's commonest spelling."""
        pairs = pd.DataFrame({"read": self.read.astype(object), "text": self.text.astype(object)})
        return dict(pairs.value_counts().index[::-1])

    @cached_property
    def _spell(self) -> Callable[[object], str]:
        """For a value that the file does not have."""
        examples = list(self._usual.items())[-50:]
        if self.dates:
            return _like_dates(examples)
        return _like_numbers(examples) if self.read.dtype.kind in "iuf" else label_text


def _like_numbers(examples: Sequence[tuple[object, str]]) -> Callable[[object], str]:
    found = next(filter(None, (_AROUND_DIGITS.fullmatch(text) for _, text in examples)), None)
    before, after = found.groups() if found else ("", "")
    comma = any(re.search(r",(\d\d?|\d{4,})\D*$", text) for _, text in examples)

    def spell(value: object) -> str:
        if not isinstance(value, int | float):
            return label_text(value)
        digits = np.format_float_positional(round(value * (100 if "%" in after else 1), 10), trim="-")
        return before + (digits.replace(".", ",") if comma else digits) + after

    return spell


def _like_dates(examples: Sequence[tuple[object, str]]) -> Callable[[object], str]:
    with warnings.catch_warnings(action="ignore"):  # pandas objects to an order that a date rules out.
        forms = {guess_datetime_format(text, first) for _, text in examples for first in (True, False)}

    def written(value: object, form: str) -> str:
        date = pd.to_datetime(str(value), errors="coerce")
        return label_text(value) if pd.isna(date) else str(date.strftime(form))

    def fit(form: str) -> int:
        return sum(written(value, form).replace("0", "") == text.replace("0", "") for value, text in examples)

    best = max(sorted(filter(None, forms)), key=fit, default=None)
    return (lambda value: written(value, best)) if best else label_text


def as_known(read: pd.Series, text: pd.Series, known: Sequence[object], dates: bool) -> WrittenColumn | None:
    """For a model that shows its categories. None where it knows none of the column's texts."""
    words = {label_key(word) for word in known if isinstance(word, str)}
    knows = text.isin([each for each in text.cat.categories if label_key(each) in words])
    # A blank that the model has no word for stays a blank.
    return WrittenColumn(read, text.where(knows | read.notna()), dates) if knows.any() else None


def are_plain_numbers(read: pd.Series, text: pd.Series) -> bool:
    """Whether any program would have read the texts as these numbers or truths, and the rest as blanks."""
    texts = pd.Series(text.cat.categories, dtype="str").str.strip()
    plain = texts.str.fullmatch(r"(?i)[-+−]?([\d.,'’\s\xa0\u202f]+(e[-+]?\d+)?|inf\w*)|true|false")
    return read.dtype.kind in "iufb" and bool((plain | texts.isin(BLANK_WORDS)).all())
