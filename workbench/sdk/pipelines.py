"""What a fitted scikit-learn estimator reveals about its inputs and its decisions."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

# Their `predict` is the most probable class, so asking for it as well would only double the time.
_PICKS_MOST_PROBABLE = frozenset(
    {"LogisticRegression", "LogisticRegressionCV", "MLPClassifier", "CalibratedClassifierCV"}
    | {"DecisionTreeClassifier", "RandomForestClassifier", "ExtraTreesClassifier"}
    | {"GradientBoostingClassifier", "HistGradientBoostingClassifier", "KNeighborsClassifier"}
    | {"GaussianNB", "MultinomialNB", "BernoulliNB", "ComplementNB", "CategoricalNB"}
    | {"LinearDiscriminantAnalysis", "QuadraticDiscriminantAnalysis"}
)
_ENSEMBLES = ("Voting", "Stacking", "OneVsRest", "OneVsOne")


def library(estimator: object) -> str:
    return type(estimator).__module__.partition(".")[0]


def steps_of(pipeline: Any) -> list[Any]:
    return [step for _, step in pipeline.steps if step is not None and not isinstance(step, str)]


def _inner(estimator: Any) -> list[Any]:
    """The fitted estimators to which a wrapper hands the same columns that it was given."""
    name = type(estimator).__name__
    if name == "FrozenEstimator":
        return [estimator.estimator]
    if name.endswith("ThresholdClassifier") or name == "TunedThresholdClassifierCV":
        return [getattr(estimator, "estimator_", estimator.estimator)]
    if name == "CalibratedClassifierCV":
        return [fold.estimator for fold in estimator.calibrated_classifiers_]
    if name == "FeatureUnion":
        return [part for _, part in estimator.transformer_list]
    if name.startswith(_ENSEMBLES):
        return list(getattr(estimator, "estimators_", ()))
    return [getattr(estimator, key) for key in ("best_estimator_", "regressor_") if hasattr(estimator, key)]


def entrances(estimator: Any) -> list[Any]:
    """The steps that receive the cases as they come."""
    inner = steps_of(estimator)[:1] if hasattr(estimator, "steps") else _inner(estimator)
    return [step for part in inner for step in entrances(part)] or [estimator]


def parts(estimator: Any) -> Iterator[Any]:
    yield estimator
    for part in steps_of(estimator) if hasattr(estimator, "steps") else _inner(estimator):
        yield from parts(part)


def decider(estimator: Any) -> Any:
    """The step whose `predict` is the whole estimator's."""
    if library(estimator) in ("sklearn", "imblearn"):
        if type(estimator).__name__ == "FrozenEstimator":
            return decider(estimator.estimator)
        if hasattr(estimator, "steps") and steps_of(estimator):
            return decider(steps_of(estimator)[-1])
        if hasattr(estimator, "best_estimator_"):
            return decider(estimator.best_estimator_)
    return estimator


def prepared(estimator: Any, table: Any) -> Any:
    """The table as it reaches the `decider`."""
    if decider(estimator) is estimator:
        return table
    if not hasattr(estimator, "steps"):
        return prepared(_inner(estimator)[0], table)
    *before, last = steps_of(estimator)
    for step in before:
        table = step.transform(table) if hasattr(step, "transform") else table  # Samplers only train.
    return prepared(last, table)


def picks_most_probable(estimator: Any) -> bool:
    last = decider(estimator)
    return library(last) == "sklearn" and type(last).__name__ in _PICKS_MOST_PROBABLE


def _branches(transformer: Any) -> Iterator[tuple[Any, list[int]]]:
    """Each part of a ColumnTransformer that is in use, with the positions of its columns."""
    for name, part, _ in transformer.transformers_:
        positions = list(transformer._transformer_to_input_indices[name])
        if positions and not (isinstance(part, str) and part == "drop"):
            yield part, positions


def _splits_columns(step: Any) -> bool:
    return hasattr(step, "transformers_") and hasattr(step, "_transformer_to_input_indices")


def used_columns(estimator: Any, names: Sequence[str]) -> list[str]:
    """Without the columns that were in the training table but are dropped unread, such as an id."""
    steps = entrances(estimator)
    if getattr(estimator, "passthrough", False) or not all(map(_splits_columns, steps)):
        return list(names)
    if any(list(getattr(step, "feature_names_in_", ())) != list(names) for step in steps):
        return list(names)
    used = {position for step in steps for _, positions in _branches(step) for position in positions}
    return [name for position, name in enumerate(names) if position in used]


def known_categories(estimator: Any, columns: Sequence[Any]) -> dict[Any, list[object]]:
    """The categories of each column that reaches an encoder unchanged, with NaN if it takes blanks."""
    found: dict[Any, list[object]] = {}
    for column, categories in _encoded(estimator, list(columns)):
        found.setdefault(column, []).extend(categories)
    return found


def _encoded(step: Any, columns: list[Any]) -> Iterator[tuple[Any, list[object]]]:
    if hasattr(step, "steps"):
        blank: list[object] = []
        for part in steps_of(step):
            if type(part).__name__ != "SimpleImputer":
                yield from ((column, known + blank) for column, known in _encoded(part, columns))
                return
            if part.missing_values is None or part.missing_values != part.missing_values:
                blank = [None if part.missing_values is None else math.nan]
            else:
                blank = [part.missing_values]
    elif _splits_columns(step):
        if step.n_features_in_ == len(columns):
            for part, positions in _branches(step):
                yield from _encoded(part, [columns[position] for position in positions])
    elif library(step) == "sklearn" and columns and len(getattr(step, "categories_", ())) == len(columns):
        yield from zip(columns, (known.tolist() for known in step.categories_), strict=True)
    elif type(step).__name__.startswith("HistGradientBoosting"):
        yield from _encoded(getattr(step, "_preprocessor", None), columns)
    else:
        for part in _inner(step):
            yield from _encoded(part, columns)
