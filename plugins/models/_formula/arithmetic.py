"""Arithmetic on columns, as papers print it. It is parsed here, and nothing in it is given to Python."""

import re
from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from workbench.sdk import ModelError, as_numbers, match_categories

from . import messages

_MOST_DEPTH = 60
_TOKEN = re.compile(
    r"""(?P<number>(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)|(?P<quoted>"[^"]+"|'[^']+'|`[^`]+`)"""
    r"|(?P<name>[^\W\d](\w|\.(?=\w))*( +[^\W\d]\w*)*)|(?P<sign>\*\*|[<>!=]=|\S)"
)
_PRINTED: dict[str, Any] = {"−": "-", "–": "-", "—": "-", "×": "*", "·": "*", "∗": "*", "÷": "/", "≤": "<="}
_PRINTED |= {"≥": ">=", "≠": "!=", "²": "^2", "³": "^3", "“": '"', "”": '"', "\xa0": " ", "\u2009": " "}
_COMPARISONS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_COMPARISONS |= {"=": np.equal, "==": np.equal, "!=": np.not_equal}
_OF_ONE = {"exp": np.exp, "ln": np.log, "log": np.log, "log10": np.log10, "log2": np.log2, "sqrt": np.sqrt}
_OF_ONE |= {"abs": np.abs, "logistic": special.expit, "normcdf": special.ndtr}
_OF_SEVERAL = {"min": np.minimum, "max": np.maximum}
_BRACKETS = {"(": ")", "[": "]", "{": "}"}


def plain(text: str) -> str:
    # Medical journals raise the decimal point, as in 0·05. In 3.1·2 and 3·10^-2 it multiplies.
    text = re.sub(r"(?<![\w.])(\d+)·(?=\d)(?!\d+\.\d|10 *(?:\^|\*\*))", r"\1.", text)
    return text.translate(str.maketrans(_PRINTED))


class Sheet:
    """One batch of cases, what has been worked out for them, and what was noticed on the way."""

    def __init__(self, cases: pd.DataFrame) -> None:
        self.cases = cases
        self.worked: dict[str, Any] = {}
        self.met: dict[tuple[str, str], bool] = {}
        self.unlisted: set[str] = set()

    def numbers(self, name: str) -> Any:
        if name in self.worked:
            return self.worked[name]
        values = self.cases[name]
        return as_numbers(values if values.dtype.kind in "iufb" else match_categories(values, (0, 1)))

    def blank(self, name: str) -> np.ndarray:
        return np.asarray(pd.isna(self.worked[name] if name in self.worked else self.cases[name]))

    def among(self, name: str, words: Sequence[str]) -> np.ndarray:
        values = pd.Series(self.worked[name]) if name in self.worked else self.cases[name]
        found = match_categories(values, words)
        for word in words:
            if values.dtype.kind not in "iufb":
                self.met[name, word] = bool((found == word).any())
            elif values.notna().any() and not is_code(word):
                raise ModelError(messages.holds_codes(name, word))
        return found.isin(words).to_numpy()


def is_code(word: str) -> bool:
    return bool(re.fullmatch(r"(?i)-?\d+(\.\d+)?|yes|no|true|false", word))


Value = Callable[[Sheet], Any]


def _applied(function: Callable[..., Any], *parts: Value) -> Value:
    return lambda sheet: function(*(part(sheet) for part in parts))


def _compared(sign: str, left: Value, right: Value) -> Value:
    return _applied(lambda a, b: np.where(np.isnan(a + b), np.nan, _COMPARISONS[sign](a, b)), left, right)


