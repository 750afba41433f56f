"""Finding out whether a model is given the cases as it met them in training, where its file does not say."""

from collections.abc import Iterator, Sequence

from workbench.domain.input_doubt import InputDoubt
from workbench.engine.doubts import boosters, categories, column_order, image_depth, neighbours, trained_on
from workbench.engine.doubts.experiment import Experiment

_PYTHON_FILE = "python-file"


def find_doubts(
    experiment: Experiment, training_columns: Sequence[str], remote: bool
) -> Iterator[InputDoubt]:
    takes = experiment.model.opened.takes
    if takes == "image" and not remote:
        yield from image_depth.doubts(experiment)
    elif takes == "table":
        yield from column_order.doubts(experiment, training_columns, remote)
        yield from boosters.doubts(experiment)
        yield from categories.doubts(experiment)
        yield from trained_on.doubts(experiment)
        if experiment.spec.loader == _PYTHON_FILE:  # Fitted estimators answer each row alone.
            yield from neighbours.doubts(experiment)
