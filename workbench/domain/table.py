"""A table as read from a user's file."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from workbench.domain.message import Message

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd

    from workbench.domain.column_type import ColumnType

Kind = Literal["number", "category", "text", "date", "image"]


@dataclass(frozen=True)
class ReadOptions:
    """What the user has said about a file. None leaves it to be detected."""

    sheet: str | None = None
    header: bool | None = None
    skip_rows: int | None = None
    separator: str | None = None
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    date_order: Literal["dmy", "mdy"] | None = None
    year: Literal["first", "last"] | None = None
    """Where it stands in a date such as 24-01-31."""
    hidden_rows: Literal["keep", "skip"] | None = None
    total_rows: Literal["keep", "skip"] | None = None
    """Rows that are named like totals, but that the others do not add up to."""

    def over(self, earlier: ReadOptions) -> ReadOptions:
        """These options, and the earlier ones where these say nothing."""
        return replace(earlier, **{name: value for name, value in vars(self).items() if value is not None})


@dataclass(frozen=True)
class Logged:
    """What another tool's log says of its table, whose columns are prompt, expected, options and history."""

    task: str
    models: tuple[str, ...]
    """The columns of replies."""


def plain_name(column: str) -> str:
    """Equal for names that differ only in case or spacing."""
    return re.sub(r"[\s_.\-]+", "", column.casefold())


def endings_column(replies: str) -> str:
    """Where a log's table says which of these replies were cut off, refused or failed, if any were."""
    return f"{replies}: how it ended"


@dataclass(frozen=True, eq=False)
class Table:
    """Typed columns with unique names and a 0..n-1 index.

    Numbers are int64, or float64 with NaN for blanks; true/false is bool or boolean; everything else,
    dates (in ISO spelling) and image paths included, is a pandas `category` or `str` with blanks
    missing. `notes` tells the user what was tidied on the way in.
    """

    frame: pd.DataFrame
    kinds: Mapping[str, Kind]
    name: str
    notes: tuple[Message, ...] = ()
    sheets: tuple[str, ...] = ()
    file_hash: str = ""
    logged: Logged | None = None
    conversations: bool = False
    """Its columns are the parts of conversations, under the names that `intake.conversations` gives."""
    written: Mapping[str, pd.Series] = field(default_factory=dict)
    """The text of the cells that `frame` cannot give back, as categories, and missing elsewhere."""
    options: ReadOptions = ReadOptions()
    """What the user said about the file."""
    types: Mapping[str, ColumnType] = field(default_factory=dict)

    def renamed(self, names: Mapping[str, str]) -> Table:
        return replace(
            self,
            frame=self.frame.rename(columns=names),
            kinds={names.get(name, name): kind for name, kind in self.kinds.items()},
            types={names.get(name, name): kind for name, kind in self.types.items()},
            written={names.get(name, name): texts for name, texts in self.written.items()},
        )

    def rows(self, places: np.ndarray) -> Table:
        written = {name: texts.iloc[places].reset_index(drop=True) for name, texts in self.written.items()}
        return replace(self, frame=self.frame.iloc[places].reset_index(drop=True), written=written)
