"""What differs between two runs, and whether a hosted model is still the same one."""

from collections.abc import Sequence
from datetime import date, datetime

from workbench.domain.labels import label_text
from workbench.domain.message import caution, good, note, problem
from workbench.domain.number_format import shown_p
from workbench.domain.wording import counted, day, listed, quoted
from workbench.findings.messages.phrases import gap, value
from workbench.results.history import Change


@note
def another_question() -> str:
    return "That run had another outcome or kind of task, so it cannot be compared."


@note
def same_cases() -> str:
    return "Both runs used the same cases, so they are compared case by case."


@note
def one_was_a_sample() -> str:
    return "One run was a quick check on a sample of the other’s cases, so small changes may be missed."


@note
def other_cases(then: int, now: int) -> str:
    return (
        f"The cases differ ({then:,} then, {now:,} now), "
        "so a change may come from the cases or from the model."
    )


@note
def model_replaced(model: str, former: str) -> str:
    return f"{model} is compared with {former}, which it replaced."


@note
def file_changed(model: str) -> str:
    return f"The file of {model} has changed."


@note
def settings_changed(model: str) -> str:
    return f"The settings of {model} have changed."


def _cut_off(threshold: float | None, reverse: bool) -> str:
    cut = "no cut-off of yours" if threshold is None else f"a cut-off of {label_text(threshold)}"
    return cut + " on a reversed score" * reverse


@note
def cut_off_changed(
    model: str, then: float | None, reversed_then: bool, now: float | None, reversed_now: bool
) -> str:
    return f"{model} had {_cut_off(then, reversed_then)} then, and has {_cut_off(now, reversed_now)} now."


@note
def new_models(models: Sequence[str]) -> str:
    return f"There is nothing to compare {listed(models)} with."


@note
def read_as_today(cut_offs: bool) -> str:
    return f"Both are read with today’s {'cut-offs and ' * cut_offs}groups."


@note
def no_shared_figure(model: str) -> str:
    return f"{model} has no figure that both runs can give."


@note
def not_asked_again(model: str) -> str:
    return f"{model} shows no change, but replies were kept from an earlier run. Ask again to test it."


@good
def unchanged(model: str, since: datetime, figures: int) -> str:
    return (
        f"{model} shows no change beyond chance since the run of {day(since)}, "
        f"in {counted(figures, 'figure')}."
    )


def _went(change: Change) -> str:
    unit, where = change.metric.unit, change.where
    place = (
        f"where {where}" if change.column else f"under {quoted(where)}" if change.scenario else "on all cases"
    )
    return (
        f"{change.metric.words.inline} {place} went from {value(change.before, unit)} to "
        f"{value(change.after, unit)}, a change of {gap(change.difference, unit)}"
    )


@caution
def changed(
    model: str, since: datetime, examples: Sequence[Change], worse: int, moved: int, figures: int
) -> str:
    if worse == moved:
        how = "does worse"
    else:
        how = (
            "does better in some ways and worse in others" if worse else "has changed, and not for the worse,"
        )
    return (
        f"{model} {how} since the run of {day(since)}: {'; and '.join(map(_went, examples))}. "
        f"{moved} of {counted(figures, 'figure')} moved beyond chance."
    )


@note
def answers_differ(count: int, answers: int, numeric: bool) -> str:
    much = " by more than a tenth of the outcome’s spread" * numeric
    return f"{count:,} of its {counted(answers, 'answer')} differ{much}."


@note
def find_the_change() -> str:
    return "Find out what changed in the model or the cases before you keep it in use."


@note
def not_watched(model: str, asked_once: datetime | None) -> str:
    asked = (
        f"It was asked the probes once, on {day(asked_once)}."
        if asked_once
        else "It has not been asked the probes."
    )
    return f"Whether the hosted model {model} stays the same over time. {asked}"


@problem
def swapped(model: str, since: datetime) -> str:
    return f"The hosted model {model} has changed behind its name since {day(since)}."


@caution
def slightly_changed(model: str, since: datetime) -> str:
    return f"The hosted model {model} may have changed slightly since {day(since)}."


@caution
def too_few_probes(model: str, since: datetime) -> str:
    return (
        f"The hosted model {model} answered too few probes to show whether it has changed since {day(since)}."
    )


@good
def same_model(model: str, since: datetime) -> str:
    return f"The hosted model {model} shows no sign of having changed since {day(since)}."


@note
def probe_counts(probes: int, asked: datetime, changed: int, unsteady: int, p: float) -> str:
    return (
        f"Of {counted(probes, 'probe')} asked twice then and twice on {day(asked)}, {changed} got other "
        f"answers, and {unsteady} varied even within one asking ({shown_p(p)})."
    )


@note
def ask_for_fixed_version() -> str:
    return "Ask the provider for a fixed version. Results from before the change do not describe it."


@caution
def review_overdue(due: date) -> str:
    return (
        f"The next review of this study was due on {due.day} {due:%B %Y}. Run it on fresh cases, and set a "
        "new date."
    )
