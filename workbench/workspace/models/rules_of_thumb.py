"""The user's own rules of thumb, as further baselines. Each function returns new settings."""

from workbench.baselines import rule_of_thumb
from workbench.domain.errors import InputError
from workbench.domain.rule_of_thumb import TypedRule
from workbench.domain.setup import Setup
from workbench.tasks import task_for
from workbench.workspace.study import Study


def understood(study: Study, setup: Setup, text: str) -> TypedRule:
    cases = study.cases(setup)
    task = task_for(cases)
    if not (task.classes or task.numeric):
        raise InputError("A rule needs an outcome that is a class or a number.")
    usable = [
        each.name for each in setup.columns if each.role in ("input", "ignored") and each.kind != "image"
    ]
    return rule_of_thumb.parse(text, cases.frame, usable, task.classes)


def with_rule(study: Study, setup: Setup, text: str) -> Setup:
    return setup.with_review(
        rules=tuple(dict.fromkeys((*setup.review.rules, understood(study, setup, text))))
    )


def without_rule(setup: Setup, rule: TypedRule) -> Setup:
    return setup.with_review(rules=tuple(each for each in setup.review.rules if each != rule))
