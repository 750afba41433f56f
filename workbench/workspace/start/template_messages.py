"""What is said of review templates, and of the files for a next review."""

from collections.abc import Sequence

from workbench.domain.message import caution, note, problem
from workbench.domain.wording import listed, quoted


@problem
def template_unreadable(file: str, cause: str | None) -> str:
    return f"The template {quoted(file)} cannot be read: {cause or 'the system refused'}."


@problem
def template_damaged(file: str) -> str:
    return f"{quoted(file)} is damaged, or is not a review template. Nothing was changed."


@problem
def template_newer(file: str) -> str:
    return f"{quoted(file)} was saved by a newer version. Update the program to use it. Nothing was changed."


@problem
def template_suffix(file: str) -> str:
    return f"A template’s name ends in .review, which {quoted(file)} does not."


@problem
def no_table_among_files() -> str:
    return "None of these files is a table of cases. Give the cases too."


@problem
def template_needs_cases(file: str) -> str:
    return f"{quoted(file)} is a template for a review. Choose the cases, with any scores or models."


@problem
def file_has_no_part(file: str) -> str:
    return f"{quoted(file)} is neither scores for these cases nor a training file. Give one file of cases."


@problem
def join_needs_cases() -> str:
    return "--join adds to new cases, so it needs --cases."


@caution
def models_not_given(models: Sequence[str]) -> str:
    return f"The template’s review also had {listed(map(quoted, models))}. A template holds no model files."


@note
def which_column(column: str, file: str) -> str:
    return f"{quoted(file)} has no column {quoted(column)}. Where is it now?"


@note
def template_saved(file: str) -> str:
    return f"Saved {quoted(file)}. It holds the set-up, and no cases, model files or keys."


@note
def last_review_kept(file: str) -> str:
    return f"This is a new study. The last review is unchanged, in {quoted(file)}."
