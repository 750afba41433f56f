"""Whether the user accepts a judge that nobody has checked."""

from collections.abc import Iterator

from workbench.domain.open_question import OpenQuestion
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.evaluation import Evaluation
from workbench.results.marks import judges_word


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Only where nothing else keeps a criterion from being met."""
    setup = evaluation.setup
    if not (judge := judges_word.judge_of(setup)):
        return
    criteria = sorted(setup.review.standing, key=lambda each: bool(each.under))  # The cheapest first.
    results = (check_criterion(evaluation, who.name, each) for each in criteria for who in evaluation.models)
    if judges_word.answer(setup) or any(each.waits_for for each in results):
        yield judges_word.question(judge)
