"""Whether a column is written as it was in training, where a model does not know many of its values."""

from collections.abc import Iterator

from workbench.domain.input_doubt import InputChoice, InputDoubt
from workbench.engine.doubts import messages
from workbench.engine.doubts.experiment import Experiment
from workbench.engine.models.input_checks import unknown_values


def doubts(experiment: Experiment) -> Iterator[InputDoubt]:
    for found in unknown_values(experiment.model.feed, experiment.task.cases):
        if found.may_be_respelt:
            yield InputDoubt(
                topic=f"values:{found.column}",
                asked=messages.written_as_in_training(found.column),
                evidence=messages.if_respelt(found.message),
                choices=(InputChoice(value="new", words="Yes: it will meet these values in use too"),),
                used="new",
            )
