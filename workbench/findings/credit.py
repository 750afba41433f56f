"""Grades that understate their risk or are out of order, and a population that has moved."""

from collections.abc import Iterator

from workbench.domain.finding import Finding
from workbench.findings.messages import credit as messages
from workbench.results.credit import stability
from workbench.results.credit.grades import BackTest, back_tests
from workbench.results.credit.portfolio import exposure_fault, grade_column
from workbench.results.evaluation import Evaluation
from workbench.results.performance.over_time import MOVED


def _of_grades(found: BackTest) -> Iterator[Finding]:
    who, shown = found.who, [each for each in found.grades if not each.hidden]
    if low := [each for each in shown if each.understated]:
        worst = min(low, key=lambda each: each.p or 0)
        message = messages.grades_understated(
            who.title, [each.name for each in low], worst.name, worst.stated or 0, worst.observed
        )
        yield Finding("grades", message, who.name, advice=messages.review_grades())
    elif found.total.p is not None and not any(each.understated for each in found.grades):
        yield Finding("grades", messages.grades_hold(who.title, len(found.grades)), who.name)
    if inverted := [each.name for each in shown if each.inverted]:
        message = messages.grades_out_of_order(who.title, inverted)
        yield Finding("grades", message, who.name, advice=messages.merge_grades())


def about_stability(evaluation: Evaluation) -> Iterator[Finding]:
    found, advice = stability.moves(evaluation.supplied), messages.look_into_move()
    for each in found:
        if each.who and (own := stability.reference_for(evaluation, each.who.name)):
            who, since = each.who, stability.TITLES[own]
            if each.psi.above(MOVED):
                message = messages.score_moved(who.title, since, each.psi)
                yield Finding("stability", message, who.name, measure=stability.PSI, advice=advice)
            elif each.psi.below(MOVED):
                yield Finding("stability", messages.score_stable(who.title, since), who.name)
    moved = [each.name for each in found if not each.who and each.psi.above(MOVED)]
    if moved and (reference := stability.reference_for(evaluation)):
        yield Finding(
            "stability", messages.inputs_moved(moved, stability.TITLES[reference], MOVED), advice=advice
        )


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    """Bands of a score get none, since the findings on calibration say what they would."""
    if not evaluation.setup.traits.positive_class:
        return
    if fault := exposure_fault(evaluation):
        yield Finding("cases", fault, page="cases")
    graded = any(map(grade_column, evaluation.setup.models))
    for found in back_tests(evaluation.supplied) if graded else ():
        yield from _of_grades(found) if found.column else ()
    yield from about_stability(evaluation)
