"""The comparison's other views: differences, disagreements, and what is mistaken for what."""

from itertools import combinations

import numpy as np

from workbench.analysis.intervals import proportions
from workbench.charts import messages
from workbench.charts.chart_types import Chart, DotChart, DotRow, HeatMap, Patch, axis_over, ends
from workbench.charts.comparison import comparison_chart, mistakes_of
from workbench.charts.mark_labels import mark
from workbench.domain.message import NO_MESSAGE
from workbench.domain.number_format import shown
from workbench.domain.selection import Answered, Disagree, described
from workbench.domain.wording import counted, shortened
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.results.measures import Measure
from workbench.results.performance.model_ranking import ranked
from workbench.results.selected_rows import Selected, disagreeing
from workbench.tasks.messages import stray_answer
from workbench.tasks.scored import within

SIDE_BY_SIDE, DIFFERENCES, DISAGREEMENTS, CONFUSION = "side", "differences", "disagreements", "confusion:"
CONFUSION_TITLE = "What is mistaken for what?"
_MOST_CLASSES = 10


def deciding(scored_set: ScoredSet) -> list[ModelEntry]:
    """The models that give an answer, and not only a score."""
    return [
        who
        for who in scored_set.evaluation.models
        if (s := scored_set.scored(who.name)) and s.answer is not None
    ]


def views(scored_set: ScoredSet) -> list[tuple[str, str]]:
    """The name and title of each view that suits these results."""
    evaluation, models = scored_set.evaluation, deciding(scored_set)
    found = [(SIDE_BY_SIDE, "Side by side")]
    found += [(DIFFERENCES, "Differences")] * (bool(evaluation.models) and len(evaluation.model_entries) > 1)
    found += [(DISAGREEMENTS, "Disagreements")] * (len(models) > 1)
    return found + [
        (CONFUSION + who.name, f"Confusions of {who.title}")
        for who in models
        if evaluation.task.classes and not evaluation.task.traits.censored
    ]


def disagreement(first: ModelEntry, second: ModelEntry) -> Disagree:
    """The clause that selects the cases on which two models disagree."""
    return Disagree(model=first.name, other=second.name, wording=f"{first.title} and {second.title} disagree")


def differences_chart(selected: Selected, measure: Measure) -> DotChart:
    title, scored_set, rows = "Are the differences real?", selected.scored_set, selected.rows("comparison")
    evaluation, chosen = scored_set.evaluation, selected.selection.clause("comparison")
    if not measure.paired:
        return DotChart(title=title, empty=messages.no_differences())
    models = [who for who in evaluation.models if scored_set.scored(who.name)]
    best = [who for who, _ in ranked(scored_set, evaluation.baselines)[:1]]
    found, decide = [], deciding(scored_set)
    # A heading names the rival, since two names in one label are cut beyond reading.
    for rival, others in (
        *((who, models) for who in best),
        *((who, models[n + 1 :]) for n, who in enumerate(models)),
    ):
        found += [DotRow(f"Lead over {rival.title}")] * bool(others)
        for who in others:
            clause = mistakes_of(who, evaluation.task.numeric, rival) if who in decide else None
            gap = measure.lead(scored_set, who.name, rival.name, rows)
            ahead = mark(who, gap, measure.unit, f"ahead of {rival.title} by", gap=True)
            found.append(DotRow(who.title, (ahead,), clause, clause is not None and clause == chosen))
    return DotChart(
        title=title,
        subtitle=(
            f"Lead on {measure.words.inline}, on the same cases. "
            "A range across the dashed line may be chance."
        ),
        explanation=measure.words.explanation,
        rows=tuple(found),
        axis=axis_over([0, *ends(each.estimate for row in found for each in row.marks)], measure.unit),
        reference=0.0,
        empty=NO_MESSAGE if found else messages.no_pair(),
    )


