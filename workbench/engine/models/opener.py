"""Opening a study's models, with the user's consent where it is needed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain import answers as columns
from workbench.domain.answers import Answers
from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.frozen import content_key
from workbench.domain.language.prompts import CONVERSATION
from workbench.domain.message import NO_MESSAGE, Message, in_full
from workbench.domain.review_settings import TIME_LIMIT
from workbench.domain.run import Run
from workbench.domain.setup import ModelFacts, ModelSpec, OwnPrompt
from workbench.domain.wording import without_folder
from workbench.engine.host.messages import token_missing
from workbench.engine.host.model_host import IN_MEMORY, ModelHost
from workbench.engine.host.protocol import Crashed, Host, LoadedInfo, LoadRequest, ModelFailed, StopSignal
from workbench.engine.host.worker import Worker
from workbench.engine.models import batch_sizes, column_types, input_checks, messages
from workbench.engine.models.assumed_inputs import as_assumed
from workbench.engine.models.chat_session import ChatSession
from workbench.engine.models.input_columns import ModelInputs, Prompts, inputs_for
from workbench.engine.models.kept_replies import KeptReplies, Stored
from workbench.engine.models.replies_as_labels import with_decisions
from workbench.engine.models.value_labels import with_labels_or_codes
from workbench.paths import cache_folder, network_host
from workbench.registry import Registry
from workbench.sdk import Loader
from workbench.sdk.address_secrets import lacking_variable, with_secrets
from workbench.sdk.errors import as_message

_MOST_LABELS = 1_000
_CASES_TRIED = 4


class Unreachable(ModelFailed):
    """The model is not on this computer, so answers stored earlier may stand in for it."""


@dataclass(frozen=True, eq=False)
class OpenModel:
    """A loaded model, with where it runs and which columns it is given."""

    host: Host
    order: LoadRequest
    opened: LoadedInfo
    feed: ModelInputs
    saved: bool = False
    chat: ChatSession | None = None
    """For a language model."""
    registry: Registry | None = None
    cases: Cases | None = None
    """As supplied, for a model that reads their inputs."""
    kept: KeptReplies | None = None
    """For a language model that can change unseen, during a run."""

    def batches(self, size: int, start: int = 0, *, timed: bool = False) -> Iterator[tuple[int, int]]:
        if self.saved:
            # Whether a column holds numbers is a fact about all of it, not about its first rows.
            return iter([(start, size)] if start < size else [])
        most = self.chat.batch_size if self.chat else self.opened.batch_size
        return batch_sizes.batches(size, start, most, timed=timed)

    def answer(self, cases: pd.DataFrame, stop: StopSignal) -> pa.Table:
        if not (self.chat and self.registry and isinstance(self.feed, Prompts)):
            return self.host.answer(self.order, self.feed.frame(cases), stop)
        asked, setup = self.feed.conversations(cases), self.feed.cases.setup
        way, made = setup.asking.confidence, CONVERSATION in cases.columns
        repeated = way == "agreement" and not made
        ask = partial(self.chat.with_repeats if repeated else self.chat.table, stop=stop)
        table = self.kept.table(asked, repeated, ask) if self.kept else ask(asked)
        if made or setup.traits.language:
            return table
        return with_decisions(table, asked, self.order.numeric, way, self.registry)

    def for_cases(self, cases: Cases) -> "OpenModel":
        """The same model, to be asked about another of the study's tables."""
        return replace(self, feed=self.feed.as_written(cases)) if self.cases else self

    def _own_prompt(self) -> str:
        own = self.feed.own if isinstance(self.feed, Prompts) else OwnPrompt()
        words = " ".join(" ".join(filter(None, (own.template, own.instruction))).split())
        return f", with its own prompt “{words}”" if words else ""

    def no_answers(self, answers: Answers) -> ModelFailed:
        return ModelFailed(messages.no_case_answered(answers.commonest_error))

    def facts(
        self,
        answers: Answers,
        withheld: tuple[str, ...],
        stop: StopSignal,
        language: bool,
        elsewhere: Iterable[Message] = (),
    ) -> ModelFacts:
        """`elsewhere` is the notes of copies of the model in other processes."""
        labels = dict.fromkeys(self.opened.classes, 0)
        scores, names = answers.numbers(columns.SCORE), answers.table.column_names
        if not language and answers.labels and len(answers.labels.names) <= _MOST_LABELS:
            labels |= zip(answers.labels.names, answers.labels.counts.tolist(), strict=True)
        own = self.host.notes(self.order, stop)
        notes = [
            *own,
            *sorted(set(elsewhere) - set(own), key=in_full),
            *self.feed.notes,
            *(
                each.message
                for each in (input_checks.unknown_values(self.feed, self.cases) if self.cases else ())
            ),
        ]
        if leaked := [name for name in self.feed.columns if name in withheld]:
            notes.append(messages.reads_withheld(leaked))
        known = scores is not None and not np.isnan(scores).all()
        served = str(self.order.settings.get("model", ""))
        return ModelFacts(
            description=self.opened.description.replace(served, without_folder(served), 1)
            + self._own_prompt(),
            inputs=self.feed.columns,
            names_inputs=bool(self.chat) or (self.opened.inputs is not None and self.opened.takes == "table"),
            generates=bool(self.chat),
            labels=labels,
            score_range=(np.nanmin(scores), np.nanmax(scores)) if known and scores is not None else None,
            has_scores=any(name.startswith((columns.SCORE, columns.PROBABILITY_OF)) for name in names),
            notes=tuple(notes),
        )


