"""A trained CatBoost model as a `Model`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.domain.labels import label_text
from workbench.sdk import library_messages, messages
from workbench.sdk.categories import as_numbers
from workbench.sdk.errors import ModelError
from workbench.sdk.loaders import ModelInfo, Prediction

if TYPE_CHECKING:
    import pandas as pd

_OF_CLASSES = ("Logloss", "CrossEntropy", "Focal", "MultiClass", "MultiClassOneVsAll")
_OF_COUNTS = ("Poisson", "Tweedie")
_OF_NUMBERS = ("RMSE", "MAE", "MAPE", "Quantile", "Expectile", "Huber", "Lq", "LogCosh", *_OF_COUNTS)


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
        self.info = ModelInfo(
            description=f"CatBoost ({self._loss})",
            inputs=None if unnamed else names,
            input_count=len(names) if unnamed else None,
            classes=(np.asarray(trees.classes_).tolist() or [0, 1]) if self._loss in _OF_CLASSES else None,
        )

    def predict(self, cases: pd.DataFrame) -> Prediction:
        import catboost

        table = cases.copy()
        for place, (name, values) in enumerate(cases.items()):
            # Categories are hashed as text, and a blank elsewhere in the column makes the code 1 into 1.0.
            words = place in self._words
            table[name] = values.astype(object).map(label_text) if words else as_numbers(values)

        def ask(kind: str) -> np.ndarray:
            return catboost.CatBoost.predict(self._trees, table, prediction_type=kind)

        if self.info.classes is None:
            return Prediction(numbers=ask("Exponent" if self._loss in _OF_COUNTS else "RawFormulaVal"))
        chances = ask("Probability")
        if self._loss == "MultiClassOneVsAll":
            chances = chances / chances.sum(axis=1, keepdims=True)
        return Prediction(labels=ask("Class").ravel(), probabilities=chances, classes=self.info.classes)
