"""Asking each model about a scenario's columns one at a time, to find the one that does the harm."""

from collections.abc import Generator, Sequence

from workbench.domain.answers import Answers
from workbench.domain.frames import assigned
from workbench.domain.frozen import content_key
from workbench.domain.run import CaseSet, Run, RunEntry
from workbench.domain.shuffle_record import Shuffled
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.engine.run.permutation_importance import ask_quickly, sample_size
from workbench.engine.run.progress import Progress
from workbench.engine.run.run_models import RunModels
from workbench.engine.run.set_builder import Store
from workbench.scenarios.case_sets import sample_rows
from workbench.scenarios.stress import Stresser


def _strongest(stresser: Stresser, sets: Sequence[CaseSet]) -> list[CaseSet]:
    """Of each scenario that only spoils inputs."""
    by_name = {each.scenario: each for each in sorted(sets, key=lambda each: each.strength)}
    return [
        by_name[scenario.name]
        for scenario in stresser.cases.setup.scenarios
        if (each := by_name.get(scenario.name))
        and not (scenario.counterfactual or each.weighted or each.attacked or each.other or each.failure)
    ]


def stress_singly(
    stresser: Stresser,
    run_models: RunModels,
    store: Store,
    stop: StopSignal,
    run: Run,
    earlier: Run | None,
) -> Generator[Progress, None, dict[str, dict[str, Shuffled]]]:
    """By model and scenario. Only models whose columns could be shuffled are quick and free enough to ask."""
    found: dict[str, dict[str, Shuffled]] = {}
    for at in _strongest(stresser, run.sets):
        for name in (name for name, each in run.shuffles.items() if each.columns):
            entry: RunEntry | None = run.entry(name, at)
            columns = tuple(each for each in run.shuffles[name].columns if each in at.changed_columns)
            if len(columns) < 2 or not (entry and entry.answers):
                continue
            if name in run_models.ready:
                yield Progress(f"Trying one column at a time on {name}", 1.0)
                record: Shuffled | None = _asked(stresser, run_models, store, stop, name, at, columns)
            else:
                same = earlier is not None and earlier.entry(name, at) == entry
                record = earlier.singly.get(name, {}).get(at.scenario) if earlier and same else None
            if record:
                found.setdefault(name, {})[at.scenario] = record
    return found


def _asked(
    stresser: Stresser,
    run_models: RunModels,
    store: Store,
    stop: StopSignal,
    name: str,
    at: CaseSet,
    columns: tuple[str, ...],
) -> Shuffled:
    cases, size = stresser.cases, sample_size(at.size, len(columns))
    key = run_models.key(name, content_key("singly", at.inputs_key, columns, size))
    if store.rows_stored(key) != size * len(columns):
        scenario, rows = cases.setup.scenario(at.scenario), sample_rows(cases, size)
        assert scenario
        clean, stressed = cases.frame.iloc[rows], stresser.apply(scenario, at.strength, rows).frame
        frames = (assigned(clean, {each: stressed[each]}).set_axis(rows) for each in columns)
        try:
            parts = [ask_quickly(run_models.ready[name], frame, stop) for frame in frames]
        except ModelFailed as error:
            return Shuffled(reason=error.message)
        store.discard(key)
        store.append(key, 0, Answers.joined(parts).table)
    return Shuffled(columns=columns, answers=key)
