"""Harrell's C on follow-up cut at the horizon, and the cumulative/dynamic AUC (Uno and others, 2007)."""

import numpy as np

from workbench.analysis.intervals.effective_sample import compact, sums
from workbench.analysis.survival import messages
from workbench.analysis.survival.kaplan_meier import Cohort
from workbench.analysis.survival.linearised import Linearised
from workbench.domain.message import Message

_FEW_EVENTS = 20


def _outliving(keys: np.ndarray, weights: np.ndarray, events: np.ndarray, runs: np.ndarray) -> np.ndarray:
    """Within its run: for a row at 0, the weight at 1 before it; for one at 1, the events at 0 after it."""
    starts = np.flatnonzero(np.append(True, runs[1:] != runs[:-1]))
    sizes = np.diff(starts, append=len(runs))
    before, after = np.append(0.0, np.cumsum(weights * keys)), np.append(0.0, np.cumsum(events * ~keys))
    return np.where(
        keys,
        np.repeat(after[starts + sizes], sizes) - after[1:],
        before[:-1] - np.repeat(before[starts], sizes),
    )


def _in_order(keys: np.ndarray, weights: np.ndarray, event: np.ndarray) -> np.ndarray:
    """For each row, the weight of its pairs in which an event has a lower key than an earlier row.

    A wavelet matrix: one pass for each bit of the keys settles the pairs that first differ in that bit.
    """
    rows, found = np.arange(len(keys)), np.zeros(len(keys))
    for bit in reversed(range(int(keys.max()).bit_length())):
        high = (keys >> bit & 1).astype(bool)
        found += _outliving(high, weights, weights * event, keys >> bit + 1) * (high | event)
        order = np.argsort(high, kind="stable")
        keys, weights, event = keys[order], weights[order], event[order]
        rows, found = rows[order], found[order]
    result = np.empty(len(keys))
    result[rows] = found
    return result


def _comparable(keys: np.ndarray, weights: np.ndarray, event: np.ndarray, blocks: np.ndarray) -> np.ndarray:
    """For each row, the weight of its pairs within its block. Rows are sorted by block, then falling key."""
    new = np.append(True, blocks[1:] != blocks[:-1])
    tie = new | np.append(True, keys[1:] != keys[:-1])

    def ends(starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        edges, run = np.append(np.flatnonzero(starts), len(keys)), np.cumsum(starts) - 1
        return edges[run], edges[run + 1]

    (first, last), (own_first, own_last) = ends(new), ends(tie)
    everyone, events = (np.append(0.0, np.cumsum(each)) for each in (weights, weights * event))
    return event * (everyone[own_first] - everyone[first]) + events[last] - events[own_last]


def _coin_toss(cohort: Cohort) -> Linearised:
    return Linearised(0.5, np.zeros(len(cohort)), "normal")


def concordance(cohort: Cohort, ranks: np.ndarray) -> Linearised | Message:
    """Of the pairs where one is known to have had the event first, the share that ranks that one higher."""
    if not cohort.event.any():
        return messages.no_events()
    # Only the order against the events matters, so that fewer bits serve.
    with_event = sums(cohort.places, cohort.event) > 0
    keys = (2 * np.cumsum(with_event) - with_event)[cohort.places]
    places, weights, event = cohort.places, cohort.weights, cohort.event
    events = sums(places, weights * event)
    pairs = event * cohort.later(np.ones(len(cohort)))[places] + (np.cumsum(events) - events)[places]
    if (total := float(weights @ pairs)) <= 0:
        return messages.only_events()
    if ranks.min() == ranks.max():
        return _coin_toss(cohort)
    order = np.argsort(ranks.astype(np.int64) * (keys.max() + 1) - keys)
    given = keys[order].astype(np.int32), weights[order], event[order]
    right = np.empty(len(cohort))
    right[order] = _in_order(*given) - _comparable(*given, ranks[order]) / 2
    value = float(weights @ right) / total
    influence = (right - value * pairs) * (2 * cohort.total / total)
    return _of_pairs(value, influence, int(np.count_nonzero(event)))


def _of_pairs(value: float, influence: np.ndarray, fewer: float) -> Linearised:
    """With few events, the variance is at least what Newcombe (2006) expects of such an area."""
    shape = (1 - value) / (2 - value) + value / (1 + value)
    usual = value * (1 - value) * shape / 2 * len(influence) / fewer
    return Linearised(
        value,
        influence,
        least_spread=usual * min(1, _FEW_EVENTS / fewer),
        most_cases=np.inf if 0 < value < 1 else fewer,
        unseen=0.25 / fewer,
    )


def auc(cohort: Cohort, ranks: np.ndarray) -> Linearised | Message:
    """The chance that a case with the event by the horizon outranks one that reaches it without."""
    if not cohort.event.any():
        return messages.no_events()
    event, free = cohort.event, ~cohort.event & ~cohort.lost
    if not free.any():
        return messages.only_events()
    if ranks.min() == ranks.max():
        return _coin_toss(cohort)
    ranks, counts = compact(ranks), cohort.weights * cohort.stands_for
    yes, no = (sums(ranks, counts * side) / (counts @ side) for side in (event, free))
    beaten, beating = np.cumsum(no) - no / 2, 1 - np.cumsum(yes) + yes / 2
    value, risk = float(yes @ beaten), cohort.risk[0]
    centred = np.where(event, (beaten[ranks] - value) / risk, (beating[ranks] - value) / (1 - risk))
    fewer = min(np.count_nonzero(event), np.count_nonzero(free))
    return _of_pairs(value, cohort.influence(centred), int(fewer))
