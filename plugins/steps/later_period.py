"""A shift that keeps only the most recent cases."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from workbench.sdk import Population, Setting, Shift, StepError

from . import messages

# Strict, because "years_employed" and "hours_per_week" say nothing of when a case arose.
_TIME_NAME = re.compile(r"(.*[\W_])?(date|timestamp)|year|yr|period|time", re.IGNORECASE)
_BIRTH_NAME = re.compile(r"birth|born|\bdob\b", re.IGNORECASE)


def _times(population: Population, column: str) -> np.ndarray:
    """Numbers as they are and dates as seconds, with NaN for a blank."""
    import pandas as pd

    values = population.cases[column]
    if population.kinds[column] == "number":
        return values.to_numpy(dtype=float, na_value=np.nan)
    try:
        # Arrow is many times quicker, but refuses time zones and anything that is not a date.
        dates = values.astype("timestamp[us][pyarrow]").to_numpy(
            "datetime64[us]", na_value=np.datetime64("NaT")
        )
    except (ValueError, TypeError, NotImplementedError):
        dates = pd.to_datetime(values, format="ISO8601", utc=True, errors="coerce").dt.tz_localize(None)
    return (np.asarray(dates) - np.datetime64(0, "s")) / np.timedelta64(1, "s")


def _varies(times: np.ndarray) -> bool:
    times = times[np.isfinite(times)]
    return len(times) > 1 and bool(times.min() < times.max())


def _start(times: np.ndarray, weights: np.ndarray, amount: float) -> float | None:
    """The first time kept, or None for all. Cases of the same time stay or go together."""
    known = np.isfinite(times)
    distinct, places = np.unique(times[known], return_inverse=True)
    counts = np.bincount(places, weights[known])
    place = np.abs((counts.cumsum() - counts) / counts.sum() - amount).argmin()
    return float(distinct[place]) if place else None


class LaterPeriod(Shift):
    name = "later-period"
    title = "A later period"
    explanation = "The earliest cases are left out, to show how the model does on the most recent ones."
    settings = (Setting(name="column", title="Date or time", kind="column", kinds=("date", "number")),)
    maximum = 0.95
    default = 0.7

    def complete(self, population: Population, settings: Mapping[str, Any]) -> dict[str, Any]:
        kinds, column = population.kinds, settings.get("column")
        if column is None:
            names = [name for name, kind in kinds.items() if kind == "date"]
            names += [name for name, kind in kinds.items() if kind == "number" and _TIME_NAME.fullmatch(name)]
            # A date that only some cases have, such as of a default, would choose cases by their outcome.
            for name in sorted(names, key=lambda name: population.cases[name].isna().mean() > 0.05):
                fits = name != population.outcome and not _BIRTH_NAME.search(name)
                if fits and _varies(_times(population, name)):
                    return {"column": name}
            raise StepError(messages.no_time_column())
        if kinds.get(column) not in ("date", "number"):
            raise StepError(messages.wrong_kind_of_column(column, "dates or numbers"))
        if not _varies(_times(population, column)):
            raise StepError(messages.one_time(column))
        return {"column": column}

    def weights(self, population: Population, settings: Mapping[str, Any], amount: float) -> np.ndarray:
        times = _times(population, settings["column"])
        start = _start(times, population.counts, amount)
        return np.ones(len(times)) if start is None else (times >= start).astype(float)

    def describe(self, population: Population, settings: Mapping[str, Any], amount: float) -> str:
        column = settings["column"]
        times = _times(population, column)
        if (start := _start(times, population.counts, amount)) is None:
            return "Too little to leave out any case"
        shown = f"{start:.12g}"
        if population.kinds[column] == "date":
            shown = str(np.datetime64(round(start), "s")).removesuffix("T00:00:00").replace("T", " ")
        kept = np.average(times >= start, weights=population.counts)
        return f"Only the latest {kept:.0%} of cases, with {column} from {shown} on"
