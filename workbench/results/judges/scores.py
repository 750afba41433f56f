"""A judge's scores of the latest run's answers.

A model's scores are stored under a hash of what it read, so one is never shown beside another answer.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations

import numpy as np
import pandas as pd

from workbench.domain.cached import cached_property
from workbench.domain.cases import as_floats
from workbench.domain.labels import label_key, label_text
from workbench.domain.number_format import Unit
from workbench.domain.rating.judges import ASKED, FAILED, METRIC, SCORE, Judge, JudgeInput, Judges
from workbench.domain.rating.rubric import RubricQuestion
from workbench.domain.run import CaseSet
from workbench.results.evaluation import Evaluation
from workbench.results.judges import messages
from workbench.results.ratings.coverage import UNJUDGED, Coverage
from workbench.results.ratings.external_scores import ExternalScore
from workbench.results.ratings.panel_results import PanelResults, answer_text
from workbench.tasks.glossary import Term


def column_scores(values: pd.Series, question: RubricQuestion | None) -> np.ndarray:
    """Numbers as they are; with a question, its options' names too. Anything else is NaN."""
    if question is None or question.kind == "preference":
        return as_floats(values)
    known = {
        label_key(word): question.number(each.value)
        for each in question.options
        for word in (each.title, each.value)
    }
    codes, distinct = pd.factorize(values)
    named = np.array([*(known.get(label_key(value), np.nan) for value in distinct), np.nan])[codes]
    return np.where(np.isnan(named), as_floats(values), named)


