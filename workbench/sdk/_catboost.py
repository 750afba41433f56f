"""A trained CatBoost model as a `Model`."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.domain.labels import label_key, label_text
from workbench.sdk import library_messages, messages
from workbench.sdk.booster_training import Unrecorded, catboost_had_offset
from workbench.sdk.boosters import without_offset
from workbench.sdk.categories import as_numbers
from workbench.sdk.errors import ModelError
from workbench.sdk.loaders import ModelInfo, Prediction

if TYPE_CHECKING:
    import pandas as pd

_OF_CLASSES = ("Logloss", "CrossEntropy", "Focal", "MultiClass", "MultiClassOneVsAll")
_OF_COUNTS = ("Poisson", "Tweedie")
_OF_NUMBERS = ("RMSE", "MAE", "MAPE", "Quantile", "Expectile", "Huber", "Lq", "LogCosh", *_OF_COUNTS)
_NEVER_SEEN = "(no such category)"
_MOST_TRIED = 2_000


def _as_truth(text: str) -> str:
    return {"1": "True", "0": "False"}.get(label_key(text), text)


_SPELLINGS: tuple[Callable[[str], str], ...] = (
    str,
    _as_truth,
    lambda text: f"{text}.0" if text.removeprefix("-").isdecimal() else text,
    label_key,
    lambda text: _as_truth(text).lower(),
    str.upper,
    str.title,
    lambda text: f" {text}",
)


def is_catboost(saved: Any) -> bool:
    return any(kind.__module__.startswith("catboost.") for kind in type(saved).__mro__)


class Trees:
    def __init__(self, trees: Any) -> None:
        if not trees.is_fitted():
            raise ModelError(messages.untrained())
        self._trees = trees
        self._loss = str(trees.get_all_params().get("loss_function", "")).partition(":")[0]
        if self._loss not in (*_OF_CLASSES, *_OF_NUMBERS) or trees.get_embedding_feature_indices():
            raise ModelError(library_messages.unknown_catboost(self._loss))
        names = list(trees.feature_names_)
        unnamed = names == [str(place) for place in range(len(names))]
        self._words = {*trees.get_cat_feature_indices(), *trees.get_text_feature_indices()}
        self._tried = dict.fromkeys(trees.get_cat_feature_indices(), 0)
        self._spellings: dict[int, Callable[[str], str]] = {}
        self.info = ModelInfo(
            description=f"CatBoost ({self._loss})",
            inputs=None if unnamed else names,
            input_count=len(names) if unnamed else None,
            classes=(np.asarray(trees.classes_).tolist() or [0, 1]) if self._loss in _OF_CLASSES else None,
        )

    def _unrecorded(self, cases: pd.DataFrame) -> Unrecorded:
        return Unrecorded(
            had_offset=catboost_had_offset(self._trees, self._loss),
            takes_offset=not self._loss.startswith("MultiClass"),
        )

    def _ask(self, table: pd.DataFrame, kind: str = "RawFormulaVal") -> np.ndarray:
        import catboost

        return catboost.CatBoost.predict(self._trees, table, prediction_type=kind)

    def _respell(self, table: pd.DataFrame, place: int, blank: np.ndarray) -> None:
        """Categories are kept only as hashes of their text, and one spelt otherwise is ignored in silence.

        So the model's spelling is the first that it answers differently from a category that it never saw.
        """

        def spelt(how: Callable[[str], str], rows: int | None = None) -> pd.Series:
            texts = table.iloc[:rows, place]
            return texts.where(blank[:rows], texts.map({text: how(text) for text in texts.unique()}))

        def answers(texts: pd.Series) -> np.ndarray:
            trial = table.head(len(texts)).copy()
            trial.isetitem(place, texts)
            return self._ask(trial)

        if place not in self._spellings and (left := _MOST_TRIED - self._tried[place]) > 0:
            self._tried[place] += int((~blank[:left]).sum())
            unheard = answers(spelt(lambda _: _NEVER_SEEN, left))
            heard = (how for how in _SPELLINGS if not np.array_equal(answers(spelt(how, left)), unheard))
            if found := next(heard, None):
                self._spellings[place] = found
        if self._spellings.get(place, str) is not str:
            table.isetitem(place, spelt(self._spellings[place]))

    def predict(self, cases: pd.DataFrame) -> Prediction:
        from scipy.special import expit

        cases, offset = without_offset(cases)
        table = cases.copy()
        for place, (name, values) in enumerate(cases.items()):
            # A blank elsewhere in the column makes the code 1 into 1.0.
            words = place in self._words
            table[name] = values.astype(object).map(label_text) if words else as_numbers(values)
        for place in self._tried:
            self._respell(table, place, cases.iloc[:, place].isna().to_numpy())
        if self.info.classes is None:
            numbers = self._ask(table) + (0 if offset is None else offset)
            return Prediction(numbers=np.exp(numbers) if self._loss in _OF_COUNTS else numbers)
        if offset is not None:
            chance = expit(self._ask(table) + offset)
            return Prediction(probabilities=np.column_stack([1 - chance, chance]), classes=self.info.classes)
        chances, labels = self._ask(table, "Probability"), self._ask(table, "Class").ravel()
        if self._loss == "MultiClassOneVsAll":
            chances = chances / chances.sum(axis=1, keepdims=True)
        return Prediction(labels=labels, probabilities=chances, classes=self.info.classes)
