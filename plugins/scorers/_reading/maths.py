"""Whether two formulas are equal. latex2sympy2-extended parses them, and they are compared as numbers.

A reply is never run as code or simplified: its tree is only walked, at a fixed precision and
within a time limit.
"""

import re
import sys
import threading
import time
import unicodedata
import zlib
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

FORMULA = re.compile(r"\\(?!boxed|text|math|[()\[\]$%,!; ])[a-zA-Z]|[\^√π±∞²³¼-¾⅐-⅞]")
"""What shows that a text is more than a plain number."""
# Not a range, a date or a telephone number.
_ALGEBRA = re.compile(
    r"(?=.*\d)(?=.*[-+/=,])(?!.*[A-Za-z]{2}|[-+\d ()]*\d ?- ?\d+$|.*/.*/)[-+*/=,.()\[\]\da-z ]+"
)
_LONGEST, _SECONDS, _DIGITS = 200, 2.0, 60
# The parser works out others itself, such as sums and determinants, which could take any time.
_COMMANDS_TEXT = (
    "frac sqrt pi cdot times div pm infty circ sin cos tan cot sec csc log ln exp cup le leq ge geq lt gt "
    "alpha beta theta phi lambda mu begin end emptyset "
)
_COMMANDS = set(_COMMANDS_TEXT.split())
_SIGNS = {
    "−": "-",
    "×": r"\times ",
    "·": r"\cdot ",
    "÷": r"\div ",
    "π": r"\pi ",
    "±": r"\pm ",
    "∞": r"\infty ",
}
_TIDY = (
    (r"\\(?:left|right|displaystyle|quad)\b|\\[,!;()\[\]$%]|(?<!\\)\\ |[$%°]|\^\{?\\circ\}?", ""),
    (r"(?<=[\d}])\s*\\(?:text|mbox|mathrm)\{[ A-Za-z./]+\}(?:\^\{?\d\}?)?$", ""),
    (r"\\(?:text|math)(?:bf|rm|it)?\{([^{}]*)\}", r"\1"),
    (r"^\([A-E]\)\s*(?=\S)", ""),
    (r"\\[dtc]frac", r"\\frac"),
    (r"\\frac\s*(\d)\s*(\d)", r"\\frac{\1}{\2}"),
    (r"\\frac\s*(\d)\s*\{", r"\\frac{\1}{"),
    (r"(\\frac\{[^{}]*\})(\d)", r"\1{\2}"),
    (r"(?:\\sqrt|\bsqrt|√)\s*(?:\(([^()]*)\)|(\d+|[a-z]))", r"\\sqrt{\1\2}"),
    (r"(?<![\\a-z])pi\b", r"\\pi "),
    (r"\^(\d{2,}|-\d+)", r"^{\1}"),
    (r"\{,\}", ","),
    (r"^\s*-?\d{1,3}(?:,\d{3})+(?:\.\d+)?\s*$", lambda found: found[0].replace(",", "")),
    (r"^\s*[a-zA-Z]\s*(?:=|\\in\b)(?![^=]*=)", ""),
    (
        "[¼-¾⅐-⅞]",
        lambda found: r"\frac{{{}}}{{{}}}".format(*unicodedata.normalize("NFKC", found[0]).split("⁄")),
    ),
    ("[⁰¹²³⁴-⁹]+", lambda found: f"^{{{unicodedata.normalize('NFKC', found[0])}}}"),
)
_TOO_LARGE = re.compile(r"\d[eE][-+]?\d{3}|\\sqrt\[[^\]]{3}|\\begin\{(?![pb]matrix)|matrix\}\s*\^")
_FUNCTIONS = ("sin", "cos", "tan", "cot", "sec", "csc", "log", "exp", "factorial")
_PARSING = threading.Lock()


class _OutOfTime(BaseException):
    """Not an Exception, which the library might catch."""


def is_formula(text: str) -> bool:
    return bool(FORMULA.search(text) or _ALGEBRA.fullmatch(text))


def tidied(text: str) -> str:
    for sign, command in _SIGNS.items():
        text = text.replace(sign, command)
    text = text.strip(" *\n").rstrip(".")
    for pattern, replacement in _TIDY:
        text = re.sub(pattern, replacement, text).strip()
    return text


@cache
def _tools() -> tuple[Any, Any]:
    import mpmath
    import sympy
    from latex2sympy2_extended.latex2sympy2 import _Latex2Sympy

    class Parser(_Latex2Sympy):
        def parse_number(self, text: str) -> Any:
            """The library's own hands the text to `sympify`, which uses `eval`."""
            return sympy.Rational(*Fraction(text.replace(",", "")).as_integer_ratio())

    numbers = mpmath.MPContext()
    numbers.dps = _DIGITS
    return Parser, numbers


