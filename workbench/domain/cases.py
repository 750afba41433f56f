"""The cases of a study, with the meaning that the user has given to their columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import pairwise

import numpy as np
import pandas as pd

from workbench.domain.assumptions import Reading, holds, missing_codes
from workbench.domain.cached import cached_property
from workbench.domain.cells import Cells
from workbench.domain.labels import BLANK, Labels, label_key, label_order, label_text, telling_apart
from workbench.domain.row_matches import RowMatches
from workbench.domain.setup import Setup, TableRef
from workbench.domain.small_groups import pooled, stand_ins, too_few

TRANSLATIONS = "translations"
"""The topic of the question whether a column says which cases are translations of one item."""


def encode(values: pd.Series, same: Callable[[str], str] = str) -> Labels:
    """Values with an equal `same` share a code. Names are in reading order, whatever the row order."""
    codes, distinct = pd.factorize(values)
    texts = [label_text(value) for value in distinct]
    spelling: dict[str, str] = {}
    for text in sorted(texts, key=lambda text: (text != text.strip(), text)):
        spelling.setdefault(same(text), text)
    names = sorted(spelling.values(), key=label_order)
    position = {same(name): code for code, name in enumerate(names)}
    lookup = np.array([*(position[same(text)] for text in texts), -1], dtype=np.int32)
    return Labels(lookup[codes], tuple(names))


def _as_labels(values: pd.Series) -> Labels:
    """Spellings of one label share a code, also in a table from Python, which no reader has merged."""
    plain = pd.api.types.is_numeric_dtype(values)
    return encode(values, label_key if plain else telling_apart(values.dropna().unique()))


def as_floats(values: pd.Series) -> np.ndarray:
    """Anything that is not a finite number becomes NaN."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(object)
    plain = values.dtype in ("float64", "int64")
    numbers = (
        values.to_numpy(float, copy=True)
        if plain
        else pd.to_numeric(values, errors="coerce").to_numpy(dtype=float, na_value=np.nan, copy=True)
    )
    if not (finite := np.isfinite(numbers)).all():
        numbers[~finite] = np.nan
    return numbers


def band_names(cuts: Sequence[float], whole: bool) -> tuple[str, ...]:
    whole = whole and all(float(cut).is_integer() for cut in cuts)

    def between(low: float, high: float) -> str:
        if not whole:
            return f"{label_text(low)} to under {label_text(high)}"
        return label_text(low) if high - low == 1 else f"{label_text(low)} to {label_text(high - 1)}"

    middle = (between(low, high) for low, high in pairwise(cuts))
    return f"under {label_text(cuts[0])}", *middle, f"{label_text(cuts[-1])} and over"


def pair_column(setup: Setup) -> str | None:
    """The column that says which cases are translations of one item, where that makes it the unit."""
    if confirmed := [each.name for each in setup.columns if holds(setup, TRANSLATIONS, each.name)]:
        return confirmed[0]
    if any(column.role == "unit" and column.chosen for column in setup.columns):
        return None
    pairs = (each.columns.get("pair") for each in setup.probes if each.included)
    return next((name for name in pairs if any(column.name == name for column in setup.columns)), None)


def _shared(values: pd.Series) -> np.ndarray | None:
    """A code for each value, and one of its own for each blank; None where no two rows share one."""
    codes, distinct = pd.factorize(values)
    blank = codes < 0
    if len(distinct) + blank.sum() == len(codes):
        return None
    codes[blank] = len(distinct) + np.arange(blank.sum())
    return codes.astype(np.int32)


