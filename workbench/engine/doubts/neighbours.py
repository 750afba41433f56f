"""Whether a model reads other rows than the one that it answers, as a centred average reads tomorrow's."""

from collections.abc import Iterator

import numpy as np

from workbench.domain.assumptions import YES
from workbench.domain.input_doubt import InputChoice, InputDoubt
from workbench.engine.doubts import messages
from workbench.engine.doubts.experiment import Experiment, gain, same

_TRIED, _ENDS = 40, 4


def doubts(experiment: Experiment) -> Iterator[InputDoubt]:
    """An answer must not change when the later rows are cut off. Reading earlier ones is fair."""
    rows = np.arange(min(_TRIED, len(experiment.answers)))
    stored = experiment.answers

    def unchanged(end: int) -> bool:
        found = experiment.ask(experiment.frame(rows[:end]))
        return found is None or same(found.slice(end - 1), stored.slice(end - 1, 1))

    if len(rows) < _TRIED or all(unchanged(_TRIED - step) for step in range(_ENDS)):
        return
    # A model that is random, or only scales by its batch, does as well in any order.
    some = np.random.default_rng(0).permutation(experiment.rows())
    in_order, shuffled = stored.take(some), experiment.ask(experiment.frame(some))
    if shuffled is not None and gain(experiment.fit(in_order, some), experiment.fit(shuffled, some)).clear:
        yield InputDoubt(
            topic="neighbours",
            asked=messages.are_later_rows_known(),
            evidence=messages.reads_later_rows(),
            choices=(InputChoice(value=YES, words="Yes, they come together"),),
            used=YES,
        )
