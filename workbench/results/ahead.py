"""Working out a large study's figures on the other cores. They land in the memos where all readers look."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import combinations

from workbench.results.evaluation import Evaluation

FEWEST_CASES = 50_000
"""With fewer, the time goes on Python itself, which runs on one thread at a time."""
_MOST_HELPERS = 2
"""Each needs several arrays as long as the table."""


def _jobs(evaluation: Evaluation) -> Iterator[Callable[[], object]]:
    """The figures of the results table on the cases as supplied."""
    supplied, metrics = evaluation.supplied, evaluation.task.metrics.values()
    names = [who.name for who in evaluation.model_entries]
    for name in reversed(names):  # The findings begin with the first.
        for metric in metrics:
            yield partial(supplied.estimate, name, metric)
            for column in evaluation.setup.groups if metric.per_group else ():
                yield partial(supplied.by_group, name, metric, column)
    for pair in combinations(names, 2):
        yield from (partial(supplied.compare, *pair, metric) for metric in metrics if metric.paired)


@contextmanager
def figures_ahead(
    evaluation: Evaluation,
    check: Callable[[], None] = lambda: None,
    first: Sequence[Callable[[], object]] = (),
) -> Iterator[None]:
    """Begins on them while the block runs, and joins in when it ends."""
    jobs = deque((*first, *_jobs(evaluation)) if len(evaluation.cases) >= FEWEST_CASES else ())

    def work(take: Callable[[], Callable[[], object]], check: Callable[[], None] = lambda: None) -> None:
        while jobs:
            check()
            with suppress(Exception):  # Nothing is kept of it, so whoever needs the figure meets it again.
                take()()

    spare = min((os.cpu_count() or 1) - 1, _MOST_HELPERS, len(jobs))
    helpers = [threading.Thread(target=work, args=[jobs.popleft]) for _ in range(spare)]
    for helper in helpers:
        helper.start()
    try:
        yield
        work(jobs.pop, check)  # From the far end, so that no two need the same thing at once.
    finally:
        jobs.clear()
        for helper in helpers:
            helper.join()
