"""The stored result of an attack on one model: per case, the size of the change and the changed values."""

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain.frames import assigned
from workbench.scenarios.stress import overlaid

# These column names are part of the study file's format.
SIZE, TRIED, METHOD, VALUE_OF = "size", "tried", "method", "value:"


def fooled(found: pa.Table, strength: float) -> np.ndarray:
    """For each case, whether the attack succeeded within that strength."""
    return np.asarray(found[SIZE].to_numpy() <= strength + 1e-9)


def attacked_frame(frame: pd.DataFrame, found: pa.Table, strength: float) -> pd.DataFrame:
    """`frame` with every change that this strength allows."""
    where = fooled(found, strength)
    names = [name.removeprefix(VALUE_OF) for name in found.column_names if name.startswith(VALUE_OF)]
    new = {name: found[VALUE_OF + name].to_pandas().set_axis(frame.index) for name in names}
    return assigned(frame, {name: overlaid(frame[name], values, where) for name, values in new.items()})


def change_words(case: pd.Series, found: pa.Table, place: int) -> str:
    """What was changed in one case, such as "age 34 → 35"."""
    parts = []
    for column in found.column_names:
        if column.startswith(VALUE_OF):
            name, new = column.removeprefix(VALUE_OF), found[column][place].as_py()
            if new is not None and new != case[name]:
                parts.append(f"“{new}”" if isinstance(new, str) else f"{name} {case[name]:.10g} → {new:.10g}")
    return "; ".join(parts)
