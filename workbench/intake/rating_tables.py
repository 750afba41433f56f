"""Ratings from somebody's spreadsheet, long or wide, matched to a study's cases, models and rubric."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from workbench.domain.errors import InputError
from workbench.domain.labels import label_key, label_text
from workbench.domain.message import Message
from workbench.domain.rating.panel import Imported
from workbench.domain.rating.rubric import FIRST, NO, SECOND, SIDES, TIE, YES, YES_NO, Option, RubricQuestion
from workbench.domain.table import Table
from workbench.intake.long_ratings import check_columns
from workbench.intake.messages import ratings as messages
from workbench.intake.sentinels import codes_among

_MISSING = {"", "na", "n/a", "nan", "null", "-", "?"}
_SIDES = {
    **dict.fromkeys(("a", "answer a", "model_a", "model a", "left", "first"), FIRST),
    **dict.fromkeys(("b", "answer b", "model_b", "model b", "right", "second"), SECOND),
    **dict.fromkeys(("tie", "same", "about the same", "equal", "draw", "both", "neither"), TIE),
}
A_MODEL = re.compile(
    r"(?<![a-z])(?:(?:chat)?gpt|llm|llama|qwen|deepseek|mixtral|automat(?:ed|ic)"
    r"|auto[-_ ]?(?:rater|judge|grader|scorer|eval[a-z]*))(?![a-z])"
    r"|(?:claude|gemini|gemma|mistral|grok)[-_ ]?"
    r"(?:\d+[-_.b]|opus|sonnet|haiku|pro\b|flash|large|v\d)",
    re.I,
)
"""Claude and Gemma are people's names too."""
_STATED_ENDS = re.compile(r"[(\[]([01]) ?(?:[-–]|to) ?(\d{1,3})[)\]]")
_MOST_CATEGORIES, _MOST_POINTS, _FEWEST_FOR_STRAYS = 9, 101, 20


@dataclass(frozen=True)
class ColumnOrValue:
    """Where something is said: in a column, or once for the whole file."""

    column: str | None = None
    fixed: str = ""


@dataclass(frozen=True, kw_only=True)
class RatingLayout:
    """Which columns of a spreadsheet name the case, the model, the rater and the question."""

    case: str
    matches: str | None
    """The study's column that holds the same values. None: they are row numbers, from 1."""
    model: ColumnOrValue
    rival: ColumnOrValue | None = None
    """The model of answer B, where two were compared."""
    ratings: tuple[str, ...]
    rater: ColumnOrValue | None
    """None: each column of ratings is one rater's."""
    question: ColumnOrValue | None
    """None: each column of ratings is one question's."""
    scale: tuple[float, float] | None = None
    lower_is_better: tuple[str, ...] = ()


class RatingCell(NamedTuple):
    """One filled cell of ratings, matched to a row of the study's cases."""

    row: int
    models: tuple[str, ...]
    rater: str
    question: str
    text: str
    case_column: str
    case: str

    @property
    def where(self) -> Message:
        """The case, as the spreadsheet names it."""
        return messages.case_named(self.case_column, self.case)


def _texts(values: pd.Series) -> list[str]:
    return ["" if pd.isna(value) else label_text(value).strip() for value in values]


def _finder(names: Sequence[str]) -> Callable[[str], list[int]]:
    """Exact spellings first, since "a1" and "A1" may be different cases."""
    exact: dict[str, list[int]] = {}
    loose: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        if name:
            exact.setdefault(name, []).append(place)
            loose.setdefault(label_key(name), []).append(place)
    return lambda text: exact.get(text) or loose.get(label_key(text), [])


