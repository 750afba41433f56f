"""Models that exist only as columns of answers, which is all that many reviewers are given."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.sdk import Loader, Model, ModelError, ModelInfo, Prediction, Setting

from . import messages

if TYPE_CHECKING:
    import pandas as pd


def _numbers(values: pd.Series) -> np.ndarray:
    """A stray word is one unanswered case; a column of words is the wrong column."""
    import pandas as pd

    plain = values if pd.api.types.is_numeric_dtype(values) else values.astype(object)
    numbers = pd.to_numeric(plain, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    words = values[np.isnan(numbers) & values.notna().to_numpy()]
    if len(words) and not np.isfinite(numbers).any():
        raise ModelError(messages.words_for_numbers(str(values.name), str(words.iloc[0])))
    return numbers


class _Columns:
    def __init__(self, description: str, fields: Mapping[str, str | None]) -> None:
        self._fields = {field: column for field, column in fields.items() if column}
        inputs = list(dict.fromkeys(self._fields.values()))
        self.info = ModelInfo(description=description, inputs=inputs)

    def predict(self, cases: pd.DataFrame) -> Prediction:
        given: dict[str, Any] = {
            field: cases[column] if field in ("labels", "statuses") else _numbers(cases[column])
            for field, column in self._fields.items()
        }
        return Prediction(**given)


class _Saved(Loader):
    source_kind = "columns"

    def risk(self, source: str) -> None:
        return None


def _required(settings: Mapping[str, Any], name: str) -> Any:
    if not settings.get(name):
        raise ModelError(messages.column_not_chosen(name))
    return settings[name]


def _besides(settings: Mapping[str, Any], *outputs: str) -> str:
    named = " and ".join(f"its {name} in “{settings[name]}”" for name in outputs if settings.get(name))
    return f", with {named}" if named else ""


_DECISIONS = Setting(name="decisions", title="Its own decisions (optional)", kind="column")


class SavedScores(_Saved):
    name = "saved-scores"
    title = "Scores or probabilities"
    explanation = "One number per case, such as a risk score or the chance of the positive outcome."
    settings = (
        Setting(name="scores", title="Column of scores", kind="column"),
        _DECISIONS,
        Setting(name="chances", title="Its chances, if the scores are points (optional)", kind="column"),
        Setting(name="grades", title="Its rating grades (optional)", kind="column"),
    )

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        column = _required(settings, "scores")
        others = {"labels": settings.get("decisions"), "chances": settings.get("chances")}
        besides = _besides(settings, "decisions", "chances", "grades")
        description = f"Scores saved in the column “{column}”{besides}"
        return _Columns(description, {"scores": column, **others})


class SavedPredictions(_Saved):
    name = "saved-predictions"
    title = "Predictions"
    explanation = "The model's answer for each case: a label or a number."
    settings = (
        Setting(name="predictions", title="Column of predictions", kind="column"),
        Setting(name="confidence", title="Its confidence, from 0 to 1 (optional)", kind="column"),
        Setting(name="low", title="Low end of its range (optional)", kind="column"),
        Setting(name="high", title="High end of its range (optional)", kind="column"),
        Setting(name="statuses", title="How each written reply ended (optional)", kind="column"),
    )

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        column = _required(settings, "predictions")
        if bool(settings.get("low")) != bool(settings.get("high")):
            raise ModelError(messages.half_a_range())
        extras = {field: settings.get(field) for field in ("confidence", "low", "high", "statuses")}
        description = f"Predictions saved in the column “{column}”{_besides(settings, 'confidence')}"
        return _Columns(description, {"labels": column, **extras})


class _PerClass:
    def __init__(self, columns: Sequence[str], settings: Mapping[str, Any]) -> None:
        self._columns, self._decisions = columns, settings.get("decisions")
        description = f"Probabilities saved in {len(columns)} columns, one per class"
        self.info = ModelInfo(
            description=description + _besides(settings, "decisions"),
            inputs=[*columns, *filter(None, [self._decisions])],
            classes=_classes(columns),
        )

    def predict(self, cases: pd.DataFrame) -> Prediction:
        matrix = np.column_stack([_numbers(cases[column]) for column in self._columns])
        sums = matrix.sum(axis=1)
        if np.allclose(sums[~np.isnan(sums)], 100, atol=5):
            matrix = matrix / 100
        labels = cases[self._decisions] if self._decisions else None
        return Prediction(labels=labels, probabilities=matrix, classes=self.info.classes)


class SavedProbabilities(_Saved):
    name = "saved-probabilities"
    title = "Probabilities, one column per class"
    explanation = "Columns such as p_cat and p_dog, whose names end in the class."
    settings = (Setting(name="probabilities", title="Columns of probabilities", kind="columns"), _DECISIONS)

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        columns = list(_required(settings, "probabilities"))
        if len(columns) < 2:
            raise ModelError(messages.too_few_class_columns())
        return _PerClass(columns, settings)


def _shared_start(names: Sequence[str]) -> str:
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return "".join(letters[0] for letters in shared)


def _classes(columns: Sequence[str]) -> list[str]:
    """What is left of the names without the words that they share, as in `p_cat` and `p(dog)`."""
    start = re.sub(r"[^\W_]*$", "", _shared_start(columns))
    end = re.sub(r"^[^\W_]*", "", _shared_start([name[::-1] for name in columns])[::-1])
    names = [name[len(start) : len(name) - len(end)] for name in columns]
    numbered = [re.fullmatch(r"(\D+)(\d+)", name) for name in names]
    if all(numbered) and len({match[1] for match in numbered if match}) == 1:
        names = [match[2] for match in numbered if match]
    return names if all(names) and len(set(names)) == len(names) else list(columns)
