"""Saying, beside the verdict, that the figures describe the population behind a weighted sample."""

from workbench.domain.message import NO_MESSAGE, Message
from workbench.findings.messages import sampling_weights as messages
from workbench.tasks.task import Task


def caveat(task: Task) -> Message:
    if task.weights is None:
        return NO_MESSAGE
    weights = task.weights if task.cases.counted is None else task.weights[task.cases.counted]
    return messages.weighted_by(str(task.setup.only("weight")), len(weights), round(weights.sum()))
