"""Whether a column is written as it was in training, where a model does not know many of its values."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from workbench.domain.input_doubt import InputChoice, InputDoubt
from workbench.engine.doubts import messages
from workbench.engine.doubts.experiment import Experiment
from workbench.engine.host.protocol import ModelFailed
from workbench.engine.models.input_checks import unknown_values
from workbench.engine.models.input_columns import ModelInputs


def _with_unmet_words(experiment: Experiment) -> ModelInputs:
    """A formula names only some of a column's values, so it is shown them all to say which it misses."""
    model, frame = experiment.model, experiment.task.cases.frame
    worded = [name for name in model.feed.features if experiment.task.setup.column(name).kind == "category"]
    if model.order.loader == "formula" and worded:
        rows = np.flatnonzero(np.logical_or.reduce([~frame[name].duplicated().to_numpy() for name in worded]))
        with suppress(ModelFailed):
            known = model.host.categories(model.order, model.feed.frame(frame.iloc[rows]), experiment.stop)
            return replace(model.feed, known=known)
    return model.feed


def doubts(experiment: Experiment) -> Iterator[InputDoubt]:
    for found in unknown_values(_with_unmet_words(experiment), experiment.task.cases):
        if found.may_be_respelt:
            yield InputDoubt(
                topic=f"values:{found.column}",
                asked=messages.written_as_in_training(found.column),
                evidence=messages.if_respelt(found.message),
                choices=(InputChoice(value="new", words="Yes: it will meet these values in use too"),),
                used="new",
            )
