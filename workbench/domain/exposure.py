"""Exposure: the money at stake in each case. It weights no statistic."""

import numpy as np
import pandas as pd

from workbench.domain.cases import Cases, as_floats
from workbench.domain.errors import InputError
from workbench.domain.labels import label_text
from workbench.domain.message import Private, problem
from workbench.domain.setup import Setup
from workbench.domain.wording import quoted, shortened

_FEWEST_ZEROS, _MORE_ZEROS = 5, 0.1
_FEWEST_LOWER, _TIMES_LOWER = 20, 3


@problem
def not_an_exposure(column: str, row: int, count: int, blank: bool, value: Private[str]) -> str:
    holds = "is blank" if blank else f"holds {quoted(shortened(value, 30))}" if value else "is not"
    others = f" In all, {count:,} rows need correcting." * (count > 1)
    return f"Each exposure in {quoted(column)} must be an amount, 0 or more, but row {row:,} {holds}.{others}"


@problem
def exposure_written_off(column: str, own: float, others: float) -> str:
    return (
        f"{quoted(column)} is 0 for {own:.0%} of one outcome’s cases and {others:.0%} of the others, "
        "as balances are once written off. Give the amount that was at stake before the outcome."
    )


@problem
def exposure_written_down(column: str) -> str:
    return (
        f"{quoted(column)} is far lower for nearly all of one outcome’s cases than for the others, "
        "as balances are once written down. Give the amount that was at stake before the outcome."
    )


@problem
def exposure_unsuited(column: str) -> str:
    return f"{quoted(column)} cannot be the exposure, which is a column of amounts beside a yes/no outcome."


@problem
def bad_loss_share() -> str:
    return "The share of the exposure that a default loses must be above 0 and at most 1, such as 0.45."


def read_exposure(frame: pd.DataFrame, setup: Setup) -> np.ndarray | None:
    """None where the table has no such column. Raises InputError, naming the first row at fault."""
    name = setup.review.exposure
    if name is None or name not in frame.columns:
        return None
    amounts = as_floats(frame[name])
    if len(wrong := np.flatnonzero(~(amounts >= 0))):
        value = frame[name].iloc[wrong[0]]
        written = "" if pd.isna(value) else label_text(value)
        raise InputError(not_an_exposure(name, int(wrong[0]) + 1, len(wrong), not written, written))
    return amounts


def at_stake(cases: Cases) -> np.ndarray | None:
    """The exposures, unless the rarer outcome has wiped out or cut down many, which would hide its loss."""
    if (amounts := read_exposure(cases.frame, cases.setup)) is None:
        return None
    outcomes, zero = cases.classes, amounts == 0
    if len(outcomes.names) != 2 or not outcomes.counts.min():
        return amounts
    rarer = outcomes.codes == outcomes.counts.argmin()
    own, others = float(zero[rarer].mean()), float(zero[~rarer].mean())
    if zero[rarer].sum() >= _FEWEST_ZEROS and own > 2 * others + _MORE_ZEROS:
        raise InputError(exposure_written_off(str(cases.setup.review.exposure), own, others))
    if rarer.sum() >= _FEWEST_LOWER and (rest := amounts[~rarer & (outcomes.codes >= 0)]).size:
        low, high = np.quantile(amounts[rarer], [0.5, 0.8]), np.quantile(rest, [0.5, 0.2])
        if _TIMES_LOWER * low[0] < high[0] and low[1] < high[1]:
            raise InputError(exposure_written_down(str(cases.setup.review.exposure)))
    return amounts


def with_exposure(frame: pd.DataFrame, setup: Setup, name: str | None, loss_share: float = 1.0) -> Setup:
    """The column keeps its role, since the amount of a loan is often an input too."""
    if not 0 < loss_share <= 1:
        raise InputError(bad_loss_share())
    yes_or_no = setup.traits.positive_class and not setup.traits.censored
    if name and (setup.column(name).role in ("outcome", "weight") or not yes_or_no):
        raise InputError(exposure_unsuited(name))
    setup = setup.with_review(exposure=name, loss_share=loss_share)
    read_exposure(frame, setup)
    return setup
