"""Where along a scenario a model breaks. A `strength` of None stands for another file's cases."""

from collections.abc import Sequence

from workbench.domain.estimate import Estimate
from workbench.domain.message import Message, caution, good, note, problem
from workbench.domain.number_format import Unit
from workbench.domain.wording import lowered, quoted
from workbench.findings.messages.phrases import gap


def _at(strength: float | None) -> str:
    return "in that file" if strength is None else f"at {strength:.0%} strength"


def _limit(criterion: str) -> str:
    return f"your criterion ({lowered(criterion)})"


@note
def along_scenario(model: str, scenario: str, points: Sequence[Message]) -> str:
    """Its points are the next seven kinds, which therefore start in mid-sentence."""
    return f"Under {quoted(scenario)}, {model} {', and '.join(points)}."


@problem
def misses_without_stress(criterion: str) -> str:
    return f"misses {_limit(criterion)} even without stress"


@problem
def breaks_criterion(criterion: str, strength: float | None) -> str:
    return f"breaks {_limit(criterion)} {_at(strength)}"


@caution
def may_break_criterion(criterion: str, strength: float | None) -> str:
    return f"cannot be shown to keep to {_limit(criterion)} {_at(strength)}"


@good
def keeps_criterion(criterion: str) -> str:
    return f"keeps to {_limit(criterion)} throughout"


@note
def leaves_unanswered(strength: float | None) -> str:
    return f"leaves cases unanswered {_at(strength)}, so it cannot be said to beat the simple methods"


@note
def loses_lead(baseline: str, strength: float | None) -> str:
    return f"no longer clearly beats a simple method ({baseline.lower()}) {_at(strength)}"


@good
def keeps_lead() -> str:
    return "beats the simple methods throughout"


@caution
def group_suffers_first(
    model: str,
    scenario: str,
    column: str,
    group: str,
    loss: Estimate,
    rest: Estimate,
    unit: Unit,
    strength: float | None,
) -> str:
    return (
        f"With {model} under {quoted(scenario)}, {quoted(group)} ({column}) suffers first, "
        f"losing {gap(loss, unit)}, against {gap(rest, unit)} for the others {_at(strength)}."
    )


@caution
def ranking_changes(scenario: str, overtaker: str, overtaken: str, order: Sequence[str]) -> str:
    return (
        f"The ranking changes under {quoted(scenario)}: {overtaker} clearly overtakes {overtaken}. "
        f"The order is now {', then '.join(order)}."
    )
