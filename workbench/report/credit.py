"""The report's sections for a credit review: ranking, grades, swap sets and stability."""

from collections.abc import Iterator

from workbench.charts import credit as charts
from workbench.domain.wording import counted
from workbench.findings import Summary
from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.results.credit import challengers, grades, portfolio, stability
from workbench.results.evaluation import Evaluation, ScoredSet
from workbench.results.performance.decisions import ThresholdedScores
from workbench.results.performance.over_time import MOVED
from workbench.results.tables import Grid

_MOST_INPUTS = 40


def _table(about: str, grid: Grid, first: float = 1.2) -> Iterator[Block]:
    """A column with ranges gets the room for them."""
    ranged = (any(" to " in row[place].detail for row in grid.rows) for place in range(1, len(grid.header)))
    if grid.rows:
        yield blocks.paragraph(about, "before")
        yield blocks.table(grid, (first, *(1.3 if each else 1 for each in ranged)))


def cut_offs(about: str, grid: Grid) -> Iterator[Block]:
    yield from _table(f"{about} With 95% ranges.", grid)


def back_test(evaluation: Evaluation, summary: Summary) -> Iterator[Block]:
    scored_set = evaluation.supplied
    if not (portfolio.has_back_test(evaluation.setup, evaluation.run) and grades.back_tests(scored_set)):
        return
    yield blocks.heading("Ranking and back-test")
    yield from _table(*challengers.ranking_grid(scored_set))
    tests, champion = grades.back_tests(scored_set), portfolio.champion(scored_set)
    for found in tests:
        said = [each for each in summary.about("grades") if each.model == found.who.name]
        part = [blocks.heading(f"{found.who.title}, by {found.noun}", 2), blocks.findings(said)]
        if found.column:
            part.append(blocks.lines(charts.grades_chart(evaluation, found)))
        part += _table(grades.about(found), grades.grades_grid(scored_set, found), 1.5)
        # Among several challengers, bands that show nothing amiss are for the appendix.
        wanted = said or found.column or found.who == champion or len(tests) <= 2
        yield from part if wanted else blocks.details(*part)


def swap_sets(scored_set: ScoredSet, everyone: list[ThresholdedScores]) -> Iterator[Block]:
    """At the champion's approval rate, where only the ranking differs, and at a cut-off that was set."""
    for found in everyone:
        if (matched := challengers.same_rate_cut(scored_set, found)) is None:
            continue
        yield blocks.heading(f"Swap sets of {found.who.title}", 2)
        yield from _table(*challengers.swap_grid(scored_set, found, matched), 2.2)
        spec, decided = scored_set.evaluation.setup.model(found.who.name), found.as_it_decides
        chosen = spec.threshold is not None or "decisions" in spec.settings
        if chosen and decided is not None and (decided != found.says_yes(matched)).any():
            yield from _table(*challengers.swap_grid(scored_set, found, found.own_cut), 2.2)


def population(evaluation: Evaluation, summary: Summary) -> Iterator[Block]:
    scored_set, reference = evaluation.supplied, stability.reference_for(evaluation)
    found = stability.moves(scored_set)
    if not (reference and any(each.psi.defined for each in found)):
        return
    yield blocks.heading(charts.STABILITY_TITLE)
    yield blocks.findings(summary.about("stability"))
    most = _MOST_INPUTS + len(evaluation.models)
    about = (
        f"Against {stability.reference_words(evaluation, reference)}, with 95% ranges. By convention a PSI "
        f"under {MOVED:g} is stable, and one over {stability.LARGE:g} a large move."
    ) + f" Leaves out {counted(len(found) - most, 'input')} that moved less." * (len(found) > most)
    yield blocks.paragraph(about, "before")
    yield blocks.table(stability.moves_grid(evaluation, found[:most]), (1.7, 1.2, 0.9, 1.6, 0.8, 0.8))
    if (by_group := stability.groups_grid(scored_set)).rows:
        caption = blocks.paragraph("Each group’s scores against the same group’s then.", "before")
        yield from blocks.details(caption, blocks.table(by_group))
    credit, first = portfolio.is_credit(evaluation.setup, evaluation.run), portfolio.champion(scored_set)
    for each in found:
        wanted = each.psi.above(MOVED) or (credit and first in (None, each.who))
        if each.who and wanted and (grid := stability.bands_grid(scored_set, each.who)).rows:
            yield blocks.table(grid)
