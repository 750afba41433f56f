"""Who marked the written answers, and how far that can be trusted."""

from collections.abc import Iterator

from workbench.analysis.intervals.checked_marks import FEWEST_CHECKS
from workbench.domain.assumptions import YES
from workbench.domain.finding import Finding
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.run import CaseSet
from workbench.domain.wording import listed
from workbench.findings.ratings import BESIDE_VERDICT
from workbench.results.answers.answer_sheet import AnswerSheet, answer_sheet
from workbench.results.criteria.verdicts import check_criteria
from workbench.results.evaluation import Evaluation
from workbench.results.marks import judges_word
from workbench.results.marks import mark_messages as messages
from workbench.results.marks.person_marks import JUDGE
from workbench.results.measures import Measure


def who_marked(sheet: AnswerSheet) -> Message:
    tallies = list(map(sheet.tally, range(len(sheet.models))))
    by = (sum(each.by[name] for each in tallies) for name in ("rule", "judge", "person"))
    return messages.who_marked(*by, sum(each.unsure for each in tallies))  # type: ignore[call-arg]


def trust(sheet: AnswerSheet, *, you: bool = False) -> Message:
    """What the random checks showed, or that a judge's marks have had none."""
    tallies = list(map(sheet.tally, range(len(sheet.models))))
    if not (checked := sum(each.checked for each in tallies)):
        return messages.not_checked() if any(each.by["judge"] for each in tallies) else NO_MESSAGE
    short = any(each.checked < FEWEST_CHECKS and each.by["rule"] + each.by["judge"] for each in tallies)
    compared, agreed = sum(each.compared for each in tallies), sum(each.agreed for each in tallies)
    found = messages.checks_so_far(checked, compared, agreed, FEWEST_CHECKS * short, you)
    return found.with_severity("caution") if short and any(each.by["judge"] for each in tallies) else found


def _met_on_its_word(evaluation: Evaluation) -> bool:
    def unchecked(name: str, at: CaseSet, measure: Measure) -> bool:
        scored_set = evaluation.scored_set(at)
        metric = scored_set.evaluation.task.metrics.get(measure.rests_on)
        return judges_word.unchecked(scored_set.scored(name), metric)

    return any(
        unchecked(who.name, at, each.measure)
        for who, results in check_criteria(evaluation).items()
        for each in results
        if each.verdict == "met" and each.measure
        for at in {look.case_set for look in each.looks}
    )


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    judge = evaluation.setup.judge
    if not evaluation.task.answer_key or not (
        judges_word.judge_of(evaluation.setup) or evaluation.setup.review.answers
    ):
        return
    sheet = answer_sheet(evaluation.supplied)
    # A judge settles marks, but whoever signs for a criterion must know whose word it is.
    if beside_verdict := judges_word.answer(evaluation.setup) == YES and _met_on_its_word(evaluation):
        yield Finding(BESIDE_VERDICT, messages.met_on_judges_word(), page="answers")
    if (checked := trust(sheet)) and not (beside_verdict and checked.has(messages.not_checked)):
        yield Finding("answers", checked, page="answers")
    if judge is None:
        return
    undecided = [each.reason[each.unsure & (each.by == JUDGE)] for each in sheet.marks]
    if count := sum(map(len, undecided)):
        reason = evaluation.run.judged.failure or next(each[0] for each in undecided if len(each))
        yield Finding("answers", messages.judge_left_unsure(count, reason), page="answers")
    its = (judge.spec.loader, judge.spec.source, judge.spec.settings.get("model"))
    models = (spec for spec in evaluation.setup.models if spec.source)
    if same := [
        spec.name for spec in models if (spec.loader, spec.source, spec.settings.get("model")) == its
    ]:
        # It is a fault of the test, and no model's.
        yield Finding("answers", messages.judges_itself(listed(same)), page="answers")
