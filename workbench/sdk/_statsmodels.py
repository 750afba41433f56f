"""A fitted statsmodels regression as a `Model`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import numpy as np

from workbench.sdk import library_messages as messages
from workbench.sdk.categories import as_numbers, match_categories
from workbench.sdk.errors import ModelError
from workbench.sdk.loaders import ModelInfo, Prediction

if TYPE_CHECKING:
    import pandas as pd

_OF_CLASSES = {"MNLogit", "OrderedModel"}
# In any other, such as a time series or a Cox model, `predict` is not one case's outcome.
_KNOWN = _OF_CLASSES | {"RegressionModel", "RLM", "GLM", "BinaryModel", "CountModel", "BetaModel"}
_NAME = re.compile(r"""Q\(\s*["'](.+?)["']\s*\)|([^\W\d]\w*)\b(?!\s*[(.]|\s*=[^=])""")


def is_results(saved: Any) -> bool:
    return any(kind.__module__.startswith("statsmodels.") for kind in type(saved).__mro__)


def _level(name: object) -> str:
    """A formula names the outcome's columns as in y[yes]."""
    return found[1] if (found := re.fullmatch(r".+?\[(.*)\]", str(name))) else str(name)


def _classes(model: Any, kinds: set[str]) -> list[Any] | None:
    if "OrderedModel" in kinds:
        return list(np.asarray(model.labels).tolist())
    if "MNLogit" in kinds:
        return [_level(model._ynames_map[place]) for place in sorted(model._ynames_map)]
    if "BinaryModel" not in kinds and type(getattr(model, "family", None)).__name__ != "Binomial":
        return None
    names = getattr(model, "endog_names", "")  # Gone, if it was saved without its data.
    # Of an outcome in words, a binomial GLM gives the chance of the first.
    worded = isinstance(names, list) and all(_level(name) != name for name in names)
    return [_level(name) for name in reversed(names)] if worded else [0, 1]


class Regression:
    def __init__(self, results: Any) -> None:
        if not hasattr(results, "params") or not hasattr(results, "model"):
            raise ModelError(messages.not_fitted())
        self._results, model = results, results.model
        kinds, title = {kind.__name__ for kind in type(model).__mro__}, type(model).__name__
        if not kinds & _KNOWN or hasattr(model, "exog_infl"):
            raise ModelError(messages.unknown_regression(title))
        # Left out, statsmodels takes these as zero without a word.
        if any(np.any(getattr(model, name, None)) for name in ("offset", "exposure")):
            raise ModelError(messages.needs_offset())
        classes = _classes(model, kinds)
        self._formula = getattr(model, "formula", None)
        self._known: dict[str, list[object]] = {}
        self._constant: int | None = None
        if self._formula is not None:
            outcome, _, terms = str(self._formula).partition("~")
            if classes is None and re.search(r"(?<!\bQ)\(", outcome):
                raise ModelError(messages.transformed_outcome(outcome.strip()))
            trained = model.data.frame
            used = dict.fromkeys(quoted or bare for quoted, bare in _NAME.findall(terms))
            names = [name for name in used if name in trained]
            for name in names:
                if trained[name].dtype.kind not in "iufM":
                    self._known[name] = trained[name].dropna().unique().tolist()
        else:
            # The model's own list of names is lost where it was saved without its data.
            names = list(map(str, getattr(results.params, "index", range(len(results.params)))))
            if "OrderedModel" in kinds:
                names = names[: model.k_vars]
            elif extra := getattr(model, "k_extra", 0):
                names = names[:-extra]
            if model.k_constant and model.data.const_idx is not None:
                self._constant = int(model.data.const_idx)
                del names[self._constant]
        unnamed = self._formula is None and all(map(str.isdigit, names))
        self.info = ModelInfo(
            description=f"statsmodels {title}",
            inputs=None if unnamed else names,
            input_count=len(names) if unnamed else None,
            classes=classes,
        )

    def _known_categories(self, cases: pd.DataFrame) -> dict[str, list[object]]:
        return self._known

    def _answers(self, cases: pd.DataFrame) -> np.ndarray:
        if self._formula is not None:
            return np.asarray(self._results.predict(cases.reset_index(drop=True).infer_objects()), float)
        table = cases.to_numpy(float)
        if self._constant is not None:
            table = np.insert(table, self._constant, 1.0, axis=1)
        return np.asarray(self._results.predict(table), float)

    def predict(self, cases: pd.DataFrame) -> Prediction:
        table = cases.copy()
        for name, values in cases.items():
            if name in self._known:
                table[name] = match_categories(values, self._known[name])
            elif values.dtype.kind not in "iuf":
                table[name] = as_numbers(values)
        classes, whole = self.info.classes, table.notna().all(axis=1).to_numpy()
        answers = np.full((len(table), len(classes)) if classes else len(table), np.nan)
        if whole.any():
            found = self._answers(table[whole])
            answers[whole] = np.column_stack([1 - found, found]) if classes and found.ndim == 1 else found
        return Prediction(probabilities=answers, classes=classes) if classes else Prediction(numbers=answers)
