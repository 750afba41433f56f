"""The question about a column that looks like the length of follow-up."""

from workbench.domain.message import caution, note
from workbench.domain.wording import counted, quoted


@caution
def is_follow_up(column: str) -> str:
    return f"Is {quoted(column)} how long each case was followed?"


@note
def ended_early(early: int, cases: int) -> str:
    return f"Of {counted(cases, 'case')} with no event, {early:,} ended while others were still having it."


@note
def needs_horizon() -> str:
    return "Risks are judged at a horizon that you choose, allowing for censoring."


@note
def all_count_as_no() -> str:
    return "They count as never having the event."


@caution
def ends_follow_up(column: str) -> str:
    return (
        f"Is {quoted(column)} when each case’s follow-up ended? If so, add a column of how long it was "
        "followed, and give that as the follow-up."
    )


@caution
def are_newest_final(column: str) -> str:
    return (
        f"Have the cases that are new or open, by {quoted(column)}, had time for their outcomes? "
        "If not, leave them out of the file."
    )


@note
def fewer_events(cases: int, outcome: str, seen: int, expected: int, newest: bool) -> str:
    return (
        f"Of {'those' if newest else 'the longest'} {cases:,}, {seen:,} are {quoted(outcome)}. "
        f"Going by the others with like answers, about {expected:,} would be."
    )


@caution
def is_no_time(code: str, column: str) -> str:
    return f"Is {code} in {quoted(column)} a code? If so, give how long those cases were followed."


@caution
def is_horizon_in_its_unit(horizon: str, column: str) -> str:
    return f"Is the horizon, {horizon}, in the unit of {quoted(column)}? If not, give it in that unit."


@note
def few_events_by_then(risk: float, stated: float, longest: float) -> str:
    return f"By then {risk:.1%} had the event, yet risks average {stated:.0%}. Times run to {longest:,.0f}."


@note
def times_stand() -> str:
    return "The times are taken as they are."


@caution
def are_rows_spells() -> str:
    return "Are a person’s rows parts of one follow-up? If so, give one row each, with the whole time."
