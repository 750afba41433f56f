"""Settings that only studies of language models have. Each `with_` function returns new settings."""

from typing import Any

from workbench.domain.errors import InputError
from workbench.domain.setup import Prices, Setup
from workbench.domain.wording import listed, quoted
from workbench.sdk import ReplyScorer
from workbench.workspace.cases.edit_cases import with_prompt_settings
from workbench.workspace.study import Study


def rules_on_offer(study: Study, setup: Setup) -> list[ReplyScorer]:
    return [
        each
        for each in study.registry.ready(ReplyScorer)
        if setup.traits.takes_plugin(each.tasks) and not each.graded
    ]


def with_prompt(study: Study, setup: Setup, **changes: Any) -> Setup:
    """`changes` are fields of `PromptSettings`."""
    asking = setup.asking.but(**changes)
    rules = {each.name: each for each in rules_on_offer(study, setup)}
    if asking.scorer is not None and asking.scorer not in rules:
        raise InputError(
            f"{quoted(asking.scorer)} is not a rule for the task {setup.task}, "
            f"which has {listed(rules) or 'none'}."
        )
    rule = rules.get(asking.scorer or "")
    if rule and (reason := rule.unavailable()):
        raise InputError(reason)
    if asking.options and not setup.traits.options:
        raise InputError("Only the task choice has options.")
    return with_prompt_settings(setup, asking.but(run_code=bool(rule and rule.runs_code)))


def with_prices(setup: Setup, name: str, prices: Prices) -> Setup:
    if prices.cap is not None and not prices.given:
        raise InputError("A spending cap needs the prices to work from.")
    return setup.with_model(name, setup.model(name).but(prices=prices))
