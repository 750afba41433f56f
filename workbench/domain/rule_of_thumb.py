"""A rule of thumb that the user has typed, as it was understood."""

from typing import Literal

from workbench.domain.frozen import Frozen

Test = Literal[">", ">=", "<", "<=", "is", "is not", "contains", "blank", "filled"]


class Condition(Frozen):
    """A test of one column's value."""

    column: str
    test: Test
    value: str | float = ""


class Branch(Frozen):
    """An answer, and when the rule gives it."""

    either: tuple[tuple[Condition, ...], ...]
    """It applies where all the conditions of any one of these hold."""
    answer: str


class TypedRule(Frozen):
    """The first branch that applies gives the answer."""

    text: str
    branches: tuple[Branch, ...]
    otherwise: str
