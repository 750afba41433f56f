"""What is said about the report's choices and the files that are written."""

from workbench.domain.message import caution, problem
from workbench.domain.wording import quoted


@problem
def unreadable_logo(file: str) -> str:
    return f"{quoted(file)} cannot be read as a picture. Use a PNG or JPEG file."


@problem
def unreadable_date(typed: str) -> str:
    return f"Write the date as year, month and day, such as 2030-06-30, not {quoted(typed)}."


@problem
def empty_finding() -> str:
    return "Write what you found."


@problem
def overwrites_study(file: str) -> str:
    return f"{quoted(file)} is the study itself. Choose another name."


@caution
def out_of_date() -> str:
    return "Out of date: the settings have changed since this run."


@caution
def quick_check() -> str:
    return "Quick check on a sample."
