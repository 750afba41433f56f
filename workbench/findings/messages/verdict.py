"""The verdict: its headline, the remarks on each criterion, and how the criteria came to be."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Literal

from workbench.domain.criterion import Subject, Verdict
from workbench.domain.message import Message, caution, good, note, problem
from workbench.domain.wording import counted, day, listed, lowered, quoted
from workbench.results.criteria.verdicts import Standing

_A_FEW = 10
_SUBJECTS: dict[Subject, str] = {
    "outcome": "the column of true outcomes",
    "main": "the main measure",
    "positive": "the outcome that is looked for",
    "favourable": "the favourable decision",
    "exposure": "the exposure or the share lost",
    "current": "the current model",
    "rivals": "the simple methods",
    "groups": "its groups",
    "scenario": "its scenario",
}


def _they(models: Sequence[str], verb: str) -> str:
    return f"{listed(models)} each {verb}" if len(models) > 1 else f"{listed(models)} {verb}s"


def _every(criteria: int) -> str:
    return {1: "the one criterion", 2: "both criteria"}.get(criteria, f"all {criteria} criteria")


@caution
def questions_open(count: int) -> str:
    return f"{counted(count, 'question')} {'needs' if count == 1 else 'need'} your answer."


@caution
def figures_withheld(everything: bool) -> str:
    return "No figure can be given until then." if everything else "Some figures are withheld until then."


@problem
def none_passes() -> str:
    return "No model meets every criterion."


@caution
def none_shown_to_pass() -> str:
    return "No model is shown to meet every criterion."


def _some(count: int, criteria: int) -> str:
    return _every(criteria) if count == criteria else f"{count} of {criteria} criteria"


def _any(criteria: int) -> str:
    return {1: _every(1), 2: "either criterion"}.get(criteria, f"any of the {criteria} criteria")


@problem
def fails(models: Sequence[str], failed: int, criteria: int, untested: int = 0) -> str:
    rest = f", and cannot be tested on {untested} more" * bool(untested)
    return f"{_they(models, 'fail')} {_some(failed, criteria)}{rest}."


@caution
def untested(models: Sequence[str], count: int, criteria: int) -> str:
    which = _any(count) if count == criteria else _some(count, criteria)
    return f"{listed(models)} cannot be tested on {which}."


@good
def meets_all(models: Sequence[str], criteria: int) -> str:
    return f"{_they(models, 'meet')} {_every(criteria)}."


@caution
def undecided(models: Sequence[str], met: int, too_few: int, waiting: int) -> str:
    criteria = met + too_few + waiting
    few = f"there are too few cases to decide {_any(too_few) if too_few == criteria else too_few}"
    asked = f"your answer is needed on {_some(waiting, criteria) if waiting == criteria else waiting}"
    rest = " and ".join([few] * bool(too_few) + [asked] * bool(waiting))
    if met:
        return f"{_they(models, 'meet')} {met} of {criteria} criteria; {rest}."
    return f"For {listed(models)}, {rest}."


Rank = Literal["only", "weakest", "failing", "unsettled"]
_LEADS = {"weakest": "Weakest", "failing": "Fails", "unsettled": "Unsettled"}


@note
def with_figure(place: Message, figure: str) -> str:
    return f"{place.removesuffix('.')}, at {figure}."


@note
def decisive_figure(standing: Rank, versus: str, column: str, group: str, cases: str | None) -> str:
    """It has what the criterion leaves open. `cases` is a scenario's title."""
    parts = [f"lead over {versus}"] * bool(versus)
    if group:
        parts.append(f"for {quoted(group)}" + f" ({column})" * bool(column))
    elif column:
        parts.append(f"by {column}")
    if cases:
        parts.append(cases)
    text = ", ".join(parts)
    return f"{_LEADS[standing]}: {text}." if standing in _LEADS else f"{text[:1].upper()}{text[1:]}."


