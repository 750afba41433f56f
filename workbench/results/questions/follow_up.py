"""Whether a yes/no outcome is the end of a follow-up that was, for some, too short to show the event."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from workbench.domain.cases import Cases, as_floats
from workbench.domain.follow_up import named_as_follow_up, named_as_time, with_follow_up
from workbench.domain.open_question import Choice, OpenQuestion, flag
from workbench.domain.setup import Column
from workbench.intake.column_guesses import words
from workbench.results.questions import follow_up_messages as messages

_EVENTS = {
    "status",
    "event",
    "dead",
    "death",
    "died",
    "deceased",
    "relapse",
    "recurrence",
    "censored",
    "cens",
}
_FEWEST_EARLY, _MATERIAL = 5, 0.05


def _cut_short(cases: Cases, column: Column) -> tuple[int, int] | None:
    """Of the cases with no event: how many were not followed for long, if that matters; and all."""
    plainly = column.role == "follow_up" or named_as_follow_up(column.name)
    if not (plainly or (named_as_time(column.name) and words(str(cases.setup.outcome)) & _EVENTS)):
        return None
    time, codes = as_floats(cases.frame[column.name]), cases.classes.codes
    event = codes == cases.classes.find(cases.setup.positive or "")
    events, others = (time[side & (codes >= 0) & (time >= 0)] for side in (event, ~event))
    if not (len(events) and len(others)):
        return None
    # For each case, the share of the events that came after its follow-up had ended.
    unseen = 1 - np.searchsorted(np.sort(events), others, side="right") / len(events)
    early = int(np.count_nonzero(unseen))
    # An event ends follow-up, so a time that is no shorter for events is something else.
    if early < _FEWEST_EARLY or unseen.mean() < _MATERIAL / 2 or not (plainly or unseen.mean() < 0.45):
        return None
    return early, len(others)


def in_cases(cases: Cases) -> Iterator[OpenQuestion]:
    """A column that the user kept as an input is answered for already."""
    setup = cases.setup
    if setup.outcome is None or not setup.traits.positive_class or setup.traits.censored:
        return
    for column in setup.columns:
        free = column.role in ("withheld", "ignored", "follow_up") or (
            column.role == "input" and not column.chosen
        )
        if free and column.kind == "number" and (found := _cut_short(cases, column)):
            name = column.name
            given = f"{flag('follow-up', name)} --horizon T"
            yes = Choice(
                "yes", "Allow for it", messages.needs_horizon(), given, partial(with_follow_up, name=name)
            )
            no = Choice("no", "Every outcome is final", messages.all_count_as_no())
            evidence = messages.ended_early(*found)
            yield OpenQuestion(f"follow-up:{name}", messages.is_follow_up(name), (yes, no), evidence=evidence)
            return
