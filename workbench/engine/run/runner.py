"""A run: every model on every set of cases, stored batch by batch."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from typing import Protocol

import numpy as np
import pandas as pd

import workbench
from workbench import baselines
from workbench.domain.answers import ERROR, Answers
from workbench.domain.cases import Cases
from workbench.domain.cost import Cost
from workbench.domain.frozen import content_key
from workbench.domain.input_doubt import InputDoubts
from workbench.domain.row_matches import RowMatches, RowSet
from workbench.domain.run import CaseSet, Run, RunEntry
from workbench.domain.setup import Scenario, Setup, TableRef
from workbench.domain.wording import quoted
from workbench.engine.doubts import find_doubts
from workbench.engine.doubts.experiment import Experiment
from workbench.engine.host.memory_watch import give_back
from workbench.engine.host.model_host import IN_MEMORY
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.engine.models.kept_replies import given_before
from workbench.engine.models.opener import ModelOpener
from workbench.engine.parallel.worker_pool import WorkerPool
from workbench.engine.run import messages, plan
from workbench.engine.run.attacks import CannotAttack, attack
from workbench.engine.run.batch_queue import Batch, BatchQueue
from workbench.engine.run.code_tests import run_tests
from workbench.engine.run.model_cost import cost_of
from workbench.engine.run.permutation_importance import shuffle_all
from workbench.engine.run.progress import Progress, ProgressTracker
from workbench.engine.run.run_models import RunModels
from workbench.engine.run.set_builder import SetBuilder, Store
from workbench.engine.run.single_columns import stress_singly
from workbench.scenarios.attacks import attacked_frame
from workbench.scenarios.case_sets import drawn, recipe
from workbench.scenarios.language.own_questions import Tools
from workbench.scenarios.stress import Stresser
from workbench.sdk import Search
from workbench.tasks import task_for
from workbench.tasks.task import Task

Steps = Generator[Progress, None, RunEntry]
_SLOW_TO_FIT = 50_000


class RunStore(Store, Protocol):
    def cut(self, key: str, rows: int) -> None: ...


class Runner:
    """Asks every model about every set of cases, reusing the answers that the store holds."""

    def __init__(
        self,
        task: Task,
        tables: Callable[[TableRef], pd.DataFrame],
        opener: ModelOpener,
        store: RunStore,
        stop: StopSignal,
        history: Sequence[Run],
        pool: WorkerPool,
        matches: RowMatches,
        afresh: bool = True,
        tools: Tools | None = None,
    ) -> None:
        earlier = history[-1] if history else None
        self._task, self._setup = task, task.setup
        # Neither refers to the runner, so that what it holds is freed as soon as the run ends.
        self._cases_in = cases_in = lambda table: task.cases.in_table(table, tables(table))
        self._tables = lambda table: cases_in(table).frame
        self._opener, self._store, self._stop, self._earlier = opener, store, stop, earlier
        training = self._tables(task.setup.training) if task.setup.training else None
        self._run_models = RunModels(task.cases, training, task.numeric, opener, stop, history, store, afresh)
        self._stresser = Stresser(task.cases.with_matches(matches), opener.registry, stop.check)
        self._tools, planned = tools or Tools(), plan.case_sets(self._setup, opener.registry)
        self._sets = [drawn(self._setup, each, earlier, afresh) for each in planned]
        if len(left_out := self._stresser.cases.matches.left_out):  # A shift's weights depend on them.
            rows = RowSet.of(left_out).packed
            self._sets = [s.but(key=content_key(s.key, rows)) if s.weighted else s for s in self._sets]
        self._names = [spec.name for spec in self._setup.models] + [*task.baselines] * self._setup.baselines
        self._distinct = {
            key: next(s for s in self._sets if s.key == key) for key in (s.key for s in self._sets)
        }
        quick = [*baselines.ALL, *(spec.name for spec in self._setup.models if spec.saved)]
        self._tracker = ProgressTracker(
            dict.fromkeys(self._names, sum(each.size for each in self._distinct.values())), quick
        )
        self._pool, self._queue = pool, BatchQueue(pool.helpers, store, stop, self._tracker, pool.warn)
        self._pictured = {column.name for column in self._setup.columns if column.kind == "image"}

    def run(self, *, cost: bool = False) -> Generator[Progress, None, Run]:
        """Yields before each batch. Raises Cancelled once stopped; finished batches stay stored."""
        entries: list[RunEntry] = []
        made: dict[str, CaseSet] = {}
        run_models, began = self._run_models, datetime.now(UTC)
        if needs_worker(self._setup):
            self._opener.worker.start()
            fitted = [name for name in self._names if name in baselines.FITTED]
            if fitted and len(self._task.cases) >= _SLOW_TO_FIT and all(s.saved for s in self._setup.models):
                run_models.begin_fitting(fitted[0])
        with closing(self._queue) as line:
            for key, case_set in self._distinct.items():
                builder = SetBuilder(case_set, self._stresser, self._tables, self._tools)
                if builder.scenario:
                    yield self._tracker.progress(f"Preparing {quoted(builder.scenario.title)}")
                builder.prepare(self._store, self._earlier)
                made[key] = builder.case_set
                for name in self._names:
                    entries.append((yield from self._entry(name, builder)))
            yield from line.finish()
        self._pool.rest(self._opener.worker)
        entries = [
            each.but(answers="", reason=line.failed[each.answers], failed=True)
            if each.answers in line.failed
            else each
            for each in entries
        ]
        shuffles = yield from shuffle_all(
            self._task, run_models, self._opener, self._store, self._stop, entries, self._earlier
        )
        hosted = {name for name, ready in run_models.ready.items() if ready.kept}
        replies = {each.answers for each in entries if each.model in hosted and each.answers}
        run = Run(
            setup=run_models.setup,
            finished=datetime.now(UTC),
            sets=tuple(made[s.key].but(scenario=s.scenario, strength=s.strength) for s in self._sets),
            entries=tuple(entries),
            facts=run_models.facts,
            doubts=run_models.doubts,
            steps=dict(self._steps()),
            unreachable=dict(run_models.unreachable),
            shuffles=shuffles,
            kept=given_before(began, map(self._store.read, replies)),
            versions=_versions(),
        )
        singly = yield from stress_singly(
            self._stresser, run_models, self._store, self._stop, run, self._earlier
        )
        self._opener.worker.keep_only(
            {r.order.key for n, r in run_models.ready.items() if n not in baselines.ALL}
        )
        costs = (yield from self._costs(entries)) if cost else self._earlier_costs()
        return run.but(singly=singly, costs=costs, finished=datetime.now(UTC))

    def _steps(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        for scenario in self._setup.scenarios:
            try:
                yield scenario.name, self._stresser.describe_all(scenario)
            except Exception:  # Its sets carry the failure.
                yield scenario.name, ()

    def _title(self, name: str) -> str:
        return baselines.title(name, self._task.numeric) if name in baselines.ALL else name

    def _entry(self, name: str, builder: SetBuilder) -> Steps:
        self._stop.check()
        case_set, run_models = builder.case_set, self._run_models
        entry, supplied = RunEntry(model=name, case_set=case_set.key), builder.scenario is None
        goal = self._tracker.left(name) - self._queue.cases_of(name) - case_set.size
        try:
            if case_set.failure:
                return entry.but(reason=case_set.failure, failed=not case_set.unfit)
            if reason := plan.untestable(self._setup, name, case_set, bool(case_set.changed_columns)):
                return entry.but(reason=reason)
            if name in baselines.ALL and not run_models.fittable():
                return entry.but(reason=messages.too_few_to_fit())
            if not run_models.tried(name):
                yield self._tracker.progress(
                    f"{'Fitting' if name in baselines.ALL else 'Opening'} {self._title(name)}"
                )
                run_models.open(name)
            if name in run_models.unreachable:
                return run_models.stand_in(entry)
            if name in run_models.broken:
                return entry.but(reason=run_models.broken[name], failed=True)
            entry = yield from self._answered(entry, builder)
            if supplied and entry.answers:
                self._review(name, entry.answers)
            if self._setup.asking.run_code and entry.answers and not case_set.probe:
                entry = yield from self._tested(entry, builder)
            return entry
        except CannotAttack as error:
            return entry.but(reason=error.message)
        except ModelFailed as error:
            if supplied:
                run_models.broken[name] = error.message
            return entry.but(answers="", reason=error.message, failed=True)
        finally:
            self._tracker.count(name, self._tracker.left(name) - self._queue.cases_of(name) - goal)

    def _answered(self, entry: RunEntry, builder: SetBuilder) -> Steps:
        name, case_set, ready = entry.model, builder.case_set, self._run_models.ready[entry.model]
        inputs, returned = case_set.inputs_key, None
        if case_set.probe and not ready.chat:
            return entry.but(reason=messages.no_replies())
        if case_set.attacked and (ready.chat or self._task.language):
            return entry.but(reason=messages.language_not_attacked())
        own = case_set.other and not case_set.probe
        if own and (missing := [c for c in ready.feed.columns if c not in builder.frame.columns]):
            return entry.but(reason=messages.file_lacks_columns(missing))
        if own and isinstance(builder.scenario, Scenario) and builder.scenario.cases:
            ready = ready.for_cases(self._cases_in(builder.scenario.cases))
        if ready.saved and case_set.changed_columns:
            returned = self._setup.model(name).returned[inputs]
            inputs = returned.fingerprint
        if case_set.attacked:
            entry = yield from self._attacked(entry, builder)
            inputs = content_key(entry.attack, case_set.strength)
        key = self._run_models.key(name, inputs)
        timed = builder.scenario is not None
        batches = list(
            ready.batches(case_set.size, self._store.rows_stored(key), timed=timed and not ready.chat)
        )
        if not batches or (timed and self._queue.holds(key)):
            return entry.but(answers=key)
        cases = self._tables(returned) if returned else builder.frame
        if entry.attack:
            cases = attacked_frame(cases, self._store.read(entry.attack), case_set.strength)
        if self._spread(name):
            for start, end in batches:
                yield from self._queue.add(
                    Batch(name, ready, key, start, ready.feed.frame(cases.iloc[start:end]))
                )
            # Stressed images last only until the next set is made.
            if not timed or self._pictured or self._setup.asking.run_code:
                yield from self._queue.finish()
                if reason := self._queue.failed.get(key):
                    raise ModelFailed(reason)
            return entry.but(answers=key)
        for start, end in batches:
            yield self._tracker.progress(f"Asking {self._title(name)}")
            began = time.perf_counter()
            try:
                self._store.append(key, start, ready.answer(cases.iloc[start:end], self._stop))
            except ModelFailed as error:
                if not ready.chat:
                    raise
                self._run_models.broken[name] = error.message
                self._forget_last_failures(key)
                return entry.but(reason=error.message, failed=True, partial=key)
            self._tracker.count(name, end - start, time.perf_counter() - began)
            self._stop.check()
        return entry.but(answers=key)

    def _forget_last_failures(self, key: str) -> None:
        """Those just before a server was given up on were its breakdown, so a later run asks them again."""
        if self._store.rows_stored(key) and ERROR in (stored := self._store.read(key)).column_names:
            answered = np.flatnonzero(stored[ERROR].is_null().to_numpy(zero_copy_only=False))
            self._store.cut(key, int(answered[-1]) + 1 if len(answered) else 0)

    def _spread(self, name: str) -> bool:
        """Servers, language models, baselines and models in memory are asked one batch at a time, here."""
        ready = self._run_models.ready[name]
        if name in baselines.ALL or ready.chat or not ready.order.repeatable:
            return False
        return not (self._pool.remote and self._pictured.intersection(ready.feed.columns))

    def _tested(self, entry: RunEntry, builder: SetBuilder) -> Steps:
        task = self._task
        if builder.case_set.other:
            task = task_for(Cases(builder.frame, self._setup))
        rows = np.arange(len(task.cases)) if builder.case_set.other else builder.rows
        for key in run_tests(entry.answers, task, rows, self._opener, self._store):
            self._stop.check()
            entry = entry.but(answers=key, replies=entry.replies or entry.answers)
            yield self._tracker.progress(f"Running the code of {entry.model}")
        return entry

    def _attacked(self, entry: RunEntry, builder: SetBuilder) -> Steps:
        name, setup, scenario = entry.model, self._run_models.setup, builder.scenario
        assert isinstance(scenario, Scenario)
        spec, steps = setup.model(name), self._stresser.steps(scenario)
        searches = [recipe(setup, each, 1.0) for each in steps if isinstance(each.plugin, Search)]
        key = self._run_models.key(
            name, content_key(builder.case_set.inputs_key, searches, plan.decision(spec, setup), setup.seed)
        )
        if self._store.rows_stored(key) != builder.case_set.size:
            yield from self._queue.finish()
            yield Progress(f"Looking for changes that fool {name}", self._tracker.progress("").done)
            ready = self._run_models.ready[name]
            found = attack(ready, spec, self._task, self._stresser, scenario, builder.frame, self._stop)
            self._store.discard(key)
            self._store.append(key, 0, found)
        return entry.but(attack=key)

    def _review(self, name: str, key: str) -> None:
        give_back()
        answers, ready = Answers(self._store.read(key)), self._run_models.ready[name]
        self._run_models.facts[name] = ready.facts(
            answers,
            self._setup.named("withheld"),
            self._stop,
            self._task.language,
            self._queue.notes.get(name, ()),
        )
        if answers.only_errors:
            self._store.discard(key)
            raise ready.no_answers(answers)
        if ready.cases is not None:
            self._run_models.doubts[name] = self._doubts(name, key, answers)

    def _doubts(self, name: str, key: str, answers: Answers) -> InputDoubts:
        """Finding them takes many more answers, so the last run's serve while nothing has changed."""
        setup, spec = self._setup, self._run_models.setup.model(name)
        training = list(self._tables(setup.training).columns) if setup.training else []
        basis = content_key(
            key, setup.task, plan.decision(spec, setup), spec.columns, training, setup.assumptions
        )
        if self._earlier and (known := self._earlier.doubts.get(name)) and known.basis == basis:
            return known
        experiment = Experiment(self._run_models.ready[name], spec, self._task, answers.table, self._stop)
        found = find_doubts(experiment, training, self._opener.is_remote(spec))
        return InputDoubts(basis=basis, found=tuple(found))

    def _earlier_costs(self) -> dict[str, Cost]:
        costs = self._earlier.costs if self._earlier else {}
        return {
            name: cost
            for name, cost in costs.items()
            if name in self._names and self._run_models.unchanged(name)
        }

    def _costs(self, entries: list[RunEntry]) -> Generator[Progress, None, dict[str, Cost]]:
        self._opener.worker.close()  # Nothing else of ours may run, or hold memory, meanwhile.
        costs, run_models = self._earlier_costs(), self._run_models
        supplied = {entry.model: entry for entry in entries if entry.case_set == self._sets[0].key}
        for spec in run_models.setup.models:
            if spec.saved or supplied[spec.name].failed:
                reason = messages.saved_not_timed()
                costs[spec.name] = Cost(problem=supplied[spec.name].reason or reason)
            elif spec.name in run_models.ready:
                yield Progress(f"Timing {spec.name}", 1.0)
                answers, remote = (
                    Answers(self._store.read(supplied[spec.name].answers)),
                    self._opener.is_remote(spec),
                )
                costs[spec.name] = cost_of(
                    run_models.ready[spec.name], spec, self._task.cases.frame, answers, remote, self._stop
                )
        return costs


def needs_worker(setup: Setup) -> bool:
    apart = any(not spec.saved and spec.loader != IN_MEMORY for spec in setup.models)
    return apart or (setup.baselines and bool(setup.named("input")) and not setup.traits.language)


def _versions() -> dict[str, str]:
    found = {"Evaluation Workbench": workbench.__version__, "NumPy": np.__version__, "pandas": pd.__version__}
    try:
        return found | {"scikit-learn": version("scikit-learn")}
    except PackageNotFoundError:
        return found
