"""Why a name for an outcome, a decision or a case is refused."""

from collections.abc import Sequence

from workbench.domain.message import Private, problem
from workbench.domain.wording import listed, quoted


@problem
def nothing_to_name() -> str:
    return "Only outcomes that are classes can be named."


@problem
def no_such_outcome(value: str, outcomes: Private[Sequence[str]]) -> str:
    known = f" They are {listed(map(quoted, outcomes))}." if outcomes else ""
    return f"{quoted(value)} cannot be named, since it is none of the outcomes.{known}"


@problem
def one_name_for_two(name: str) -> str:
    return f"{quoted(name)} would stand for two things. Give each its own name."


@problem
def name_too_long(name: str, most: int) -> str:
    return f"{quoted(name)} is too long for a chart. Use at most {most} characters."
