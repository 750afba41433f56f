"""Whether people who are in the training file under another visit count as fresh cases."""

from collections.abc import Iterator

from workbench.domain.open_question import Choice, OpenQuestion
from workbench.domain.row_matches import CHANCE, NEW_UNITS, REAL
from workbench.intake.messages.screening import figures_rest_on
from workbench.results.evaluation import Evaluation
from workbench.results.questions import row_messages as messages
from workbench.results.questions.what_if import changes, conclusions

_FEW = 0.01


def _matters(evaluation: Evaluation, fresh: int) -> bool:
    if fresh:
        return bool(changes(evaluation, evaluation.setup.assuming(NEW_UNITS, REAL)))
    # A forecast is of the very series that it was trained on.
    return bool(conclusions(evaluation)) and not evaluation.repeated


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """One answer serves for the files of scenarios too."""
    setup = evaluation.setup
    for table, found in evaluation.all_matches.items():
        if not found.same_units.count:
            continue
        total, fresh = (
            table.rows - len(found.settled(setup.assumptions | {NEW_UNITS: answer}).left_out)
            for answer in (CHANCE, REAL)
        )
        if NEW_UNITS in setup.assumptions or (total - fresh > _FEW * total and _matters(evaluation, fresh)):
            effect = figures_rest_on(fresh) if fresh else messages.none_would_be_left()
            yield OpenQuestion(
                NEW_UNITS,
                messages.is_it_for_new_units(found.unit),
                (
                    Choice(REAL, "New ones", effect),
                    Choice(CHANCE, "The same ones", messages.holds_for_seen_units(total)),
                ),
                evidence=messages.units_in_training(total - fresh, total),
            )
            return
