"""On SPSS, Stata and SAS files. Refusals are worded to follow "<file> cannot be read: "."""

from collections.abc import Sequence

from workbench.domain.message import note, problem
from workbench.domain.wording import listed, quoted


@problem
def damaged(program: str) -> str:
    return f"the {program} file is damaged or cut short. Ask for a new copy, or for a CSV file."


@problem
def not_statistical(suffix: str) -> str:
    return f"it ends in {suffix}, but holds no SPSS, Stata or SAS table. Ask for the table, or a CSV file."


@problem
def sas_cport() -> str:
    return "it was made by PROC CPORT, which only SAS reads. Ask for a .sas7bdat or CSV file."


@problem
def encrypted() -> str:
    return "it is protected by a password. Ask for a copy saved without one."


@problem
def several_tables() -> str:
    return "it holds several SAS tables. Ask for a file with only the table of cases."


@problem
def unknown_letters(program: str) -> str:
    return f"the encoding of its text is unknown. Ask for it to be saved from {program} as Unicode (UTF-8)."


@problem
def no_cases() -> str:
    return "it has no cases. Export it again with its rows."


@note
def read_as_western() -> str:
    return "Its text is not in the encoding that it declares, and was read as Western European."


@note
def catalogue_unreadable(name: str) -> str:
    return f"The value labels in {quoted(name)} could not be read, so codes are shown."


@note
def labels_used(columns: Sequence[str]) -> str:
    return (
        f"Outcomes and groups are named by the file’s value labels, in {listed(list(map(quoted, columns)))}."
    )


@note
def declared_weight(column: str) -> str:
    return f"The file declares {quoted(column)} as its weight."
