"""Whether saved answers that stop part of the way down the file are failures, or were never asked for."""

from collections.abc import Iterator

import numpy as np

from workbench.domain.assumptions import YES, key
from workbench.domain.open_question import Choice, OpenQuestion, Withheld
from workbench.results.evaluation import Evaluation
from workbench.results.performance.model_ranking import clear, lead
from workbench.results.questions import model_messages as messages
from workbench.results.questions.what_if import in_favour

_FEWEST = 10


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Only where a rival leads by them."""
    supplied = evaluation.supplied
    for who in evaluation.models if len(evaluation.models) > 1 and evaluation.main.counts_failures else ():
        scored = supplied.scored(who.name)
        if not (evaluation.setup.model(who.name).saved and scored and scored.answered.any()):
            continue
        rows = np.flatnonzero(scored.answered)
        if (blank := len(scored.answered) - int(rows[-1] - rows[0]) - 1) < _FEWEST:
            continue
        asked = np.arange(rows[0], rows[-1] + 1)
        ahead = (
            name for kind, name, rival in in_favour(evaluation) if (kind, rival) == ("ranking", who.name)
        )
        if any(clear(lead(supplied, name, who.name, asked)) < 1 for name in ahead):
            yield OpenQuestion(
                key("asked", who.name),
                messages.was_it_given_every_case(who.title),
                (Choice(YES, "Yes, it failed on them", messages.figures_stand()),),
                Withheld([who.name]),
                messages.blank_in_a_row(blank),
            )
