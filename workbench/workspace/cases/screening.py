"""Checks of the test itself: columns that give away the outcome, and rows that are repeated."""

from collections.abc import Iterator

from workbench.domain.cases import Cases
from workbench.domain.errors import InputError
from workbench.domain.message import NO_MESSAGE, Message
from workbench.domain.setup import Column, Setup
from workbench.intake import column_guesses, duplicate_rows, leakage
from workbench.intake.messages import screening as messages
from workbench.tasks import task_for
from workbench.workspace.study import Study

_SLIGHT = 0.005
_COPIES_DESPITE_IDS = 0.05


def screened(study: Study, setup: Setup) -> Setup:
    """Suspect columns are withheld until the user restores them."""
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

    setup = setup.but(columns=tuple(map(judged, setup.columns)))
    found = list(_repeats(study, study.cases(setup)))
    return setup.but(
        cautions=tuple(each for each in found if each.fields["serious"]),
        remarks=tuple(each.with_severity("note") for each in found if not each.fields["serious"]),
    )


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


def _repeats(study: Study, cases: Cases) -> Iterator[Message]:
    setup, total = cases.setup, len(cases)
    # Where ids vouch for the rows, only wholesale copying casts doubt on them.
    named = setup.only("id") or setup.only("unit")
    if (copied := duplicate_rows.copied_rows(cases)) > (_COPIES_DESPITE_IDS * total if named else 0):
        yield messages.repeated_rows(copied, total, named, serious=copied >= _SLIGHT * total)
    if setup.training and (
        seen := int(duplicate_rows.overlap(cases, study.frame(setup.training)).in_cases.sum())
    ):
        yield messages.cases_in_training(seen, total, serious=seen >= _SLIGHT * total)
