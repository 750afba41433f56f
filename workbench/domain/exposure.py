"""Exposure: the money at stake in each case. It weights no statistic."""

import numpy as np
import pandas as pd

from workbench.domain.cases import as_floats
from workbench.domain.errors import InputError
from workbench.domain.labels import label_text
from workbench.domain.message import Private, problem
from workbench.domain.setup import Setup
from workbench.domain.wording import quoted, shortened


@problem
def not_an_exposure(column: str, row: int, count: int, blank: bool, value: Private[str]) -> str:
    holds = "is blank" if blank else f"holds {quoted(shortened(value, 30))}" if value else "is not"
    others = f" In all, {count:,} rows need correcting." * (count > 1)
    return f"Each exposure in {quoted(column)} must be an amount, 0 or more, but row {row:,} {holds}.{others}"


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
