"""A rule of thumb, such as "amount over 10,000 means refuse". It is parsed, never run as code."""

import operator
import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from workbench.baselines import messages
from workbench.domain.cases import as_floats, encode
from workbench.domain.errors import InputError
from workbench.domain.labels import label_key, label_text
from workbench.domain.rule_of_thumb import Branch, Condition, Test, TypedRule
from workbench.domain.run import BASELINE
from workbench.domain.wording import quoted

PREFIX = BASELINE + "typed-"
_TESTS: dict[Test, tuple[str, ...]] = {
    "filled": ("not blank", "filled in"),
    "blank": ("blank", "empty", "missing"),
    ">=": (">=", "≥", "at least"),
    "<=": ("<=", "≤", "at most", "up to"),
    ">": (">", "over", "above", "more than", "greater than"),
    "<": ("<", "under", "below", "less than"),
    "is not": ("not", "!=", "≠"),
    "contains": ("contains", "has", "mentions"),
    "is": ("==", "=", "equals", ""),
}
_ORDER = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_NUMBER = re.compile(r"[-−]?(\d{1,3}(,\d{3})+|\d+)(\.\d+)?|[-−]?\.\d+")
_MEANS = re.compile(r"\s+(?:means|then)\s+|\s*(?:->|→)\s*", re.IGNORECASE)
_OTHERWISE = re.compile(r"(?:^|[,;]|\s)\s*(?:otherwise|else)\s+", re.IGNORECASE)


def _bare(text: str) -> str:
    return text.strip().strip("\"'“”‘’").strip()


def _number(text: str, column: str | None = None) -> float:
    if not _NUMBER.fullmatch(text := _bare(text)):
        raise InputError(messages.not_a_number(text, column))
    return float(text.replace(",", "").replace("−", "-"))


def _column_at(text: str, columns: Sequence[str]) -> tuple[str, str] | None:
    """The longest column name that starts the text, and what follows it. A space may stand for _."""
    for name in sorted(columns, key=len, reverse=True):
        spelt = "[ _]+".join(map(re.escape, re.split("[ _]+", name)))
        if found := re.match(rf"[\"“]?{spelt}[\"”]?(?!\w)", text.strip(), re.IGNORECASE):
            return name, text.strip()[found.end() :].strip()
    return None


def _conditions(text: str, frame: pd.DataFrame, columns: Sequence[str]) -> list[Condition]:
    if (found := _column_at(text, columns)) is None:
        raise InputError(messages.no_input_column(text.strip(), columns))
    column, rest = found[0], re.sub(r"^is\b\s*", "", found[1], flags=re.IGNORECASE)
    numeric = pd.api.types.is_numeric_dtype(frame[column]) and not pd.api.types.is_bool_dtype(frame[column])
    known_labels = {} if numeric else {label_key(name): name for name in encode(frame[column]).names}
    if label_key(_bare(rest)) in known_labels:  # Such as "under 25", where that is a category.
        return [Condition(column=column, test="is", value=known_labels[label_key(_bare(rest))])]
    if ends := re.fullmatch(r"(?:between|from)\s+(\S+)\s+(?:and|to)\s+(\S+)", rest, re.IGNORECASE):
        sides = (
            _conditions(f"{column} >= {ends[1]}", frame, [column]),
            _conditions(f"{column} <= {ends[2]}", frame, [column]),
        )
        if _number(ends[1], column) > _number(ends[2], column):
            raise InputError(messages.range_reversed(text.strip()))
        return [*sides[0], *sides[1]]
    test, value = next(
        (test, _bare(rest[len(word) :]))
        for test, words in _TESTS.items()
        for word in words
        if rest.lower().startswith(word) and not (word[-1:].isalpha() and rest[len(word) :][:1].isalnum())
    )
    if test in ("blank", "filled") and not value:
        return [Condition(column=column, test=test)]
    if not value or test in ("blank", "filled"):
        raise InputError(messages.incomplete_condition(text.strip()))
    if numeric and test != "contains":
        return [Condition(column=column, test=test, value=_number(value, column))]
    if test in _ORDER:
        raise InputError(messages.column_not_numeric(column))
    if test != "contains" and label_key(value) not in known_labels:
        raise InputError(messages.unknown_value(value, column, tuple(known_labels.values())))
    condition = Condition(column=column, test=test, value=value)
    if test == "contains" and not _holds(condition, frame[column]).any():
        raise InputError(messages.never_contained(value, column))
    return [condition]


