"""The simple methods for forecasts: repeating the last outcome, or that of a season before.

They need no fit and no run, so they follow at once from what the user says of the forecasts' horizon.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.baselines.series import Series, find_series
from workbench.domain.baseline_names import LAST, REPEATING, SEASON
from workbench.domain.cases import Cases, as_floats
from workbench.domain.wording import listed, quoted

KNOWN = "last-value"
"""The key of the question on which outcomes are known when a forecast is made."""
LATEST, A_SEASON_OLD, NEITHER = "yes", "season", "no"
COLUMNS = {LAST: "(last value)", SEASON: "(last season’s value)"}
"""In a reduced copy, which lacks the columns that show the series."""


@dataclass(frozen=True, eq=False)
class Repeated:
    """One answer for each case, and how it was found."""

    values: np.ndarray
    description: str


def repeated_outcomes(cases: Cases, training: pd.DataFrame | None) -> dict[str, Repeated]:
    """Empty unless the outcomes are series in time. Less what the user has said is not known in time."""
    setup, size = cases.setup, len(cases)
    if setup.review.reduced_from:
        held = (name for name in REPEATING if COLUMNS[name] in cases.frame.columns)
        return {n: Repeated(as_floats(cases.frame[COLUMNS[n]]), "Repeats an earlier outcome.") for n in held}
    if (layout := find_series(cases, training)) is None:
        return {}
    known, found = setup.assumptions.get(KNOWN, LATEST), {}
    same = f" with the same {listed(map(quoted, layout.columns))}" if layout.columns else ""
    series = Series(layout.outcomes, layout.codes, layout.times)
    for steps in layout.steps:
        if steps == 1 and known == LATEST:
            found[LAST] = Repeated(series.repeated(1)[:size], f"Repeats the latest outcome{same}.")
        elif steps > 1 and known != NEITHER:
            said = f"Repeats the outcome{same} from {steps} steps earlier."
            found[SEASON] = Repeated(series.repeated(steps)[:size], said)
    # However far ahead the forecasts are made, the training file was known.
    trained = np.where(np.arange(len(layout.times)) < size, np.nan, layout.outcomes)
    if known != LATEST and 1 in layout.steps and not np.isnan(trained).all():
        series = Series(trained, layout.codes, layout.times)
        if np.isnan(series.before(1)[:size]).mean() < 0.5:
            said = f"Repeats the training file’s latest outcome{same}."
            found = {LAST: Repeated(series.repeated(1)[:size], said)} | found
    return found
