"""XGBoost's and LightGBM's own model objects, whether read from a native file or from a pickle."""

from __future__ import annotations

import json
import re
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.domain.message import Message
from workbench.sdk import messages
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

    def cautions(self, cases: pd.DataFrame) -> list[Message]:
        """A sparse matrix leaves out its zeros, which XGBoost then learns as missing. It has no names."""
        import pandas as pd

        if self.names or self._categories:
            return []
        try:
            table = self.table(cases)
            if not (table == 0).any():
                return []
            moved = ~np.isclose(self.answer(cases), self.answer(pd.DataFrame(table).mask(table == 0)), 0.01)
        except (ModelError, ValueError):  # It refuses some of the cases, which `predict` reports.
            return []
        if moved.reshape(len(table), -1).any(axis=1).mean() < 0.02 or self._saw_zeros(table):
            return []
        return [messages.may_be_sparse()]

    def _saw_zeros(self, table: np.ndarray) -> bool:
        """Whether its trees show that zeros were values in training."""
        trees = json.loads(self._booster.save_raw("json"))["learner"]["gradient_booster"]
        trees = trees.get("gbtree", trees)["model"].get("trees", ())
        keys = ("left_children", "split_indices", "split_conditions", "default_left")
        child, column, cut, blanks_left = (np.array([v for tree in trees for v in tree[key]]) for key in keys)
        if not len(child):
            return False
        filled = np.nan_to_num(table)
        telling = (child >= 0) & (table == 0).any(axis=0)[column]
        counts = ((filled >= 0) & (filled % 1 == 0)).all(axis=0)[column]
        # Only zeros can have gone left at such a split.
        if (telling & counts & (cut > 0) & (cut <= 1) & (blanks_left == 0)).any():
            return True
        # Blanks go left, or stand alone on the right, only where training had some.
        had_blanks = (blanks_left == 1) | (cut > filled.max(axis=0)[column])
        return bool(telling.sum() >= 10 and not had_blanks[telling].any())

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
        declared = re.search(r"^\[categorical_feature: ([\d,]+)\]", text, re.MULTILINE)
        self._declared = [int(place) for place in declared[1].split(",")] if declared else []

    def cautions(self, cases: pd.DataFrame) -> list[Message]:
        return []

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

    def _cautions(self, cases: pd.DataFrame) -> list[Message]:
        return self._booster.cautions(cases)

    def predict(self, cases: pd.DataFrame) -> Prediction:
        values = np.asarray(self._booster.answer(cases), dtype=float).reshape(len(cases), -1)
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
