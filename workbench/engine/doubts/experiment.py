"""Asking a model about the same cases in several forms, and seeing which fits the true outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain.answers import ERROR, Answers
from workbench.domain.input_doubt import question_key
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.setup import ModelSpec
from workbench.engine.doubts import messages
from workbench.engine.host.protocol import Crashed, ModelFailed, StopSignal
from workbench.engine.models.input_columns import ModelInputs
from workbench.engine.models.opener import OpenModel
from workbench.tasks.scored import ALL, Scored, Unscorable
from workbench.tasks.task import Task

SAMPLE = 2_000
_CASES_AT_ONCE = 10_000


@dataclass(frozen=True)
class Gain:
    """How much better one form fits than another: in AUC, in R², or in a squared error of chances."""

    mean: float
    error: float

    @property
    def clear(self) -> bool:
        return self.mean > max(0.001, 3 * self.error)


def same(first: pa.Table, second: pa.Table) -> bool:
    """But for rounding."""
    if first.column_names != second.column_names:
        return False
    pairs = ((first[name].to_pandas(), second[name].to_pandas()) for name in first.column_names)
    return all(
        np.allclose(a, b, rtol=1e-4, atol=1e-6, equal_nan=True)
        if a.dtype.kind == "f"
        else a.astype(object).equals(b.astype(object))
        for a, b in pairs
    )


@dataclass(frozen=True, eq=False)
class Experiment:
    """`answers` are those that the model gave to all the cases as supplied."""

    model: OpenModel
    spec: ModelSpec
    task: Task
    answers: pa.Table
    stop: StopSignal

    def assumed(self, topic: str) -> str | None:
        return self.task.setup.assumptions.get(question_key(topic, self.spec.name))

    def rows(self, most: int = SAMPLE) -> np.ndarray:
        """Answered cases, with a true outcome if any has one, and with enough of a rare outcome."""
        usable = np.ones(len(self.answers), dtype=bool)
        if ERROR in self.answers.column_names:
            usable = self.answers[ERROR].is_null().to_numpy(zero_copy_only=False)
        if (usable & self.task.known).any():
            usable = usable & self.task.known
        rows = np.random.default_rng(0).permutation(np.flatnonzero(usable))
        if self.task.traits.positive_class:
            truth = pd.Series(self.task.truth[rows])
            rows = rows[np.argsort(truth.groupby(truth).cumcount().to_numpy(), kind="stable")]
        return np.sort(rows[:most])

    def frame(self, rows: np.ndarray, feed: ModelInputs | None = None) -> pd.DataFrame:
        return (feed or self.model.feed).frame(self.task.cases.frame.iloc[rows])

    def ask(self, frame: pd.DataFrame) -> pa.Table | None:
        """None if the model refuses any of the cases in this form."""
        size, parts = self.model.opened.batch_size or _CASES_AT_ONCE, []
        for start in range(0, len(frame), size):
            self.stop.check()
            try:
                found = self.model.host.attempt(
                    self.model.order, frame[start : start + size], None, self.stop
                )
            except Crashed:
                raise
            except ModelFailed:
                return None
            if found is None:
                return None
            parts.append(found.answers)
        return pa.concat_tables(parts, promote_options="permissive")

    def ask_each(self, frames: Sequence[pd.DataFrame]) -> list[pa.Table | None]:
        """Frames of one size. Together they take much less time than one by one."""
        if len(frames) > 1 and (together := self.ask(pd.concat(frames, ignore_index=True))) is not None:
            size = len(frames[0])
            return [together.slice(start, size) for start in range(0, len(together), size)]
        return [self.ask(frame) for frame in frames]

    def _scored(self, answers: pa.Table | None, rows: np.ndarray) -> Scored | None:
        if answers is None or len(rows) < 2 or not self.task.known[rows].all() or self.task.language:
            return None
        try:
            return self.task.score(self.spec, Answers(answers), rows)
        except Unscorable:
            return None

    def fit(self, answers: pa.Table | None, rows: np.ndarray, *, level: bool = False) -> np.ndarray | None:
        """Each case's share of how well the answers fit. None where that cannot be told.

        Unless `level` is on, answers that are all too high or too low fit no worse for it.
        """
        scored = self._scored(answers, rows)
        if scored is None or not scored.answered.any() or not np.ptp(scored.truth):
            return None
        if self.task.numeric:
            errors = np.asarray(scored.answer) - scored.truth
            found = -((errors - (0 if level else np.nanmean(errors))) ** 2) / scored.truth.var()
        elif scored.score is not None and scored.happened is not None:
            ranks = pd.Series(scored.score * scored.sign).rank(pct=True).to_numpy()
            found = (ranks - 0.5) * (scored.happened - scored.happened.mean()) / scored.happened.var()
        elif (chance := scored.true_chance) is not None:
            found = -((1 - chance) ** 2)
        else:
            found = scored.said(scored.truth).astype(float)
        return np.where(scored.answered, found, found[scored.answered].min())

    def effect(self, answers: pa.Table | None, rows: np.ndarray) -> Message:
        """The figure that these answers give, for the user who must choose."""
        if (scored := self._scored(answers, rows)) is None:
            return NO_MESSAGE
        name = "rmse" if self.task.numeric else "accuracy" if scored.score is None else "auc"
        metric = self.task.metrics[name]
        value = metric.estimate(scored, ALL).value
        sample = len(rows) if len(rows) < self.task.known.sum() else None
        return NO_MESSAGE if value is None else messages.gives_figure(name, value, metric.unit, sample)


def gain(fit: np.ndarray | None, over: np.ndarray | None) -> Gain:
    if fit is None or over is None:
        return Gain(-np.inf, 0.0)
    return Gain(float((fit - over).mean()), float((fit - over).std(ddof=1) / np.sqrt(len(fit))))
