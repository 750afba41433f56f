"""LightGBM models in the library's own text file."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.sdk import Loader, Model, ModelError, wrap_estimator

from . import messages

_START = re.compile(rb"(\xef\xbb\xbf)?tree\r?\nversion=")


class LightGBM(Loader):
    name = "lightgbm"
    title = "LightGBM model"
    explanation = "A classifier or regressor saved by LightGBM itself, as a text file."
    suffixes = (".txt", ".lgb")
    requires = ("lightgbm",)
    extra = "lightgbm"

    def accepts(self, source: str) -> bool:
        # Tables are .txt too, so only the content can tell.
        try:
            if not Path(source).is_file():
                return False
            with Path(source).open("rb") as file:
                return bool(_START.match(file.read(32)))
        except (OSError, ValueError):
            return False

    def risk(self, source: str) -> None:
        return None

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        import lightgbm

        try:
            # Read as text: LightGBM finds its trees by byte counts, which Windows line ends would shift.
            text = Path(source).read_text(encoding="utf-8-sig")
            # A file cut short can crash LightGBM, or open without its categories.
            if "\nend of trees" not in text or ("\nparameters:" in text and "end of parameters" not in text):
                raise ValueError("cut short")
            booster = lightgbm.Booster(model_str=text)
        except (OSError, ValueError, lightgbm.basic.LightGBMError) as error:
            raise ModelError(messages.file_damaged(Path(source).name)) from error
        return wrap_estimator(booster)
