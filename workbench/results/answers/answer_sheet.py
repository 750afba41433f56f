"""Every model's answers to one set of cases, side by side, with their marks."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from workbench.analysis.intervals.checked_marks import DRAWN
from workbench.domain.answer_review import AnswerId
from workbench.domain.answers import Answers
from workbench.domain.cached import cached_property
from workbench.domain.frames import assigned
from workbench.domain.language import prompts
from workbench.domain.language.conversation import Conversation
from workbench.domain.marks import ASPECTS, MARKERS, Aspect, Mark, Marks
from workbench.domain.message import Message, in_full
from workbench.domain.run import AS_ASKED, changes_key
from workbench.results.answers.messages import not_marked
from workbench.results.evaluation import Evaluation, ScoredSet
from workbench.results.marks import person_marks
from workbench.results.marks.judge_marks import pass_rule, without_documents
from workbench.results.marks.person_marks import JUDGE, PERSON
from workbench.results.set_scoring import NoResult
from workbench.tasks.scored import Scored

COLUMNS = ("case", "model", "scenario", "reply", "mark", "refused", "marked_by", "reason")
"""Of the exported table. Scripts rely on these; further ones follow."""


@dataclass(frozen=True)
class Answer:
    """One model's reply to one case."""

    reply: str
    status: str
    passages: tuple[str, ...]
    marks: dict[Aspect, Mark]
    overruled: Mark | None
    """The judge's or the rule's mark, where a person's lies over it."""
    id: AnswerId | None
    """None where a person cannot mark it."""


@dataclass(frozen=True)
class Tally:
    """Who marked one model's answers."""

    by: dict[str, int]
    """The settled marks, by marker."""
    unsure: int
    overruled: int
    checked: int
    """At random."""
    compared: int
    """Those checked that had a mark to agree with."""
    agreed: int


def _with_marks(scored_set: ScoredSet, name: str, scored: Scored) -> Scored:
    """A class is an answer too, which the outcome marks."""
    if scored.marks is not None:
        return scored
    entry = scored_set.evaluation.run.entry(name, scored_set.case_set)
    replies = Answers(scored_set.evaluation.read(entry.answers)).replies if entry else None
    task, size = scored_set.evaluation.task, len(scored.known)
    said = [each.text for each in replies] if replies else [task.cell(scored, row) for row in range(size)]
    nobody, nothing, unknown = np.zeros(size, np.int8), np.full(size, "", object), ~scored.known
    marks = Marks(scored.said(scored.truth) & scored.known, unknown, unknown, nobody, nothing)
    return replace(scored, marks=marks, reply=np.array(said, dtype=object), _memo={})


