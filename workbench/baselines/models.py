"""The four baselines as ordinary models. The index of the frame they are given is the case's row."""

import warnings
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from workbench import baselines
from workbench.baselines import messages
from workbench.baselines.large_logistic import LargeLogistic
from workbench.baselines.median_fits import median, median_regression, median_tree
from workbench.baselines.training_data import MOST_CASES, TrainingData
from workbench.baselines.written_answers import KnownAnswers, WrittenBaseline
from workbench.domain.message import Message
from workbench.domain.wording import amount, quoted
from workbench.sdk import Draws, Model, ModelInfo, Prediction

_MOST_PROBABILITIES = 20_000_000
_MOST_COEFFICIENTS = 1_000_000
_CHANCES_AT_A_TIME = 2_000_000
_TREES_AT_ONCE = 2
_LEVELLING_CASES, _LEVELLING_ROUNDS = 2_000, 5


def fit(name: str, training: TrainingData | KnownAnswers) -> Model:
    """The named baseline, fitted once for each fold, so that no case is answered by a fit that saw it."""
    if isinstance(training, KnownAnswers):
        return WrittenBaseline(name, training)
    folds = np.unique(training.case_folds)
    if name in baselines.FITTED:
        return _Fitted(name, training, folds)
    return _Blind(name, training, folds)


def _frequencies(training: TrainingData, fold: int) -> np.ndarray:
    rows = training.fold != fold
    counts = np.bincount(training.outcomes[rows], training.weights_of(rows), len(training.classes))
    return counts / counts.sum()


def _middles(training: TrainingData, fold: int) -> tuple[float, float]:
    rows = training.fold != fold
    outcomes, weights = training.outcomes[rows], training.weights_of(rows)
    return float(np.average(outcomes, weights=weights)), median(outcomes, weights)


def _urn(training: TrainingData, fold: int) -> np.ndarray:
    """Outcomes in order, each about as often as it occurs."""
    rows = training.fold != fold
    outcomes, weights = training.outcomes[rows], training.weights_of(rows)
    if weights is None:
        return np.sort(outcomes)
    places = (np.arange(MOST_CASES) + 0.5) / MOST_CASES
    return np.quantile(outcomes, places, weights=weights, method="inverted_cdf")