class JudgeResults:
    """Rows and models are today's."""

    def __init__(self, judge: Judge, evaluation: Evaluation, panel: PanelResults | None) -> None:
        judge = judge.following(evaluation.setup.models)
        self.judge, self.evaluation = judge, evaluation
        names = [who.name for who in evaluation.models]
        self.models = [name for name in names if judge.kind != "columns" or name in judge.columns]
        self.panel = panel if panel and self._fits(panel) else None
        """None unless its raters answer the judge's question."""
        self.scores, self._saved = cache(self._scores), cache(self._column)
        self._fields, self.answer = cache(self._case), cache(self._answer)

    def _fits(self, panel: PanelResults) -> bool:
        own = self.judge.question
        theirs = own and panel.rubric.question(own.key)
        if not (own and theirs and panel.ratings.panel.started):
            return False
        return (own.kind, own.values, own.wording) == (theirs.kind, theirs.values, theirs.wording)

    @property
    def unit(self) -> Unit:
        question = self.judge.question
        return "share" if question and self.judge.on_scale and question.kind != "scale" else "amount"

    @property
    def bounds(self) -> tuple[float, float]:
        question = self.judge.question
        return question.bounds if question and self.judge.on_scale else (-np.inf, np.inf)

    @cached_property
    def drawn(self) -> np.ndarray:
        """The rows of the judge's random sample, in the order in which it scores them."""
        size, counted = len(self.evaluation.cases), self.evaluation.cases.counted
        if self.judge.kind == "columns":
            rows = np.arange(size)
        else:
            rows = np.random.default_rng([self.evaluation.setup.seed, 11]).permutation(size)[
                : self.judge.cases
            ]
        return rows if counted is None else rows[counted[rows]]

    @cached_property
    def sent(self) -> np.ndarray:
        """The rows that were drawn at random for people to rate."""
        if self.panel is None:
            return np.array([], int)
        rows = self.panel.row_now[[item.row for item in self.panel.ratings.items if item.drawn == "random"]]
        return np.unique(rows[rows >= 0])

    @cached_property
    def rows(self) -> np.ndarray:
        return pd.unique(np.concatenate([self.sent, self.drawn]))

    @cached_property
    def _stored(self) -> dict[str, tuple[float, bool]]:
        if not self.judge.stored:
            return {}
        table = self.evaluation.read(self.judge.key)
        scores = zip(table[SCORE].to_numpy().tolist(), table[FAILED].to_pylist(), strict=True)
        return dict(zip(table[ASKED].to_pylist(), scores, strict=True))

    def _case(self, row: int) -> tuple[tuple[str, str], ...]:
        frame = self.evaluation.cases.frame
        cells = ((name, frame[name].iat[row]) for name in self.judge.shown if name in frame.columns)
        return tuple((name, "" if pd.isna(value) else label_text(value)) for name, value in cells)

    def _answer(self, model: str, row: int) -> str | None:
        return answer_text(self.evaluation, model, row)

    def _asked(self, row: int, *models: str) -> JudgeInput | None:
        answers = tuple(text for model in models if (text := self.answer(model, row)))
        return JudgeInput(self._fields(row), answers) if len(answers) == len(models) else None

    @property
    def _compares(self) -> bool:
        return self.judge.side_by_side and self.judge.kind == "language"

    def requests(self) -> Iterator[JudgeInput]:
        """People's cases come first, so that stopping early still leaves an audit and a random sample."""
        groups = list(combinations(self.models, 2 if self._compares else 1))
        for row in self.rows.tolist() if self.judge.kind != "columns" else ():
            for models in groups:
                if (asked := self._asked(row, *models)) and len(set(asked.answers)) == len(models):
                    yield from dict.fromkeys((asked, asked._replace(answers=asked.answers[::-1])))

    @cached_property
    def progress(self) -> tuple[list[JudgeInput], int, int]:
        """What is still to ask, failures included; how many replies gave a score; and how many gave none."""
        found = {asked: self._stored.get(asked.digest) for asked in self.requests()}
        scored = sum(bool(each and np.isfinite(each[0])) for each in found.values())
        waiting = [asked for asked, each in found.items() if each is None or each[1]]
        return waiting, scored, sum(each is not None for each in found.values()) - scored

    def _column(self, model: str) -> np.ndarray:
        frame, name = self.evaluation.cases.frame, self.judge.columns[model]
        if name not in frame.columns:
            return np.full(len(frame), np.nan)
        values = column_scores(frame[name], self.judge.question if self.judge.same_scale else None)
        low, high = (-np.inf, np.inf) if self.judge.side_by_side else self.bounds
        return np.where((values >= low) & (values <= high), values, np.nan)

    def raw(self, row: int, *models: str) -> float | None:
        """One score as the judge gave it: NaN if it failed to, and None if it has not been asked."""
        if not set(models) <= set(self.models) or (asked := self._asked(row, *models)) is None:
            return None
        if self.judge.kind == "columns":
            return float(self._saved(models[0])[row])
        found = self._stored.get(asked.digest)
        return found and found[0]

    def preference(self, row: int, model: str, rival: str) -> float | None:
        """1 where it prefers the first. A language model's two orders are averaged."""
        if self._compares and (text := self.answer(model, row)) and text == self.answer(rival, row):
            return 0.5
        sides = ((model, rival), (rival, model)) if self._compares else ((model,), (rival,))
        one, other = (self.raw(row, *side) for side in sides)
        if one is None or other is None:
            return None
        turn = -1 if self.judge.reversed else 1
        return float(1 + (one - other if self._compares else turn * np.sign(one - other))) / 2

    def _scores(self, model: str) -> tuple[np.ndarray, np.ndarray]:
        """For every case: the model's score or share of wins, and whether the judge was asked."""
        size, scored = len(self.evaluation.cases), self.evaluation.supplied.scored(model)
        values, asked = np.full(size, np.nan), np.zeros(size, bool)
        if model not in self.models or scored is None:
            return values, asked
        if self.judge.kind == "columns" and not self.judge.side_by_side:
            replies = getattr(scored, "reply", None)
            asked = scored.answered if replies is None else np.array([bool(r and r.strip()) for r in replies])
            asked = asked & scored.present
            return np.where(asked, self._saved(model), np.nan), asked
        rivals = [name for name in self.models if name != model]
        for row in self.rows.tolist():
            if self.judge.side_by_side:
                given = [self.preference(row, model, rival) for rival in rivals]
            else:
                given = [self.raw(row, model)]
            if found := [each for each in given if each is not None]:
                usable = [each for each in found if not np.isnan(each)]
                asked[row], values[row] = True, sum(usable) / len(usable) if usable else np.nan
        return values, asked

    def values(self, model: str) -> np.ndarray:
        """Only in its own random sample, since people's cases may have been drawn by group."""
        found = np.full(len(self.evaluation.cases), np.nan)
        found[self.drawn] = self.scores(model)[0][self.drawn]
        return found

    def extra(self) -> JudgeScore:
        judge, supplied = self.judge, self.evaluation.supplied.case_set.key

        def values(case_set: CaseSet, model: str) -> np.ndarray | None:
            return self.values(model) if case_set.key == supplied and model in self.models else None

        what = "win rate" if judge.side_by_side else "mean score" if self.unit == "amount" else "share"
        title = f"{judge.question.title if judge.question else 'Score'} by the judge {judge.name}"
        about = "Given by an automatic judge, which is a model. It may differ from what people would say."
        return JudgeScore(
            name=METRIC + judge.name,
            words=Term(title, f"{what}, model-rated", about, "judged cases"),
            values=values,
            absent=messages.not_judged(),
            unit=self.unit,
            better=judge.better,
            bounds=self.bounds,
            judged=self,
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class JudgeScore(ExternalScore):
    judged: JudgeResults = field(repr=False)

    def coverage(self, model: str) -> tuple[Coverage, np.ndarray] | None:
        """Of the judge's own sample, with each of today's cases as a row of it."""
        counted = np.isfinite(self.judged.values(model))
        rows = np.arange(len(counted))
        lacking = np.isin(rows, self.judged.drawn) & ~counted
        return Coverage(counted, {UNJUDGED: lacking}), rows


def judge_measures(judges: Judges, evaluation: Evaluation, panel: PanelResults | None) -> list[ExternalScore]:
    """Each judge's scores as a measure."""
    return [JudgeResults(judge, evaluation, panel).extra() for judge in judges.judges]


def judges_of(evaluation: Evaluation) -> list[JudgeResults]:
    """The results of each automatic judge in the study."""
    return [extra.judged for extra in evaluation.extras if isinstance(extra, JudgeScore)]
