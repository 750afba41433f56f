"""Whether some cases have far fewer events than the answers go with, as where they have had less time."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
from scipy.special import bdtr

from workbench.domain.cases import Cases, as_floats, encode
from workbench.domain.follow_up import (
    named_as_tenure,
)
from workbench.domain.open_question import OpenQuestion
from workbench.domain.setup import Column
from workbench.domain.time_order import OF_BIRTH, moments
from workbench.intake.column_guesses import words
from workbench.results.evaluation import Evaluation
from workbench.results.questions import follow_up, parts
from workbench.results.questions import follow_up_messages as messages
from workbench.results.questions.what_if import overturned, rests_on_rows, scored_models
from workbench.tasks.scored import Scored

_MATERIAL, _TAILED = 0.05, 3.5
_ENDS = (0.05, 0.1, 0.2, 0.4)
"""The shares of the cases, from the newest or the oldest, in which events are counted."""
_BY_TENURE, _BY_DATE = 0.002, 0.0001
_MOST_LOOKED_AT, _GLANCED_AT, _FEWEST_TIMES = 50_000, 5_000, 12
_VINTAGES = {"vintage", "cohort", "origination", "originated", "opened", "issue", "signup", "intake"}
_CENTURIES = ("19", "20")
_WAITING = re.compile(
    r"(?i)(still )?(open|pending|ongoing|current|in[ _-]?(progress|review)|under[ _]\w+|awaiting.*|immature"
    r"|un(resolved|verified|reviewed|matured)|too[ _]early|not[ _]yet.*)"
)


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


def open_cases(cases: Cases, columns: Iterable[Column]) -> Iterator[tuple[Column, np.ndarray]]:
    """Each status, with the cases that it calls open."""
    for column in columns:
        if column.kind == "category" and words(column.name) & {"status", "state", "stage"}:
            values = cases.frame[column.name]
            if waiting := [each for each in values.unique() if _WAITING.fullmatch(str(each))]:
                yield column, values.isin(waiting).to_numpy(bool)


def _ages(cases: Cases) -> Iterator[tuple[Column, np.ndarray]]:
    """The columns that may say how long each case has had. A status gives 0 for the open ones."""
    for column in follow_up.free_columns(cases.setup, "number", "date", "category"):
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
    for column, waiting in open_cases(cases, follow_up.free_columns(cases.setup, "category")):
        # Where all the others had the event, the column only restates the outcome.
        if len(np.unique(cases.classes.codes[~waiting & (cases.classes.codes >= 0)])) > 1:
            yield column, (~waiting).astype(float)


def _lengths(cases: Cases, event: np.ndarray) -> Iterator[tuple[Column, np.ndarray]]:
    """Under any name: numbers that run from next to nothing, of which the highest have few events.

    A study's end cuts follow-up off, while a protective amount, such as savings, has a long tail.
    """
    rows = slice(None, None, len(cases) // _GLANCED_AT + 1)
    for column in follow_up.free_columns(cases.setup, "number"):
        some = as_floats(cases.frame[column.name].iloc[rows])
        if named_as_tenure(column.name) or not (some >= 0).all() or (some == 0).mean() > 2 * _MATERIAL:
            continue
        low, middle, high = np.quantile(some, [0.02, 0.5, 0.9])
        fewer = event[rows][some >= high].mean() < 0.6 * event[rows].mean()
        if not (fewer and low < middle / 5 and len(np.unique(some)) >= _FEWEST_TIMES):
            continue
        usual, longest = np.quantile(some[~event[rows]], [0.5, 0.99])
        if longest < _TAILED * usual:
            yield column, as_floats(cases.frame[column.name])


def _rests_on_early_ends(evaluation: Evaluation, time: np.ndarray, event: np.ndarray) -> bool:
    """Whether a verdict is overturned without the cases that ended while events were still common."""
    kept = event | (time >= np.nanquantile(time[event], 0.75))
    models = scored_models(evaluation).items()
    return any(overturned(evaluation, name, scored.only(kept)) for name, scored in models)


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    """Tenure is often an honest input, so it is suspect only where no model accounts for its effect."""
    cases, setup = evaluation.cases, evaluation.setup
    if not any(follow_up.free_columns(setup, "number", "date", "category")) or len(cases.classes.names) != 2:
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
    # An event that ends the tenure leaves few events among the longest.
    doubts = [
        (column, age if newest else -age, newest, True)
        for column, age in ages
        for newest in ((True, False) if named_as_tenure(column.name) else (True,))
    ]
    doubts += [(column, -time, False, False) for column, time in _lengths(cases, event)]
    for column, time, newest, named in doubts if doubts and not any(follow_up.in_cases(cases)) else ():
        level = _BY_TENURE if named and column.kind != "date" else _BY_DATE
        found = _shortfall(models[0], time, event, level)
        if not (found and all(_shortfall(each, time, event, level) for each in models[1:])):
            continue
        if named or _rests_on_early_ends(evaluation, -time, event):
            evidence = messages.fewer_events(found[0], outcome, found[1], found[2], newest)
            asked, choices = messages.are_newest_final(column.name), (replace(follow_up.FINAL, value="yes"),)
            unripe = OpenQuestion(f"final:{column.name}", asked, choices, evidence=evidence)
            yield unripe if newest else follow_up.question(column, evidence)
            return
