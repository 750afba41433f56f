"""Refusing an answer that was typed for a question which this study could never ask."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

from workbench.baselines import last_values
from workbench.domain.assumptions import key
from workbench.domain.errors import InputError
from workbench.domain.open_question import OpenQuestion
from workbench.domain.row_matches import COPIES, NEW_UNITS, TRAINED_ON
from workbench.domain.setup import Setup
from workbench.results.marks import judges_word
from workbench.workspace.cases import messages
from workbench.workspace.cases.edit_assumptions import questions_of
from workbench.workspace.study import Study

# An answer may be given ahead of its question, as for next month's file, so these need not be asked now.
_OF_A_COLUMN = (
    *("blank", "blank-group", "in-label", "known", "ordered", "percent", "stacked", "tags", "translations"),
    *("alike", "final", "follow-up", "horizon", "input", "one-scale", "spells", "under-one"),
    *("at-risk", "ceiling", "checked", "share"),
    *("bands", "every-row", "fewer-groups", "real", "reliable", "unit", "units", "weight"),
)
_OF_A_MODEL = (
    *("absent", "columns", "confidence", "cut-off", "direction", "logits", "offset", "percent", "version"),
    *("neighbours", "throughout", "untouched"),
    *("aligned", "asked", "every-row", "labels", "units", "unseen", "white", "whole"),
)
_WITH_A_VALUE = ("missing", "cut-off", "label", "values")
_OF_THE_STUDY = (COPIES, NEW_UNITS, TRAINED_ON, last_values.KNOWN)
_TOPICS = {*_OF_A_COLUMN, *_OF_A_MODEL, *_WITH_A_VALUE, *_OF_THE_STUDY, judges_word.TOPIC}


def _possible(setup: Setup, typed: str) -> Iterator[str]:
    """Where a key holds a value, such as a code or a label, that is taken from the one typed."""
    columns, models = [each.name for each in setup.columns], [each.name for each in setup.models]
    rest = typed.partition(":")[2]
    value = rest.rpartition(":")[2]
    yield from (*_OF_THE_STUDY, key("missing", value))
    yield from [key(judges_word.TOPIC, judge)] if (judge := judges_word.judge_of(setup)) else ()
    yield from (key(topic, name) for topic in _OF_A_COLUMN for name in columns)
    yield from (key("missing", name, value) for name in (*columns, *models))
    for model in models:
        yield from (key(topic, model) for topic in _OF_A_MODEL)
        yield from (key("cut-off", model, value), key("label", rest.removesuffix(f":{model}"), model))
        yield from (key("values", name, model) for name in columns)


def check_assumed(
    setup: Setup, given: Mapping[str, str], asked: Sequence[OpenQuestion] | None = None
) -> None:
    """`asked` is None before the run, when a key that is like none listed here may yet be asked about."""
    questions = {each.key: each for each in asked or ()}
    for typed, answer in given.items():
        if question := questions.get(typed):
            # An order of columns may have been confirmed for another file. It is then just asked again.
            offered = () if typed.startswith("columns:") else [each.value for each in question.choices]
            if offered and answer not in offered:
                raise InputError(messages.no_such_answer(answer, question.in_full))
        elif typed not in (possible := {*questions, *_possible(setup, typed)}):
            topic = typed.partition(":")[0].strip().lower()
            if asked is not None or get_close_matches(topic, _TOPICS, cutoff=0.8):
                near = get_close_matches(typed, possible, cutoff=0.7) or list(questions)
                raise InputError(messages.no_such_question(typed, near))


def check_after_run(study: Study, given: Mapping[str, str]) -> None:
    """The study does not keep an answer that is refused."""
    asked = questions_of(study, study.setup) if given else ()
    for typed, answer in given.items():
        try:
            check_assumed(study.setup, {typed: answer}, asked)
        except InputError:
            study.change(study.setup.assuming(typed, None))
            raise
