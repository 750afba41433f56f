"""Whether the horizon and the follow-up are in one unit, and every follow-up is a real and whole one."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbench.domain.assumptions import MISSING, NO, YES, key
from workbench.domain.cases import as_floats
from workbench.domain.follow_up import read_horizon, unit_of
from workbench.domain.labels import label_key, label_text
from workbench.domain.open_question import Choice, OpenQuestion
from workbench.domain.task_traits import HORIZON
from workbench.intake.sentinels import codes_among
from workbench.results.evaluation import Evaluation
from workbench.results.questions import follow_up_messages as messages
from workbench.results.questions.what_if import favoured

_LONGER = (7, 12, 30, 52, 365)
"""How many of one unit of time make another."""
_FAR, _NEAR = 3, 2
_FEWEST_PEOPLE = 20


def _risk(time: np.ndarray, event: np.ndarray, by: float) -> float:
    """One less the Kaplan-Meier estimate."""
    times, counts = np.unique(time[event & (time <= by)], return_counts=True)
    return float(1 - np.prod(1 - counts / (len(time) - np.searchsorted(np.sort(time), times))))


def _in_spells(units: np.ndarray, time: np.ndarray, event: np.ndarray) -> bool:
    """Whether those with several rows have the event in only one: their last, or their longest."""
    own = pd.DataFrame({"time": time, "event": event, "when": time * event}).groupby(units)
    ended = (own.size() > 1) & own.event.any()
    final = (own.event.sum() == 1) & (own.event.last() | (own.when.max() == own.time.max()))
    return bool(ended.sum() >= _FEWEST_PEOPLE and final[ended].mean() > 0.95)


def questions(evaluation: Evaluation) -> Iterator[OpenQuestion]:
    setup, cases = evaluation.setup, evaluation.cases
    if not (setup.traits.censored and (name := setup.only("follow_up"))):
        return
    known = cases.classes.codes >= 0
    time = as_floats(cases.frame[name])[known]
    event = cases.classes.codes[known] == cases.classes.find(setup.positive or "")
    for code in codes_among(time):
        if time[time < code].max(initial=0) < code / 2:  # Follow-up often does end at a round time.
            real = Choice(NO, "No, a real time", messages.times_stand())
            written = label_text(code)
            yield OpenQuestion(
                key(MISSING, name, label_key(written)), messages.is_no_time(written, name), (real,)
            )
    if cases.units is not None and _in_spells(cases.units[known], time, event):
        whole = Choice(NO, "No, separate cases", messages.times_stand())
        yield OpenQuestion(key("spells", name), messages.are_rows_spells(), (whole,))
    horizon = read_horizon(setup)
    spelt_out = unit_of(name) and setup.task_settings[HORIZON.name][-1].isalpha()
    found = () if spelt_out else (evaluation.supplied.scored(who.name) for who in evaluation.models)
    stated = [
        each.chance[each.usable].mean()
        for each in found
        if each and each.chance is not None and each.usable.any()
    ]
    if not stated or (risk := _risk(time, event, horizon.time)) * _FAR > min(stated):
        return
    later = (_risk(time, event, by) for times in _LONGER if (by := horizon.time * times) <= time.max())
    if any(1 / _NEAR < each / min(stated) < _NEAR for each in later) and favoured(evaluation):
        yield OpenQuestion(
            key("horizon", name),
            messages.is_horizon_in_its_unit(horizon.words, name),
            (Choice(YES, "Yes, the same unit", messages.times_stand()),),
            evidence=messages.few_events_by_then(risk, float(min(stated)), float(time.max())),
        )