def _linked(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """One code for rows that share either code, directly or through other rows."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = len(first)
    links = coo_array((np.ones(size, dtype=bool), (first, second + size)), shape=(2 * size, 2 * size))
    return pd.factorize(connected_components(links, directed=False)[1][first])[0].astype(np.int32)


@dataclass(frozen=True, eq=False)
class Cases:
    """The table of cases with its setup, from which classes and groups are read."""

    frame: pd.DataFrame
    """Each column as its role reads it."""
    setup: Setup
    cells_of: Callable[[TableRef], Cells] | None = field(default=None, repr=False)
    """The study's tables as they were written. None where `frame` is not a whole table of the study."""
    matches: RowMatches = field(default_factory=RowMatches, repr=False)
    _groups: dict[str, Labels] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.frame)

    def under(self, setup: Setup) -> "Cases":
        """The same table under other settings, keeping what was worked out from unchanged columns."""
        new, old = (
            (each.columns, each.assumptions, pair_column(each), each.review.pooled)
            for each in (setup, self.setup)
        )
        if new != old:
            return Cases(self.frame, setup, self.cells_of, self.matches)
        cases = Cases(self.frame, setup, self.cells_of, self.matches, self._groups)
        kept = ("classes", "keys", "units", "_links")
        vars(cases).update({k: v for k, v in dict(vars(self)).items() if k in kept})
        return cases

    def with_matches(self, found: RowMatches) -> "Cases":
        """With its copies and trained-on cases left out, as far as they are not in doubt."""
        matches = found.settled(self.setup.assumptions)
        return self if matches == self.matches else Cases(self.frame, self.setup, self.cells_of, matches)

    @cached_property
    def counted(self) -> np.ndarray | None:
        """Off for the rows that are in no figure. None where every row counts."""
        counted = np.ones(len(self), dtype=bool)
        counted[self.matches.left_out] = False
        return None if counted.all() else counted

    @property
    def count(self) -> int:
        return len(self) if self.counted is None else int(self.counted.sum())

    @cached_property
    def cells(self) -> Cells:
        return self.cells_of(self.setup.cases) if self.cells_of and self.setup.cases else Cells(self.frame)

    def in_table(self, table: TableRef, read: pd.DataFrame) -> "Cases":
        """Another table of the study, such as the training cases, under the same roles."""
        columns = tuple(column for column in self.setup.columns if column.name in read.columns)
        setup = self.setup.but(cases=table, columns=columns)
        return Cases(self.cells_of(table).frame(setup) if self.cells_of else read, setup, self.cells_of)

    def labels_of(self, name: str) -> pd.Series:
        """A column as the names of groups. An input stays numbers in `frame`, where 3.10 is 3.1."""
        values, cells = self.frame[name], self.cells
        if name not in cells.rewritten or values.dtype.kind not in "iuf":
            return values
        return cells.column(name, "group").mask(values.isna() & cells.read[name].notna())

    @cached_property
    def classes(self) -> Labels:
        """The true outcomes, read as labels."""
        if self.setup.outcome is None:
            return Labels(np.full(len(self), -1, dtype=np.int32), ())
        return replace(_as_labels(self.frame[self.setup.outcome]), counted=self.counted)

    @cached_property
    def keys(self) -> np.ndarray:
        """A number per case for its random draws: from its id, so that sorting the file changes nothing."""
        name = self.setup.only("id")
        if name is None:
            return np.arange(len(self), dtype=np.uint64)
        ids = self.frame[name]
        repeat = ids.groupby(ids, dropna=False, observed=True, sort=False).cumcount().to_numpy(np.uint64)
        return pd.util.hash_pandas_object(ids, index=False).to_numpy() + repeat

    @cached_property
    def _links(self) -> dict[str, np.ndarray]:
        names = (self.setup.only("unit") or self.setup.only("id"), pair_column(self.setup))
        found = {name: _shared(self.frame[name]) for name in names if name and name in self.frame.columns}
        # An id that only copies repeat ties no cases together.
        rows = slice(None) if self.counted is None else self.counted
        return {n: c for n, c in found.items() if c is not None and np.bincount(c[rows]).max(initial=0) > 1}

    @property
    def unit_columns(self) -> tuple[str, ...]:
        """The columns behind `units`: two where translations have a repeated id or a guessed unit too."""
        return tuple(self._links)

    @cached_property
    def units(self) -> np.ndarray | None:
        """Which rows belong to one person, site, case or item; None where every row stands alone."""
        links = list(self._links.values())
        if len(repeats := self.matches.copies.repeats.rows):
            first = np.arange(len(self))
            first[repeats] = self.matches.copies.repeated.rows
            links.append(pd.factorize(first)[0].astype(np.int32))
        return reduce(_linked, links) if links else None

    def groups(self, name: str) -> Labels:
        """A column read as groups. Blanks are a group of their own, so that no case goes missing."""
        if name not in self._groups:
            cuts = self.setup.column(name).bands if name != self.setup.outcome else ()
            labels = (
                self._banded(name, cuts) if cuts else _as_labels(self._uncoded(self.labels_of(name), name))
            )
            if (labels.codes < 0).any():
                names = labels.names if BLANK in labels.names else (*labels.names, BLANK)
                labels = Labels(np.where(labels.codes < 0, names.index(BLANK), labels.codes), names)
            labels = self._for_report(name, labels) if self.setup.review.pooled else labels
            self._groups[name] = replace(labels, counted=self.counted)
        return self._groups[name]

    def _for_report(self, name: str, labels: Labels) -> Labels:
        """Other columns' rare values only lose their names, so that the same weak spots are found."""
        if name == self.setup.outcome:
            return labels
        given = replace(labels, counted=self.counted), people(self, [name])
        if name in self.setup.groups:
            aside = (labels.find(each.group) for each in self.setup.column(name).set_aside)
            return Labels(*pooled(*given, [labels.names[code] for code in aside if code is not None]))
        hidden = stand_ins(*given)
        return Labels(labels.codes, tuple(hidden.get(each, each) for each in labels.names))

    def _uncoded(self, values: pd.Series, name: str) -> pd.Series:
        """An input keeps its codes for missing in `frame`, but they are no group."""
        return Reading(missing_codes(self.setup, name)).apply(values, values.copy)

    def _banded(self, name: str, cuts: Sequence[float]) -> Labels:
        if self.setup.column(name).kind == "category":  # A reduced copy holds the bands' names.
            held = encode(self.frame[name])
            for names in (band_names(cuts, whole=True), band_names(cuts, whole=False)):
                if set(held.names) <= set(names):
                    return Labels(np.array([*map(names.index, held.names), -1], np.int32)[held.codes], names)
        numbers = as_floats(self._uncoded(self.frame[name], name))
        blank = np.isnan(numbers)
        codes = np.where(blank, -1, np.searchsorted(cuts, numbers, side="right")).astype(np.int32)
        return Labels(codes, band_names(cuts, whole=bool((numbers[~blank] % 1 == 0).all())))


def people(cases: Cases, columns: Sequence[str]) -> np.ndarray | None:
    """The units by which those columns' groups are counted, unless the groups are the units."""
    return None if set(columns) & set(cases.unit_columns) else cases.units


def small_groups(cases: Cases, name: str) -> np.ndarray:
    """For each group, whether it has under five people. Outcomes are no groups of people."""
    labels = cases.groups(name)
    return too_few(labels, people(cases, [name])) & (name != cases.setup.outcome)
