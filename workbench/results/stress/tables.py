"""Scenarios' results as tables of text."""

from dataclasses import replace

from workbench.domain.number_format import shown, shown_estimate, shown_gap
from workbench.domain.run import CaseSet
from workbench.domain.setup import Scenario
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.stress import robustness
from workbench.results.stress.column_shift import column_shift_grid
from workbench.results.tables import Cell, Grid, cell
from workbench.tasks.metrics import Metric


def strongest(evaluation: Evaluation, scenario: str) -> CaseSet:
    """A scenario's set of cases at its greatest strength."""
    return max(evaluation.sweep(scenario), key=lambda case_set: case_set.strength)


def _term(metric: Metric) -> str:
    term = metric.words.term or metric.words.title
    return term[0].upper() + term[1:]


def _untested(scored_set: ScoredSet, who: ModelEntry) -> Cell | None:
    reason = robustness.untested(scored_set, who.name)
    return (
        Cell(
            "failed" if scored_set.case_set.failure and not scored_set.case_set.unfit else "not tested",
            note=reason,
        )
        if reason
        else None
    )


def stress_grid(evaluation: Evaluation, scenario: str) -> Grid:
    """How each model does under a scenario at its greatest strength."""
    scored_set, failed = (
        evaluation.scored_set(strongest(evaluation, scenario)),
        evaluation.task.metrics["failed_share"],
    )
    main, flips, lines = scored_set.main, robustness.changes_inputs(scored_set), []
    at = (
        "in that file"
        if scored_set.case_set.other
        else f"at {strongest(evaluation, scenario).strength:.0%} strength"
    )
    header = (
        "Model",
        f"{_term(main)} {at}",
        "Change from as supplied",
        *["Answers changed"] * flips,
        "Unanswered",
    )
    for who in (*evaluation.models, *(() if scored_set.case_set.attacked else evaluation.baselines[2:])):
        cells = [_untested(scored_set, who) or cell(scored_set.estimate(who.name, main), main.unit)]
        if not _untested(scored_set, who):
            cells.append(cell(robustness.change_in(scored_set, who.name, main), main.unit, gap=True))
            cells += [cell(robustness.flip_rate(scored_set, who.name), "share")] if flips else []
            cells.append(cell(scored_set.estimate(who.name, failed), "share"))
        lines.append((Cell(who.title), *cells, *[Cell("")] * (len(header) - 1 - len(cells))))
    return Grid(header, tuple(lines))


def _stressed(scored_set: ScoredSet, who: ModelEntry, metric: Metric) -> Cell:
    if untested := _untested(scored_set, who):
        return untested
    found, change = (
        cell(scored_set.estimate(who.name, metric), metric.unit),
        robustness.change_in(scored_set, who.name, metric),
    )
    after = ""
    if unanswered := robustness.unanswered(scored_set, who.name):
        after = f"{shown(unanswered, 'share')} unanswered"
    elif change.value and (change.above(0) or change.below(0)):
        after = f"{'up' if change.value > 0 else 'down'} {shown_gap(abs(change.value), metric.unit)}"
    return replace(found, after=after, tip=f"Change: {shown_estimate(change, metric.unit, gap=True)}")


def overview_rows(evaluation: Evaluation) -> list[tuple[Scenario, ScoredSet, Metric]]:
    """A change of mix leaves AUC nearly alone while it can ruin precision, so both are shown."""
    rows, metrics = [], evaluation.task.metrics
    for scenario in evaluation.setup.scenarios:
        scored_set = evaluation.scored_set(strongest(evaluation, scenario.name))
        reweighted = scored_set.mix is not None and evaluation.task.traits.positive_class
        also = [metrics["precision"]] if reweighted else []
        rows += [(scenario, scored_set, metric) for metric in (scored_set.main, *also)]
    return rows


def overview_grid(evaluation: Evaluation, models: list[ModelEntry]) -> Grid:
    """Scenarios down the side and models across, each at its greatest strength."""
    main = evaluation.main
    clean = (cell(evaluation.supplied.estimate(who.name, main), main.unit) for who in models)
    lines = [(Cell("As supplied", _term(main)), *clean)]
    for scenario, scored_set, metric in overview_rows(evaluation):
        lines.append(
            (Cell(scenario.title, _term(metric)), *(_stressed(scored_set, who, metric) for who in models))
        )
    return Grid(("Scenario", *(who.title for who in models)), tuple(lines))


def shift_grid(scored_set: ScoredSet) -> Grid:
    """Empty unless the scenario changes the mix of cases or brings others."""
    if robustness.is_paired(scored_set) or scored_set.case_set.failure:
        return Grid((), ())
    frame = scored_set.evaluation.cases.frame
    return column_shift_grid(
        scored_set.clean.evaluation.cases,
        frame if isinstance(scored_set.rows, slice) else frame.iloc[scored_set.rows],
        scored_set.weights,
    )
