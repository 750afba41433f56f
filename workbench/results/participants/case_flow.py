"""The count of cases from file to figure (TRIPOD+AI, items 20a and 21)."""

from collections.abc import Iterator

import numpy as np

from workbench.domain.message import Kind
from workbench.domain.setup import TableRef
from workbench.domain.wording import quoted, shortened
from workbench.intake.reading.messages import structure
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.results.performance.calibration import shown_count
from workbench.results.tables import Cell, Grid
from workbench.tasks.followed import Followed

_NOT_READ: dict[Kind[...], str] = {
    structure.hidden_left_out: "hidden in the sheet",
    structure.totals_left_out: "totals",
    structure.footer_left_out: "below the table",
    structure.repeated_headers_left_out: "repeated headings",
    structure.blank_rows_left_out: "blank",
}
Step = tuple[str, float]


def _not_read(table: TableRef) -> Iterator[Step]:
    for kind, why in _NOT_READ.items():
        found = (part for note in table.notes if (part := note.part(kind)))
        counts = (each.fields["count"] for part in found for each in part.walk() if "count" in each.fields)
        if count := sum(counts):
            yield f"Not read: {why}", count


def _shared_steps(scored_set: ScoredSet) -> tuple[list[Step], int]:
    """Up to the models' answers, and how many cases are then left. Each row is left out for one reason."""
    evaluation = scored_set.evaluation
    table, matches = evaluation.setup.cases, evaluation.cases.matches
    table = evaluation.run.sampled_from or table if evaluation.parent is None else table
    steps, read = [], len(evaluation.cases)
    if table and not scored_set.case_set.probe:
        steps, read = list(_not_read(table)), table.rows
    steps = [
        *[("Rows in the file", read + sum(n for _, n in steps))] * bool(steps),
        *steps,
        ("Rows read", read),
    ]
    rows, left = np.arange(len(evaluation.cases))[scored_set.rows], np.ones(scored_set.size, dtype=bool)
    counts = {
        "not in the quick check’s sample": read - len(evaluation.cases),
        "not in this scenario": len(evaluation.cases) - scored_set.size,
    }
    reasons = {
        "a weight of 0": ~left if scored_set.weights is None else scored_set.weights <= 0,
        "trained on": np.isin(rows, matches.trained_on.left_out.rows),
        "copies": np.isin(rows, matches.copies.left_out.rows),
    }
    for why, out in reasons.items():
        counts[why], left = int((out & left).sum()), left & ~out
    steps += [(f"Left out: {why}", count) for why, count in counts.items() if count]
    if evaluation.setup.outcome is not None:
        known = left & evaluation.task.known[scored_set.rows]
        steps.append(("Left out: no true outcome", int(left.sum() - known.sum())))
        left = known
    return steps, int(left.sum())


def _own_steps(scored_set: ScoredSet, who: ModelEntry, left: int) -> dict[str, float]:
    setup, task = scored_set.evaluation.setup, scored_set.evaluation.task
    if (scored := scored_set.scored(who.name)) is None:
        return {}
    used, design = scored.usable if setup.outcome else scored.decided, task.design(scored_set.rows)
    used = used if scored_set.weights is None else used & (scored_set.weights > 0)
    steps: dict[str, float] = {"Unanswered by the model": left - used.sum(), "Analysed": used.sum()}
    if len(units := scored_set.evaluation.cases.unit_columns) == 1 and design.units is not None:
        steps[f"Analysed: distinct {quoted(shortened(units[0], 30))}"] = len(np.unique(design.units[used]))
    weighted = {"Analysed, by weight": used}
    if task.traits.positive_class and scored.happened is not None:
        title = f"Events: {shortened(task.chance_of, 40)}"
        steps[title], weighted["Events, by weight"] = (used & scored.happened).sum(), used & scored.happened
    if isinstance(scored, Followed):
        steps[f"Events: {shortened(task.chance_of, 40)}"] = (used & scored.event).sum()
        steps["Censored earlier"] = (used & scored.censored).sum()
    return steps | {title: design.weigh(rows).sum() for title, rows in weighted.items() if design.sampled}


def flow_grid(scored_set: ScoredSet, models: list[ModelEntry]) -> Grid:
    """A column for each model. One without results has dashes."""
    shared, left = _shared_steps(scored_set)
    own = [_own_steps(scored_set, who, left) for who in models]
    columns = [dict(shared) | each for each in own]
    lines = (
        (Cell(title), *(Cell(shown_count(each[title]) if title in each else "–") for each in columns))
        for title in dict.fromkeys(title for each in columns for title in each)
    )
    return Grid(("From file to figure", *(who.title for who in models)), tuple(lines))