def match_ratings(
    table: Table, layout: RatingLayout, cases: pd.DataFrame, models: Sequence[str]
) -> tuple[list[RatingCell], list[Imported], list[Message]]:
    """The ratings of the study's cases and models; the cases that are listed but blank; and notes."""
    if not layout.ratings:
        raise InputError(messages.no_columns_ticked())
    if layout.rater and layout.question and len(layout.ratings) > 1:
        raise InputError(messages.columns_stand_for_nothing())
    if layout.rater is None and layout.question is None:
        raise InputError(messages.columns_stand_for_both())
    parts = [part for part in (layout.model, layout.rival, layout.rater, layout.question) if part]
    check_columns(table, [layout.case, *(part.column for part in parts if part.column), *layout.ratings])
    ids = _texts(cases[layout.matches]) if layout.matches else [str(row + 1) for row in range(len(cases))]
    find_case, find_model, found = _finder(ids), _finder(models), []
    strangers: dict[Literal["cases", "models"], list[str]] = {"cases": [], "models": []}
    blanks: dict[tuple[int, tuple[str, ...]], None] = {}
    judges: dict[str, None] = {}
    for case, named, rater, question, text in _cells(table, layout):
        rows, known = find_case(case), [find_model(name) for name in named]
        if text.casefold() in _MISSING:
            if len(rows) == 1 and all(known) and known[:1] != known[1:]:
                blanks[rows[0], tuple(sorted(models[each[0]] for each in known))] = None
            continue
        if len(rows) > 1:
            raise InputError(messages.ambiguous_case(case, len(rows), layout.matches))
        if not (rater and question):
            raise InputError(
                messages.incomplete_rating(
                    messages.case_named(layout.case, case), "question" if rater else "rater"
                )
            )
        if rater != (layout.rater and layout.rater.fixed) and A_MODEL.search(rater):
            judges[rater] = None
        elif not rows:
            strangers["cases"].append(case)
        elif not all(known):
            strangers["models"].append(named[known.index([])])
        elif len(known) == 2 and known[0] == known[1]:
            raise InputError(messages.compared_with_itself(messages.case_named(layout.case, case), named[0]))
        else:
            found.append(
                RatingCell(
                    rows[0],
                    tuple(models[each[0]] for each in known),
                    rater,
                    question,
                    text,
                    layout.case,
                    case,
                )
            )
    notes = [
        messages.ratings_left_out(len(names), kind, list(dict.fromkeys(names)))
        for kind, names in strangers.items()
        if names
    ]
    if judges:
        notes.append(messages.judges_left_out(list(judges)))
    if not found:
        raise InputError(messages.nothing_to_import(notes))
    rated = {(given.row, tuple(sorted(given.models))) for given in found}
    unrated = [
        Imported(row=row, models=pair, rater="", answers={})
        for row, pair in blanks
        if (row, pair) not in rated
    ]
    if unrated:
        notes.append(messages.cases_left_blank(len({each.row for each in unrated})))
    for model, absent in _absent([*((given.row, given.models) for given in found), *blanks]).items():
        unrated += [Imported(row=row, models=(model,), rater="", answers={}) for row in absent]
        notes.append(messages.rows_absent(model, len(absent)))
    return found, unrated, notes


def _absent(listed: Sequence[tuple[int, tuple[str, ...]]]) -> dict[str, list[int]]:
    """Gaps among another model's cases are rows that are gone. A smaller draw is the top of its list."""
    cases: dict[str, dict[int, None]] = {}
    for row, models in listed:
        if len(models) == 1:
            cases.setdefault(models[0], {})[row] = None

    def gaps(own: set[int], other: list[int]) -> set[int]:
        return set(other) - own if own < set(other) and own != set(other[: len(own)]) else set()

    wider = {model: [gaps(set(own), list(each)) for each in cases.values()] for model, own in cases.items()}
    return {model: sorted(set().union(*more)) for model, more in wider.items() if any(more)}


def _cells(table: Table, layout: RatingLayout) -> Iterator[tuple[str, list[str], str, str, str]]:
    def said(part: ColumnOrValue) -> list[str]:
        return _texts(table.frame[part.column]) if part.column else [part.fixed.strip()] * len(table.frame)

    cases, models = (
        said(ColumnOrValue(layout.case)),
        [said(part) for part in (layout.model, layout.rival) if part],
    )
    for name in layout.ratings:
        raters, questions = (
            said(part or ColumnOrValue(fixed=name)) for part in (layout.rater, layout.question)
        )
        for case, rater, question, text, *named in zip(
            cases, raters, questions, said(ColumnOrValue(name)), *models, strict=True
        ):
            yield case, named, rater, question, text


def _number(text: str) -> float | None:
    try:
        return number if math.isfinite(number := float(text)) else None
    except ValueError:
        return None


