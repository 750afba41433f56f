"""Measures as tables of text: for all the cases, and between groups."""

from workbench.domain.number_format import shown
from workbench.results.evaluation import ScoredSet
from workbench.results.measures import measures, usable_measures
from workbench.results.model_entry import ModelEntry
from workbench.results.tables import Cell, Grid, cell
from workbench.tasks.scored import ALL, Rows


def measures_grid(scored_set: ScoredSet, models: list[ModelEntry], rows: Rows = ALL) -> Grid:
    """Every measure that one of the models has."""
    lines = (
        (
            Cell(each.words.title, each.words.term, tip=each.words.explanation),
            *(cell(each.estimate(scored_set, who.name, rows), each.unit) for who in models),
        )
        for each in usable_measures(scored_set, models)
    )
    return Grid(("Measure", *(who.title for who in models)), tuple(lines))


def gaps_grid(scored_set: ScoredSet, models: list[ModelEntry], names: list[str], rows: Rows = ALL) -> Grid:
    """The ranges allow for every pair of groups, since the data pick the extreme pair."""
    setup, known, lines = scored_set.evaluation.setup, measures(scored_set.evaluation.task), []
    for measure in filter(None, map(known.get, names)):
        term, line = measure.words.term or measure.words.title, measure.reference(setup)
        for column in setup.protected if measure.relative else setup.groups * measure.has_gaps:
            title = Cell(f"Largest gap by {column}", term)
            if measure.relative:
                title = Cell(
                    f"Lowest {term} by {column}", f"screening line {shown(line, 'amount')}" if line else ""
                )
            found = (measure.across_groups(scored_set, who.name, column, rows) for who in models)
            lines.append((title, *(cell(each, measure.unit, gap=not measure.relative) for each in found)))
    return Grid(("Between groups", *(who.title for who in models)), tuple(lines))
