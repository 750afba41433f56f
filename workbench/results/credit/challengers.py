"""A challenger against the model in use: its ranking, its cut-off at the same rate, and the swap sets."""

from dataclasses import replace

import numpy as np

from workbench.analysis import threshold_sweep
from workbench.analysis.intervals import mover
from workbench.domain.labels import label_text
from workbench.domain.number_format import shown, shown_p
from workbench.results.credit.portfolio import (
    bad_name,
    champion,
    decision_names,
    exposures,
    money,
    rate_among,
    too_few_to_show,
    yes_is_good,
)
from workbench.results.credit.stability import TITLES, gini_then
from workbench.results.evaluation import ModelEntry, ScoredSet
from workbench.results.messages import too_few_people
from workbench.results.performance.decisions import ThresholdedScores
from workbench.results.performance.model_ranking import shared_rows
from workbench.results.tables import Cell, Grid, cell
from workbench.tasks.scored import ALL, Rows, Scored, within

_NOTHING = "", Grid((), ())


def ranking_grid(scored_set: ScoredSet, rows: Rows = ALL) -> tuple[str, Grid]:
    """Gini and KS of each model, and its lead over the champion, all on the same cases."""
    evaluation, first = scored_set.evaluation, champion(scored_set)
    metrics = [evaluation.task.metrics[name] for name in ("gini", "ks")]
    models = [
        who for who in evaluation.models if (each := scored_set.scored(who.name)) and each.score is not None
    ]
    first = first if first in models and len(models) > 1 else None
    shared, lines = shared_rows(scored_set, [who.name for who in models], metrics[0], rows), []
    # The reference has no selection, so it stands only beside all the cases.
    then = {
        who: found for who in models if isinstance(rows, slice) and (found := gini_then(scored_set, who.name))
    }
    for who in sorted(models, key=lambda who: who != first):
        line = [Cell(who.title, "in use" * evaluation.setup.model(who.name).current)]
        for metric in metrics:
            line.append(cell(scored_set.estimate(who.name, metric, shared), metric.unit))
            if first and who != first:
                lead = scored_set.compare(who.name, first.name, metric, shared)
                line.append(replace(cell(lead, metric.unit), after="" if lead.p is None else shown_p(lead.p)))
            elif first:
                line.append(Cell(""))
        if then:
            line.append(cell(then[who][1], "index") if who in then else Cell(""))
        lines.append(tuple(line))
    titles = (title for name in ("Gini", "KS") for title in (name, f"Lead in {name}")[: 1 + bool(first)])
    about = f"Leads are over {first.title}, paired on the cases that all the models scored. " if first else ""
    if then:
        about += f"Earlier is in {' or '.join(dict.fromkeys(TITLES[each] for each, _ in then.values()))}. "
    return f"{about}With 95% ranges.", Grid(("Model", *titles, *["Gini earlier"] * bool(then)), tuple(lines))


def rival_of(scored_set: ScoredSet, found: ThresholdedScores) -> tuple[ModelEntry, Scored] | None:
    """The champion, if it is another model and makes decisions."""
    who = champion(scored_set)
    scored = scored_set.scored(who.name) if who and who != found.who else None
    return (who, scored) if who and scored and scored.answer is not None else None


def same_rate_cut(scored_set: ScoredSet, found: ThresholdedScores, rows: Rows = ALL) -> float | None:
    """The cut-off that comes closest to the champion's rate of decisions. No outcome goes into it."""
    rival, scored = rival_of(scored_set, found), found.scored
    if rival is None or scored.score is None:
        return None
    both = np.arange(scored_set.size)[within(rows, scored.decided & rival[1].decided)]
    if not len(both):
        return None
    design, said = scored.design.take(both), rival[1].said(found.yes)[both]
    everyone = np.ones(len(both), dtype=bool)
    decided = replace(found, sweep=threshold_sweep.sweep(scored.score[both] * scored.sign, everyone, design))
    cuts = decided.own_scale
    return decided.shortest(
        float(cuts[np.abs(decided.counts_at(cuts)[0] - design.weigh(said).sum()).argmin()])
    )


def swap_grid(
    scored_set: ScoredSet, found: ThresholdedScores, cut: float | None, rows: Rows = ALL
) -> tuple[str, Grid]:
    """Whom one approves and the other declines, and how they fared. With no `cut`, as the model decides."""
    rival, scored, evaluation = rival_of(scored_set, found), found.scored, scored_set.evaluation
    if rival is None or scored.happened is None:
        return _NOTHING
    both = np.arange(scored_set.size)[within(rows, scored.decided & rival[1].decided)]
    if not len(both):
        return _NOTHING
    turned, design, amounts = yes_is_good(evaluation), scored.design.take(both), exposures(scored_set)
    new, old = found.calls(both, cut) == turned, rival[1].said(found.yes)[both] == turned
    known = scored.known[both]
    bad, ours, theirs = (scored.happened[both] != turned) & known, found.who.title, rival[0].title
    approved, declined = decision_names(evaluation)
    parts = {
        f"Both: {approved}": new & old,
        f"Swap in: {approved} only by {ours}": new & ~old,
        f"Swap out: {approved} only by {theirs}": ~new & old,
        f"Both: {declined}": ~new & ~old,
    }
    header = ("Who", "Cases", "Bad rate", *("Exposure", f"Loss if {approved}") * (amounts is not None))
    rates, lines = [rate_among(scored_set, bad, inside & known, design) for inside in parts.values()], []
    for (name, inside), rate in zip(parts.items(), rates, strict=True):
        if too_few_to_show(scored_set, design.take(inside), int(inside.sum())):
            lines.append(
                (Cell(name), Cell("not shown", note=too_few_people()), *[Cell("")] * (len(header) - 2))
            )
            continue
        count = Cell(f"{design.weigh(inside).sum():,.0f}", shown(design.average(inside), "share"))
        line = [Cell(name), count, cell(rate, "share")]
        if amounts is not None:
            held = design.weigh(amounts[both] * inside)
            loss = money(evaluation.setup.review.loss_share * held[bad].sum()) if rate.defined else ""
            line += [Cell(money(held.sum())), Cell(loss)]
        lines.append(tuple(line))
    at = f"At a cut-off of {label_text(cut)}, " if cut is not None else ""
    about = (
        f"{at}{shown(design.average(new), 'share')} are {approved} by {ours}, and "
        f"{shown(design.average(old), 'share')} by {theirs}."
    )
    if (gap := mover.difference(rates[1], rates[2])).defined:
        how = (
            "less often"
            if gap.below(0)
            else "more often"
            if gap.above(0)
            else "not clearly more or less often"
        )
        about += f" Those swapped in are {bad_name(evaluation)} {how} than those swapped out."
    scope = scored_set.outcome_scope("accuracy", [found.who.name])
    return f"{about} {scope}".strip(), Grid(header, tuple(lines))
