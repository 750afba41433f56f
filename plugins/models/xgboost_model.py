"""XGBoost models in the library's own JSON and UBJSON files."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from workbench.sdk import Loader, Model, ModelError, Prediction, Setting, wrap_estimator

from . import messages

if TYPE_CHECKING:
    import pandas as pd

# In UBJSON the key's length stands where JSON has a quotation mark.
_START = re.compile(rb'\{\s*("|L\0{7}.|[iU].)(learner|Config)("\s*:\s*)?\{', re.DOTALL)


class XGBoost(Loader):
    name = "xgboost"
    title = "XGBoost model"
    explanation = "A classifier or regressor saved by XGBoost itself, as JSON or UBJSON."
    suffixes = (".json", ".ubj", ".xgb")
    requires = ("xgboost",)
    extra = "xgboost"
    settings = (
        Setting(
            name="missing",
            title="Number that means “missing” (optional)",
            kind="number",
            help="Such as -999, if its team trained it with one, or 0 if they trained it on a sparse matrix. "
            "The file does not say.",
        ),
    )

    def accepts(self, source: str) -> bool:
        # Tables are .json too, and teams name these files anything from .model to .bst.
        try:
            if not Path(source).is_file():
                return False
            with Path(source).open("rb") as file:
                start = file.read(64)
        except (OSError, ValueError):
            return False
        if start.startswith(b"\x80"):
            return False  # A pickle, whatever its name.
        named = Path(source).suffix.lower() in (".ubj", ".xgb", ".bst")
        return named or start.startswith(b"binf") or bool(_START.match(start))

    def risk(self, source: str) -> None:
        return None

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        import xgboost

        booster = xgboost.Booster()
        try:
            # From bytes, XGBoost goes by the content and not by the file's name.
            content = Path(source).read_bytes()
            if not content:
                raise ValueError("empty")
            booster.load_model(bytearray(content))
        except (OSError, ValueError) as error:
            raise ModelError(messages.xgboost_damaged(Path(source).name, xgboost.__version__)) from error
        model = wrap_estimator(booster)
        return model if settings.get("missing") is None else _Coded(model, settings["missing"])


class _Coded:
    """XGBoost's own files do not record which number stood for "missing" in training."""

    def __init__(self, model: Model, missing: float) -> None:
        self._model, self._missing = model, missing
        self.info = model.info

    def _known_categories(self, cases: pd.DataFrame) -> dict[Any, list[object]]:
        known: dict[Any, list[object]] = getattr(self._model, "_known_categories", lambda _: {})(cases)
        return {name: [*values, self._missing] for name, values in known.items()}

    def _unrecorded(self, cases: pd.DataFrame) -> object:
        return replace(cast(Any, self._model)._unrecorded(cases), missing_codes=())

    def predict(self, cases: pd.DataFrame) -> Prediction:
        # Any column beyond its own is an offset, in which 0 is a value like any other.
        own = cases.iloc[:, : self.info.input_count or len(self.info.inputs or ())]
        numbers = own.select_dtypes(["number", "bool"])
        cases = cases.copy(deep=False)
        cases[numbers.columns] = numbers.mask(numbers == self._missing)
        return self._model.predict(cases)
