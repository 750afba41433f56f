"""Whether a yes/no outcome is the end of a follow-up that was, for some, too short to show the event."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import bdtr

from workbench.domain.cases import Cases, as_floats, encode
from workbench.domain.follow_up import (
    named_as_follow_up,
    named_as_last_seen,
    named_as_tenure,
    named_as_time,
    with_follow_up,
)
from workbench.domain.message import Message
from workbench.domain.open_question import Choice, OpenQuestion, flag
from workbench.domain.setup import Column, Setup
from workbench.domain.time_order import OF_BIRTH, date_columns, moments
from workbench.intake.column_guesses import words
from workbench.results.evaluation import Evaluation
from workbench.results.questions import follow_up_messages as messages
from workbench.results.questions import parts
from workbench.results.questions.what_if import rests_on_rows
from workbench.tasks.scored import Scored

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
_ENDS = (0.05, 0.1, 0.2, 0.4)
"""The shares of the cases, from the newest or the oldest, in which events are counted."""
_BY_TENURE, _BY_DATE = 0.002, 0.0001
_MOST_LOOKED_AT = 50_000
_VINTAGES = {"vintage", "cohort", "origination", "originated", "opened", "issue", "signup", "intake"}
_CENTURIES = ("19", "20")
_WAITING = re.compile(
    r"(?i)(still )?(open|pending|ongoing|current|in[ _-]?(progress|review)|under[ _]\w+|awaiting.*|immature"
    r"|un(resolved|verified|reviewed|matured)|too[ _]early|not[ _]yet.*)"
)
_FINAL = Choice("no", "Every outcome is final", messages.all_count_as_no())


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
    unseen = 1 - np.searchsorted(np.sort(events), others, side="right") / len(events)
    early = int(np.count_nonzero(unseen))
    # An event ends follow-up, so a time that is no shorter for events is something else.
    if early < _FEWEST_EARLY or unseen.mean() < _MATERIAL / 2 or not (plainly or unseen.mean() < 0.45):
        return None
    return early, len(others)


def _free(setup: Setup, *kinds: str) -> Iterator[Column]:
    """A column that the user kept as an input is answered for already."""
    if setup.outcome is None or not setup.traits.positive_class or setup.traits.censored:
        return
    for column in setup.columns:
        free = column.role in ("withheld", "ignored", "follow_up") or (
            column.role == "input" and not column.chosen
        )
        if free and column.kind in kinds:
            yield column


def _is_follow_up(column: Column, evidence: Message) -> OpenQuestion:
    name = column.name
    given = f"{flag('follow-up', name)} --horizon T"
    yes = Choice("yes", "Allow for it", messages.needs_horizon(), given, partial(with_follow_up, name=name))
    asked, choices = messages.is_follow_up(name), [yes, _FINAL]
    if column.kind == "date":
        asked, choices = messages.ends_follow_up(name), [_FINAL]
    return OpenQuestion(f"follow-up:{name}", asked, tuple(choices), evidence=evidence)


def in_cases(cases: Cases) -> Iterator[OpenQuestion]:
    for column in _free(cases.setup, "number", "date"):
        if found := _cut_short(cases, column):
            yield _is_follow_up(column, messages.ended_early(*found))
            return


def _shortfall(scored: Scored, time: np.ndarray, event: np.ndarray, level: float) -> tuple[int, ...] | None:
    """Where those with the lowest times have under half the events that the model's answers go with.

    Gives how many they are, and their events: seen, and expected.
    """
    rows = np.flatnonzero(scored.usable & np.isfinite(time))
    if (units := scored.design.units) is not None:
        rows = rows[np.unique(units[rows], return_index=True)[1]]
    rows = rows[:: len(rows) // _MOST_LOOKED_AT + 1]
    said = scored.answer if scored.score is None else scored.score
    if said is None or not event[rows].any():
        return None
    time, event, said, found = time[rows], event[rows], said[rows], None
    bands = np.searchsorted(np.quantile(said, [0.2, 0.4, 0.6, 0.75, 0.85, 0.92, 0.97]), said)

    def rates(among: np.ndarray) -> np.ndarray:
        return np.bincount(bands, event & among) / np.bincount(bands, among).clip(1)

    pooled = rates(np.ones(len(rows), dtype=bool))
    for end in np.unique(np.quantile(time, _ENDS, method="lower")):
        if (few := time <= end).mean() > 0.6:
            break
        count, seen, expected = int(few.sum()), int(event[few].sum()), rates(~few)[bands[few]].sum()
        material = seen < expected / 2 and expected - seen > _MATERIAL / 2 * event.sum()
        if material and bdtr(seen, count, pooled[bands[few]].mean()) < level:
            found = count, seen, round(expected)
    return found


def _ages(cases: Cases) -> Iterator[tuple[Column, np.ndarray]]:
    """The columns that may say how long each case has had. A status gives 0 for the open ones."""
    for column in _free(cases.setup, "number", "date", "category"):
        values = cases.frame[column.name]
        if column.kind == "number" and named_as_tenure(column.name):
            yield column, as_floats(values)
        elif column.kind == "date" and not OF_BIRTH.search(column.name):
            yield column, (np.datetime64("2000") - moments(values)) / np.timedelta64(1, "D")
        elif (
            words(column.name) & _VINTAGES
            and (labels := encode(values)).names
            and labels.names[0][:2] in _CENTURIES
        ):
            # Such as 2024 or 2024-Q3, whose reading order is that of time.
            yield column, np.where(values.isna(), np.nan, -labels.codes)
        elif column.kind == "category" and words(column.name) & {"status", "state", "stage"}:
            waiting = values.isin([each for each in values.unique() if _WAITING.fullmatch(str(each))])
            # Where all the others had the event, the column only restates the outcome.
            if (
                waiting.any()
                and len(np.unique(cases.classes.codes[~waiting & (cases.classes.codes >= 0)])) > 1
            ):
                yield column, (~waiting).to_numpy(float)


def in_answers(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Tenure is often an honest input, so it is suspect only where no model accounts for its effect."""
    cases, setup = evaluation.cases, evaluation.setup
    if not any(_free(setup, "number", "date", "category")) or len(cases.classes.names) != 2:
        return
    models = list(filter(None, (evaluation.supplied.scored(who.name) for who in evaluation.models)))
    rarer = int(cases.classes.counts.argmin())
    event, outcome = cases.classes.codes == rarer, setup.naming.outcome(cases.classes.names[rarer])
    if not models or len(models[0].known) != len(cases):
        return
    ages = list(_ages(cases))
    ages += [
        (setup.column(name), (~part).astype(float))
        for name, part in parts.eventless(evaluation, models[0], event)
        if _shortfall(models[0], (~part).astype(float), event, _BY_DATE) and rests_on_rows(evaluation, part)
    ]
    for column, age in ages if ages and not any(in_cases(cases)) else ():
        # An event that ends the tenure leaves few events among the longest.
        for newest in (True, False) if named_as_tenure(column.name) else (True,):
            time, level = age if newest else -age, _BY_DATE if column.kind == "date" else _BY_TENURE
            found = _shortfall(models[0], time, event, level)
            if found and all(_shortfall(each, time, event, level) for each in models[1:]):
                evidence = messages.fewer_events(found[0], outcome, found[1], found[2], newest)
                asked, choices = messages.are_newest_final(column.name), (replace(_FINAL, value="yes"),)
                unripe = OpenQuestion(f"final:{column.name}", asked, choices, evidence=evidence)
                yield unripe if newest else _is_follow_up(column, evidence)
                return
