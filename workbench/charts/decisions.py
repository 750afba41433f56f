"""Charts for choosing a cut-off."""

import numpy as np

from workbench.charts import messages
from workbench.charts.chart_types import Line, LineChart, Mark, axis_over, ends, trimmed
from workbench.charts.mark_labels import mark
from workbench.domain.estimate import Estimate
from workbench.domain.number_format import Unit, shown
from workbench.domain.wording import listed, shortened
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.performance import decisions
from workbench.results.performance.decision_tables import calls, outcomes
from workbench.results.performance.decisions import ThresholdedScores
from workbench.tasks.scored import Rows

CUT_TITLE = "Where should the cut-off be?"
ROC_TITLE = "How many found, for how many false alarms?"
PRECISION_TITLE = "How often is it right, as it finds more?"
BENEFIT_TITLE = "Is acting on it better than on all or none?"
DEFERRAL_TITLE = "What if a person takes the unsure cases?"
_POINTS = 120
_HANDED = (0.0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)


def curve(
    who: ModelEntry, xs: np.ndarray, ys: np.ndarray, units: tuple[Unit, Unit] = ("share", "share")
) -> Line:
    marks = (
        Mark(
            who,
            Estimate(y),
            shown(y, units[1]),
            f"{who.title}: {shown(y, units[1])} at {shown(x, units[0])}",
            x,
        )
        for x, y in zip(xs.tolist(), ys.tolist(), strict=True)
    )
    return Line(who, tuple(marks), plain=True)


def cut_chart(evaluation: Evaluation, found: ThresholdedScores, cut: float) -> LineChart:
    scale, (yes, no) = found.own_scale, calls(evaluation.task)
    are_chances = (
        found.scored.chance is not None and 0 <= scale[0] <= scale[-1] <= 1
    )  # Not points beside them.
    low, high = (0.0, 1.0) if are_chances else (float(scale[0]), float(scale[-1]))
    low, high = min(low, cut), max(high, cut)
    cuts = scale if 1 < len(scale) <= 20 else np.linspace(low, high, _POINTS)
    hits, false_alarms = found.counts_at(cuts)
    series = {f"Wrongly called {yes}": false_alarms, f"Wrongly called {no}": found.sweep.hits[-1] - hits}
    lines = tuple(
        curve(
            ModelEntry(name, name, place, False, series=True),
            cuts,
            1_000 * counts / found.sweep.total,
            ("amount", "amount"),
        )
        for place, (name, counts) in enumerate(series.items())
    )
    x = axis_over([low, high], "amount", f"Cut-off on the score of {shortened(found.who.title, 40)}")
    return LineChart(
        title=CUT_TITLE,
        subtitle="Each kind of mistake per 1,000 cases, at every cut-off.",
        lines=lines,
        x=trimmed(x, low, high) if high > low else x,
        y=axis_over([0, *(each.estimate.value for line in lines for each in line.marks)], "amount"),
        bands=True,
        cursor=cut,
        legend=tuple(line.who for line in lines),
    )


def _gaps_of(everyone: list[ThresholdedScores]) -> str:
    """Their curves are of other cases than the rest."""
    partial = [each.who.title for each in everyone if (each.scored.known & ~each.scored.answered).any()]
    names = listed((shortened(title, 24) for title in partial), most=3)
    return f" Leaves out what {names} did not answer." * bool(partial)


def _outcome_rate(everyone: list[ThresholdedScores]) -> float:
    return float(max(everyone, key=lambda each: len(each.rows)).sweep.precision[-1])


def _spot(found: ThresholdedScores, said: np.ndarray, roc: bool) -> Line:
    positive, weigh = found.positive, found.design.weigh
    hits, alarms = weigh(said & positive).sum(), weigh(said & ~positive).sum()
    recall = float(hits / found.sweep.hits[-1])
    x, y = (
        (float(alarms / found.sweep.false_alarms[-1]), recall)
        if roc
        else (recall, float(hits / (hits + alarms)))
    )
    return Line(found.who, curve(found.who, np.array([x]), np.array([y])).marks)


