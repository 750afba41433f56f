"""Whether a model does worse on later cases, or its scores have moved."""

from collections.abc import Iterator

import numpy as np

from workbench.analysis.intervals import mover
from workbench.domain.finding import Finding, worded
from workbench.domain.number_format import shown_estimate
from workbench.domain.selection import Selection
from workbench.results.evaluation import Evaluation
from workbench.results.performance.model_ranking import ALPHA, clear
from workbench.results.performance.over_time import MOVED, stabilities, timeline
from workbench.tasks.scored import ALL


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    scored_set, main = evaluation.supplied, evaluation.main
    if (found := timeline(evaluation)) is None:
        return
    parts, count = found.rows(scored_set, ALL), len(found.names)
    third, models = max(count // 3, 1), [who for who in evaluation.models if scored_set.scored(who.name)]
    early, late = found.clause(0, third - 1), found.clause(count - third, count - 1)
    for who in models:
        before, after = (
            scored_set.estimate(who.name, main, np.concatenate(p)) for p in (parts[:third], parts[-third:])
        )
        change = mover.difference(after, before)
        if change.defined:
            worse = clear(change, ALPHA / len(models)) == -main.better
            text = (
                f"{who.title} {'does worse' if worse else 'does not clearly do worse'} on the later cases. "
                f"{main.words.full}: {shown_estimate(after, main.unit)} where {late.wording}, "
                f"against {shown_estimate(before, main.unit)} where {early.wording}."
            )
            yield worded(
                "time",
                "caution" if worse else "good",
                text,
                who.name,
                Selection(clauses=(late,)),
                cause="A shift in the cases over time" * worse,
                advice="Retrain it on recent cases, and review it again on later ones still." * worse,
            )
        else:
            why = after.note or before.note or "There are too few cases to compare."
            yield worded("untested", "note", f"Whether {who.title} does worse on later cases. {why}")
        first, moves = stabilities(scored_set, who.name, parts)
        sure = [
            p
            for p, each in enumerate(moves)
            if each.above(MOVED) and (each.p or 0) < ALPHA / (count * len(models))
        ]
        if sure:
            place = max(sure, key=lambda place: moves[place].low or 0)
            clause = found.clause(place, place)
            text = (
                f"The scores of {who.title} have moved since {found.names[first]} in {len(sure)} of "
                f"{sum(each.defined for each in moves)} later periods, most where {clause.wording}: "
                f"PSI {shown_estimate(moves[place], 'index')}, over the usual line of {MOVED:g}."
            )
            yield worded(
                "time",
                "caution",
                text,
                who.name,
                Selection(clauses=(clause,)),
                cause="A shift in the cases, which may be seasonal",
                advice="Check that its cut-off still suits those cases, and watch this index in use.",
            )
