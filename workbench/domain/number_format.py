"""How figures are written for a reader."""

from typing import Literal

from workbench.domain.estimate import Estimate
from workbench.domain.wording import amount

Unit = Literal["share", "index", "amount"]
"""A share is shown as a percentage, an index to three decimals, an amount in the outcome's own units."""


def shown(value: float, unit: Unit) -> str:
    """A figure in its unit, with more decimals where it would round to none or all."""
    if unit == "amount":
        text = amount(value)
    else:
        number, decimals, whole = (value * 100, 1, 100) if unit == "share" else (value, 3, 1)
        # "100.0%" must mean every case, and "0.0%" none.
        while (
            decimals < 5
            and round(abs(number), decimals) in (0, whole)
            and 1e-9 < abs(number) % whole < whole - 1e-9
        ):
            decimals += 1
        if unit == "index" and round(abs(number), decimals) in (0, whole):
            decimals = 3  # Five noughts say no more than three.
        text = f"{round(number, decimals) + 0.0:.{decimals}f}{'%' if unit == 'share' else ''}"
    return text.replace("-", "−", 1) if text.startswith("-") else text


def shown_gap(value: float, unit: Unit) -> str:
    """A difference. One between shares is in points, not per cent."""
    return shown(value, unit).replace("%", " points")


def shown_range(estimate: Estimate, unit: Unit) -> str:
    """An estimate's interval, or nothing where it has none."""
    if estimate.low is None or estimate.high is None:
        return ""
    return f"{shown(estimate.low, unit)} to {shown(estimate.high, unit)}"


def shown_estimate(estimate: Estimate, unit: Unit, *, gap: bool = False) -> str:
    """A figure with its interval in brackets."""
    if estimate.value is None:
        return "undefined"
    value = shown_gap(estimate.value, unit) if gap else shown(estimate.value, unit)
    span = shown_range(estimate, unit)
    return f"{value} ({span.replace('%', '') if gap else span})" if span else value


def shown_p(p: float) -> str:
    """A p-value to three decimals."""
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