def _written_out(formula: str) -> str:
    path = cache_folder() / "formulas" / content_key(formula)[:32] / "Typed.formula"
    if not (path.is_file() and path.read_bytes() == formula.encode()):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(formula.encode())
    return str(path)


def _as_trained(
    host: Host, order: LoadRequest, feed: ModelInputs, cases: Cases, stop: StopSignal
) -> ModelInputs:
    """Whether a model wants "12%" or 0.12 shows only in which of them it can answer."""
    likely, other = (replace(feed, parses=way).as_written(cases) for way in (feed.parses, not feed.parses))
    if likely.written.keys() == other.written.keys():
        return likely
    # Among them the first cases on which the two differ, which may be a rare "-".
    differing = (
        feed.columns[feed.names.index(name)] for name in likely.written.keys() ^ other.written.keys()
    )
    rows = {int(row) for name in differing for row in cases.cells.load()[name].dropna().index[:2]}
    sample = cases.frame.iloc[sorted({*rows, *input_checks.spaced(len(cases), _CASES_TRIED).tolist()})]

    def failures(way: ModelInputs) -> int:
        try:
            table = host.answer(order, way.frame(sample), stop)
        except ModelFailed:
            return len(sample)
        return len(table) - int(table[columns.ERROR].null_count) if columns.ERROR in table.column_names else 0

    return other if (failed := failures(likely)) and failures(other) < failed else likely


def _with_needed_types(
    host: Host, order: LoadRequest, feed: ModelInputs, cases: Cases, stop: StopSignal
) -> ModelInputs:
    """A text file has no types. Where a model can answer no case without them, the likely ones are tried."""
    ways = [replace(feed, types=each) for each in column_types.guesses(cases, feed.features)]
    fullest = cases.frame[list(feed.features)].head(1_000).isna().sum(axis=1).nsmallest(_CASES_TRIED).index

    def answers(way: ModelInputs) -> bool:
        frames = (way.frame(cases.frame.loc[[row]]) for row in fullest)
        try:
            return any(host.attempt(order, frame, None, stop) for frame in frames)
        except Crashed:
            raise
        except ModelFailed:
            return False

    return next(filter(answers, [feed, *ways]), feed) if ways else feed


