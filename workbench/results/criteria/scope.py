"""The scenarios, groups and rivals that a criterion covers."""

from workbench.domain.criterion import EVERY_SCENARIO, Criterion
from workbench.domain.errors import MessageError
from workbench.domain.open_question import question_in
from workbench.domain.run import CaseSet
from workbench.domain.setup import Setup
from workbench.results.criteria import messages
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.groups.membership import membership
from workbench.results.groups.messages import not_protected
from workbench.results.measures import Measure


class Untestable(MessageError):
    """These results hold nothing that the criterion covers."""


def by_class(criterion: Criterion, setup: Setup) -> bool:
    """Accuracy on the cases of one outcome is the share of them that is found."""
    decided = setup.has_classes and not setup.traits.censored
    return decided and (criterion.metric, criterion.column) == ("accuracy", setup.outcome)


def sets_of(evaluation: Evaluation, criterion: Criterion) -> list[CaseSet]:
    if criterion.under is None:
        return [evaluation.run.sets[0]]
    if found := [each for each in evaluation.run.sets[1:] if criterion.covers(each.scenario)]:
        return found
    raise Untestable(
        messages.no_scenario_run() if criterion.under == EVERY_SCENARIO else messages.scenario_not_run()
    )


def columns_of(scored_set: ScoredSet, criterion: Criterion, measure: Measure) -> list[str]:
    setup = scored_set.evaluation.setup
    if criterion.column is not None:
        if criterion.column not in (column.name for column in setup.columns):
            raise Untestable(messages.no_such_column(criterion.column))
        if criterion.column not in setup.groups and not by_class(criterion, setup):
            raise Untestable(messages.not_a_group_column(criterion.column))
        if measure.relative and criterion.column not in setup.protected:
            raise Untestable(not_protected(criterion.column))
        return [criterion.column]
    if not measure.relative and criterion.form != "gap":
        return []
    if not setup.protected:
        raise Untestable(messages.no_group_column())
    return list(setup.protected)


def groups_of(scored_set: ScoredSet, criterion: Criterion, column: str) -> list[tuple[int, str]]:
    labels = scored_set.groups(column)
    if criterion.group is None:
        compared = membership(scored_set.evaluation.cases, column).compared
        if found := [
            (code, name) for code, name in enumerate(labels.names) if labels.counts[code] and compared[code]
        ]:
            return found
        raise Untestable(messages.no_group_left(column))
    if criterion.group not in labels.names:
        raise Untestable(messages.no_such_group(column, criterion.group))
    return [(labels.names.index(criterion.group), criterion.group)]


def rivals_of(evaluation: Evaluation, criterion: Criterion, measure: Measure) -> list[ModelEntry]:
    if criterion.form == "current":
        if found := [who for who in evaluation.models if evaluation.setup.model(who.name).current]:
            return found
        raise Untestable(messages.no_current_model())
    if evaluation.task.one_outcome:
        raise Untestable(messages.one_outcome_has_no_baseline())
    figures = {who: measure.estimate(evaluation.supplied, who.name) for who in evaluation.baselines}
    if found := [who for who, each in figures.items() if each.defined or question_in(each.note)]:
        return found
    raise Untestable(messages.no_baseline_has_measure())