class AnswerSheet:
    """Rows are those of the set. Nothing is worked out for a case until it is asked for."""

    def __init__(self, scored_set: ScoredSet) -> None:
        self.scored_set, self.task, self.size = scored_set, scored_set.evaluation.task, scored_set.size
        found = {who: scored_set.scored(who.name) for who in scored_set.evaluation.models}
        shown = {
            who: each
            for who, each in found.items()
            if each and (each.marks is not None or (each.answer is not None and not self.task.numeric))
        }
        self.models = list(shown)
        self.scored = [_with_marks(scored_set, who.name, each) for who, each in shown.items()]
        self.marks = [each.marks for each in self.scored if each.marks is not None]
        self.places = np.arange(len(self.task.cases))[scored_set.rows]
        """Each row among the task's cases."""

    @property
    def why_empty(self) -> Message:
        found = (self.scored_set.result(who.name) for who in self.scored_set.evaluation.models)
        return next((each.reason for each in found if isinstance(each, NoResult)), not_marked())

    @cached_property
    def _as_asked(self) -> dict[str, np.ndarray]:
        """The columns that a scenario's steps changed, where the run kept them."""
        if not self.scored_set.changed.any():
            return {}
        table = self.scored_set.evaluation.read(changes_key(self.scored_set.case_set))
        kept = (name for name in table.column_names if name.startswith(AS_ASKED))
        return {name.removeprefix(AS_ASKED): table[name].to_numpy() for name in kept}

    def shown_as_supplied(self, row: int) -> bool:
        """Whether a scenario changed the case in a way that was not kept."""
        return bool(self.scored_set.changed[row]) and not self._as_asked

    def asked(self, row: int) -> Conversation:
        if self._as_asked and self.scored_set.changed[row]:
            cells = {name: [values[row]] for name, values in self._as_asked.items()}
            frame = assigned(self.task.cases.frame.iloc[[self.places[row]]], cells)
            return prompts.conversations(self.task.cases, frame)[0]
        if key := self.task.answer_key:
            return key.asked[self.places[row]]
        cases = self.task.cases
        return prompts.conversations(cases, cases.frame.iloc[[self.places[row]]])[0]

    def question(self, row: int) -> str:
        return self.asked(row).prompt or f"Case {self.places[row] + 1:,}"

    def expected(self, row: int) -> tuple[str, str]:
        """What to call it, and the expected answer or the rule for passing."""
        place, task = self.places[row], self.task
        if passes := pass_rule(task, place):
            return "Passes if", passes
        if task.answer_key:
            return "Expected", task.answer_key.expected[place]
        return "Expected", prompts.texts(task.cases.frame[task.setup.outcome].iloc[[place]])[0]

    def answer(self, model: int, row: int) -> Answer:
        scored, marks = self.scored[model], self.marks[model]
        assert scored.reply is not None
        found = {aspect: each[row] for aspect in ASPECTS if (each := scored.marks_of(aspect)) is not None}
        status = "complete" if scored.status is None else scored.status[row]
        markable = self.task.answer_key is not None and status != "failed"
        return Answer(
            scored.reply[row],
            status,
            () if scored.passages is None else scored.passages[row],
            found,
            person_marks.before_people(marks)[row] if marks.by[row] == PERSON else None,
            person_marks.answer_id(self.task, scored, row) if markable else None,
        )

    def _any(self, test: Callable[[Marks], np.ndarray], *aspects: Aspect) -> np.ndarray:
        found = (scored.marks_of(aspect) for scored in self.scored for aspect in aspects or ("right",))
        masks = [test(each) for each in found if each is not None]
        return np.logical_or.reduce([np.zeros(self.size, dtype=bool), *masks])

    @cached_property
    def filters(self) -> dict[str, np.ndarray]:
        """Which cases each takes in, by its title."""
        wrong = self._any(lambda marks: ~marks.yes & ~marks.unsure)
        found = {
            "All": np.ones(self.size, dtype=bool),
            "Any wrong": wrong,
            "Models differ": wrong & self._any(lambda marks: marks.yes & ~marks.unsure),
            "Unsure": self._any(lambda marks: marks.unsure),
            "Refused": self._any(lambda marks: marks.yes & ~marks.unsure, "refused"),
            "Perhaps refused": self._any(lambda marks: marks.unsure, "refused"),
            "Strays from the document": self._any(lambda marks: ~marks.yes & ~marks.unsure, "grounded"),
            "Fails your question": self._any(lambda marks: ~marks.yes & ~marks.unsure, "own"),
            "Marked by the judge": self._any(lambda marks: marks.by == JUDGE),
            "Marked by you": self._any(lambda marks: marks.by == PERSON, *ASPECTS),
            "Quoted": np.isin(np.arange(self.size), [row for _, row in self.quoted()]),
        }
        for who, marks in zip(self.models, self.marks, strict=True) if len(self.models) > 1 else ():
            found[f"Wrong by {who.title}"] = ~marks.yes & ~marks.unsure
        return found

    def quoted(self) -> list[tuple[int, int]]:
        """The model and the row of each answer that the report is to print."""
        reviews = [each for each in self.scored_set.evaluation.setup.review.answers if each.quoted]
        found = (person_marks.reviews_by_row(reviews, self.task, scored) for scored in self.scored)
        return [(model, row) for model, rows in enumerate(found) for row in rows]

    @cached_property
    def _texts(self) -> list[list[str]]:
        key, cases = self.task.answer_key, self.task.cases
        asked = key.asked if key else prompts.conversations(cases)
        columns: list[Iterable[str]] = [self.names, [asked[place].prompt for place in self.places]]
        columns += self._as_asked.values()
        columns += [[key.expected[place] for place in self.places]] if key else []
        columns += [each.reply for each in self.scored if each.reply is not None]
        return [[text.casefold() for text in column] for column in columns]

    def matching(self, words: str) -> np.ndarray:
        """The cases whose name, question, expected answer or replies hold those words."""
        words = words.casefold()
        return np.logical_or.reduce([[words in text for text in column] for column in self._texts])

    @cached_property
    def names(self) -> list[str]:
        """Each case's id, or else its number."""
        frame, column = self.task.cases.frame, self.task.setup.only("id")
        if column and column in frame.columns:
            return prompts.texts(frame[column].iloc[self.places])
        return [str(place + 1) for place in self.places.tolist()]

    @cached_property
    def to_check(self) -> np.ndarray:
        """The cases with an answer that no person has marked, in the order of the draw."""
        if not (self.scored and self.task.answer_key):
            return np.array([], dtype=int)
        pairs = zip(self.scored, self.marks, strict=True)
        waiting = np.logical_or.reduce([person_marks.markable(s) & (m.by != PERSON) for s, m in pairs])
        order = person_marks.random_order(self.task, self.scored[0])
        return order[waiting[order]]

    def tally(self, model: int) -> Tally:
        scored, marks = self.scored[model], self.marks[model]
        machine, settled = person_marks.before_people(marks), scored.present & ~marks.unsure
        drawn = np.zeros(self.size, dtype=bool) if scored.checks is None else scored.checks["seen"] == DRAWN
        differs = ~machine.unsure & (marks.yes != machine.yes)
        return Tally(
            {name: int((settled & (marks.by == place)).sum()) for place, name in enumerate(MARKERS)},
            int((scored.present & marks.unsure).sum()),
            int(differs.sum()),
            int(drawn.sum()),
            int((drawn & ~machine.unsure).sum()),
            int((drawn & ~machine.unsure & ~differs).sum()),
        )

    def tables(self, scenario: str, strength: float) -> Iterator[pd.DataFrame]:
        """For export: one for each model."""
        questions = [without_documents(self.asked(row)) for row in range(self.size)]
        expected = [self.expected(row)[1] for row in range(self.size)]
        for who, scored, marks in zip(self.models, self.scored, self.marks, strict=True):
            refused = "no" if scored.refusals is None else scored.refusals.words("refused")
            by, reasons = np.array(MARKERS, dtype=object)[marks.by], list(map(in_full, marks.reason))
            values = self.names, who.name, scenario, scored.reply, marks.words(), refused, by, reasons
            more: dict[str, object] = {
                aspect: each.words(aspect) for aspect, each in scored.other_marks.items()
            }
            more |= {"strength": strength, "question": questions, "expected": expected}
            yield pd.DataFrame(dict(zip(COLUMNS, values, strict=True)) | more)


