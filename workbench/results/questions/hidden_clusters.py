"""Rows that err alike by something that no one column could be made the unit for."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, combinations

import numpy as np
import pandas as pd

from workbench.analysis.intervals.intraclass import beyond_columns, intraclass_correlation, least_that_widens
from workbench.domain.assumptions import NO, key
from workbench.domain.cases import Cases
from workbench.domain.message import Message
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.domain.time_order import TimeOrder, shuffled_counters
from workbench.intake.row_codes import combined
from workbench.results.evaluation import Evaluation
from workbench.results.questions import row_messages as messages
from workbench.results.questions.columns import unit_codes
from workbench.results.questions.what_if import rests_on, scored_models
from workbench.tasks.scored import Scored
from workbench.tasks.serial_errors import case_errors, in_time

_STEM = r"^(.*?\d+)\D+\d"
_FEWEST_STEMS, _FEWEST_PAIRS, _FEWEST_VALUES = 15, 50, 5
_MOST_LOOKED_AT, _MOST_PAIRED = 10_000, 5
_MOSTLY = 0.6
"""Of the correlation within pairs, the share that neither column may explain alone."""

_Doubt = tuple[str, Message, Message, str, Scored]
"""A column, the question, its evidence, and a model with its answers as they would then count."""


def _with_units(scored: Scored, units: np.ndarray) -> Scored:
    return replace(scored, design=replace(scored.design, units=units), _memo={})


def _errors(models: dict[str, Scored], rows: np.ndarray) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """Each model's errors of each kind, after which of those rows they are for."""
    for name, scored in models.items():
        if (usable := scored.usable[rows]).any():
            yield from ((name, usable, each) for _, each in case_errors(scored, rows[usable]))


def _by_stem(cases: Cases, models: dict[str, Scored], rows: np.ndarray) -> Iterator[_Doubt]:
    """An id such as `patient12_slice3` may be all that shows the unit."""
    if not (name := cases.setup.only("id")) or name not in cases.frame:
        return

    def stems(rows: np.ndarray | slice) -> pd.Series:
        return cases.frame[name].iloc[rows].astype("str").str.extract(_STEM)[0]

    if stems(slice(20)).isna().any():
        return
    if not _FEWEST_STEMS <= (codes := unit_codes(stems(rows))).max() + 1 <= len(rows) / 1.5:
        return
    found = (m for m, usable, each in _errors(models, rows) if intraclass_correlation(each, codes[usable]))
    for model in dict.fromkeys(found):
        units = unit_codes(stems(slice(None)))
        evidence = messages.errors_cluster(len(cases), int(units.max()) + 1, None)
        yield name, messages.is_its_start_the_unit(name), evidence, model, _with_units(models[model], units)


def _by_pair(cases: Cases, models: dict[str, Scored], rows: np.ndarray) -> Iterator[_Doubt]:
    """As a first and a last name. Two real inputs would also have effects of their own."""
    frame = cases.frame
    codes: dict[str, np.ndarray] = {}
    for column in cases.setup.columns:
        free = column.role in ("withheld", "ignored") or (column.role == "input" and not column.chosen)
        wanted = free and column.kind == "category" and column.name in frame and len(codes) < _MOST_PAIRED
        if wanted and frame[column.name].iloc[rows[:: len(rows) // 200 + 1]].nunique() >= _FEWEST_VALUES:
            codes[column.name] = unit_codes(frame[column.name].iloc[rows])
    errors = list(_errors(models, rows)) if len(codes) > 1 else []
    for pair in combinations(codes, 2):
        cells = combined([codes[name] for name in pair])
        if not _FEWEST_PAIRS <= (count := int(cells.max()) + 1) <= len(rows) / 1.5:
            continue
        least = least_that_widens(len(rows), count)
        found: list[str] = []
        for model, usable, each in errors:
            if (together := intraclass_correlation(each, cells[usable])) > least:
                left = beyond_columns(each, [codes[name][usable] for name in pair])
                if intraclass_correlation(left, cells[usable]) < _MOSTLY * together:
                    found = []
                    break
                found.append(model)
        for model in dict.fromkeys(found):
            units = combined([unit_codes(frame[name]) for name in pair])
            evidence = messages.errors_cluster(len(cases), int(units.max()) + 1, None)
            asked = messages.are_both_the_unit(*pair)
            yield pair[0], asked, evidence, model, _with_units(models[model], units)


def _by_counter(cases: Cases, models: dict[str, Scored]) -> Iterator[_Doubt]:
    """A file that was shuffled still has its order in time, in a column that counts the days."""
    apart = {name: each for name, each in models.items() if each.design.times is None}
    for name, times in shuffled_counters(cases) if apart else ():
        for model, scored in apart.items():
            timed = in_time(replace(scored, _memo={}), TimeOrder(times, np.zeros_like(times)))
            if timed.design.times is not None:
                yield name, messages.is_the_time(name), messages.neighbours_err_alike(), model, timed


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """At most one."""
    cases, models = evaluation.cases, scored_models(evaluation)
    if cases.units is not None or not models:
        return
    rows = np.arange(0, len(cases), len(cases) // _MOST_LOOKED_AT + 1)
    doubts = _by_stem(cases, models, rows)
    if not cases.setup.traits.language:  # Subjects differ in difficulty, and questions are in no order.
        doubts = chain(doubts, _by_pair(cases, models, rows), _by_counter(cases, models))
    for name, asked, evidence, model, instead in doubts:
        if rests_on(evaluation, model, instead):
            apart = Choice(NO, "Separate cases", messages.rows_stand_alone())
            yield OpenQuestion(key("unit", name), asked, (apart,), evidence=evidence)
            return
