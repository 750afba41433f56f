"""Putting a reader's question to the user."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from workbench.domain.errors import Question
from workbench.domain.table import ReadOptions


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
