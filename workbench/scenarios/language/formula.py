"""Formulas and conditions that users type. They are parsed and worked out here, in exact fractions."""

import ast
import math
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

from workbench.domain.errors import InputError
from workbench.scenarios.language import messages

LONGEST = 400
_LARGEST, _FINEST, _HIGHEST_POWER, _DEEPEST = 10**15, 10**30, 12, 60
_SPELLINGS = str.maketrans({"×": "*", "÷": "/", "−": "-", "^": "**", "≥": ">=", "≤": "<=", "≠": "!="})


class NoValue(InputError):
    """The formula is sound, but has no value for these numbers."""


def _rounded(number: Fraction, decimals: Fraction = Fraction(0)) -> Fraction:
    """Halves go away from zero, as on paper."""
    if decimals not in range(7):
        raise NoValue(messages.bad_rounding())
    scale = 10 ** int(decimals)
    return Fraction(math.floor(abs(number) * scale + Fraction(1, 2)), scale) * (1 if number >= 0 else -1)


def _power(base: Fraction, exponent: Fraction) -> Fraction:
    if exponent.denominator != 1 or abs(exponent) > _HIGHEST_POWER:
        raise NoValue(messages.bad_power(_HIGHEST_POWER))
    return base ** int(exponent)


# Each with the least and the most values that it takes.
_FUNCTIONS: dict[str, tuple[Callable[..., Any], int, int]] = {
    "abs": (abs, 1, 1),
    "ceil": (math.ceil, 1, 1),
    "floor": (math.floor, 1, 1),
    "max": (max, 2, 20),
    "min": (min, 2, 20),
    "mod": (operator.mod, 2, 2),
    "round": (_rounded, 1, 2),
    "whole": (lambda number: number.denominator == 1, 1, 1),
    "If": (lambda: None, 3, 3),
}
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: _power,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_STRUCTURE = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.And, ast.Or, ast.Name, ast.Load)
FUNCTION_NAMES = tuple(name.lower() for name in _FUNCTIONS)


class Formula:
    """A condition is a formula whose value is 1 or 0. Creating one raises InputError if it is unsound."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.names: set[str] = set()
        if len(text) > LONGEST:
            raise InputError(messages.formula_too_long(text, LONGEST))
        spelt = re.sub(r"(?<![<>=!])=(?!=)", "==", " ".join(text.split()).translate(_SPELLINGS))
        if "#" in spelt:
            raise InputError(messages.formula_has_hash(text))
        try:
            self._tree = ast.parse(re.sub(r"\bif\s*\(", "If(", spelt), mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise InputError(messages.formula_unreadable(text)) from error
        self._check(self._tree, 0)

    def _check(self, node: ast.AST, depth: int) -> None:
        children: list[Any] = list(ast.iter_child_nodes(node))
        if depth > _DEEPEST:
            raise InputError(messages.formula_too_deep(self.text))
        if isinstance(node, ast.Call):
            name, children = getattr(node.func, "id", ""), node.args
            if name not in _FUNCTIONS or node.keywords:
                raise InputError(messages.unknown_function(self.text, FUNCTION_NAMES))
            if not _FUNCTIONS[name][1] <= len(children) <= _FUNCTIONS[name][2]:
                raise InputError(messages.wrong_argument_count(self.text, name.lower()))
        elif isinstance(node, ast.Constant):
            if type(node.value) not in (int, float) or not abs(node.value) <= _LARGEST:  # type: ignore[arg-type]
                raise InputError(messages.not_a_number(self.text))
        elif not isinstance(node, _STRUCTURE) and type(node) not in _OPERATORS:
            raise InputError(messages.not_arithmetic(self.text))
        if isinstance(node, ast.Name):
            self.names.add(node.id)
        for child in children:
            self._check(child, depth + 1)

    def value(self, values: Mapping[str, Fraction], steps: list[Fraction] | None = None) -> Fraction:
        """`steps` is given each partial result. Raises NoValue."""
        if unknown := sorted(self.names - set(values)):
            raise InputError(messages.unknown_name(self.text, unknown[0]))

        def worked(node: Any) -> Fraction:
            result = Fraction(step(node))
            if abs(result) > _LARGEST or result.denominator > _FINEST:
                raise NoValue(messages.result_too_large(self.text))
            if steps is not None:
                steps.append(result)
            return result

        def step(node: Any) -> Any:
            match node:
                case ast.Constant():
                    return repr(node.value)
                case ast.Name():
                    return values[node.id]
                case ast.BinOp():
                    return _OPERATORS[type(node.op)](worked(node.left), worked(node.right))
                case ast.UnaryOp():
                    return _OPERATORS[type(node.op)](worked(node.operand))
                case ast.BoolOp():
                    return (all if isinstance(node.op, ast.And) else any)(map(worked, node.values))
                case ast.Compare():
                    sides = pairwise(map(worked, (node.left, *node.comparators)))
                    return all(_OPERATORS[type(op)](*two) for op, two in zip(node.ops, sides, strict=True))
            if node.func.id == "If":
                return worked(node.args[1 if worked(node.args[0]) else 2])
            return _FUNCTIONS[node.func.id][0](*map(worked, node.args))

        try:
            return worked(self._tree)
        except ZeroDivisionError as error:
            raise NoValue(messages.division_by_zero(self.text)) from error


parsed = lru_cache(512)(Formula)


def written(number: Fraction) -> str | None:
    """In plain digits; None if that takes more than six decimals."""
    if (number * 10**6).denominator != 1:
        return None
    whole, part = divmod(int(abs(number) * 10**6), 10**6)
    return "-" * (number < 0) + f"{whole}.{part:06}".rstrip("0").rstrip(".")
