"""The item audit: each item's three figures, the frontier, and the models under other weights."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from workbench.analysis.audit import item_statistics
from workbench.analysis.audit.item_statistics import Figures, Suggestion
from workbench.analysis.audit.pareto import dominated_by
from workbench.domain.cached import cached_property
from workbench.domain.estimate import Estimate
from workbench.domain.message import NO_MESSAGE, Message
from workbench.results.audit import item_axes
from workbench.results.audit.audited_items import AuditedItems
from workbench.results.audit.item_axes import ItemAxis
from workbench.results.audit.messages import items as messages
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.tasks.scored import ALL, Scored

MOST_COMPARED = 200_000
"""Every item is held against every other, which takes some seconds at this size."""


@dataclass(frozen=True, eq=False)
class Weighting:
    """The models' main measure under one set of weights."""

    title: str
    weights: np.ndarray
    estimates: dict[ModelEntry, Estimate]
    places: dict[ModelEntry, int]
    lead: Estimate | None
    """The first model minus the second, where there are two."""

    @property
    def leaders(self) -> list[ModelEntry]:
        return [who for who, place in self.places.items() if place == 1]

    @property
    def clear_lead(self) -> bool:
        """Allowing for the data having picked the pair."""
        pairs = len(self.places) * (len(self.places) - 1) / 2
        return bool(self.lead and self.lead.p is not None and self.lead.p * pairs < 0.05)

    @property
    def effective_size(self) -> float:
        return float(self.weights.sum() ** 2 / (self.weights**2).sum())


class ItemAudit:
    """Each part is worked out when it is first asked for."""

    def __init__(self, subject: AuditedItems) -> None:
        self.subject, self.size = subject, len(subject.cases)
        self.axes = {name: item_axes.axis(subject, name) for name in item_axes.NAMES}
        self.present: list[ItemAxis] = [each for each in self.axes.values() if each.figures]

    @cached_property
    def complete(self) -> np.ndarray:
        """The items that have a figure on each axis that is not missing."""
        return np.logical_and.reduce([np.ones(self.size, dtype=bool), *(a.merit.known for a in self.present)])

    @property
    def no_frontier(self) -> Message:
        if len(self.present) < 2:
            return messages.frontier_needs_two_axes()
        if not self.complete.any():
            return messages.no_complete_item()
        if self.complete.sum() > MOST_COMPARED:
            return messages.too_many_for_frontier(MOST_COMPARED)
        return NO_MESSAGE

    @cached_property
    def dominated_by(self) -> np.ndarray:
        """-1 for an item that was not compared."""
        counts = np.full(self.size, -1)
        if not self.no_frontier:
            values = np.column_stack([each.merit.value[self.complete] for each in self.present])
            counts[self.complete] = dominated_by(values)
        return counts

    @property
    def frontier_summary(self) -> Message:
        if self.no_frontier:
            return self.no_frontier
        best, outdone = int((self.dominated_by == 0).sum()), int((self.dominated_by > 0).sum())
        lacking = self.size - best - outdone
        return messages.frontier([each.name for each in self.present], best, outdone, lacking)

    @property
    def doubt(self) -> Message:
        """A caution where the ranks say too little to act on."""
        # Ties in figures that were set or imported are no uncertainty.
        exact = [name for name, each in self.subject.setup.audit.sources.items() if each.kind != "ratings"]
        measured = [each for each in self.present if each.name not in exact]
        vague = [
            each.name
            for each in measured
            if np.nanmedian(each.ranks.high - each.ranks.low) >= each.merit.known.sum() / 2
        ]
        return messages.ranks_uncertain(vague) if vague else NO_MESSAGE

    @cached_property
    def suggestion(self) -> Suggestion | None:
        welfare, improvability, variance = (self.axes[name].figures for name in item_axes.NAMES)
        if not (improvability and variance):
            return None
        welfare = welfare or Figures.exact(np.ones(self.size))
        return item_statistics.suggest(welfare, improvability, variance, self.subject.setup.audit.aversion)

    @property
    def no_suggestion(self) -> Message:
        if lacking := [name for name in item_axes.NAMES[1:] if not self.axes[name].figures]:
            return messages.weights_need_axes(lacking)
        return NO_MESSAGE if self.suggestion else messages.nothing_improves()

    @cached_property
    def weight_ranks(self) -> Figures | None:
        return item_statistics.ranks(self.suggestion.weights) if self.suggestion else None

    @cached_property
    def order(self) -> np.ndarray:
        """The items most worth keeping first."""
        ranks = [self.weight_ranks, *(each.ranks for each in self.present)]
        outdone = np.where(self.dominated_by < 0, self.size, self.dominated_by)
        return np.lexsort([*(each.value for each in reversed(ranks) if each), outdone])

    @cached_property
    def weightings(self) -> list[Weighting]:
        """Equal weights first. All cover the same items, so that only the weights differ."""
        welfare = self.axes["welfare"].figures
        given = {"Welfare weights": welfare, "Suggested weights": self.suggestion and self.suggestion.weights}
        weights = {title: each.value for title, each in given.items() if each}
        if not (weights and self.subject.evaluation):
            return []
        shared = ~np.isnan(list(weights.values())).any(axis=0)
        weights = {"Equal weights": np.ones(self.size), **weights}
        usable = {title: np.where(shared, each, 0.0) for title, each in weights.items()}
        found = [self._weighting(title, each) for title, each in usable.items() if each.any()]
        return found if len(found) > 1 and found[0].estimates else []

    def _weighting(self, title: str, weights: np.ndarray) -> Weighting:
        evaluation = self.subject.evaluation
        assert evaluation
        main, rows = evaluation.main, np.flatnonzero(weights > 0)

        def weighed(scored: Scored) -> Scored:
            kept = weights[rows]
            scored = scored.take(rows)
            return (
                scored
                if kept.min() == kept.max()
                else replace(scored, design=replace(scored.design, weights=kept))
            )

        def figure(compute: Callable[..., Estimate], *models: ModelEntry) -> Estimate:
            names = [who.name for who in models]
            return evaluation.supplied.figure(
                main.name, names, lambda *each: compute(*map(weighed, each), ALL)
            )

        estimates = {
            who: figure(main.estimate, who)
            for who in evaluation.models
            if evaluation.supplied.scored(who.name)
        }
        merit = {
            who: float(f"{each.value * (main.better or 1):.12g}")
            for who, each in estimates.items()
            if each.value is not None
        }
        places = {who: 1 + sum(other > value for other in merit.values()) for who, value in merit.items()}
        top = sorted(places, key=places.__getitem__)[:2]
        lead = figure(main.compare, *top) if len(top) == 2 else None
        return Weighting(title, weights, estimates, places, lead)


def audit_of(evaluation: Evaluation) -> ItemAudit:
    """The item audit of a run, worked out once."""
    return evaluation.memo("item audit", lambda: ItemAudit(AuditedItems.of(evaluation)))
