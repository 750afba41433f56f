"""Saved scores that rank too well to have been made before the outcomes were known."""

from collections.abc import Iterator

from workbench.domain.finding import Finding
from workbench.findings.messages import limitations as messages
from workbench.results.evaluation import Evaluation

_FLAWLESS, _EASY = 0.99, 0.98
"""The lower end of a suspect's range, and the AUC from which a simple method shows the task to be easy."""


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    auc, supplied = evaluation.task.metrics.get("auc"), evaluation.supplied
    if auc is None or not evaluation.setup.traits.positive_class:
        return
    if any((supplied.estimate(who.name, auc).value or 0) >= _EASY for who in evaluation.baselines):
        return
    for who in evaluation.models:
        found = supplied.estimate(who.name, auc)
        if evaluation.setup.model(who.name).saved and found.value == 1 and found.above(_FLAWLESS):
            message, step = messages.ranks_flawlessly(who.title), messages.ask_when_scored()
            yield Finding("answers", message, who.name, measure=auc.name, advice=step)
