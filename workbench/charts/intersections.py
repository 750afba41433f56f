"""A measure for each combination of two group columns."""

from itertools import combinations

import numpy as np

from workbench.charts import messages
from workbench.charts.chart_types import HeatMap, Patch
from workbench.charts.comparison import DIRECTION
from workbench.charts.fairness import TITLE
from workbench.charts.mark_labels import mark
from workbench.domain.message import joined
from workbench.domain.number_format import shown_range
from workbench.domain.selection import InGroups
from workbench.domain.setup import Setup
from workbench.domain.wording import shortened
from workbench.results.evaluation import ModelEntry
from workbench.results.measures import measures
from workbench.results.selected_rows import Selected

FEW_CASES = 30
_MOST_ROWS, _MOST_COLUMNS = 12, 7


def pairs(setup: Setup) -> list[tuple[str, str]]:
    """Every two group columns."""
    return list(combinations(setup.groups, 2))


def intersection_chart(selected: Selected, who: ModelEntry, name: str, pair: tuple[str, str]) -> HeatMap:
    """One model's measure in each combination of two columns' groups."""
    scored_set, task = selected.scored_set, selected.scored_set.evaluation.task
    down, across = sorted(pair, key=lambda column: -len(scored_set.groups(column).names))
    measure, side, top = measures(task)[name], scored_set.groups(down), scored_set.groups(across)
    words, unit, better = measure.words, measure.unit, measure.better
    crossed = measure.by_group(
        scored_set, who.name, (down, across), selected.rows(f"column:{down}", f"column:{across}")
    )
    found = [crossed[start : start + len(top.names)] for start in range(0, len(crossed), len(top.names))]
    rows, columns = (
        sorted(
            np.argsort(-labels.counts, kind="stable")[: min(most, np.count_nonzero(labels.counts))].tolist()
        )
        for labels, most in ((side, _MOST_ROWS), (top, _MOST_COLUMNS))
    )
    drawn = [found[row][column] for row in rows for column in columns]
    sure = [each for each in drawn if each.defined and each.n >= FEW_CASES] or [
        each for each in drawn if each.defined
    ]
    if not sure:
        return HeatMap(title=TITLE, empty=messages.undefined_for(who.title, joined(drawn[0].note)))
    # Only the part of a gap that the two ranges leave open is shaded strongly, so that chance stays pale.
    side_up = -1 if better > 0 else 1
    spans = {
        id(each): sorted(side_up * (end or 0) for end in (each.low, each.high))
        for each in drawn
        if each.defined
    }
    best, surely_best = (
        min(side_up * (each.value or 0) for each in sure),
        min(spans[id(each)][1] for each in sure),
    )
    span = max(spans[id(each)][1] for each in sure) - min(spans[id(each)][0] for each in sure) or 1.0

    def patch(row: int, column: int) -> Patch:
        each = found[row][column]
        clauses = (
            InGroups(column=down, groups=(side.names[row],)),
            InGroups(column=across, groups=(top.names[column],)),
        )
        told = mark(who, each, unit, " and ".join(clause.describe() for clause in clauses))
        picked = all(clause in selected.selection.clauses for clause in clauses)
        if each.value is None:
            return Patch("–", tip=told.tip, clauses=clauses, selected=picked)
        seen, clear = side_up * each.value - best, max(spans[id(each)][0] - surely_best, 0)
        shade = float(np.clip((0.4 * seen + 2 * clear) / span, 0, 1))
        few = each.n < FEW_CASES
        return Patch(
            told.text,
            shown_range(each, unit),
            told.tip,
            None if few else shade,
            bool(better),
            few,
            clauses,
            picked,
        )

    cut = len(rows) < np.count_nonzero(side.counts) or len(columns) < np.count_nonzero(top.counts)
    return HeatMap(
        title=TITLE,
        subtitle=(
            f"{shortened(who.title, 30)}: {words.inline}.{DIRECTION[better]} Darker: "
            f"{'worse' if better else 'higher'}. "
            f"Hatched: under {FEW_CASES} {words.among}.{' The largest groups only.' * bool(cut)}"
        ),
        explanation=words.explanation,
        rows=tuple(side.names[row] for row in rows),
        columns=tuple(top.names[column] for column in columns),
        patches=tuple(tuple(patch(row, column) for column in columns) for row in rows),
        down=down,
        across=across,
    )
