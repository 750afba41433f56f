"""The columns that questions about values are asked of."""

import numpy as np
import pandas as pd

from workbench.domain import assumptions
from workbench.domain.cases import Cases
from workbench.domain.labels import label_key


def before(cases: Cases, topic: str) -> pd.DataFrame:
    """The cases without the answers on that topic, so that an answered question is still found."""
    setup = cases.setup
    others = {key: each for key, each in setup.assumptions.items() if not key.startswith(f"{topic}:")}
    return cases.frame if others == setup.assumptions else cases.cells.frame(setup.but(assumptions=others))


def saved(cases: Cases, *parts: str) -> dict[str, list[str]]:
    found = assumptions.saved_columns(cases.setup, *parts)
    return {name: models for name, models in found.items() if name in cases.frame.columns}


def labels_given(cases: Cases, frame: pd.DataFrame) -> set[str]:
    """The keys of the labels that any model is known to give."""
    columns = (frame[name].dropna().unique() for name in saved(cases, *assumptions.LABELS))
    tried = (spec.facts.labels for spec in cases.setup.models if spec.facts and not spec.saved)
    return {label_key(label) for labels in (*columns, *tried) for label in labels}


def unit_codes(values: pd.Series) -> np.ndarray:
    """Each blank stands alone, as it does in a unit column."""
    codes, distinct = pd.factorize(values, sort=values.dtype.kind in "iuf")
    blank = codes < 0
    codes[blank] = len(distinct) + np.arange(blank.sum())
    return codes
