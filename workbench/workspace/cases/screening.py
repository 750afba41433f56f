"""Checks of the test itself: columns that give away the outcome, and classes that it lacks."""

from collections.abc import Iterator

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.setup import Column, Setup
from workbench.intake import column_guesses, leakage
from workbench.intake.messages import screening as messages
from workbench.tasks import task_for
from workbench.workspace.cases.other_classes import with_other_classes
from workbench.workspace.study import Study


def screened(study: Study, setup: Setup) -> Setup:
    """Suspect columns are withheld until the user restores them."""
    setup = with_other_classes(study, setup)
    cases = study.cases(setup)
    suspects = dict(_restating(cases))
    try:
        task = task_for(cases)
    except InputError:
        pass  # Nothing can give away an outcome that is not yet set.
    else:
        suspects |= {} if task.language else dict(_giving_away(cases, task.numeric))

    def judged(column: Column) -> Column:
        caution, withhold = suspects.get(column.name, (NO_MESSAGE, False))
        if column.chosen or column.role not in ("input", "withheld"):
            return column.but(caution=caution)
        return column.but(caution=caution, role="withheld" if withhold else "input")

    return setup.but(columns=tuple(map(judged, setup.columns)))


def _candidates(setup: Setup) -> list[str]:
    return [
        c.name for c in setup.columns if c.role in ("input", "withheld") and c.kind not in ("text", "image")
    ]


def _giving_away(cases: Cases, numeric: bool) -> Iterator[tuple[str, tuple[Message, bool]]]:
    for name, reached in leakage.find_leakage(cases, _candidates(cases.setup), numbers=numeric).items():
        yield name, (messages.leaks_outcome(name, reached, numeric), True)


def _restating(cases: Cases) -> Iterator[tuple[str, tuple[Message, bool]]]:
    setup = cases.setup
    scores = [spec.settings.get("scores") for spec in setup.models if spec.saved]
    for score in (str(name) for name in scores if name in cases.frame.columns):
        for name in _candidates(setup):
            if leakage.restates(cases.frame[name], cases.frame[score]):
                related = bool(column_guesses.words(name) & column_guesses.words(score))
                yield name, (messages.restates_score(name, score), related)
