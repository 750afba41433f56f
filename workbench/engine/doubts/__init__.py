"""Finding out whether a model is given the cases as it met them in training, where its file does not say."""

from collections.abc import Iterator, Sequence

from workbench.domain.input_doubt import InputDoubt
from workbench.engine.doubts import boosters, categories, column_order, image_depth, trained_on
from workbench.engine.doubts.experiment import Experiment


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
