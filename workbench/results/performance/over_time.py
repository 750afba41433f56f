"""The cases in calendar periods, and how stable each model's scores are across them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.analysis import population_stability
from workbench.domain import time_order
from workbench.domain.estimate import Estimate
from workbench.domain.selection import InPeriod
from workbench.results.evaluation import Evaluation, ScoredSet
from workbench.results.performance import messages
from workbench.tasks.scored import Rows, split, within

MOVED = 0.1
"""The PSI that, by convention, marks a move worth a look."""
LENGTHS = {"h": "Hours", "D": "Days", "W": "Weeks", "M": "Months", "Q": "Quarters", "Y": "Years"}
_SPELLING = {"h": "%d %b %H:00", "D": "%d %b %Y", "W": "%d %b %Y", "M": "%b %Y", "Q": "Q%q %Y", "Y": "%Y"}
_MOST, _USUAL_MOST, _ENOUGH_CASES = 120, 26, 150


@dataclass(frozen=True, eq=False)
class Periods:
    """The cases divided into periods by a column of dates."""

    column: str
    length: str
    lengths: tuple[str, ...]
    """Those that give a usable number of periods."""
    codes: np.ndarray
    """For each case as supplied. One without a date has the code after the last period's."""
    names: tuple[str, ...]
    starts: tuple[str, ...]
    """One more than there are periods: the last is where they end."""
    strays: int = 0
    """Cases whose date lies so far from the rest that they are counted as having none."""

    def rows(self, scored_set: ScoredSet, rows: Rows) -> list[np.ndarray]:
        return split(rows, self.codes[scored_set.rows], len(self.names) + 1)[:-1]

    def clause(self, first: int, last: int) -> InPeriod:
        names = " to ".join(dict.fromkeys((self.names[first], self.names[last])))
        weeks = f"the week{'s' * (last > first)} of " if self.length == "W" else ""
        wording = f"{self.column} is in {weeks}{names}"
        return InPeriod(
            column=self.column, start=self.starts[first], end=self.starts[last + 1], wording=wording
        )


def timeline(evaluation: Evaluation) -> Periods | None:
    """The periods by which earlier and later cases are told apart."""
    column = time_order.time_column(evaluation.cases)
    return None if column is None else periods(evaluation, column)


def moments_of(evaluation: Evaluation, column: str) -> np.ndarray:
    return evaluation.memo(f"moments of {column}", lambda: time_order.moments(evaluation.cases.frame[column]))


def _stray(moments: np.ndarray) -> np.ndarray:
    """One placeholder such as 1 January 1900 would otherwise put all the real dates in one period."""
    first, last = np.quantile(moments[~np.isnat(moments)].astype(np.int64), (0.02, 0.98), method="nearest")
    reach = max(3 * (last - first), 366 * 86_400)
    seconds = moments.astype(np.int64)
    return ~np.isnat(moments) & ((seconds < first - reach) | (seconds > last + reach))


def periods(evaluation: Evaluation, column: str, length: str | None = None) -> Periods | None:
    """None where the dates do not span two periods of any length."""
    moments = moments_of(evaluation, column)
    if np.isnat(moments).all():
        return None
    stray = _stray(moments)
    moments = np.where(stray, np.datetime64("NaT", "s"), moments)
    dated = moments[~np.isnat(moments)]
    spans = {each: (pd.Period(dated.min(), each), pd.Period(dated.max(), each)) for each in LENGTHS}
    counts = {each: last.ordinal - first.ordinal + 1 for each, (first, last) in spans.items()}
    whole_days = (dated == dated.astype("M8[D]")).all()
    usable = [
        each for each, count in counts.items() if 2 <= count <= _MOST and not (each == "h" and whole_days)
    ]
    if not usable:
        return None
    if length not in usable:
        roomy = (e for e in usable if counts[e] <= _USUAL_MOST and len(dated) >= _ENOUGH_CASES * counts[e])
        length = next(roomy, usable[-1])
    assert length
    every = pd.period_range(spans[length][0], spans[length][1] + 1)
    starts = every.start_time.to_numpy().astype("M8[s]")
    codes = np.where(np.isnat(moments), len(every) - 1, np.searchsorted(starts, moments, side="right") - 1)
    # A week is named by its first day.
    named = every.asfreq("D", "start") if length == "W" else every
    return Periods(
        column,
        length,
        tuple(usable),
        codes,
        tuple(named.strftime(_SPELLING[length]))[:-1],
        tuple(map(str, starts)),
        int(stray.sum()),
    )


def stabilities(scored_set: ScoredSet, name: str, parts: list[np.ndarray]) -> tuple[int, list[Estimate]]:
    """The first period with enough cases, and each period's PSI against it."""
    scored = scored_set.scored(name)
    given = () if scored is None else (scored.score, scored.chance, scored.answer)
    values = next((each for each in given if each is not None), None)
    if scored is None or values is None:
        return 0, [Estimate.undefined(messages.no_scores())] * len(parts)
    kept = [np.asarray(within(rows, scored.answered)) for rows in parts]
    first = next((place for place, rows in enumerate(kept) if len(rows) >= population_stability.FEWEST), 0)
    if values.dtype.kind == "f" and len(kept[first]):
        bins = population_stability.bins_of(values[kept[first]], scored.design.take(kept[first]))
        codes = population_stability.bin_codes(bins, values)
    else:
        codes = np.nan_to_num(values).astype(np.intp).clip(0)
    earlier = Estimate.undefined(messages.reference_period())

    def compute(_: object) -> list[Estimate]:
        return [
            earlier if place <= first else population_stability.psi(codes, scored.design, kept[first], rows)
            for place, rows in enumerate(kept)
        ]

    return first, scored_set.figures("psi", [name], compute, count=len(parts))
