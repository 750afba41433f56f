"""Where groups are served differently. Nothing here calls a model fair."""

from collections.abc import Iterator
from dataclasses import replace

from workbench.analysis.intervals import mover
from workbench.domain.finding import Finding, with_details
from workbench.domain.message import NO_MESSAGE, Message, Severity
from workbench.domain.selection import InGroups, Selection
from workbench.findings import survival
from workbench.findings.messages import fairness as messages
from workbench.findings.messages.fairness import GroupChances, GroupFigure
from workbench.findings.messages.limitations import group_set_aside
from workbench.results.evaluation import Evaluation, ModelEntry, ScoredSet
from workbench.results.groups.gaps import calibration_gaps, compared_groups, measure_gaps
from workbench.results.groups.membership import set_aside
from workbench.results.performance.impact_ratio import FAVOURABLE_RATE, IMPACT, impact
from workbench.results.performance.model_ranking import ALPHA
from workbench.tasks.scored import Scored

_RANKS_ALIKE = 0.05
"""Two AUCs are about equal when the whole interval of their difference lies within this."""
_RANKS_APART = 0.01
"""They are not, all the same, where it lies wholly beyond this."""
_SLIGHT = 0.05
"""On very many cases any gap is beyond chance. One under this share of the smaller error is only noted."""
_SLIGHT_IN_MAIN = 0.2
"""The same for the main measure, which also moves with each group's mix of cases."""
_SLIGHT_IN_CALIBRATION = {"level": 0.1, "slope": 0.2}


def _only(column: str, group: str) -> Selection:
    return Selection(clauses=(InGroups(column=column, groups=(group,)),))


def _two_largest(scored_set: ScoredSet, column: str) -> tuple[int, int] | None:
    """None where there are no other groups. They are picked by size, not by their figures."""
    groups = compared_groups(scored_set, column).tolist()
    return (groups[0], groups[1]) if len(groups) > 2 else None


def _ranking(
    scored_set: ScoredSet, model: ModelEntry, column: str, largest: tuple[int, int] | None
) -> tuple[list[str], Message]:
    """The two largest groups, if they are shown to be ranked about equally well; and their figures."""
    groups, auc = scored_set.groups(column), scored_set.evaluation.task.metrics.get("auc")
    if auc is None:
        return [], NO_MESSAGE
    each = scored_set.by_group(model.name, auc, column)
    pair = [
        GroupFigure(groups.names[g], each[g])
        for g in largest or sorted(compared_groups(scored_set, column).tolist())
    ]
    gap = mover.difference(*(side.estimate for side in pair))
    if not gap.defined:
        return [], NO_MESSAGE
    near = gap.above(-_RANKS_ALIKE) and gap.below(_RANKS_ALIKE)
    alike = near and not (gap.above(_RANKS_APART) or gap.below(-_RANKS_APART))
    return [side.group for side in pair if alike], messages.ranking_by_group(auc, pair)


def _error_gaps(
    scored_set: ScoredSet, model: ModelEntry, column: str, alpha: float, main: Finding | None
) -> Finding | None:
    """With any gap in the main measure, since both are likely to be one fault."""
    task, groups = scored_set.evaluation.task, scored_set.groups(column)
    largest, largest_differ, slight = _two_largest(scored_set, column), False, True
    found: dict[str, list[tuple[GroupFigure, GroupFigure]]] = {}
    for name in task.gap_measures:
        metric = task.metrics[name]
        for pair in measure_gaps(scored_set, model.name, metric, column, alpha / len(task.gap_measures)):
            rates = scored_set.by_group(model.name, metric, column)
            higher, lower = (GroupFigure(groups.names[g], rates[g]) for g in pair)
            found.setdefault(name, []).append((lower, higher) if metric.better > 0 else (higher, lower))
            one, other = (rates[g].value or 0 for g in pair)
            slight &= abs(one - other) < _SLIGHT * min(
                abs(one), abs(other), *[1 - one, 1 - other] * (metric.unit == "share")
            )
            largest_differ |= set(pair) == set(largest or ())
    if not found:
        return main
    measure, pairs = next(iter(found.items()))
    worst = _only(column, pairs[0][0].group)
    details = [messages.gaps(task.metrics[name], pairs) for name, pairs in found.items()]
    if largest and not largest_differ:
        details.append(messages.largest_do_not_differ([groups.names[group] for group in largest]))
    if main and main.is_concern:
        message = with_details(
            main.message, messages.errors_differ(model.title, column, slight, largest_differ), *details
        )
        return replace(main, message=message, measure=measure if main.selection == worst else main.measure)
    alike, figures = _ranking(scored_set, model, column, largest)
    if alike and not slight:
        differing = [task.metrics[name] for name in found]
        claim = messages.errors_differ_but_ranks_alike(model.title, column, differing, alike, bool(largest))
        details += [messages.largest_differ_too()] * largest_differ
    else:
        claim = messages.errors_differ(model.title, column, slight, largest_differ)
    message = with_details(claim.with_severity("note") if slight else claim, *details, figures)
    return Finding("fairness", message, model.name, worst, measure=measure)


