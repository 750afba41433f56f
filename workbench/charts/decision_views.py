"""All that is shown about decisions, for one model at one cut-off."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from workbench.charts import decisions as charts
from workbench.charts.chart_types import LineChart
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.results.performance import decision_tables as tables
from workbench.results.performance.decisions import ThresholdedScores, has_decisions, stakes_of
from workbench.results.tables import Grid
from workbench.tasks.scored import ALL, Rows


@dataclass(frozen=True, eq=False)
class DecisionView:
    """The charts, tables and sentences for one model at one cut-off."""

    focus: ThresholdedScores
    cut: float
    trial: bool
    """The cut-off is being tried, and is not the one that the study's results use."""
    rule: str
    consequences: str
    chart: LineChart
    by_group: Grid
    chosen: dict[ThresholdedScores, np.ndarray]
    """Each model's decisions: the focus's at this cut-off, and the others' as they stand."""
    equal_rate: tuple[str, Grid]
    stakes: str
    costs: Grid


def _first_cut(found: ThresholdedScores) -> float:
    """Its own. Failing that, the one nearest to its rate of decisions, or the middle one."""
    if found.own_cut is not None:
        return found.own_cut
    scale = found.own_scale
    if (said := found.as_it_decides) is None:
        return float(scale[len(scale) // 2])
    called = np.add(*found.counts_at(scale))
    return found.shortest(float(scale[np.abs(called - found.design.weigh(said).sum()).argmin()]))


def deciding(
    scored_set: ScoredSet,
    everyone: list[ThresholdedScores],
    name: str | None,
    tried: float | None,
    rows: Rows = ALL,
) -> DecisionView:
    """`rows` are those that `everyone` was made for."""
    evaluation = scored_set.evaluation
    focus = next((each for each in everyone if each.who.name == name), everyone[0])
    cut = tried if tried is not None and focus.who.name == name else _first_cut(focus)
    chosen = {each: said for each in everyone if (said := each.as_it_decides) is not None}
    if trial := cut != focus.own_cut:
        chosen[focus] = focus.says_yes(cut)
    return DecisionView(
        focus,
        cut,
        trial,
        tables.cut_words(evaluation, focus, cut),
        tables.sentence(evaluation, focus, cut if trial else None, rows),
        charts.cut_chart(evaluation, focus, cut),
        tables.consequences_grid(scored_set, focus, cut if trial else None, rows),
        chosen,
        tables.equal_rate_grid(evaluation, everyone, focus, chosen[focus]),
        *priced(scored_set, rows, {focus.who: chosen[focus]} if trial else {}),
    )


def priced(scored_set: ScoredSet, rows: Rows, tried: Mapping[ModelEntry, np.ndarray]) -> tuple[str, Grid]:
    """The costs in words, and what each model's mistakes come to. Both are empty until costs are set."""
    evaluation = scored_set.evaluation
    if not has_decisions(evaluation) or (stakes := stakes_of(evaluation)) is None:
        return "", Grid((), ())
    return tables.stakes_words(evaluation.task, stakes), tables.cost_grid(scored_set, rows, stakes, tried)


def rounded_cut(found: ThresholdedScores, value: float) -> float:
    """A dragged cut-off as a number worth writing down: a score itself where there are few."""
    scale = found.own_scale
    if len(scale) <= 20:
        return float(scale[np.abs(scale - value).argmin()])
    return round(value, 2 - int(np.ceil(np.log10(scale[-1] - scale[0]))))


def next_cut(found: ThresholdedScores, cut: float, step: int) -> float:
    """The cut-off that is `step` notches along the model's scale."""
    scale = found.own_scale
    if len(scale) <= 20:
        return float(scale[np.clip(np.abs(scale - cut).argmin() + step, 0, len(scale) - 1)])
    moved = cut + step * 10.0 ** (np.ceil(np.log10(scale[-1] - scale[0])) - 2)
    return rounded_cut(found, float(np.clip(moved, scale[0], scale[-1])))
