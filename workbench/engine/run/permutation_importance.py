"""Asking each model about a sample with one column shuffled at a time, to see which columns matter to it."""

import time
from collections.abc import Generator, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain.answers import Answers
from workbench.domain.cases import Cases
from workbench.domain.frozen import content_key
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.run import Run, RunEntry
from workbench.domain.shuffle_record import ROW, Shuffled
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.engine.models.opener import ModelOpener, OpenModel
from workbench.engine.run import messages
from workbench.engine.run.progress import Progress
from workbench.engine.run.run_models import RunModels
from workbench.engine.run.set_builder import Store
from workbench.scenarios.case_sets import as_supplied, sample_rows
from workbench.sdk import Draws
from workbench.tasks.task import Task

FEWEST_CASES, MOST_CASES = 100, 2_000
MOST_COLUMNS = 200
MOST_ANSWERS = 40_000
MOST_SECONDS = 60.0
# A model's first batches include warming up, so its pace is not judged on less than this.
_TIMED_SECONDS = 2.0
_FIRST_BATCH, _LARGEST_BATCH = 16, 10_000


def shuffle_all(
    task: Task,
    run_models: RunModels,
    opener: ModelOpener,
    store: Store,
    stop: StopSignal,
    entries: Sequence[RunEntry],
    earlier: Run | None,
) -> Generator[Progress, None, dict[str, Shuffled]]:
    """For each model that answered the cases as supplied."""
    found, supplied = {}, as_supplied(task.setup)
    answered = {entry.model: entry for entry in entries if entry.case_set == supplied.key and entry.answers}
    for spec in (each for each in run_models.setup.models if each.name in answered):
        name, ready = spec.name, run_models.ready.get(spec.name)
        if ready is None:
            same = earlier is not None and earlier.entry(name, supplied) == answered[name]
            kept = earlier.shuffles.get(name) if earlier and same else None
            found[name] = kept or Shuffled(
                reason=run_models.unreachable.get(name, messages.saved_not_shuffled())
            )
            continue
        if reason := messages.server_not_shuffled() if opener.is_remote(spec) else _unsuited(task, ready):
            found[name] = Shuffled(reason=reason)
            continue
        columns = tuple(dict.fromkeys(ready.feed.columns))
        size = sample_size(len(task.cases), len(columns))
        key = run_models.key(
            name, content_key("shuffled", supplied.key, size, task.setup.seed, task.setup.only("id"))
        )
        try:
            if store.rows_stored(key) != size * len(columns):
                yield Progress(f"Shuffling columns for {name}", 1.0)
                answers = ask_quickly(ready, shuffled_cases(task.cases, columns, size), stop)
                store.discard(key)
                store.append(key, 0, answers)
            found[name] = Shuffled(columns=columns, answers=key)
        except ModelFailed as error:
            found[name] = Shuffled(reason=error.message)
    return found


def sample_size(cases: int, columns: int) -> int:
    return min(cases, MOST_CASES, MOST_ANSWERS // columns)


def answers_needed(cases: int, columns: int) -> int:
    """From a model on this computer that reads so many columns of a table."""
    suited = 2 <= columns <= MOST_COLUMNS and cases >= FEWEST_CASES
    return columns * sample_size(cases, columns) if suited else 0


def _unsuited(task: Task, ready: OpenModel) -> Message:
    columns = len(set(ready.feed.columns))
    if ready.saved:
        return messages.saved_not_shuffled()
    if task.language:
        return messages.language_not_shuffled()
    if columns < 2:
        return messages.one_column()
    if ready.opened.takes != "table":
        return messages.language_not_shuffled()
    if columns > MOST_COLUMNS:
        return messages.too_wide_to_shuffle(MOST_COLUMNS)
    return messages.too_few_to_shuffle(FEWEST_CASES) if len(task.cases) < FEWEST_CASES else NO_MESSAGE


def shuffled_cases(cases: Cases, columns: Sequence[str], size: int) -> pd.DataFrame:
    """The sample once per column, with that column taken from other cases. The index is the case's row."""
    rows = sample_rows(cases, size)
    own, values = np.tile(rows, len(columns)), {}
    for place, name in enumerate(columns):
        # Each case takes the value of the next in a random ring, so that none draws itself.
        ring = np.argsort(Draws(cases.keys[rows], f"shuffle {cases.setup.seed} {name}").uniform())
        source = own.copy()
        source[place * size + ring] = rows[np.roll(ring, 1)]
        values[name] = cases.frame[name].iloc[source].reset_index(drop=True)
    return pd.DataFrame(values).set_axis(own)


def ask_quickly(ready: OpenModel, cases: pd.DataFrame, stop: StopSignal) -> pa.Table:
    """A slow model is given up on, not asked less, so that no figure depends on the computer's speed."""
    parts, start, began = [], 0, time.perf_counter()
    plain, most = cases.reset_index(drop=True), ready.opened.batch_size or _LARGEST_BATCH
    while start < len(cases):
        end = min(len(cases), start + min(most, max(_FIRST_BATCH, 4 * start)))
        before = time.perf_counter()
        parts.append(ready.answer(plain.iloc[start:end], stop))
        stop.check()
        now = time.perf_counter()
        still_needed = (now - before) / (end - start) * (len(cases) - end)
        if still_needed and now - began > _TIMED_SECONDS and now - began + still_needed > MOST_SECONDS:
            raise ModelFailed(messages.too_slow_to_shuffle())
        start = end
    return Answers.joined(parts).table.append_column(ROW, pa.array(cases.index.to_numpy()))
