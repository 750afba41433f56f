"""Whether a model's own file shows that its training rows are among the cases."""

from collections.abc import Iterator
from contextlib import suppress

from workbench.domain.assumptions import UNSEEN, YES
from workbench.domain.input_doubt import InputDoubt
from workbench.domain.message import NO_MESSAGE
from workbench.engine.doubts import messages
from workbench.engine.doubts.experiment import Experiment
from workbench.engine.host.protocol import ModelFailed

_MOST_CASES = 200_000


def doubts(experiment: Experiment) -> Iterator[InputDoubt]:
    """With a training file, such rows are found and left out. `seen_outcomes` asks the question."""
    model, size = experiment.model, len(experiment.answers)
    if experiment.task.setup.training or not model.opened.may_be_booster or size > _MOST_CASES:
        return
    with suppress(ModelFailed):
        rows = experiment.rows(size)
        for some in (rows[:1], rows) if len(rows) else ():
            found = model.host.unrecorded(model.order, experiment.frame(some), experiment.stop)
            if not 0 < found.training_rows <= len(rows):
                return
            if found.holds_training_rows:
                evidence = messages.leaves_hold_training_rows()
                yield InputDoubt(topic=UNSEEN, asked=NO_MESSAGE, evidence=evidence, choices=(), used=YES)
                return
