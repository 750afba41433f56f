"""The corrections of method that make a figure differ from what an earlier report printed.

An earlier method is never kept, so `verify` cannot check what an entry covers: it lists those figures, with
the reason. Make each entry as narrow as is true. A report records how many entries there were when it was
exported, so a new one goes at the end and none is ever removed. For example:

    MethodChange(
        why="Ranges now allow for cases that belong to one person or site.",
        touches=INTERVAL,
        studies=lambda evaluation: evaluation.cases.units is not None,
        figures=lambda figure, evaluation: figure.metric == "roc_auc",
    ),
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from workbench.results.evaluation import Evaluation

VALUE = frozenset({"value"})
COUNT = frozenset({"n"})
INTERVAL = frozenset({"low", "high", "p"})
VERDICT = frozenset({"verdict"})
"""For a new rule of deciding. A verdict that only follows a corrected number needs no mention."""
ROW = frozenset({"row"})
"""The figure is now given, or is no longer given."""


class Figure(NamedTuple):
    """A row of the results table, by the columns that name it."""

    model: str
    versus: str
    scenario: str
    strength: float
    group_by: str
    group: str
    metric: str


@dataclass(frozen=True, kw_only=True)
class MethodChange:
    why: str
    """A sentence for the reader of the report."""
    touches: frozenset[str]
    """Empty for a conclusion that is in no row of the results table. It is then always told."""
    studies: Callable[[Evaluation], bool] = lambda evaluation: True
    figures: Callable[[Figure, Evaluation], bool] = lambda figure, evaluation: True


METHOD_CHANGES: list[MethodChange] = []
