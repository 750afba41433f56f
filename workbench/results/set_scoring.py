"""Scoring every model's answers to one set of cases, and the gate through which their figures pass."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench import baselines
from workbench.analysis.intervals.sampling_design import Design
from workbench.baselines import rule_of_thumb
from workbench.baselines.last_values import Repeated
from workbench.baselines.messages import no_series
from workbench.domain.answers import LABEL, NUMBER, SCORE, Answers
from workbench.domain.assumptions import NO, UNSEEN
from workbench.domain.baseline_names import REPEATING
from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases, as_floats, people
from workbench.domain.errors import InputError
from workbench.domain.estimate import Estimate
from workbench.domain.input_doubt import LOGITS, question_key
from workbench.domain.labels import Labels, label_key
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.open_question import OpenQuestion
from workbench.domain.rule_of_thumb import TypedRule
from workbench.domain.run import BASELINE, CaseSet, Run, changes_key
from workbench.domain.setup import ModelSpec, Setup
from workbench.domain.small_groups import FEWEST_PEOPLE, emptied, host_of, too_few, with_complements
from workbench.intake.messages.screening import no_fresh_cases
from workbench.results import messages
from workbench.results.fitting_noise import allowing_for_fit
from workbench.results.marks.judge_marks import Verdict, with_judges_marks
from workbench.results.marks.judges_word import doubted
from workbench.results.marks.person_marks import with_peoples_marks
from workbench.results.messages import holds_small_groups, only_those_selected, too_few_people
from workbench.results.ratings.external_scores import ExternalScore
from workbench.results.selective_labels import SelectiveLabels
from workbench.scenarios import attacks
from workbench.tasks.assumed_answers import assumed
from workbench.tasks.lost_replies import without_lost
from workbench.tasks.messages import scores_not_probabilities
from workbench.tasks.metrics import Metric, Precision
from workbench.tasks.scored import ALL, Rows, Scored, UnmatchedLabels, Unscorable, once
from workbench.tasks.serial_errors import in_time
from workbench.tasks.task import Task

Columns = str | tuple[str, str]
"""A group column, or two whose groups are crossed."""


@dataclass(frozen=True)
class NoResult:
    """Why a model has no results on a set. `failed` is off where it simply cannot be tested there."""

    reason: Message
    failed: bool
    unmatched: tuple[str, ...] = ()


class RunContext(Protocol):
    """What scoring a set needs of the `Evaluation` that holds it."""

    cases: Cases
    setup: Setup
    run: Run
    task: Task
    read: Callable[[str], pa.Table]
    rules: dict[str, TypedRule]
    repeated: dict[str, Repeated]
    extras: Sequence[ExternalScore]
    lock: threading.RLock
    doubts_judge: bool

    @property
    def supplied(self) -> SetScoring: ...

    @property
    def verdicts(self) -> Mapping[str, Verdict]: ...

    @property
    def as_supplied(self) -> SetScoring: ...

    @property
    def withholding(self) -> tuple[OpenQuestion, ...]: ...

    @property
    def selective_labels(self) -> SelectiveLabels | None: ...

    def withheld(
        self, measure: str | None, models: Sequence[str], columns: Iterable[str] = ()
    ) -> Message: ...


class SetScoring:
    """Answers are loaded and scored as they are needed."""

    def __init__(self, evaluation: RunContext, case_set: CaseSet) -> None:
        self.evaluation, self.case_set, self.size = evaluation, case_set, case_set.size
        self.rows: Rows = ALL
        """Each case's row among the cases as supplied."""
        self.changed = np.zeros(self.size, dtype=bool)
        self.changed_columns = frozenset(case_set.changed_columns)
        self.mix: np.ndarray | None = None
        """The factors by which a scenario changes how much each case counts."""
        if case_set.key != evaluation.run.sets[0].key and not (case_set.failure or case_set.other):
            changes = self._read(changes_key(case_set))
            self.changed = changes["changed"].to_numpy()
            self.rows = changes["row"].to_numpy() if self.size < len(evaluation.cases) else ALL
            self.mix = changes["weight"].to_numpy() if "weight" in changes.column_names else None
        sampled = Design(evaluation.task.weights).take(self.rows)
        self.weights = sampled.weights if self.mix is None else sampled.weigh(self.mix)
        """How much each case counts: its sampling weight times the scenario's factor."""
        self._attacks: dict[str, pa.Table] = {}
        self._found: dict[str, Scored | NoResult] = {}
        self._by_machine: dict[str, Scored | NoResult] = {}
        self._gated: dict[str, Scored | NoResult] = {}
        self._groups: dict[Columns, Labels] = {}
        self.errors: dict[str, Message] = {}
        """The commonest message among each model's unanswered cases."""

    def _read(self, key: str) -> pa.Table:
        table = self.evaluation.read(key)
        if len(table) != self.size:
            raise InputError(messages.results_missing())
        return table

    @cached_property
    def counted(self) -> np.ndarray | None:
        """Off for copies and trained-on cases. None where there are none."""
        counted = self.evaluation.cases.counted
        return None if counted is None else counted[self.rows]

    @property
    def count(self) -> int:
        return self.size if self.counted is None else int(self.counted.sum())

    @property
    def effective_size(self) -> float:
        """How many equally weighted cases would give as much evidence."""
        weights = self.weights
        return self.size if weights is None else float(weights.sum() ** 2 / max((weights**2).sum(), 1e-300))

    def attack_on(self, name: str) -> pa.Table | None:
        entry = self.evaluation.run.entry(name, self.case_set)
        if entry and entry.attack and name not in self._attacks:
            self._attacks[name] = self._read(entry.attack)
        return self._attacks.get(name)

    def changed_for(self, name: str) -> np.ndarray:
        found = self.attack_on(name)
        return self.changed if found is None else self.changed | attacks.fooled(found, self.case_set.strength)

    def understated(self, metric: Metric) -> Message:
        """A caution for a figure that goes on getting worse after the point where an attack stops."""
        graded = self.evaluation.task.numeric or metric.needs != "answer"
        if self.case_set.attacked and graded and metric.needs:
            return messages.attack_understates()
        return NO_MESSAGE

    def own(self, metric: Metric) -> Metric:
        """This set's metric of that name, since another file may code its classes differently."""
        return self.evaluation.task.metrics.get(metric.name, metric)

    def groups(self, columns: Columns) -> Labels:
        if columns not in self._groups:
            if isinstance(columns, str):
                labels = self.evaluation.cases.groups(columns)
                self._groups[columns] = Labels(labels.codes[self.rows], labels.names, self.counted)
            else:
                one, other = map(self.groups, columns)
                names = tuple(f"{a}, {b}" for a in one.names for b in other.names)
                self._groups[columns] = Labels(
                    one.codes * len(other.names) + other.codes, names, self.counted
                )
        return self._groups[columns]

    def share_scoring(self, other: SetScoring, instead: dict[str, Scored] | None = None) -> None:
        """Score each model once for both, which must be the same set under the same settings.

        `instead` has answers to try in the place of some models' own.
        """
        self._found = {**other._found, **instead} if instead else other._found
        self.share_machine_marks(other)
        if self.evaluation.cases is other.evaluation.cases:
            self._groups = other._groups

    def share_machine_marks(self, other: SetScoring) -> None:
        """The same, where only a person's marks differ."""
        self._by_machine, self.errors = other._by_machine, other.errors

    def ungated(self, name: str) -> Scored | NoResult:
        """Whatever questions are open. No figure may be shown from it."""
        with self.evaluation.lock:
            if name not in self._found:
                self._found[name] = self._score(name)
            return self._found[name]

    def result(self, name: str) -> Scored | NoResult:
        """Less what waits for an answer, so that nothing made from it can show a withheld figure."""
        if name not in self._gated:
            self._gated.setdefault(name, self._gate(name, self.ungated(name)))
        return self._gated[name]

    def _gate(self, name: str, found: Scored | NoResult) -> Scored | NoResult:
        if isinstance(found, NoResult) and not found.unmatched:
            return found
        # Labels that fit no outcome may fit once the question is answered.
        if waiting := self.evaluation.withheld(None, [name]):
            return NoResult(waiting, False)
        if isinstance(found, NoResult):
            return found
        if self.evaluation.setup.assumptions.get(question_key(UNSEEN, name)) == NO:
            return NoResult(messages.saw_the_outcomes(), False)
        withheld = [
            q.note for q in self.evaluation.withholding if q.withholds.chances and q.withholds.concerns(name)
        ]
        if self.evaluation.setup.assumptions.get(question_key(LOGITS, name)) == NO:
            withheld.append(scores_not_probabilities())
        if withheld:
            lacks = found.lacks | dict.fromkeys(("chance", "true_chance"), withheld[0])
            return replace(found, chance=None, outcome_chance=None, lacks=lacks, _memo={})
        return found

    def scored(self, name: str) -> Scored | None:
        found = self.result(name)
        return found if isinstance(found, Scored) else None

    def _stored(self, name: str) -> Answers | NoResult:
        if name in REPEATING:
            if (found := self.evaluation.repeated.get(name)) is None:
                return NoResult(no_series(), False)
            return Answers(pa.table({NUMBER: found.values[self.rows]}))
        entry = self.evaluation.run.entry(name, self.case_set)
        if entry is None or not entry.answers:
            reason = entry.reason if entry else messages.not_in_run()
            return NoResult(reason, bool(entry and entry.failed))
        return Answers(self._read(entry.answers))

    def _by_rule(self, rule: TypedRule) -> Answers | NoResult:
        task, frame, read = (
            self.evaluation.task,
            self.evaluation.cases.frame,
            rule_of_thumb.columns_read(rule),
        )
        answers = {rule.otherwise, *(branch.answer for branch in rule.branches)}
        fits = (
            not np.isnan(as_floats(pd.Series(list(answers)))).any()
            if task.numeric
            else answers <= set(task.classes)
        )
        if not (fits and read <= set(frame.columns) - {task.setup.outcome}):
            return NoResult(messages.rule_does_not_fit(), False)
        if read & self.changed_columns:
            return NoResult(messages.rule_not_stressed(), False)
        said = rule_of_thumb.answers_of(rule, frame[list(read)].iloc[self.rows])
        if task.numeric:
            return Answers(pa.table({NUMBER: said.astype(float)}))
        if task.traits.positive_class:  # As a score of 0 or 1, so that it has an AUC too.
            yes = [name for name in task.classes if label_key(name) == label_key(task.setup.positive)]
            return Answers(pa.table({SCORE: np.isin(said, yes).astype(float)}))
        return Answers(pa.table({LABEL: pa.array(said, pa.string())}))

    def _without_people(self, name: str) -> Scored | NoResult:
        evaluation, task = self.evaluation, self.evaluation.task
        if self.case_set.failure:
            return NoResult(self.case_set.failure, not self.case_set.unfit)
        if self.counted is not None and not self.counted.any():
            return NoResult(no_fresh_cases(), False)
        answers = self._by_rule(evaluation.rules[name]) if name in evaluation.rules else self._stored(name)
        if isinstance(answers, NoResult):
            return answers
        self.errors[name] = answers.commonest_error
        spec = (
            ModelSpec(name=name, loader=name) if name.startswith(BASELINE) else evaluation.setup.model(name)
        )
        if answers.only_errors:
            return NoResult(messages.answered_nothing(messages.own_message(answers.commonest_error)), False)
        try:
            scored = task.score(spec, assumed(answers, spec, task.setup), self.rows)
        except UnmatchedLabels as question:
            return NoResult(question.message, True, question.labels)
        except Unscorable as problem:
            return NoResult(problem.message, True)
        if self is evaluation.supplied and not scored.answered.any():
            return NoResult(messages.no_usable_answer(), True)
        if self.counted is not None:
            scored = replace(scored, counted=self.counted)
        if self.changed_columns:  # Scores that came back for stressed cases have left saved grades behind.
            scored = replace(scored, grades=None)
        scored = scored if task.language else without_lost(scored, answers, task.numeric)
        if self.weights is not None:
            present = self.weights > 0
            truth = np.where(present, scored.truth, np.nan if task.numeric else -1)
            design = replace(scored.design, weights=self.weights)
            scored = replace(scored, truth=truth, known=scored.known & present, design=design)
            scored = replace(scored, counted=scored.present & present)
        if scored.marks is not None and (judge := evaluation.setup.judge) and not name.startswith(BASELINE):
            return with_judges_marks(judge, evaluation.verdicts, task, self.case_set, scored)
        return scored

    def _score(self, name: str) -> Scored | NoResult:
        evaluation, task = self.evaluation, self.evaluation.task
        if isinstance(scored := self._by_machine.get(name) or self._without_people(name), NoResult):
            return scored
        if scored.marks is not None and not name.startswith(BASELINE):
            self._by_machine[name] = scored
        if name in self._by_machine and (reviews := evaluation.setup.review.answers):
            clean = None if self is evaluation.as_supplied else evaluation.as_supplied.ungated(name)
            scored = with_peoples_marks(reviews, task, scored, clean if isinstance(clean, Scored) else None)
        if evaluation.doubts_judge:
            scored = doubted(scored)
        if extra := {
            e.name: found for e in evaluation.extras if (found := e.values(self.case_set, name)) is not None
        }:
            scored = replace(scored, extra=extra)
        if name == baselines.CONSTANT:
            # Its scores differ slightly between folds, which ranks nothing.
            scored = replace(scored, sign=0)
        return in_time(scored, task.time_order and task.time_order.take(self.rows))

    def for_measure(self, name: str, measure: str) -> Scored | NoResult:
        """A baseline that was fitted for another measure would be too easy to beat."""
        found, task = self.result(name), self.evaluation.task
        refitted = name in baselines.FITTED or (name == baselines.CONSTANT and task.numeric)
        if not (refitted and isinstance(found, Scored) and measure in task.main_choices):
            return found

        def answers() -> Answers:
            stored = self._stored(name)
            assert isinstance(stored, Answers)
            return stored

        def refit(scored: Scored) -> Scored | None:
            version = task.fitted_for(measure, scored, answers)
            return None if version is scored else version

        with self.evaluation.lock:
            return found.memo(f"fitted for {measure}", refit) or found

    def figures(
        self,
        measure: str,
        models: Sequence[str],
        compute: Callable[..., list[Estimate]],
        *,
        count: int,
        columns: Columns | None = None,
    ) -> list[Estimate]:
        """The one place through which a run's figures pass, and so the place to withhold any.

        They are `count` figures of that measure, for groups of `columns` if given. `compute` is handed each
        model's `Scored`, and is not called unless all have results.
        """
        found = [self.for_measure(name, measure) for name in models]
        if missing := next((each for each in found if isinstance(each, NoResult)), None):
            return [Estimate.undefined(missing.reason)] * count
        split_by = [columns] if isinstance(columns, str) else columns or ()
        if waiting := self.evaluation.withheld(measure, models, split_by):
            return [Estimate.undefined(waiting)] * count
        scope = self.outcome_scope(measure, models)
        made = [each.noted(scope) if each.defined else each for each in compute(*found)]
        return self.concealed(made, columns) if columns and count == len(self.groups(columns).names) else made

    def hidden(self, columns: Columns) -> np.ndarray:
        """For each group, whether these are a report's results and it has too few people to show."""
        labels, cases = self.groups(columns), self.evaluation.cases
        if not cases.setup.review.pooled or columns == cases.setup.outcome:
            return np.zeros(len(labels.names), dtype=bool)
        units = people(cases, [columns] if isinstance(columns, str) else columns)
        small = too_few(labels, None if units is None else units[self.rows])
        if isinstance(columns, str):
            return small | emptied(labels)
        shape = len(self.groups(columns[0]).names), -1
        return (
            with_complements(small.reshape(shape), labels.counts.reshape(shape)).ravel()
            if small.any()
            else small
        )

    def concealed(self, figures: Sequence[Estimate], columns: Columns) -> list[Estimate]:
        """One figure for each group, less those that are hidden."""
        pairs = zip(figures, self.hidden(columns), strict=True)
        shown = [Estimate.undefined(too_few_people()) if hidden else each for each, hidden in pairs]
        if (host := host_of(self.groups(columns))) is not None and shown[host].defined:
            shown[host] = shown[host].noted(holds_small_groups())
        return shown

    def outcome_scope(self, measure: str, models: Sequence[str]) -> Message:
        """Where outcomes exist only for those selected, a note for the figures that rest on them."""
        metric, selective = self.evaluation.task.metrics.get(measure), self.evaluation.selective_labels
        if not (selective and metric and metric.needs and metric.needs_outcome):
            return NO_MESSAGE
        whole = isinstance(metric, Precision) and selective.complete.issuperset(models)
        whole = whole or all((scored := self.scored(name)) and metric.sees_all(scored) for name in models)
        return NO_MESSAGE if whole else only_those_selected()

    def figure(
        self,
        measure: str,
        models: Sequence[str],
        compute: Callable[..., Estimate],
        *,
        columns: Columns | None = None,
    ) -> Estimate:
        return self.figures(measure, models, lambda *scored: [compute(*scored)], count=1, columns=columns)[0]

    def estimate(self, name: str, metric: Metric, rows: Rows = ALL) -> Estimate:
        own = self.own(metric)

        def compute(scored: Scored) -> Estimate:
            if self.evaluation.setup.review.pooled and rows is not ALL:
                inside = scored.known[rows].size
                if 0 < min(inside, scored.known.size - inside or inside) < FEWEST_PEOPLE:
                    return Estimate.undefined(too_few_people())
            basis = own.basis
            found = own.rescaled(
                once(scored, rows, f"{basis.name} of all", lambda: basis.estimate(scored, rows))
            )
            return found.noted(self.understated(own)) if found.defined else found

        return self.figure(own.name, [name], compute)

    def by_group(self, name: str, metric: Metric, columns: Columns, rows: Rows = ALL) -> list[Estimate]:
        own, groups = self.own(metric), self.groups(columns)
        codes, count = groups.codes, len(groups.names)

        def compute(scored: Scored) -> list[Estimate]:
            basis = own.basis
            found = once(
                scored,
                rows,
                f"{basis.name} by {columns!r}",
                lambda: basis.by_group(scored, rows, codes, count),
            )
            return list(map(own.rescaled, found))

        return self.figures(own.name, [name], compute, count=count, columns=columns)

    def compare(self, first: str, second: str, metric: Metric, rows: Rows = ALL) -> Estimate:
        own = self.own(metric)

        def compute(one: Scored, other: Scored) -> Estimate:
            basis = own.basis
            # A question may try other answers under the rival's name, beside the same `one`.
            rival, found = once(
                one,
                rows,
                f"{basis.name} against {second} {id(other)}",
                lambda: (weakref.ref(other), basis.compare(one, other, rows)),
            )
            found = found if rival() is other else basis.compare(one, other, rows)
            found = own.rescaled(found, difference=True)
            return allowing_for_fit(found, one, other, own) if second == baselines.LINEAR else found

        return self.figure(own.name, [first, second], compute)
