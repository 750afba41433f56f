"""Whether a model's errors, or the differences between two models', go together in time."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.analysis.intervals.holding import held
from workbench.analysis.intervals.sampling_design import Design
from workbench.analysis.intervals.serial_correlation import serial_p
from workbench.domain.time_order import TimeOrder
from workbench.tasks.followed import Followed
from workbench.tasks.scored import Scored

_SHORT = 200
"""Times. In a shorter series even a strong correlation is hard to show, so less proof is asked."""
_LEVELS = {"dates": (0.1, 0.01), "rows": (0.02, 0.001)}
"""For a short series and a long one. Most files without dates are in no order, so they need more proof."""
_MOST_CASES = 100_000
_FEW_CHANGES = 4


def case_errors(scored: Scored, rows: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """A signed error and its size, of whatever the model gives."""
    if isinstance(scored, Followed):  # Later cases are censored sooner, which is no error of the model's.
        yield "surprise", scored.pseudo[rows] - (0 if scored.chance is None else scored.chance[rows])
    elif scored.answer is not None and scored.answer.dtype.kind == "f":
        yield "error", (error := scored.answer[rows] - scored.truth[rows])
        yield "size", np.abs(error)
    elif scored.answer is not None:
        yield "wrong", (scored.answer[rows] != scored.truth[rows]).astype(float)
    if scored.happened is not None and scored.chance is not None:
        yield "surprise", scored.happened[rows] - scored.chance[rows]
    if scored.happened is not None and scored.score is not None and scored.sign:
        happened, places = scored.happened[rows], scored.score[rows] * scored.sign
        places = places / (np.abs(places).max() or 1)
        usual = np.bincount(happened, places) / np.maximum(np.bincount(happened), 1)
        yield "place", (places - usual[happened.astype(int)]) * np.where(happened, 1, -1)


def _p(values: np.ndarray, order: TimeOrder) -> float:
    if not np.isfinite(values).all():
        return 1.0
    if order.runs is not None:
        # All the right answers and then all the wrong ones is a table typed from counts, not a series.
        if np.count_nonzero(np.diff(values)) <= _FEW_CHANGES * (order.runs[-1] - order.runs[0] + 1):
            return 1.0
        # One shop may be harder than the next, which says nothing about time.
        values = values / np.abs(values).max()
        if order.runs[0] != order.runs[-1]:
            counts = np.maximum(np.bincount(order.runs), 1)
            values = values - (np.bincount(order.runs, values) / counts)[order.runs]
            values = values / np.sqrt(np.bincount(order.runs, values**2) / counts).clip(1e-9)[order.runs]
    return serial_p(values, order.times)


@held
def _looked_at(usable: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Of many cases, a stretch from the middle or, where times are few, some cases from each."""
    rows = np.flatnonzero(usable)
    if len(rows) <= _MOST_CASES:
        return rows
    last = (times := times.compress(usable)).max()
    middle = np.abs(times - last // 2) <= int(last * (_MOST_CASES / 2 / len(rows)))
    return rows.compress(middle) if last > _MOST_CASES / 10 else rows[:: len(rows) // _MOST_CASES]


@held
def _series(scored: Scored, rows: np.ndarray) -> dict[str, np.ndarray]:
    return dict(case_errors(scored, rows))


def _correlated(first: Scored, second: Scored | None = None) -> bool:
    assert first.order is not None
    rows = _looked_at(first.usable if second is None else first.usable & second.usable, first.order.times)
    if not len(rows):
        return False
    order, series = first.order.take(rows), _series(first, rows)
    if second is not None:
        series = {name: series[name] - each for name, each in _series(second, rows).items() if name in series}
    levels = _LEVELS["dates" if order.runs is None else "rows"]
    level = levels[int(np.count_nonzero(np.bincount(order.times - order.times.min())) >= _SHORT)]
    return any(_p(values, order) < level / len(series) for values in series.values())


def in_time(scored: Scored, order: TimeOrder | None) -> Scored:
    """With times in its design, if its errors go together in that order."""
    if order is None:
        return scored
    scored = replace(scored, order=order)
    if not _correlated(scored):
        return scored
    return replace(scored, design=replace(scored.design, times=order.times))


def paired_design(first: Scored, second: Scored) -> Design:
    """Noise that two models share can hide that their difference is correlated."""
    if first is second or first.order is None or first.design.times is not None:
        return first.design
    # The memo holds the other model, so that its id is never another's.
    _, correlated = first.memo(
        f"correlated with {id(second)}",
        lambda _: (second, second.design.times is not None or _correlated(first, second)),
    )
    return replace(first.design, times=first.order.times) if correlated else first.design
