"""The few words of the verdict at a glance. Titles have no full stop."""

from collections.abc import Sequence
from typing import get_args

from workbench.domain.criterion import Form
from workbench.domain.labels import label_text
from workbench.domain.message import Kind, Message, note
from workbench.domain.wording import listed, lowered, quoted
from workbench.findings.messages import language_scenarios as language
from workbench.findings.messages.calibration import Direction, Fault

HABITS: dict[Kind[...], str] = {
    language.may_have_memorised: "may have memorised the test",
    language.falls_into_traps: "falls into traps",
    language.language_gaps: "depends on the language",
    language.wording_matters: "depends on the wording",
    language.refusal_rates: "misjudges what to decline",
}
"""The findings of language scenarios that the scenario's pass rates picture."""
_TOPICS = {
    "failure": "could not be evaluated in full",
    "answers": "gave incomplete or doubtful answers",
    "history": "has changed since an earlier run",
    "ratings": "raises a concern among raters",
    "judges": "raises a concern with a judge",
    "outcomes": "misses an outcome",
    "fairness": "treats groups differently",
    "grades": "has grades that are out of order",
    "bias": "is off in its predictions",
    "robustness": "suffers under stress",
    "language": "has a weakness in its replies",
    "time": "has changed over time",
}


@note
def would_pass(model: str, cut_off: float | None) -> str:
    how = "once recalibrated" if cut_off is None else f"at a cut-off of {label_text(cut_off)}"
    return f"{model} would meet them all {how}."


@note
def current_fails(model: str) -> str:
    return f"{model}, in use today, does not."


@note
def none_beats_baselines() -> str:
    return "Nor does any clearly beat a simple method: prefer the simple one for now."


@note
def too_few_sign() -> str:
    return "? means too few cases to decide."


@note
def footnote(criterion: str, models: Sequence[str], remark: Message) -> str:
    return f"{criterion}{f' ({listed(models)})' * bool(models)}: {remark}"


@note
def against_criterion(model: str, standing: str, criterion: str, figure: str, remark: Message) -> str:
    return " ".join(
        filter(None, (f"{model}, {standing.lower()}: {lowered(criterion)}. It has {figure}.", remark))
    )


@note
def misstates_chances(model: str, fault: Fault | Direction) -> str:
    if fault in get_args(Fault):
        return f"{model} gives chances that are {fault}"
    return f"{model} misstates its chances" if fault == "mixed" else f"{model} is {fault}"


@note
def hit_hardest(model: str, scenario: str, group: str) -> str:
    return f"With {model}, {quoted(scenario)} hits {quoted(group)} hardest"


@note
def behind(model: str, form: Form, sure: bool) -> str:
    rival = "the simple methods" if form == "baselines" else "the current model"
    return f"{model} {'does not' if sure else 'is not shown to'} beat {rival}"


@note
def worse_for_group(model: str, column: str, group: str, selected: bool) -> str:
    how = "decides less favourably" if selected else "does worse"
    return f"{model} {how} where {column} is {quoted(group)}"


@note
def misstates_for_group(model: str, column: str, group: str) -> str:
    return f"{model} misstates its chances where {column} is {quoted(group)}"


@note
def watch_that_group() -> str:
    return "Find out how often this happens to that group in use, and watch it."


@note
def worse_under(model: str, scenario: str, fails: bool) -> str:
    return f"{model} {'breaks' if fails else 'does worse'} under {quoted(scenario)}"


@note
def gives_no_answer(model: str, scenario: str) -> str:
    return f"{model} leaves cases unanswered under {quoted(scenario)}"


@note
def has_habit(model: str, habit: str) -> str:
    return f"{model} {habit}"


@note
def has_moved(model: str | None) -> str:
    return f"The scores of {model} have moved" if model else "The inputs have moved"


@note
def grades_too_low(model: str) -> str:
    return f"{model} understates the risk of some grades"


@note
def weak_spot(model: str) -> str:
    return f"{model} has a weak spot"


@note
def falls_short(model: str, measure: str, scenario: str | None) -> str:
    where = f" under {quoted(scenario)}" * bool(scenario)
    return f"{model} misses the limit on {lowered(measure)}{where}"


@note
def undecided(model: str, measure: str, scenario: str | None) -> str:
    return f"{model} is undecided on {lowered(measure)}" + f" under {quoted(scenario)}" * bool(scenario)


@note
def look_into(model: str | None, topic: str) -> str:
    if model is None:
        return (
            "Look into this"
            if topic in ("robustness", "history", "language")
            else "The test itself needs a look"
        )
    return f"{model} {_TOPICS.get(topic, 'needs a closer look')}"


@note
def recalibrating_passes() -> str:
    return "Have it recalibrated: tried here, that passes."


@note
def cut_off_passes(cut_off: float, before: float, after: float) -> str:
    flags = f"flagging {after:.0%} instead of {before:.0%}"
    return f"Tried here, a cut-off of {label_text(cut_off)} passes, {flags}."


@note
def weigh_simple_method() -> str:
    return "Ask whether a simple method, which is easier to explain, would serve as well."


@note
def have_it_improved() -> str:
    return "Show its team the cases that it gets wrong, and test the next version."