class Expression:
    """`names` are the columns, or earlier lines, that it reads. A comparison is 1 if true and 0 if not."""

    def __init__(self, text: str) -> None:
        # Papers also print a letter x for "times".
        text = re.sub(r"(?<=[\w)\]]) +x +(?=[\w(\[])", " * ", text)
        self._tokens = [(str(each.lastgroup), each[0]) for each in _TOKEN.finditer(text)][::-1]
        self._depth = 0
        self.names: list[str] = []
        self.value = self._comparison()
        if self._tokens:
            raise ModelError(messages.unexpected(self._peek()))

    def _peek(self, ahead: int = 1) -> str:
        return self._tokens[-ahead][1] if len(self._tokens) >= ahead else ""

    def _take(self) -> tuple[str, str]:
        if not self._tokens:
            raise ModelError(messages.ends_early())
        return self._tokens.pop()

    def _comparison(self) -> Value:
        kinds = [kind for kind, _ in self._tokens[-3:]]
        if (
            self._peek(2) in ("=", "==", "!=")
            and len(kinds) == 3
            and {kinds[0], kinds[2]} <= {"name", "quoted"}
        ):
            name, sign, word = (self._take()[1].strip("\"'`") for _ in range(3))
            self.names.append(name)
            return lambda sheet: np.where(
                sheet.blank(name), np.nan, sheet.among(name, [word]) != (sign == "!=")
            )
        sides, tests = [self._sum()], []
        while self._peek() in _COMPARISONS:
            sign = self._take()[1]
            sides.append(self._sum())
            tests.append(_compared(sign, *sides[-2:]))
        return _applied(lambda *each: reduce(np.multiply, each), *tests) if tests else sides[0]

    def _sum(self) -> Value:
        terms = [self._product()]
        while self._peek() in ("+", "-"):
            terms.append(self._product())
        return _applied(lambda *each: sum(each), *terms)

    def _product(self) -> Value:
        factors, sign = [self._signed()], ""
        while self._tokens:
            if self._peek() in ("*", "/", ":"):
                sign = self._take()[1]
            elif self._tokens[-1][0] not in ("name", "quoted") and self._peek() not in _BRACKETS:
                break
            elif sign == "/":  # 1/2 age is read both ways in print.
                raise ModelError(messages.unclear_product())
            factors.append(
                _applied(np.divide, lambda _: 1.0, self._signed()) if sign == "/" else self._signed()
            )
        return _applied(lambda *each: reduce(np.multiply, each), *factors)

    def _signed(self) -> Value:
        self._depth += 1
        if self._depth > _MOST_DEPTH:
            raise ModelError(messages.too_involved())
        if self._peek() in ("+", "-"):
            found = _applied(np.negative if self._take()[1] == "-" else np.positive, self._signed())
        else:
            found = self._single()
            if self._peek() in ("^", "**"):
                self._take()
                found = _applied(np.power, found, self._signed())
        self._depth -= 1
        return found

    def _single(self) -> Value:
        kind, text = self._take()
        if kind == "number":
            return lambda _: float(text)
        if text in _BRACKETS:
            return self._closed(self._comparison(), text)
        if kind == "sign":
            raise ModelError(messages.unexpected(text))
        if kind == "name" and self._peek() in _BRACKETS:
            return self._call(text)
        if text == "e" and self._peek() in ("^", "**"):
            return lambda _: np.e
        self.names.append(name := text.strip("\"'`"))
        return lambda sheet: sheet.numbers(name)

    def _closed(self, inside: Value, opening: str) -> Value:
        if (closing := self._take()[1]) != _BRACKETS[opening]:
            raise ModelError(messages.unexpected(closing))
        return inside

    def _call(self, written: str) -> Value:
        name = written.casefold().removeprefix("np.")
        if name not in (*_OF_ONE, *_OF_SEVERAL, "i"):
            raise ModelError(messages.unknown_function(written, [*_OF_ONE, *_OF_SEVERAL]))
        opening, parts = self._take()[1], [self._comparison()]
        while self._peek() in (",", ";"):
            self._take()
            parts.append(self._comparison())
        if (len(parts) > 1) != (name in _OF_SEVERAL):
            raise ModelError(messages.wrong_arguments(written))
        if name in _OF_SEVERAL:
            return self._closed(_applied(lambda *each: reduce(_OF_SEVERAL[name], each), *parts), opening)
        return self._closed(_applied(_OF_ONE.get(name, np.positive), *parts), opening)
