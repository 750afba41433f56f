"""Whether the order of the file is plainly the order of a model that does not name its columns.

It is where the model fits the outcomes clearly better in it than in random orders, and no better with any two
columns exchanged. A better order is never taken, since one picked on the outcomes would flatter the model.
"""

import contextlib
import itertools
import re
import time
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain.frozen import content_key
from workbench.domain.input_doubt import InputChoice, InputDoubt
from workbench.domain.message import Message
from workbench.engine.doubts import messages
from workbench.engine.doubts.experiment import Experiment, Gain, gain, same

Order = tuple[int, ...]
"""For each of the model's places, which of the given columns it gets."""

NAME_CHECK = 20
"""Cases that show whether a function goes by the names of its columns."""
_MOST_COLUMNS = 40
_FIRST_CASES = 160
_FINALISTS = 24
_RANDOM_ORDERS = 8
_CASES_AT_ONCE = 8_000
_MOST_SECONDS = 90


def doubts(experiment: Experiment, training_columns: Sequence[str], remote: bool) -> Iterator[InputDoubt]:
    model, rows = experiment.model, experiment.rows()
    columns = model.feed.features
    if model.opened.inputs is not None or experiment.spec.columns or len(columns) < 2 or not len(rows):
        return
    if model.opened.input_count is None and _goes_by_name(experiment):
        return
    used, own = content_key(columns)[:8], experiment.answers.take(rows)
    choices = [
        InputChoice(value=used, words="As in the file", effect=experiment.effect(own, rows), columns=columns)
    ]
    usual = {
        "As in the training file": [name for name in training_columns if name in columns],
        "Alphabetical": sorted(columns),
    }
    orders = {words: tuple(map(columns.index, names)) for words, names in usual.items()}
    orders = {
        words: each
        for words, each in orders.items()
        if len(each) == len(columns) and each != tuple(sorted(each))
    }
    reason: Message | None = messages.order_untested()
    # A server would take hundreds of requests to test, and a slow model too long.
    if not remote and experiment.assumed("columns") != used:
        with contextlib.suppress(TimeoutError):
            reason = _reason_to_doubt(experiment, list(orders.values()))
    if reason is None:
        return
    for words, order in {} if remote else orders.items():
        (answers,) = _answers(experiment, rows, [order])
        names = tuple(columns[place] for place in order)
        better = gain(experiment.fit(answers, rows), experiment.fit(own, rows)).mean > 0
        if better and all(names != each.columns for each in choices):
            choices.append(
                InputChoice(value=words, words=words, effect=experiment.effect(answers, rows), columns=names)
            )
    yield InputDoubt(
        topic="columns",
        asked=messages.which_order(),
        evidence=messages.order_unknown(columns, reason),
        choices=tuple(choices),
        used=used,
    )


def _alike(frame: pd.DataFrame) -> list[list[int]]:
    """The places of the numbers, and of the rest. A model would refuse one in place of the other."""
    numbers = np.array([kind.kind in "iufb" for kind in frame.dtypes])
    return [np.flatnonzero(numbers == wanted).tolist() for wanted in (True, False)]


def _goes_by_name(experiment: Experiment) -> bool:
    """A function or a server is sent the names, but may ignore them."""
    frame = experiment.frame(experiment.rows(NAME_CHECK))
    order = np.arange(frame.shape[1])
    for places in _alike(frame):
        order[places] = np.roll(places, 1)
    if (moved := experiment.ask(frame.iloc[:, order])) is None:
        return True  # It checks the order, and accepted that of the file.
    stored = experiment.answers.take(experiment.rows(NAME_CHECK)).select(
        [name for name in moved.column_names if name in experiment.answers.column_names]
    )
    if same(moved, stored):
        return True
    # Answers that differ each time show nothing.
    again = experiment.ask(frame)
    return again is None or not same(again, stored) or same(again, moved)


def _answers(experiment: Experiment, rows: np.ndarray, orders: Sequence[Order]) -> Iterator[pa.Table | None]:
    frame, step = experiment.frame(rows), max(1, _CASES_AT_ONCE // len(rows))
    for start in range(0, len(orders), step):
        whole = ([*order, *range(len(order), frame.shape[1])] for order in orders[start : start + step])
        yield from experiment.ask_each(
            [frame.iloc[:, each].set_axis(frame.columns, axis=1) for each in whole]
        )


def _gains(experiment: Experiment, rows: np.ndarray, orders: Sequence[Order]) -> dict[Order, Gain]:
    own = experiment.fit(experiment.answers.take(rows), rows)
    found, began = {}, time.monotonic()
    for order, answers in zip(orders, _answers(experiment, rows, orders), strict=True):
        found[order] = gain(experiment.fit(answers, rows), own)
        if time.monotonic() - began > _MOST_SECONDS:
            raise TimeoutError
    return found


def _numbered(columns: Sequence[str]) -> bool:
    """As pixels and embeddings are, in rising order."""
    numbers = [tuple(map(int, re.findall(r"\d+", name))) for name in columns]
    return all(numbers) and numbers == sorted(set(numbers))


def _reason_to_doubt(experiment: Experiment, usual: list[Order]) -> Message | None:
    columns, rows, random = experiment.model.feed.features, experiment.rows(), np.random.default_rng(0)
    groups = _alike(experiment.frame(rows[:1]).iloc[:, : len(columns)])
    pairs = [pair for places in groups for pair in itertools.combinations(places, 2)]
    if len(columns) > _MOST_COLUMNS:
        if not _numbered(columns):
            return messages.order_untested()
        pairs = [(a, b) for a, b in pairs if b == a + 1][:_FINALISTS]
    swaps = {tuple({a: b, b: a}.get(place, place) for place in range(len(columns))): (a, b) for a, b in pairs}
    if not swaps:
        return None
    shuffled = set()
    for _ in range(_RANDOM_ORDERS):
        order = np.arange(len(columns))
        for places in groups:
            order[places] = random.permutation(places)
        shuffled.add(tuple(order.tolist()))
    others = sorted((shuffled | {next(iter(swaps))}) - {tuple(range(len(columns)))})
    (own, *answered) = _answers(experiment, rows, [tuple(range(len(columns))), *others])
    differing = [each for each in answered if own is not None and each is not None and not same(each, own)]
    own_fit = experiment.fit(own, rows)
    if own_fit is None:
        return messages.order_untested()
    finalists = list(swaps)
    if len(finalists) > _FINALISTS:
        # Those that could be the best are tried again on more cases.
        first = _gains(experiment, experiment.rows(_FIRST_CASES), finalists)
        finalists = sorted(first, key=lambda order: -first[order].mean - 2 * first[order].error)[:_FINALISTS]
    gains = _gains(experiment, rows, list(dict.fromkeys([*finalists, *usual, *others])))
    if better := [order for order, each in gains.items() if _may_be_better(each)]:
        swap = max(
            (order for order in better if order in swaps), key=lambda each: gains[each].mean, default=None
        )
        return messages.other_order_fits([columns[place] for place in swaps[swap]] if swap else ())
    fits = [fit for each in differing if (fit := experiment.fit(each, rows)) is not None]
    return messages.order_not_shown() if fits and not gain(own_fit, np.mean(fits, axis=0)).clear else None


def _may_be_better(found: Gain) -> bool:
    """A large gain needs less proof than a slight one, since more hangs on it."""
    return found.mean > max(0.001, 2.5 * found.error) or found.mean > max(0.01, found.error)
