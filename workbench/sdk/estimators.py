"""A fitted scikit-learn estimator as a `Model`."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from workbench.sdk import (
    _catboost,
    _gradients,
    _statsmodels,
    _torch,
    _tree_counts,
    boosters,
    messages,
    pipelines,
)
from workbench.sdk.booster_training import Unrecorded
from workbench.sdk.categories import as_numbers, match_categories
from workbench.sdk.errors import ModelError
from workbench.sdk.functions import are_probabilities, wrap_function
from workbench.sdk.loaders import Model, ModelInfo, Prediction

if TYPE_CHECKING:
    import pandas as pd


def wrap_estimator(
    estimator: Any, info: ModelInfo | None = None, *, gives: Literal["scores", "numbers"] | None = None
) -> Model:
    """A fitted estimator, pipeline, search, booster, regression or torch module as a `Model`, or ModelError.

    `info` and `gives` are for a torch module, which does not know its columns, its classes or what a lone
    output is.
    """
    if _torch.is_module(estimator):
        return _torch.Network(estimator, info or ModelInfo(), gives)
    if _statsmodels.is_results(estimator):
        return _statsmodels.Regression(estimator)
    if _catboost.is_catboost(estimator):
        return _catboost.Trees(estimator)
    _check_usable(estimator)
    if not hasattr(estimator, "fit") and (booster := boosters.booster_of(estimator)):
        return boosters.as_model(booster)
    return _Estimator(estimator)


def _check_usable(estimator: Any) -> None:
    from sklearn.base import BaseEstimator, ClusterMixin
    from sklearn.exceptions import NotFittedError
    from sklearn.utils.validation import check_is_fitted

    last = pipelines.decider(estimator)
    if isinstance(estimator, type) or not hasattr(estimator, "predict"):
        raise ModelError(messages.not_a_model(type(last).__name__))
    if isinstance(last, BaseEstimator) and pipelines.library(last) in ("sklearn", "xgboost", "lightgbm"):
        if isinstance(last, ClusterMixin):
            raise ModelError(messages.only_clusters(type(last).__name__))
        try:
            check_is_fitted(last)
        except NotFittedError:
            raise ModelError(messages.untrained()) from None


class _Estimator:
    def __init__(self, estimator: Any) -> None:
        self._estimator = estimator
        entrances = pipelines.entrances(estimator)
        last = pipelines.decider(estimator)
        # A booster that is given the cases directly needs its categories typed as such.
        found = [boosters.booster_of(step) for step in entrances]
        self._booster = found[0] if all(found) else None
        names = self._booster.names if self._booster else getattr(estimator, "feature_names_in_", None)
        self._names = None if names is None else [str(name) for name in names]
        self._count = getattr(estimator, "n_features_in_", None)
        classes = getattr(estimator, "classes_", None)
        several = isinstance(classes, list) and bool(classes) and np.ndim(classes[0]) > 0
        if several or getattr(last, "multilabel_", False):
            raise ModelError(messages.several_outcomes())
        self._classes = None if classes is None else np.asarray(classes)
        self._known = pipelines.known_categories(estimator, self._names or range(self._count or 0))
        text = not self._names and any(hasattr(step, "build_analyzer") for step in entrances)
        self.info = ModelInfo(
            description=type(last).__name__,
            takes="text" if text else "table",
            inputs=self._names and pipelines.used_columns(estimator, self._names),
            input_count=None if self._names or text else self._count,
            classes=None if self._classes is None else self._classes.tolist(),
        )
        # An object of the team's own need not say whether it classifies.
        self._unknown = None
        if self._classes is None and not _is_regressor(last):
            self._unknown = wrap_function(lambda cases: estimator.predict(self._table(cases)), self.info)

    def _table(self, cases: pd.DataFrame) -> Any:
        if self.info.takes == "text":
            return cases.iloc[:, 0]
        table = cases.reindex(columns=self._names) if self._names else cases.copy()
        if self._booster:
            return self._booster.table(table)
        for key, known in self._known.items():
            column = key if self._names else table.columns[key]
            table[column] = match_categories(table[column], known)
        return table.to_numpy() if self._count and not self._names else table

    def _known_categories(self, cases: pd.DataFrame) -> dict[Any, list[object]]:
        if self._booster:
            return boosters.known_categories(self._booster, cases)
        return {key if self._names else cases.columns[key]: known for key, known in self._known.items()}

    def _unrecorded(self, cases: pd.DataFrame) -> Unrecorded:
        last = pipelines.decider(self._estimator)
        if not (booster := boosters.booster_of(last)):
            trees = _tree_counts.trees_of(last)
            held = 0 < (rows := _tree_counts.training_rows(trees)) <= len(cases) and (
                _tree_counts.hold_training_rows(
                    trees, pipelines.prepared(self._estimator, self._table(cases))
                )
            )
            return Unrecorded(training_rows=rows, holds_training_rows=held)
        # Its scikit-learn interface, unlike its file, records a code for missing values.
        missing = getattr(last, "missing", None)
        found = booster.unrecorded(
            cases if self._booster and (missing is None or np.isnan(missing)) else None
        )
        return replace(found, missing_codes=(0.0,) if 0 in found.missing_codes else ())

    def _with_offset(self, cases: pd.DataFrame, offset: np.ndarray) -> Prediction:
        last, table = (
            pipelines.decider(self._estimator),
            pipelines.prepared(self._estimator, self._table(cases)),
        )
        booster = boosters.booster_of(last)
        assert booster
        values = np.asarray(booster.with_offset(table, offset, last), dtype=float)
        if self._classes is None:
            return Prediction(numbers=values)
        return Prediction(probabilities=np.column_stack([1 - values, values]), classes=self.info.classes)

    def predict(self, cases: pd.DataFrame) -> Prediction:
        cases, offset = boosters.without_offset(cases)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            if self._unknown:
                return self._unknown.predict(cases)
            if offset is not None:
                return self._with_offset(cases, offset)
            try:
                return self._answer(self._table(cases))
            except ValueError as error:
                # Words where numbers belong are the fault of a column, not of one case after another.
                if "could not convert string to float" in str(error):
                    for name, values in cases.select_dtypes(exclude=["number", "bool"]).items():
                        quoted = any(repr(word) in str(error) for word in values.dropna().unique())
                        if quoted and name not in self._known:
                            as_numbers(values)
                raise

    def gradient(self, cases: pd.DataFrame, classes: Sequence[object] | None) -> pd.DataFrame | None:
        places = None if classes is None else _gradients.class_places(classes, self.info.classes)
        if self.info.takes != "table" or (places is None and (classes is not None or self.info.classes)):
            return None
        with warnings.catch_warnings(action="ignore"):
            try:
                slopes = _gradients.slopes_of(self._estimator, self._table(cases), places)
            except ValueError:  # It refuses one of the cases, which `predict` reports.
                return None
        if slopes is None:
            return None
        return _gradients.by_column(slopes, self._names or list(cases.columns), cases)

    def _answer(self, table: Any) -> Prediction:
        estimator, classes = self._estimator, self.info.classes
        if self._classes is None:
            return Prediction(numbers=_one_each(estimator.predict(table)))
        if not hasattr(estimator, "predict_proba"):
            scored = len(self._classes) == 2 and hasattr(estimator, "decision_function")
            labels = _one_each(estimator.predict(table))
            scores = estimator.decision_function(table) if scored else None
            return Prediction(labels=labels, scores=scores, classes=classes)
        probabilities = np.asarray(estimator.predict_proba(table))
        usable = probabilities.ndim == 2 and are_probabilities(probabilities)
        if usable and pipelines.picks_most_probable(estimator):
            labels = self._classes[probabilities.argmax(axis=1)]
        else:
            labels = _one_each(estimator.predict(table))
        return Prediction(labels=labels, probabilities=probabilities if usable else None, classes=classes)


def _is_regressor(estimator: Any) -> bool:
    from sklearn.base import RegressorMixin

    return isinstance(estimator, RegressorMixin)


def _one_each(answers: Any) -> np.ndarray:
    answers = np.asarray(answers)
    if answers.size != len(answers):
        raise ModelError(messages.several_outcomes())
    return answers.ravel()
