"""Undoing the tidying of a file for a model that learnt its categories as they were written."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.domain.labels import label_text
from workbench.domain.message import Kind, Message
from workbench.intake.reading.dates import DateTexts
from workbench.intake.reading.grid import text_array
from workbench.intake.reading.messages import values as value_notes
from workbench.intake.reading.numerals import NumberTexts
from workbench.sdk import match_categories

Known = Mapping[str, Sequence[object]]
"""A model's categories, by its name for the column."""


@dataclass(frozen=True)
class Tidied:
    """What reading the file did to a column."""

    blanked: tuple[str, ...] = ()
    """The words that were read as blank."""
    blanks: int = 0
    merged: bool = False
    rewritten: bool = False
    """Dates, percentages or sums of money."""

    @classmethod
    def of(cls, column: str, notes: Sequence[Message]) -> "Tidied":
        """From public fields alone, since a study does not keep the private ones."""
        own = [part for note in notes for part in note.walk() if part.fields.get("column") == column]

        def fields(kind: Kind[...]) -> list[Mapping[str, Any]]:
            return [part.fields for part in own if part.has(kind)]

        blanks = fields(value_notes.read_as_blank)
        signs = any(each["signs"] for each in fields(value_notes.numbers_rewritten))
        return cls(
            tuple(blanks[0]["marks"]) if blanks else (),
            blanks[0]["count"] if blanks else 0,
            bool(fields(value_notes.spellings_merged)),
            signs or bool(fields(value_notes.dates_rewritten)),
        )

    def known_blanks(self, known: Sequence[object]) -> list[str]:
        """The blanked words that are categories to a model, as it spells them."""
        return [word for word in known if isinstance(word, str) and word.strip() in self.blanked]


@dataclass(frozen=True)
class Spelling:
    words: tuple[tuple[str, str], ...]
    """Each value as a label, and as the model spells it."""
    blank: str | None

    def applied(self, values: pd.Series) -> pd.Series:
        codes, distinct = pd.factorize(values)
        words = dict(self.words)
        # Blanks have the code -1, which picks the last entry.
        spelled = [*(words.get(label, label) for label in map(label_text, distinct)), self.blank]
        return pd.Series(np.array(spelled, dtype=object)[codes], index=values.index, dtype="str")


def blank_for(known: Sequence[object]) -> object:
    """What a model with these categories is given for a blank, unless a `Spelling` says otherwise."""
    return match_categories(pd.Series([np.nan]), known).iloc[0]


def spelling_for(values: pd.Series, known: Sequence[object], tidied: Tidied, dated: bool) -> Spelling | None:
    """None where the model needs no help. Its categories are read just as the file's cells were."""
    texts = [word for word in known if isinstance(word, str)]
    words = _rewritten(values, texts, dated) if texts else {}
    blanks = tidied.known_blanks(known)
    restored = len(blanks) == 1 and 2 * tidied.blanks >= values.isna().sum() and blank_for(known) != blanks[0]
    if not words and not restored:
        return None
    return Spelling(tuple(sorted(words.items())), blanks[0] if restored else None)


def _rewritten(values: pd.Series, texts: list[str], dated: bool) -> dict[str, str]:
    cells = text_array([text.strip() for text in texts])
    if dated:
        dates = DateTexts(cells)
        proven = [*dates.orders] * 2 if len(dates.orders) == 1 else None
        readings = [dates.iso(order).to_pylist() for order in proven or ("dmy", "mdy")]
    elif values.dtype.kind in "iuf":
        readings = [NumberTexts.of(cells).floats(mark).tolist() for mark in (".", ",")]
    else:
        return {}
    distinct = pd.Series(values.dropna().unique())
    unknown = {label_text(value) for value in distinct[~match_categories(distinct, texts).isin(texts)]}
    ways, fits = [], []
    for reading in readings:
        labels = list(map(label_text, reading))
        counts = Counter(labels)
        # Also the categories that these cases lack, which a scenario's own file may hold.
        read = (pair for value, *pair in zip(reading, labels, texts, strict=True) if not pd.isna(value))
        ways.append({(a, b) for a, b in read if counts[a] == 1 and a not in texts})
        fits.append(sum(label in unknown for label, _ in ways[-1]))
    if not any(fits):
        return {}
    # Where both readings fit equally well, only what they agree on is safe.
    return dict(ways[0] & ways[1] if fits[0] == fits[1] else ways[fits.index(max(fits))])
