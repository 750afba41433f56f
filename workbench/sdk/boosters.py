"""XGBoost's and LightGBM's own model objects, whether read from a native file or from a pickle."""

from __future__ import annotations

import contextlib
import json
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.domain.message import Message
from workbench.sdk import booster_training, messages
from workbench.sdk.booster_training import OFFSET, Unrecorded
from workbench.sdk.categories import as_numbers, match_categories
from workbench.sdk.errors import ModelError
from workbench.sdk.loaders import Model, ModelInfo, Prediction

if TYPE_CHECKING:
    import pandas as pd


def booster_of(estimator: Any) -> _XGBoost | _LightGBM | None:
    """The booster that the estimator is, or that its scikit-learn interface holds."""
    bases = {(base.__module__.partition(".")[0], base.__name__) for base in type(estimator).__mro__}
    if ("xgboost", "Booster") in bases:
        return _XGBoost(estimator)
    if ("xgboost", "XGBModel") in bases:
        return _XGBoost(estimator.get_booster())
    if ("lightgbm", "Booster") in bases:
        return _LightGBM(estimator)
    if ("lightgbm", "LGBMModel") in bases:
        return _LightGBM(estimator.booster_)
    return None


def as_model(booster: _XGBoost | _LightGBM) -> Model:
    return _Booster(booster)


def known_categories(booster: _XGBoost | _LightGBM, cases: pd.DataFrame) -> dict[Any, list[object]]:
    return {cases.columns[place]: known for place, known in booster.categories(cases).items()}


def _coded(cases: pd.DataFrame, categories: dict[int, list[Any]]) -> pd.DataFrame:
    """Numbers and categories only. An unknown category becomes a blank, as in the libraries' own use."""
    import pandas as pd

    columns = {}
    for place, (name, values) in enumerate(cases.items()):
        if place in categories:
            known = pd.Index(categories[place])
            codes = known.astype(object).get_indexer(match_categories(values, categories[place]))
            columns[name] = pd.Categorical.from_codes(codes, known)
        else:
            columns[name] = as_numbers(values)
    return pd.DataFrame(columns, index=cases.index)


def without_offset(cases: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray | None]:
    if OFFSET not in cases.columns:
        return cases, None
    if not np.isfinite(offset := as_numbers(cases[OFFSET])).all():
        raise ValueError(messages.no_offset())
    return cases.drop(columns=OFFSET), offset


def _link_of(objective: str, gives: str) -> Callable[[np.ndarray], np.ndarray]:
    """What turns the sum of its trees into its answer."""
    from scipy.special import expit

    if gives == "labels":
        return lambda margins: margins > 0
    if gives != "numbers":
        return expit
    return np.exp if objective in ("poisson", "gamma", "tweedie", "cox", "aft") else np.asarray


class _XGBoost:
    library = "XGBoost"

    def __init__(self, booster: Any) -> None:
        self._booster = booster
        learner = json.loads(booster.save_config())["learner"]
        objective = learner["objective"]["name"]
        self.names = booster.feature_names
        self.count = booster.num_features()
        self.width = max(1, int(learner["learner_model_param"]["num_class"]))
        self.gives = "numbers"
        if objective in ("binary:logistic", "binary:logitraw") or objective.startswith("multi:"):
            self.gives = "probabilities"
        elif objective == "binary:hinge":
            self.gives = "labels"
        elif objective == "reg:logistic":
            self.gives = "shares"
        self._link = _link_of(objective.partition(":")[2], self.gives)
        self._margins = objective in ("binary:logitraw", "multi:softmax")
        # Early stopping leaves the later rounds in the file, and XGBClassifier leaves them out.
        self._rounds = int(booster.attr("best_iteration") or booster.num_boosted_rounds() - 1) + 1
        self.notes = []
        if self._rounds < booster.num_boosted_rounds():
            self.notes = [messages.best_rounds_used(self._rounds)]
        self._categories = self._stored_categories()

    def _stored_categories(self) -> dict[int, list[Any]]:
        places = [place for place, kind in enumerate(self._booster.feature_types or ()) if kind == "c"]
        if not places:
            return {}
        if hasattr(self._booster, "get_categories"):
            stored = self._booster.get_categories(export_to_arrow=True)
            if not stored.empty():
                columns = stored.to_arrow()
                return {place: columns[place][1].to_pylist() for place in places}
        if self.names:
            raise ModelError(messages.categories_unnamed())
        return {}  # Trained on an array, in which the categories were already numbers.

    def categories(self, cases: pd.DataFrame) -> dict[int, list[Any]]:
        return self._categories

    def unrecorded(self, cases: pd.DataFrame | None) -> Unrecorded:
        """`cases` is None where it is known what stood for a missing value."""
        codes: tuple[float, ...] = ()
        if cases is not None:
            with contextlib.suppress(ModelError):  # It refuses some of the cases, which `predict` reports.
                numbers = _coded(cases, self._categories).select_dtypes("number").to_numpy()
                codes = booster_training.xgboost_missing_codes(self._booster, numbers)
        return Unrecorded(codes, booster_training.xgboost_had_offset(self._booster), self.width == 1)

    def with_offset(self, table: Any, offset: np.ndarray, interface: Any = None) -> np.ndarray:
        """`interface` is the scikit-learn estimator that holds it, if one does."""
        import xgboost

        if interface is not None:
            return self._link(interface.predict(table, output_margin=True, base_margin=offset))
        matrix = xgboost.DMatrix(table, enable_categorical=True, base_margin=offset)
        return self._link(
            self._booster.predict(matrix, output_margin=True, iteration_range=(0, self._rounds))
        )

    def table(self, cases: pd.DataFrame) -> Any:
        table = _coded(cases, self._categories)
        return table if self.names or self._categories else table.to_numpy()

    def answer(self, cases: pd.DataFrame) -> np.ndarray:
        import xgboost
        from scipy.special import expit, softmax

        matrix = xgboost.DMatrix(self.table(cases), enable_categorical=True)
        values = self._booster.predict(matrix, output_margin=self._margins, iteration_range=(0, self._rounds))
        if self._margins:
            return softmax(values, axis=1) if self.width > 1 else expit(values)
        return values


