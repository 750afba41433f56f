"""What an item audit looks at: the cases, the tables kept beside them and, after a run, the answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import pandas as pd

from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases
from workbench.domain.labels import BLANK, label_text
from workbench.domain.setup import Setup, TableRef
from workbench.domain.wording import shortened
from workbench.results.evaluation import Evaluation


@dataclass(frozen=True, eq=False)
class AuditedItems:
    """Each row of the cases is an item."""

    cases: Cases
    frame_of: Callable[[TableRef], pd.DataFrame]
    evaluation: Evaluation | None = None

    @classmethod
    def of(cls, evaluation: Evaluation) -> Self:
        return cls(evaluation.cases, evaluation.tables, evaluation)

    @property
    def setup(self) -> Setup:
        return self.cases.setup

    @cached_property
    def _wording(self) -> str | None:
        texts = (c.name for c in self.setup.columns if c.kind == "text" and c.role == "input")
        return self.setup.main_input if self.setup.main_input in self.cases.frame else next(texts, None)

    def _cell(self, column: str, row: int) -> str:
        value = self.cases.frame[column].iat[row]
        return BLANK if pd.isna(value) else label_text(value)

    def name(self, row: int, most: int = 90) -> str:
        """An item's id or number, and the start of its text."""
        named_by = self.setup.only("id")
        name = self._cell(named_by, row) if named_by else f"Case {row + 1:,}"
        return shortened(f"{name}: {self._cell(self._wording, row)}" if self._wording else name, most)
