"""Adding a second file's columns to the cases."""

from collections.abc import Sequence
from typing import Literal

from workbench.domain.message import Private, note, problem
from workbench.domain.wording import counted, listed, quoted, shortened

Ids = Sequence[str | None]
"""The first few. None is a blank id."""
Ignored = Literal["zeros", "case", "folders"]
_IGNORED = {"zeros": "their leading zeros", "case": "upper and lower case", "folders": "the images' folders"}
_SECOND = "The second file"


def _examples(ids: Ids | None) -> str:
    if ids is None:
        return quoted(None)
    words = ["a blank id" if text is None else quoted(shortened(text, 40)) for text in ids]
    return ", ".join(words[:3]) + " and others" if len(words) > 3 else listed(words)


def _some(count: int, noun: str, ids: Ids | None) -> str:
    return counted(count, noun) + (f" ({_examples(ids)})" if ids else "")


@problem
def no_id_column(file: str, column: str, columns: Sequence[str]) -> str:
    return (
        f"{file} has no column {quoted(column)}. Choose {listed(map(quoted, columns), last='or')} as the id."
    )


@problem
def no_id_matches(
    file: str, column: str, ids: Private[Ids], cases_file: str, cases_column: str, cases_ids: Private[Ids]
) -> str:
    return (
        f"No id in {file} matches a case in {cases_file}: {quoted(column)} has {_examples(ids)}, while "
        f"{quoted(cases_column)} has {_examples(cases_ids)}. "
        "Choose the columns that hold the same ids in both files."
    )


@problem
def conflicting_rows(file: str, ids: Private[Ids]) -> str:
    return (
        f"{file} has rows with the same id but different values: {_examples(ids)}. "
        "Keep one row for each id, or choose another column as the id."
    )


@note
def file_joined(file: Private[str], column: str, matched: int, cases: int) -> str:
    return (
        f"{file or _SECOND} was joined by {quoted(column)}: {matched:,} of {counted(cases, 'case')} matched."
    )


@note
def ids_loosened(ignored: Sequence[Ignored]) -> str:
    return f"The ids were matched ignoring {listed(_IGNORED[each] for each in ignored)}."


@note
def unmatched_cases(file: Private[str], count: int, ids: Private[Ids]) -> str:
    return f"{file or _SECOND} has no row for {_some(count, 'case', ids)}, so its columns are blank there."


@note
def unmatched_rows(file: Private[str], count: int, ids: Private[Ids]) -> str:
    return f"{file or _SECOND} has {_some(count, 'row', ids)}, left out for matching no case."


@note
def repeated_row_ids(file: Private[str], count: int, ids: Private[Ids]) -> str:
    return f"{file or _SECOND} repeats {_some(count, 'id', ids)}, with the same values each time."


@note
def repeated_case_ids(file: Private[str], count: int, ids: Private[Ids]) -> str:
    return f"{file or _SECOND} repeats {_some(count, 'id', ids)}, and cases with one id got the same values."


@note
def joined_columns_renamed(file: Private[str], names: Sequence[str]) -> str:
    return f"{file or _SECOND} has columns whose names were taken, now {listed(map(quoted, names))}."
