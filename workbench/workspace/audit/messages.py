"""What is said about the files and choices that an audit is given."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, caution, problem
from workbench.domain.wording import counted, listed, quoted, shortened


@problem
def needs_plain_csv(asked: Message) -> str:
    return f"{asked} Save it as a plain CSV file and try again."


@problem
def no_mitigation_column(file: str, columns: Sequence[str]) -> str:
    return (
        f"{file} needs one column named “mitigation”, listing the numbers of those adopted. "
        f"Its columns are {listed(map(quoted, columns), most=12)}."
    )


@problem
def unknown_mitigations(file: str, given: Private[Sequence[str]], highest: int) -> str:
    return (
        f"{file} lists {listed(quoted(shortened(each, 30)) for each in given or ['…'])}, but the catalogue "
        f"has no such mitigation. Its numbers run from 1 to {highest}, with a few gaps."
    )


@problem
def adoption_unclear(file: str, value: Private[str]) -> str:
    return f"In {file}, “adopted” must be yes, no or blank, not {quoted(value)}."


@problem
def adoption_contradicted(file: str, mitigation: int) -> str:
    return f"{file} says both yes and no to mitigation {mitigation}."


@problem
def not_failure_modes(file: str) -> str:
    return f"{quoted(file)} is not a file of failure modes saved from the Audit step."


@problem
def newer_failure_modes(file: str, format: int) -> str:
    return f"{quoted(file)} is of format {format}, which needs a newer program."


@problem
def faulty_failure_modes(file: str, place: str, reason: Private[str]) -> str:
    return f"{quoted(file)} has a fault at {place}{f': {reason}' if reason else ''}."


@caution
def several_benchmarks(file: str) -> str:
    return f"{file} names several benchmarks, whose answers are taken together."


@problem
def missing_column(file: str, column: str, known: Sequence[str]) -> str:
    return (
        f"{file} has no column named {quoted(column)}. Its columns are {listed(map(quoted, known), most=25)}."
    )


@problem
def not_numbers(file: str, column: str, example: Private[str]) -> str:
    return (
        f"The column {quoted(column)} of {file} must hold numbers, "
        f"but has {quoted(example and shortened(example, 40))}."
    )


@problem
def empty_column(file: str, column: str) -> str:
    return f"The column {quoted(column)} of {file} is empty."


@problem
def both_directions(column: str) -> str:
    return f"{quoted(column)} is given as both higher and lower. Say which way is better."


@problem
def id_named_as_result(column: str) -> str:
    return f"An id column cannot be named {quoted(column)}, which is the name of the result."


@problem
def no_complete_item(file: str) -> str:
    return f"No item in {file} has a figure in every column named, so none can be compared."


@caution
def items_left_out(items: int, blank_in: Sequence[str], result: str) -> str:
    return (
        f"Left out of the comparison, with {result} empty: {counted(items, 'item')} "
        f"with a blank in {listed(map(quoted, blank_in), last='or')}."
    )


@caution
def repeated_ids(rows: int) -> str:
    return (
        f"The id of an earlier row comes again in {counted(rows, 'row')}. "
        "Each row is taken as an item; give --id once for each column that names one."
    )


@problem
def figures_as_ids(column: str) -> str:
    return f"{quoted(column)} cannot both hold the figures and name the items."


@problem
def conflicting_figures(file: str, item: Private[str]) -> str:
    return (
        f"{file} gives different figures for the item {quoted(item)}. "
        "Tick every column that is needed to tell the items apart."
    )


@problem
def no_row_matches(file: str, ids: Sequence[str]) -> str:
    return f"No row of {file} matches a case on {listed(map(quoted, ids))}."


@problem
def row_count_differs(file: str, rows: int, cases: int) -> str:
    return (
        f"{file} has {counted(rows, 'row')} for {counted(cases, 'case')}, so they cannot be matched "
        "by order. Tick the columns that name an item in both."
    )


@problem
def item_is_version() -> str:
    return "One column cannot name both the item and its version."


@problem
def no_item_column(file: str, column: str) -> str:
    return f"{file} has no column named {quoted(column)}."


@problem
def no_versions() -> str:
    return "Choose the column that names each version, or add files that hold the other versions."


@problem
def nothing_answered(file: str) -> str:
    return f"{quoted(file)} answers no question, so there is no score. Put yes or no in its column “adopted”."
