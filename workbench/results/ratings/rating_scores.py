"""Ratings as measures, for linked views and criteria."""

from dataclasses import dataclass, field, fields
from functools import partial

import numpy as np

from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.rating.panel import METRIC
from workbench.results.ratings import messages
from workbench.results.ratings.coverage import Coverage
from workbench.results.ratings.external_scores import ExternalScore
from workbench.results.ratings.figures import NOT_RATED
from workbench.results.ratings.panel_results import PanelResults
from workbench.tasks.metrics import Mean, Metric, Share
from workbench.tasks.scored import Rows, Scored


@dataclass(frozen=True, kw_only=True, eq=False)
class _Rated(Metric):
    """Takes its figures from the panel, so that they are the same on every page."""

    panel: PanelResults = field(repr=False)
    key: str

    def _model(self, scored: Scored) -> str | None:
        given, panel = scored.extra.get(self.name), self.panel
        return next((then for then, now in panel.names.items() if panel.values(self.key, now) is given), None)

    def _noted(self, found: Estimate, *models: str) -> Estimate:
        changed = len(set().union(*map(self.panel.left_out, models)))
        found = found.noted(messages.asked_again()) if any(map(self.panel.reworded, models)) else found
        return found.noted(messages.changed_left_out(changed)) if changed else found

    def lacking(self, scored: Scored) -> Message:
        if self.panel.sealed:
            return messages.sealed()
        model = self._model(scored)
        if model is None and self.name in scored.extra and self.panel.ratings.strata:
            return messages.strata_not_weighted()
        return (self.panel.outdated(model) if model else NO_MESSAGE) or super().lacking(scored)

    def by_group(self, scored: Scored, rows: Rows, codes: np.ndarray, count: int) -> list[Estimate]:
        return Metric.by_group(self, scored, rows, codes, count)

    def _estimate(self, scored: Scored, rows: Rows) -> Estimate:
        if (model := self._model(scored)) is None:
            return super()._estimate(scored, rows)
        return self._noted(self.panel.ratings.estimate(self.key, model, self.panel.frozen(rows)), model)

    def _compare(self, first: Scored, second: Scored, rows: Rows) -> Estimate:
        one, other = self._model(first), self._model(second)
        if one is None or other is None:
            return super()._compare(first, second, rows)
        return self._noted(
            self.panel.ratings.compare(self.key, one, other, self.panel.frozen(rows)), one, other
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class RatedMean(_Rated, Mean):
    pass


@dataclass(frozen=True, kw_only=True, eq=False)
class _RatedShare(_Rated, Share):
    pass


@dataclass(frozen=True, kw_only=True, eq=False)
class RatingScore(ExternalScore):
    panel: PanelResults = field(repr=False)
    key: str
    """Of the question."""

    def coverage(self, model: str) -> tuple[Coverage, np.ndarray] | None:
        """With each of today's cases as a row of it. None where the ratings do not count at all."""
        if (panel := self.panel).sealed:
            return None
        if (frozen := panel.frozen_name(model)) is None or panel.frozen_row is None or panel.outdated(frozen):
            return None
        return panel.coverage(self.key, frozen), panel.frozen_row

    def metric(self) -> Metric:
        plain = super().metric()
        given = {each.name: getattr(plain, each.name) for each in fields(plain)}
        given["empty"] = NOT_RATED
        return (_RatedShare if self.yes_or_no else RatedMean)(**given, panel=self.panel, key=self.key)


def rating_scores(panel: PanelResults) -> list[ExternalScore]:
    """One for each measured question, and one for critical answers; and the same for each named stratum."""
    return [
        RatingScore(
            name=METRIC + part.ratings.name_for(key),
            words=measure.words,
            values=partial(part.values_on, key),
            absent=messages.model_not_rated(),
            unit=measure.unit,
            better=measure.better,
            bounds=measure.bounds,
            yes_or_no=panel.rubric.question(key) is None,
            panel=part,
            key=key,
        )
        for part in (panel, *panel.named.values())
        for key, measure in part.ratings.measures.items()
    ]
