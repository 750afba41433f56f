"""Sampling weights: how many cases of the population each row stands for."""

import re

import numpy as np
import pandas as pd

from workbench.domain import messages
from workbench.domain.cases import as_floats
from workbench.domain.errors import InputError
from workbench.domain.labels import label_text
from workbench.domain.setup import Setup

_LARGEST_MEAN = 1e9
_DRAWN = r"(samp(le|ling)?|incl(usion)?)"
_CHANCE = re.compile(
    rf"{_DRAWN}(prob(ability)?|frac(tion)?|rate)|p(rob(ability)?)?(of)?(inclusion|sampl(ed|ing))"
)


def chances_of_being_drawn(name: str, values: np.ndarray) -> bool:
    """A row that had one chance in ten stands for ten cases."""
    named = _CHANCE.fullmatch(re.sub(r"[\W\d_]", "", name).casefold())
    return bool(named) and bool(((values > 0) & (values <= 1)).all())


def read_weights(frame: pd.DataFrame, setup: Setup) -> np.ndarray | None:
    """None where the table has no weight column. Raises InputError, naming the first row at fault."""
    name = setup.only("weight")
    if name is None or name not in frame.columns:
        return None
    if setup.traits.language:
        raise InputError(messages.weights_unsuited(name))
    values = frame[name]
    weights = as_floats(values)
    if len(wrong := np.flatnonzero(~(weights >= 0))):
        value = values.iloc[wrong[0]]
        written = "" if pd.isna(value) else label_text(value)
        raise InputError(messages.not_a_weight(name, int(wrong[0]) + 1, len(wrong), not written, written))
    if not weights.any():
        raise InputError(messages.weights_all_zero(name))
    if chances_of_being_drawn(name, weights):
        return 1 / weights
    # Weights that average under 1 are shares, and counts made from them would be fractions of a case.
    mean = weights[weights > 0].mean()
    return weights if 1 <= mean <= _LARGEST_MEAN else weights / mean