def _split(text: str, word: str, columns: Sequence[str]) -> list[str]:
    """Only where a column comes next, since a value may hold the word too."""
    parts, start = [], 0
    for found in re.finditer(rf"\s+{word}\s+", text, re.IGNORECASE):
        if _column_at(text[found.end() :], columns) and not _is_within_name(text, found.start(), columns):
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]


def _is_within_name(text: str, place: int, columns: Sequence[str]) -> bool:
    spans = (found.span() for name in columns for found in re.finditer(re.escape(name), text, re.IGNORECASE))
    return any(start < place < end for start, end in spans)


def _answer(text: str, classes: Sequence[str]) -> str:
    if not classes:
        return label_text(_number(text.rstrip(".")))
    by_key = {label_key(name): name for name in classes}
    if (key := label_key(_bare(text))) not in by_key:
        raise InputError(messages.unknown_outcome(_bare(text), classes))
    return by_key[key]


def parse(text: str, frame: pd.DataFrame, columns: Sequence[str], classes: Sequence[str]) -> TypedRule:
    """With no `classes`, the answers are numbers. Raises InputError."""
    text = " ".join(text.split())
    body, *fallback = _OTHERWISE.split(text, maxsplit=1)
    branches = []
    for part in filter(str.strip, body.split(";")):
        when, *answer = _MEANS.split(re.sub(r"^\s*if\s+", "", part, flags=re.IGNORECASE))
        if len(answer) != 1:
            raise InputError(messages.incomplete_branch(part.strip()))
        either = tuple(
            tuple(c for each in _split(option, "and", columns) for c in _conditions(each, frame, columns))
            for option in _split(when.rstrip(","), "or", columns)
        )
        branches.append(Branch(either=either, answer=_answer(answer[0].rstrip(", "), classes)))
    if not branches:
        raise InputError(messages.no_condition())
    unused = [name for name in classes if name not in (branch.answer for branch in branches)]
    if not fallback and len(unused) != 1:
        raise InputError(messages.no_otherwise())
    otherwise = _answer(fallback[0], classes) if fallback else unused[0]
    return TypedRule(text=text, branches=tuple(branches), otherwise=otherwise)


def _holds(condition: Condition, values: pd.Series) -> np.ndarray:
    """A blank passes no test but that for blanks."""
    test, filled = condition.test, values.notna().to_numpy()
    if test in ("blank", "filled"):
        return filled == (test == "filled")
    if isinstance(condition.value, float):
        compare = _ORDER.get(test, operator.eq if test == "is" else operator.ne)
        return compare(as_floats(values), condition.value) & filled
    labels, wanted = encode(values), condition.value
    fits = [
        wanted.casefold() in name.casefold()
        if test == "contains"
        else (label_key(name) == label_key(wanted)) == (test == "is")
        for name in labels.names
    ]
    return np.array([*fits, False])[labels.codes]


def columns_read(rule: TypedRule) -> set[str]:
    """The columns that the rule's conditions test."""
    return {each.column for branch in rule.branches for option in branch.either for each in option}


def answers_of(rule: TypedRule, frame: pd.DataFrame) -> np.ndarray:
    """The rule's answer to each case. The first branch that holds decides."""
    found = np.full(len(frame), rule.otherwise, dtype=object)
    for branch in reversed(rule.branches):
        for option in branch.either:
            found[np.logical_and.reduce([_holds(each, frame[each.column]) for each in option])] = (
                branch.answer
            )
    return found


def reading(rule: TypedRule) -> str:
    """How the rule was understood, for the user to check."""
    words: Mapping[str, str] = {
        ">": "is over",
        ">=": "is at least",
        "<": "is under",
        "<=": "is at most",
        "blank": "is blank",
        "filled": "is filled in",
    }

    def said(each: Condition) -> str:
        value = (
            label_text(each.value) if isinstance(each.value, float) else quoted(each.value) * bool(each.value)
        )
        return f"{each.column} {words.get(each.test, each.test)} {value}".strip()

    branches = (
        f"if {', or '.join(' and '.join(map(said, option)) for option in branch.either)}: "
        f"{quoted(branch.answer)}"
        for branch in rule.branches
    )
    return "I" + f"{'; '.join(branches)}; otherwise {quoted(rule.otherwise)}."[1:]
