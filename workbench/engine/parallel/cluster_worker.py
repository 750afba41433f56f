"""What runs on a cluster's workers. They keep a model's file and process only while a run uses them."""

import pickle
import tempfile
import threading
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa

import workbench
from workbench.engine.host.protocol import Attempt, LoadRequest, ModelFailed, ReferenceBatch, StopSignal
from workbench.engine.host.worker import Worker

_IDLE_SECONDS = 120
"""A program that was killed never says that it has finished."""


class _Slot:
    """One thread's child process and files, for one run."""

    def __init__(self) -> None:
        self.worker, self.stop = Worker(), StopSignal()
        self.folder = tempfile.TemporaryDirectory(prefix="workbench-")
        self.timer: threading.Timer | None = None

    def close(self) -> None:
        self.stop.set()
        if self.timer:
            self.timer.cancel()
        self.worker.close()
        self.folder.cleanup()


_slots: dict[tuple[str, int], _Slot] = {}
_left: set[str] = set()
_lock = threading.Lock()


def versions() -> dict[str, str]:
    """Those that must be alike for cases and answers to arrive as they were sent."""
    return {
        "Evaluation Workbench": workbench.__version__,
        "pandas": pd.__version__,
        "pyarrow": pa.__version__,
    }


def pack(order: LoadRequest, cases: pd.DataFrame, proof: ReferenceBatch | None) -> bytes:
    return pickle.dumps((order, cases, proof), protocol=pickle.HIGHEST_PROTOCOL)


def unpack(result: bytes) -> Attempt | None:
    if isinstance(found := pickle.loads(result), ModelFailed):
        raise found
    return found


def attempt(run: str, file: bytes, task: bytes) -> bytes:
    (order, cases, proof), place = pickle.loads(task), (run, threading.get_ident())
    with _lock:
        if run in _left:
            return pickle.dumps(None)
        slot = _slots[place] = _slots.get(place) or _Slot()
        if slot.timer:
            slot.timer.cancel()
    # The child hashes this copy, so only the very file that the user allowed is opened.
    path = Path(slot.folder.name, order.key, order.source)
    try:
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(file)
        return pickle.dumps(slot.worker.attempt(replace(order, source=str(path)), cases, proof, slot.stop))
    except ModelFailed as error:
        return pickle.dumps(error)
    finally:
        if not slot.stop.is_set():
            slot.timer = threading.Timer(_IDLE_SECONDS, _close, [place])
            slot.timer.daemon = True
            slot.timer.start()


def _close(place: tuple[str, int]) -> None:
    with _lock:
        slot = _slots.pop(place, None)
    if slot:
        slot.close()


def leave(run: str) -> None:
    with _lock:
        _left.add(run)
        places = [place for place in _slots if place[0] == run]
    for place in places:
        _close(place)
