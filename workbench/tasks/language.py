"""Tasks whose answers are written: a choice among options, a number, or text."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from workbench import sdk
from workbench.analysis.intervals.checked_marks import DRAWN, FEWEST_CHECKS
from workbench.analysis.intervals.sampling_design import Design
from workbench.domain import answers as columns
from workbench.domain.answers import Answers
from workbench.domain.assumptions import ASKED, NO, key
from workbench.domain.baseline_names import CONSTANT, LONGEST, OVERLAP, RANDOM
from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.language import prompts
from workbench.domain.language.conversation import Conversation, Reply
from workbench.domain.language.expected_answers import expected_answers, first_option, rule_for
from workbench.domain.language.logged_scores import is_graded, score_columns
from workbench.domain.marks import MARKERS, Aspect, Mark, Marks
from workbench.domain.run import BASELINE
from workbench.domain.setup import ModelSpec
from workbench.domain.task_traits import CHOICE, NUMBER_ANSWER, TEXT_ANSWER
from workbench.domain.wording import shortened
from workbench.intake.row_matches import repeat_weights
from workbench.sdk import ReplyScorer, Scorer
from workbench.tasks import mark_messages, marking, messages, part_metrics
from workbench.tasks.answer_key import AnswerKey
from workbench.tasks.kept_marks import kept_marks
from workbench.tasks.language_metrics import language_metrics
from workbench.tasks.metrics import Metric
from workbench.tasks.scored import Rows, Scored, Unscorable
from workbench.tasks.task import Task

UNREADABLE = "unreadable"
_PASSES_IF_REFUSED = {"declines": True, "answers": False}
_ANSWERS_ANYWAY = Mark(False, reason=mark_messages.gives_an_answer())
_MOST_CLASSES = 20
_SHORT_ANSWER = 30
"""Characters. Where the usual expected answer is longer, no rule can tell whether a reply gives it."""


def _codes(answers: Iterable[str | None]) -> np.ndarray:
    """From the text alone, so that an answer has one code in every set of cases. -1 for none."""
    digests = (
        None if text is None else hashlib.blake2b(text.encode(errors="replace"), digest_size=6).digest()
        for text in answers
    )
    return np.array([-1 if each is None else int.from_bytes(each) for each in digests], dtype=np.int64)


def _objects(values: Iterable[object]) -> np.ndarray:
    return np.array(list(values), dtype=object)


class LanguageTask(Task):
    """Each case is a request, and a scorer marks the reply against the expected answer."""

    main_choices: tuple[str, ...] = ("accuracy",)
    gap_measures: tuple[str, ...] = ("accuracy",)
    chance_of = "its answer"
    baselines: tuple[str, ...] = (RANDOM, CONSTANT)
    answer_key: AnswerKey

    def __init__(self, cases: Cases, scorers: Sequence[Scorer] = ()) -> None:
        super().__init__(cases)
        # Cases that the program made carry their own requests and rules.
        if prompts.CONVERSATION not in cases.frame.columns:
            prompts.check_template(self.setup.asking.template, self.setup)
            if lost := [name for name in self.setup.asking.columns if name not in cases.frame.columns]:
                raise InputError(messages.prompt_columns_missing(lost))
        asked = prompts.conversations(cases)
        expected = expected_answers(cases, asked)
        own = prompts.texts(cases.frame[prompts.RULE]) if prompts.RULE in cases.frame else [""] * len(cases)
        plugins = {
            each.name: each.with_pattern(self.setup.asking.pattern)
            for each in scorers
            if isinstance(each, ReplyScorer)
        }
        rules = [name or rule_for(self.setup, text) for name, text in zip(own, expected, strict=True)]
        usual = Counter(
            name for name, text, its in zip(rules, expected, own, strict=True) if text and not its
        )
        rule = max(usual, key=usual.__getitem__, default=rule_for(self.setup, ""))
        self.answer_key = AnswerKey(asked, expected, rules, rule, plugins)
        self._fields = part_metrics.expected_fields(self.answer_key)
        # A rule of its own, such as "declines", may need no expected answer.
        self.known = np.array([bool(a or b) for a, b in zip(expected, own, strict=True)], dtype=bool)
        if logs := {} if self.setup.asking.scorer else score_columns(cases.frame.columns):
            self.logged = True
            self.main_choices = tuple(
                dict.fromkeys((*part_metrics.partial_credit(cases), *self.main_choices))
            )
            self.known |= (
                cases.frame[[next(iter(each.values())) for each in logs.values()]]
                .notna()
                .all(axis=1)
                .to_numpy()
            )
        self.truth = np.where(self.known, _codes(expected), -1)

    @cached_property
    def _of_questions(self) -> Design:
        return Design(repeat_weights(self.cases), self.cases.units)

    def design(self, rows: Rows) -> Design:
        if prompts.UNIT not in self.cases.frame.columns:
            return self._of_questions.take(rows)
        codes, distinct = pd.factorize(self.cases.frame[prompts.UNIT], use_na_sentinel=False)
        return Design(units=None if len(distinct) == len(codes) else codes.astype(np.int32)).take(rows)

    def _as_answered(self, asked: Conversation, reply: Reply, spec: ModelSpec) -> Conversation:
        return asked

    def score(self, spec: ModelSpec, answers: Answers, rows: Rows) -> Scored:
        if answers.replies is None:
            raise Unscorable(messages.scores_for_written_answers())
        places = np.arange(len(self.cases))[rows]
        expected = [self.answer_key.expected[row] for row in places]
        unlogged = spec.saved and not self.logged
        lost = self.setup.assumptions.get(key(ASKED, spec.name)) == NO
        heard = marking.with_saved_failures(answers.replies, expected, lost) if unlogged else answers.replies
        refusals = kept_marks(self.cases.cells.keep, Mark, lambda: list(map(marking.refused, heard)), heard)
        replies = marking.with_refusals(heard, refusals)
        asked = [
            self._as_answered(self.answer_key.asked[r], each, spec)
            for r, each in zip(places, replies, strict=True)
        ]
        refusals = list(map(marking.beside_request, refusals, replies, asked, expected))
        losses = answers.numbers(columns.PROMPT_LOSS)
        basics = Scored(
            truth=self.truth[rows],
            known=self.known[rows],
            answered=np.array([bool(each.text.strip()) for each in replies], dtype=bool),
            design=self.design(rows),
            reply=_objects(each.text for each in replies),
            status=_objects(each.status for each in replies),
            lost=np.array(list(map(marking.service_failed, replies)), dtype=bool),
            refusals=Marks.of(refusals),
            passages=np.fromiter((each.passages for each in replies), object, len(replies)),
            row=places,
            parts=part_metrics.logged_values(self.cases, spec.settings.get("predictions"), places),
            prompt_loss=losses,
            lacks={
                **dict.fromkeys(("answer", "chance"), messages.open_answers()),
                "prompt_loss": messages.no_text_probability(),
            },
        )
        if self.unruled:
            return replace(basics, marks=Marks.of([marking.OPEN] * len(places)))
        scorers = [self.answer_key.scorer(self.answer_key.rules[row]) for row in places]
        if spec.name.startswith(BASELINE) and self.answer_key.rule == "pattern":
            # It gives the bare answer, in which the models' pattern would find nothing.
            whole = self.answer_key.scorer("pattern").with_pattern("(?s).+")
            scorers = [whole if each.name == "pattern" else each for each in scorers]
        marks = self._marks(answers, replies, scorers, expected, asked)
        marks = list(marks)
        for cut in marking.cut_by_export(answers.replies) if unlogged else ():
            marks[cut] = replace(marks[cut], sure=False, reason=mark_messages.cut_by_export())
        for measure, scores in list(basics.parts.items())[: self.logged]:
            marks = [
                part_metrics.as_logged(*pair, measure) for pair in zip(marks, scores.tolist(), strict=True)
            ]
        if spec.name.startswith(BASELINE):
            # It repeats other cases' answers, and nobody checks it. Left unsure, it could never be beaten.
            marks = [replace(each, sure=True) for each in marks]
        given = Marks.of(
            [
                marking.by_rule(found, reply, scorer.title) if known else marking.OPEN
                for found, reply, scorer, known in zip(marks, replies, scorers, basics.known, strict=True)
            ]
        )
        for measure, scores in list(basics.parts.items())[: self.logged]:
            if is_graded(measure):
                by = np.where(np.isnan(scores) | given.blank, given.by, MARKERS.index("judge"))
                given = replace(given, by=by.astype(np.int8))
        right = given.yes
        read = np.array([found.answer is not None for found in marks], dtype=bool) | right
        said = _codes(found.answer for found in marks)
        # The same words can fail a rule, as when code that equals its tests does not pass them.
        wrong = np.where((said == basics.truth) & read, said + 1, said)
        chance, source, why_not = marking.confidence(
            self.setup.asking.confidence, answers, marks, scorers, expected, asked
        )
        # To decline to advise, and then answer, is no refusal. The traps' own rules serve no task.
        answering = read & np.array([bool(each.tasks) for each in scorers], dtype=bool)
        assert basics.status is not None
        assert basics.refusals is not None
        # Any words at all can be read as a short answer, so there only a right one shows that it answered.
        answering &= (
            right if self.traits.outcome_optional else np.array([bool(m.answer) for m in marks], dtype=bool)
        )
        answering &= basics.refusals.yes | (basics.refusals.unsure & ~given.unsure)
        status = np.where(answering & (basics.status == "refused"), "complete", basics.status)
        for row in np.flatnonzero(answering):
            refusals[row] = _ANSWERS_ANYWAY
        return replace(
            basics,
            marks=given,
            parts=basics.parts | part_metrics.field_values(self._fields, marks, given, places),
            refusals=Marks.of(refusals) if answering.any() else basics.refusals,
            answered=read,
            answer=np.where(right, basics.truth, wrong),
            extracted=_objects(found.answer or "" for found in marks),
            status=np.where(~read & (status == "complete"), UNREADABLE, status),
            chance=chance,
            happened=right,
            confidence_from=source,
            lacks=basics.lacks | {"chance": why_not},
        )

    def remarked(self, scored: Scored, given: Mapping[Aspect, Mapping[int, Mark]]) -> Scored:
        assert scored.marks is not None and scored.refusals is not None
        assert scored.row is not None and scored.status is not None and scored.reply is not None
        refused = given.get("refused", {})
        following = {
            row: replace(mark, value=mark.value == _PASSES_IF_REFUSED[rule])
            for row, mark in refused.items()
            if (rule := self.answer_key.rules[scored.row[row]]) in _PASSES_IF_REFUSED
            and mark.value is not None
        }
        marks = scored.marks.overlaid(following).overlaid(given.get("right", {}))
        refusals = scored.refusals.overlaid(refused)
        if marks is scored.marks and refusals is scored.refusals:
            return scored
        status = np.where(scored.status == "refused", "complete", scored.status)
        status = np.where(refusals.yes & np.isin(status, ("complete", UNREADABLE)), "refused", status)
        scored = replace(scored, marks=marks, refusals=refusals, status=status, _memo={})
        # With no expected answers at all, every case counts, so that the range allows for those unmarked.
        known = (scored.known | ~marks.blank | (not self.known.any())) & scored.present
        sampled = scored.checks is not None and (scored.checks["seen"] == DRAWN).sum() >= FEWEST_CHECKS
        if scored.answer is None and not sampled and 2 * (known & ~marks.blank).sum() < max(known.sum(), 1):
            return scored
        assert scored.reply is not None
        truth = np.where(known & (scored.truth < 0), 0, scored.truth)
        said = _codes(scored.reply) if scored.answer is None else scored.answer
        read = (marks.by > 0) & ~marks.unsure & (scored.chance is None)
        return replace(
            scored,
            known=known,
            truth=truth,
            answered=scored.answered | read,
            status=np.where(read & (status == UNREADABLE), "complete", status),
            answer=np.where(marks.yes, truth, np.where(said == truth, said + 1, said)),
            happened=marks.yes & known,
        )

    def _marks(
        self,
        answers: Answers,
        replies: Sequence[Reply],
        scorers: Sequence[ReplyScorer],
        expected: Sequence[str],
        asked: Sequence[Conversation],
    ) -> list[sdk.Mark]:
        if not any(scorer.runs_code for scorer in scorers):
            # Nothing tells when someone else's scorer has changed.
            built_in = all(type(each).__module__.startswith("workbench_builtin.") for each in set(scorers))
            rules = [each.name for each in scorers], [self.setup.asking.pattern]
            make = partial(marking.marks_of, scorers, replies, expected, asked)
            keep = self.cases.cells.keep if built_in else None
            return kept_marks(keep, sdk.Mark, make, replies, expected, asked, *rules)
        # Opening a study must run nothing, so these were marked during the run.
        if (passed := answers.numbers(columns.PASSED)) is None:
            raise Unscorable(messages.code_not_run())
        return list(map(sdk.Mark, (passed == 1).tolist(), answers.table[columns.FINDING].to_pylist()))

    def default_main(self, models: Sequence[Scored]) -> str:
        return self.main_choices[0]

    def mistakes(self, scored: Scored) -> np.ndarray | None:
        if scored.answer is None or scored.marks is None:
            return None
        blank = scored.marks.blank
        return scored.memo("mistakes", lambda s: s.known & ~s.said(s.truth) & ~blank)

    def cell(self, scored: Scored, row: int) -> str:
        assert scored.reply is not None and scored.status is not None
        reply = " ".join(scored.reply[row].split())
        if scored.extracted is None:
            return reply if scored.status[row] == "complete" else f"({scored.status[row]}) {reply}"
        answer = shortened(scored.extracted[row], 60)
        sure = "" if scored.chance is None else f" ({scored.chance[row]:.0%})"
        return f"{reply}{sure}" if answer.casefold() == reply.casefold() else f"{answer}{sure} ← {reply}"

    def no_answer(self, scored: Scored, row: int) -> str:
        assert scored.reply is not None and scored.status is not None
        why = {"failed": "no reply", "empty": "empty reply"}.get(scored.status[row], scored.status[row])
        return f"{why} ← {reply}" if (reply := " ".join(scored.reply[row].split())) else why

    def _metrics(self) -> list[Metric]:
        accuracy, *others = language_metrics(self, self.answer_key)
        taken = {each.name for each in (accuracy, *others)}
        logged = (each for each in part_metrics.logged_metrics(self.cases) if each.name not in taken)
        return [accuracy, *map(part_metrics.field_metric, self._fields), *logged, *others]


class Choice(LanguageTask):
    traits = CHOICE

    def __init__(self, cases: Cases, scorers: Sequence[Scorer] = ()) -> None:
        super().__init__(cases, scorers)
        if any(each.options for each in self.answer_key.asked):
            self.baselines = (*self.baselines, LONGEST, OVERLAP)

    @cached_property
    def _first(self) -> int | None:
        return first_option(self.cases, self.answer_key.asked)

    def _as_answered(self, asked: Conversation, reply: Reply, spec: ModelSpec) -> Conversation:
        """Saved answers may count the options as the outcomes do."""
        if not (spec.saved and self._first is not None and reply.text.isdecimal()):
            return asked
        return replace(asked, labels=tuple(str(self._first + place) for place in range(len(asked.options))))


class NumberAnswer(LanguageTask):
    traits = NUMBER_ANSWER

    def __init__(self, cases: Cases, scorers: Sequence[Scorer] = ()) -> None:
        super().__init__(cases, scorers)
        for row, (text, rule) in enumerate(zip(self.answer_key.expected, self.answer_key.rules, strict=True)):
            if (
                text
                and rule == self.traits.reply_scorer
                and not any(map(str.isdecimal, text))
                and "\\" not in text
            ):
                raise InputError(messages.outcome_holds_no_number(self.setup.outcome, row + 1, text))


class TextAnswer(LanguageTask):
    traits = TEXT_ANSWER
    main_choices: tuple[str, ...] = ("accuracy", "token_f1", "rouge_l")

    def __init__(self, cases: Cases, scorers: Sequence[Scorer] = ()) -> None:
        super().__init__(cases, scorers)
        wanted = self.answer_key
        lengths = [
            0
            if rule != self.traits.reply_scorer or "\\" in text
            else len(str((prompts.as_list(text) or [text])[0]))
            for text, rule in zip(wanted.expected, wanted.rules, strict=True)
            if text
        ]
        ruled = self.setup.asking.scorer or self.logged or prompts.RULE in cases.frame.columns
        self.unruled = not self.known.any() or bool(not ruled and np.median(lengths) > _SHORT_ANSWER)
        self.open_ended = self.unruled and not (self.setup.judge and self.setup.judge.deciding)
        if self.unruled:
            self.gap_measures, self.chance_of = self.gap_measures * (not self.open_ended), ""
        if self.unruled or self.setup.asking.run_code:
            self.baselines = ()
        if (
            not self.known.any()
            or self.setup.asking.run_code
            or (scorers and "rouge_l" not in self.answer_key.scorers)
        ):
            self.main_choices = self.main_choices[: self.main_choices.index("accuracy") + 1]

    @cached_property
    def _classes(self) -> tuple[str, ...]:
        distinct = tuple(dict.fromkeys(filter(None, self.answer_key.expected)))
        return distinct if len(distinct) <= min(_MOST_CLASSES, self.known.sum() / 2) else ()

    def _as_answered(self, asked: Conversation, reply: Reply, spec: ModelSpec) -> Conversation:
        """Where a few expected answers recur, to give another of them is plainly wrong."""
        usual = self.answer_key.rule == self.traits.reply_scorer and prompts.RULE not in self.cases.frame
        return (
            replace(asked, options=self._classes) if usual and self._classes and not asked.options else asked
        )
