"""Outcomes that are one of several classes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.domain.answers import Answers
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.message import NO_MESSAGE
from workbench.domain.setup import ModelSpec
from workbench.domain.task_traits import MULTICLASS
from workbench.sdk import Scorer
from workbench.tasks import messages
from workbench.tasks.classification import ClassTask, read_confidence
from workbench.tasks.favourable_rate import favourable_rate
from workbench.tasks.metrics import FromCounts, Metric
from workbench.tasks.scored import Rows, Scored, Unscorable

MOST_CLASSES = 5_000
_POWERS = (0, 0.25, 0.5, 0.75, 1)
"""Of a class's count, by which its chance is divided."""


def _most_probable(probabilities: Mapping[int, np.ndarray]) -> np.ndarray:
    first = next(iter(probabilities.values()))
    best, chosen = np.full(len(first), -np.inf), np.full(len(first), -1, dtype=np.int32)
    for code, values in probabilities.items():
        higher = values > best
        best[higher], chosen[higher] = values[higher], code
    return chosen


def _expected_f1(probabilities: Mapping[int, np.ndarray], scored: Scored, answer: np.ndarray) -> float:
    """Summed over classes. By the chances alone, since a choice on the outcomes would have seen the test."""
    weights = scored.design.if_sampled.weigh(scored.answered.astype(float))
    total = 0.0
    for code, chances in probabilities.items():
        expected, said = np.nan_to_num(chances) * weights, answer == code
        total += 2 * expected[said].sum() / (weights[said].sum() + expected.sum() or 1.0)
    return total


def chance_given(probabilities: Mapping[int, np.ndarray], codes: np.ndarray) -> np.ndarray:
    chance = np.zeros(len(codes))
    for code, values in probabilities.items():
        np.copyto(chance, values, where=(codes == code) | np.isnan(values))
    return np.minimum(chance, 1.0)


class Multiclass(ClassTask):
    traits = MULTICLASS
    main_choices: tuple[str, ...] = ("accuracy", "balanced_accuracy", "f1")
    gap_measures: tuple[str, ...] = ("accuracy",)
    chance_of = "its answer"

    def __init__(self, cases: Cases, scorers: Sequence[Scorer] = ()) -> None:
        super().__init__(cases, scorers)
        column, count = self.setup.outcome, len(self.classes)
        if count < 2:
            raise InputError(messages.one_outcome(column))
        if count > MOST_CLASSES or (
            count > 20 and len(cases.classes.names) > 0.9 * self.cases.frame[column].count()
        ):
            raise InputError(messages.too_many_classes(column, count))
        if self.favourable is not None:
            self.code(self.favourable, "favourable decision")

    @property
    def favourable(self) -> str | None:
        return self.setup.favourable

    def score(self, spec: ModelSpec, answers: Answers, rows: Rows) -> Scored:
        reading = self._read(spec, answers)
        answer, truth = reading.labels, self.truth[rows]
        if answer is None and not reading.probabilities:
            raise Unscorable(messages.one_number_for_classes(len(self.classes)))
        if answer is None:
            answer = _most_probable(reading.probabilities)
        chance, reason = read_confidence(answers)
        if reading.probabilities:
            chance, reason = chance_given(reading.probabilities, answer), NO_MESSAGE
        answered = answer >= 0 if chance is None else (answer >= 0) & ~np.isnan(chance)
        notes = reading.notes
        if reading.strays:
            notes += (messages.strays_wrong(reading.strays),)
        return Scored(
            truth=truth,
            known=self.known[rows],
            answered=answered,
            design=self.design(rows),
            answer=np.where(answered, answer, -1),
            names=reading.names,
            own_classes=reading.own_classes,
            chance=chance,
            happened=answer == truth,
            outcome_chance=chance_given(reading.probabilities, truth) if reading.probabilities else None,
            lacks={"chance": reason, "true_chance": messages.no_class_probabilities()},
            notes=notes,
        )

    def fitted_for(self, measure: str, baseline: Scored, answers: Callable[[], Answers]) -> Scored:
        if measure not in ("balanced_accuracy", "f1"):
            return baseline
        probabilities = self._read(ModelSpec(name="", loader=""), answers()).probabilities
        counts = self.class_counts
        present = {code: each for code, each in probabilities.items() if code < len(counts) and counts[code]}
        if not present:
            return baseline
        # The likeliest class is hardly ever a rare one, and any model that favours those would win.
        tried = [
            _most_probable({code: each / counts[code] ** power for code, each in present.items()})
            for power in (_POWERS if measure == "f1" else (1,))
        ]
        answer = max(tried, key=partial(_expected_f1, present, baseline)) if measure == "f1" else tried[0]
        chance = chance_given(probabilities, answer)
        return replace(baseline, answer=answer, chance=chance, happened=answer == baseline.truth, _memo={})

    def cell(self, scored: Scored, row: int) -> str:
        assert scored.answer is not None
        label = self.setup.naming.decision(scored.names[scored.answer[row]])
        return label if scored.chance is None else f"{label} ({scored.chance[row]:.0%})"

    def _metrics(self) -> list[Metric]:
        return [
            *self._overall(),
            FromCounts(name="precision", words=self.words("macro_precision")),
            FromCounts(name="recall", words=self.words("macro_recall"), counts_failures=True),
            FromCounts(name="f1", words=self.words("macro_f1"), counts_failures=True, unit="index"),
            *([] if self.favourable is None else [favourable_rate(self)]),
            *self._calibration(),
        ]
