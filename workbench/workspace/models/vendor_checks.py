"""Signs that a vendor sent back something other than its model's scores."""

import re

import numpy as np
import pandas as pd

from workbench.domain.cases import as_floats
from workbench.domain.errors import InputError
from workbench.domain.message import NO_MESSAGE, Message
from workbench.workspace.models import messages

_FEWEST = 30
_CODE = re.compile(r"-?9{2,}|-[19]|0")
"""Any other lone value may be the model's true answer to a blank field."""


def check_scale(name: str, own: pd.Series, returned: pd.Series) -> None:
    old, new = (values[~np.isnan(values)] for values in map(as_floats, (own, returned)))
    if not len(old) or not len(new):
        return
    chances = [bool(values.min() >= 0 and values.max() <= 1) for values in (old, new)]
    if chances[0] != chances[1] or not old.min() <= np.median(new) <= old.max():
        raise InputError(messages.other_scale(name, (new.min(), new.max()), (old.min(), old.max())))
    values, counts = np.unique(new, return_counts=True)
    apart = (old.max() - old.min()) / 2
    for end, inner in ((0, 1), (-1, -2)) if len(values) > 1 and apart and not chances[0] else ():
        beyond = max(old.min() - values[end], values[end] - old.max())
        coded = _CODE.fullmatch(f"{values[end]:.0f}") and values[end] % 1 == 0
        if coded and counts[end] >= 5 and min(beyond, abs(values[end] - values[inner])) > apart:
            raise InputError(messages.error_code(name, values[end], int(counts[end])))


def agreement_note(name: str, own: pd.Series, returned: pd.Series, *, mild: bool) -> Message:
    """Of the same cases, in order. Mild stress can scramble a model's scores, but hardly reverses them."""
    both = pd.DataFrame({"own": as_floats(own), "returned": as_floats(returned)}).dropna()
    if len(both) < _FEWEST or (both.nunique() < 2).any():
        return NO_MESSAGE
    agreement = both.corr("spearman").to_numpy()[0, 1]
    if mild and agreement < -0.5:
        raise InputError(messages.opposite_direction(name))
    return messages.little_relation(name) if agreement < 0.3 else NO_MESSAGE
