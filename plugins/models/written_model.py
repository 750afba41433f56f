"""A scorecard or a published formula, in a text file or a workbook. It is parsed, and never run."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from workbench.sdk import Loader, Model, ModelError

from . import messages
from ._formula.headings import headings_in, text_of

_ALSO_FOR_CASES = (".csv", ".tsv", ".txt", ".md", ".xlsx", ".xls", ".ods")
_LARGEST = 100_000
_TITLE_LINES = 6


class WrittenModel(Loader):
    name = "formula"
    title = "Formula or scorecard"
    explanation = "A model on paper: a formula, or a table of coefficients or points."
    suffixes = (".formula",)

    def accepts(self, source: str) -> bool:
        path = Path(source)
        if path.suffix.lower() not in _ALSO_FOR_CASES or not path.is_file():
            return "://" not in source and super().accepts(source)
        if path.stat().st_size > _LARGEST:
            return False
        lines = text_of(path).strip("\r\n").splitlines()[:_TITLE_LINES]
        formula = path.suffix.lower() == ".txt" and re.search(
            r"(?m)^[^,;\t=]+=.*\d.*[-+*×]", "\n".join(lines[:2])
        )
        return bool(formula) or any(map(headings_in, lines))

    def risk(self, source: str) -> None:
        return None

    def load(self, source: str, settings: Mapping[str, Any]) -> Model:
        from ._formula.model import Written

        try:
            text = text_of(Path(source))
        except Exception as error:  # The library of workbooks has errors of its own.
            raise ModelError(messages.file_damaged(Path(source).name)) from error
        return Written(text)
