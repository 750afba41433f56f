"""How figures are written for a reader."""

from typing import Literal

from workbench.domain.estimate import Estimate
from workbench.domain.wording import amount

Unit = Literal["share", "index", "amount"]
"""A share is shown as a percentage, an index to three decimals, an amount in the outcome's own units."""


def shown(value: float, unit: Unit) -> str:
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
        text = f"{round(number, decimals) + 0.0:.{decimals}f}{'%' if unit == 'share' else ''}"
    return text.replace("-", "−", 1) if text.startswith("-") else text


def shown_gap(value: float, unit: Unit) -> str:
    return shown(value, unit).replace("%", " points")


def shown_range(estimate: Estimate, unit: Unit) -> str:
    if estimate.low is None or estimate.high is None:
        return ""
    return f"{shown(estimate.low, unit)} to {shown(estimate.high, unit)}"


def shown_estimate(estimate: Estimate, unit: Unit, *, gap: bool = False) -> str:
    if estimate.value is None:
        return "undefined"
    value = shown_gap(estimate.value, unit) if gap else shown(estimate.value, unit)
    span = shown_range(estimate, unit)
    return f"{value} ({span.replace('%', '') if gap else span})" if span else value


def shown_p(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