@dataclass(eq=False)
class ModelOpener:
    """`trusted` says whether the user has allowed a model that needs it."""

    registry: Registry
    trusted: Callable[[ModelSpec], bool]
    in_memory: Mapping[str, Any] = field(default_factory=dict)
    beside: Path | None = None
    """Where to look for a model file that has moved: the study's own folder."""
    time_limit: Callable[[], float] = lambda: TIME_LIMIT
    worker: Worker = field(default_factory=Worker)
    knows_host: Callable[[str], bool] = lambda host: False

    def strange_host(self, spec: ModelSpec) -> str:
        """The computer that holds the model, unless it holds the study or a model that the user chose."""
        host = network_host(spec.source)
        return "" if host in ("", network_host(self.beside or "")) or self.knows_host(host) else host

    def located(self, spec: ModelSpec) -> ModelSpec:
        """The model as it is now: a file may have been moved or replaced under the same name."""
        if spec.saved or spec.loader == IN_MEMORY:
            if spec.loader == IN_MEMORY and spec.name not in self.in_memory:
                raise Unreachable(messages.not_stored())
            return spec
        try:
            loader = self.registry.get(Loader, spec.loader)
        except InputError as error:
            raise Unreachable(error.message) from error
        source, name = spec.source, spec.source.replace("\\", "/").rstrip("/").rpartition("/")[2]
        host = self.strange_host(spec)
        if not spec.typed and (host or (loader.source_kind == "file" and not Path(source).exists())):
            if self.beside is None or not (self.beside / name).exists():
                raise Unreachable(messages.on_strange_host(name, host) if host else messages.file_moved(name))
            source = str(self.beside / name)
        try:
            source = _written_out(spec.typed) if spec.typed else source
            return spec.but(source=source, fingerprint=loader.fingerprint(source))
        except OSError as error:
            raise Unreachable(messages.file_unreadable(name, error.strerror)) from error

    def risk(self, spec: ModelSpec) -> Message:
        """Why the user must confirm before this located model is opened, if they must."""
        if spec.loader == IN_MEMORY or self.trusted(spec):
            return NO_MESSAGE
        return as_message(self.registry.get(Loader, spec.loader).risk(spec.source) or NO_MESSAGE)

    def _open(self, spec: ModelSpec, numeric: bool, stop: StopSignal) -> tuple[Host, LoadRequest, LoadedInfo]:
        try:
            loader = None if spec.loader == IN_MEMORY else self.registry.get(Loader, spec.loader)
        except InputError as error:
            raise Unreachable(error.message) from error
        if risk := self.risk(spec):
            raise ModelFailed(messages.not_allowed(risk))
        if variable := lacking_variable(source := with_secrets(spec.source)):
            raise Unreachable(token_missing(variable))

        def key(settings: Mapping[str, Any]) -> str:
            version = loader and loader.version
            return content_key(spec.loader, version, spec.fingerprint or spec.source, settings, numeric)

        aside = [each.name for each in (loader.settings if loader else ()) if not each.changes_answers]
        order = LoadRequest(
            key(spec.settings),
            spec.loader,
            numeric,
            source,
            spec.settings,
            self.in_memory.get(spec.name),
            spec.fingerprint,
            key({name: value for name, value in spec.settings.items() if name not in aside}),
            repeatable=loader is not None and loader.source_kind in ("file", "name"),
            time_limit=self.time_limit(),
        )
        # The plugin decides where it runs. A study's word that a model is only columns is not enough.
        here = loader is None or loader.source_kind == "columns"
        host: Host = ModelHost(lambda: self.registry) if here else self.worker
        return host, order, host.open(order, stop)

    def open(self, spec: ModelSpec, cases: Cases, numeric: bool, stop: StopSignal) -> OpenModel:
        """`spec` must come from `located`. Raises ModelFailed."""
        host, order, opened = self._open(spec, numeric, stop)
        chat = ChatSession(host, order, opened, spec.prices) if opened.takes == "conversation" else None
        saved = self._kind(spec) == "columns"
        feed = inputs_for(opened, cases, spec.columns, spec.prompt)
        if opened.shows_categories:
            feed = replace(feed, known=host.categories(order, feed.frame(cases.frame.head(1)), stop))
        if not (saved or chat):
            remote = self.is_remote(spec)
            feed = replace(as_assumed(feed, opened, spec.name, cases), parses=opened.own_code or remote)
            # A plugin's own kind of model is promised plain numbers and text, and JSON has no other types.
            takes_types = (
                opened.takes == "table" and (opened.own_code or opened.shows_categories) and not remote
            )
            if takes_types:
                feed = replace(feed, types=column_types.recorded(cases, feed.features))
            feed = _as_trained(host, order, with_labels_or_codes(host, order, feed, cases, stop), cases, stop)
            if takes_types and not feed.types:
                feed = _with_needed_types(host, order, feed, cases, stop)
        return OpenModel(
            host, order, opened, feed, saved, chat, self.registry, None if saved or chat else cases
        )

    def chat(self, spec: ModelSpec, stop: StopSignal) -> ChatSession:
        """A language model, for requests of the caller's own. Raises ModelFailed."""
        host, order, opened = self._open(self.located(spec), False, stop)
        if opened.takes != "conversation":
            raise ModelFailed(messages.not_a_language_model())
        return ChatSession(host, order, opened, spec.prices)

    def kept(self, spec: ModelSpec, history: Sequence[Run], store: Stored) -> KeptReplies:
        loader = self._loader(spec)
        aside = [each.name for each in (loader.settings if loader else ()) if not each.changes_answers]
        settings = sorted((name, value) for name, value in spec.settings.items() if name not in aside)
        model = content_key(spec.loader, loader and loader.version, spec.source, settings)
        return KeptReplies(spec.name, model, history, store)

    def _loader(self, spec: ModelSpec) -> Loader | None:
        return next((each for each in self.registry.all(Loader) if each.name == spec.loader), None)

    def _kind(self, spec: ModelSpec) -> str:
        return loader.source_kind if (loader := self._loader(spec)) else ""

    def generates(self, spec: ModelSpec) -> bool:
        """Whether it is a language model, as far as is known without opening it."""
        if spec.loader == IN_MEMORY:
            return hasattr(self.in_memory.get(spec.name), "generate")
        loader = None if self.strange_host(spec) else self._loader(spec)
        return bool((spec.facts and spec.facts.generates) or (loader and loader.generates(spec.source)))

    def is_remote(self, spec: ModelSpec) -> bool:
        return self._kind(spec) == "address"

    def close(self) -> None:
        self.worker.close()
