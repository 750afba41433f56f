"""The models of one run: opened once each, or known to be broken or out of reach."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pandas as pd

from workbench import baselines
from workbench.baselines.training_data import gather
from workbench.baselines.written_answers import gather_answers
from workbench.domain import assumptions
from workbench.domain.cases import Cases, pair_column
from workbench.domain.cells import uses
from workbench.domain.errors import InputError
from workbench.domain.frozen import content_key
from workbench.domain.input_doubt import InputDoubts
from workbench.domain.message import Message
from workbench.domain.run import Run, RunEntry
from workbench.domain.setup import ModelFacts
from workbench.engine.host.model_host import ModelHost
from workbench.engine.host.protocol import Host, LoadRequest, ModelFailed, StopSignal
from workbench.engine.models.input_columns import AsRead, Prompts, prompts_for
from workbench.engine.models.kept_replies import Stored
from workbench.engine.models.opener import ModelOpener, OpenModel, Unreachable
from workbench.engine.run import plan


class RunModels:
    def __init__(
        self,
        cases: Cases,
        training: pd.DataFrame | None,
        numeric: bool,
        opener: ModelOpener,
        stop: StopSignal,
        history: Sequence[Run],
        store: Stored,
        afresh: bool,
    ) -> None:
        self._store, self._afresh = store, afresh
        self._cases, self._numeric, self._opener, self._stop, self._earlier = (
            cases,
            numeric,
            opener,
            stop,
            history[-1] if history else None,
        )
        self._history, self._language = history, (language := cases.setup.traits.language)
        self._training_data = cache(
            lambda: gather_answers(cases) if language else gather(cases, training, numeric)
        )
        self.setup = cases.setup
        """With each model's file and fingerprint as they were found."""
        self.ready: dict[str, OpenModel] = {}
        self.facts: dict[str, ModelFacts] = {}
        self.doubts: dict[str, InputDoubts] = {}
        self.broken: dict[str, Message] = {}
        self.unreachable: dict[str, Message] = {}
        self._fitting: dict[str, Future[OpenModel]] = {}

    def tried(self, name: str) -> bool:
        return name in self.ready or name in self.broken or name in self.unreachable

    def fittable(self) -> bool:
        try:
            return self._training_data().fittable
        except InputError as error:
            raise ModelFailed(error.message) from error

    def begin_fitting(self, name: str) -> None:
        """Has the child process fit that baseline while this one goes on. A fault waits for `open`."""
        with suppress(ModelFailed):
            if self.fittable():
                pool = ThreadPoolExecutor(1)
                self._fitting[name] = pool.submit(self._open_baseline, name)
                pool.shutdown(wait=False)

    def open(self, name: str) -> None:
        if name in baselines.ALL:
            begun = self._fitting.pop(name, None)
            self.ready[name] = begun.result() if begun else self._open_baseline(name)
            return
        try:
            spec = self._opener.located(self.setup.model(name))
            self.setup = self.setup.with_model(name, spec)
            ready = self._opener.open(spec, self._cases, self._numeric, self._stop)
            if ready.chat and spec.fingerprint is None:
                earlier = () if self._afresh else self._history
                ready = replace(ready, kept=self._opener.kept(spec, earlier, self._store))
            self.ready[name] = ready
        except Unreachable as error:
            self.unreachable[name] = error.message

    def _open_baseline(self, name: str) -> OpenModel:
        setup = self.setup
        learnt = [
            (c.name, c.kind, c.role)
            for c in setup.columns
            if c.role in ("input", "outcome", "id", "unit", "weight", "follow_up")
        ]
        tables = [table.fingerprint for table in (setup.cases, setup.training) if table]
        key = content_key(name, baselines.VERSION, tables, learnt, self._numeric, setup.seed)
        if pair := pair_column(setup):  # The folds keep an item's translations together.
            key = content_key(key, pair)
        if assumed := assumptions.recipe(setup, (column[0] for column in learnt)):
            key = content_key(key, assumed)
        if setup.traits.censored:
            key = content_key(key, setup.task_settings, setup.positive)
        if self._language:
            key = content_key(key, setup.asking.first_option)
        order = LoadRequest(key, name, self._numeric, payload=self._training_data(), repeatable=True)
        # The two that look at no input take less time than a child process takes to start.
        opener = self._opener
        host: Host = opener.worker if name in baselines.FITTED else ModelHost(lambda: opener.registry)
        opened = host.open(order, self._stop)
        if self._language:
            return OpenModel(host, order, opened, prompts_for(self._cases))
        return OpenModel(host, order, opened, AsRead(opened.inputs or (), opened.inputs or ()))

    def key(self, name: str, inputs: str) -> str:
        """Where this model's answers to these inputs are stored."""
        ready = self.ready[name]
        parts: list[object] = [ready.order.answers_key or ready.order.key, ready.feed.columns, inputs]
        parts += ready.feed.form
        if isinstance(ready.feed, Prompts):
            parts.append(ready.feed.recipe)
        if rewritten := [each for each in ready.feed.columns if each in self._cases.cells.rewritten]:
            parts += [sorted(ready.feed.written), list(map(uses(self.setup).get, rewritten))]
        parts += assumptions.recipe(self.setup, ready.feed.columns)
        if name not in baselines.ALL:
            spec = self.setup.model(name)
            if spec.fingerprint is None and not spec.saved:
                # It can change unseen, so its answers serve only to resume a run that has not finished.
                parts += [name, self._last_finished(name), *["kept"] * bool(ready.kept and ready.kept.any)]
        return content_key(*parts)

    def _last_finished(self, name: str) -> str:
        """A run in which the model stopped part-way, as at its spending cap, has not finished for it."""
        whole = (
            run
            for run in reversed(self._history)
            if not any(e.model == name and e.partial for e in run.entries)
        )
        return next((run.finished.isoformat() for run in whole), "")

    def unchanged(self, name: str) -> bool:
        """Whether the last run had this very model."""
        earlier = self._earlier.setup.models if self._earlier else ()
        return plan.identity(self.setup.model(name)) in map(plan.identity, earlier)

    def stand_in(self, entry: RunEntry) -> RunEntry:
        """An earlier run's answers, for a model that is out of reach."""
        name = entry.model
        wanted, now = plan.identity(self.setup.model(name)), plan.decision(self.setup.model(name), self.setup)
        for run in reversed(self._history):
            for old in run.entries if wanted in map(plan.identity, run.setup.models) else ():
                aimed_alike = not old.attack or plan.decision(run.setup.model(name), run.setup) == now
                if (old.model, old.case_set) == (name, entry.case_set) and old.answers and aimed_alike:
                    self.facts[name] = run.facts.get(name, ModelFacts())
                    self.doubts[name] = run.doubts.get(name, InputDoubts())
                    return old
        return entry.but(reason=self.unreachable[name], failed=True)
