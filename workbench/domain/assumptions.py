"""How the answers to open questions about values change the reading of a column."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.domain.labels import label_key, label_text
from workbench.domain.setup import ModelSpec, Setup

# The topics with which keys begin.
MISSING, BLANK_OUTCOME, PERCENT, TAGS = "missing", "blank", "percent", "tags"
KNOWN, UNSEEN, ASKED = "known", "unseen", "asked"
YES, NO, UNKNOWN = "yes", "no", "unknown"

LABELS = ("predictions", "decisions")
"""The parts of saved answers that may hold labels."""

_BETWEEN_TAGS = re.compile(r"[;,|\n]|(?<=[^\W\d]) ?[/+&] ?(?=[^\W\d])")


def key(topic: str, *subjects: str) -> str:
    """The name under which an answer is stored, such as `missing:score:-999`."""
    return ":".join((topic, *subjects))


def given(
    outcome: str | None, missing: Iterable[str], blank_outcome: str | None, percent: Iterable[str]
) -> dict[str, str]:
    """The assumptions behind the options of those names."""
    found = {key(MISSING, label_key(code)): YES for code in missing}
    found |= {key(PERCENT, name): YES for name in percent}
    if outcome and blank_outcome is not None:
        found[key(BLANK_OUTCOME, outcome)] = blank_outcome
    return found


def holds(setup: Setup, topic: str, *subjects: str) -> bool:
    """Whether the user has said yes to it."""
    return setup.assumptions.get(key(topic, *subjects)) == YES


def known_afterwards(setup: Setup) -> list[str]:
    """The columns that, by the user's word, no model could be given in use."""
    return [name for name in setup.named("withheld") if setup.assumptions.get(key(KNOWN, name)) == NO]


def missing_codes(setup: Setup, name: str) -> frozenset[str]:
    """Those for every column, `missing:CODE`, and for this column or model, `missing:NAME:CODE`."""
    parts = (each.split(":") for each, answer in setup.assumptions.items() if answer == YES)
    return frozenset(each[-1] for each in parts if each[0] == MISSING and ":".join(each[1:-1]) in ("", name))


def saved_columns(setup: Setup, *parts: str) -> dict[str, list[str]]:
    """The columns that hold those parts of saved answers, each with the models that read it."""
    found: dict[str, list[str]] = {}
    for spec in (each for each in setup.models if each.saved):
        for setting in filter(None, map(spec.settings.get, parts)):
            for name in setting if isinstance(setting, list) else [setting]:
                found.setdefault(name, []).append(spec.name)
    return found


def score_name(spec: ModelSpec) -> str:
    """What a model's scores are called in a key: their column, or else the model."""
    return str(spec.settings.get("scores", spec.name)) if spec.saved else spec.name


def full_score(setup: Setup, spec: ModelSpec) -> float:
    """The score that means certainty. Scores and cut-offs stay in the model's own units."""
    return 100.0 if holds(setup, PERCENT, score_name(spec)) else 1.0


def tag_set(label: object) -> str:
    """One spelling for the same labels in any order, such as `b;a` and `['a', 'b']`."""
    text = label_text(label).strip()
    if text[:1] + text[-1:] in ("[]", "{}", "()"):
        text = text[1:-1]
    tags = {" ".join(tag.strip().strip("'\"").casefold().split()) for tag in _BETWEEN_TAGS.split(text)}
    return "; ".join(sorted(tags - {""})) or "(none)"


def has_percent_sign(written: pd.Series) -> np.ndarray:
    """For each cell, as it was written."""
    codes, texts = pd.factorize(written)
    return np.array([*("%" in text or "％" in text for text in map(str, texts)), False])[codes]


def _relabelled(values: pd.Series, change: Callable[[str], str | None]) -> pd.Series:
    codes, distinct = pd.factorize(values)
    places, labels = pd.factorize(
        pd.Series([change(label_text(each)) for each in distinct], dtype="str"), sort=True
    )
    return pd.Series(
        pd.Categorical.from_codes(np.append(places, -1)[codes], labels), values.index, name=values.name
    )


def _number(text: str) -> float:
    return float(pd.to_numeric(label_key(text), errors="coerce"))


