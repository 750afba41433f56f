"""Why a scenario cannot be applied, or its template cannot be opened."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, problem
from workbench.domain.wording import listed, quoted


@problem
def no_outcome() -> str:
    return "Choose the true outcome first."


@problem
def unsuited_task() -> str:
    return "It does not apply to this kind of outcome."


@problem
def missing_column(column: str) -> str:
    return f"The cases have no column {quoted(column)}."


@problem
def missing_group(column: str, group: str) -> str:
    return f"The column {quoted(column)} has no group {quoted(group)}."


@problem
def step_failed(step: str, reason: Message) -> str:
    return f"{step}: {reason}"


@problem
def step_leaves_no_case(step: str) -> str:
    return f"The step {quoted(step)} leaves no case."


@problem
def steps_leave_no_case() -> str:
    return "Together, its steps leave no case."


@problem
def unknown_scenario(name: Private[str], known: Sequence[str]) -> str:
    return f"There is no scenario named {quoted(name)}. Choose from: {listed(known, most=40)}."


@problem
def newer_template(file: str, format: int) -> str:
    return (
        f"{quoted(file)} was saved by a newer Evaluation Workbench (template format {format}). "
        "Update the program to open it."
    )


@problem
def damaged_template(file: str) -> str:
    return f"{quoted(file)} is not a scenario template, or it is damaged."


@problem
def unreadable_file(file: str, reason: Private[str]) -> str:
    return f"{quoted(file)} cannot be read{f': {reason}' if reason else ''}."
