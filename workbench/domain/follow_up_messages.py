"""What can be wrong with a follow-up or a horizon."""

from collections.abc import Sequence

from workbench.domain.message import Private, problem
from workbench.domain.wording import counted, listed, quoted, shortened


@problem
def no_follow_up_column(flags: str = "Or give --follow-up COLUMN.") -> str:
    return "Say which column holds how long each case was followed: choose it after “followed for”."


@problem
def no_horizon(column: str, flags: str = "Or give --horizon T.") -> str:
    return f"Say by what time the risks are meant, in the unit of {quoted(column)}: type it under “Horizon”."


@problem
def not_a_horizon(typed: str) -> str:
    return f"The horizon must be a time above zero, such as 5 or “5 years”, and not {quoted(typed)}."


@problem
def follow_up_absent(column: str) -> str:
    return f"This file lacks the follow-up column, {quoted(column)}."


@problem
def follow_up_has_role(column: str) -> str:
    return f"{quoted(column)} is the follow-up, which is known only afterwards, so it can have no other role."


@problem
def follow_up_unsuited(task: str) -> str:
    return f"A follow-up and a horizon are for the time to an event, and the task is {quoted(task)}."


@problem
def third_outcome(column: str, outcomes: Sequence[str], rarest: int, row: int) -> str:
    return (
        f"{quoted(column)} must say only whether follow-up ended in the event, but it holds "
        f"{listed(map(quoted, outcomes))}; row {row:,} has {quoted(outcomes[rarest])}. Competing risks "
        "cannot be tested here, and taking another event for censoring would overstate the risk. Use a "
        "column with two values, such as any event against none."
    )


@problem
def not_a_time(column: str, row: int, count: int, blank: bool, value: Private[str]) -> str:
    held = (
        "is blank"
        if blank
        else "has another value"
        if value is None
        else f"has {quoted(shortened(value, 30))}"
    )
    others = f" The same goes for {counted(count - 1, 'other row')}." * (count > 1)
    return (
        f"The follow-up in {quoted(column)} must be a number, zero or more, but row {row:,} {held}.{others}"
    )


@problem
def past_all_follow_up(horizon: str, column: str, row: int, longest: float) -> str:
    return (
        f"The horizon, {horizon}, is past all follow-up: the longest in {quoted(column)} is {longest:g}, in "
        f"row {row:,}. Choose an earlier horizon, in the unit of that column."
    )
