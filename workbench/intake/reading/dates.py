"""Reading dates however they are spelled, and writing them the ISO way."""

import datetime as dt
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench.domain.cached import cached_property
from workbench.domain.months import MONTHS
from workbench.intake.reading.grid import TEXT, lengths_of, text_array

Order = Literal["dmy", "mdy"]

_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_YEAR_FIRST = re.compile(r"(\d{4})(?:([-/.]) ?(\d\d?)\2 ?(\d\d?)\.?|[年년] ?(\d\d?)[月월] ?(\d\d?)[日일])")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")
_DAY_MONTH = re.compile(_WEEKDAY + r"(\d\d?)(?:st|nd|rd|th|\.)?[-/ ]?([^\W\d]+)\.?,?[-/ ]?(\d{4}|\d\d)")
_MONTH_DAY = re.compile(_WEEKDAY + r"([^\W\d]+)\.?[- ](\d\d?)(?:st|nd|rd|th)?,?[- ](\d{4})")
_PARTS = (
    r"^(?P<day>.{6,40}?)(?:(?:T|,? +)(?P<clock>\d\d?:\d\d(?::\d\d)?)(?P<fraction>[.,]\d+)?"
    r"(?P<half> ?[AaPp][Mm])? ?(?P<zone>Z|UTC|GMT|[+-]\d\d(?::?\d\d)?)?)?$"
)
_ONE = re.compile(_PARTS)


def _first_year(years: Collection[int]) -> int:
    """Where the century starts for these two-digit years: they stay together, around 1950 to 2049."""
    ring = sorted(years)
    gap, start = max((b - a, b % 100) for a, b in pairwise([*ring, ring[0] + 100]))
    if gap < 10 or len(ring) < 10:
        return 1950
    middle = start + (100 - gap) // 2
    return start + (2000 if middle < 50 else 1900 if middle < 150 else 1800)


def _iso(year: str, month: str | int, day: str, first_year: int = 1950) -> str | None:
    number = int(year) if len(year) == 4 else first_year + (int(year) - first_year) % 100
    try:
        return dt.date(number, int(month), int(day)).isoformat()
    except ValueError:
        return None


def _iso_in_past(year: str, month: str | int, day: str) -> str | None:
    today = dt.date.today()
    date = _iso(year, month, day, today.year - 99)
    return _iso(year, month, day, today.year - 100) if date and date > today.isoformat() else date


def _read_day(
    text: str, iso: Callable[[str, str | int, str], str | None] = _iso
) -> tuple[str | None, str | None]:
    """The date if the day comes first, and if the month does."""
    text, date = text.lower(), None
    if found := _YEAR_LAST.fullmatch(text):
        first, mark, second, year = found.groups()
        if mark == "." and len(year) == 2 and len(first + second) < 4:
            return None, None  # A version number such as 1.2.10.
        return iso(year, second, first), iso(year, first, second)
    if found := _YEAR_FIRST.fullmatch(text):
        date = _iso(found[1], found[3] or found[5], found[4] or found[6])
    elif found := _DAY_MONTH.fullmatch(text):
        date = iso(found[3], MONTHS.get(found[2], 0), found[1])
    elif found := _MONTH_DAY.fullmatch(text):
        date = _iso(found[3], MONTHS.get(found[1], 0), found[2])
    return date, date


def _read_clock(text: str) -> str | None:
    if not text:
        return " 00:00:00"
    hour, minute, second, *_ = (*map(int, re.findall(r"\d+", text)), 0)
    if text[-1] in "mM" and hour <= 12:
        hour = hour % 12 + (12 if text[-2] in "pP" else 0)
    return f" {hour:02}:{minute:02}:{second:02}" if hour < 24 and minute < 60 and second < 61 else None


def looks_like_date(cell: str) -> bool:
    found = _ONE.match(cell) if len(cell) < 80 else None
    return bool(found and any(_read_day(found["day"])))


def _joined(*parts: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*parts, pa.scalar("", TEXT))


@dataclass(frozen=True)
class DateTexts:
    """Distinct texts read as dates. Days and times repeat, so each is worked out only once."""

    texts: pa.Array
    past: bool = False
    """They are dates of birth, so none lies in the future."""

    @cached_property
    def _parts(self) -> dict[str, pa.Array]:
        fields = pc.extract_regex(self.texts, _PARTS).flatten()
        names = ("day", "clock", "fraction", "half", "zone")
        return {name: field.fill_null("") for name, field in zip(names, fields, strict=True)}

    @cached_property
    def _days(self) -> dict[Order, pa.Array]:
        coded = self._parts["day"].dictionary_encode()
        days = coded.dictionary.to_pylist()
        years = {int(day[-2:]) for day in days if re.search(r"^(?!\d{4}).*\D\d\d$", day)}
        iso = _iso_in_past if self.past else partial(_iso, first_year=_first_year(years or {0}))
        day_first, month_first = zip(*(_read_day(day, iso) for day in days), strict=True)
        return {
            "dmy": text_array(day_first).take(coded.indices),
            "mdy": text_array(month_first).take(coded.indices),
        }

    @cached_property
    def _times(self) -> pa.Array:
        coded = _joined(self._parts["clock"], self._parts["half"]).dictionary_encode()
        clocks = text_array([_read_clock(text) for text in coded.dictionary.to_pylist()]).take(coded.indices)
        fraction = pc.replace_substring(self._parts["fraction"], ",", ".")
        zone = self._parts["zone"]
        if lengths_of(zone).any():
            for old, new in (
                (r"^(Z|UTC|GMT)$", "+00:00"),
                (r"^(.\d\d)$", r"\1:00"),
                (r"^(.\d\d)(\d\d)$", r"\1:\2"),
            ):
                zone = pc.replace_substring_regex(zone, old, new)
        return _joined(clocks, pc.utf8_rtrim(pc.utf8_rtrim(fraction, "0"), "."), zone)

    def valid(self, order: Order) -> np.ndarray:
        return np.asarray(pc.and_(self._days[order].is_valid(), self._times.is_valid()))

    @property
    def orders(self) -> set[Order]:
        """The orders that some value proves, as 31/01/2024 does."""
        both: tuple[tuple[Order, Order], ...] = (("dmy", "mdy"), ("mdy", "dmy"))
        return {order for order, other in both if (self.valid(order) & ~self.valid(other)).any()}

    @property
    def doubtful(self) -> np.ndarray:
        return np.asarray(pc.not_equal(self._days["dmy"], self._days["mdy"]).fill_null(False))

    @property
    def may_start_with_year(self) -> bool:
        """True of 24-01-30, 24-01-31, 24-02-01, where what varies least comes first."""
        days = pc.unique(self._parts["day"]).to_pylist()
        found = [re.fullmatch(r"(\d\d)[-/.](\d\d)[-/.](\d\d)", day) for day in days if day]
        parts = [each.groups() for each in found if each and _iso(each[1], each[2], each[3])]
        return len(parts) == len(found) and len({p[0] for p in parts}) < len({p[2] for p in parts})

    def with_year_last(self) -> "DateTexts":
        """24-01-31 as 31/01/24."""
        turned = pc.replace_substring_regex(self.texts, r"^(\d\d)[-/.](\d\d)[-/.](\d\d)", r"\3/\2/\1")
        return DateTexts(turned, self.past)

    def iso(self, order: Order) -> pa.Array:
        """Null where a text is not a date. `order` settles doubtful ones."""
        days = pc.coalesce(self._days[order], self._days["mdy" if order == "dmy" else "dmy"])
        if pc.all(pc.equal(self._times, " 00:00:00")).as_py():
            return days
        return _joined(days, self._times)
