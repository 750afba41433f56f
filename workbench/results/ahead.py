"""Working out a large study's figures on the other cores. They land in the memos where all readers look."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import combinations

from workbench.analysis.intervals.holding import holding
from workbench.results.evaluation import Evaluation, ScoredSet
from workbench.tasks.metrics import Metric

FEWEST_CASES = 50_000
"""With fewer, the time goes on Python itself, which runs on one thread at a time."""
_MOST_HELPERS = 2
"""Each needs several arrays as long as the table."""
Job = Callable[[], object]


def _of_model(supplied: ScoredSet, name: str, metric: Metric) -> None:
    supplied.estimate(name, metric)
    for column in supplied.evaluation.setup.groups if metric.per_group else ():
        supplied.by_group(name, metric, column)


def _of_pairs(supplied: ScoredSet, metric: Metric) -> None:
    for first, second in combinations(supplied.evaluation.model_entries, 2) if metric.paired else ():
        supplied.compare(first.name, second.name, metric)


def _jobs(evaluation: Evaluation, also: Sequence[Job]) -> Iterator[Job]:
    """The figures of the results table on the cases as supplied, those that every verdict needs first.

    They do not wait for the open questions, which decide only whether they are shown.
    """
    supplied, metrics = evaluation.ungated.supplied, evaluation.task.metrics.values()
    # The questions and findings begin with the first model.
    names = [who.name for who in (*reversed(evaluation.models), *evaluation.baselines)]
    for name in names if len(names) > 1 else ():
        yield partial(lambda name: supplied.estimate(name, supplied.main), name)
    yield lambda: _of_pairs(supplied, supplied.main)
    yield from also
    yield from (partial(_of_pairs, supplied, metric) for metric in metrics)
    yield from (partial(_of_model, supplied, name, metric) for name in names for metric in metrics)


@contextmanager
def figures_ahead(
    evaluation: Evaluation, check: Callable[[], None] = lambda: None, also: Sequence[Job] = ()
) -> Iterator[None]:
    """Begins on them while the block runs, and joins in when it ends."""
    jobs = deque(_jobs(evaluation, also) if len(evaluation.cases) >= FEWEST_CASES else ())

    def work(take: Callable[[], Job], check: Callable[[], None] = lambda: None) -> None:
        while jobs:
            check()
            # Nothing is kept of a fault, so whoever needs the figure meets it again.
            with suppress(Exception), holding():
                take()()

    spare = min((os.cpu_count() or 1) - 1, _MOST_HELPERS, len(jobs))
    helpers = [threading.Thread(target=work, args=[jobs.popleft]) for _ in range(spare)]
    for helper in helpers:
        helper.start()
    try:
        yield
        work(jobs.pop, check)  # From the far end, so that no two hold all the models' arrays at once.
    finally:
        jobs.clear()
        for helper in helpers:
            helper.join()
