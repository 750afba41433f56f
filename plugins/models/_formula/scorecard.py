"""A table of coefficients or points, whose rows add up to a total."""

import math
import re
from dataclasses import dataclass, field, replace

import numpy as np

from workbench.sdk import ModelError

from . import messages
from .arithmetic import Expression, Sheet, is_code
from .headings import Headings

_CONSTANT = r"(?i)\(?(intercept|const(ant)?|_cons|base ?(points|score)?)\)?"
_MISSING = r"(?i)missing|blank|na|n/a|nan|null"
_OTHER = r"(?i)(all |any )?others?|else|otherwise"
_N = r"(-?(?:\d+\.?\d*|\.\d+|inf(?:inity)?))"
_SPELT = {
    rf"(?:under|below|less than|younger than) {_N}": r"<\1",
    rf"(?:over|above|more than|greater than|older than) {_N}": r">\1",
    rf"at least {_N}|{_N} ?(?:\+|(?:or|and) (?:more|over|above|older))": r">=\1\2",
    rf"(?:up to|at most) {_N}|{_N} (?:or|and) (?:less|fewer|under|below|younger)": r"<=\1\2",
}


@dataclass(frozen=True)
class Band:
    low: float = -math.inf
    high: float = math.inf
    from_low: bool = True
    to_high: bool = True
    step: float = 0.0
    """Of a band printed as 25-34, which does not say who gets its ends: the size of its last digit."""

    def holds(self, values: np.ndarray) -> np.ndarray:
        above = values >= self.low if self.from_low else values > self.low
        return above & (values <= self.high if self.to_high else values < self.high)

    def overlaps(self, other: "Band") -> bool:
        low, high = max(self.low, other.low), min(self.high, other.high)
        return low < high or (low == high and bool(self.holds(np.array(low)) & other.holds(np.array(low))))


def _band(level: str) -> Band | None:
    text = re.sub(r"[$€£]|\+(?=inf)", "", level.casefold())
    if bounds := re.fullmatch(rf"([\[(]) *{_N} *[,;] *{_N} *([\])])", text):
        return Band(float(bounds[2]), float(bounds[3]), bounds[1] == "[", bounds[4] == "]")
    if re.search(r"(?<![\d.,])[1-9]\d{0,2}\.\d00(?!\d)", text):
        raise ModelError(messages.thousands_or_decimals(level))
    text = re.sub(r"(?<=\d),(?=\d{3}(?!\d))", "", text)
    text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    text = re.sub(r"(?<=\d) *(years?|yrs?|months?|days?)\b", "", text)
    for spelt, signs in _SPELT.items():
        text = re.sub(f"^(?:{spelt})$", signs, text)
    if found := re.fullmatch(rf"[a-z_ ]*([<>])(=?) *{_N}", text):
        end, closed = float(found[3]), bool(found[2])
        return Band(high=end, to_high=closed) if found[1] == "<" else Band(end, from_low=closed)
    if found := re.fullmatch(rf"{_N} *<(=?)[a-z_ ]+<(=?) *{_N}", text):
        return Band(float(found[1]), float(found[4]), bool(found[2]), bool(found[3]))
    if found := re.fullmatch(rf"(>?)=? *{_N} *(?:-|to|and) *(<?)(=?) *{_N}", text):
        exact = bool(found[1] or found[3])
        step = 0 if exact else 10.0 ** -len(found[5].partition(".")[2])
        from_low, to_high = not found[1] or text.startswith(">="), not found[3] or bool(found[4])
        if float(found[2]) <= float(found[5]):
            return Band(float(found[2]), float(found[5]), from_low, to_high, step)
    if found or re.search(r"[<>]", text):
        raise ModelError(messages.unreadable_band(level))
    return None


def _joined(bands: list[Band]) -> list[Band]:
    """Of 25-34 and 35-44, 34.5 is in the first. Of 25-35 and 35-45, 35 is in the second unless after <=25"""
    upward = any(
        (each.low == -math.inf and each.to_high and any(other.low == each.high for other in bands))
        or (each.high == math.inf and not each.from_low and any(other.high == each.low for other in bands))
        for each in bands
    ) and not any(each.low == -math.inf and not each.to_high for each in bands)
    found = []
    for band in bands:
        others = [each for each in bands if each is not band]
        if band.step and upward and any(each.high == band.low and each.to_high for each in others):
            band = replace(band, from_low=False)
        for each in others if band.step else ():
            gap = each.low - band.high
            if each.from_low and (0 < gap <= band.step * 1.001 or (gap == 0 and not (upward and each.step))):
                band = replace(band, high=each.low, to_high=False)
                break
        found.append(band)
    return found


