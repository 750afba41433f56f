"""The sets of cases that a scenario stands for, named by their content without being made."""

import numpy as np

from workbench.domain.cases import Cases
from workbench.domain.frozen import content_key
from workbench.domain.run import CaseSet, Run
from workbench.domain.setup import Scenario, Setup
from workbench.registry import Registry
from workbench.scenarios.language import build_requests
from workbench.scenarios.steps import Active, active_steps
from workbench.sdk import Draws, Search, Shift

SWEEP_SAMPLE = 100_000
ATTACK_SAMPLE = 2_000


def as_supplied(setup: Setup) -> CaseSet:
    """The set of the cases unchanged."""
    assert setup.cases
    return CaseSet(key=content_key(setup.cases.fingerprint), size=setup.cases.rows)


def recipe(setup: Setup, active: Active, strength: float) -> list[object]:
    """All that decides what one step does."""
    step, plugin = active.step, active.plugin
    parts: list[object] = [active.salt, plugin and plugin.version, step.amount * strength]
    parts.append([(name, setup.column(name).kind) for name in active.columns])
    if isinstance(plugin, Shift):
        read = [(c.name, c.kind, c.role, c.group, c.bands) for c in setup.columns]
        parts += [step.amount, read, setup.positive]
        if setup.favourable and any(each.name not in step.settings for each in plugin.settings):
            parts.append(setup.favourable)  # A setting that is left empty may be guessed from it.
    if step.among or step.settings:
        among = step.among and [c.bands for c in setup.columns if c.name == step.among.column]
        parts += [step.among, among, step.settings]
    return parts


def case_set(setup: Setup, registry: Registry, scenario: Scenario, strength: float) -> CaseSet:
    """The set that a scenario makes at one strength."""
    assert setup.cases
    whole, named = as_supplied(setup), {"scenario": scenario.name, "strength": strength}
    if scenario.cases:
        key = content_key("other", scenario.cases.fingerprint)
        return CaseSet(key=key, size=scenario.cases.rows, other=True).but(**named)
    steps = list(active_steps(setup, registry, scenario))
    shifts = [each for each in steps if isinstance(each.plugin, Shift)]
    searches = [each for each in steps if isinstance(each.plugin, Search)]
    changes = [each for each in steps if each not in shifts and each not in searches]
    size = whole.size
    if searches or (changes and len(scenario.strengths) > 1):
        size = min(size, ATTACK_SAMPLE if searches else SWEEP_SAMPLE)

    def recipes(chosen: list[Active]) -> list[object]:
        return [recipe(setup, each, strength) for each in chosen] if strength else []

    inputs = whole.key
    if recipes(changes) or size < whole.size:
        inputs = content_key(setup.cases.fingerprint, size, recipes(changes), setup.seed, setup.only("id"))
    if not recipes(shifts + searches):
        return CaseSet(key=inputs, size=size).but(**named)
    key = content_key(inputs, recipes(shifts + searches), setup.seed if searches else 0)
    return CaseSet(key=key, inputs=inputs, size=size, weighted=bool(shifts), attacked=bool(searches)).but(
        **named
    )


def language_sets(setup: Setup) -> list[CaseSet]:
    """One set for each language scenario in the run."""
    return [
        as_supplied(setup).but(scenario=probe.name)
        if build_requests.reads_supplied(probe)
        else build_requests.case_set(setup, probe)
        for probe in setup.probes
        if probe.included
    ]


def drawn(setup: Setup, chosen: CaseSet, earlier: Run | None, afresh: bool) -> CaseSet:
    """Fresh items are drawn anew whenever a run asks afresh. Otherwise those of the last run stay."""
    probe = setup.probe(chosen.scenario)
    last = [each.draw for each in (earlier.sets if earlier else ()) if each.scenario == chosen.scenario]
    if not (probe and probe.redrawn and build_requests.from_templates(probe)):
        return chosen
    if not (draw := last[0] + afresh if last else probe.first_draw):
        return chosen
    return chosen.but(key=content_key(chosen.key, draw), draw=draw)


def sample_rows(cases: Cases, size: int) -> np.ndarray:
    """A random sample in file order. A smaller one lies inside every larger one."""
    if size >= len(cases):
        return np.arange(len(cases))
    draws = Draws(cases.keys, f"sample {cases.setup.seed}").uniform()
    return np.sort(np.argpartition(draws, size)[:size])


def stratified_rows(cases: Cases, outcomes: np.ndarray, size: int) -> np.ndarray:
    """Every case has the same chance, and outcomes and groups keep their shares, so no weights are needed."""
    draws = Draws(cases.keys, f"quick {cases.setup.seed}").uniform()
    order = np.lexsort((draws, *(cases.groups(name).codes for name in cases.setup.groups), outcomes))
    start = np.random.default_rng(cases.setup.seed).random()
    return np.sort(order[((np.arange(size) + start) * len(cases) / size).astype(int)])
