"""Recognising totals among the cases. Counted as cases, their large numbers would flatter every model."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from workbench.domain.errors import Question
from workbench.domain.message import Message
from workbench.domain.table import ReadOptions
from workbench.intake.reading.footer import SUMS
from workbench.intake.reading.grid import TEXT, Grid, bytes_of, in_parallel, matching
from workbench.intake.reading.header import Sample
from workbench.intake.reading.messages import questions, structure
from workbench.intake.reading.numerals import read_loosely

# No word for an average: it is a common category, and a case often lies at its neighbours' mean.
_WORDS = f"(sub[- ]?|zwischen|teil)?({SUMS}|ergebnis|小计|小計)"
_LABEL = f"(?i)^{_WORDS}(:?$|[ :].{{0,60}}$)|^.{{1,60}} {_WORDS}:?$"
_PLAINLY = "(?i)(^| )(sub[- ]?)?total:?$"
_FEWEST_TERMS = 5
_MOST_NESTED = 200


@dataclass(frozen=True)
class Totals:
    """Places in the grid."""

    certain: np.ndarray
    doubtful: np.ndarray
    """Named like totals, but their numbers do not bear it out."""

    def kept(
        self,
        places: np.ndarray,
        options: ReadOptions,
        described: Callable[[np.ndarray], Message],
        notes: list[Message],
    ) -> np.ndarray:
        """The places that hold cases. Raises Question while the doubtful ones have no answer."""
        if len(self.doubtful) and options.total_rows is None:
            raise Question(
                questions.total_rows(described(self.doubtful)),
                "total_rows",
                [("skip", "A total: leave it out"), ("keep", "A case: keep it")],
            )
        left_out = np.union1d(self.certain, self.doubtful) if options.total_rows == "skip" else self.certain
        if not len(left_out):
            return places
        notes.append(structure.totals_left_out(described(left_out)))
        return places[~np.isin(places, left_out)]


def find_totals(grid: Grid, sample: Sample, places: np.ndarray) -> Totals:
    wordy = [column for place, column in enumerate(grid.columns) if not place or place not in sample.typed]
    numeric = [grid.columns[place] for place, kind in sample.typed.items() if kind == "number"]
    return totals_among(
        wordy if numeric else (), lambda: [read_loosely(n.take(places)) for n in numeric], places
    )


def totals_among(
    wordy: Iterable[pa.ChunkedArray], read_numbers: Callable[[], list[np.ndarray]], places: np.ndarray
) -> Totals:
    """A name alone proves nothing, as "Total loss" may be a category. The numbers must add up as well."""
    certain, doubtful = np.zeros((2, len(places)), bool)
    numbers = None
    for column in wordy:
        named = np.concatenate(in_parallel(named_like_totals, column.chunks))
        if not named.any() or not 0 < (named := named[places]).sum() <= len(places) / 2:
            continue
        if numbers is None:
            numbers = read_numbers()
        certain[named] |= _Sums(numbers, named).adding_up()
        if named.sum() <= len(places) / 10:
            sizes = [(np.abs(n[named]), np.abs(np.nan_to_num(n[~named])).max()) for n in numbers]
            huge = np.any([own > 2 * most for own, most in sizes], axis=0)
            odd = np.any([np.isnan(own) | (own > 1.2 * most) for own, most in sizes], axis=0)
            doubtful[named] |= (matching(column.take(places[named]), _PLAINLY) & odd) | huge
    return Totals(places[certain], places[doubtful & ~certain])


def named_like_totals(cells: pa.Array) -> np.ndarray:
    """One search through all the cells at once is quicker than one in each, and mostly finds nothing."""
    letters, _ = bytes_of(cells)
    if (
        letters.max(initial=0) >= ord("A")
        and matching(pa.array([letters.tobytes()], TEXT), f"(?i){_WORDS}")[0]
    ):
        return matching(cells, _LABEL)
    return np.zeros(len(cells), bool)


class _Sums:
    """Running totals of the cases, by column: at the top, at each named row and at the end."""

    def __init__(self, numbers: list[np.ndarray], named: np.ndarray) -> None:
        def running(values: np.ndarray) -> np.ndarray:
            sums = np.cumsum(np.where(named, 0, values))
            return np.concatenate([[0], sums[named], sums[-1:]])

        self.stated = np.column_stack([each[named] for each in numbers])
        self.sums = np.column_stack([running(np.nan_to_num(each)) for each in numbers])
        self.terms = np.column_stack([running(np.abs(each) > 0) for each in numbers])

    def _terms(self, stated: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
        """How many numbers each row is the sum of; 0 unless most of its columns agree."""
        total, terms = self.sums[end] - self.sums[start], self.terms[end] - self.terms[start]
        # A total may be that of the numbers before they were rounded.
        agree = (np.abs(total - stated) <= 0.006 * np.sqrt(terms)) & (terms > 0)
        telling = np.isfinite(stated) & ((terms > 0) | (stated != 0))
        return np.where(2 * agree.sum(axis=1) > telling.sum(axis=1), (terms * agree).max(axis=1), 0)

    def adding_up(self) -> np.ndarray:
        """Which named rows are totals. None, where that could be coincidence."""
        count = len(self.stated)
        own, ends = np.arange(1, count + 1), np.arange(count + 2)
        spans = (own - 1, own), (own, own + 1), (np.zeros_like(own), np.full_like(own, count + 1))
        terms = np.max([self._terms(self.stated, *span) for span in spans], axis=0)
        fits, several = terms > 0, terms > 1
        if terms[several].sum() < _FEWEST_TERMS or not (several.mean() >= 0.5 or fits.mean() >= 0.9):
            return np.zeros(count, bool)
        # What remains may total several groups.
        for place in np.flatnonzero(~fits)[:_MOST_NESTED]:
            start, end = np.minimum(ends, place + 1), np.maximum(ends, place + 1)
            fits[place] = (self._terms(self.stated[[place]], start, end) > 1).any()
        return fits