def tradeoff_chart(
    evaluation: Evaluation,
    everyone: list[ThresholdedScores],
    chosen: dict[ThresholdedScores, np.ndarray],
    *,
    roc: bool,
) -> LineChart:
    """The ROC or the precision-recall curves, with the chosen cut-offs marked."""
    title = ROC_TITLE if roc else PRECISION_TITLE
    everyone = [each for each in everyone if each.sweep.hits[-1] and each.sweep.false_alarms[-1]]
    if not everyone:
        return LineChart(title=title, empty=messages.needs_scores())
    yes, lines = outcomes(evaluation.task)[0], []
    for each in everyone:
        swept, places = each.sweep, each.sweep.spread_out(_POINTS)
        if each in chosen and (roc or each.design.weigh(chosen[each]).any()):
            lines.append(_spot(each, chosen[each], roc))
        if roc:
            lines.append(
                curve(
                    each.who,
                    np.append(0, swept.false_positive_rate[places]),
                    np.append(0, swept.recall[places]),
                )
            )
        else:
            lines.append(curve(each.who, swept.recall[places], swept.precision[places]))
    rate = _outcome_rate(everyone)
    found = f"Share of {yes} cases found"
    up = (
        f"{found} (ROC curve)"
        if roc
        else f"How often it is right when it says {calls(evaluation.task)[0]} (precision-recall curve)"
    )
    return LineChart(
        title=title,
        subtitle=f"{up}. Markers: the cut-offs. Dashed: guessing.{_gaps_of(everyone)}",
        lines=tuple(lines),
        x=axis_over([0, 1], "share", f"Share of the other cases wrongly called {yes}" if roc else found),
        y=axis_over([0, 1], "share"),
        ideal=((0.0, 0.0), (1.0, 1.0)) if roc else ((0.0, rate), (1.0, rate)),
        legend=tuple(each.who for each in everyone),
    )


def benefit_chart(evaluation: Evaluation, everyone: list[ThresholdedScores]) -> LineChart:
    """Decision curves: net benefit against the threshold probability."""
    thresholds = np.linspace(0.01, 0.9, 90)
    found = {
        each.who: gain for each in everyone if (gain := decisions.net_benefit(each, thresholds)) is not None
    }
    if not found or not (rate := _outcome_rate(everyone)):
        return LineChart(title=BENEFIT_TITLE, empty=messages.needs_chances())
    found[ModelEntry("all", "Act on everyone", 1, True)] = rate - (1 - rate) * thresholds / (1 - thresholds)
    y = axis_over([-rate / 5, rate], "share")
    # A line leaves the chart where it falls below it, rather than running along the edge.
    lines = tuple(
        curve(who, thresholds[gain >= y.low], gain[gain >= y.low])
        for who, gain in found.items()
        if (gain >= y.low).any()
    )
    stakes, words = decisions.stakes_of(evaluation), evaluation.task.words("net_benefit")
    yours = ""
    if stakes:
        yours = (
            " Your costs put that chance at "
            f"{shown(stakes.false_alarm / (stakes.false_alarm + stakes.miss), 'share')}."
        )
    return LineChart(
        title=BENEFIT_TITLE,
        subtitle=(
            f"{words.full}. Higher is better. Grey: acting on everyone. Dashed: on no one.{yours}"
            f"{_gaps_of([each for each in everyone if each.who in found])}"
        ),
        explanation=words.explanation,
        lines=lines,
        x=axis_over(
            [0, 1], "share", f"The chance of {outcomes(evaluation.task)[0]} at which acting is worthwhile"
        ),
        y=y,
        ideal=((0.0, 0.0), (1.0, 0.0)),
        legend=tuple(line.who for line in lines),
    )


def deferral_chart(scored_set: ScoredSet, rows: Rows) -> LineChart:
    lines = []
    for who in scored_set.evaluation.models if "accuracy" in scored_set.evaluation.task.metrics else ():
        pairs = zip(_HANDED, decisions.deferral(scored_set, who.name, rows, _HANDED), strict=False)
        marks = tuple(
            mark(who, each, "share", f"with {share:.0%} handed over", share)
            for share, each in pairs
            if each.defined
        )
        lines += [Line(who, marks)] if marks else []
    if not lines:
        return LineChart(title=DEFERRAL_TITLE, empty=messages.needs_confidence())
    return LineChart(
        title=DEFERRAL_TITLE,
        subtitle=(
            "Correct answers among the cases that the model keeps. The person’s own mistakes are not counted."
        ),
        explanation=(
            "The least sure cases are those with the lowest confidence, or nearest the model’s cut-off."
        ),
        lines=tuple(lines),
        x=trimmed(axis_over([0, 0.4], "share", "Share of cases handed to a person"), 0, 0.5),
        y=axis_over(ends(each.estimate for line in lines for each in line.marks), "share"),
        bands=True,
        legend=tuple(line.who for line in lines),
    )
