"""A panel's ratings beside the latest run, as ordinary measures for as long as they still describe it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial
from typing import Protocol

import numpy as np

from workbench.analysis.intervals import proportions
from workbench.analysis.same_model_test import compare_replies, other_figures
from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases
from workbench.domain.estimate import Estimate
from workbench.domain.labels import Labels, label_text
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.rating.panel import METRIC, Panel, PanelRecord
from workbench.domain.rating.rubric import RubricQuestion
from workbench.domain.run import CaseSet, Run
from workbench.domain.setup import Setup
from workbench.results.model_entry import ModelEntry
from workbench.results.ratings import messages
from workbench.results.ratings.case_matching import frozen_rows
from workbench.results.ratings.coverage import CHANGED, Coverage
from workbench.results.ratings.figures import Ratings
from workbench.tasks.scored import Rows, Scored
from workbench.tasks.task import Task

MOST_CHANGED = 0.05
"""If more of a model's rated answers have changed, those that remain are no longer a fair sample."""
OFTEN_AT_ODDS = 0.1
_ANOTHER_MODEL = 0.05
"""The p-value below which a server's new replies are taken to come from another model."""


class _ScoredSet(Protocol):
    case_set: CaseSet

    def scored(self, name: str) -> Scored | None: ...


class LatestRun(Protocol):
    """What ratings need of an `Evaluation`, which in turn holds their results."""

    cases: Cases
    setup: Setup
    run: Run
    task: Task
    models: list[ModelEntry]
    model_entries: list[ModelEntry]

    @property
    def supplied(self) -> _ScoredSet: ...

    def withheld(self, measure: str | None, models: Sequence[str]) -> Message: ...


def answer_text(evaluation: LatestRun, model: str, row: int) -> str | None:
    """What raters are shown: without its confidence, whose habits could give a model away."""
    scored = evaluation.supplied.scored(model)
    if scored is None:
        return None
    if scored.reply is not None:
        return str(scored.reply[row] or "").strip() or None
    if not scored.answered[row]:
        return None
    if scored.answer is None or evaluation.task.numeric:
        return evaluation.task.cell(scored, row)
    return scored.names[scored.answer[row]]


def rated_text(evaluation: LatestRun, model: str, row: int) -> str | None:
    """As `answer_text`, but an empty reply is something to rate: silence may be the worst answer of all."""
    scored = evaluation.supplied.scored(model)
    if scored is None or (scored.lost is not None and scored.lost[row]):
        return None  # Its service failed, which says nothing about the model.
    return answer_text(evaluation, model, row) or ("" if scored.reply is not None else None)


@dataclass(frozen=True, eq=False)
class RatingTable:
    """One entry per rating of an answer that its model still gives. `other` is -1 unless side by side."""

    item: np.ndarray
    row: np.ndarray
    rater: np.ndarray
    model: np.ndarray
    other: np.ndarray
    number: np.ndarray
    code: np.ndarray
    random: np.ndarray