@note
def without_stress(verdict: Verdict, group: str, figure: str) -> str:
    how = "fails" if verdict == "not met" else "is unsettled"
    whom = f" for {quoted(group)}" * bool(group)
    return f"It {how}{whom} even without stress{f', at {figure}' * bool(figure)}."


@note
def read_once() -> str:
    return "Read once, so it has no range."


@note
def may_be_luck(among: int) -> str:
    return f"Among {among} such figures, one can lie this far out by chance."


@note
def too_near_the_limit() -> str:
    return "For so wide a range, it lies too near the limit for any practical number of cases to settle."


@note
def full_run_would_settle(leaning: Verdict) -> str:
    return f"The full run is likely to settle it; it leans towards {leaning}."


def _rounded_up(count: int) -> int:
    step = 10 ** max(len(str(count)) - 2, 0)
    return -(-count // step) * step


@note
def more_units_would_settle(more: int | None, column: str, present: int, leaning: Verdict) -> str:
    needed = "These are too few to say how many"
    if more is not None:
        needed = f"About {_rounded_up(more):,} more would settle it"
    return (
        f"It needs more different values of {quoted(column)}, rather than more cases from these {present:,}. "
        f"{needed}; it leans towards {leaning}."
    )


@note
def longer_period_would_settle(leaning: Verdict) -> str:
    return (
        "Errors go together in time, so it needs a longer period rather than more cases from this one. "
        f"It leans towards {leaning}."
    )


@note
def more_cases_would_settle(more: int, rated: bool, leaning: Verdict) -> str:
    cases = "rated cases" if rated else "cases"
    needed = f"A few more {cases} may" if more < _A_FEW else f"About {_rounded_up(more):,} more {cases} would"
    return f"{needed} settle it; it leans towards {leaning}."


@caution
def nothing_to_check() -> str:
    return "warning: There is no model, so no criterion was checked."


@problem
def unmet(model: str, standing: Standing, criterion: str, figure: str, remark: Message) -> str:
    return f"{standing}: {model}: " + ". ".join(filter(None, (criterion, figure, remark)))


@caution
def late_criteria(late: int, criteria: int) -> str:
    return (
        f"{late} of {counted(criteria, 'criterion', 'criteria')} {'was' if late == 1 else 'were'} set or "
        "changed after results were seen, and may have been fitted to them."
    )


@caution
def criterion_withdrawn(criterion: str, verdicts: Mapping[str, Standing]) -> str:
    results = listed((f"{quoted(verdict)} for {model}" for model, verdict in verdicts.items()), most=12)
    text = f"A criterion set in advance was withdrawn after results were seen: {lowered(criterion)}."
    return f"{text} It would give {results}." if results else text


@caution
def tuned_cut_off(models: Sequence[str]) -> str:
    return (
        f"The cut-off of {listed(models)} was chosen after results were seen, so it counts as tuned on "
        "these same cases, which can flatter its decisions. Confirm it on fresh cases."
    )


def _set(when: datetime | None) -> str:
    return f"Set on {day(when)}" if when else "Set"


def _before(rated: bool) -> str:
    return f"before any {'ratings' if rated else 'results'}"


@note
def example_criterion() -> str:
    return "An example that comes with this sample."


@note
def set_in_advance(when: datetime | None, rated: bool) -> str:
    return f"{_set(when)}, {_before(rated)}."


@caution
def set_late(when: datetime | None) -> str:
    return f"{_set(when)}{',' * bool(when)} after results were seen."


@note
def set_on(when: datetime | None) -> str:
    return f"{_set(when)}."


@caution
def changed_late(subjects: Sequence[Subject]) -> str:
    what = listed((_SUBJECTS[each] for each in subjects), most=8)
    return f"Changed after results were seen, by a change to {what}."


@caution
def withdrawn_on(when: datetime) -> str:
    return f"Withdrawn after them, on {day(when)}."
