"""Why a scenario says nothing about a model, and how its figures are counted."""

from workbench.domain.message import note
from workbench.domain.wording import amount


@note
def nothing_changed() -> str:
    return "No case changed: not tested."


@note
def changes_not_read() -> str:
    return "No column that it reads changed: not tested."


@note
def no_unstressed_answers() -> str:
    return "It has no answers to the cases as supplied."


@note
def other_cases() -> str:
    return "These are other cases altogether."


@note
def share_of_mix() -> str:
    return "No value changes: this is the share of the mix that is replaced."


@note
def only_mix_changes() -> str:
    return "This scenario changes which cases there are, not any case's values."


@note
def flip_tolerance(tolerance: float) -> str:
    return f"Counts moves of over {amount(tolerance)}."
