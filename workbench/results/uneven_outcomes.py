"""Outcomes that are missing more often for some kinds of case, which can flatter a model."""

from dataclasses import replace

import numpy as np

from workbench.domain.cases import as_floats
from workbench.results.evaluation import ScoredSet
from workbench.results.performance.model_ranking import clear
from workbench.results.selective_labels import evened
from workbench.tasks.scored import Rows, Scored

_MOST_KINDS = 30


def _evened(scored_set: ScoredSet, scored: Scored) -> list[tuple[str, Scored, float]]:
    """By the model's answers, under no name, by each column of a few kinds, and by tenths of each number."""
    study = scored_set.evaluation
    kinds: dict[str, np.ndarray | None] = {"": None}
    for column in study.setup.columns:
        coarse = column.group or (column.role == "input" and column.kind == "category")
        if column.name not in study.cases.frame.columns:
            continue
        if column.kind == "number" and (coarse or column.role == "input"):
            values = as_floats(study.cases.frame[column.name])[scored_set.rows]
            if len(given := values[np.isfinite(values)]):
                kinds[column.name] = np.searchsorted(np.quantile(given, np.linspace(0.1, 1, 10)), values)
        elif coarse:
            labels = scored_set.groups(column.name)
            kinds |= {column.name: labels.codes} if len(labels.names) <= _MOST_KINDS else {}
    return [(by, *found) for by, codes in kinds.items() if (found := evened(scored, codes))]


def evenings(scored_set: ScoredSet, scored: Scored) -> list[tuple[str, Scored, float]]:
    """For each thing that having an outcome goes with: its name, and what `evened` gives."""
    if scored_set.evaluation.task.language or scored.known[scored.decided].all():
        return []
    return scored.memo("evened", lambda each: _evened(scored_set, each))


def lead_holds(scored_set: ScoredSet, leader: str, rival: str, rows: Rows) -> bool:
    """Whether a clear lead on the main measure stays so, once missing outcomes are allowed for."""
    first, main = scored_set.scored(leader), scored_set.main
    second = scored_set.for_measure(rival, main.name)
    if first is None or not isinstance(second, Scored) or not main.needs_outcome:
        return True
    gaps = (
        main.compare(even, replace(second, design=even.design, _memo={}), rows)
        for _, even, _ in evenings(scored_set, first)
    )
    return all(clear(gap if main.better >= 0 else gap.negated()) > 0 for gap in gaps)
