"""Whether a column is the unit: errors cluster by it, and a verdict rests on their being independent."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from workbench.domain.criterion import MAIN
from workbench.domain.estimate import Estimate
from workbench.domain.open_question import Choice, OpenQuestion, flag
from workbench.domain.setup import Column, Setup
from workbench.intake.column_guesses import words
from workbench.results.evaluation import Evaluation
from workbench.results.performance.model_ranking import clear
from workbench.results.questions import row_messages as messages
from workbench.tasks.scored import ALL, Scored
from workbench.tasks.serial_errors import case_errors

_PLACES = {
    *("hospital", "hosp", "site", "centre", "center", "clinic", "practice", "ward", "facility", "lab"),
    *("institution", "provider", "doctor", "physician", "surgeon", "school", "classroom", "teacher"),
    *("branch", "store", "shop", "office", "plant", "farm", "village", "household", "cluster", "batch"),
}
_OF_A_CODE = {"id", "no", "nr", "num", "number", "code", "key"}
_FEWEST_VALUES, _FEWEST_PLACES = 15, 8
_STRONG = 0.3
"""An intraclass correlation. Any input makes some cases a little harder, which does not make it a unit."""
_LEVEL, _WIDER = 0.001, 1.3
_MOST_LOOKED_AT, _MOST_TRIED = 50_000, 3


def _names_a_place(column: Column) -> bool:
    """A number such as `hospital_days` measures something."""
    own = words(column.name)
    return bool(own & _PLACES) and (column.kind != "number" or own <= _PLACES | _OF_A_CODE)


def _codes(values: pd.Series) -> np.ndarray:
    """Each blank stands alone, as it does in a unit column."""
    codes, distinct = pd.factorize(values)
    blank = codes < 0
    codes[blank] = len(distinct) + np.arange(blank.sum())
    return codes


def _correlation(values: np.ndarray, codes: np.ndarray) -> float:
    """The intraclass correlation by analysis of variance; 0 where chance could explain it."""
    size, counts = len(values), np.bincount(codes)
    count = np.count_nonzero(counts)
    if not (1 < count < size and np.isfinite(values).all() and np.ptp(values)):
        return 0.0
    values = values / np.abs(values).max()
    means = (np.bincount(codes, values) / np.maximum(counts, 1))[codes]
    between = ((means - values.mean()) ** 2).sum() / (count - 1)
    within = max(((values - means) ** 2).sum() / (size - count), 1e-24)
    if fdtrc(count - 1, size - count, between / within) > _LEVEL:
        return 0.0
    usual = (size - counts @ counts / size) / (count - 1)
    return float((between - within) / (between + (usual - 1) * within))


def _companion(name: str, fine: dict[str, np.ndarray]) -> str | None:
    """Another column whose values repeat with this one's, as after a join that multiplied the rows."""
    own = fine[name]
    shuffled, count = np.random.default_rng(0).permutation(own), int(own.max()) + 1
    for other in (each for each in fine if each != name):
        pairs, by_chance = (len(pd.unique(fine[other] * count + each)) for each in (own, shuffled))
        if pairs <= min(len(own), 1.3 * by_chance) / 2 and pairs <= 2 * count:
            return other
    return None


def _suspects(evaluation: Evaluation, models: list[Scored]) -> list[tuple[str, str | None]]:
    """Columns by which errors cluster, each with any companion. Places come first, then the strongest."""
    frame = evaluation.cases.frame
    rows = np.flatnonzero(np.logical_or.reduce([each.usable for each in models]))
    if len(rows) > _MOST_LOOKED_AT:
        rows = np.sort(np.random.default_rng(0).choice(rows, _MOST_LOOKED_AT, replace=False))
    # Dates are allowed for as time. A column that the user kept as an input is answered for already.
    columns = {
        each.name: each
        for each in evaluation.setup.columns
        if each.role in ("input", "withheld", "context", "ignored")
        and not (each.chosen and each.role == "input")
        and each.kind not in ("date", "image")
        and each.name in frame.columns
    }
    fine = {}
    for name, column in columns.items():
        codes = _codes(frame[name].iloc[rows])
        fewest = _FEWEST_PLACES if _names_a_place(column) else _FEWEST_VALUES
        if fewest <= codes.max(initial=0) + 1 <= len(rows) / 1.5:
            fine[name] = codes
    if not fine:
        return []
    errors = [
        (usable, values)
        for each in models
        if (usable := each.usable[rows]).any()
        for _, values in case_errors(each, rows[usable])
    ]
    found = []
    for name, codes in fine.items():
        strength = max((_correlation(values, codes[usable]) for usable, values in errors), default=0.0)
        place = _names_a_place(columns[name])
        if strength > (0 if place else _STRONG):
            companion = None if place else _companion(name, fine)
            if place or companion or columns[name].kind != "number":
                found.append((not place, -strength, name, companion))
    return [(name, companion) for _, _, name, companion in sorted(found)[:_MOST_TRIED]]


