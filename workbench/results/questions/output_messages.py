"""Open questions about what saved outputs and classes stand for."""

from collections.abc import Sequence

from workbench.domain.message import caution, note
from workbench.domain.wording import quoted


@caution
def are_levels(column: str, levels: Sequence[str]) -> str:
    return f"Are the classes of {quoted(column)} in order: {', '.join(levels)}?"


@note
def order_changes_the_lead() -> str:
    return "Who does best depends on it."


@note
def would_lead(model: str) -> str:
    return f"{quoted(model)} then comes first."


@caution
def is_confidence(scores: str, labels: str) -> str:
    return f"Is {quoted(scores)} the model’s confidence in the label in {quoted(labels)}?"


@note
def high_for_both_labels() -> str:
    return "It is high beside both labels, as a confidence is."
