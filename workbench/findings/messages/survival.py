"""Findings on the time to an event."""

from collections.abc import Sequence

from workbench.domain.estimate import Estimate
from workbench.domain.message import Message, caution, note, problem
from workbench.domain.number_format import shown, shown_estimate
from workbench.domain.wording import listed, lowered, quoted


@problem
def too_short(model: str, why: Message) -> str:
    return f"{model} was {lowered(why)} It can meet no criterion."


@problem
def some_too_short(models: Sequence[str], horizon: str) -> str:
    return f"Not followed long enough to judge risks by {horizon}: {listed(models)}."


@note
def shorter_horizon(longest: str) -> str:
    return f"Wait for more follow-up, or test risks for a horizon under {longest}."


@note
def expected_and_observed(model: str, outcome: str, expected: str, observed: str, horizon: str) -> str:
    return f"{model} expected {expected} {outcome} cases, observed {observed} by {horizon}."


@note
def observed_is_estimated(seen: int) -> str:
    return f"“Observed” allows for those censored earlier (Kaplan–Meier); {seen:,} events were seen."


@caution
def risks_differ(model: str, column: str, higher: str, ratio: Estimate, lower: str, other: Estimate) -> str:
    return (
        f"The risks that {model} gives mean different things by {column}: O:E is "
        f"{shown_estimate(ratio, 'index')} for {quoted(higher)} and {shown_estimate(other, 'index')} for "
        f"{quoted(lower)}, where 1 is ideal."
    )


@note
def competing_risks() -> str:
    return (
        "Competing risks. Where another event, such as death from another cause, ended follow-up, the "
        "observed risks are too high."
    )


@note
def informative_censoring(share: float) -> str:
    return (
        f"Whether the {shown(share, 'share')} censored before the horizon fared like those followed "
        "at the same stated risk. Every figure assumes so."
    )
