"""How long each case was followed, and the horizon by which risks are judged."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.domain import follow_up_messages as messages
from workbench.domain.cases import as_floats
from workbench.domain.errors import InputError
from workbench.domain.labels import Labels, label_text
from workbench.domain.message import NO_MESSAGE
from workbench.domain.setup import Setup
from workbench.domain.task_traits import HORIZON, SURVIVAL

_DAYS = {"hour": 1 / 24, "day": 1.0, "week": 7.0, "month": 365.25 / 12, "year": 365.25}
_SHORT = {"hr": "hour", "wk": "week", "mo": "month", "mon": "month", "mth": "month", "yr": "year"}
_SHORT |= {unit[0]: unit for unit in _DAYS}
_FILLERS = {"time", "t", "of", "in", "total", "observed", "overall", "length", "obs", "hour", *_DAYS}
_TIME = {"time", "t", "duration"}
_PLAIN = re.compile(
    r"(\w+ to last )?(follow ?up|followed|fup?|futime|fu?time|tte|surv(ival|time)?|os|[dpr]fs|efs|at risk"
    r"|person|exposure|exposed"
    r"|censor(ing)?|observation|event|to (event|death|relapse|recurrence|progression|failure|default|churn)"
    r"( or censor(ing)?)?)|to last follow ?up"
)
_ON_BOOKS = re.compile(
    r"(\w+ )?(tenure|seasoning|lifetime)|mob|on (the )?(books?|file|risk|platform)|service|active|open|live"
    r"|(account|acct|loan|policy|contract|subscription|membership|ticket|claim) age|age (account|loan|policy)"
    r"|(as|with|at) (a )?(customer|member|client|company|bank|us)|subscribed|enrolled"
    r"|(on )?(study|trial|programme|program)|performing|survived|alive|monitored|tracked|retained"
    r"|since (orig\w*|open\w*|sign ?up|start|hire|issue|enrol\w*|discharge|booking|disburs\w*|join\w*|entry"
    r"|diagnosis|surgery|sale)"
)
_LAST_SEEN = re.compile(
    r"((death|event) or )?(last (contact|follow ?up|fup?|(known )?alive)|censor(ed|ing)?"
    r"|(follow ?up|fup?) end|end (follow ?up|fup?))"
)


def _unit(word: str) -> str | None:
    word = word.removesuffix("s")
    return word if word in _DAYS else _SHORT.get(word)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def unit_of(column: str) -> str | None:
    """Of time, where the column's name gives one."""
    return next(filter(None, (_unit(word) for word in _words(column) if len(word) > 1)), None)


def named_as_follow_up(name: str) -> bool:
    """Such as `follow_up_years` or `time_to_event`, but not `follow_up_visits` or `days_to_follow_up`."""
    words = _words(name)
    rest = " ".join(word for word in words if word not in _FILLERS and not _unit(word))
    timed = len(rest.split()) < len(words) or rest.startswith(("fo", "fu", "tte")) or rest.endswith("time")
    watched = not rest and len(words) > 1 and not {"observed", "obs"}.isdisjoint(words)
    return watched or (timed and bool(_PLAIN.fullmatch(rest)))


def named_as_tenure(name: str) -> bool:
    """Such as `months_on_book`. It may be an input known beforehand, or all the time that a case has had."""
    words = _words(name)
    rest = [word for word in words if word not in _FILLERS and not (len(word) > 1 and _unit(word))]
    timed = len(rest) < len(words) or bool({"tenure", "seasoning", "mob", "age"} & set(rest))
    return timed and any(_ON_BOOKS.fullmatch(" ".join(each)) for each in (rest, words))


def named_as_last_seen(name: str) -> bool:
    """A date such as `last_contact` or `date_of_last_follow_up`."""
    return bool(
        _LAST_SEEN.fullmatch(" ".join(w for w in _words(name) if w not in ("date", "dt", "of", "on")))
    )


def named_as_time(name: str) -> bool:
    """With no more said, as in `time` or `days`."""
    words = _words(name)
    return bool(words) and all(word in _TIME or (_unit(word) and word[-1] == "s") for word in words)


def with_follow_up(setup: Setup, name: str) -> Setup:
    """With that column as the follow-up, and so with the time to an event as the task."""
    setup = setup.with_column(name, role="follow_up", chosen=True, group=False, caution=NO_MESSAGE)
    if setup.traits.censored:
        return setup
    return setup.but(task=SURVIVAL.name, task_settings={}, main_measure=None)


@dataclass(frozen=True)
class Horizon:
    """In the unit of the follow-up column."""

    time: float
    words: str
    unit: str | None

    def saying(self, time: float) -> str:
        """Another time, in the column's unit."""
        return _saying(float(f"{time:.3g}") if time < 100 else round(time), self.unit)


def _saying(time: float, unit: str | None) -> str:
    return f"{label_text(time)} {unit}{'s' * (time != 1)}" if unit else f"time {label_text(time)}"


def read_horizon(setup: Setup) -> Horizon:
    """It may be typed with a unit, such as "5 years". Raises InputError."""
    if (column := setup.only("follow_up")) is None:
        raise InputError(messages.no_follow_up_column())
    if not (typed := setup.task_settings.get(HORIZON.name)):
        raise InputError(messages.no_horizon(column))
    found = re.fullmatch(r"(\d*\.?\d+|\d+,\d\d?)[ -]*([a-z]*)", typed.casefold())
    if not found or not (time := float(found[1].replace(",", "."))) or (found[2] and not _unit(found[2])):
        raise InputError(messages.not_a_horizon(typed))
    own = unit_of(column)
    unit = _unit(found[2]) or own
    factor = _DAYS[unit] / _DAYS[own] if unit and own else 1.0
    # A year is 365 days to those who cut follow-up at 1,825.
    converted = time * 365 if (unit, own) == ("year", "day") else round(time * factor, 9)
    return Horizon(converted, _saying(time, unit), own or unit)


def read_times(frame: pd.DataFrame, setup: Setup, outcomes: Labels) -> np.ndarray:
    """0 for a case with no outcome. Raises InputError, naming the first row at fault."""
    name, known, horizon = str(setup.only("follow_up")), outcomes.codes >= 0, read_horizon(setup)
    if name not in frame.columns:
        raise InputError(messages.follow_up_absent(name))
    if len(outcomes.names) > 2:
        rarest = int(np.bincount(outcomes.codes[known], minlength=len(outcomes.names)).argmin())
        row = int((outcomes.codes == rarest).argmax()) + 1
        raise InputError(messages.third_outcome(str(setup.outcome), outcomes.names, rarest, row))
    values = frame[name]
    times = as_floats(values) if values.dtype.kind not in "mM" else np.full(len(values), np.nan)
    if len(wrong := np.flatnonzero(known & ~(times >= 0))):
        value = values.iloc[wrong[0]]
        written = "" if pd.isna(value) else label_text(value)
        raise InputError(messages.not_a_time(name, int(wrong[0]) + 1, len(wrong), not written, written))
    times = np.where(known, times, 0.0)
    if known.any() and times.max() < horizon.time:
        longest = int(times.argmax())
        raise InputError(messages.past_all_follow_up(horizon.words, name, longest + 1, float(times[longest])))
    return times