@dataclass
class Row:
    line: int
    amount: float
    band: Band | None = None
    words: list[str] = field(default_factory=list)


@dataclass
class Variable:
    """One whose value picks a row."""

    name: str
    rows: list[Row] = field(default_factory=list)
    missing: float = math.nan
    other: float | None = None

    def add(self, line: int, level: str, amount: float) -> None:
        for part in level.split("%,%"):  # As R's and Python's scorecard packages join values.
            if re.fullmatch(_MISSING, part):
                self.missing = amount
            elif re.fullmatch(_OTHER, part):
                self.other = amount
            elif band := _band(part):
                self.rows.append(Row(line, amount, band))
            else:
                # A comma may also be part of one value.
                words = [word.strip() for word in re.split(r"[,;]| or ", part.removeprefix("="))]
                whole = [part] * (len(words) > 1 and not all(map(is_code, words)))
                self.rows.append(Row(line, amount, words=[*filter(None, words), *whole]))

    def settle(self, points: bool) -> None:
        banded = [row for row in self.rows if row.band]
        for row, band in zip(banded, _joined([row.band for row in banded if row.band]), strict=True):
            row.band = band
        for place, row in enumerate(self.rows):
            for earlier in self.rows[:place]:
                shared = {*map(str.casefold, row.words)} & {*map(str.casefold, earlier.words)}
                if shared or (row.band and earlier.band and row.band.overlaps(earlier.band)):
                    raise ModelError(messages.in_line(row.line, messages.overlap(self.name)))
        # A regression leaves out its reference group, and a checklist the absence of each sign.
        implied = len(self.rows) < 2 if points else all(row.amount for row in self.rows)
        if self.other is None and implied:
            self.other = 0.0

    def value(self, sheet: Sheet) -> np.ndarray:
        fits = [
            row.band.holds(sheet.numbers(self.name)) if row.band else sheet.among(self.name, row.words)
            for row in self.rows
        ]
        found = np.select(
            [sheet.blank(self.name), *fits],
            [self.missing, *(row.amount for row in self.rows)],
            math.nan if self.other is None else self.other,
        )
        if np.isnan(found).any():
            sheet.unlisted.add(self.name)
        for row in self.rows:
            if len(row.words) > 1:  # Which of a row's spellings is the file's does not matter.
                for word in row.words:
                    sheet.met.pop((self.name, word), None)
        return found


class Scorecard:
    def __init__(self, headings: Headings) -> None:
        self.headings = headings
        self.constant: float | None = None
        self.variables: dict[str, Variable] = {}
        self._terms: list[tuple[float, Expression]] = []
        self._last = ""

    def add(self, line: int, cells: list[str]) -> None:
        at = self.headings
        if any(cells[at.width :]) or (at.separator == " " and 2 < len(cells) < at.width):
            raise ModelError(messages.uneven_row())
        if at.separator == " " and len(cells) == 2 < at.width:
            if not re.fullmatch(_CONSTANT, cells[0]):
                raise ModelError(messages.uneven_row())
            cells = [cells[0] if n == at.variable else cells[1] * (n == at.amount) for n in range(at.width)]
        cells = cells + [""] * at.width
        name, level = cells[at.variable], "" if at.level is None else cells[at.level]
        self._last = name or self._last
        if not level and not cells[at.amount] and at.level is not None:
            return  # A heading above its rows.
        amount = self._amount(cells[at.amount])
        if re.fullmatch(_CONSTANT, name):
            self.constant = (self.constant or 0) + amount
        elif not self._last:
            raise ModelError(messages.uneven_row())
        elif level:
            self.variables.setdefault(self._last, Variable(self._last)).add(line, level, amount)
        else:
            # statsmodels prints a category's term as C(job)[T.nurse].
            term = re.sub(r"(?:C\((\w+)\)|(\w+))\[T\.(.+?)\]", r'(\1\2 = "\3")', name)
            self._terms.append((amount, Expression(term)))

    def _amount(self, text: str) -> float:
        if re.fullmatch(r"(?i)ref(\.|erence)?", text):
            return 0.0
        digits = text.rstrip("* ").replace(" ", "")
        if self.headings.points and re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", digits):
            digits = digits.replace(",", "")
        if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?", digits):
            raise ModelError(messages.not_a_number(text))
        return float(digits.replace(",", "."))

    @property
    def names(self) -> list[str]:
        return [*self.variables, *(name for _, term in self._terms for name in term.names)]

    def value(self, sheet: Sheet) -> np.ndarray:
        parts = [each.value(sheet) for each in self.variables.values()]
        parts += [amount * term.value(sheet) for amount, term in self._terms]
        return sum(parts, np.full(len(sheet.cases), self.constant or 0.0))
