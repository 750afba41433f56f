"""What yes/no and many-class tasks share: reading labels and probabilities, and their measures."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from workbench.analysis.intervals.means import SMALLEST_CHANCE
from workbench.domain import answers as columns
from workbench.domain.answers import Answers
from workbench.domain.cases import Cases, encode
from workbench.domain.errors import InputError
from workbench.domain.labels import Labels, label_key
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.setup import ModelSpec
from workbench.sdk import Scorer
from workbench.tasks import messages
from workbench.tasks.label_matching import check_match, match, meant_for_another
from workbench.tasks.metrics import BrierPart, Ece, FromCounts, LogLoss, Mean, Metric, Share
from workbench.tasks.scored import Scored
from workbench.tasks.task import Task


@dataclass(frozen=True, eq=False)
class Reading:
    """A model's labels and probabilities, in the codes of the outcomes."""

    names: tuple[str, ...]
    labels: np.ndarray | None
    probabilities: dict[int, np.ndarray]
    strays: tuple[str, ...]
    """Labels that it gave which are none of the outcomes."""
    codes: dict[str, int]
    notes: tuple[Message, ...]
    outcomes: int

    @property
    def own_classes(self) -> tuple[str, ...]:
        """Those with a probability that are none of the outcomes."""
        return tuple(self.names[code] for code in self.probabilities if code >= self.outcomes)


class ClassTask(Task):
    def __init__(self, cases: Cases, scorers: Sequence[Scorer] = ()) -> None:
        super().__init__(cases, scorers)
        self._labels = self._outcomes()
        self.classes, self.truth = self._labels.names, self._labels.codes
        self.known = self.truth >= 0

    def _outcomes(self) -> Labels:
        found = self.cases.classes
        others = (name for name in self.setup.other_classes if found.find(name) is None)
        return replace(found, names=(*found.names, *others))

    @property
    def class_counts(self) -> np.ndarray:
        """By weight, where the cases have one."""
        if self.weights is not None:
            return np.bincount(self.truth + 1, self.weights, len(self.classes) + 1)[1:]
        counts = self._labels.counts
        return np.pad(counts, (0, len(self.classes) - len(counts)))

    def strata(self) -> np.ndarray:
        return self.truth

    def code(self, label: str, role: str) -> int:
        found = Labels(self.truth, self.classes).find(label)
        if found is None:
            raise InputError(messages.not_an_outcome(role, label, self.setup.outcome, self.classes))
        return found

    def _given_labels(self, answers: Answers) -> Labels | None:
        if answers.labels is not None:
            return answers.labels
        numbers = answers.numbers(columns.NUMBER)
        if numbers is None or (numbers[np.isfinite(numbers)] % 1 != 0).any():
            return None
        # A model with no list of classes may give its classes as plain numbers.
        labels = encode(pd.Series(numbers))
        return labels if len(labels.names) <= max(len(self.classes), 2) else None

    def _read(self, spec: ModelSpec, answers: Answers) -> Reading:
        labels = self._given_labels(answers)
        with_chances = answers.classes(columns.PROBABILITY_OF)
        given = dict.fromkeys([*with_chances, *answers.classes(columns.SCORE_OF)], 0)
        if labels is not None:
            given.update(zip(labels.names, labels.counts.tolist(), strict=True))
        spare = meant_for_another(list(given), self.classes, spec.label_map)
        label_map = {} if spare else spec.label_map
        check_match(given, self.classes, self.class_counts, label_map)
        codes = dict(zip(given, match(list(given), self.classes, label_map).tolist(), strict=True))
        extra: dict[str, str] = {}
        for label, code in codes.items():
            if code < 0:
                extra.setdefault(label_key(label), label)
                codes[label] = len(self.classes) + list(extra).index(label_key(label))
        probabilities: dict[int, np.ndarray] = {}
        for label in with_chances:
            values = answers.numbers(columns.PROBABILITY_OF + label)
            assert values is not None
            probabilities[codes[label]] = probabilities.get(codes[label], 0.0) + values
        chosen = None
        if labels is not None:
            chosen = np.array([*(codes[name] for name in labels.names), -1], dtype=np.int32)[labels.codes]
        strays = tuple(label for label in extra.values() if given[label])
        notes: tuple[Message, ...] = (messages.label_map_unused(),) if spare else ()
        if (why := read_confidence(answers)[1]).has(messages.confidence_out_of_range):
            notes += (why,)
        return Reading(
            (*self.classes, *extra.values()), chosen, probabilities, strays, codes, notes, len(self.classes)
        )

    def default_main(self, models: Sequence[Scored]) -> str:
        counts = self.class_counts[self.class_counts > 0]
        return "balanced_accuracy" if len(counts) and counts.min() < 0.4 * counts.mean() else "accuracy"

    def mistakes(self, scored: Scored) -> np.ndarray | None:
        if scored.answer is None:
            return None
        return scored.memo("mistakes", lambda s: s.known & ~s.said(s.truth))

    def _overall(self) -> list[Metric]:
        return [
            Share(
                name="accuracy",
                words=self.words("accuracy"),
                value=lambda s: s.said(s.truth),
                counts_failures=True,
            ),
            FromCounts(
                name="balanced_accuracy",
                words=self.words("balanced_accuracy"),
                counts_failures=True,
                by_luck=0.5 if self.traits.positive_class else None,
            ),
        ]

    def _calibration(self) -> list[Metric]:
        def loss(name: str, needs: str, value: Callable[[Scored], np.ndarray], most: float) -> Mean:
            words, kind = self.words(name), LogLoss if name == "log_loss" else Mean
            return kind(
                name=name, words=words, needs=needs, unit="index", better=-1, value=value, bounds=(0, most)
            )

        def part(name: str, better: int) -> BrierPart:
            words = self.words(name)
            return BrierPart(
                name=name,
                words=words,
                needs="chance",
                unit="index",
                better=better,
                paired=False,
                per_group=False,
            )

        def squared_error(scored: Scored) -> np.ndarray:
            assert scored.chance is not None and scored.happened is not None
            return (scored.chance - scored.happened) ** 2

        def surprise(scored: Scored) -> np.ndarray:
            return -np.log(np.maximum(np.asarray(scored.true_chance), SMALLEST_CHANCE))

        return [
            loss("brier", "chance", squared_error, 1),
            loss("log_loss", "true_chance", surprise, np.inf),
            Ece(name="ece", words=self.words("ece"), needs="chance", better=-1, paired=False),
            part("miscalibration", -1),
            part("discrimination", 1),
        ]


def between_0_and_1(values: np.ndarray) -> bool:
    return not ((values < 0) | (values > 1)).any()


def read_confidence(answers: Answers) -> tuple[np.ndarray | None, Message]:
    """The model's confidence in its labels, or why there is none to use."""
    confidence = answers.numbers(columns.CONFIDENCE)
    if confidence is None:
        return None, messages.labels_only()
    if not between_0_and_1(confidence):
        return None, messages.confidence_out_of_range()
    return confidence, NO_MESSAGE
