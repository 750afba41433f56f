"""Where a run's batches are answered: in the usual child process, in several, or on a cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass

from workbench.domain.errors import InputError
from workbench.domain.message import Message
from workbench.engine.host.protocol import PoolWorker
from workbench.engine.host.worker import Worker
from workbench.engine.parallel import messages

MOST_WORKERS = 64


@dataclass(frozen=True, eq=False)
class WorkerPool:
    """The processes, here or on a cluster, among which a run shares its batches."""

    helpers: Sequence[PoolWorker]
    warn: Callable[[Message], None] = lambda _: None
    """Told when a model has to stay in one process after all."""
    remote: bool = False

    def rest(self, own: Worker) -> None:
        """End all further processes on this computer."""
        for helper in self.helpers:
            if helper is not own and isinstance(helper, Worker):
                helper.close()


@contextmanager
def local(
    own: Worker, workers: int, warn: Callable[[Message], None] = lambda _: None
) -> Iterator[WorkerPool]:
    """Further processes start when they are first needed, and end with the run."""
    if not 1 <= workers <= MOST_WORKERS:
        raise InputError(messages.workers_out_of_range(MOST_WORKERS))
    with ExitStack() as stack:
        yield WorkerPool([own, *(stack.enter_context(closing(Worker())) for _ in range(workers - 1))], warn)


@contextmanager
def on_cluster(address: str, warn: Callable[[Message], None]) -> Iterator[WorkerPool]:
    """One worker for each thread of the Dask cluster at that address."""
    from workbench.engine.parallel.dask_cluster import Cluster

    with closing(Cluster(address)) as cluster:
        yield WorkerPool([cluster] * min(cluster.threads, MOST_WORKERS), warn, remote=True)
