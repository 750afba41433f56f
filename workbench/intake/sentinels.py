"""Sentinel values among numbers: -999, 9999 and the like, which often stand for "missing"."""

import re

import numpy as np

from workbench.domain.labels import label_text

_CODE = re.compile(
    r"-[1-9]|-?(9+(\.9+)?|9+[5-8]|([178])\3+|10{3,})|255|-32768|-?32767|65535|-?214748364[78]|4294967295"
)
_USUAL_CODES = (-1, -9, 99.9, 999.9, *(sign * (10**n - 1) for n in range(2, 8) for sign in (1, -1)))
_FEWEST_PILED = 8
_ENORMOUS = 1e15
_MOST_CODES = 4
_MANY_VALUES = 10


def _looks_coded(value: float) -> bool:
    return abs(value) >= _ENORMOUS or bool(_CODE.fullmatch(label_text(float(value))))


def _no_tail(code: float, count: int, rest: np.ndarray, counts: np.ndarray) -> bool:
    """Whether a small negative number is more than the lower tail of the rest, as -1 is of 0, 1 and 2."""
    if (rest % 1 != 0).any():
        return bool(count > 1 or rest[0] - code > (rest[-1] - rest[0]) / 2)
    if rest[0] - code >= (rest[-1] - rest[0]) * (1 if count < 3 else 0.5):
        return True
    piled = count >= 4 * counts[:3].max()
    # Counts and waits are commonest at 0, and stop there.
    cliff = len(rest) >= _MANY_VALUES and counts[0] == counts.max() >= 20
    return bool(piled or cliff)


def _stands_apart(code: float, count: int, rest: np.ndarray, counts: np.ndarray) -> bool:
    """`rest` holds the other distinct values, all on one side of the code, in rising order."""
    low, high = rest[0], rest[-1]
    gap = max(low - code, code - high) / (high - low)
    if code < 0 <= low:
        return code <= -95 or _no_tail(code, count, rest, counts)
    if abs(code) < 95:  # A count or a level can reach these.
        return count >= 3 and gap >= 0.75
    nearest = counts[-_MANY_VALUES:] if code > high else counts[:_MANY_VALUES]
    piled = abs(code) >= 995 and len(rest) >= 2 * _MANY_VALUES and count >= 3 * nearest.max()
    return bool(gap > (0.1 if piled else 0.5 if count > 1 else 1))


def _piled_inside(values: np.ndarray, counts: np.ndarray) -> list[float]:
    """Codes within the range, which far more cases have than any other value but 0, or the ends.

    Where prices end in 99, the other prices pile up too.
    """
    places = np.searchsorted(values, _USUAL_CODES)
    places = places[(places >= _MANY_VALUES) & (places < len(values) - _MANY_VALUES)]
    places = np.unique(places[np.isin(values[places], _USUAL_CODES) & (counts[places] >= _FEWEST_PILED)])
    if not len(places):
        return []
    rest = np.where(values == 0, 0, counts)
    rest[[0, -1, *places]] = 0
    return [float(values[each]) for each in places if counts[each] >= 5 * rest.max()]


def codes_among(numbers: np.ndarray, *, zero_too: bool = False, inside: bool = False) -> list[float]:
    """Values that are written like a code and lie apart from all the others. One code can hide another.

    `inside`: also those that are piled up among the others.
    """
    values, counts = np.unique(numbers[np.isfinite(numbers)], return_counts=True)
    found: list[float] = []
    for side in (-1, 1):
        ordered = values[::side].tolist()[-_MOST_CODES:][::-1]
        coded = [_looks_coded(each) or (zero_too and each == 0) for each in ordered]
        for taken in range([*coded, False].index(False), 0, -1):
            inner = ordered[taken - 1]
            others = (values < inner) if side > 0 else (values > inner)
            # A far code at the other end would make every gap look small.
            others &= ~np.isin(
                values, [each for each in values[[0, -1]] if abs(each) >= 95 and _looks_coded(each)]
            )
            if others.sum() > 1 and _stands_apart(
                inner, counts[values == inner][0], values[others], counts[others]
            ):
                found += ordered[:taken]
                break
    return found + (_piled_inside(values, counts) if inside else [])
