"""Handing a model to a scenario's searches. One search at the full setting serves every strength."""

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench.domain.errors import Cancelled, MessageError
from workbench.domain.frames import assigned
from workbench.domain.setup import ModelSpec, Scenario
from workbench.domain.wording import listed
from workbench.engine.host.protocol import ModelFailed, StopSignal
from workbench.engine.models.opener import OpenModel
from workbench.engine.models.trial import ask
from workbench.engine.run import messages
from workbench.scenarios.attacks import METHOD, SIZE, TRIED, VALUE_OF
from workbench.scenarios.steps import Active, settings_of
from workbench.scenarios.stress import Stresser, differs, overlaid
from workbench.sdk import Search
from workbench.sdk.errors import said_by
from workbench.tasks.label_matching import match
from workbench.tasks.scored import Scored, Unscorable
from workbench.tasks.task import Task


class CannotAttack(MessageError):
    """The message says why this model cannot be put to this test."""


class _Target:
    """A version's index is its case's row among the cases as supplied."""

    def __init__(
        self, ready: OpenModel, spec: ModelSpec, task: Task, frame: pd.DataFrame, stop: StopSignal
    ) -> None:
        self._ready, self._spec, self._task, self._stop = ready, spec, task, stop
        self._frame = frame[list(dict.fromkeys(ready.feed.columns))]
        self.start = self._scored(self._frame)
        if self.start is None or self.start.answer is None:
            raise CannotAttack(messages.no_decision_to_flip())

    def _whole(self, versions: pd.DataFrame) -> pd.DataFrame:
        whole = self._frame.loc[versions.index]
        return assigned(whole, {name: versions[name].array for name in versions.columns})

    def _scored(self, frame: pd.DataFrame) -> Scored | None:
        answers = ask(self._ready, frame, self._stop)
        try:
            return (
                None if answers.only_errors else self._task.score(self._spec, answers, frame.index.to_numpy())
            )
        except Unscorable:
            return None

    def ask(self, versions: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        scored = self._scored(self._whole(versions)) if len(versions) else None
        if scored is None or scored.answer is None:
            return np.zeros(len(versions), dtype=bool), np.full(len(versions), np.inf)
        if self._task.numeric:
            assert self.start and self.start.answer is not None
            before = np.abs(self.start.answer - self.start.truth)[
                self._frame.index.get_indexer(versions.index)
            ]
            error = np.abs(scored.answer - scored.truth)
            fooled, firmness = self._task.flips(before, error) & (error > before), -error
        else:
            fooled, firmness = scored.answer != scored.truth, _firmness(scored)
        return fooled & scored.answered, np.where(scored.answered, firmness, np.inf)

    def gradient(self, versions: pd.DataFrame) -> pd.DataFrame | None:
        ready, task, truth = self._ready, self._task, self._task.truth[versions.index.to_numpy()]
        whole, classes, sign = self._whole(versions), None, np.ones(len(versions))
        if task.numeric:
            scored = self._scored(whole)
            if scored is None or scored.answer is None:
                return None
            sign = np.where(scored.answer >= truth, -1.0, 1.0)
        else:
            own = dict(
                zip(
                    match(ready.opened.classes, task.classes, self._spec.label_map),
                    ready.opened.classes,
                    strict=True,
                )
            )
            if not set(np.unique(truth)) <= set(own):
                return None
            classes, sign = [own[code] for code in truth], sign * (-1 if self._spec.reversed else 1)
        slopes = ready.host.gradient(
            ready.order, ready.feed.frame(whole).reset_index(drop=True), classes, self._stop
        )
        if slopes is None:
            return None
        # A number that the model takes as a word has no slope, which is not a slope of zero.
        slopes = assigned(slopes, dict.fromkeys(ready.feed.written, np.nan))
        slopes = slopes.rename(columns=dict(zip(ready.feed.names, ready.feed.columns, strict=True)))
        return (
            slopes.reindex(columns=versions.columns, fill_value=0.0)
            .mul(sign, axis=0)
            .set_axis(versions.index)
        )


def _firmness(scored: Scored) -> np.ndarray:
    if scored.true_chance is not None:
        return scored.true_chance
    if scored.score is not None and scored.happened is not None:
        return scored.score * scored.sign * np.where(scored.happened, 1, -1)
    return np.zeros(len(scored.truth)) if scored.chance is None else scored.chance


def attack(
    ready: OpenModel,
    spec: ModelSpec,
    task: Task,
    stresser: Stresser,
    scenario: Scenario,
    frame: pd.DataFrame,
    stop: StopSignal,
) -> pa.Table:
    """Per case: the share of the slider's setting that fools the model, if any, and the values that do it.

    Each search starts from `frame`, and the smallest change wins. Raises CannotAttack or ModelFailed.
    """
    searches = [each for each in stresser.steps(scenario) if isinstance(each.plugin, Search)]
    read = {each: [name for name in each.columns if name in ready.feed.columns] for each in searches}
    if not any(read.values()):
        raise CannotAttack(messages.nothing_to_attack())
    target = _Target(ready, spec, task, frame, stop)
    start = target.start
    assert start and start.answer is not None
    right = start.usable if task.numeric else start.usable & (start.answer == start.truth)
    best, tried, methods = np.full(len(frame), np.inf), np.zeros(len(frame), dtype=bool), []
    values = {name: frame[name] for names in read.values() for name in names}
    for each, names in read.items():
        where = right & stresser.applies_to(each.step, frame.index.to_numpy())
        if not names or not where.any():
            continue
        changed, sizes, method = _search(each, target, frame.loc[where, names], stresser)
        shares = np.full(len(frame), np.inf)
        shares[where] = sizes / each.step.amount
        better = shares < best
        for name in values:
            new = (
                pd.concat([frame.loc[~where, name], changed[name]]).loc[frame.index]
                if name in names
                else frame[name]
            )
            values[name] = overlaid(values[name], new, better)
        best = np.minimum(best, shares)
        tried |= where
        methods.append(method)
    columns = {VALUE_OF + name: pa.array(series, from_pandas=True) for name, series in values.items()}
    how = pa.array([listed(dict.fromkeys(methods))] * len(frame)).dictionary_encode()
    return pa.table(
        {SIZE: np.where(np.isfinite(best), np.minimum(best, 1), np.nan), TRIED: tried, METHOD: how, **columns}
    )


def _search(
    active: Active, target: _Target, cases: pd.DataFrame, stresser: Stresser
) -> tuple[pd.DataFrame, np.ndarray, str]:
    plugin, rows = active.plugin, cases.index.to_numpy()
    assert isinstance(plugin, Search)
    cases = cases.astype(dict.fromkeys(cases.select_dtypes("category"), "str"))
    profiles, settings = list(map(stresser.profile, cases.columns)), settings_of(active.step, plugin)
    try:
        found = plugin.search(
            target, cases.copy(), profiles, active.step.amount, settings, stresser.draws(active, rows)
        )
    except (Cancelled, ModelFailed):
        raise
    except Exception as error:
        raise CannotAttack(messages.search_failed(plugin.title, said_by(error, 200))) from error
    if not found.cases.index.equals(cases.index) or list(found.cases) != list(cases):
        raise CannotAttack(messages.search_misshapen(plugin.title))
    moved = np.logical_or.reduce([differs(cases[name], found.cases[name]) for name in cases])
    return found.cases, np.where(moved, np.asarray(found.sizes, dtype=float), np.inf), found.method
