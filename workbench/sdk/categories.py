"""Giving a column's values the form in which a model saw them in training."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from workbench.domain.labels import label_key
from workbench.sdk import messages
from workbench.sdk.errors import ModelError

if TYPE_CHECKING:
    import pandas as pd

# The words that pandas.read_csv turns into blanks, and which a model trained on its tables never saw.
BLANK_WORDS = frozenset(
    {"", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN", "<NA>"}
    | {"N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null"}
)


def match_categories(values: pd.Series, known: Iterable[object]) -> pd.Series:
    """The values as objects, each spelled as in `known`: `Private` as ` Private`, `1` as `"1"`.

    Most encoders silently ignore a spelling that they do not know. Put NaN in `known` if the model
    takes blanks; an unknown `NA` or `None` then becomes one. Other unknown values stay as they are.
    """
    import pandas as pd

    known = list(known)
    present = [value for value in known if not pd.isna(value)]
    blanks = [value for value in known if pd.isna(value)]
    exact = {value: value for value in present}
    alike = defaultdict(list)
    for value in exact:
        alike[label_key(value)].append(value)
    # `astype(str)` and `keep_default_na=False` leave blanks in the training data as these words,
    # and many data sets write a question mark.
    blank = next(iter(blanks + [word for word in ("", "nan", "?", " ?") if word in exact]), np.nan)

    def spelled(value: object) -> object:
        if value in exact:
            return exact[value]
        if blanks and isinstance(value, str) and value in BLANK_WORDS:
            return blank
        matches = alike.get(label_key(value), [])
        return matches[0] if len(matches) == 1 else value

    codes, distinct = pd.factorize(values)
    # Blanks have the code -1, which picks the last entry.
    spellings = np.array([*map(spelled, distinct), blank], dtype=object)
    return pd.Series(spellings[codes], index=values.index, name=values.name, dtype=object)


def as_numbers(values: pd.Series) -> np.ndarray:
    """The values as floats, with NaN for blanks. Raises ModelError, naming the column, for words."""
    import pandas as pd

    if pd.api.types.is_numeric_dtype(values):
        return values.to_numpy(dtype=float, na_value=np.nan)
    plain = values.astype(object).mask(values.isna() | values.isin(BLANK_WORDS), np.nan)
    numbers = pd.to_numeric(plain, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    words = plain[np.isnan(numbers) & plain.notna().to_numpy()]
    if len(words):
        raise ModelError(messages.words_in_number_column(str(values.name), str(words.iloc[0])))
    return numbers
