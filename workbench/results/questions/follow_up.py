"""Whether a yes/no outcome is the end of a follow-up that was, for some, too short to show the event."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from workbench.domain.cases import Cases, as_floats
from workbench.domain.follow_up import (
    named_as_follow_up,
    named_as_last_seen,
    named_as_time,
    with_follow_up,
)
from workbench.domain.message import Message
from workbench.domain.open_question import Choice, OpenQuestion, flag
from workbench.domain.setup import Column, Setup
from workbench.domain.time_order import date_columns, moments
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
FINAL = Choice("no", "Every outcome is final", messages.all_count_as_no())


def _since_entry(cases: Cases, name: str) -> np.ndarray | None:
    """Days to that date from the latest other one that comes before it for nearly every case."""
    end, others = moments(cases.frame[name]), (each for each in date_columns(cases.setup) if each != name)
    days = ((end - moments(cases.frame[each])) / np.timedelta64(1, "D") for each in others)
    return min((each for each in days if np.mean(each >= 0) > 0.9), key=np.nanmedian, default=None)


def _cut_short(cases: Cases, column: Column) -> tuple[int, int] | None:
    """Of the cases with no event: how many were not followed for long, if that matters; and all."""
    name, dated = column.name, column.kind == "date"
    ends = bool(words(str(cases.setup.outcome)) & _EVENTS)
    if dated:  # A date of last contact is common in sales too.
        plainly = named_as_last_seen(name) and (ends or "contact" not in words(name))
    else:
        plainly = column.role == "follow_up" or named_as_follow_up(name)
    if not (plainly or (ends and not dated and named_as_time(name))):
        return None
    time = _since_entry(cases, name) if dated else as_floats(cases.frame[name])
    if time is None:
        return None
    codes = cases.classes.codes
    event = codes == cases.classes.find(cases.setup.positive or "")
    events, others = (time[side & (codes >= 0) & (time >= 0)] for side in (event, ~event))
    if not (len(events) and len(others)):
        return None
    # For each case, the share of the events that came after its follow-up had ended.
    unseen, no_sooner = (
        1 - np.searchsorted(np.sort(events), others, side=side) / len(events) for side in ("right", "left")
    )
    early = int(np.count_nonzero(unseen))
    # An event ends follow-up, so a time that is no shorter for events is something else.
    shorter = (unseen + no_sooner).mean() / 2 < 0.45
    if early < _FEWEST_EARLY or unseen.mean() < _MATERIAL / 2 or not (plainly or shorter):
        return None
    return early, len(others)


def free_columns(setup: Setup, *kinds: str) -> Iterator[Column]:
    """A column that the user kept as an input is answered for already."""
    if setup.outcome is None or not setup.traits.positive_class or setup.traits.censored:
        return
    for column in setup.columns:
        free = column.role in ("withheld", "ignored", "follow_up") or (
            column.role == "input" and not column.chosen
        )
        if free and column.kind in kinds:
            yield column


def question(column: Column, evidence: Message) -> OpenQuestion:
    name = column.name
    given = f"{flag('follow-up', name)} --horizon T"
    yes = Choice("yes", "Allow for it", messages.needs_horizon(), given, partial(with_follow_up, name=name))
    asked, choices = messages.is_follow_up(name), [yes, FINAL]
    if column.kind == "date":
        asked, choices = messages.ends_follow_up(name), [FINAL]
    return OpenQuestion(f"follow-up:{name}", asked, tuple(choices), evidence=evidence)


def in_cases(cases: Cases) -> Iterator[OpenQuestion]:
    for column in free_columns(cases.setup, "number", "date"):
        if found := _cut_short(cases, column):
            yield question(column, messages.ended_early(*found))
            return
