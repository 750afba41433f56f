"""All that the linked views show for one selection."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace

import numpy as np

from workbench.charts import (
    calibration,
    calibration_views,
    comparison,
    comparison_views,
    fairness,
    intersections,
)
from workbench.charts.catalogue import draw
from workbench.charts.chart_types import Chart, DotChart, Patch
from workbench.domain.selection import Clause, InGroups, Mistakes, Picked, Selection
from workbench.findings import summarise
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.results.measures import usable_measures
from workbench.results.measures.tables import gaps_grid
from workbench.results.performance.calibration import Bins
from workbench.results.performance.follow_up_tables import groups_grid
from workbench.results.performance.tables import calibration_grid
from workbench.results.selected_rows import Selected, applicable
from workbench.results.tables import Grid
from workbench.storage.tables import load_thumbnails
from workbench.workspace.results.case_table import CaseTable
from workbench.workspace.study import Study

_PATIENCE_SECONDS = 0.1
Offers = list[tuple[str, str]]


@dataclass(frozen=True)
class ViewChoices:
    """The user's choices in the views. One that these results cannot honour falls back to the usual."""

    focus: str | None = None
    calibration_view: str | None = None
    group_measure: str | None = None
    group_view: str | None = None
    measure: str | None = None
    comparison_view: str | None = None
    sort: tuple[int | None, bool] = (None, False)
    enlarged: int = -1
    """Only the enlarged view has room for its table of details, so only its table is worked out."""


@dataclass(frozen=True, eq=False)
class Exploration:
    """The charts and the table of cases for one selection."""

    scored_set: ScoredSet
    selection: Selection
    count: int
    choices: ViewChoices
    binned: dict[ModelEntry, Bins]
    offers: dict[str, Offers]
    """What is on offer for each field of `choices`."""
    calibration: Chart
    fairness: Chart
    comparison: Chart
    details: Grid
    table: CaseTable
    order: np.ndarray
    thumbnails: dict[str, bytes]


def _crossings(scored_set: ScoredSet) -> dict[str, dict[str, str]]:
    models = [who for who in scored_set.evaluation.models if scored_set.scored(who.name)]
    return {
        f"{down} × {across}" + f": {who.title}" * (len(models) > 1): {
            "down": down,
            "across": across,
            "model": who.name,
        }
        for down, across in intersections.pairs(scored_set.evaluation.setup)
        for who in models
    }


def _chosen(offers: Offers, wanted: str | None) -> str:
    return next((name for name, _ in offers if name == wanted), offers[0][0] if offers else "")


def _foremost(scored_set: ScoredSet, asked: ViewChoices) -> ViewChoices:
    """Where the user has not chosen, each view opens on the gravest concern of its kind."""
    evaluation = scored_set.clean.evaluation
    risks = summarise(evaluation).risks(has_criteria=True)
    focus = next((each.model for each in risks if each.topic == "calibration"), None)
    gap = next((each.measure for each in risks if each.topic == "fairness"), None)
    usual = evaluation.main.name if evaluation.setup.groups else None
    return replace(asked, focus=asked.focus or focus, group_measure=asked.group_measure or gap or usual)


def _offers(scored_set: ScoredSet, asked: ViewChoices) -> dict[str, Offers]:
    evaluation = scored_set.evaluation
    models = [(who.name, who.title) for who in calibration.binned(scored_set)]
    usable = usable_measures(scored_set, evaluation.model_entries, always=scored_set.main.name)
    return {
        "focus": models,
        "calibration_view": calibration_views.views(scored_set, _chosen(models, asked.focus)),
        "group_measure": [(name, words.full) for name, words in fairness.group_measures(evaluation).items()],
        "group_view": [("", "By group"), *((name, name) for name in _crossings(scored_set))],
        "measure": [(each.name, each.words.full) for each in usable],
        "comparison_view": comparison_views.views(scored_set),
    }


