"""Putting a reader's question to the user."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from workbench.domain.errors import Question
from workbench.domain.table import ReadOptions
from workbench.domain.wording import quoted
from workbench.workspace.start.template_messages import which_column

if TYPE_CHECKING:  # Too slow to import before the welcome page shows.
    from workbench.workspace.cases.next_file import MissingColumns, Renamed


def answered(options: ReadOptions, option: str, value: str) -> ReadOptions:
    meaning: Any = value == "yes" if option == "header" else int(value) if option == "skip_rows" else value
    return replace(options, **{option: meaning})


def choices_for(
    question: Question, options: ReadOptions, retry: Callable[[ReadOptions], None]
) -> list[tuple[str, Callable[[], None]]]:
    return [
        (wording, partial(retry, answered(options, question.option, value)))
        for value, wording in question.choices
    ]


def about_column(
    error: MissingColumns, renamed: Renamed, retry: Callable[[Renamed], None]
) -> tuple[str, list[tuple[str, Callable[[], None]]]]:
    """Asks what has become of the first column that is missing."""
    name = error.missing[0]
    answers: list[tuple[str, str | None]] = [(f"It is {quoted(each)}", each) for each in error.candidates]
    answers += [("Go on without", None)] * (name != error.outcome)
    return which_column(name, error.file), [
        (words, partial(retry, {**renamed, name: now})) for words, now in answers
    ]
