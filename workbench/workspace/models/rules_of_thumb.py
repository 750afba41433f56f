"""The user's own rules of thumb, as further baselines. Each function returns new settings."""

from workbench.baselines import rule_of_thumb
from workbench.domain.errors import InputError
from workbench.domain.rule_of_thumb import TypedRule
from workbench.domain.setup import Setup
from workbench.tasks import task_for
from workbench.workspace.models import messages
from workbench.workspace.study import Study


def understood(study: Study, setup: Setup, text: str) -> TypedRule:
    """A typed rule, read against this study's columns and outcomes."""
    cases = study.cases(setup)
    task = task_for(cases)
    if not (task.classes or task.numeric):
        raise InputError(messages.rule_unsuited())
    usable = [
        each.name for each in setup.columns if each.role in ("input", "ignored") and each.kind != "image"
    ]
    return rule_of_thumb.parse(text, cases.frame, usable, task.classes)


def with_rule(study: Study, setup: Setup, text: str) -> Setup:
    """Adds a typed rule, unless the study has it already."""
    return setup.with_review(
        rules=tuple(dict.fromkeys((*setup.review.rules, understood(study, setup, text))))
    )


def without_rule(setup: Setup, rule: TypedRule) -> Setup:
    """Takes a rule out of the baselines."""
    return setup.with_review(rules=tuple(each for each in setup.review.rules if each != rule))