def _main_gap(scored_set: ScoredSet, model: ModelEntry, column: str, alpha: float) -> Finding | None:
    main, names = scored_set.main, scored_set.groups(column).names
    if main.rated or not main.per_group or main.name in scored_set.evaluation.task.gap_measures:
        return None
    if not (pairs := measure_gaps(scored_set, model.name, main, column, alpha)):
        return None
    figures = scored_set.by_group(model.name, main, column)
    values = [each.value or 0 for each in figures]
    better, worse = max(pairs, key=lambda pair: values[pair[0]] - values[pair[1]])[:: main.better]
    shortfall = abs(main.bounds[main.better > 0] - values[better])
    severity: Severity = "caution"
    if main.by_luck is not None and figures[worse].below((values[better] + main.by_luck) / 2):
        severity = "problem"  # Over half of what it knows of one group is lost on the other.
    elif abs(values[better] - values[worse]) < _SLIGHT_IN_MAIN * shortfall:
        severity = "note"
    guessing = main.by_luck is not None and not figures[worse].above(main.by_luck)
    sides = (GroupFigure(names[g], figures[g]) for g in (worse, better))
    message = messages.works_less_well(model.title, column, main, next(sides), next(sides), guessing)
    return Finding(
        "fairness",
        message.with_severity(severity),
        model.name,
        _only(column, names[worse]),
        measure=main.name,
    )


def _chances(scored_set: ScoredSet, scored: Scored, column: str, group: int) -> GroupChances:
    assert scored.chance is not None and scored.happened is not None
    labels = scored_set.groups(column)
    rows = scored.usable & (labels.codes == group)
    design = scored.design.take(rows)
    return GroupChances(
        labels.names[group], design.average(scored.chance[rows]), design.average(scored.happened[rows])
    )


def _calibration_gap(scored_set: ScoredSet, model: ModelEntry, column: str, alpha: float) -> Finding | None:
    found, scored = calibration_gaps(scored_set, model.name, column, alpha), scored_set.scored(model.name)
    if not found or scored is None:
        return None
    gap = max(found, key=lambda each: each.size / _SLIGHT_IN_CALIBRATION[each.kind])
    higher, lower = (_chances(scored_set, scored, column, group) for group in gap.pair)
    if gap.kind == "level":
        outcome = scored_set.evaluation.task.chance_of if scored.score is not None else None
        message = messages.chances_differ(model.title, column, outcome, higher, lower)
        worse = max(higher, lower, key=lambda each: abs(each.stated - each.observed))
    else:
        message, worse = messages.chances_say_less(model.title, column, lower.group, higher.group), lower
    if gap.size < _SLIGHT_IN_CALIBRATION[gap.kind]:
        message = message.with_severity("note")
    return Finding("fairness", message, model.name, _only(column, worse.group), measure="ece")


def _impact(scored_set: ScoredSet, model: ModelEntry, column: str) -> Finding | None:
    evaluation, groups = scored_set.evaluation, scored_set.groups(column)
    found, limit = impact(scored_set, model.name, column), evaluation.setup.impact_limit
    if (top := found.reference) is None:
        return None
    rates, favourable = (
        list(map(GroupFigure, groups.names, found.rates)),
        evaluation.setup.naming.decision(evaluation.task.favourable),
    )
    ratios = {place: ratio.value for place, ratio in enumerate(found.ratios) if ratio.value is not None}
    if under := [place for place, value in ratios.items() if value < limit]:
        sure = [place for place in under if found.ratios[place].below(limit)]
        low, largest = min(sure or under, key=ratios.__getitem__), _two_largest(scored_set, column) or ()
        telling = set(largest) != {low, top} and all(found.rates[group].defined for group in largest)
        others = [rates[group] for group in largest if telling]
        message = messages.low_impact_ratio(
            model.title, column, favourable, rates[low], rates[top], others, found.ratios[low], limit
        ).with_severity("caution" if sure else "note")
    elif over := [place for place in ratios if found.ratios[place].above(1 / limit)]:
        low, high = top, max(over, key=ratios.__getitem__)
        message = messages.reference_treated_worse(model.title, column, favourable, rates[top], rates[high])
    else:
        return None
    return Finding("fairness", message, model.name, _only(column, groups.names[low]), measure=IMPACT)


def caveats(evaluation: Evaluation) -> Iterator[Message]:
    """Whom the verdict leaves out, to be said beside it."""
    if evaluation.selective_labels and not evaluation.all_withheld:
        yield messages.verdict_on_those_selected()
    for name in evaluation.setup.groups:
        labels = evaluation.cases.groups(name)
        for code, reason in set_aside(evaluation.cases, name).items():
            yield group_set_aside(name, labels.names[code], int(labels.counts[code]), reason)


def _gaps(scored_set: ScoredSet, model: ModelEntry, column: str, alpha: float) -> list[Finding]:
    """The three searches share the allowance for false alarms."""
    main = _main_gap(scored_set, model, column, alpha / 4)
    errors = _error_gaps(scored_set, model, column, alpha / 2, main)
    chances = survival.calibration_gap if scored_set.evaluation.task.traits.censored else _calibration_gap
    return list(filter(None, (errors, chances(scored_set, model, column, alpha / 4))))


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    scored_set, task = evaluation.supplied, evaluation.task
    columns = [name for name in evaluation.setup.protected if len(compared_groups(scored_set, name)) > 1]
    scored = {model: each for model in evaluation.models if (each := scored_set.scored(model.name))}
    # Every model and column is a chance for a false alarm.
    alpha = ALPHA / max(len(scored) * len(columns), 1)
    for model, each in scored.items():
        quiet = []
        for column in columns:
            if evaluation.withheld(None, [model.name], [column]):
                continue
            if FAVOURABLE_RATE in task.metrics and (ratio := _impact(scored_set, model, column)):
                yield ratio
            # Among those selected, error rates follow from who was selected.
            if evaluation.selective_labels:
                continue
            gaps = _gaps(scored_set, model, column, alpha)
            yield from gaps
            measured = scored_set.estimate(model.name, evaluation.main).defined or not task.traits.censored
            quiet += [column] * (
                measured and not gaps and (each.answer is not None or each.score is not None)
            )
        if quiet:
            yield Finding("fairness", messages.no_clear_gap(model.title, quiet), model.name)
