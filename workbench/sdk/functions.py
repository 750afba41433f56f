"""A function that answers in any of the usual shapes, as a `Model`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from workbench.domain.labels import label_key
from workbench.domain.message import Message
from workbench.sdk import messages
from workbench.sdk.errors import ModelError
from workbench.sdk.loaders import Model, ModelInfo, Prediction

if TYPE_CHECKING:
    import pandas as pd

_SPELLINGS = {
    "labels": "label labels class prediction predictions predict pred predicted_label predicted_class",
    "probabilities": "probability probabilities proba probas prob probs predict_proba",
    "scores": "score scores",
    "confidence": "confidence",
    "numbers": "number numbers",
    "low": "low lower",
    "high": "high upper",
}
_FIELDS = {word: field for field, words in _SPELLINGS.items() for word in words.split()}
_PREFIX = re.compile(r"^(p|prob|proba|probability|score)[_ .]", re.IGNORECASE)


def wrap_function(
    function: Callable[[pd.DataFrame], object],
    info: ModelInfo,
    *,
    gives: Literal["labels", "scores", "confidence", "numbers"] | None = None,
) -> Model:
    """`function` may return a `Prediction`, a value or a row of probabilities per case, or named fields.

    `gives` says what a lone value, or a score beside a label, is. Without it, words and whole numbers
    are classes and fractions are scores, and any number also serves as a predicted quantity.
    """
    return _Function(function, info, gives)


def is_function(model: object) -> bool:
    """Whether `wrap_function` made it, so that it may do anything with the values."""
    return isinstance(model, _Function)


class _Function:
    def __init__(self, function: Callable[[Any], object], info: ModelInfo, gives: str | None) -> None:
        self.info = info
        self._function = function
        self._gives = gives
        self._gave_fractions = False
        self._left_0_to_1 = False

    def predict(self, cases: pd.DataFrame) -> Prediction:
        # The fresh index protects the caller's table and shows whether the function reordered the rows.
        answers = self._function(cases.reset_index(drop=True))
        if isinstance(answers, Prediction):
            return answers
        try:
            found = self._read(answers, len(cases))
        except (TypeError, ValueError) as error:
            raise _unreadable(messages.answers_begin(repr(answers)[:80])) from error
        for field in fields(Prediction):
            if field.name != "classes" and len(found.get(field.name, cases)) != len(cases):
                raise _miscounted(len(found[field.name]), len(cases))
        return Prediction(**self._with_chances(found))

    def _with_chances(self, found: dict[str, Any]) -> dict[str, Any]:
        """With two classes, scores from 0 to 1 are the chance of the second."""
        if "scores" not in found or "probabilities" in found or len(found.get("classes") or ()) != 2:
            return found
        scores = found["scores"]
        self._left_0_to_1 |= bool(((scores < 0) | (scores > 1)).any())
        return (
            found if self._left_0_to_1 else found | {"probabilities": np.column_stack([1 - scores, scores])}
        )

    def _read(self, answers: Any, count: int) -> dict[str, Any]:
        import pandas as pd

        answers = _plain(answers)
        if isinstance(answers, tuple) and len(answers) == 2 and np.ndim(answers[1]):
            answers = {"labels": answers[0], "probabilities": answers[1]}
        if isinstance(answers, pd.DataFrame):
            answers = {name: answers[name].to_numpy() for name in answers}
        elif not isinstance(answers, Mapping):
            if answers is None or np.isscalar(answers):
                raise _unreadable(messages.no_list_of_answers())
            rows = answers if isinstance(answers, np.ndarray) else [_row(row) for row in answers]
            if len(rows) != count:
                raise _miscounted(len(rows), count)
            if not any(isinstance(row, Mapping) for row in rows):
                table = _table(rows)
                if table.ndim == 1:
                    return self._lone(table)
                return self._probabilities(table, self.info.classes)
            answers = _by_name(rows)
        return self._named(dict(answers))

    def _lone(self, values: np.ndarray) -> dict[str, Any]:
        import pandas as pd

        kind = pd.api.types.infer_dtype(values, skipna=True)
        if self._gives in ("scores", "numbers"):
            classes = self.info.classes if self._gives == "scores" else None
            return {self._gives: _floats(values), "classes": classes}
        if self._gives or kind not in ("integer", "floating", "mixed-integer-float", "decimal", "empty"):
            return {"labels": values, "classes": self.info.classes}
        numbers = _floats(values)
        # Remembered, since a later batch of probabilities may hold nothing but 0 and 1.
        self._gave_fractions |= bool((numbers[np.isfinite(numbers)] % 1).any())
        field = "scores" if self._gave_fractions else "labels"
        return {field: numbers, "numbers": numbers, "classes": self.info.classes}

    def _probabilities(self, table: np.ndarray, classes: Sequence[object] | None) -> dict[str, Any]:
        table = _floats(table)
        classes = list(range(table.shape[1]) if classes is None else classes)
        if table.ndim != 2 or len(classes) != table.shape[1]:
            raise _unreadable(messages.numbers_unlike_classes(len(classes)))
        if not are_probabilities(table):
            raise _unreadable(messages.not_chances())
        return {"probabilities": table, "classes": classes}

    def _named(self, columns: dict[Any, Any]) -> dict[str, Any]:
        classes = columns.pop("classes", self.info.classes)
        classes = None if classes is None else list(classes)
        given: dict[str, Any] = {}
        others = {}
        for name, values in columns.items():
            values = _plain(values)
            if not isinstance(values, np.ndarray) and any(isinstance(row, Mapping) for row in values):
                values = _by_name(values)
            if isinstance(values, Mapping) or hasattr(values, "columns"):
                others.update({key: _table(_plain(values[key])) for key in values})
            elif (field := _FIELDS.get(str(name).casefold())) and field not in given:
                given[field] = _table(values)
            else:
                others[name] = _table(values)
        if not given.keys() & {"labels", "numbers", "scores", "probabilities"}:
            if len(columns) == 1 and len(others) == 1:
                return self._lone(*others.values())
            # `low` and `high` beside no quantity are classes, as in low, medium and high risk.
            others = {name: _table(_plain(values)) for name, values in columns.items()} if given else others
            given = {}
        found: dict[str, Any] = {"classes": classes}
        if "labels" in given:
            labels = given.pop("labels")
            if labels.ndim > 1:
                found |= self._probabilities(labels, classes)
            elif self._gives and given.keys() & {"scores", "probabilities"}:
                found["labels"] = labels
            else:
                found |= self._lone(labels) | {"classes": classes}
        for field, values in given.items():
            if values.ndim > 1:
                found |= self._probabilities(values, classes)
            else:
                found["scores" if field == "probabilities" else field] = _floats(values)
        if "labels" in found and "scores" in found and self._gives == "confidence":
            found["confidence"] = found.pop("scores")
        elif "labels" in found and "scores" in found and self._gives != "scores":
            # Beside a label, a score may be the chance of that label or of the positive outcome.
            # Reading one as the other gives false figures, so it is used only once that is stated.
            del found["scores"]
            if (unused := messages.score_unused()) not in self.info.notes:
                self.info = replace(self.info, notes=(*self.info.notes, unused))
        if len(others) > 1 and "probabilities" not in found:
            table = np.column_stack(list(others.values()))
            if _numeric(table) and are_probabilities(_floats(table)):
                found |= self._probabilities(table, _class_names(list(others), classes))
        if not found.keys() & {"labels", "numbers", "scores", "probabilities"}:
            raise _unreadable(messages.unknown_fields(list(map(str, columns))))
        return found


def are_probabilities(table: np.ndarray) -> bool:
    """Blank rows aside. The tolerance forgives figures rounded to two places."""
    rows = table[~np.isnan(table).any(axis=1)]
    return bool((rows >= -1e-6).all() and (np.abs(rows.sum(axis=1) - 1) <= 0.02).all())


def _plain(answers: Any) -> Any:
    """Tensors as arrays, and pandas rows back in the order that they were asked in."""
    import pandas as pd

    if hasattr(answers, "detach"):
        return answers.detach().cpu().numpy()
    if isinstance(answers, pd.Series | pd.DataFrame):
        if answers.index.dtype.kind == "i" and set(answers.index) == set(range(len(answers))):
            answers = answers.sort_index()
        return answers.tolist() if isinstance(answers, pd.Series) else answers
    return np.asarray(answers) if hasattr(answers, "__array__") else answers


def _row(row: Any) -> Any:
    """A Hugging Face pipeline lists every class of a case as a label and its score."""
    if isinstance(row, list) and row and all(isinstance(p, dict) and {"label", "score"} <= {*p} for p in row):
        return {"probabilities": {p["label"]: p["score"] for p in row}} if len(row) > 1 else row[0]
    return row


def _by_name(rows: Any) -> dict[Any, list[Any]]:
    names = dict.fromkeys(name for row in rows for name in row or ())
    return {name: [(row or {}).get(name) for row in rows] for name in names}


def _table(rows: Any) -> np.ndarray:
    if not isinstance(rows, np.ndarray):
        width = next((len(row) for row in rows if np.ndim(row)), 0)
        rows = np.array([[None] * width if width and row is None else row for row in rows], dtype=object)
    return rows[:, 0] if rows.ndim == 2 and rows.shape[1] == 1 else rows


def _floats(values: np.ndarray) -> np.ndarray:
    import pandas as pd

    return np.where(pd.isna(values), np.nan, values).astype(float)


def _numeric(values: np.ndarray) -> bool:
    try:
        _floats(values)
    except (TypeError, ValueError):
        return False
    return True


def _class_names(names: list[Any], declared: Sequence[object] | None) -> Sequence[object]:
    if all(_PREFIX.match(str(name)) for name in names):
        names = [_PREFIX.sub("", name) for name in names]
    numbered = [str(name) for name in names] == [str(place) for place in range(len(names))]
    if declared is None or not numbered or {*map(label_key, declared)} == {*map(label_key, names)}:
        return names
    return declared


def _miscounted(answers: int, cases: int) -> ModelError:
    return ModelError(messages.miscounted_answers(answers, cases))


def _unreadable(detail: Message) -> ModelError:
    return ModelError(messages.unreadable_answers(detail))
