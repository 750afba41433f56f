"""A judge that nobody has checked decides no criterion and no ranking, unless the user accepts its word."""

from dataclasses import replace

import numpy as np

from workbench.domain.assumptions import NO, YES, key
from workbench.domain.language.logged_scores import is_graded, score_columns
from workbench.domain.marks import Marks
from workbench.domain.open_question import ONLY_VERDICTS, Choice, OpenQuestion
from workbench.domain.setup import Setup
from workbench.results.marks import mark_messages as messages
from workbench.results.marks.person_marks import JUDGE
from workbench.tasks.marked_metrics import MarkedShare
from workbench.tasks.metrics import Metric
from workbench.tasks.scored import ALL, Scored

TOPIC, _LOG = "judge", "log"


def judge_of(setup: Setup) -> str:
    """The name of the study's judge, or "log" for the model that graded a log. Empty if there is neither."""
    logs = score_columns(each.name for each in setup.columns)
    graded = any(is_graded(measure) for measures in logs.values() for measure in measures)
    return "+".join([*([setup.judge.spec.name] if setup.judge else ()), *[_LOG] * graded])


def question(judge: str) -> OpenQuestion:
    """Its key names the judge, so that another does not inherit the answer."""
    return OpenQuestion(
        key(TOPIC, judge),
        messages.accept_grader() if judge == _LOG else messages.accept_judge(judge),
        (
            Choice(NO, "Check its marks first", messages.criteria_wait_for_checks()),
            Choice(YES, "Accept its word", messages.report_tells_of_acceptance()),
        ),
        ONLY_VERDICTS,
        messages.met_only_if_judge_is_right(),
    )


def answer(setup: Setup) -> str | None:
    """Whether the user accepts the judge's word, where they have said."""
    chosen = question(judge_of(setup)).chosen(setup)
    return chosen.value if chosen else None


def _by_judge(marks: Marks) -> np.ndarray:
    return np.asarray((marks.by == JUDGE) & ~marks.unsure)


def corrected_by_checks(scored: Scored, metric: Metric | None) -> bool:
    """Whether people's random checks bear on this measure at all."""
    return isinstance(metric, MarkedShare) and metric.marks(scored) is scored.marks


def unchecked(scored: Scored | None, metric: Metric | None) -> bool:
    """Whether the measure may rest on a mark of the judge's that no random check allows for."""
    if scored and metric and metric.name in scored.parts and is_graded(metric.name):
        return True
    if scored is None or not (
        marks := metric.marks(scored) if isinstance(metric, MarkedShare) else scored.marks
    ):
        return False
    checks = metric.checks(scored, ALL) if isinstance(metric, MarkedShare) else None
    return bool((_by_judge(marks) & (True if checks is None else checks["doubt"] == 0)).any())


def doubted(scored: Scored) -> Scored:
    """With each of the judge's marks as a mere guess, so that ranges cover every way they could fall."""

    def guessed(marks: Marks) -> Marks:
        return replace(marks, unsure=marks.unsure | _by_judge(marks))

    if scored.marks is None or scored.refusals is None:
        return scored
    return replace(
        scored,
        marks=guessed(scored.marks),
        refusals=guessed(scored.refusals),
        other_marks={aspect: guessed(each) for aspect, each in scored.other_marks.items()},
        parts={name: each for name, each in scored.parts.items() if not is_graded(name)},
        checks=None,
        _memo={},
    )
