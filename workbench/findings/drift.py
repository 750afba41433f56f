"""Whether a model does worse on later cases, or its scores have moved."""

from collections.abc import Iterator

import numpy as np

from workbench.analysis.intervals import mover
from workbench.domain.finding import Finding, with_details
from workbench.domain.selection import Selection
from workbench.findings.messages import drift as messages
from workbench.results.evaluation import Evaluation
from workbench.results.performance.model_ranking import ALPHA, clear
from workbench.results.performance.over_time import MOVED, stabilities, timeline
from workbench.tasks.scored import ALL


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    """The last third of the periods against the first, and each period's scores against the first's."""
    scored_set, main = evaluation.supplied, evaluation.main
    for who in evaluation.models:
        if (scored := scored_set.scored(who.name)) and scored.order and scored.design.times is not None:
            yield Finding("time", messages.errors_go_together(who.title, scored.order.runs is None), who.name)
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
        figures, later = messages.figures(main, before, early, after, late), Selection(clauses=(late,))
        if not change.defined:
            yield Finding("untested", messages.untested(who.title, after.note or before.note))
        elif clear(change, ALPHA / len(models)) == -main.better:
            message = with_details(messages.worse_later(who.title), figures)
            cause, advice = messages.shift_over_time(), messages.retrain_on_recent()
            yield Finding("time", message, who.name, later, cause=cause, advice=advice)
        else:
            yield Finding("time", with_details(messages.not_worse_later(who.title), figures), who.name, later)
        first, moves = stabilities(scored_set, who.name, parts)
        sure = [
            p
            for p, each in enumerate(moves)
            if each.above(MOVED) and (each.p or 0) < ALPHA / (count * len(models))
        ]
        if sure:
            place = max(sure, key=lambda place: moves[place].low or 0)
            clause, periods = found.clause(place, place), sum(each.defined for each in moves)
            message = messages.scores_moved(
                who.title, found.names[first], len(sure), periods, clause, moves[place], MOVED
            )
            cause, advice = messages.seasonal_shift(), messages.check_cut_off()
            yield Finding("time", message, who.name, Selection(clauses=(clause,)), cause=cause, advice=advice)