def _verdicts(evaluation: Evaluation, scored: dict[str, Scored]) -> Iterator[tuple[object, Estimate]]:
    """What the ranking and the criteria decide on the cases as supplied, each with its figure."""
    main, models = evaluation.main, [who.name for who in evaluation.models if who.name in scored]
    pairs = [(first, second) for first, second in combinations(scored, 2) if first in models]
    for first, second in pairs if main.paired else ():
        yield clear(found := main.compare(scored[first], scored[second], ALL)), found
    for criterion in evaluation.setup.review.standing:
        metric = main if criterion.metric == MAIN else evaluation.task.metrics.get(criterion.metric)
        if metric is None:
            continue
        figures = []
        if criterion.form == "level" and criterion.column in evaluation.cases.frame.columns:
            groups = evaluation.cases.groups(str(criterion.column))
            for name in models:
                each = metric.by_group(scored[name], ALL, groups.codes, len(groups.names))
                figures += [
                    e for e, g in zip(each, groups.names, strict=True) if criterion.group in (None, g)
                ]
        elif criterion.form == "level":
            figures = [metric.estimate(scored[name], ALL) for name in models]
        elif criterion.form != "gap" and metric.paired:
            rivals = [who.name for who in evaluation.baselines if who.name in scored]
            if criterion.form == "current":
                rivals = [name for name in models if evaluation.setup.model(name).current]
            leads = (metric.compare(scored[a], scored[b], ALL) for a in models for b in rivals if a != b)
            figures = [each if metric.better >= 0 else each.negated() for each in leads]
        yield from ((criterion.verdict(each), each) for each in figures)


def _width(figure: Estimate) -> float:
    return 0.0 if figure.low is None or figure.high is None else figure.high - figure.low


def _widening(evaluation: Evaluation, scored: dict[str, Scored], column: str) -> float:
    """How many times as wide, at most, the range of a changed verdict is with that unit."""
    units = _codes(evaluation.cases.frame[column]).astype(np.int32)
    clustered = {
        name: replace(each, design=replace(each.design, units=units), _memo={})
        for name, each in scored.items()
    }
    both = zip(_verdicts(evaluation, scored), _verdicts(evaluation, clustered), strict=True)
    return max(
        (_width(b) / _width(a) for (old, a), (new, b) in both if old != new and _width(a)), default=0.0
    )


def _as_unit(name: str, setup: Setup) -> Setup:
    return setup.with_column(name, role="unit", chosen=True)


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """At most one, since a study has one unit."""
    cases = evaluation.cases
    if evaluation.setup.only("unit") or cases.unit_columns:
        return
    scored = {
        who.name: found
        for who in evaluation.model_entries
        if (found := evaluation.supplied.scored(who.name)) and len(found.known) == len(cases)
    }
    models = [scored[who.name] for who in evaluation.models if who.name in scored]
    for name, companion in _suspects(evaluation, models) if models else ():
        if (times := _widening(evaluation, scored, name)) >= _WIDER:
            effect = messages.ranges_widen(times)
            yield OpenQuestion(
                f"unit:{name}",
                messages.is_the_unit(name),
                (
                    Choice(
                        "yes", "They belong together", effect, flag("unit", name), partial(_as_unit, name)
                    ),
                    Choice("no", "Separate cases", messages.rows_stand_alone()),
                ),
                evidence=messages.errors_cluster(len(cases), int(cases.frame[name].nunique()), companion),
            )
            return
