"""Scores that come from outside a run, such as experts' ratings, as ordinary measures."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.number_format import Unit
from workbench.domain.run import CaseSet
from workbench.results.ratings.coverage import Coverage
from workbench.tasks.glossary import Term
from workbench.tasks.metrics import Mean, Metric, Share
from workbench.tasks.scored import Scored


@dataclass(frozen=True, kw_only=True, eq=False)
class ExternalScore:
    """A number per case and model, which an evaluation adds to its task's metrics."""

    name: str
    words: Term
    values: Callable[[CaseSet, str], np.ndarray | None]
    """For a set and a model: a number per case, NaN where there is none. None: no case has one."""
    absent: Message
    """Why a model or a selection has no figure."""
    unit: Unit = "amount"
    better: int = 1
    bounds: tuple[float, float] = (-np.inf, np.inf)
    yes_or_no: bool = False
    """Every value is 0 or 1, so the figure is a plain share."""

    def coverage(self, model: str) -> tuple[Coverage, np.ndarray] | None:
        """The cases that it should cover, and each of today's as a row of them. None: nothing counts."""
        raise NotImplementedError

    def metric(self) -> Metric:
        def own(scored: Scored) -> np.ndarray:
            return scored.extra.get(self.name, np.full(len(scored.answered), np.nan))

        common = {
            "name": self.name,
            "words": self.words,
            "unit": self.unit,
            "better": self.better,
            "needs": "",
            "rated": True,
            "empty": self.absent,
            "among": lambda scored: np.isfinite(own(scored)),
            "problem": lambda scored: NO_MESSAGE if self.name in scored.extra else self.absent,
        }
        if self.yes_or_no:
            return Share(value=lambda scored: own(scored) == 1, **common)  # type: ignore[arg-type]
        return Mean(value=own, bounds=self.bounds, **common)  # type: ignore[arg-type]
