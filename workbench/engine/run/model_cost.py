"""Each model's running cost, measured alone in a process of its own."""

from pathlib import Path

import numpy as np
import pandas as pd

from workbench.domain import answers as columns
from workbench.domain.answers import Answers
from workbench.domain.cost import Cost
from workbench.domain.setup import ModelSpec
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.engine.host.worker import Worker
from workbench.engine.models.opener import OpenModel
from workbench.engine.run import messages

_MOST_CASES = 1_000


def _megabytes(source: str) -> float | None:
    path = Path(source)
    if not source or "://" in source or not path.exists():
        return None
    return sum(each.stat().st_size for each in (path, *path.rglob("*")) if each.is_file()) / 1e6


def _of_replies(answers: Answers, spec: ModelSpec) -> Cost:
    """From the run's own replies, since asking again would cost as much again."""
    timed = [(each.seconds, each.output_tokens) for each in answers.replies or () if each.seconds]
    if not timed:
        return Cost(problem=messages.replies_untimed())
    timed = [timed[place] for place in np.random.default_rng(0).permutation(len(timed))[:_MOST_CASES]]
    return Cost(
        single_ms=tuple(1_000 * seconds for seconds, _ in timed),
        tokens_per_s=tuple(count / seconds for seconds, count in timed if count),
        file_mb=_megabytes(spec.source),
    )


def cost_of(
    ready: OpenModel, spec: ModelSpec, frame: pd.DataFrame, answers: Answers, remote: bool, stop: StopSignal
) -> Cost:
    if ready.chat:
        return _of_replies(answers, spec)
    failed = (
        answers.errors.codes >= 0 if columns.ERROR in answers.table.column_names and answers.errors else False
    )
    working = np.flatnonzero(~np.broadcast_to(failed, len(frame)))
    sample = frame.iloc[np.random.default_rng(0).permutation(working)[:_MOST_CASES]]
    apart = isinstance(ready.host, Worker)
    fresh = Worker()
    try:
        cost = (fresh if apart else ready.host).measure(ready.order, ready.feed.frame(sample), stop)
    except ModelFailed as error:
        return Cost(problem=error.message)
    finally:
        fresh.close()
    # A server's work is done elsewhere, and a model in the caller's memory was loaded long ago.
    unknown = ("load_s", "peak_memory_mb", *["joules_per_case"] * remote) if remote or not apart else ()
    return cost.but(file_mb=_megabytes(spec.source), **dict.fromkeys(unknown))
