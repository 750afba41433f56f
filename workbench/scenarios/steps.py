"""A scenario's steps with their plugins, and the columns that each touches."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from workbench.domain.setup import Scenario, Setup, Step
from workbench.registry import Registry
from workbench.sdk import Perturbation, Search, Shift

StepPlugin = Perturbation | Shift | Search


def step_plugins(registry: Registry) -> dict[str, StepPlugin]:
    """The perturbations, shifts and attacks that are ready, by name."""
    found: list[StepPlugin] = [*registry.ready(Perturbation), *registry.ready(Shift), *registry.ready(Search)]
    return {plugin.name: plugin for plugin in found}


def fitting_columns(setup: Setup, plugin: StepPlugin | None) -> list[str]:
    """The columns that a step could change. Outcomes, ids and saved answers are never among them."""
    kinds = getattr(plugin, "kinds", ())
    # A column that is kept from the baselines is no less an input of the models.
    return [name for name in setup.named("input", "withheld") if setup.column(name).kind in kinds]


def touched_columns(setup: Setup, step: Step, plugin: StepPlugin | None) -> list[str]:
    """The columns that suit the step and that it is allowed to change."""
    allowed = (
        name for name in fitting_columns(setup, plugin) if step.columns is None or name in step.columns
    )
    return [name for name in allowed if name not in step.locked]


def settings_of(step: Step, plugin: StepPlugin) -> dict[str, Any]:
    """The step's settings, with the plugin's defaults for the rest."""
    return {each.name: step.settings.get(each.name, each.default) for each in getattr(plugin, "settings", ())}


@dataclass(frozen=True, eq=False)
class Active:
    """A step that is switched on. `plugin` is None where it is not on this computer."""

    step: Step
    plugin: StepPlugin | None
    columns: list[str]
    salt: str


def active_steps(setup: Setup, registry: Registry, scenario: Scenario) -> Iterator[Active]:
    """The steps that have an amount and something to change."""
    plugins = step_plugins(registry)
    for place, step in enumerate(scenario.steps):
        plugin = plugins.get(step.plugin)
        columns = touched_columns(setup, step, plugin)
        if step.amount and (columns or not isinstance(plugin, Perturbation | Search)):
            # Counted among steps of its own kind, so that moving another step leaves its draws alone.
            earlier = sum(each.plugin == step.plugin for each in scenario.steps[:place])
            yield Active(step, plugin, columns, f"{step.plugin} {earlier}")
