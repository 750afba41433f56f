"""Outcomes that a model seldom finds, which an average over all cases hides."""

from collections.abc import Iterator

import numpy as np

from workbench.analysis.intervals.sample_size import widened
from workbench.domain.finding import Finding
from workbench.domain.message import NO_MESSAGE
from workbench.domain.selection import InGroups, Selection
from workbench.findings.messages import missed_outcomes as messages
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.tasks.messages import stray_answer
from workbench.tasks.scored import Scored

_SELDOM = 0.25


def _finding(evaluation: Evaluation, model: ModelEntry, scored: Scored) -> Finding | None:
    scored_set, task, outcome = evaluation.supplied, evaluation.task, str(evaluation.setup.outcome)
    accuracy, names = task.metrics["accuracy"], scored_set.groups(outcome).names
    found = dict(zip(names, scored_set.by_group(model.name, accuracy, outcome), strict=True))
    # A model that is poor at everything is the business of the comparison with simple methods.
    line = min(_SELDOM, (scored_set.estimate(model.name, accuracy).value or 0) / 2)
    looks = len(task.classes) * len(evaluation.models)
    seldom = [name for name, each in found.items() if widened(each, looks).below(line)]
    # That it never gives an answer is no matter of chance, however few cases call for it.
    said = np.unique(np.asarray(scored.answer)[scored.answered])
    only = scored.names[said[0]] if len(said) == 1 else None
    if only is not None:
        seldom = [name for name, each in found.items() if each.defined and name != only]
    if not seldom:
        return None
    seldom.sort(key=lambda name: found[name].high or 0)
    recalls = {task.setup.naming.outcome(name): found[name] for name in seldom}
    if only:
        said_always = task.setup.naming.decision(only) if only in task.classes else stray_answer(only)
        message = messages.one_answer(model.title, said_always, bool(scored.answered.all()), recalls)
    else:
        message = messages.seldom_finds(model.title, recalls)
    by_cut_off = scored.score is not None
    return Finding(
        "outcomes",
        message if found[seldom[0]].value else message.with_severity("problem"),
        model.name,
        Selection(clauses=(InGroups(column=outcome, groups=tuple(seldom)),)),
        cause=messages.cut_off_out_of_reach() if by_cut_off else NO_MESSAGE,
        advice=messages.try_another_cut_off() if by_cut_off else messages.retrain_with_more(),
    )


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    # Among those selected, a model gives one answer by construction.
    decided = evaluation.setup.has_classes and not evaluation.task.traits.censored
    for model in evaluation.models if decided and not evaluation.selective_labels else ():
        scored = evaluation.supplied.scored(model.name)
        if scored and scored.answer is not None and (finding := _finding(evaluation, model, scored)):
            yield finding
