"""A table's cells as they were written, and the reading of them that each column's role calls for."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain.assumptions import LABELS, readings, saved_columns
from workbench.domain.labels import BLANKS, label_text
from workbench.domain.setup import Setup
from workbench.domain.table import Table

Use = Literal["name", "label", "group", "amount", "answer", "part", "prompt"]
"""What a column's text is wanted for. A `part` is shown beside the prompt, as an option is, and an
`amount` is an answer that will be marked as a number."""

Keep = Callable[[str, int, Callable[[], pa.Table]], pa.Table]
"""Gives the table of that key and length, and makes it only if the study does not hold it already."""

_PLAINLY_WHOLE = r"-?(0|[1-9]\d*)([.,]0{1,2}|\.0+)?"
_LOCAL_DIGITS = r"[^%]*([,(]|\.\d{3}$)[^%]*"


def uses(setup: Setup) -> dict[str, Use]:
    """The columns whose role calls for text. All others keep their reading as numbers, dates or words."""
    traits = setup.traits
    found: dict[str, Use] = {}
    for column in setup.columns:
        if column.role == "context" or (traits.language and column.role == "input" and column.kind != "text"):
            found[column.name] = "part"
        elif column.role == "input" and column.kind == "text":
            found[column.name] = "prompt"
        elif column.role in ("id", "unit"):
            found[column.name] = "name"
    if traits.language:
        # Beside a prompt, a column that the model is never shown is there to compare by.
        template = setup.asking.template
        for name in setup.named("input"):
            if found[name] == "part" and name != setup.main_input and f"{{{name}}}" not in template:
                del found[name]
    if not traits.numeric:
        saved = saved_columns(setup, *LABELS)
        written: Use = "amount" if traits.asks_for_number else "answer"
        for answers in filter(None, (setup.outcome, *saved)):
            found[answers] = written if traits.language else "label"
    return found


@dataclass(frozen=True, eq=False)
class Cells:
    """`read` is the table as the reader typed it. `load` gives `Table.written`, which stays on disk
    until a column named in `rewritten` is wanted as text."""

    read: pd.DataFrame
    rewritten: Collection[str] = ()
    load: Callable[[], Mapping[str, pd.Series]] = dict
    keep: Keep | None = None
    _frames: dict[object, pd.DataFrame] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "load", cache(self.load))

    @classmethod
    def of(cls, table: Table) -> "Cells":
        return cls(table.frame, tuple(table.written), lambda: table.written)

    def text(self, name: str) -> pd.Series:
        """The column exactly as it was written, as categories. Only an empty cell is missing."""
        codes, distinct = pd.factorize(self.read[name])
        texts = list(map(label_text, distinct.tolist()))
        if name in self.rewritten:
            own = self.load()[name].array
            codes = np.where(own.codes < 0, codes, own.codes.astype(np.int64) + len(texts))
            texts += own.categories.tolist()
        return _categories(pd.Series(texts, dtype="str"), codes, name)

    def has_written(self, name: str, pattern: str) -> bool:
        """Whether it is in the text of any cell that differs from the cell's reading. Quicker than `text`."""
        return name in self.rewritten and bool(
            self.load()[name].cat.categories.astype("str").str.contains(pattern).any()
        )

    def column(self, name: str, use: Use) -> pd.Series:
        """The column as written, except where its reading is plainly what was meant."""
        read = self.read[name]
        if name not in self.rewritten:
            return read
        numbers = read.dtype.kind in "iuf"
        if use in ("name", "label", "group") and not numbers:
            return read  # "Male" and "male" are one label, and two spellings of a date one day.
        written = self.text(name)
        codes, texts = written.array.codes, pd.Series(written.array.categories, dtype="str")
        if use == "prompt":
            return written.astype("str").where(read.notna())
        texts = texts.str.strip()
        readings = read.iloc[np.unique(codes, return_index=True)[1][-len(texts) :]].reset_index(drop=True)
        # "NA" among numbers is a blank. But "None" can be an answer or a group, and anything an option.
        named = (texts.str.lower() == "none") & (use in ("group", "answer", "amount")) | (use == "part")
        blank = readings.isna() & texts.str.lower().isin(BLANKS)
        texts = texts.where((~blank | named) & (texts != ""))
        if numbers and use in ("name", "label", "group", "amount"):
            if texts.dropna().str.fullmatch(_PLAINLY_WHOLE).all():
                return read
            if use == "amount":  # Only the whole file tells what 1,234 is.
                texts = texts.mask(texts.str.fullmatch(_LOCAL_DIGITS), readings.map(label_text))
        found = _categories(texts, codes, name)
        return found.astype("str") if isinstance(read.dtype, pd.StringDtype) else found

    def frame(self, setup: Setup) -> pd.DataFrame:
        """Each column as its role and the assumptions read it. While they ask the same, it is one frame."""
        wanted = frozenset((n, use) for n, use in uses(setup).items() if self._may_differ(n, use))
        assumed = frozenset(each for each in readings(setup).items() if each[0] in self.read.columns)
        if (wanted, assumed) not in self._frames:
            frame = self.read.copy(deep=False) if wanted or assumed else self.read
            for name, use in wanted:
                frame[name] = self.column(name, use)
            for name, reading in assumed:
                frame[name] = reading.apply(frame[name], partial(self.text, name))
            self._frames[wanted, assumed] = frame
        return self._frames[wanted, assumed]

    def _may_differ(self, name: str, use: Use) -> bool:
        return name in self.rewritten and (
            use not in ("name", "label") or self.read[name].dtype.kind in "iuf"
        )

    def are_codes(self, name: str) -> bool:
        """Whether recurring values such as 250.1 and 250.10 show that the numbers are names."""
        read = self.read[name]
        if name not in self.rewritten or read.dtype.kind != "f":
            return False
        labels = self.column(name, "label")
        return bool(read.nunique() < labels.nunique() <= read.count() / 10)


def _categories(texts: pd.Series, codes: np.ndarray, name: str) -> pd.Series:
    """`texts` at `codes`, where -1 is a blank. Texts may repeat, and those that no row has are dropped."""
    used = np.bincount(codes.astype(np.int64) + 1, minlength=len(texts) + 1)[1:] > 0
    places, distinct = pd.factorize(texts.where(used), sort=True)
    return pd.Series(pd.Categorical.from_codes(np.append(places, -1)[codes], distinct), name=name)