class _LightGBM:
    library = "LightGBM"

    def __init__(self, booster: Any) -> None:
        self._booster = booster
        text = booster.model_to_string(num_iteration=1)
        found = re.search(r"^objective=(\w+)", text, re.MULTILINE)
        objective = found[1] if found else "custom"
        self.count = booster.num_feature()
        names = booster.feature_name()
        self.names = None if names == [f"Column_{place}" for place in range(self.count)] else names
        self.width = booster.num_model_per_iteration()
        self.gives = "numbers"
        if objective in ("binary", "multiclass", "multiclassova"):
            self.gives = "probabilities"
        elif objective == "cross_entropy":
            self.gives = "shares"
        self.notes: list[Message] = []
        self._link = _link_of(objective, self.gives)
        steepness = re.search(r"^objective=binary sigmoid:(\S+)", text, re.MULTILINE)
        self._steepness = float(steepness[1]) if steepness else 1.0
        self._had_offset = booster_training.lightgbm_had_offset(text, objective)
        declared = re.search(r"^\[categorical_feature: ([\d,]+)\]", text, re.MULTILINE)
        self._declared = [int(place) for place in declared[1].split(",")] if declared else []

    def unrecorded(self, cases: pd.DataFrame | None) -> Unrecorded:
        return Unrecorded((), self._had_offset, self.width == 1)

    def with_offset(self, table: Any, offset: np.ndarray, interface: Any = None) -> np.ndarray:
        raw = (self._booster if interface is None else interface).predict(table, raw_score=True)
        return self._link(self._steepness * (raw + offset))

    def categories(self, cases: pd.DataFrame) -> dict[int, list[Any]]:
        import pandas as pd

        # The file lists each column's categories in order, but not which columns they belong to.
        lists = self._booster.pandas_categorical or []
        words = [place for place, kind in enumerate(cases.dtypes) if isinstance(kind, pd.StringDtype)]
        if len(words) == len(lists) and all(isinstance(value, str) for known in lists for value in known):
            places = words
        elif len(self._declared) == len(lists) or not lists:
            places = self._declared if lists else []
        else:
            raise ModelError(messages.categories_unplaced())
        return dict(zip(sorted(places), lists, strict=True))

    def table(self, cases: pd.DataFrame) -> Any:
        categories = self.categories(cases)
        table = _coded(cases, categories)
        return table if self.names or categories else table.to_numpy()

    def answer(self, cases: pd.DataFrame) -> np.ndarray:
        values = self._booster.predict(self.table(cases))
        if self.gives == "probabilities" and self.width > 1:
            # One-against-the-rest chances do not add up to 1 by themselves.
            return values / values.sum(axis=1, keepdims=True)
        return values


class _Booster:
    def __init__(self, booster: _XGBoost | _LightGBM) -> None:
        self._booster = booster
        classifies = booster.gives in ("probabilities", "labels")
        self.info = ModelInfo(
            description=f"{booster.library} {'classifier' if classifies else 'regressor'}",
            inputs=booster.names,
            input_count=None if booster.names else booster.count,
            classes=list(range(max(2, booster.width))) if classifies else None,
            notes=booster.notes,
        )

    def _known_categories(self, cases: pd.DataFrame) -> dict[Any, list[object]]:
        return known_categories(self._booster, cases)

    def _unrecorded(self, cases: pd.DataFrame) -> Unrecorded:
        return self._booster.unrecorded(cases)

    def predict(self, cases: pd.DataFrame) -> Prediction:
        booster, (cases, offset) = self._booster, without_offset(cases)
        answers = (
            booster.answer(cases) if offset is None else booster.with_offset(booster.table(cases), offset)
        )
        values = np.asarray(answers, dtype=float).reshape(len(cases), -1)
        gives, classes = self._booster.gives, self.info.classes
        if gives == "probabilities" and values.shape[1] == self._booster.width:
            table = values if values.shape[1] > 1 else np.hstack([1 - values, values])
            return Prediction(probabilities=table, classes=classes)
        if values.shape[1] > 1:
            raise ModelError(messages.several_outcomes(values.shape[1]))
        if gives == "labels":
            return Prediction(labels=values[:, 0].astype(int), classes=classes)
        if gives == "shares":
            # This objective serves both for yes/no outcomes and for quantities between 0 and 1.
            return Prediction(numbers=values[:, 0], scores=values[:, 0], classes=[0, 1])
        return Prediction(numbers=values[:, 0])
