"""Giving each column of text its type and kind."""

import datetime as dt
import re
from collections.abc import Callable
from functools import partial
from operator import call
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from workbench.domain.cached import cached_property
from workbench.domain.errors import Question
from workbench.domain.labels import BLANKS
from workbench.domain.message import Message
from workbench.domain.table import Kind, ReadOptions
from workbench.domain.time_order import OF_BIRTH
from workbench.intake.reading import numerals
from workbench.intake.reading.censored import at_limits
from workbench.intake.reading.column_notes import blank_notes, has_strays, plain_number_notes, spelling_notes
from workbench.intake.reading.dates import DateTexts, Order, looks_like_date
from workbench.intake.reading.distinct_values import DistinctValues
from workbench.intake.reading.grid import Body, in_parallel, matching
from workbench.intake.reading.lost_text import lost_text, lost_text_of
from workbench.intake.reading.messages import questions
from workbench.intake.reading.messages import values as value_notes
from workbench.intake.reading.numerals import LARGEST_EXACT, Mark, NumberTexts, is_blank, looks_like_number
from workbench.intake.reading.text_columns import as_text, even_sample, read_words


class ColumnReader:
    """Types one table. A column that leaves its decimal mark or date order open follows the others."""

    def __init__(self, body: Body, options: ReadOptions, folder: Path, notes: list[Message]) -> None:
        self.body, self.options, self.folder, self.notes = body, options, folder, notes
        self._plain: dict[str, pd.Series | None] = {}
        """The columns of bare numerals, with the text that they lose."""
        self._repeating: dict[str, DistinctValues] = {}
        self.orders_shown: set[Order] = set()
        """The orders of day and month that the columns of dates proved."""

    def read_all(self) -> dict[str, tuple[pd.Series, Kind]]:
        names, rows = list(self.body.columns), len(self.body.row_numbers)
        typed: dict[str, tuple[pd.Series, Kind]] = {}
        prepared = dict(zip(names, in_parallel(self._prepared, names, rows=rows), strict=True))

        def in_order() -> None:
            """So that notes and questions come in order too."""
            typed.update({name: self._read(name, each) for name, each in prepared.items()})

        def keep_text(name: str) -> None:
            self._plain[name] = lost_text(
                self.body.columns[name], pd.Series(prepared[name], copy=False), plain=True
            )

        jobs: list[Callable[[], None]] = [in_order, *(partial(keep_text, name) for name in self._plain)]
        in_parallel(call, jobs, rows=rows)
        return typed

    def written(self, columns: dict[str, tuple[pd.Series, Kind]]) -> dict[str, pd.Series]:
        """The text that these readings lose. An image's path is only a way to the image."""

        def lost(name: str) -> pd.Series | None:
            (read, kind), texts = columns[name], self.body.columns[name]
            if kind == "image":
                return None
            words = kind in ("category", "text") and not pd.api.types.is_bool_dtype(read)
            if words and name in self.body.spaced:
                return lost_text(self.body.spaced[name], read)
            if name in self._repeating:
                return lost_text_of(self._repeating[name], read)
            return self._plain[name] if name in self._plain else lost_text(texts, read)

        found = in_parallel(lost, list(columns), rows=len(self.body.row_numbers))
        return {name: texts for name, texts in zip(columns, found, strict=True) if texts is not None}

    def _prepared(self, name: str) -> np.ndarray | DistinctValues:
        texts = self.body.columns[name]
        numbers = numerals.read_plain(texts)
        if numbers is None:
            numbers = numerals.read_plain_commas(texts)
        elif self._may_have_thousands(texts, numbers):
            numbers = None
        else:
            self._plain[name] = None
        if numbers is not None:
            return numbers
        coded = texts.dictionary_encode().combine_chunks()
        column = DistinctValues(name, coded.dictionary, np.asarray(coded.indices), self.body.row_numbers)
        if len(column.distinct) < len(texts) / 2:
            self._repeating[name] = column
        return column

    def _read(self, name: str, column: np.ndarray | DistinctValues) -> tuple[pd.Series, Kind]:
        if isinstance(column, np.ndarray):
            self.notes += plain_number_notes(name, self.body.columns[name], column)
            return pd.Series(column, copy=False), "number"
        as_written, (column, limit_notes) = column, at_limits(column)
        # Sampled by cell, so that a few hundred odd words cannot hide a million numbers.
        cells = column.codes[~column.blank[column.codes]] if column.blank.any() else column.codes
        sample = column.distinct.take(even_sample(pa.array(cells), 100)).to_pylist()
        if sample and (truths := self._truths(column)) is not None:
            return truths, "category"
        if (
            sum(map(looks_like_number, sample)) > len(sample) / 3
            and (values := self._numbers(column)) is not None
        ):
            self.notes += limit_notes
            return pd.Series(values[column.codes]), "number"
        column = as_written
        if sum(map(looks_like_date, sample)) > len(sample) / 3 and (dates := self._dates(column)) is not None:
            return as_text(dates.take(column.codes)), "date"
        return read_words(name, column.distinct, column.codes, self.folder, self.notes)

    @cached_property
    def _marks(self) -> set[Mark]:
        marks: set[Mark] = set()
        for texts in self.body.columns.values():
            if all(map(looks_like_number, self._start_of(texts))):
                marks |= numerals.marks_shown(texts[:5000])
        return marks

    @cached_property
    def _orders(self) -> set[Order]:
        orders: set[Order] = set()
        for texts in self.body.columns.values():
            if any(map(looks_like_date, self._start_of(texts))):
                dated = DateTexts(pc.unique(texts))
                orders |= set() if dated.may_start_with_year else dated.orders
        return orders

    @staticmethod
    def _start_of(texts: pa.ChunkedArray) -> list[str]:
        return [text for text in texts[:20].to_pylist() if text.lower() not in BLANKS]

    def _may_have_thousands(self, texts: pa.ChunkedArray, numbers: np.ndarray) -> bool:
        """Whether values such as 1.234 may be European thousands after all."""
        if numbers.dtype != float or np.isnan(numbers).all():
            return False
        if not matching(texts[:200], r"^-?([1-9]\d{0,2}\.\d{3}|\d*)$").all():
            return False
        if self.options.decimal:
            return self.options.decimal == ","
        return self.body.separator == ";" or self._marks == {","}

    def _truths(self, column: DistinctValues) -> pd.Series | None:
        if len(column.distinct) > 30:
            return None
        lower = np.array(pc.ascii_lower(column.distinct).to_pylist(), object)
        # "None" beside True and False may be a third answer.
        blank = column.blank & (lower != "none")
        if not (blank | (lower == "true") | (lower == "false")).all():
            return None
        values = (lower == "true")[column.codes]
        self.notes += blank_notes(column)
        return pd.Series(pd.arrays.BooleanArray(values, blank[column.codes]) if blank.any() else values)

    def _numbers(self, column: DistinctValues) -> np.ndarray | None:
        spelled = NumberTexts.of(column.distinct)
        if spelled.has_codes:
            return None
        strays = ~spelled.is_number & ~column.blank
        measured = _few_strays(column, spelled.is_number)
        if not measured and has_strays(column, spelled.is_number, value_notes.mostly_numbers, self.notes):
            return None
        if len(currencies := spelled.currencies) > 1:
            self.notes.append(value_notes.mixed_currencies(column.name, currencies))
            return None
        mark = self._decimal_mark(column, spelled)
        standard = spelled.standard(mark)
        if standard.null_count > (column.blank | strays).sum():
            return None
        values = standard.cast(pa.float64()).to_numpy(zero_copy_only=False)
        if not np.isfinite(values).any():
            return None
        if matching(standard.drop_null(), r"^-?\d+$").all():
            try:
                whole = standard.cast(pa.int64())
            except pa.ArrowInvalid:
                return None
            if not whole.null_count:
                values = whole.to_numpy()
            elif np.nanmax(np.abs(values)) >= LARGEST_EXACT:
                return None  # Blanks need floats, which would round these.
        self.notes += blank_notes(column)
        if strays.any():
            self.notes.append(
                value_notes.strays_blank(column.name, column.count(strays), *column.examples(strays))
            )
        self.notes += spelling_notes(column, spelled, values)
        return values

    def _decimal_mark(self, column: DistinctValues, spelled: NumberTexts) -> Mark:
        doubtful, own = spelled.doubtful, spelled.marks
        if len(own) == 1 or not doubtful.any():
            return "," if own == {","} else "."
        if self.options.decimal:
            return self.options.decimal
        if not own:
            if len(self._marks) == 1:
                return next(iter(self._marks))
            has_comma = (matching(spelled.digits, ",") & doubtful).any()
            if {"$", "£"} & set(spelled.currencies):
                return "."
            # Among many whole numbers a rare 2,125 is thousands; three decimals would be the rule, not rare.
            mostly_whole = column.count(spelled.is_number & ~doubtful) >= max(3, column.count(doubtful))
            if self.body.separator != ";" and (mostly_whole if has_comma else not spelled.currencies):
                return "."
        text = spelled.digits[int(doubtful.argmax())].as_py()
        large, small = questions.decimal_readings(text)
        rows, cells = column.examples(doubtful)
        by_point, by_comma = (large, small) if "," in text else (small, large)
        raise Question(
            questions.which_decimal_mark(column.name, rows[0], cells[0], text),
            "decimal",
            [(".", f"A point: {text} is {by_point}"), (",", f"A comma: {text} is {by_comma}")],
        )

    def _dates(self, column: DistinctValues) -> pa.Array | None:
        dated = DateTexts(column.distinct, past=bool(OF_BIRTH.search(column.name)))
        valid = dated.valid("dmy") | dated.valid("mdy")
        if not _few_strays(column, valid) and has_strays(column, valid, value_notes.mostly_dates, self.notes):
            return None
        if (strays := ~valid & ~column.blank).any():
            self.notes.append(
                value_notes.not_dates(column.name, column.count(strays), *column.examples(strays))
            )
        year = self.options.year or (self.options.date_order and "last")
        if year != "last" and dated.may_start_with_year:
            if year is None:
                raise Question(
                    questions.where_is_the_year(column.name, column.first(~column.blank)),
                    "year",
                    [("first", "First: year, month, day"), ("last", "Last")],
                )
            self.notes += blank_notes(column)
            return dated.with_year_last().iso("dmy")
        dates = dated.iso(self._date_order(column, dated))
        self.notes += blank_notes(column)
        changed = np.asarray(dates.is_valid()) & ~matching(column.distinct, r"^\d{4}-\d\d-\d\d")
        if changed.any():
            example = dated.doubtful if dated.doubtful.any() else changed
            self.notes.append(
                value_notes.dates_rewritten(
                    column.name, column.first(example), dates[int(example.argmax())].as_py()
                )
            )
        self.orders_shown |= dated.orders
        if len(dated.orders) > 1:
            self.notes.append(value_notes.mixed_date_orders(column.name))
        return dates

    def _date_order(self, column: DistinctValues, dated: DateTexts) -> Order:
        doubtful, own = dated.doubtful, dated.orders
        if len(own) == 1 or not doubtful.any():
            return "mdy" if own == {"mdy"} else "dmy"
        if self.options.date_order:
            return self.options.date_order
        if not own and len(self._orders) == 1:
            return next(iter(self._orders))
        if not own and re.match(r"\d+\.", column.first(doubtful)):
            return "dmy"  # Where dates have dots, the day comes first.
        place = int(doubtful.argmax())
        rows, cells = column.examples(doubtful)
        day_first, month_first = (
            dt.date.fromisoformat(dated.iso(order)[place].as_py()[:10]) for order in ("dmy", "mdy")
        )
        raise Question(
            questions.which_date_order(column.name, rows[0], cells[0]),
            "date_order",
            [
                ("dmy", f"Day first: {day_first.day} {day_first:%B %Y}"),
                ("mdy", f"Month first: {month_first.day} {month_first:%B %Y}"),
            ],
        )


def _few_strays(column: DistinctValues, good: np.ndarray) -> bool:
    """A few words, such as "pending", do not make numbers or dates into a thousand categories."""
    strays = ~good & ~column.blank
    return bool(strays.sum() <= 10 and good.sum() > 20 and column.count(strays) <= len(column.codes) / 10)


def as_numbers(series: pd.Series) -> tuple[pd.Series, list[str]]:
    """The column as floats, and the distinct texts that are not numbers. Those become blanks."""
    if pd.api.types.is_numeric_dtype(series):
        return series.astype("float64"), []
    codes, distinct = pd.factorize(series.astype("str"))
    texts = pc.utf8_trim_whitespace(pa.array(distinct.tolist(), pa.large_string()))
    spelled = NumberTexts.of(texts)
    values = spelled.floats("," if spelled.marks == {","} else ".")
    unreadable = distinct[np.isnan(values) & ~is_blank(texts)].tolist()
    return pd.Series(np.append(values, np.nan)[codes], index=series.index, name=series.name), unreadable
