"""The child process in which models run. It serves one request at a time over its standard streams."""

import os
import pickle
import queue
import signal
import sys
import threading
from functools import cache
from typing import IO, Any


def _listen(requests: IO[bytes], waiting: queue.Queue[bytes]) -> None:
    while len(header := requests.read(8)) == 8:
        waiting.put(requests.read(int.from_bytes(header, "little")))
    # The pipe closes when the program ends, however it ends. A stuck model must not outlive it.
    os._exit(0)


def send(stream: IO[bytes], message: Any) -> None:
    data = pickle.dumps(message, protocol=pickle.HIGHEST_PROTOCOL)
    stream.write(len(data).to_bytes(8, "little"))
    stream.write(data)
    stream.flush()


def serve() -> int:
    """The child's main loop: answer the program's requests until its pipe closes."""
    # A model may print or ask for input. It gets the null device, and the pipes get private numbers.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    null = os.open(os.devnull, os.O_RDWR)
    os.dup2(null, 0)
    os.dup2(null, 1)
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        # Under pythonw, Windows is not told of that, and would hand closed handles to what a model starts.
        for stream, number in ((-10, 0), (-11, 1)):
            ctypes.windll.kernel32.SetStdHandle(stream, ctypes.c_void_p(msvcrt.get_osfhandle(number)))
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    from workbench.engine.host.memory_watch import give_back
    from workbench.engine.host.model_host import ModelHost
    from workbench.engine.host.protocol import ModelFailed, StopSignal
    from workbench.registry import discover

    waiting: queue.Queue[bytes] = queue.Queue()
    threading.Thread(target=_listen, args=(requests, waiting), daemon=True).start()
    host, never = ModelHost(cache(discover)), StopSignal()
    while True:
        action, *arguments = pickle.loads(waiting.get())
        try:
            result = getattr(host, action)(*arguments, never)
        except ModelFailed as error:
            result = error
        send(replies, result)
        del arguments, result
        if action == "open":
            give_back()