def disagreements_chart(selected: Selected) -> DotChart:
    scored_set, rows, chosen, found = (
        selected.scored_set,
        selected.rows("comparison"),
        selected.selection.clause("comparison"),
        [],
    )
    for first, second in combinations(deciding(scored_set), 2):
        scored, clause = scored_set.scored(first.name), disagreement(first, second)
        assert scored
        kept = within(rows, scored.present)
        share = proportions.share(
            disagreeing(scored_set, first.name, second.name)[kept], scored.design.take(kept)
        )
        label = f"{shortened(first.title, 20)} and {shortened(second.title, 20)}"
        found.append(
            DotRow(label, (mark(first, share, "share", f"against {second.title}"),), clause, clause == chosen)
        )
    return DotChart(
        title="Where do the models disagree?",
        subtitle="The share of cases on which two models answer differently, with 95% ranges.",
        rows=tuple(found),
        axis=axis_over([0, *ends(row.marks[0].estimate for row in found)], "share"),
    )


def confusion_chart(selected: Selected, who: ModelEntry) -> HeatMap:
    """One model's confusion matrix."""
    scored, classes = selected.scored_set.scored(who.name), selected.scored_set.evaluation.task.classes
    assert scored and scored.answer is not None
    rows, names = within(selected.rows("comparison"), scored.known), [*scored.names, None]
    truth, answer = scored.truth[rows].astype(np.intp), scored.answer[rows].astype(np.intp) % len(names)
    shown_rows, naming = list(range(len(classes))), selected.scored_set.evaluation.setup.naming
    if len(classes) > _MOST_CLASSES:
        pairs, counts = np.unique((truth * len(names) + answer)[truth != answer], return_counts=True)
        involved = (
            code
            for pair in pairs[np.argsort(-counts, kind="stable")]
            for code in divmod(int(pair), len(names))
        )
        shown_rows = sorted(
            list(dict.fromkeys([*(c for c in involved if c < len(classes)), *shown_rows]))[:_MOST_CLASSES]
        )
    strays = [int(code) for code in np.unique(answer) if code >= len(classes)][-3:]
    weights, chosen = scored.design.take(rows).weights, selected.selection.clause("comparison")
    supplied = selected.scored_set.evaluation.task.design(selected.scored_set.rows).take(rows)
    cases = "Cases" if supplied.weights is None else "Weighted cases"

    def line(true: int) -> tuple[Patch, ...]:
        inside, patches = truth == true, []
        parts = np.bincount(answer[inside], None if weights is None else weights[inside], len(names))
        # A scenario's mix has no size of its own, so there the counts stay those of the cases as supplied.
        totals = np.bincount(answer[inside], supplied.take(inside).weights, len(names))
        counts = np.maximum(totals.round(), totals > 0).astype(int)
        for said in (*shown_rows, *strays):
            clause = Answered(model=who.name, truth=classes[true], answer=names[said])
            part = float(parts[said] / parts.sum()) if parts.sum() else 0.0
            tip = (
                f"{described(clause, naming)}: {counted(int(counts[said]), 'case')}, "
                f"{shown(part, 'share')} of that outcome."
            )
            shade = part**0.5 if counts[said] else None
            patches.append(
                Patch(
                    f"{counts[said]:,}",
                    shown(part, "share") * bool(counts[said]),
                    tip,
                    shade,
                    said != true,
                    False,
                    (clause,),
                    clause == chosen,
                )
            )
        return tuple(patches)

    def heading(said: int) -> str:
        name = names[said]
        return (
            "no answer"
            if name is None
            else naming.decision(name)
            if said < len(classes)
            else stray_answer(name)
        )

    which = f" The {_MOST_CLASSES} most confused of {len(classes):,} classes." * (
        len(classes) > _MOST_CLASSES
    )
    return HeatMap(
        title=CONFUSION_TITLE,
        subtitle=f"{cases}, and their share of each true outcome (confusion matrix). Red: mistakes.{which}",
        rows=tuple(naming.outcome(classes[true]) for true in shown_rows),
        columns=tuple(map(heading, (*shown_rows, *strays))),
        patches=tuple(map(line, shown_rows)),
        down="True",
        across=f"{who.title} says",
    )


def chart_of(selected: Selected, view: str, measure: Measure) -> Chart:
    """A view that these results do not have falls back to the usual one."""
    if view not in dict(views(selected.scored_set)) or view == SIDE_BY_SIDE:
        return comparison_chart(selected, measure)
    if view.startswith(CONFUSION):
        return confusion_chart(
            selected, next(who for who in deciding(selected.scored_set) if CONFUSION + who.name == view)
        )
    return differences_chart(selected, measure) if view == DIFFERENCES else disagreements_chart(selected)
