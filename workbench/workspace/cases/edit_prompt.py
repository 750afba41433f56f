"""Settings that only studies of language models have. Each `with_` function returns new settings."""

from typing import Any

from workbench.domain.errors import InputError
from workbench.domain.setup import Prices, Setup
from workbench.sdk import ReplyScorer
from workbench.sdk.errors import as_message
from workbench.workspace.cases import messages
from workbench.workspace.cases.edit_cases import with_prompt_settings
from workbench.workspace.messages import cap_without_prices
from workbench.workspace.study import Study


def rules_on_offer(study: Study, setup: Setup) -> list[ReplyScorer]:
    """The scorers that can mark this task's replies right or wrong."""
    return [
        each
        for each in study.registry.ready(ReplyScorer)
        if setup.traits.takes_plugin(each.tasks) and not each.graded
    ]


def with_prompt(study: Study, setup: Setup, **changes: Any) -> Setup:
    """`changes` are fields of `PromptSettings`."""
    asking = setup.asking.but(**changes)
    if changes.get("pattern") and not changes.get("scorer"):
        asking = asking.but(scorer="pattern")
    rules = {each.name: each for each in rules_on_offer(study, setup)}
    if asking.scorer is not None and asking.scorer not in rules:
        raise InputError(messages.unknown_scorer(asking.scorer, setup.task, list(rules)))
    rule = rules.get(asking.scorer or "")
    if rule and (reason := rule.unavailable()):
        raise InputError(as_message(reason))
    if asking.pattern and asking.scorer != "pattern":
        if changes.get("pattern"):
            raise InputError(messages.pattern_unused())
        asking = asking.but(pattern="")
    try:
        if rule:
            rule.with_pattern(asking.pattern)
    except Exception as error:
        raise InputError(messages.bad_pattern(str(error))) from error
    if asking.options and not setup.traits.options:
        raise InputError(messages.options_need_choice())
    return with_prompt_settings(setup, asking.but(run_code=bool(rule and rule.runs_code)))


def with_prices(setup: Setup, name: str, prices: Prices) -> Setup:
    """Sets what a model's tokens cost, and the most that a run may spend on it."""
    if prices.cap is not None and not prices.given:
        raise InputError(cap_without_prices())
    return setup.with_model(name, setup.model(name).but(prices=prices))