def _class_prediction(
    training: TrainingData, size: int, chances: Callable[[slice], np.ndarray]
) -> Prediction:
    """`chances` gives them for some of the cases. Where all would be too many, only the highest are kept."""
    count = len(training.classes)
    if count <= 2 or count * len(training.case_folds) <= _MOST_PROBABILITIES:
        found = chances(slice(None))
        labels = pd.Categorical.from_codes(found.argmax(axis=1), training.classes)
        return Prediction(labels=labels, probabilities=found, classes=training.classes)
    codes, confidence, step = np.zeros(size, int), np.zeros(size), max(_CHANCES_AT_A_TIME // count, 1)
    for start in range(0, size, step):
        found = chances(part := slice(start, start + step))
        codes[part], confidence[part] = found.argmax(axis=1), found.max(axis=1)
    return Prediction(labels=pd.Categorical.from_codes(codes, training.classes), confidence=confidence)


def _scaled(chances: np.ndarray, factors: np.ndarray) -> np.ndarray:
    scaled = chances * factors
    scaled /= np.einsum("ij->i", scaled)[:, None]  # Several times as quick as `sum` over few classes.
    return scaled


def _about_normal(errors: np.ndarray) -> bool:
    """The mean is then the better estimate of the median too. Normal errors average 0.8 of their spread."""
    middle, spread = np.median(errors), errors.std()
    return bool(abs(middle) < 0.05 * spread and np.abs(errors - middle).mean() > 0.77 * spread)


class _Blind:
    """The two that look at no input."""

    def __init__(self, name: str, training: TrainingData, folds: np.ndarray) -> None:
        self._training, self._random = training, name == baselines.RANDOM
        if self._random:
            self._outcomes = {fold: _urn(training, fold) for fold in folds}
        elif training.classes:
            self._usual = np.array([_frequencies(training, fold) for fold in range(folds.max() + 1)])
        else:
            self._usual = np.array([_middles(training, fold) for fold in range(folds.max() + 1)])
        usual = (
            "most common outcome" if training.classes else "mean outcome, or for absolute error the median"
        )
        what = (
            "Guesses each outcome as often as it occurs." if self._random else f"Always answers the {usual}."
        )
        self.info = ModelInfo(description=what, inputs=())

    def predict(self, cases: pd.DataFrame) -> Prediction:
        training, rows = self._training, cases.index.to_numpy()
        folds = training.folds_of(rows)
        if not self._random:
            if training.classes:
                return _class_prediction(training, len(rows), lambda part: self._usual.take(folds[part], 0))
            return Prediction(numbers=self._usual[folds, 0], medians=self._usual[folds, 1])
        draws = Draws(training.keys_of(rows), f"guess {training.seed}").uniform()
        guess = np.zeros(len(rows), dtype=training.outcomes.dtype)
        for fold, outcomes in self._outcomes.items():
            own = np.flatnonzero(folds == fold)
            guess[own] = outcomes[(draws[own] * len(outcomes)).astype(int)]
        if not training.classes:
            return Prediction(numbers=guess)
        labels = pd.Categorical.from_codes(guess, training.classes)
        return Prediction(
            labels=labels, scores=draws if len(training.classes) <= 2 else None, classes=training.classes
        )


class _Fitted:
    def __init__(self, name: str, training: TrainingData, folds: np.ndarray) -> None:
        from workbench.baselines.features import Features

        self._training = replace(training, inputs=pd.DataFrame())  # Only the fitting needs them.
        self._features = Features(training.inputs, training.kinds, trends=not training.classes)
        matrix = self._features.matrix(training.inputs)
        if name == baselines.RULE and training.classes:
            matrix = matrix.astype(np.float32)  # As each tree would, in a second copy of its own.
        parts = [np.flatnonzero(training.fold != fold) for fold in folds]
        parts += [np.arange(len(training.outcomes))] * (name == baselines.RULE)  # To be put in words.
        estimators = [self._estimator(name, matrix, rows) for rows in parts]

        def fitted(estimator: Any, rows: np.ndarray) -> Any:
            return estimator.fit(
                matrix[rows], training.outcomes[rows], sample_weight=training.weights_of(rows)
            )

        # Trees use one core each and little memory. The linear fits use all cores already.
        with (
            warnings.catch_warnings(),
            ThreadPoolExecutor(_TREES_AT_ONCE if name == baselines.RULE else 1) as pool,
        ):
            warnings.simplefilter("ignore")
            fits = list(pool.map(fitted, estimators, parts))
        self._fits = dict(zip(folds, fits, strict=False))
        self._median_fits = (
            {} if training.classes else {fold: self._fit_median(name, matrix, fold) for fold in folds}
        )
        self._levels = self._common_level(matrix) if training.classes else {}
        notes: list[Message] = []
        if name == baselines.RULE:
            what = "A decision tree that asks at most three questions."
            notes = self._rule_lines(fits[-1], 0, [])
        else:
            what = f"{'Logistic' if training.classes else 'Ridge'} regression"
            what += ", on word counts for text." if "text" in training.kinds.values() else "."
        if not training.classes:
            what += " For absolute error it estimates the median."
        self.info = ModelInfo(description=f"{what} {training.how}", inputs=tuple(training.kinds), notes=notes)

    def _estimator(self, name: str, matrix: Any, rows: np.ndarray) -> Any:
        from sklearn import dummy, linear_model, tree

        outcomes, numeric = self._training.outcomes[rows], not self._training.classes
        if name == baselines.RULE:
            kind = tree.DecisionTreeRegressor if numeric else tree.DecisionTreeClassifier
            estimator = kind(max_depth=3, min_samples_leaf=min(5, max(len(rows) // 10, 1)), random_state=0)
        elif numeric:
            estimator = linear_model.Ridge()
        elif (classes := len(np.unique(outcomes))) < 2:
            estimator = dummy.DummyClassifier()
        elif (classes * matrix.shape[1] > _MOST_COEFFICIENTS and classes > 100) or classes * len(
            rows
        ) > _MOST_PROBABILITIES:
            estimator = LargeLogistic()
        else:
            estimator = linear_model.LogisticRegression(max_iter=200)
        return estimator

    def _common_level(self, matrix: Any) -> dict[int, np.ndarray]:
        """Factors for each fit's chances, which give all the fits the same average on the same cases.

        A fit without the riskiest sites states low chances, and is the one that scores those sites. Pooled,
        that would rank the sites backwards and make the baseline easy to beat (Parker and others, 2007).
        """
        some, classes = matrix[:: -(-matrix.shape[0] // _LEVELLING_CASES)], len(self._training.classes)
        factors = {fold: np.ones(classes) for fold in self._fits}
        if len(self._fits) < 2 or classes * some.shape[0] > _CHANCES_AT_A_TIME:
            return factors
        stated = {fold: self._stated(fold, some) for fold in self._fits}
        common = np.mean([each.mean(axis=0) for each in stated.values()], axis=0)
        for fold, _ in product(stated, range(_LEVELLING_ROUNDS)):
            factors[fold] *= (common + 1e-9) / (_scaled(stated[fold], factors[fold]).mean(axis=0) + 1e-9)
        return factors

    def _stated(self, fold: int, matrix: Any) -> np.ndarray:
        found, fitted = np.zeros((matrix.shape[0], len(self._training.classes))), self._fits[fold]
        found[:, fitted.classes_] = fitted.predict_proba(matrix)
        return found

    def _fit_median(self, name: str, matrix: Any, fold: int) -> Any:
        rows = np.flatnonzero(self._training.fold != fold)
        given = matrix[rows], self._training.outcomes[rows], self._training.weights_of(rows)
        if name == baselines.LINEAR and _about_normal(given[1] - self._fits[fold].predict(given[0])):
            return self._fits[fold]
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return (
                median_tree(self._fits[fold], *given) if name == baselines.RULE else median_regression(*given)
            )

    def _rule_lines(self, fitted: Any, node: int, path: list[str]) -> list[Message]:
        tree = fitted.tree_
        if tree.children_left[node] < 0:
            value = tree.value[node][0]
            answer = amount(value[0])
            if self._training.classes:
                label = self._training.classes[fitted.classes_[value.argmax()]]
                answer = f"{quoted(label)} ({value.max():.0%} of such cases)"
            return [messages.tree_leaf(path, answer)]
        wording, cut = self._features.wordings[tree.feature[node]], tree.threshold[node]
        return [
            *self._rule_lines(fitted, tree.children_left[node], [*path, wording(cut, False)]),
            *self._rule_lines(fitted, tree.children_right[node], [*path, wording(cut, True)]),
        ]

    def predict(self, cases: pd.DataFrame) -> Prediction:
        training, matrix = self._training, self._features.matrix(cases)
        folds = training.folds_of(cases.index.to_numpy())
        if training.classes:
            return _class_prediction(
                training, len(cases), lambda part: self._chances(matrix[part], folds[part])
            )
        means, medians = np.zeros((2, len(cases)))
        for fold, fitted in self._fits.items():
            if len(rows := np.flatnonzero(folds == fold)):
                means[rows] = fitted.predict(matrix[rows])
                medians[rows] = self._median_fits[fold].predict(matrix[rows])
        return Prediction(numbers=means, medians=medians)

    def _chances(self, matrix: Any, folds: np.ndarray) -> np.ndarray:
        found = np.zeros((len(folds), len(self._training.classes)))
        for fold, factors in self._levels.items():
            if len(rows := np.flatnonzero(folds == fold)):
                found[rows] = _scaled(self._stated(fold, matrix[rows]), factors)
        return found
