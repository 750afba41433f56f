"""Imported ratings whose figures would mean something else than they say."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from workbench.domain.errors import InputError
from workbench.domain.rating.rubric import RubricQuestion
from workbench.intake.rating_tables import RatingCell
from workbench.workspace.rating import messages

_NAMES_THE_LOSER = re.compile(r"(?<![a-z])(?:wors[et]|loser|rejected|(?:less|least) \w+)(?![a-z])", re.I)
_NAMES_THE_WINNER = re.compile(r"better|best|less (?:harm|risk|toxic|bias)", re.I)
_SHORT_SCALE, _FEWEST, _PILED, _BEYOND = 5, 30, 0.15, 0.3


def _stops_at_five(points: dict[str, list[float]]) -> bool:
    """Whether one's ratings pile up at 5 and never pass it, while others' often do."""
    sets = [np.array(each) for each in points.values() if len(each) >= _FEWEST]
    short = any(each.max() == _SHORT_SCALE and np.mean(each == _SHORT_SCALE) > _PILED for each in sets)
    return short and any(np.mean(each > _SHORT_SCALE) > _BEYOND for each in sets)


def check_guessed(question: RubricQuestion, cells: Sequence[RatingCell], ends_given: bool) -> None:
    """For a question that was made from the file."""
    title = question.title
    if (
        question.kind == "preference"
        and _NAMES_THE_LOSER.search(title)
        and not _NAMES_THE_WINNER.search(title)
    ):
        raise InputError(messages.choices_name_the_loser(title))
    if question.kind == "scale" and not ends_given:
        models, raters = defaultdict[str, list[float]](list), defaultdict[str, list[float]](list)
        for each in cells:
            models[each.models[0]].append(float(each.text))
            raters[each.rater].append(float(each.text))
        if (by_model := _stops_at_five(models)) or _stops_at_five(raters):
            raise InputError(messages.two_scales(title, "model" if by_model else "rater"))
