"""The unit that a number is given in, and the unit that a question asks for."""

import re
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

_SIZES: dict[str, dict[str, float]] = {
    "mass": {
        "[µμ]g|mcg|micrograms?": 1e-6,
        "mg|milligrams?": 1e-3,
        "g|grams?": 1,
        "kg|kilos?|kilograms?": 1e3,
        "lbs?": 453.6,
        "oz|ounces?": 28.35,
    },
    "volume": {"ml|millilit[er]+s?": 1e-3, "l|lit[er]+s?": 1},
    "length": {
        "mm|millimet[er]+s?": 1e-3,
        "cm|centimet[er]+s?": 1e-2,
        "m|met[er]+s?": 1,
        "km|kilomet[er]+s?": 1e3,
        "miles?": 1609,
        "ft|foot|feet": 0.3048,
        "inch|inches": 0.0254,
    },
    "time": {
        "secs?|seconds?": 1 / 3600,
        "mins?|minutes?": 1 / 60,
        "h|hrs?|hours?": 1,
        "(?:business |working )?days?": 24,
        "weeks?": 168,
        "months?": 730,
        "years?": 8760,
    },
    "Celsius": {"°C": 1},
    "Fahrenheit": {"°F": 1},
    "data": {"kB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12},
    "money": {r"\$|dollars?|USD": 1, "£|GBP": 1, "€|euros?|EUR": 1, "¥|円|yen|JPY": 1, "cents?|pence": 0.01},
    "share": {r"\\?%|per ?cent": 1},
}


class Unit(NamedTuple):
    spellings: str
    dimension: str
    size: float


_UNITS = [Unit(spelt, name, size) for name, sizes in _SIZES.items() for spelt, size in sizes.items()]
_SPELT = "|".join(each.spellings for each in _UNITS)
_ENDS = r"(?![^\W\u3040-\u309f])"
"""Japanese puts no space before its endings."""
AFTER_NUMBER = re.compile(
    rf"(?:[ *]|\\(?:text|mathrm)\{{|\\[, ])*(?:(?:thousand|[mb]illion) ?)?(?:({_SPELT}){_ENDS})?", re.I
)
_ASKED = re.compile(
    rf"\bhow many (?:more |fewer )?({_SPELT}){_ENDS}"
    rf"|(?:\bin |\()({_SPELT})(?=[?.,:)]|$| (?:is|are|was|do|does|did|will|of)\b)",
    re.I,
)
_USED = re.compile(rf"(?:\d ?|\bper )({_SPELT}){_ENDS}|([$£€¥])", re.I)
_NEARLY = 0.05


@lru_cache(256)
def _unit(spelt: str) -> Unit:
    return next(each for each in _UNITS if re.fullmatch(each.spellings, spelt, re.I))


def of(number: re.Match[str]) -> Unit | None:
    """The one after it, or else a currency's sign before it."""
    text, start = number.string, number.start()
    if (after := AFTER_NUMBER.match(text, number.end())) and after[1]:
        return _unit(after[1])
    # Dollar signs also set off formulas.
    signed = start and text[start - 1] in "$£€¥" and not text.startswith("$", number.end())
    return _unit(text[start - 1]) if signed else None


@lru_cache(64)
def asked_for(prompt: str) -> frozenset[Unit]:
    """As in "How many hours…" and "…the dose in mg?". The story before the question is not read."""
    asking = re.search(r"(?:^|[.!\n]\s)(?=(?:(?![.!]\s).)*\?)", prompt)
    found = _ASKED.finditer(prompt, asking.start() if asking else 0)
    return frozenset(_unit(each[1] or each[2]) for each in found)


def foreign_to(unit: Unit, prompt: str) -> bool:
    """Whether the question measures such things, but never in this unit."""
    used = {_unit(each[1] or each[2]) for each in _USED.finditer(prompt)}
    return unit not in used and any(each.dimension == unit.dimension for each in used)


def surely_differ(number: re.Match[str], unit: Unit, wanted: Unit) -> bool:
    """Whether the same digits cannot be the same amount.

    A currency may be a translation's own, "m" may be millions or minutes, and "a day" may follow as a rate.
    """
    after = AFTER_NUMBER.match(number.string, number.end())
    unclear = after and re.match(r"m\b|\w+(?:/| (?:per|an?|each) )", number.string[after.start(1) :], re.I)
    alike = unit.dimension == wanted.dimension and unit.size == wanted.size
    return not (unclear or alike or "share" in (unit.dimension, wanted.dimension))


def converts(said: Fraction, unit: Unit, right: Fraction, wanted: Unit) -> bool:
    """As 0.5 g does to 500 mg."""
    mine, theirs = said * Fraction(unit.size), right * Fraction(wanted.size)
    return unit.dimension == wanted.dimension and abs(mine - theirs) <= Fraction(_NEARLY) * abs(theirs)
