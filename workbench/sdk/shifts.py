"""Changing the mix of cases without changing any case."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from workbench.domain.task_traits import task_names
from workbench.sdk.plugin import Plugin, Setting

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True, kw_only=True, eq=False)
class Population:
    """All the cases as supplied. Do not change `cases`."""

    cases: pd.DataFrame
    kinds: Mapping[str, str]
    """Each column's kind: number, category, text, date (as ISO text) or image."""
    inputs: tuple[str, ...]
    groups: tuple[str, ...]
    outcome: str
    positive: str | None
    labels: Callable[[str], pd.Series]
    """`labels(column)` is a categorical of each case's label, band or `(blank)`, as the user sees it."""
    favourable: str | None = None
    """The outcome that benefits the person, where the user has said."""
    weights: NDArray[np.float64] | None = None
    """Each case's sampling weight, which a step's own weights multiply. None stands for all 1."""

    @property
    def counts(self) -> NDArray[np.float64]:
        """How much each case counts as supplied. Take shares and averages with these."""
        import numpy as np

        return np.ones(len(self.cases)) if self.weights is None else self.weights


class Shift(Plugin):
    """A scenario step that weights the cases. It calls no model, so it also tests saved answers.

    The slider runs from 0, which is off, to `maximum`.
    """

    tasks: tuple[str, ...] = task_names(lambda task: not task.language)
    settings: tuple[Setting, ...] = ()
    maximum: float = 1.0
    default: float = 0.5
    target: bool = False
    """The amount is a share to reach, so part strength goes part of the way there from the present share.
    Otherwise strength scales the amount."""

    def complete(self, population: Population, settings: Mapping[str, Any]) -> dict[str, Any]:
        """The settings, with a sensible guess for each that is None. Raises StepError where there is none."""
        return dict(settings)

    def weights(self, population: Population, settings: Mapping[str, Any], amount: float) -> ArrayLike:
        """One weight of 0 or more per case, on any scale. `settings` are complete and `amount` is above 0."""
        raise NotImplementedError

    def describe(self, population: Population, settings: Mapping[str, Any], amount: float) -> str:
        """The slider's setting in words, in the data's own units where possible."""
        return f"{amount / self.maximum:.0%} of full strength"
