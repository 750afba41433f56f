"""A figure with its uncertainty, or the reason why there is none."""

from dataclasses import dataclass, replace
from typing import Self

from workbench.domain.message import NO_MESSAGE, Message, joined


@dataclass(frozen=True, slots=True)
class Estimate:
    """`value` is None when the figure is undefined; `note` then says why, and is otherwise a caution.

    `low` and `high` bound the 95% interval, `n` is the figure's own denominator in cases, and `p` is
    the two-sided, uncorrected p-value where the figure is a difference.
    """

    value: float | None
    low: float | None = None
    high: float | None = None
    n: int = 0
    p: float | None = None
    note: Message = NO_MESSAGE
    slack: tuple[float, float] = (0.0, 0.0)
    """How far unsure marks could lower the value, and raise it. The interval allows for both."""

    @classmethod
    def undefined(cls, reason: Message, n: int = 0) -> Self:
        return cls(None, n=n, note=reason)

    @property
    def defined(self) -> bool:
        return self.value is not None

    def above(self, limit: float) -> bool:
        """Whether the whole interval lies above the limit. An undefined figure never does."""
        return self.low is not None and self.low > limit

    def below(self, limit: float) -> bool:
        return self.high is not None and self.high < limit

    def noted(self, note: Message) -> Self:
        return replace(self, note=joined(self.note, note)) if note else self

    def negated(self) -> Self:
        def minus(number: float | None) -> float | None:
            return None if number is None else 0.0 - number

        low, high, slack = minus(self.high), minus(self.low), (self.slack[1], self.slack[0])
        return replace(self, value=minus(self.value), low=low, high=high, slack=slack)
