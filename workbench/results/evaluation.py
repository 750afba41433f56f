"""Everything that can be known from one run. Findings, charts and the results table all read this."""

import threading
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench import baselines
from workbench.baselines import rule_of_thumb
from workbench.baselines.last_values import Repeated, repeated_outcomes
from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.domain.row_matches import RowMatches
from workbench.domain.run import AS_SUPPLIED, CaseSet, Run, changes_key
from workbench.domain.setup import Setup, TableRef
from workbench.intake.row_matches import find_matches
from workbench.results import messages
from workbench.results.marks.judge_marks import Verdict, verdicts_in
from workbench.results.model_entry import ModelEntry
from workbench.results.ratings.external_scores import ExternalScore
from workbench.results.ratings.panel_results import PanelResults
from workbench.results.selective_labels import SelectiveLabels, selective_labels
from workbench.results.set_scoring import NoResult, SetScoring
from workbench.sdk import Scorer
from workbench.tasks import task_for
from workbench.tasks.language_scenarios import LanguageScenarioTask
from workbench.tasks.metrics import Metric
from workbench.tasks.scored import Scored
from workbench.tasks.task import Task

T = TypeVar("T")
_VERDICTS = "verdicts"


class ScoredSet(SetScoring):
    """One set of cases, with every model's scored answers."""

    evaluation: "Evaluation"
    """For another file's cases, that file's own."""

    @property
    def clean(self) -> "ScoredSet":
        """The study's own cases as supplied, which this set is compared with."""
        return self.evaluation.as_supplied

    @property
    def main(self) -> Metric:
        """An attack stops once the answer flips, so only a measure of answers shows what it does."""
        evaluation = self.evaluation
        by_answers = self.case_set.attacked and evaluation.main.needs != "answer"
        return evaluation.task.metrics.get("accuracy", evaluation.main) if by_answers else evaluation.main


def _places_in(whole: pd.DataFrame, sample: pd.DataFrame) -> list[int]:
    """Where each row of a sample, which is in file order, stands in its table."""
    rows, wanted = (pd.util.hash_pandas_object(each, index=False).tolist() for each in (whole, sample))
    places = [-1]
    for each in wanted:
        places.append(rows.index(each, places[-1] + 1))
    return places[1:]