def _value(node: Any, point: int) -> Any:
    """A number, or for an interval, set or the like, its kind and its parts. A letter stands for a number."""
    numbers, kind = _tools()[1], type(node).__name__
    if getattr(node, "is_Matrix", False):
        return f"matrix {node.shape}", [_value(each, point) for each in node]
    if node.is_Rational:
        return numbers.mpf(node.p) / node.q
    if node.is_Symbol:
        return (
            numbers.j if node.name == "i" else numbers.mpf(zlib.crc32(f"{point}{node}".encode())) / 2**30 - 1
        )
    constants = {"Pi": +numbers.pi, "Exp1": +numbers.e, "ImaginaryUnit": numbers.j, "Infinity": numbers.inf}
    if kind in (constants := constants | {"NegativeInfinity": -numbers.inf}):
        return constants[kind]
    if kind == "Interval":  # (1, 2) is an interval or a pair, and is written the same either way.
        ends = "Tuple" if node.left_open and node.right_open else f"{node.left_open} {node.right_open}"
        return ends, [_value(each, point) for each in node.args[:2]]
    parts = [_value(each, point) for each in node.args]
    if kind in ("Add", "Mul", "UnevaluatedExpr", "Abs"):
        return abs(parts[0]) if kind == "Abs" else (numbers.fsum if kind == "Add" else numbers.fprod)(parts)
    if kind == "Pow" or kind in _FUNCTIONS:
        if abs(parts[-1]) > 1e5 or abs(numbers.mag(parts[0] or 1)) > 1e5:
            raise OverflowError
        return getattr(numbers, "power" if kind == "Pow" else kind)(*parts)
    if kind in ("Tuple", "FiniteSet", "Union", "EmptySet"):
        return kind, parts
    raise ValueError(kind)


@lru_cache(4096)
def _values(text: str) -> tuple[Any, ...] | None:
    """At a few points. None where it cannot be read in time."""
    unknown = set(re.findall(r"\\([a-zA-Z]+)", text.replace("\\\\", " "))) - _COMMANDS
    worded = re.search(r"(?<![\\a-zA-Z{])[a-zA-Z]{4}|\b(?:or|and|to|is)\b", text)
    if not text or len(text) > _LONGEST or unknown or worded or _TOO_LARGE.search(text):
        return None
    # The parser compares the parts of sets and intervals itself, at any cost.
    if "," in text and re.search(r"\^[^,]*\^\{?\d{2}|\^\{[^}]*\^|\^\{?\d{3}|!", text):
        return None
    parser = _tools()[0]

    def watch(*_: object) -> None:
        if time.thread_time() > deadline:
            raise _OutOfTime

    with _PARSING:
        # A signal would reach only the main thread. This thread's own time does not depend on the load.
        deadline, before = time.thread_time() + _SECONDS, sys.gettrace()
        sys.settrace(watch)
        try:
            tree = parser().parse(text)
            return tuple(_value(tree, point) for point in range(3))
        except (Exception, _OutOfTime):
            return None
        finally:
            sys.settrace(before)


def _equal(one: Any, other: Any, within: float) -> bool | None:
    if not (isinstance(one, tuple) or isinstance(other, tuple)):
        size = min(abs(one), abs(other))
        return bool(one == other or abs(one - other) <= within * size + 10.0 ** (10 - _DIGITS))
    if not (isinstance(one, tuple) and isinstance(other, tuple)):
        return False
    if len(one[1]) != len(other[1]):
        return False
    if one[0] == other[0] and one[0] in ("FiniteSet", "Union"):
        return all(
            any(_equal(a, b, within) for b in theirs)
            for mine, theirs in ((one[1], other[1]), (other[1], one[1]))
            for a in mine
        )
    if one[0] != other[0]:
        return None if "FiniteSet" in (one[0], other[0]) or "matrix" in one[0] + other[0] else False
    return all(_equal(a, b, within) for a, b in zip(one[1], other[1], strict=True))


def same_value(said: str, wanted: str) -> bool | None:
    """None where either cannot be read, or where one may be the other rounded."""
    said, wanted = tidied(said), tidied(wanted)
    if "".join(said.split()) == "".join(wanted.split()):
        return True
    if (first := _values(said)) is None or (second := _values(wanted)) is None:
        return None

    def agree(within: float) -> bool | None:
        found = {_equal(a, b, within) for a, b in zip(first, second, strict=True)}
        return found.pop() if len(found) == 1 else None

    # Two roots may come in either order, but a longer bare list may be a sequence.
    items = [[item.strip() for item in each.split(",")] for each in (said, wanted)]
    if len(items[1]) > 2 and wanted[0] not in "\\{([" and sorted(items[0]) == sorted(items[1]):
        return None
    exact = agree(10.0 ** (15 - _DIGITS))
    return None if exact is False and "." in said + wanted and agree(0.01) else exact
