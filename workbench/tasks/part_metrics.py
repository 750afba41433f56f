"""Figures beside accuracy: one for each field of a structured answer, and the further scores of a log."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from workbench import sdk
from workbench.domain.cases import Cases, as_floats
from workbench.domain.language.logged_scores import score_columns
from workbench.domain.marks import Marks
from workbench.domain.message import NO_MESSAGE
from workbench.domain.small_groups import FEWEST_PEOPLE
from workbench.tasks import mark_messages
from workbench.tasks.answer_key import AnswerKey
from workbench.tasks.glossary import Term
from workbench.tasks.marked_metrics import MarkedShare
from workbench.tasks.metrics import Mean, Metric, Share
from workbench.tasks.scored import Scored

_MOST_FIELDS = 30
_UNSURE, _BLANK = -1.0, -2.0
_BY_LETTERS = ("includes", "match")
"""Inspect's scorers that find "50 mg" in "150 mg"."""


def _name(prefix: str, part: str) -> str:
    """As a criterion can spell it."""
    return prefix + re.sub(r"\W+", "_", part.casefold()).strip("_")


def expected_fields(key: AnswerKey) -> dict[str, np.ndarray]:
    """Which cases expect each field. One that few cases have may be a case's own text, so is left out."""
    if not any(
        type(key.scorers[rule]).fields is not sdk.ReplyScorer.fields for rule in {*key.rules} & {*key.scorers}
    ):
        return {}
    own = [
        key.scorers[rule].fields(text) if text and rule in key.scorers else ()
        for rule, text in zip(key.rules, key.expected, strict=True)
    ]
    counts = Counter(name for names in own for name in names).most_common(_MOST_FIELDS)
    fewest = min(FEWEST_PEOPLE, len(own))
    return {name: np.array([name in names for names in own]) for name, count in counts if count >= fewest}


def field_values(
    fields: dict[str, np.ndarray], found: Sequence[sdk.Mark], marks: Marks, rows: np.ndarray
) -> dict[str, np.ndarray]:
    """For `Scored.parts`. A reply with nothing to read has every field wrong."""

    def values(name: str) -> np.ndarray:
        given = (each.fields.get(name, False) if each.fields else False for each in found)
        own = np.where(marks.blank, _BLANK, [_UNSURE if each is None else float(each) for each in given])
        return np.where(fields[name][rows], own, np.nan)

    return {_name("field_", name): values(name) for name in fields}


def field_metric(field: str) -> Metric:
    name = _name("field_", field)

    def marks(scored: Scored) -> Marks:
        values = scored.parts[name]
        by, reasons = np.zeros(len(values), np.int8), np.full(len(values), "", dtype=object)
        return Marks(values == 1, values < 0, values == _BLANK, by, reasons)

    return MarkedShare(
        name=name,
        words=Term(
            f"Right in “{field}”", "", "The share of replies in which this field is right, by the rule."
        ),
        value=lambda s: s.parts[name] == 1,
        marks=lambda s: s.memo(f"{name} marks", marks),
        among=lambda s: s.known & ~np.isnan(s.parts[name]),
        counts_failures=True,
    )


def logged_values(cases: Cases, replies: str | None, rows: np.ndarray) -> dict[str, np.ndarray]:
    """The log's scores of one column of replies, its main one first."""
    columns = score_columns(cases.frame.columns).get(replies or "", {})
    return {_name("", measure): as_floats(cases.frame[column])[rows] for measure, column in columns.items()}


def as_logged(found: sdk.Mark, score: float, measure: str) -> sdk.Mark:
    """The log's mark, with what the rule read. Partial credit is neither right nor wrong."""
    if np.isnan(score):
        return found
    reason = f"The log’s own score, {measure}: {score:g}."
    if score == 1 and measure in _BY_LETTERS and found.sure and not found.value:
        return sdk.Mark(True, found.answer or "", found.span, False, f"{reason} The rule finds it wrong.")
    return sdk.Mark(score >= 1, found.answer or "", found.span, score in (0, 1), reason)


def partial_credit(cases: Cases) -> tuple[str, ...]:
    """The log's main score, if it is not all ones and zeros. Accuracy could not then equal it."""
    mains = (next(iter(columns.items())) for columns in score_columns(cases.frame.columns).values())
    return tuple(_name("", name) for name, column in mains if (as_floats(cases.frame[column]) % 1 > 0).any())[
        :1
    ]


def logged_metrics(cases: Cases) -> Iterator[Metric]:
    """A log's main score is the accuracy, so it needs no figure of its own unless its name says more."""
    shown: dict[str, tuple[str, bool]] = {}
    for columns in score_columns(cases.frame.columns).values():
        for place, (measure, column) in enumerate(columns.items()):
            values, name = as_floats(cases.frame[column]), _name("", measure)
            whole = bool(np.isin(values[~np.isnan(values)], (0, 1)).all())
            if place or not whole or name == "acc_norm":
                shown[name] = measure, whole and shown.get(name, ("", True))[1]
    for name, (measure, whole) in shown.items():
        yield _logged_metric(name, measure, whole)


def _logged_metric(name: str, measure: str, whole: bool) -> Metric:
    return (Share if whole else Mean)(
        name=name,
        words=Term(
            f"The log’s {measure}", "", "The mean of the scores that the log itself gives under this name."
        ),
        unit="share" if whole else "index",
        bounds=(0, 1),
        needs="reply",
        value=lambda s: s.parts[name] == 1 if whole else s.parts[name],
        among=lambda s: s.present & ~np.isnan(s.parts[name]),
        problem=lambda s: NO_MESSAGE if name in s.parts else mark_messages.not_logged(),
    )
