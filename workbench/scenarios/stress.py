"""Applying a scenario's steps to the cases."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from workbench.domain.cached import cached_property
from workbench.domain.cases import Cases
from workbench.domain.sampling_weights import read_weights
from workbench.domain.setup import Scenario, Step
from workbench.domain.wording import listed, quoted
from workbench.registry import Registry
from workbench.scenarios import messages
from workbench.scenarios.images import ImageStep, StressedImages
from workbench.scenarios.steps import Active, active_steps, settings_of, step_plugins, touched_columns
from workbench.sdk import ColumnProfile, Draws, ImagePerturbation, Perturbation, Population, Shift, StepError


@dataclass(frozen=True, eq=False)
class Stressed:
    """`frame` is indexed by each case's row in the cases as supplied."""

    frame: pd.DataFrame
    changed: np.ndarray
    cells: dict[str, np.ndarray]
    """Which cases changed, for each column in which any did."""


def differs(before: pd.Series, after: pd.Series) -> np.ndarray:
    """For each cell, whether it changed. Two blanks are equal."""
    numbers = all(map(pd.api.types.is_numeric_dtype, (before, after)))
    if before.dtype != after.dtype and not numbers:
        before, after = before.astype(object), after.astype(object)
    equal = (before == after).fillna(False) | (before.isna() & after.isna())
    return ~equal.to_numpy(dtype=bool)


def overlaid(before: pd.Series, after: pd.Series, where: np.ndarray) -> pd.Series:
    """`after` where asked, and otherwise `before`."""
    if where.all():
        return after
    parts = [before.reset_index(drop=True)[~where], after.reset_index(drop=True)[where]]
    if before.dtype != after.dtype and not all(map(pd.api.types.is_numeric_dtype, parts)):
        parts = [part.astype(object) for part in parts]
    return pd.concat([part for part in parts if len(part)]).sort_index().set_axis(before.index)


def compared(before: pd.DataFrame, after: dict[str, pd.Series]) -> Stressed:
    frame, changed, cells = before.copy(deep=False), np.zeros(len(before), dtype=bool), {}
    for name, values in after.items():
        if (different := differs(before[name], values)).any():
            frame[name], cells[name] = values, different
            changed |= different
    return Stressed(frame, changed, cells)


