"""Figures between groups: for each combination of two columns, and the gaps within one."""

from workbench.domain.estimate import Estimate
from workbench.domain.number_format import shown
from workbench.results.criteria.verdicts import largest_gap
from workbench.results.evaluation import ModelEntry
from workbench.results.measures import IMPACT
from workbench.results.performance.impact_ratio import impact
from workbench.results.scored_set import NoResult, ScoredSet
from workbench.results.tables import Cell, Grid, cell
from workbench.tasks.metrics import PerCase, Share
from workbench.tasks.scored import ALL, Rows


def crossed(
    scored_set: ScoredSet, name: str, measure: str, down: str, across: str, rows: Rows = ALL
) -> list[list[Estimate]]:
    side, top, scored = scored_set.groups(down), scored_set.groups(across), scored_set.result(name)
    width, metric = (
        len(top.names),
        scored_set.evaluation.task.metrics["favourable_rate" if measure == IMPACT else measure],
    )
    codes, count = side.codes * width + top.codes, len(side.names) * width
    if isinstance(scored, NoResult) or metric.lacking(scored):
        found = [scored_set.estimate(name, metric)] * count
    elif measure == IMPACT:
        assert isinstance(metric, Share)
        found = metric.between_groups(scored, rows, codes, count).ratios
    else:
        found = metric.by_group(scored, rows, codes, count)
    return [found[start : start + width] for start in range(0, count, width)]


def gaps_grid(scored_set: ScoredSet, models: list[ModelEntry], measures: list[str], rows: Rows = ALL) -> Grid:
    """The ranges allow for every pair of groups, since the data pick the extreme pair."""
    evaluation, lines = scored_set.evaluation, []
    for measure in measures:
        metric = evaluation.task.metrics.get(measure)
        for column in evaluation.setup.groups:
            if measure == IMPACT:
                title = Cell(
                    f"Lowest impact ratio by {column}",
                    f"screening line {shown(evaluation.setup.impact_limit, 'amount')}",
                )
                lines.append(
                    (
                        title,
                        *(
                            cell(impact(scored_set, who.name, column, rows).lowest_ratio, "index")
                            for who in models
                        ),
                    )
                )
            elif isinstance(metric, PerCase):
                gaps = (
                    cell(largest_gap(scored_set, who.name, metric, column, rows), metric.unit, gap=True)
                    for who in models
                )
                lines.append(
                    (Cell(f"Largest gap by {column}", metric.words.term or metric.words.title), *gaps)
                )
    return Grid(("Between groups", *(who.title for who in models)), tuple(lines))
