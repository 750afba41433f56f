"""Whether a scenario may leave alone a column that a model reads, such as an id or an ignored one."""

from collections.abc import Iterator
from functools import partial

from workbench.domain.assumptions import NO, YES, key
from workbench.domain.criterion import Criterion
from workbench.domain.open_question import Choice, OpenQuestion, Withheld, flag
from workbench.intake.column_guesses import unclaimed_answers
from workbench.results.criteria.scope import sets_of
from workbench.results.evaluation import Evaluation
from workbench.results.give_aways import reads
from workbench.results.questions import value_messages as messages
from workbench.results.questions.named_as_answers import as_input
from workbench.results.questions.what_if import in_favour


def _passes_over(evaluation: Evaluation, criterion: Criterion, column: str) -> bool:
    """Whether one of its scenarios names the column, or changes inputs that it does not name."""
    for at in sets_of(evaluation, criterion):
        if at.strength and (scenario := evaluation.setup.scenario(at.scenario)):
            named = {name for step in scenario.steps for name in step.columns or ()}
            if column in named or evaluation.scored_set(at).changed_columns - named:
                return True
    return False


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Only where a model that reads it meets a criterion under such a scenario."""
    setup, standing = evaluation.setup, evaluation.setup.review.standing
    if setup.traits.language or not any(each.under for each in standing):
        return
    run = [who.name for who in evaluation.models if not setup.model(who.name).saved]
    # The question of whether it is a model's answers comes first.
    first = {name for name in unclaimed_answers(setup) if setup.assumptions.get(key("input", name)) != NO}
    for column in setup.columns:
        name = column.name
        if column.role in ("input", "withheld") or name in first:
            continue
        if not (readers := {who for who in run if reads(evaluation, who, name)}):
            continue
        helped = {
            who
            for kind, who, at in in_favour(evaluation)
            if kind == "criterion" and who in readers and isinstance(at, int)
            if standing[at].under and _passes_over(evaluation, standing[at], name)
        }
        if not helped:
            continue
        choices = [Choice(YES, "It is always right", messages.scenarios_stand())]
        if column.role in ("id", "ignored"):  # The figures need any other role.
            change = partial(as_input, name)
            choices.append(Choice(NO, "Stress it too", messages.used_as_input(), flag("keep", name), change))
        yield OpenQuestion(
            key("reliable", name),
            messages.is_always_right(name),
            tuple(choices),
            Withheld(sorted(helped)),
            messages.read_but_not_stressed(),
        )
