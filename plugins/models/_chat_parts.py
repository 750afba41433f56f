"""What the language models on servers have in common."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from workbench.sdk import Conversation, ModelError, Reply, Setting

from . import messages

_MOST_FAILURES_IN_A_ROW = 20
_aside = partial(Setting, changes_answers=False)
PATIENCE = (
    _aside(name="concurrency", title="Requests at once", kind="whole", default=4, minimum=1, maximum=32),
    _aside(name="timeout_s", title="Seconds to wait", kind="number", default=120, minimum=0.1, maximum=3600),
    _aside(name="retries", title="Times to try again", kind="whole", default=3, minimum=0, maximum=10),
)


class Batches:
    """Sends a few requests at once, and gives up on a server that has broken down."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.size, self._failures = min(max(int(settings["concurrency"]), 1), 32), 0

    def replies(self, ask: Callable[[Conversation], Reply], asked: Sequence[Conversation]) -> list[Reply]:
        with ThreadPoolExecutor(self.size) as pool:
            replies = list(pool.map(ask, asked))
        for reply in replies:
            # A failure that comes with a count of tokens is a cut prompt, from a server that works.
            self._failures = self._failures + 1 if reply.status == "failed" and not reply.input_tokens else 0
        if self._failures >= _MOST_FAILURES_IN_A_ROW:
            count, self._failures = self._failures, 0
            raise ModelError(messages.kept_failing(count, replies[-1].error))
        return replies
