"""Why a group cannot be the reference, or be set aside."""

from collections.abc import Sequence

from workbench.domain.message import Private, problem
from workbench.domain.wording import listed, quoted


@problem
def unknown_group(column: str, group: Private[str], groups: Private[Sequence[str]]) -> str:
    known = f" Choose from: {listed(map(quoted, groups), most=20)}." if groups else ""
    return f"{quoted(column)} has no {f'group {quoted(group)}' if group else 'such group'}.{known}"


@problem
def cannot_be_reference(column: str, fewest: int) -> str:
    return (
        f"The reference for {quoted(column)} must be a group of {fewest} cases or more, which is neither "
        "blank nor set aside."
    )


@problem
def too_large_to_set_aside(cases: int, fewest: int, share: float) -> str:
    tiny = f"under {fewest}, or under {share:.0%} of all"
    return f"That group has {cases:,} cases. Only one of {tiny}, can be set aside. Any weights count too."


@problem
def reason_needed() -> str:
    return "Say why the group is set aside. The report prints the reason."
