"""Why a criterion cannot be set as it was typed."""

from collections.abc import Sequence

from workbench.domain.message import problem
from workbench.domain.wording import listed, quoted


@problem
def unreadable_requirement(typed: str) -> str:
    return (
        f"The requirement {quoted(typed)} cannot be read. Write METRIC>=X or METRIC<=X, "
        "optionally followed by “in each COLUMN” or “under SCENARIO”, as in “recall>=0.8 in each sex”."
    )


@problem
def unknown_measure(measure: str, known: Sequence[str]) -> str:
    return f"This study has no measure {quoted(measure)}. Choose {listed(known, most=60, last='or')}."


@problem
def limit_above_1(measure: str, limit: float, share: bool) -> str:
    return (
        f"The measure {quoted(measure)} is never above 1. "
        f"Write the limit as {'80% or 0.8' if share else '0.8'}, not {limit:g}."
    )


@problem
def limit_below_0(measure: str, limit: float) -> str:
    return f"The measure {quoted(measure)} is never below 0, so the limit cannot be {limit:g}."


@problem
def not_per_group(measure: str) -> str:
    return f"The measure {quoted(measure)} is not worked out for each group."


@problem
def needs_scenario(measure: str) -> str:
    return f"The measure {quoted(measure)} needs a scenario. Say under which it must hold."


@problem
def cost_under_scenario(measure: str) -> str:
    return f"The measure {quoted(measure)} is taken on the cases as supplied, not under a scenario."


@problem
def not_per_class() -> str:
    return "Only recall, or accuracy, can be required for each class of the outcome."


@problem
def no_limit() -> str:
    return "Type the limit."


@problem
def share_or_percent(typed: str, as_share: str) -> str:
    return f"Do you mean {as_share} or {typed}%? Type it with the percent sign."


@problem
def negative_difference() -> str:
    return "Type the size of the difference, without a minus sign."
