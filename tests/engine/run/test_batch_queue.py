from types import SimpleNamespace

import pandas as pd
import pyarrow as pa

from workbench.engine.host.protocol import Attempt, StopSignal
from workbench.engine.run import batch_queue
from workbench.engine.run.progress import ProgressTracker


def test_the_start_of_a_further_process_does_not_count_towards_the_time_left(monkeypatch):
    clock, costs = SimpleNamespace(now=0), iter([1, 60, 1])
    answers = pa.table({"label": ["a"]})

    def answer(*_):
        clock.now += next(costs)
        return answers

    monkeypatch.setattr(batch_queue, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    helper = SimpleNamespace(attempt=lambda *_: Attempt(answer(), ()))
    ready, tally = (
        SimpleNamespace(host=SimpleNamespace(answer=answer), order=None),
        ProgressTracker({"m": 103}),
    )
    line = batch_queue.BatchQueue(
        [helper], SimpleNamespace(append=lambda *_: None), StopSignal(), tally, print
    )
    for start in range(3):
        list(line.add(batch_queue.Batch("m", ready, "key", start, pd.DataFrame({"x": [1]}))))
    list(line.finish())
    line.close()
    assert tally.progress("").seconds_left == 100
