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


def _extremes(scored: Scored) -> np.ndarray | None:
    """For a predicted number: its lowest fifth and its highest, with -1 between."""
    assert scored.answer is not None
    times = np.arange(len(scored.known)) if scored.order is None else scored.order.times
    waiting = scored.decided & ~scored.known
    # Outcomes that are yet to come were not selected, however the forecasts trend.
    if scored.order and np.mean(times[waiting] >= times[scored.known].max(initial=0)) > 0.9:
        return None
    low, high = np.quantile(scored.answer[scored.decided], [0.2, 0.8])
    return np.select([scored.answer <= low, scored.answer >= high], [0, 1], -1) if low < high else None


def _told(model: str, scored: Scored) -> Message | None:
    if (everyone := scored.known[scored.decided]).all():
        return None
    numeric = scored.answer is not None and scored.answer.dtype.kind == "f"
    if (sides := _extremes(scored) if numeric else _sides(scored)) is None:
        return None
    rows = scored.decided & (sides >= 0)
    known, sides, design = scored.known[rows], sides[rows], scored.design.take(rows)
    shares = proportions.shares_by(known, sides, int(sides.max()) + 1, design)
    inside = sides == max(range(len(shares)), key=lambda side: shares[side].low or 0)
    selected, others = (proportions.share(known[rows], design.take(rows)) for rows in (inside, ~inside))
    p = mover.difference(selected, others).p
    if p is None or p > _LEVEL or selected.value is None or others.value is None:
        return None
    if others.value > selected.value / 2:
        return None
    return messages.outcomes_follow_selection(
        model, int(everyone.sum()), len(everyone), selected.value, others.value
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
