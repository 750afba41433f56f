"""CatBoost models in the library's own binary and JSON files."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.sdk import Loader, Model, ModelError, wrap_estimator

from . import messages

_JSON_START = re.compile(rb'\s*\{\s*"(ctr_data|features_info)"\s*:')


def _start(source: str) -> bytes:
    with Path(source).open("rb") as file:
        return file.read(64)


class CatBoost(Loader):
    name = "catboost"
    title = "CatBoost model"
    explanation = "A classifier or regressor saved by CatBoost itself."
    suffixes = (".cbm",)
    requires = ("catboost",)
    extra = "catboost"

    def accepts(self, source: str) -> bool:
        # CatBoost adds no ending, so teams name these files anything.
        if not Path(source).is_file():
            return False
        start = _start(source)
        return start.startswith(b"CBM1") or bool(_JSON_START.match(start)) or super().accepts(source)

    def risk(self, source: str) -> None:
        return None

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        import catboost

        trees = catboost.CatBoost()
        try:
            trees.load_model(source, format="json" if _JSON_START.match(_start(source)) else "cbm")
        except (OSError, ValueError, catboost.CatBoostError) as error:
            raise ModelError(messages.file_damaged(Path(source).name)) from error
        return wrap_estimator(trees)
