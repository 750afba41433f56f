"""The finders of open questions. A finder may yield a question that has its answer: it is then not open."""

from collections.abc import Callable, Iterable

from workbench.domain.cases import Cases
from workbench.domain.open_question import OpenQuestion
from workbench.results.evaluation import Evaluation
from workbench.results.questions import groups, model_answers, model_inputs

ABOUT_CASES: tuple[Callable[[Cases], Iterable[OpenQuestion]], ...] = (groups.blank_groups,)
"""These need no run, and must cope with a study that is not yet set up."""

ABOUT_RESULTS: tuple[Callable[[Evaluation], Iterable[OpenQuestion]], ...] = (
    model_inputs.about_inputs,
    model_answers.about_answers,
    groups.favourable_decision,
)
"""These are given the evaluation with nothing withheld."""


def about_cases(cases: Cases) -> tuple[OpenQuestion, ...]:
    return tuple(question for finder in ABOUT_CASES for question in finder(cases))


def find_questions(evaluation: Evaluation) -> tuple[OpenQuestion, ...]:
    later = (question for finder in ABOUT_RESULTS for question in finder(evaluation))
    return *about_cases(evaluation.cases), *later