def _details(selected: Selected, seen: ViewChoices) -> Grid:
    scored_set, models = selected.scored_set, selected.scored_set.evaluation.models
    if seen.enlarged == 0 and scored_set.evaluation.task.traits.censored:
        return groups_grid(scored_set, str(seen.focus), selected.rows("calibration"))
    if seen.enlarged == 0:
        return calibration_grid(scored_set, models, selected.rows("calibration"))
    if seen.enlarged == 1 and models:
        groups = (f"column:{name}" for name in scored_set.evaluation.setup.groups)
        return gaps_grid(scored_set, models, [str(seen.group_measure)], selected.rows(*groups))
    return Grid((), ())


def explore(
    study: Study, scored_set: ScoredSet, selection: Selection, asked: ViewChoices, last: Exploration | None
) -> Iterator[Exploration]:
    """Each chart has a thread. The comparison is the slow one, and the others go ahead if it lags."""
    evaluation = scored_set.evaluation
    assert evaluation.setup.cases
    asked = _foremost(scored_set, asked)
    selected, offers = Selected(scored_set, applicable(selection, evaluation)), _offers(scored_set, asked)
    same_set = last is not None and last.scored_set is scored_set
    table = last.table if last and same_set else CaseTable(scored_set, study.registry)
    asked = (
        asked if asked.measure in dict(offers["measure"]) else replace(asked, measure=scored_set.main.name)
    )
    chosen = {field: _chosen(each, getattr(asked, field)) for field, each in offers.items()}
    sort = asked.sort if (asked.sort[0] or 0) < len(table.header) else (None, False)
    seen = ViewChoices(**chosen, sort=sort, enlarged=asked.enlarged)
    selected.rows("comparison")
    helper = ThreadPoolExecutor(2)
    compared = helper.submit(
        draw, selected, "comparison", view=chosen["comparison_view"], measure=chosen["measure"]
    )
    crossing = _crossings(scored_set).get(chosen["group_view"], {})
    by_group = helper.submit(draw, selected, "fairness", measure=chosen["group_measure"], **crossing)
    helper.shutdown(wait=False)
    others = selected.selection.without("cases")
    unmoved = last and same_set and last.choices.sort == sort and last.selection.without("cases") == others
    quick = Exploration(
        scored_set=scored_set,
        selection=selected.selection,
        count=selected.count,
        choices=seen,
        binned=calibration_views.drag_bins(scored_set, seen.focus, chosen["calibration_view"]),
        offers=offers,
        calibration=draw(selected, "calibration", model=chosen["focus"], view=chosen["calibration_view"]),
        fairness=by_group.result(),
        comparison=DotChart(title=comparison.TITLE, empty="Working out the figures…"),
        details=Grid((), ()),
        table=table,
        order=last.order if last and unmoved else table.order(selected.rows("cases"), *seen.sort),
        thumbnails=last.thumbnails
        if last and same_set
        else load_thumbnails(study.file, evaluation.setup.cases),
    )
    table.prepare(quick.order)
    if not wait([compared], _PATIENCE_SECONDS).done:
        yield quick
    yield replace(quick, comparison=compared.result(), details=_details(selected, seen))


def toggled(selection: Selection, clause: Clause, adding: bool) -> Selection:
    """Choosing what is already chosen lets go of it. With `adding`, groups are gathered."""
    current = selection.clause(clause.view)
    if adding and isinstance(clause, InGroups) and isinstance(current, InGroups):
        both = dict.fromkeys((*current.groups, *clause.groups))
        groups = tuple(name for name in both if (name in current.groups) != (name in clause.groups))
        return selection.with_clause(clause.but(groups=groups)) if groups else selection.without(clause.view)
    same = current == clause or (
        isinstance(current, Mistakes)
        and isinstance(clause, Mistakes)
        and (current.model, None) == (clause.model, clause.but_not)
    )
    return selection.without(clause.view) if same else selection.with_clause(clause)


def with_patch(selection: Selection, patch: Patch) -> Selection:
    """The selection after a click on a patch of a chart, which selects it or lets it go."""
    for clause in patch.clauses:
        selection = selection.without(clause.view) if patch.selected else selection.with_clause(clause)
    return selection


def with_picked(selection: Selection, rows: list[int]) -> Selection:
    """The selection, narrowed to rows picked by hand. With none, that clause goes."""
    return selection.with_clause(Picked(rows=tuple(sorted(rows)))) if rows else selection.without("cases")