def guessed_question(key: str, title: str, texts: Sequence[str], layout: RatingLayout) -> RubricQuestion:
    """A question that the ratings could have answered."""
    asked = RubricQuestion(key=key, kind="comment", title=title)
    better, counts = -1 if title in layout.lower_is_better else 1, Counter(texts)
    keys, numbers = set(map(label_key, counts)), {text: _number(text) for text in counts}
    words = [text for text, number in numbers.items() if number is None]
    if layout.rival:
        return asked.but(kind="preference", options=SIDES)
    if keys <= {"0", "1"} and (words or ("0" in keys and layout.scale in (None, (0, 1)))):
        return asked.but(kind="yes-no", options=YES_NO, better=better)
    if len(words) < len(counts) and sum(counts[word] for word in words) < len(texts) / 2:
        if words:
            raise InputError(messages.words_among_points(title, words))
        if layout.scale is None and (strays := _strays(np.array(list(map(float, texts))))):
            raise InputError(messages.strays_among_points(title, strays))
        stated = (float(ends[1]), float(ends[2])) if (ends := _STATED_ENDS.search(title)) else None
        points = _points(title, {float(text) for text in counts}, layout.scale or stated)
        options = tuple(Option(value=label_text(point)) for point in points)
        return asked.but(kind="scale", options=options, better=better)
    spellings = {label_key(text): text for text, _ in reversed(counts.most_common())}
    if not 2 <= len(keys) <= _MOST_CATEGORIES or max(map(len, counts)) > 40:
        return asked
    names = dict.fromkeys(spellings[label_key(text)] for text, _ in counts.most_common())
    return asked.but(kind="category", options=tuple(Option(value=name) for name in names), better=better)


def _strays(points: np.ndarray) -> list[float]:
    """Codes such as 99 for "cannot say", and slips such as 55, which would be averaged with the rest."""
    if len(points) < _FEWEST_FOR_STRAYS:
        return []
    usual = (points >= 1) & (points <= 10)
    slips = np.unique(points[points > 10]).tolist() if usual.mean() >= 0.9 else []
    # Forms save 0 for a question that was passed over. On a real scale from 0, the next point is used too.
    zeros, ones = (points == 0).sum(), (points == 1).sum()
    unrated = points.max() in (5, 7) and len(np.unique(points)) > 2 and zeros > 4 * max(ones, 1)
    return (codes_among(points) if len(np.unique(points)) > 3 else []) or slips or [0.0] * bool(unrated)


def _points(title: str, used: set[float], scale: tuple[float, float] | None) -> list[float]:
    least, most = min(used), max(used)
    usual = next((top for top in (5, 7, 10, 100) if most <= top), most)
    whole = all(point.is_integer() for point in used)
    low, high = scale or (
        min(math.floor(least), 1 if usual <= 10 else 0),
        1 if most <= 1 and not whole else usual,
    )
    if not low < high:
        raise InputError(messages.reversed_scale())
    if outside := sorted(point for point in used if not low <= point <= high):
        raise InputError(messages.outside_scale(title, outside, low, high))
    steps = range(math.ceil(low), math.floor(high) + 1) if high - low < _MOST_POINTS else ()
    return sorted({float(low), float(high), *map(float, steps), *used})


def answer_of(question: RubricQuestion, given: RatingCell) -> str:
    """What a cell says, as one of the question's values. Sides are the file's."""
    if question.typed:
        return given.text
    key = label_key(given.text)
    if question.kind == "preference":
        meanings = _SIDES | dict(zip(map(label_key, given.models), (FIRST, SECOND), strict=True))
        choices = ["A", "B", "tie", *given.models]
    else:
        meanings = {label_key(each.label): each.value for each in question.options if each.label}
        meanings |= {label_key(value): value for value in question.values}
        meanings |= {"y": YES, "n": NO} if question.kind == "yes-no" else {}
        choices = list(question.values)
    if key not in meanings:
        raise InputError(
            messages.unknown_answer(given.rater, question.title, given.text, given.where, choices)
        )
    return meanings[key]


def as_imported(found: Sequence[RatingCell], questions: dict[str, RubricQuestion]) -> list[Imported]:
    """`questions` has each under its name in the file."""
    answers: dict[tuple[int, tuple[str, ...], str], dict[str, str]] = {}
    spellings: dict[str, str] = {}
    values: dict[tuple[str, str, tuple[str, ...]], str] = {}
    for given in found:
        question, rater = questions[given.question], " ".join(given.rater.split())
        if (said := (given.question, given.text, given.models)) not in values:
            values[said] = answer_of(question, given)
        value, models = values[said], given.models
        if list(models) != sorted(models):
            models, value = models[::-1], {FIRST: SECOND, SECOND: FIRST}.get(value, value)
        own = answers.setdefault((given.row, models, spellings.setdefault(rater.casefold(), rater)), {})
        if own.setdefault(question.key, value) != value:
            raise InputError(messages.conflicting_answers(given.rater, question.title, given.where, models))
    return [
        Imported(row=row, models=models, rater=rater, answers=own)
        for (row, models, rater), own in answers.items()
    ]
