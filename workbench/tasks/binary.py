"""Yes/no outcomes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from workbench.analysis.intervals.sampling_design import Design
from workbench.domain import answers as columns
from workbench.domain.answers import Answers
from workbench.domain.assumptions import full_score
from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError, Question
from workbench.domain.input_doubt import question_key
from workbench.domain.labels import label_key
from workbench.domain.message import Message
from workbench.domain.setup import ModelSpec
from workbench.domain.task_traits import BINARY
from workbench.domain.wording import amount, quoted
from workbench.sdk import Scorer
from workbench.tasks import messages
from workbench.tasks.classification import ClassTask, Reading, between_0_and_1, read_confidence
from workbench.tasks.clinical_metrics import clinical_metrics
from workbench.tasks.credit_metrics import credit_metrics, in_use, with_credit_columns
from workbench.tasks.favourable_rate import favourable_rate
from workbench.tasks.label_matching import match
from workbench.tasks.metrics import Auc, FromCounts, Gini, Ks, Metric, Precision, Share
from workbench.tasks.risk_metrics import risk_metrics
from workbench.tasks.scored import Rows, Scored, Unscorable
from workbench.tasks.task import ROUNDING

_ENOUGH_TO_PART = 5
_HAVE_ANSWERS_SETTING = ("http", "python-file")
_OPPOSITE = {"0": "1", "1": "0", "no": "yes", "yes": "no", "false": "true", "true": "false"}


def _only_decisions(notes: Sequence[Message]) -> bool:
    return any(each.has(messages.scores_are_decisions) for each in notes)


def _turned(scored: Scored) -> Scored:
    """The same answers, with the other outcome as "yes"."""
    assert scored.happened is not None
    chance = None if scored.chance is None else 1 - scored.chance
    cut = None if scored.chance_cut_off is None else 1 - scored.chance_cut_off
    return replace(
        scored,
        sign=-scored.sign,
        chance=chance,
        chance_cut_off=cut,
        happened=~scored.happened,
        outcome_chance=scored.true_chance,
    )


class Binary(ClassTask):
    traits = BINARY
    main_choices: tuple[str, ...] = ("auc", "accuracy", "balanced_accuracy", "f1", "brier")
    gap_measures = ("false_positive_rate", "false_negative_rate")

    def __init__(self, cases: Cases, scorers: Sequence[Scorer] = ()) -> None:
        super().__init__(cases, scorers)
        column = self.setup.outcome
        # To a yes/no task, a third class that no case has makes no difference.
        self.classes, others = cases.classes.names, self.classes[len(cases.classes.names) :]
        if len(self.classes) == 1:
            given = (_OPPOSITE.get(self.classes[0].casefold()), self.setup.positive, *others)
            self.classes += tuple(name for name in given if name and cases.classes.find(name) is None)[:1]
        if len(self.classes) == 1:
            raise InputError(messages.one_outcome(column, self.classes[0]))
        if len(self.classes) > 2:
            raise InputError(messages.not_two_outcomes(column, len(self.classes), self.classes))
        if self.setup.positive is None:
            question = messages.which_is_positive(column, self.classes)
            raise Question(question, "positive", [(name, name) for name in self.classes])
        self.positive = self.code(self.setup.positive, "positive outcome")
        self.chance_of = quoted(self.setup.naming.outcome(self.classes[self.positive]))
        if self.favourable is not None:
            self.code(self.favourable, "favourable decision")

    @property
    def favourable(self) -> str | None:
        return self.setup.favourable

    @cached_property
    def _opposite(self) -> "Binary":
        return Binary(self.cases.under(self.setup.but(positive=self.classes[1 - self.positive])))

    def score(self, spec: ModelSpec, answers: Answers, rows: Rows) -> Scored:
        if spec.score_of and label_key(spec.score_of) == label_key(self.classes[1 - self.positive]):
            return _turned(self._opposite.score(spec.but(score_of=None), answers, rows))
        self._refuse_scores_as_labels(spec, answers)
        reading = self._read(spec, answers)
        labels = None if reading.labels is None else np.where(reading.labels < 2, reading.labels, -1)
        score, is_chance, notes = self._score_of(spec, answers, reading, labels)
        own_scale = not reading.probabilities and answers.numbers(columns.CONFIDENCE) is None
        full = full_score(self.setup, spec) if own_scale else 1.0
        if score is not None and full > 1:
            is_chance, notes = between_0_and_1(score / full), ()
        if score is None and labels is None:
            raise Unscorable(messages.no_labels_or_scores())
        lacks, chance, chance_cut_off, answer = {}, None, None, labels
        sign = -1 if spec.reversed and score is not None else 1
        if score is None:
            assert labels is not None
            answered = labels >= 0
            notes += (messages.threshold_unused(),) if spec.threshold is not None or spec.reversed else ()
            lacks = dict.fromkeys(
                ("score", "chance", "true_chance"), read_confidence(answers)[1] or messages.labels_only()
            )
        else:
            answered = ~np.isnan(score)
            stated = answers.numbers(columns.CHANCE)
            if stated is not None and between_0_and_1(stated):
                chance, answered = stated, answered & ~np.isnan(stated)
            elif _only_decisions(notes):
                lacks = dict.fromkeys(("chance", "true_chance"), messages.labels_only())
            elif is_chance and stated is None:
                chance = score if full == 1 else score / full
                chance = 1 - chance if spec.reversed else chance
            else:
                lacks = dict.fromkeys(("chance", "true_chance"), messages.scores_not_probabilities())
            # Saved decisions were really made, whichever way the scores beside them run.
            overruled = spec.reversed and not (spec.saved and "decisions" in spec.settings)
            if spec.threshold is not None or labels is None or overruled:
                cut = full / 2 if spec.threshold is None and is_chance else spec.threshold
                answer = None if cut is None else self._decide(score * sign >= cut * sign, answered)
                if cut is not None and chance is not None and stated is None:
                    chance_cut_off = 1 - cut / full if spec.reversed else cut / full
                lacks |= {"answer": messages.no_threshold()} if cut is None else {}
            else:
                answered &= labels >= 0
                answer = np.where(answered, labels, -1).astype(np.int8)
        notes += reading.notes
        if reading.strays:
            notes += (messages.strays_unanswered(reading.strays),)
        happened = self.truth[rows] == self.positive
        scored = Scored(
            truth=self.truth[rows],
            known=self.known[rows],
            answered=answered,
            design=self.design(rows),
            answer=answer,
            names=self.classes,
            own_classes=reading.own_classes,
            score=score,
            sign=sign,
            chance=chance,
            chance_cut_off=chance_cut_off,
            happened=happened,
            lacks=lacks,
            notes=notes,
        )
        return with_credit_columns(scored, self.cases, spec, rows)

    def _refuse_scores_as_labels(self, spec: ModelSpec, answers: Answers) -> None:
        names = answers.labels.names if answers.labels else ()
        if len(names) <= 2:
            return
        fractions = sum("." in label_key(name) and name[-1].isdigit() for name in names[:50]) > 2
        if not fractions and not self._are_whole_scores(spec, answers):
            return
        example, settable = names[len(names) // 2], spec.loader in _HAVE_ANSWERS_SETTING
        raise Unscorable(
            messages.scores_as_labels(example, "column" if spec.saved else "setting" if settable else "team")
        )

    def _are_whole_scores(self, spec: ModelSpec, answers: Answers) -> bool:
        """As opposed to a few codes for "no answer", or grades whose meaning the user will be asked."""
        labels = answers.labels
        if labels is None or columns.REPLY in answers.table.column_names:
            return False
        if answers.classes(columns.PROBABILITY_OF):
            return False
        codes, mapped = match(labels.names, self.classes, spec.label_map), set(map(label_key, spec.label_map))
        keys = map(label_key, labels.names)
        strays = (codes < 0) & [key.removeprefix("-").isdecimal() and key not in mapped for key in keys]
        if not {0, 1} <= set(codes.tolist()):
            return bool(strays.sum() > 10)
        common = labels.counts[strays].sum() > 0.2 * labels.counts.sum()
        return bool(strays.sum() > (2 if common else 5))

    def _decide(self, yes: np.ndarray, answered: np.ndarray) -> np.ndarray:
        return np.where(answered, np.where(yes, self.positive, 1 - self.positive), -1).astype(np.int8)

    def _score_of(
        self, spec: ModelSpec, answers: Answers, reading: Reading, labels: np.ndarray | None
    ) -> tuple[np.ndarray | None, bool, tuple[Message, ...]]:
        """The score for the positive outcome, whether it is a probability, and any caution."""
        if self.positive in reading.probabilities:
            return np.minimum(reading.probabilities[self.positive], 1.0), True, ()
        if reading.probabilities:
            return np.clip(1 - sum(reading.probabilities.values()), 0, 1), True, ()
        for label in answers.classes(columns.SCORE_OF):
            scores = answers.numbers(columns.SCORE_OF + label)
            assert scores is not None
            own = reading.codes[label] == self.positive
            return scores if own else -scores, False, ()
        scores = answers.numbers(columns.SCORE)
        if scores is None and labels is None:
            scores = answers.numbers(columns.NUMBER)
        if scores is not None and np.isin(scores[~np.isnan(scores)], (0, 1)).all():
            # Bare decisions state no chance, and read as certainties they would look badly calibrated.
            return scores, True, (messages.scores_are_decisions(),)
        if scores is not None:
            return scores, between_0_and_1(scores), ()
        confidence, _ = read_confidence(answers)
        if confidence is None or labels is None:
            return None, False, ()
        chance, notes = self._chance_from(spec, confidence, labels)
        return np.where(labels >= 0, chance, np.nan), True, notes

    def _chance_from(
        self, spec: ModelSpec, confidence: np.ndarray, labels: np.ndarray
    ) -> tuple[np.ndarray, tuple[Message, ...]]:
        """What is called confidence is often the chance of one outcome, whichever the model chose."""
        own = np.where(labels == self.positive, confidence, 1 - confidence)
        if (confidence < 0.5).mean() <= 0.1:
            return own, ()
        yes, no = (
            confidence[(labels == code) & ~np.isnan(confidence)]
            for code in (self.positive, 1 - self.positive)
        )
        # One cut-off then parts its labels.
        if min(len(yes), len(no)) >= _ENOUGH_TO_PART and (no.max() <= yes.min() or yes.max() <= no.min()):
            return confidence if no.max() <= yes.min() else 1 - confidence, ()
        # Or it is confidence in labels that were cut elsewhere than at a half.
        if min(len(yes), len(no)) >= _ENOUGH_TO_PART and (1 - no).max() <= yes.min() + ROUNDING:
            return own, ()
        meant = self.setup.assumptions.get(question_key("confidence", spec.name))
        chances = {self.classes[self.positive]: confidence, self.classes[1 - self.positive]: 1 - confidence}
        return chances.get(str(meant), own), (
            messages.confidence_read_as(meant if meant in chances else None),
        )

    def fitted_for(self, measure: str, baseline: Scored, answers: Callable[[], Answers]) -> Scored:
        if measure not in ("balanced_accuracy", "f1") or baseline.chance is None:
            return baseline
        # At 0.5 it would hardly ever name a rare outcome, and any model would beat it.
        cut = self.class_counts[self.positive] / self.class_counts.sum()
        if measure == "f1":
            cut = _best_cut_for_f1(
                baseline.chance[baseline.answered], baseline.design.if_sampled.take(baseline.answered)
            )
        return replace(baseline, answer=self._decide(baseline.chance >= cut, baseline.answered), _memo={})

    def default_main(self, models: Sequence[Scored]) -> str:
        ranked = all(model.score is not None and not _only_decisions(model.notes) for model in models)
        return "auc" if ranked and self.class_counts.min() else super().default_main(models)

    def cell(self, scored: Scored, row: int) -> str:
        label = "" if scored.answer is None else self.setup.naming.decision(scored.names[scored.answer[row]])
        if scored.score is None:
            return label
        score = amount(scored.score[row]) if scored.chance is None else f"{scored.chance[row]:.0%}"
        return f"{label} ({score})" if label else score

    def _metrics(self) -> list[Metric]:
        yes, label, naming = self.positive, self.classes[self.positive], self.setup.naming

        def is_yes(scored: Scored) -> np.ndarray:
            return scored.truth == yes

        def of_positives(name: str, value: Callable[[Scored], np.ndarray], better: int) -> Share:
            return Share(
                name=name,
                words=self.words(name),
                value=value,
                among=is_yes,
                concerns=is_yes,
                counts_failures=True,
                empty=messages.no_case_of_class(naming.outcome(label)),
                better=better,
            )

        return [
            *self._overall(),
            Precision(
                name="precision",
                words=self.words("precision"),
                value=is_yes,
                among=lambda s: s.known & s.said(yes),
                empty=messages.class_never_predicted(naming.decision(label)),
                positive=yes,
            ),
            of_positives("recall", lambda s: s.said(yes), 1),
            FromCounts(
                name="f1",
                words=self.words("f1"),
                positive=yes,
                counts_failures=True,
                concerns=is_yes,
                unit="index",
            ),
            Share(
                name="false_positive_rate",
                words=self.words("false_positive_rate"),
                value=lambda s: s.said(yes),
                among=lambda s: s.usable & ~is_yes(s),
                concerns=lambda s: ~is_yes(s),
                empty=messages.no_answered_case_of_class(naming.outcome(self.classes[1 - yes])),
                better=-1,
            ),
            of_positives("false_negative_rate", lambda s: ~s.said(yes), -1),
            Share(
                name="selection_rate",
                words=self.words("selection_rate"),
                value=lambda s: s.said(yes),
                better=0,
                needs_outcome=False,
            ),
            favourable_rate(self),
            Auc(name="auc", words=self.words("auc"), needs="score", unit="index", by_luck=0.5),
            *(
                kind(name=name, words=self.words(name), needs="score", unit="index")
                for kind, name in ((Gini, "gini"), (Ks, "ks"))
            ),
            *self._calibration(),
            *risk_metrics(self),
            *clinical_metrics(self, yes),
            *(each for each in credit_metrics(self) if each.name in in_use(self.setup)),
        ]


def _best_cut_for_f1(chances: np.ndarray, design: Design) -> float:
    """Judged by the chances alone, since a cut picked on the outcomes would have seen the test."""
    order = np.argsort(chances)[::-1]
    falling, weigh = chances[order], design.take(order).weigh
    hits = weigh(falling)
    expected = hits.cumsum() / (weigh(np.ones(len(order))).cumsum() + hits.sum())
    return float(falling[expected.argmax()])
