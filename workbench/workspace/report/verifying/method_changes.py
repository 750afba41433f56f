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
from workbench.results.groups.membership import FEWEST_IN_REFERENCE, blanks
from workbench.results.performance.impact_ratio import impact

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


def _has_minor_group(figure: Figure, evaluation: Evaluation) -> bool:
    scored_set = evaluation.sheet_under((figure.scenario, figure.strength))
    rates = impact(scored_set, figure.model, figure.group_by).rates
    return any(each.n < FEWEST_IN_REFERENCE for each in rates) or bool(
        blanks(evaluation.cases, figure.group_by).any()
    )


_DECISIONS = ("selection_rate", "favourable_rate", "impact_ratio")

METHOD_CHANGES: list[MethodChange] = [
    MethodChange(
        why="Rates of decisions now count every case with a decision, whether or not it has an outcome.",
        touches=VALUE | COUNT | INTERVAL,
        studies=lambda evaluation: not evaluation.task.known.all(),
        figures=lambda figure, evaluation: figure.metric in _DECISIONS,
    ),
    MethodChange(
        why="The decision that benefits the person is no longer assumed.",
        touches=VALUE | COUNT | INTERVAL,
        studies=lambda evaluation: evaluation.task.favourable is None,
        figures=lambda figure, evaluation: figure.metric in ("favourable_rate", "impact_ratio"),
    ),
    MethodChange(
        why="An impact ratio’s lower limit is no longer widened for the number of groups.",
        touches=INTERVAL,
        figures=lambda figure, evaluation: (
            figure.metric == "impact_ratio" and len(evaluation.cases.groups(figure.group_by).names) > 2
        ),
    ),
    MethodChange(
        why="Blanks are no longer compared as a group, and a group of under 30 is never the reference.",
        touches=VALUE | COUNT | INTERVAL,
        figures=lambda figure, evaluation: (
            figure.metric == "impact_ratio" and _has_minor_group(figure, evaluation)
        ),
    ),
    MethodChange(
        why="Blanks are no longer held to criteria as a group.",
        touches=VERDICT,
        figures=lambda figure, evaluation: bool(
            figure.group_by and blanks(evaluation.cases, figure.group_by).any()
        ),
    ),
    MethodChange(
        why="Figures that describe only those who were selected no longer settle a criterion.",
        touches=VERDICT,
        studies=lambda evaluation: evaluation.selective_labels is not None,
    ),
]
