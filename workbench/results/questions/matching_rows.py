"""Whether equal rows are copies, or cases that were trained on, where chance might explain them."""

from collections.abc import Iterator

from workbench.domain.open_question import Choice, OpenQuestion
from workbench.domain.row_matches import CHANCE, COPIES, REAL, TRAINED_ON, Matched
from workbench.intake.messages import screening as messages
from workbench.results.evaluation import Evaluation


def _doubtful(evaluation: Evaluation) -> Iterator[tuple[str, Matched, int]]:
    for table, found in evaluation.all_matches.items():
        for key, each in ((COPIES, found.copies), (TRAINED_ON, found.trained_on)):
            if each.by_chance is not None:
                yield key, each, table.rows


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """One answer serves for the files of scenarios too."""
    asked = set()
    for key, found, total in _doubtful(evaluation):
        if key in asked:
            continue
        asked.add(key)
        copies, count = key == COPIES, found.count
        real, chance = ("Copies", "Different cases") if copies else ("The same cases", "Different cases")
        yield OpenQuestion(
            key,
            messages.are_they_copies() if copies else messages.were_they_trained_on(),
            (
                Choice(REAL, real, messages.figures_rest_on(total - count)),
                Choice(CHANCE, chance, messages.figures_rest_on(total)),
            ),
            evidence=messages.more_than_chance(count, total, found.by_chance or 0, copies),
        )