@dataclass(frozen=True)
class Reading:
    """What has been said of one column's values. It is false where nothing has."""

    missing: frozenset[str] = frozenset()
    blank: str | None = None
    whole: float | None = None
    """Where plain numbers are percentages, the number that 100% becomes."""
    tags: bool = False
    only_marks: bool = False
    """Fill blanks only if the column holds one other label: else a model's blank is no answer."""

    def __bool__(self) -> bool:
        return self != Reading()

    @property
    def recipe(self) -> tuple[object, ...]:
        return sorted(self.missing), self.blank, self.whole, self.tags

    def apply(self, values: pd.Series, written: Callable[[], pd.Series]) -> pd.Series:
        if self.blank is not None and (not self.only_marks or values.nunique() == 1):
            values = self._filled(values, written(), self.blank)
        if self.missing:
            values = self._without_codes(values)
        if self.whole and values.dtype.kind in "iuf":
            # A cell with a sign has been read as a fraction already. Rounding keeps 7% equal to 7.
            signed = has_percent_sign(written())
            values = values.where(~signed, (values * 100).round(10)) / (100 / self.whole)
        return _relabelled(values, tag_set) if self.tags else values

    def _filled(self, values: pd.Series, written: pd.Series, label: str) -> pd.Series:
        # Beside cells that are empty, one that says NA is something else.
        empty = values.isna() & written.isna()
        empty = empty if empty.any() else values.isna()
        if values.dtype.kind in "iuf" and not np.isnan(_number(label)):
            return values.mask(empty, _number(label))
        return _relabelled(values.astype(object).mask(empty, label), str)

    def _without_codes(self, values: pd.Series) -> pd.Series:
        if values.dtype.kind in "iuf":
            return values.mask(values.isin(list(map(_number, self.missing))))
        coded = values.isin([each for each in values.dropna().unique() if label_key(each) in self.missing])
        if not coded.any():
            return values
        kept = values.mask(coded)
        if not isinstance(kept.dtype, pd.CategoricalDtype):
            return kept
        # The code may be all that kept the column from being numbers.
        kept = kept.cat.remove_unused_categories()
        numbers = pd.to_numeric(kept.cat.categories, errors="coerce")
        plain = numbers.notna().all() and list(map(label_text, numbers)) == list(kept.cat.categories)
        return pd.to_numeric(kept.astype(object)) if plain else kept


def readings(setup: Setup) -> dict[str, Reading]:
    """By column. An input keeps its codes for missing, since models were trained on them."""
    if not setup.assumptions:
        return {}
    scores, labels = saved_columns(setup, "scores"), saved_columns(setup, *LABELS)
    answers = saved_columns(setup, *LABELS, "scores", "chances", "confidence", "low", "high", "probabilities")
    blank, found = setup.assumptions.get(key(BLANK_OUTCOME, str(setup.outcome)), UNKNOWN), {}
    for column in setup.columns:
        name, is_outcome = column.name, column.role == "outcome"
        is_label = name in labels and setup.traits.classes
        coded = column.role in ("outcome", "answers", "unit") or name in answers
        found[name] = Reading(
            missing_codes(setup, name) if coded else frozenset(),
            blank if blank != UNKNOWN and (is_outcome or is_label) else None,
            (100.0 if name in scores and not setup.traits.numeric else 1.0)
            if holds(setup, PERCENT, name)
            else None,
            (is_outcome or name in labels) and holds(setup, TAGS, str(setup.outcome)),
            only_marks=is_label and blank != UNKNOWN,
        )
    return {name: reading for name, reading in found.items() if reading}


def recipe(setup: Setup, columns: Iterable[str]) -> list[object]:
    """What the assumptions do to these columns, for the key of whatever is made from them."""
    found = readings(setup)
    return [(name, *found[name].recipe) for name in columns if name in found]


def left_to_apply(setup: Setup, columns: Iterable[str]) -> dict[str, str]:
    """For a table that holds these columns as they were read: none may be filled or divided twice."""
    found = readings(setup)
    done = {key(BLANK_OUTCOME, str(setup.outcome))}
    done |= {key(PERCENT, name) for name in columns if name in found and found[name].whole == 1}
    return {name: answer for name, answer in setup.assumptions.items() if name not in done}
