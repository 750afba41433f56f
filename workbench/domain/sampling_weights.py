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
_DRAWN = r"((neg(ative)?)?(down|under|sub)?samp(le|ling)?|incl(usion)?|keep|kept)"
_CHANCE = re.compile(
    rf"{_DRAWN}(prob(ability)?|frac(tion)?|rate|pct|percent(age)?)|p(rob(ability)?)?(of)?(inclusion|sampl(ed|ing))"
)


def from_chances(name: str, values: np.ndarray) -> np.ndarray | None:
    """Where the column holds chances of being drawn: a row that had one in ten stands for ten cases."""
    named = _CHANCE.fullmatch(re.sub(r"[\W\d_]", "", name).casefold())
    whole = 100 if re.search("pct|percent|%", name.casefold()) or values.max(initial=0) == 100 else 1
    return whole / values if named and ((values > 0) & (values <= whole)).all() else None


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
    if (inverse := from_chances(name, weights)) is not None:
        return inverse
    # Weights that average under 1 are shares, and counts made from them would be fractions of a case.
    mean = weights[weights > 0].mean()
    return weights if 1 <= mean <= _LARGEST_MEAN else weights / mean
