"""Outcomes that are numbers."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from workbench.analysis.intervals.sampling_design import Design
from workbench.domain import answers as columns
from workbench.domain.answers import Answers
from workbench.domain.cases import Cases, as_floats
from workbench.domain.errors import InputError
from workbench.domain.message import Message
from workbench.domain.setup import ModelSpec
from workbench.domain.task_traits import REGRESSION
from workbench.domain.wording import amount
from workbench.sdk import Scorer
from workbench.tasks import messages
from workbench.tasks.metrics import Mean, Metric, RootMean, RSquared, Share, SizeOf
from workbench.tasks.scored import Rows, Scored, Unscorable
from workbench.tasks.task import ROUNDING, Task

CHANGED_BY = 0.1
"""A prediction has changed when it moves by more than this share of the outcome's standard deviation."""
SKEWED = 0.25
"""An outcome is skewed where its mean lies this share of the average distance from its median."""


def error(scored: Scored) -> np.ndarray:
    assert scored.answer is not None
    return scored.answer - scored.truth


def _covered(scored: Scored) -> np.ndarray:
    assert scored.low is not None and scored.high is not None
    return (scored.low <= scored.truth) & (scored.truth <= scored.high)


def _ranged(scored: Scored) -> np.ndarray:
    assert scored.low is not None and scored.high is not None
    return scored.usable & ~np.isnan(scored.low) & ~np.isnan(scored.high)


class Regression(Task):
    traits = REGRESSION
    main_choices = ("mae", "rmse")
    gap_measures = ("mae", "mean_error")

    def __init__(self, cases: Cases, scorers: Sequence[Scorer] = ()) -> None:
        super().__init__(cases, scorers)
        values = cases.frame[self.setup.outcome]
        self.truth = as_floats(values)
        self.known = ~np.isnan(self.truth)
        unread = np.flatnonzero(~self.known & values.notna().to_numpy())
        if len(unread):
            row = int(unread[0])
            raise InputError(
                messages.outcome_not_a_number(self.setup.outcome, row + 1, str(values.iloc[row]))
            )
        known, design = self.truth[self.known], Design(self.weights).take(self.known)
        counts = design.total(len(known)) > 0
        self._spread = design.average((known - design.average(known)) ** 2) ** 0.5 if counts else np.nan
        self.tolerance = CHANGED_BY * self._spread

    def score(self, spec: ModelSpec, answers: Answers, rows: Rows) -> Scored:
        answer = answers.numbers(columns.NUMBER)
        if answer is None:
            answer = answers.numbers(columns.SCORE)
        if answer is None:
            raise Unscorable(messages.classes_for_a_number())
        low, high = answers.numbers(columns.LOW), answers.numbers(columns.HIGH)
        if low is not None and high is not None and (low > high).mean() > 0.5:
            raise Unscorable(messages.range_swapped())
        notes: tuple[Message, ...] = ()
        if (
            low is not None
            and high is not None
            and (bare := (np.isnan(low + high) & ~np.isnan(answer)).sum())
        ):
            notes = (messages.some_without_range(int(bare)),)
        return Scored(
            truth=self.truth[rows],
            known=self.known[rows],
            answered=~np.isnan(answer),
            design=self.design(rows),
            answer=answer,
            low=None if high is None else low,
            high=high,
            lacks={"low": messages.no_range()},
            notes=notes,
        )

    def strata(self) -> np.ndarray:
        return np.searchsorted(np.nanquantile(self.truth, [0.25, 0.5, 0.75]), self.truth)

    def default_main(self, models: Sequence[Scored]) -> str:
        """Absolute error is least at the median, so on a skewed outcome it rewards predicting too little."""
        known, design = self.truth[self.known], Design(self.weights).take(self.known)
        if not design.total(len(known)):
            return "mae"
        apart = known - design.quantile(known, 0.5)
        least = max(SKEWED, 2 / len(known) ** 0.5)  # The second is what chance alone can do.
        return "rmse" if abs(design.average(apart)) > least * design.average(np.abs(apart)) else "mae"

    def fitted_for(self, measure: str, baseline: Scored, answers: Callable[[], Answers]) -> Scored:
        medians = answers().numbers(columns.MEDIAN) if measure == "mae" else None
        return baseline if medians is None else replace(baseline, answer=medians, _memo={})

    def mistakes(self, scored: Scored) -> np.ndarray:
        def size(scored: Scored) -> np.ndarray:
            return np.where(scored.known, np.nan_to_num(np.abs(error(scored)), nan=np.inf), 0.0)

        return scored.memo("mistakes", size)

    def flips(self, before: np.ndarray, after: np.ndarray, *, any_move: bool = False) -> np.ndarray:
        allowed = ROUNDING * np.maximum(np.abs(before), self._spread) if any_move else self.tolerance
        return (np.abs(after - before) > allowed) | (np.isnan(before) != np.isnan(after))

    def cell(self, scored: Scored, row: int) -> str:
        assert scored.answer is not None
        return amount(scored.answer[row])

    def _metrics(self) -> list[Metric]:
        lean = Mean(
            name="mean_error",
            words=self.words("mean_error"),
            value=error,
            unit="amount",
            better=0,
            target=0.0,
        )
        return [
            Mean(
                name="mae",
                words=self.words("mae"),
                value=lambda s: np.abs(error(s)),
                unit="amount",
                better=-1,
                bounds=(0, np.inf),
            ),
            RootMean(name="rmse", words=self.words("rmse"), unit="amount", better=-1),
            RSquared(name="r2", words=self.words("r2"), unit="index", paired=False),
            lean,
            SizeOf(
                name="absolute_bias",
                words=self.words("absolute_bias"),
                signed=lean,
                unit="amount",
                better=-1,
                paired=False,
            ),
            Share(
                name="interval_coverage",
                words=self.words("interval_coverage"),
                value=_covered,
                among=_ranged,
                needs="low",
                part="range",
                better=0,
            ),
        ]