class PanelResults:
    """Rows and names are today's here, and the frozen ones in `ratings`."""

    def __init__(self, ratings: Ratings, evaluation: LatestRun, *, whole: bool = False) -> None:
        self.sealed = ratings.record.sealed and not whole
        """The organiser is blind, so these results hold no rating, and no figure by model can leak."""
        self._all = ratings
        if self.sealed:
            ratings = Ratings(PanelRecord(ratings.panel), ratings.cases, ratings.stratum)
        self.ratings, self.rubric, self._evaluation = ratings, ratings.rubric, evaluation
        self.changed, self.reworded = cache(self._changed), cache(self._reworded)
        self._given: dict[tuple[str, str], np.ndarray] = {}

    @cached_property
    def whole(self) -> "PanelResults":
        """With every rating, for views of items and raters, which give no figure by model."""
        return PanelResults(self._all, self._evaluation, whole=True) if self.sealed else self

    @cached_property
    def frozen_row(self) -> np.ndarray | None:
        return frozen_rows(self.ratings.cases, self._evaluation.cases)

    @cached_property
    def row_now(self) -> np.ndarray:
        """For each frozen case; -1 where it has gone."""
        rows = np.full(len(self.ratings.cases), -1)
        if self.frozen_row is not None:
            rows[self.frozen_row[self.frozen_row >= 0]] = np.flatnonzero(self.frozen_row >= 0)
        return rows

    def frozen(self, rows: Rows) -> np.ndarray:
        """Today's rows as frozen ones, less the cases that are new."""
        found = np.array([], int) if self.frozen_row is None else self.frozen_row[rows]
        return found[found >= 0]

    @cached_property
    def holds_every_case(self) -> bool:
        """Whether the study still has all the cases that the panel refers to."""
        panel = self.ratings.panel
        rows = {item.row for item in panel.items} | {check.row for check in panel.checks}
        for silent in (panel.unanswered, *(each.unanswered for each in panel.named_strata)):
            rows.update(*silent.values())
        return self.frozen_row is not None and all(self.row_now[row] >= 0 for row in rows)

    def on_todays_rows(self) -> Panel:
        """The panel as it would be on today's table. It needs `holds_every_case`."""
        assert self.frozen_row is not None
        panel, now = self.ratings.panel, self.row_now.tolist()

        def moved(rows: tuple[int, ...]) -> tuple[int, ...]:
            return tuple(now[row] for row in rows if now[row] >= 0)

        def by_model(silent: dict[str, tuple[int, ...]]) -> dict[str, tuple[int, ...]]:
            return {model: moved(rows) for model, rows in silent.items()}

        return panel.but(
            items=tuple(item.but(row=now[item.row]) for item in panel.items),
            checks=tuple(check.but(row=now[check.row]) for check in panel.checks),
            unanswered=by_model(panel.unanswered),
            undrawn=(*moved(panel.undrawn), *np.flatnonzero(self.frozen_row < 0).tolist()),
            named_strata=tuple(
                each.but(rows=moved(each.rows), unanswered=by_model(each.unanswered))
                for each in panel.named_strata
            ),
        )

    @cached_property
    def named(self) -> dict[str, "PanelResults"]:
        parts = self._all.named.items()
        return {name: PanelResults(each, self._evaluation, whole=not self.sealed) for name, each in parts}

    def withholds(self, measure: str) -> bool:
        """Whether it is a measure of a stratum that is too small for a report."""
        small = (each for each in self.ratings.named.values() if each.withheld())
        return any(measure == METRIC + each.name_for(key) for each in small for key in each.measures)

    def _answers(self, model: str) -> dict[int, str]:
        items = (item for item in self.ratings.items if item.drawn != "check" and self.row_now[item.row] >= 0)
        return {item.row: answer.text for item in items for answer in item.answers if model in answer.models}

    def _differing(self, model: str, now: str) -> set[int]:
        said = partial(answer_text, self._evaluation, now)
        return {
            row for row, text in self._answers(model).items() if (said(int(self.row_now[row])) or "") != text
        }

    @cached_property
    def names(self) -> dict[str, str]:
        """Each rated model's name today. One that was renamed is known by its answers."""
        today = [who.name for who in self._evaluation.model_entries]
        free, found = [who.name for who in self._evaluation.models if who.name not in self.ratings.models], {}
        for model in self.ratings.models:
            same = (name for name in free if self._answers(model) and not self._differing(model, name))
            found[model] = model if model in today else next(same, model)
            free = [name for name in free if name != found[model]]
        return found

    @property
    def models(self) -> tuple[str, ...]:
        return tuple(self.names.values())

    def frozen_name(self, model: str) -> str | None:
        return next((then for then, now in self.names.items() if now == model), None)

    def who(self, frozen: str) -> ModelEntry:
        known = self._evaluation.model_entries
        gone = ModelEntry(
            frozen, frozen, len(self._evaluation.models) + self.ratings.models.index(frozen), False
        )
        return next((who for who in known if who.name == self.names[frozen]), gone)

    def _changed(self, frozen: str) -> set[int]:
        """The frozen rows whose answer the model no longer gives."""
        present = any(who.name == self.names[frozen] for who in self._evaluation.model_entries)
        return self._differing(frozen, self.names[frozen]) if present else set()

    def asked_alike(self, frozen: str) -> bool:
        """Whether it is a model that every run asks afresh, at the same address and in the same way."""

        def way(setup: Setup | None, name: str) -> object:
            spec = next((each for each in setup.models if each.name == name), None) if setup else None
            if setup is None or spec is None or spec.saved or spec.fingerprint:
                return None
            return (
                spec.loader,
                spec.source,
                spec.settings,
                spec.prompt,
                setup.asking.request,
                setup.main_input,
            )

        now = way(self._evaluation.setup, self.names[frozen])
        return now is not None and now == way(self.ratings.panel.setup, frozen)

    def _reworded(self, frozen: str) -> bool:
        """A language model seldom repeats itself. The rated replies remain a sample of what it writes."""
        latest, rated = self._evaluation, self._answers(frozen)
        if not (latest.task.language and self.changed(frozen) and self.asked_alike(frozen)):
            return False
        rows = [int(self.row_now[row]) for row in rated]
        now = [answer_text(latest, self.names[frozen], row) or "" for row in rows]
        outcomes = latest.cases.frame.get(latest.setup.outcome)
        expected = [""] * len(rows) if outcomes is None else [label_text(outcomes.iat[row]) for row in rows]
        then = list(rated.values())
        alike = any(now) and not other_figures(then, now)
        return alike and compare_replies(then, now, expected) > _ANOTHER_MODEL

    def left_out(self, frozen: str) -> set[int]:
        """The frozen rows whose ratings no longer speak for the model."""
        return set() if self.reworded(frozen) else self.changed(frozen)

    def outdated(self, frozen: str) -> Message:
        """Why this model's ratings do not count toward today's results, if they do not."""
        drawn = list({item.row for item in self.ratings.items if item.is_real})
        gone = 0 if self._evaluation.run.sampled_from else int((self.row_now[drawn] < 0).sum())
        if self.frozen_row is None or gone > MOST_CHANGED * len(drawn):
            return messages.cases_changed()
        changed, rated = len(self.left_out(frozen)), len(self._answers(frozen))
        if changed > MOST_CHANGED * rated:
            return messages.answers_changed(changed, rated)
        return NO_MESSAGE

    @cached_property
    def groupings(self) -> dict[str, Labels]:
        """Over the frozen cases: today's groups, the panel's languages, and the groups that it drew by."""
        ratings, setup = self.ratings, self._evaluation.setup
        cases, known = Cases(ratings.cases.frame, setup), {column.name for column in setup.columns}
        names = (*setup.groups, ratings.panel.language_column)
        found = {n: cases.groups(n) for n in names if n and n in known and n in cases.frame.columns}
        if ratings.strata and ratings.panel.strata:
            found.setdefault(ratings.panel.strata.name, ratings.strata)
        return found

    def coverage(self, key: str, frozen: str) -> Coverage:
        """Over the frozen cases. Outdated ratings are taken as they stood."""
        changed = [] if self.outdated(frozen) else list(self.left_out(frozen))
        return self.ratings.coverage(key, frozen).without(changed, CHANGED)

    def values(self, key: str, model: str) -> np.ndarray:
        """For each of today's cases: NaN unless it was drawn at random, rated, and is not left out.

        Always the same array, on any thread, since a measure knows the model by it.
        """
        known = self._given.get((key, model))
        return self._given.setdefault((key, model), self._values(key, model)) if known is None else known

    def _values(self, key: str, model: str) -> np.ndarray:
        frozen = self.frozen_name(model)
        if frozen is None or self.frozen_row is None or self.outdated(frozen):
            return np.full(len(self._evaluation.cases), np.nan)
        values = self.ratings.values(key, frozen).copy()
        values[list(self.left_out(frozen))] = np.nan
        return np.append(values, np.nan)[self.frozen_row]

    def of_present_answers(self, key: str, model: str) -> np.ndarray:
        """Without the ratings of reworded replies, to hold against scores of the replies as they are now."""
        values, frozen = self.values(key, model).copy(), self.frozen_name(model)
        values[self.row_now[list(self.changed(frozen))] if frozen else []] = np.nan
        return values

    def values_on(self, key: str, case_set: CaseSet, model: str) -> np.ndarray | None:
        """Only answers to the cases as supplied are rated."""
        supplied = case_set.key == self._evaluation.supplied.case_set.key
        return self.values(key, model) if supplied and self.frozen_name(model) else None

    def table(self, key: str) -> RatingTable:
        long, models, found = self.ratings.long(key), self.ratings.models, []
        for place, rater, number, code in zip(long.item, long.rater, long.number, long.code, strict=True):
            item = self.ratings.items[place]
            row, other = self.row_now[item.row], item.answers[1].model if len(item.answers) == 2 else None
            for model in item.answers[0].models:
                if row >= 0 and not any(item.row in self.changed(each) for each in (model, other) if each):
                    places = models.index(model), models.index(other) if other else -1
                    found.append((place, row, rater, *places, number, code, item.drawn == "random"))
        columns = np.array(found, dtype=float).reshape(-1, 8).T
        kinds = (int, int, int, int, int, float, int, bool)
        return RatingTable(*(column.astype(kind) for column, kind in zip(columns, kinds, strict=True)))

    def against_score(self, question: RubricQuestion, frozen: str) -> tuple[Estimate, int, int] | None:
        """How often the automatic score and the raters differ; and how many only it, or only they, pass."""
        model, task = self.names[frozen], self._evaluation.task
        present = any(who.name == model for who in self._evaluation.model_entries)
        scored = self._evaluation.supplied.scored(model) if present else None
        wrong = None if scored is None else task.mistakes(scored)
        if scored is None or wrong is None or wrong.dtype != bool or self.frozen_row is None:
            return None
        leaning = (self.of_present_answers(question.key, model) - np.mean(question.bounds)) * question.better
        rows = np.flatnonzero(scored.known & np.isfinite(leaning) & (np.abs(leaning) > 1e-9))
        if not len(rows):
            return None
        passed, right = leaning[rows] > 0, ~wrong[rows]
        design = self.ratings.design(np.isfinite(self.ratings.values(question.key, frozen)))
        differ = proportions.share(passed != right, design.take(self.frozen_row[rows]))
        return differ, int((right & ~passed).sum()), int((passed & ~right).sum())

    def finds_score_too_kind(self, model: str) -> bool:
        """Whether raters, asked yes or no, often fail the answers that are scored right."""
        first = [each for each in self.rubric.measured if each.kind != "preference"][:1]
        if not (first and first[0].kind == "yes-no" and (frozen := self.frozen_name(model))):
            return False
        found = self.against_score(first[0], frozen)
        return bool(found and found[0].above(OFTEN_AT_ODDS) and found[1] > found[2])

    def waits(self, key: str) -> bool:
        """Whether an open question withholds the models' figures on that question."""
        return bool(self._evaluation.withheld(METRIC + key, self.models))
