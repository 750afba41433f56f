"""The scores that another tool's log gave each reply, which are kept as columns of the cases."""

import re
from collections.abc import Iterable

_BETWEEN = ": logged score "
_GRADED = re.compile(r"(?!field_).*(?:model.graded|judge|grader|rubric|llm|gpt|g.?eval)", re.I)


def score_column(replies: str, measure: str) -> str:
    return f"{replies}{_BETWEEN}{measure}"


def score_columns(columns: Iterable[str]) -> dict[str, dict[str, str]]:
    """By the column of replies, and then by the log's name for the score. The first is its main one."""
    found: dict[str, dict[str, str]] = {}
    for column in columns:
        replies, between, measure = column.rpartition(_BETWEEN)
        if between:
            found.setdefault(replies, {})[measure] = column
    return found


def is_graded(measure: str) -> bool:
    """Whether a score's name says that a model gave it."""
    return bool(_GRADED.match(measure))


def as_graded(measure: str) -> str:
    return measure if is_graded(measure) else f"{measure} (model-graded)"