class Evaluation:
    """`cases.setup` is the run's own, or a later one that changes no answer."""

    def __init__(
        self,
        cases: Cases,
        run: Run,
        read: Callable[[str], pa.Table],
        scorers: Sequence[Scorer],
        tables: Callable[[TableRef], pd.DataFrame],
        within: "tuple[Evaluation, CaseSet] | None" = None,
        extras: Sequence[ExternalScore] = (),
        panel: PanelResults | None = None,
        task: Task | None = None,
        finder: "Callable[[Evaluation], Sequence[OpenQuestion]] | None" = None,
    ):
        self._finder = finder
        self.unpooled: Evaluation | None = None
        """In a report, which pools small groups: the results from which its verdicts come."""
        self.parent: Evaluation | None = within[0] if within else None
        self.doubts_judge: bool = bool(self.parent and self.parent.doubts_judge)
        self.scorers, self.tables = scorers, tables
        self.setup, self.run, self.read = cases.setup, run, read
        self._memo: dict[str, Any] = {}
        self._turns: dict[str, threading.RLock] = {}
        self.task = task or task_for(cases.with_matches(self._matches(cases)), scorers)
        self.cases = self.task.cases
        self.extras, self.panel = extras, panel
        self.task.metrics.update((extra.name, extra.metric()) for extra in extras)
        self.lock = threading.RLock()
        self.models = [
            ModelEntry(spec.name, spec.name, self.setup.look_of(spec.name), False)
            for spec in self.setup.models
        ]
        self.repeated = self.repeated_in(self.cases)
        """The answers of the simple methods for forecasts, which need no run."""
        names = (*self.task.baselines, *(self.parent or self).repeated)
        self.baselines = [
            ModelEntry(name, baselines.title(name, self.task.numeric), place, True)
            for place, name in enumerate(names if self.setup.baselines else ())
        ]
        self.rules = {
            f"{rule_of_thumb.PREFIX}{n}": rule for n, rule in enumerate(self.setup.review.rules, start=1)
        }
        self.baselines += [
            ModelEntry(
                name, "Typed rule" + f" {n + 1}" * (len(self.rules) > 1), len(self.baselines) + n, True
            )
            for n, name in enumerate(self.rules)
        ]
        if (self.parent or self).task.one_outcome:
            self.baselines = []
        self.model_entries = self.models + self.baselines
        self.supplied: ScoredSet = ScoredSet(self, within[1] if within else run.sets[0])
        # Enough for one sweep; a large study holds only a few sets at a time.
        room = int(np.clip(2_000_000 // max(s.size for s in run.sets), 2, 24))
        self._stressed = lru_cache(room)(self._scored_set)

    def repeated_in(self, cases: Cases) -> dict[str, Repeated]:
        setup = cases.setup
        if not (setup.baselines and setup.traits.numeric and setup.outcome in cases.frame.columns):
            return {}
        stored = None if setup.review.reduced_from else setup.training
        training = stored and cases.in_table(stored, self.tables(stored)).frame
        table = self.run.sampled_from
        if table is None or setup.cases is None or setup.cases != self.run.setup.cases:
            return repeated_outcomes(cases, training)
        # In a sample the row before is days old, which would be easy to beat.
        whole = self.tables(table)
        found = repeated_outcomes(cases.in_table(table, whole), training)
        rows = _places_in(whole, self.tables(setup.cases)) if found else []
        return {name: replace(each, values=each.values[rows]) for name, each in found.items()}

    def remarked(
        self, setup: Setup, revise: "Callable[[Sequence[OpenQuestion], Evaluation], Sequence[OpenQuestion]]"
    ) -> "Evaluation":
        """Under settings that differ only in the reviewer's marks, so that no reply is read again.

        `revise` brings up to date the questions that were found already.
        """
        task = copy(self.task)
        task.cases, task.setup = self.cases.under(setup), setup
        given = task.cases, self.run, self.read, self.scorers, self.tables
        found = vars(self).get("all_questions")
        made = Evaluation(*given, task=task, finder=self._finder if found is None else partial(revise, found))
        made.supplied.share_machine_marks(self.supplied)
        made._memo = {name: each for name, each in dict(self._memo).items() if name == _VERDICTS}
        return made

    @cached_property
    def without_judges_word(self) -> "Evaluation":
        """With every mark of the judge's unsure, to see what holds however they fall."""
        given = self.cases, self.run, self.read, self.scorers, self.tables
        made = Evaluation(*given, extras=self.extras, task=self.task)
        made.lock, made.doubts_judge = self.lock, True
        made.supplied.share_machine_marks(self.supplied)
        return made

    @property
    def verdicts(self) -> dict[str, Verdict]:
        """The marking judge's, as they stood at the end of the run."""
        record = self.run.judged
        return (self.parent or self).memo(
            _VERDICTS, lambda: verdicts_in(self.read(record.key).slice(0, record.rows)) if record.rows else {}
        )

    @property
    def as_supplied(self) -> ScoredSet:
        return (self.parent or self).supplied

    @property
    def unmarked(self) -> bool:
        """Whether the answers are open, and too few have been marked by hand to give a figure."""
        found = (self.supplied.ungated(who.name) for who in self.models if self.setup.review.answers)
        return self.task.open_ended and not any(isinstance(s, Scored) and s.answer is not None for s in found)

    def _matches(self, cases: Cases) -> RowMatches:
        """A run of the first release has none stored, and its reduced copy lacks the columns to find them."""
        setup = cases.setup
        key = setup.cases.fingerprint if setup.cases else ""
        if key in self.run.matches or setup.review.reduced_from:
            return self.run.matches.get(key, RowMatches())
        training = setup.training and cases.in_table(setup.training, self.tables(setup.training)).frame
        return self.memo(f"matches in {key}", lambda: find_matches(cases, training))

    def without_copies(self, cases: Cases) -> Cases:
        """A table as it was at another time, such as a panel's. A reduced copy cannot be searched."""
        table, reduced = cases.setup.cases, self.setup.review.reduced_from
        unknown = reduced and not (table and table.fingerprint in self.run.matches)
        return cases if unknown else cases.with_matches(self._matches(cases))

    @cached_property
    def all_matches(self) -> dict[TableRef, RowMatches]:
        """In the study's cases and those of its scenarios, before any answer is applied."""
        others = (each.cases for each in self.setup.scenarios if each.cases)
        found = {table: self._matches(self.cases.in_table(table, self.tables(table))) for table in others}
        return ({self.setup.cases: self._matches(self.cases)} if self.setup.cases else {}) | found

    @cached_property
    def all_questions(self) -> Sequence[OpenQuestion]:
        """Open or answered."""
        if self.parent or self._finder is None:
            return self.parent.all_questions if self.parent else ()
        return self.slow_memo("questions", partial(self._finder, self.ungated))

    @cached_property
    def ungated(self) -> "Evaluation":
        """The same with no question asked, and so nothing withheld. No figure may be shown from it."""
        given = self.cases, self.run, self.read, self.scorers, self.tables
        ungated = Evaluation(*given, extras=self.extras, task=self.task)
        ungated.lock = self.lock
        ungated.supplied.share_scoring(self.supplied)
        return ungated

    @cached_property
    def withholding(self) -> tuple[OpenQuestion, ...]:
        """Those whose answer rules figures out, then those that are open."""
        found = filter(None, (each.withholding(self.setup) for each in self.all_questions))
        return tuple(sorted(found, key=lambda each: not each.ruled_out_by))

    @property
    def questions(self) -> tuple[OpenQuestion, ...]:
        """Those that are open."""
        return tuple(each for each in self.withholding if not each.ruled_out_by)

    @property
    def answered(self) -> list[tuple[OpenQuestion, Choice]]:
        """The questions on whose answers the figures rest."""
        pairs = ((each, each.chosen(self.setup)) for each in self.all_questions)
        return [(question, choice) for question, choice in pairs if choice and not choice.rules_out]

    def withheld(self, measure: str | None, models: Sequence[str], columns: Iterable[str] = ()) -> Message:
        """The question that such a figure waits for, if any."""
        figure = measure, models, columns, self.supplied.case_set.scenario
        waiting = (each for each in self.withholding if each.withholds.covers(*figure))
        return next((each.note for each in waiting), NO_MESSAGE)

    @property
    def all_withheld(self) -> bool:
        return bool(self.withholding) and all(self.withheld(None, [who.name]) for who in self.model_entries)

    def failed_models(self) -> list[ModelEntry]:
        """Those with no results, for another reason than an open question."""
        return [who for who in self.models if isinstance(self.supplied.ungated(who.name), NoResult)]

    def _scored_set(self, case_set: CaseSet) -> ScoredSet:
        if case_set.probe and not case_set.failure and (probe := self.setup.probe(case_set.scenario)):
            task = LanguageScenarioTask(
                self.read(changes_key(case_set)).to_pandas(), self.task, probe, self.scorers
            )
            return Evaluation(
                task.cases, self.run, self.read, self.scorers, self.tables, (self, case_set), task=task
            ).supplied
        scenario = self.setup.scenario(case_set.scenario)
        if not (scenario and scenario.cases):
            return ScoredSet(self, case_set)
        cases = self.cases.in_table(scenario.cases, self.tables(scenario.cases))
        try:
            if (weight := self.setup.only("weight")) and weight not in cases.frame.columns:
                raise InputError(messages.no_weights(weight))
            return Evaluation(
                cases, self.run, self.read, self.scorers, self.tables, (self, case_set)
            ).supplied
        except InputError as error:
            return ScoredSet(
                self,
                case_set.but(
                    key="", size=len(self.cases), failure=messages.other_file_does_not_fit(error.message)
                ),
            )

    def memo(self, name: str, make: Callable[[], T]) -> T:
        """Worked out once, however many pages ask. Two threads at once both get the first result."""
        return self._memo[name] if name in self._memo else self._memo.setdefault(name, make())

    def slow_memo(self, name: str, make: Callable[[], T]) -> T:
        """The same, but a second thread waits for the first. It must not hold `lock` meanwhile."""
        with self._turns.setdefault(name, threading.RLock()):
            return self.memo(name, make)

    def remembers(self, name: str) -> bool:
        return name in self._memo

    def scored_set(self, case_set: CaseSet) -> ScoredSet:
        return self.supplied if case_set.key == self.supplied.case_set.key else self._stressed(case_set)

    def scored_set_under(self, place: tuple[str, float] | None) -> ScoredSet:
        """The cases as supplied, where this run has no such scenario and strength."""
        return self.scored_set(
            next((s for s in self.run.sets if (s.scenario, s.strength) == place), self.run.sets[0])
        )

    def sweep(self, scenario: str) -> list[CaseSet]:
        return [case_set for case_set in self.run.sets if case_set.scenario == scenario]

    def title(self, name: str) -> str:
        return next(model_entry.title for model_entry in self.model_entries if model_entry.name == name)

    def set_title(self, case_set: CaseSet) -> str:
        if probe := self.setup.probe(case_set.scenario):
            return probe.title
        scenario = self.setup.scenario(case_set.scenario)
        if case_set.scenario == AS_SUPPLIED or scenario is None:
            return "As supplied"
        return scenario.title if case_set.other else f"{scenario.title}, {case_set.strength:.0%} strength"

    @property
    def main_choices(self) -> tuple[str, ...]:
        """With no true outcomes, scores from outside the run come first."""
        own, extra = self.task.main_choices, tuple(each.name for each in self.extras if each.better)
        return (*own, *extra) if self.setup.outcome else (*extra, *own)

    @cached_property
    def main(self) -> Metric:
        name = self.parent.main.name if self.parent else self.setup.main_measure
        if name not in self.main_choices and self.main_choices[0] not in self.task.main_choices:
            name = self.main_choices[0]
        elif name not in self.main_choices:
            scored = (self.supplied.ungated(model.name) for model in self.models)
            name = self.task.default_main([each for each in scored if isinstance(each, Scored)])
        return self.task.metrics[str(name)]

    @cached_property
    def selective_labels(self) -> SelectiveLabels | None:
        """Whether outcomes exist only for the cases that were selected."""
        task = self.task
        if task.language or not (self.setup.has_classes or task.numeric) or task.known.all():
            return None
        found = {who.name: self.supplied.ungated(who.name) for who in self.models}
        scored = {name: each for name, each in found.items() if isinstance(each, Scored)}
        positive = None if task.numeric else self.cases.classes.find(self.setup.positive or "")
        return selective_labels(scored, positive)

    def failures(self) -> dict[str, Message]:
        """Why each model failed, on any set, or could not be reached."""
        found = dict(self.run.unreachable)
        for model in self.model_entries:
            if isinstance(result := self.supplied.result(model.name), NoResult) and result.failed:
                found.setdefault(model.name, result.reason)
        # A scenario that could not be applied is no model's fault.
        applied = {each.key: each for each in self.run.sets if not each.failure}
        shown = {who.name for who in self.model_entries}
        for entry in self.run.entries:
            if entry.failed and entry.case_set in applied and entry.model in shown:
                where = self.set_title(applied[entry.case_set])
                found.setdefault(entry.model, messages.failed_under(where, entry.reason))
        return found
