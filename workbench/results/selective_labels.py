"""Outcomes that exist only for those who were selected: the hired, the approved, the tested.

Lakkaraju and others (2017) call this the selective labels problem.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import chdtrc

from workbench.analysis.intervals import mover, proportions
from workbench.domain.message import Message
from workbench.results import messages
from workbench.tasks.scored import Scored

_LEVEL = 0.001
_MOST_BANDS, _FEWEST_IN_BAND = 10, 50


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


def _bands(scored: Scored) -> np.ndarray | None:
    """For each case that was decided, a code for its decision and its tenth of the scores or numbers."""
    rows, numeric = scored.decided, scored.answer is not None and scored.answer.dtype.kind == "f"
    if numeric and _extremes(scored) is None:
        return None
    codes = np.zeros(int(rows.sum()), dtype=int)
    if scored.answer is not None and not numeric:
        codes += _MOST_BANDS * scored.answer[rows].astype(int)
    if (values := scored.answer if numeric else scored.score) is not None:
        count = min(max(len(codes) // _FEWEST_IN_BAND, 2), _MOST_BANDS)
        codes += np.searchsorted(np.quantile(values[rows], np.arange(1, count) / count), values[rows])
    return np.unique(codes, return_inverse=True)[1]


def evened(scored: Scored, kinds: np.ndarray | None = None) -> tuple[Scored, float] | None:
    """Where a milder selection goes with these codes, or else the answers: the cases, weighted to undo it.

    This is the correction of Begg and Greenes (1983) for verification bias. With it comes the share of the
    cases for which it fails, since none with such an answer has an outcome.
    """
    rows = scored.decided
    known = scored.known[rows]
    if known.all() or not known.any():
        return None
    bands = _bands(scored) if kinds is None else np.unique(kinds[rows], return_inverse=True)[1]
    if bands is None or not bands.any():
        return None
    sizes, rate = np.bincount(bands), known.mean()
    squares = (np.bincount(bands, known) - sizes * rate) ** 2 / (sizes * rate * (1 - rate))
    if chdtrc(len(sizes) - 1, squares.sum()) > _LEVEL:
        return None
    weights = scored.design.weigh(np.ones(len(rows))).copy()
    every, seen = np.bincount(bands, weights[rows]), np.bincount(bands, weights[rows] * known)
    weights[rows] *= np.divide(every, seen, out=np.ones(len(seen)), where=seen > 0)[bands]
    design = replace(scored.design, weights=weights, sampled=True)
    return replace(scored, design=design, _memo={}), float(every[seen == 0].sum() / every.sum())