def answer_sheet(scored_set: ScoredSet) -> AnswerSheet:
    """Kept for the cases as supplied, which several pages read."""
    evaluation = scored_set.evaluation
    if scored_set is evaluation.supplied:
        return evaluation.memo("answer sheet", lambda: AnswerSheet(scored_set))
    return AnswerSheet(scored_set)


def answer_sheets(evaluation: Evaluation) -> Iterator[AnswerSheet]:
    """One for each set of cases that differs from those before it."""
    seen = set()
    for case_set in evaluation.run.sets:
        if not case_set.failure and case_set.key not in seen:
            seen.add(case_set.key)
            yield answer_sheet(evaluation.scored_set(case_set))


def answers_table(evaluation: Evaluation, check: Callable[[], None] = lambda: None) -> pd.DataFrame:
    """A row for each model, scenario and case, with the cases in the order of their file."""
    parts: list[pd.DataFrame] = []
    for sheet in answer_sheets(evaluation):
        check()
        case_set = sheet.scored_set.case_set
        parts += sheet.tables(case_set.scenario, case_set.strength) if sheet.models else ()
    if not parts:
        return pd.DataFrame(columns=COLUMNS)
    places = {who.name: place for place, who in enumerate(evaluation.models)}
    return pd.concat(sorted(parts, key=lambda part: places[part["model"].iat[0]]), ignore_index=True)
