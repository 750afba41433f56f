"""Holds open models and asks them, in whichever process it lives in."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import pandas as pd
import pyarrow as pa

from workbench.domain.cost import Cost
from workbench.domain.errors import Cancelled, InputError
from workbench.domain.labels import label_text
from workbench.domain.language.prompts import CONVERSATION
from workbench.domain.message import Message
from workbench.domain.run import BASELINE
from workbench.engine.host import messages, timing
from workbench.engine.host.answer_rows import tabulate, tabulate_replies
from workbench.engine.host.failure_isolation import Isolator
from workbench.engine.host.protocol import (
    Attempt,
    LoadedInfo,
    LoadRequest,
    ModelFailed,
    NoModel,
    ReferenceBatch,
    StopSignal,
)
from workbench.engine.host.time_limit import TimeLimits, interrupted_after
from workbench.registry import Registry
from workbench.sdk import Conversation, Loader, ModelError, wrap_estimator
from workbench.sdk.booster_training import Unrecorded
from workbench.sdk.errors import as_message, said_by
from workbench.sdk.functions import is_function
from workbench.sdk.images import WHITE, with_white

IN_MEMORY = "in-memory"
Ask = Callable[[pd.DataFrame], pa.Table]


@contextmanager
def _as_failure(
    kind: type[ModelFailed], worded: Callable[[Message], Message] = messages.stopped_answering
) -> Iterator[None]:
    try:
        yield
    except Cancelled:
        raise
    except (ModelError, InputError) as error:
        raise kind(error.message) from error
    except MemoryError as error:
        raise ModelFailed(messages.out_of_memory()) from error
    except (Exception, SystemExit) as error:
        raise kind(worded(said_by(error))) from error


def _plain(category: object) -> object:
    """So that reading it imports nothing of the model's."""
    if pd.isna(category):
        return math.nan
    return category if type(category) in (str, int, float, bool) else label_text(category)


class ModelHost:
    def __init__(self, registry: Callable[[], Registry]) -> None:
        self._registry = registry
        self._open: dict[str, tuple[LoadedInfo, Ask | Isolator, Any]] = {}
        self._proved: set[str] = set()
        self._limits = TimeLimits()

    def get_ready(self, stop: StopSignal) -> None:
        self._registry()

    @contextmanager
    def _in_time(self, order: LoadRequest, cases: int) -> Iterator[None]:
        """Any other model is in a child process, which the program times and ends."""
        with (
            self._limits.of(order, cases) as seconds,
            interrupted_after(seconds if order.loader == IN_MEMORY else None),
        ):
            yield

    def keep_only(self, keys: set[str], stop: StopSignal) -> None:
        self._open = {key: held for key, held in self._open.items() if key in keys}
        self._proved &= keys

    def open(self, order: LoadRequest, stop: StopSignal) -> LoadedInfo:
        if order.key not in self._open:
            with _as_failure(NoModel, messages.not_opened):
                self._open[order.key] = self._prepare(self._load(order), order.numeric)
        return self._open[order.key][0]

    def answer(self, order: LoadRequest, cases: pd.DataFrame, stop: StopSignal) -> pa.Table:
        self.open(order, stop)
        with self._in_time(order, len(cases)), _as_failure(ModelFailed):
            ask = self._open[order.key][1]
            return ask.answer(cases) if isinstance(ask, Isolator) else ask(cases)

    def attempt(
        self, order: LoadRequest, cases: pd.DataFrame, proof: ReferenceBatch | None, stop: StopSignal
    ) -> Attempt | None:
        self.open(order, stop)
        ask = self._open[order.key][1]
        assert isinstance(ask, Isolator)
        if proof and order.key not in self._proved:
            with _as_failure(NoModel):
                found = ask.whole(proof.cases)
            if found is None or not found.to_pandas().equals(proof.answers.to_pandas()):
                raise NoModel(messages.copy_differs())
            self._proved.add(order.key)
        with self._in_time(order, len(cases)), _as_failure(ModelFailed):
            answers = ask.whole(cases)
        return None if answers is None else Attempt(answers, self.notes(order, stop))

    def notes(self, order: LoadRequest, stop: StopSignal) -> tuple[Message, ...]:
        self.open(order, stop)
        with _as_failure(ModelFailed):
            return tuple(map(as_message, self._open[order.key][2].info.notes))

    def categories(
        self, order: LoadRequest, cases: pd.DataFrame, stop: StopSignal
    ) -> dict[str, list[object]]:
        self.open(order, stop)
        with _as_failure(ModelFailed):
            found = self._open[order.key][2]._known_categories(cases)
            return {str(name): list(dict.fromkeys(map(_plain, known))) for name, known in found.items()}

    def unrecorded(self, order: LoadRequest, cases: pd.DataFrame, stop: StopSignal) -> Unrecorded:
        self.open(order, stop)
        with _as_failure(ModelFailed):
            return self._open[order.key][2]._unrecorded(cases) or Unrecorded()

    def gradient(
        self, order: LoadRequest, cases: pd.DataFrame, classes: list[str] | None, stop: StopSignal
    ) -> pd.DataFrame | None:
        self.open(order, stop)
        slope = getattr(self._open[order.key][2], "gradient", None)
        with self._in_time(order, 0), _as_failure(ModelFailed, messages.stopped_under_attack):
            found = slope(cases, classes) if slope else None
            return None if found is None else pd.DataFrame(found).astype(float)

    def measure(self, order: LoadRequest, cases: pd.DataFrame, stop: StopSignal) -> Cost:
        with _as_failure(ModelFailed, messages.stopped_while_timed):
            self._registry()  # Finding plugins is no cost of the model's.
            return timing.measure(lambda: self._load(order), cases)

    def _load(self, order: LoadRequest) -> Any:
        if order.loader.startswith(BASELINE):
            from workbench.baselines.models import fit

            return fit(order.loader, order.payload)
        if order.loader == IN_MEMORY:
            return order.payload if hasattr(order.payload, "info") else wrap_estimator(order.payload)
        loader = self._registry().get(Loader, order.loader)
        if order.fingerprint and loader.fingerprint(order.source) != order.fingerprint:
            raise ModelError(messages.file_changed())
        return loader.load(order.source, {s.name: s.default for s in loader.settings} | order.settings)

    @staticmethod
    def _prepare(model: Any, numeric: bool) -> tuple[LoadedInfo, Ask | Isolator, Any]:
        info = model.info
        opened = LoadedInfo(
            description=str(info.description),
            takes=info.takes,
            inputs=None if info.inputs is None else tuple(map(str, info.inputs)),
            input_count=None if info.input_count is None else int(info.input_count),
            classes=() if info.classes is None else tuple(map(label_text, info.classes)),
            batch_size=info.batch_size and int(info.batch_size),
            longest_reply=info.longest_reply and int(info.longest_reply),
            own_code=is_function(model),
            # Only the built-in models have these two methods, which are no part of the SDK's promise.
            shows_categories=info.takes == "table" and hasattr(model, "_known_categories"),
            may_be_booster=info.takes == "table" and hasattr(model, "_unrecorded"),
        )

        def predict(cases: pd.DataFrame) -> pa.Table:
            size = len(cases)
            with with_white(cases.attrs.get(WHITE)):
                return tabulate(model.predict(cases), opened.classes, size, numeric)

        def generate(cases: pd.DataFrame) -> pa.Table:
            asked = [Conversation.from_json(text) for text in cases[CONVERSATION]]
            return tabulate_replies(list(model.generate(asked)), len(asked))

        # A language model reports its own failures, and asking it again would cost money.
        return opened, generate if info.takes == "conversation" else Isolator(predict), model
