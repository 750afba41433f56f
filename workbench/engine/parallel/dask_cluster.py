"""Workers on a Dask cluster. Each of its threads runs the usual child process, on a copy of the model."""

import contextlib
import logging
import uuid
import warnings
from asyncio import CancelledError
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.domain.errors import Cancelled, InputError
from workbench.domain.wording import shortened
from workbench.engine.host.protocol import Attempt, Crashed, LoadRequest, NoModel, ReferenceBatch, StopSignal
from workbench.engine.parallel import cluster_worker, messages

CONNECT_SECONDS = 10
PATIENCE_SECONDS = 30
"""For a cluster whose workers have all gone."""
_LARGEST_FILE = 1e9


class Cluster:
    """Safe to use from several threads."""

    def __init__(self, address: str) -> None:
        try:
            import dask
            from distributed import Client
            from distributed.comm import parse_address
            from distributed.comm.registry import get_backend
        except ImportError:
            raise InputError(messages.dask_missing()) from None
        self._id, self._files = uuid.uuid4().hex, dict[str, Any]()
        self._lost = False
        # What goes wrong is said once, in plain words.
        logging.getLogger("distributed").setLevel(logging.CRITICAL)
        warnings.filterwarnings("ignore", module="distributed")
        dask.config.set({"distributed.admin.large-graph-warning-threshold": 2 * _LARGEST_FILE})
        try:
            if not address.strip():  # Dask would start a cluster of its own.
                raise ValueError("the address is empty")
            # A client that is given an unknown scheme hangs when the program ends.
            get_backend(parse_address(address)[0])
            self._client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:
            raise InputError(messages.no_scheduler(address, shortened(str(error), 120))) from error
        try:
            self.threads = self._checked(address)
        except BaseException:
            self._client.close()
            raise

    def _checked(self, address: str) -> int:
        try:
            self._client.wait_for_workers(1, timeout=CONNECT_SECONDS)
        except TimeoutError:
            raise InputError(messages.no_workers(address)) from None
        wanted = cluster_worker.versions()
        try:
            found = self._client.run(cluster_worker.versions)
        except Exception as error:
            raise InputError(messages.versions_unknown(wanted, shortened(str(error), 120))) from error
        if unlike := [name for name, versions in found.items() if versions != wanted]:
            raise InputError(messages.versions_differ(wanted, unlike))
        return int(sum(self._client.nthreads().values()))

    def _file(self, order: LoadRequest) -> Any:
        """As a task, which the scheduler can give out again when the worker that held it is lost."""
        if order.key not in self._files:
            try:
                if Path(order.source).stat().st_size > _LARGEST_FILE:
                    raise NoModel(messages.file_too_large())
                data = Path(order.source).read_bytes()
            except OSError as error:
                raise NoModel(messages.not_one_file()) from error
            self._files[order.key] = self._client.submit(bytes, data, key=f"model-{self._id}-{order.key}")
        return self._files[order.key]

    def attempt(
        self, order: LoadRequest, cases: pd.DataFrame, proof: ReferenceBatch | None, stop: StopSignal
    ) -> Attempt | None:
        if self._lost:
            raise NoModel(messages.cluster_lost())
        sent = replace(order, source=Path(order.source).name)
        with self._as_crash():
            # Packed, so that Dask does not look for its own tasks inside.
            task = cluster_worker.pack(sent, cases, proof)
            future = self._client.submit(
                cluster_worker.attempt, self._id, self._file(order), task, pure=False
            )
            for _ in self._while_alive(stop):
                with contextlib.suppress(TimeoutError):
                    future.exception(timeout=0.1)
                    break
            result = future.result()
        return cluster_worker.unpack(result)

    def _while_alive(self, stop: StopSignal) -> Iterator[None]:
        deserted = 0
        while deserted < PATIENCE_SECONDS and self._client.status == "running":
            for _ in range(10):
                stop.check()
                yield
            deserted = 0 if self._client.nthreads() else deserted + 1
        self._lost = True
        raise NoModel(messages.cluster_lost())

    @contextlib.contextmanager
    def _as_crash(self) -> Iterator[None]:
        try:
            yield
        except (Cancelled, NoModel):
            raise
        except (Exception, CancelledError) as error:
            raise Crashed(messages.task_lost(type(error).__name__)) from error

    def close(self) -> None:
        with contextlib.suppress(Exception):
            if self._client.status == "running":
                self._client.run(
                    cluster_worker.leave, self._id, on_error="ignore", callback_timeout=CONNECT_SECONDS
                )
        with contextlib.suppress(Exception):
            self._client.close()
