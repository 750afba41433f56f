"""What a scenario does to a sample of the cases, and to the models' answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.analysis.intervals.sampling_design import Design
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.sampling_weights import read_weights
from workbench.domain.setup import ModelSpec, Scenario, Setup, Step
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.engine.models.opener import ModelOpener
from workbench.engine.models.trial import SAMPLE, ask
from workbench.engine.run.attacks import CannotAttack, attack
from workbench.intake.images import thumbnail
from workbench.results.stress.column_shift import column_shift_grid
from workbench.scenarios import attacks
from workbench.scenarios.case_sets import sample_rows
from workbench.scenarios.stress import Stressed, Stresser
from workbench.sdk import ImagePerturbation, Scorer, Search, StepError
from workbench.sdk.errors import said_by
from workbench.tasks import task_for
from workbench.tasks.scored import Scored, Unscorable
from workbench.workspace.results.case_table import value_text
from workbench.workspace.scenarios import messages
from workbench.workspace.study import Study

_ROWS_SHOWN = 40
_COLUMNS_SHOWN = 30
_SLOW_SAMPLE = 40
_MOST_LABELS = 300

Change = tuple[str, str | None]
"""A value as supplied, and what it became if it changed."""


@dataclass(frozen=True)
class StepView:
    """One step in words, with its settings as they apply to these cases."""

    words: str
    settings: dict[str, Any]
    labels: tuple[str, ...] = ()
    """The values from which its `label` setting can be chosen."""


@dataclass(frozen=True)
class Preview:
    """A table of sample cases before and after a scenario, and what it shows."""

    steps: tuple[StepView, ...]
    summary: Message
    header: tuple[str, ...] = ()
    rows: tuple[tuple[Change, ...], ...] = ()
    pictures: dict[str, bytes] = field(default_factory=dict)


class Previewer:
    """Keeps what one slider position shares with the next: the columns' profiles and the clean answers."""

    def __init__(self, study: Study, opener: ModelOpener) -> None:
        self._study, self._opener = study, opener
        self._stresser: Stresser | None = None
        self._clean: dict[tuple[str, int], Scored] = {}

    def previews(
        self, setup: Setup, scenario: Scenario, models: Sequence[ModelSpec], attacking: bool, stop: StopSignal
    ) -> Iterator[Preview]:
        """The changed cases at once, and then again with the models' answers."""
        setup = setup.but(scenarios=())
        if self._stresser is None or self._stresser.cases.setup != setup:
            self._stresser, self._clean = Stresser(self._study.cases(setup), self._study.registry), {}
        stresser = self._stresser
        empty = Preview(tuple(_step_view(stresser, step) for step in scenario.steps), NO_MESSAGE)
        try:
            plugins = [each.plugin for each in stresser.steps(scenario)]
            searches = any(isinstance(plugin, Search) for plugin in plugins)
            slow = (searches and attacking) or any(
                isinstance(plugin, ImagePerturbation) for plugin in plugins
            )
            rows = sample_rows(stresser.cases, _SLOW_SAMPLE if slow else SAMPLE)
            stressed, weights = stresser.apply(scenario, 1.0, rows), stresser.weights(scenario, 1.0)
            weights = None if weights is None else weights * stresser.population.counts
        except (StepError, ValueError) as error:
            yield replace(empty, summary=said_by(error))
            return
        if searches and attacking:
            yield replace(empty, summary=messages.attacking())
            yield self._attacks(empty, scenario, stressed.frame, models, stop)
        elif stressed.changed.any():
            yield from self._changes(replace(empty, summary=_mix(weights)), scenario, stressed, models, stop)
        elif weights is not None or scenario.cases:
            frame = self._study.frame(scenario.cases) if scenario.cases else stresser.cases.frame
            own = read_weights(frame, stresser.cases.setup) if scenario.cases else weights
            grid = column_shift_grid(stresser.cases, frame, own)
            cells = tuple(tuple((cell.text, None) for cell in row) for row in grid.rows)
            yield Preview(empty.steps, joined(messages.columns_move(), _mix(weights)), grid.header, cells)
        elif searches:
            yield replace(empty, summary=messages.attack_on_request())
        else:
            yield replace(empty, summary=messages.nothing_changes())

    def _changes(
        self,
        empty: Preview,
        scenario: Scenario,
        stressed: Stressed,
        models: Sequence[ModelSpec],
        stop: StopSignal,
    ) -> Iterator[Preview]:
        assert self._stresser
        cases, rows = self._stresser.cases, stressed.frame.index.to_numpy()
        before, columns = (
            cases.frame.iloc[rows],
            sorted(stressed.cells, key=lambda name: cases.setup.column(name).kind not in ("text", "image"))[
                :_COLUMNS_SHOWN
            ],
        )
        picked = np.flatnonzero(stressed.changed)[:_ROWS_SHOWN]

        def changes(name: str) -> list[Change]:
            old, new = before[name].iloc[picked].tolist(), stressed.frame[name].iloc[picked].tolist()
            triples = zip(old, new, stressed.cells[name][picked], strict=True)
            return [(value_text(a), value_text(b) if changed else None) for a, b, changed in triples]

        table = {name: changes(name) for name in columns}
        paths = (
            path
            for name in columns
            if cases.setup.column(name).kind == "image"
            for pair in table[name]
            for path in pair
            if path
        )
        pictures = {path: data for path in paths if (data := thumbnail(Path(path), 96))}
        changed = Design(read_weights(cases.frame, cases.setup)).take(rows).average(stressed.changed)
        summary = joined(messages.cases_changed(len(rows), changed), empty.summary)
        preview = Preview(
            empty.steps, summary, tuple(columns), tuple(zip(*table.values(), strict=True)), pictures
        )
        if not models or not self._clean:
            yield replace(preview, summary=joined(summary, messages.asking_models()) if models else summary)
        if models:
            answered = [
                (spec.name, *self._answers(spec, scenario, stressed.frame, picked, stop)) for spec in models
            ]
            answers = [(name, cells) for name, _, cells in answered if cells]
            yield replace(
                preview,
                summary=joined(summary, *(said for _, said, _ in answered)),
                header=(*(name for name, _ in answers), *columns),
                rows=tuple(zip(*(cells for _, cells in answers), *table.values(), strict=True)),
            )

    def _answers(
        self, spec: ModelSpec, scenario: Scenario, frame: pd.DataFrame, picked: np.ndarray, stop: StopSignal
    ) -> tuple[Message, list[Change]]:
        assert self._stresser
        cases, rows = self._stresser.cases, frame.index.to_numpy()
        task, key = task_for(cases, self._study.registry.ready(Scorer)), (spec.name, len(rows))
        try:
            ready = self._opener.open(spec, cases, task.numeric, stop)
            if key not in self._clean:
                self._clean[key] = task.score(spec, ask(ready, cases.frame.iloc[rows], stop), rows)
            if (answers := ask(ready, frame, stop)).only_errors:
                return messages.answers_none(spec.name), []
            before, after = self._clean[key], task.score(spec, answers, rows)
        except (ModelFailed, Unscorable) as error:
            return messages.model_failed(spec.name, error.message), []
        if before.answer is None or after.answer is None:
            return messages.no_cut_off(spec.name), []

        def text(scored: Scored, row: int) -> str:
            assert scored.answer is not None
            if not scored.answered[row]:
                return "no answer"
            said = scored.names and task.setup.naming.decision(scored.names[scored.answer[row]])
            return said or task.cell(scored, row)

        flips = task.flips(before.answer, after.answer, any_move=scenario.counterfactual)
        cells = [(text(before, row), text(after, row) if flips[row] else None) for row in picked]
        return messages.answers_changed(spec.name, float(flips.mean())), cells

    def _attacks(
        self,
        empty: Preview,
        scenario: Scenario,
        frame: pd.DataFrame,
        models: Sequence[ModelSpec],
        stop: StopSignal,
    ) -> Preview:
        assert self._stresser
        cases, said, lines = self._stresser.cases, [], []
        task = task_for(cases)
        for spec in models:
            try:
                ready = self._opener.open(spec, cases, task.numeric, stop)
                found = attack(ready, spec, task, self._stresser, scenario, frame, stop)
            except (ModelFailed, CannotAttack) as error:
                said.append(messages.not_attacked(spec.name, error.message))
                continue
            fooled, sizes = np.flatnonzero(attacks.fooled(found, 1)), found[attacks.SIZE].to_numpy()
            said.append(messages.fooled(spec.name, len(fooled), len(frame)))
            for place in fooled[np.argsort(sizes[fooled])]:
                cells = (
                    spec.name,
                    f"{frame.index[place] + 1:,}",
                    attacks.change_words(frame.iloc[place], found, int(place)),
                )
                lines.append(tuple((text, None) for text in cells))
        summary = joined(*said) or messages.nothing_to_attack()
        return Preview(empty.steps, summary, ("Model", "Case no.", "Smallest change found"), tuple(lines))


def _mix(weights: np.ndarray | None) -> Message:
    if weights is None:
        return NO_MESSAGE
    return messages.effective_cases(float(weights.sum() ** 2 / (weights**2).sum()))


def _step_view(stresser: Stresser, step: Step) -> StepView:
    try:
        settings = stresser.settings(step)
        column = settings.get("column") or stresser.population.outcome
        labels = (
            tuple(stresser.population.labels(column).cat.categories[:_MOST_LABELS])
            if stresser.has_label(step)
            else ()
        )
    except (StepError, KeyError):
        settings, labels = step.settings, ()
    return StepView(stresser.describe(step), settings, labels)
