"""Outcomes that a model seldom finds, which an average over all cases hides."""

from collections.abc import Iterator

import numpy as np

from workbench.analysis.intervals.sample_size import widened
from workbench.domain.finding import Finding, worded
from workbench.domain.number_format import shown_estimate
from workbench.domain.selection import InGroups, Selection
from workbench.domain.wording import counted, listed, quoted
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.tasks.scored import Scored

_SELDOM = 0.25
_MOST_NAMED = 3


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
    parts = [
        f"{shown_estimate(found[name], 'share')} of the {counted(found[name].n, f'{quoted(name)} case')}"
        for name in seldom[:_MOST_NAMED]
    ]
    when = "every time" if scored.answered.all() else "whenever it answers"
    text = f"{model.title} " + (f"answers {quoted(only)} {when}, and so finds " if only else "finds only ")
    text += f"{listed(parts)}."
    if more := len(seldom) - len(parts):
        text += f" It also seldom finds {counted(more, 'other outcome')}."
    by_cut_off = scored.score is not None
    return worded(
        "outcomes",
        "caution" if any(found[name].value for name in seldom[:1]) else "problem",
        text,
        model.name,
        Selection(clauses=(InGroups(column=outcome, groups=tuple(seldom)),)),
        cause="A cut-off that few such cases reach" if by_cut_off else "",
        advice="If those cases matter, try another cut-off on the Decisions tab."
        if by_cut_off
        else "See what it takes them for, in the confusion matrix, and have it retrained with more of them.",
    )


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    for model in evaluation.models if evaluation.setup.has_classes else ():
        scored = evaluation.supplied.scored(model.name)
        if scored and scored.answer is not None and (finding := _finding(evaluation, model, scored)):
            yield finding
