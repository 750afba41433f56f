"""The questions that a scenario's own file would raise, were it a study's cases."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from workbench.domain.errors import InputError
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.domain.run import AS_SUPPLIED, CaseSet
from workbench.domain.setup import Setup
from workbench.results.criteria.verdicts import check_criterion
from workbench.results.evaluation import Evaluation
from workbench.results.questions import model_messages as messages


def _alone(evaluation: Evaluation, at: CaseSet) -> Evaluation | None:
    """That file as a study, with the criteria under it. None unless one of them is met."""
    criteria = [each for each in evaluation.setup.review.standing if each.covers(at.scenario)]
    results = (check_criterion(evaluation, who.name, each) for each in criteria for who in evaluation.models)
    if not any(each.applies and each.verdict == "met" for each in results):
        return None
    cases = evaluation.scored_set(at).evaluation.cases
    setup = cases.setup.but(scenarios=(), probes=(), main_measure=evaluation.main.name)
    setup = setup.with_review(criteria=tuple(each.but(under=None) for each in criteria))
    supplied = at.but(scenario=AS_SUPPLIED, strength=0.0, other=False)
    run = evaluation.run.but(sets=(supplied,), doubts={}, earlier_groups={}, earlier_size=0.0)
    return Evaluation(cases.under(setup), run, evaluation.read, evaluation.scorers, evaluation.tables)


def _for_both(choice: Choice, setup: Setup) -> bool:
    """A role cannot be given to a column that the study's own cases lack."""
    try:
        return not choice.change or bool(choice.change(setup))
    except InputError:
        return False


def questions(
    evaluation: Evaluation,
    asked: Iterable[OpenQuestion],
    find: Callable[[Evaluation], Iterable[OpenQuestion]],
) -> Iterator[OpenQuestion]:
    """An answer holds for every file, so what the study asks already is not asked again."""
    known = {each.key for each in asked}
    for at in (each for each in evaluation.run.sets if each.other and not (each.probe or each.failure)):
        alone = None if evaluation.task.language else _alone(evaluation, at)
        for each in find(alone) if alone else ():
            withheld = each.withholds
            if each.key in known or (withheld.baselines and not withheld.models):
                continue
            yield replace(
                each,
                asked=messages.about(evaluation.set_title(at), each.asked),
                choices=tuple(choice for choice in each.choices if _for_both(choice, evaluation.setup)),
                withholds=replace(withheld, chances=False, scenario=at.scenario),
            )