class Stresser:
    """Stresses one table of cases, measuring each column only once."""

    def __init__(self, cases: Cases, registry: Registry, check: Callable[[], None] = lambda: None) -> None:
        self.cases, self._registry, self._check = cases, registry, check
        self._plugins = step_plugins(registry)
        self._profiles: dict[str, ColumnProfile] = {}
        self._images = StressedImages()

    def profile(self, name: str) -> ColumnProfile:
        if name not in self._profiles:
            kind = self.cases.setup.column(name).kind
            self._profiles[name] = ColumnProfile.of(self.cases.frame[name], kind)
        return self._profiles[name]

    @cached_property
    def population(self) -> Population:
        cases, setup = self.cases, self.cases.setup
        if setup.outcome is None:
            raise StepError(messages.no_outcome())

        def labels(name: str) -> pd.Series:
            found = cases.classes if name == setup.outcome else cases.groups(name)
            return pd.Series(pd.Categorical.from_codes(found.codes, found.names), name=name)

        def outcome(label: str | None) -> str | None:
            code = None if label is None else cases.classes.find(label)
            return None if code is None else cases.classes.names[code]

        # Shares and averages are those of the cases that the figures rest on.
        weights = read_weights(cases.frame, setup)
        if cases.counted is not None:
            weights = cases.counted * (1.0 if weights is None else weights)
        return Population(
            cases=cases.frame.copy(deep=False),
            kinds={
                c.name: c.kind
                for c in setup.columns
                if c.role not in ("id", "weight", "follow_up", "answers")
            },
            inputs=setup.named("input"),
            groups=setup.groups,
            outcome=setup.outcome,
            positive=outcome(setup.positive),
            favourable=outcome(setup.favourable),
            labels=labels,
            weights=weights,
        )

    def steps(self, scenario: Scenario) -> list[Active]:
        found = list(active_steps(self.cases.setup, self._registry, scenario))
        for each in found:
            if each.plugin is None:
                self._registry.get(Perturbation, each.step.plugin)  # Raises, saying what is missing.
        return found

    def settings(self, step: Step) -> dict[str, Any]:
        """With a shift's own guesses for those that are not set. Raises StepError."""
        plugin = self._plugins[step.plugin]
        given = settings_of(step, plugin)
        if not isinstance(plugin, Shift):
            return given
        if not self.cases.setup.traits.takes_plugin(plugin.tasks):
            raise StepError(messages.unsuited_task())
        for each in plugin.settings:
            if each.kind == "column" and given[each.name] not in (None, *self.population.kinds):
                raise StepError(messages.missing_column(given[each.name]))
        return plugin.complete(self.population, given)

    def has_label(self, step: Step) -> bool:
        return any(each.kind == "label" for each in getattr(self._plugins.get(step.plugin), "settings", ()))

    def describe(self, step: Step) -> str:
        if (plugin := self._plugins.get(step.plugin)) is None:
            return "Its plugin is not on this computer"
        if isinstance(plugin, Shift):
            try:
                settings = self.settings(step)
                return plugin.describe(self.population, settings, step.amount) if step.amount else "Off"
            except StepError as error:
                return str(error).rstrip(".")
        if not (columns := touched_columns(self.cases.setup, step, plugin)):
            return "No column to change"
        return plugin.describe(step.amount, list(map(self.profile, columns))) if step.amount else "Off"

    def describe_all(self, scenario: Scenario) -> tuple[str, ...]:
        if scenario.cases:
            return (f"The {scenario.cases.rows:,} cases of {quoted(scenario.cases.name)}, as supplied.",)
        lines = []
        for each in self.steps(scenario):
            assert each.plugin
            parts = [each.plugin.title, self.describe(each.step)]
            parts += [f"Columns: {listed(each.columns, most=12)}"] * bool(each.columns)
            parts += [f"Only where {each.step.among.describe()}"] if each.step.among else []
            lines.append(". ".join(parts) + ".")
        return tuple(lines)

    def applies_to(self, step: Step, rows: np.ndarray) -> np.ndarray:
        if step.among is None:
            return np.ones(len(rows), dtype=bool)
        groups = self.cases.groups(step.among.column)
        if gone := [name for name in step.among.groups if name not in groups.names]:
            raise StepError(messages.missing_group(step.among.column, gone[0]))
        return np.array([name in step.among.groups for name in groups.names])[groups.codes[rows]]

    def draws(self, active: Active, rows: np.ndarray, column: str = "") -> Draws:
        return Draws(self.cases.keys[rows], f"{self.cases.setup.seed} {active.salt} {column}")

    def apply(
        self, scenario: Scenario, strength: float, rows: np.ndarray, *, images: bool = True
    ) -> Stressed:
        """The steps that change inputs. Stressed images last only until the next call."""
        before = self.cases.frame.iloc[rows]
        after: dict[str, pd.Series] = {}
        pictures: dict[str, list[ImageStep]] = defaultdict(list)
        for each in self.steps(scenario) if strength else ():
            plugin, amount = each.plugin, each.step.amount * strength
            if not isinstance(plugin, Perturbation):
                continue
            where = self.applies_to(each.step, rows)
            for name in each.columns:
                self._check()
                draws = self.draws(each, rows, name)
                if isinstance(plugin, ImagePerturbation):
                    pictures[name].append(ImageStep(plugin, amount, np.where(where, draws.uniform(), np.nan)))
                    continue
                values = after.get(name, before[name])
                result = plugin.apply(values.copy(), self.profile(name), amount, draws)
                if not isinstance(result, pd.Series) or not result.index.equals(before.index):
                    raise ValueError(
                        f"The step {quoted(plugin.title)} did not return one value for each case."
                    )
                after[name] = overlaid(values, result, where)
        if images:
            self._images.clear()
            after |= {n: self._images.write(before[n], steps, self._check) for n, steps in pictures.items()}
        return compared(before, after)

    def weights(self, scenario: Scenario, strength: float) -> np.ndarray | None:
        """Factors on all cases' sampling weights, with a mean of 1; None where the mix stays as it is."""
        shifts = [each for each in self.steps(scenario) if isinstance(each.plugin, Shift)]
        if not shifts or not strength:
            return None
        product = np.prod([self._weights(each, strength) for each in shifts], axis=0)
        if not product @ self.population.counts:
            raise StepError(messages.steps_leave_no_case())
        return (
            None if np.ptp(product) < 1e-9 else product / np.average(product, weights=self.population.counts)
        )

    def _weights(self, active: Active, strength: float) -> np.ndarray:
        plugin, step = active.plugin, active.step
        assert isinstance(plugin, Shift)
        amount, way = (step.amount, strength) if plugin.target else (step.amount * strength, 1.0)
        try:
            found = np.array(plugin.weights(self.population, self.settings(step), amount), dtype=float)
        except StepError as error:
            raise StepError(f"{plugin.title}: {error}") from error
        if found.shape != (len(self.cases),) or not (np.isfinite(found) & (found >= 0)).all():
            raise ValueError(f"The step {quoted(plugin.title)} did not give each case a weight of 0 or more.")
        # Within chosen groups the mix changes, while those groups keep their share of all cases.
        where = self.applies_to(step, np.arange(len(found)))
        counts = self.population.counts[where]
        if not found[where] @ counts:
            raise StepError(messages.step_leaves_no_case(plugin.title))
        return np.where(where, 1 - way + way * found / np.average(found[where], weights=counts), 1.0)
