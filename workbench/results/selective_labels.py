"""Outcomes that exist only for those who were selected: the hired, the approved, the tested.

Lakkaraju and others (2017) call this the selective labels problem.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.analysis.intervals import mover, proportions
from workbench.domain.message import Message
from workbench.results import messages
from workbench.tasks.scored import Scored

_LEVEL = 0.001


@dataclass(frozen=True)
class SelectiveLabels:
    """`complete` has the models whose every "yes", or nearly, has an outcome: their precision holds."""

    told: Message
    complete: frozenset[str]


def _sides(scored: Scored) -> np.ndarray | None:
    """Each case's decision or, with no cut-off, whether its score is in the upper half."""
    if scored.names and scored.answer is not None:
        return scored.answer
    if scored.score is None or not scored.decided.any():
        return None
    return (scored.score > np.median(scored.score[scored.decided])).astype(int)


def _told(model: str, scored: Scored) -> Message | None:
    if (known := scored.known[scored.decided]).all() or (sides := _sides(scored)) is None:
        return None
    sides, design = sides[scored.decided], scored.design.take(scored.decided)
    shares = proportions.shares_by(known, sides, int(sides.max()) + 1, design)
    inside = sides == max(range(len(shares)), key=lambda side: shares[side].low or 0)
    selected, others = (proportions.share(known[rows], design.take(rows)) for rows in (inside, ~inside))
    p = mover.difference(selected, others).p
    if p is None or p > _LEVEL or selected.value is None or others.value is None:
        return None
    if others.value > selected.value / 2:
        return None
    return messages.outcomes_follow_selection(
        model, int(known.sum()), len(known), selected.value, others.value
    )


def selective_labels(models: Mapping[str, Scored], positive: int | None) -> SelectiveLabels | None:
    """Found where some model's one decision comes with an outcome at least twice as often as its others."""
    told = next(filter(None, (_told(name, scored) for name, scored in models.items())), None)
    if told is None:
        return None

    def complete(scored: Scored) -> bool:
        if positive is None or scored.answer is None:
            return False
        called = scored.said(positive) & scored.decided
        return bool((called & scored.known).sum() >= 0.95 * called.sum())

    return SelectiveLabels(told, frozenset(name for name, scored in models.items() if complete(scored)))
