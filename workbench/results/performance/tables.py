"""Comparisons, counts of cases and calibration as tables of text."""

from itertools import combinations

import numpy as np

from workbench.domain.estimate import Estimate
from workbench.domain.number_format import Unit, shown, shown_p
from workbench.domain.small_groups import FEWEST_PEOPLE
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.results.performance import calibration, messages
from workbench.results.tables import Cell, Grid, cell
from workbench.tasks.risk_metrics import INTERCEPT, OBSERVED_EXPECTED, SLOPE
from workbench.tasks.scored import ALL, Rows, split


def both_answered(scored_set: ScoredSet, first: str, second: str) -> Estimate | None:
    """The difference in accuracy where neither failed; None where that is every case."""
    one, other = scored_set.scored(first), scored_set.scored(second)
    accuracy = scored_set.evaluation.task.metrics.get("accuracy")
    if (
        scored_set.evaluation.task.open_ended
        or not (one and other and accuracy)
        or (one.answered.all() and other.answered.all())
    ):
        return None
    return scored_set.compare(first, second, accuracy, np.flatnonzero(one.answered & other.answered))


def pairs_grid(scored_set: ScoredSet, rows: Rows = ALL, *, baselines: bool = True) -> Grid:
    """The difference in the main measure between pairs of models."""
    evaluation, main = scored_set.evaluation, scored_set.main

    def line(first: str, second: str, gap: Estimate, unit: Unit, about: str = "") -> tuple[Cell, ...]:
        p = Cell("" if gap.p is None else shown_p(gap.p).removeprefix("p ").removeprefix("= "))
        return (
            Cell(first),
            Cell(second, about),
            cell(gap, unit, gap=True),
            p,
            Cell(f"{gap.n:,}" if gap.defined else ""),
        )

    lines = []
    for first, second in combinations(
        [who for who in evaluation.model_entries if scored_set.scored(who.name)], 2
    ):
        if not first.baseline and (baselines or not second.baseline):
            lines.append(
                line(
                    first.title,
                    second.title,
                    scored_set.compare(first.name, second.name, main, rows),
                    main.unit,
                )
            )
            if isinstance(rows, slice) and (shared := both_answered(scored_set, first.name, second.name)):
                lines.append(line(first.title, second.title, shared, "share", "accuracy where both answered"))
    return Grid(
        ("Model", "Minus", f"Difference in {main.words.term or main.words.title}", "p", "Cases"), tuple(lines)
    )


def calibration_grid(scored_set: ScoredSet, models: list[ModelEntry], rows: Rows = ALL) -> Grid:
    """The Brier score is its first part, minus its second, plus its third."""
    task, columns = scored_set.evaluation.task, {}
    overall = [name for name in (OBSERVED_EXPECTED, INTERCEPT, SLOPE) if name in task.metrics]
    for who in models:
        scored = scored_set.scored(who.name)
        if not (scored and (check := calibration.check(scored, rows))):
            continue
        ece, brier, *parts = (
            scored_set.estimate(who.name, task.metrics[name], rows)
            for name in ("ece", "brier", "miscalibration", "discrimination")
        )
        rest = None if brier.value is None else brier.value - (parts[0].value or 0) + (parts[1].value or 0)
        after, few = (
            calibration.recalibrated(scored, rows),
            Cell("undefined", note=messages.too_few_to_recalibrate()),
        )
        counts = calibration.expected_and_observed(scored, rows) if overall else ()
        columns[who.title] = (
            *(Cell(calibration.shown_count(count)) for count in counts),
            *(cell(scored_set.estimate(who.name, task.metrics[name], rows), "index") for name in overall),
            cell(ece, "share"),
            Cell("undefined" if check.floor is None else shown(check.floor, "share")),
            cell(brier, "index"),
            *(cell(part, "index") for part in parts),
            Cell("undefined" if rest is None else shown(rest, "index")),
            cell(after.ece, "share") if after else few,
            cell(after.gain, "index") if after else few,
        )
    names = (
        *(("expected", "observed") if overall else ()),
        *overall,
        "ece",
        "noise_floor",
        "brier",
        "miscalibration",
        "discrimination",
        "uncertainty",
        "recalibrated_ece",
        "recalibration_gain",
    )
    titles = (Cell(words.title, words.term, tip=words.explanation) for words in map(task.words, names))
    return Grid(
        ("Calibration", *columns), tuple(zip(titles, *columns.values(), strict=True)) if columns else ()
    )


def group_calibration_grid(scored_set: ScoredSet, who: ModelEntry, column: str) -> Grid:
    """Expected and observed, O:E, the intercept and the slope in each group."""
    task, labels, scored = scored_set.evaluation.task, scored_set.groups(column), scored_set.scored(who.name)
    assert scored
    figures = (
        scored_set.by_group(who.name, task.metrics[name], column)
        for name in (OBSERVED_EXPECTED, INTERCEPT, SLOPE)
    )
    lines = []
    for name, rows, *own in zip(
        labels.names, split(ALL, labels.codes, len(labels.names)), *figures, strict=True
    ):
        if own[0].defined and own[0].n >= FEWEST_PEOPLE:
            counts = map(calibration.shown_count, calibration.expected_and_observed(scored, rows))
            lines.append(
                (*map(Cell, (name, f"{own[0].n:,}", *counts)), *(cell(each, "index") for each in own))
            )
    return Grid((column, "Cases", "Expected", "Observed", "O:E", "Intercept", "Slope"), tuple(lines))
