"""Where a model does worst, whether that is its fault, and what to do about it."""

from collections.abc import Sequence

from workbench.domain.estimate import Estimate
from workbench.domain.message import Message, caution, note
from workbench.domain.number_format import Unit, shown_estimate
from workbench.domain.wording import amount, counted, listed
from workbench.findings.messages.phrases import Measured, for_each, gap, named, share, value
from workbench.results.evaluation import ModelEntry


@caution
def weak_spot(model: str, conditions: str) -> str:
    return f"{model} has a weak spot, which goes with cases where {conditions}."


@note
def worse_slice(model: str, conditions: str) -> str:
    return f"For {model}, worse answers go with cases where {conditions}."


@note
def evidence(loss: str, unit: Unit, inside: Estimate, rest: Estimate) -> str:
    there, elsewhere = shown_estimate(inside, unit), value(rest, unit)
    cases = counted(inside.n, "held-out case")
    if unit == "share":
        return f"It is wrong in {there} of {cases} there, against {elsewhere} of the rest."
    return f"Its {loss} is {there} in {cases} there, against {elsewhere} in the rest."


@caution
def often_unanswered(rate: Estimate) -> str:
    return f"It gives no usable answer for {value(rate)} of them."


@caution
def chances_do_not_warn(expected: Estimate, unit: Unit) -> str:
    return f"Its chances give too little warning: from them, {value(expected, unit)} would be expected."


@caution
def predictions_shifted(shift: float) -> str:
    return f"It predicts too {'much' if shift > 0 else 'little'} there, by {amount(abs(shift))} on average."


@caution
def rival_does_better(rival: ModelEntry, loss: Estimate, unit: Unit) -> str:
    return f"On the same cases, {named(rival)} does clearly better, at {value(loss, unit)}."


@note
def rival_suffers_too(rival: ModelEntry, loss: Estimate, unit: Unit) -> str:
    return f"These cases are also harder for {named(rival)}, at {value(loss, unit)}."


@note
def chances_warn(expected: Estimate, unit: Unit) -> str:
    return f"Its own chances give warning: from them, {value(expected, unit)} would be expected."


@note
def fault_unknown() -> str:
    return "These cases cannot show whether that is its fault, or the cases are hard for any model."


@note
def no_slice_found(models: Sequence[str], held_out: int) -> str:
    return (
        f"No slice was found in which {listed(models, most=12, last='or')} does clearly worse. With "
        f"{counted(held_out, 'held-out case')}, a small or mild one could still be missed."
    )


@note
def most_important(model: str, column: str, measure: Measured, loss: Estimate) -> str:
    return (
        f"Shuffling {column} costs {model} most: {measure.words.inline} worsens by {gap(loss, measure.unit)}."
    )


@note
def about_as_important(columns: Sequence[str]) -> str:
    return f"It may lean as much on {listed(columns, most=4, last='or')}."


@note
def none_important(model: str) -> str:
    return f"No one column is clearly needed by {model}."


@note
def uses_group_column(model: str, column: str, changed: Estimate) -> str:
    return f"{model} uses the group column {column}: shuffling it changes {share(changed)} of its answers."


def _surprise(witnesses: Sequence[ModelEntry], level: float, numeric: bool) -> str:
    names = listed(map(named, witnesses))
    if numeric:
        return f"the outcome lies over {level:g} times an ordinary large miss away from what {names} predict"
    return f"{names} are each at least {1 - level:.0%} sure of another outcome than the recorded one"


@note
def no_surprising_label(witnesses: Sequence[ModelEntry], level: float, numeric: bool) -> str:
    return (
        f"No recorded outcome looks wrong: there is no case in which {_surprise(witnesses, level, numeric)}."
    )


@note
def surprising_labels(
    count: int, expected: float, too_many: bool, witnesses: Sequence[ModelEntry], level: float, numeric: bool
) -> str:
    luck = "less than one" if expected < 1 else f"about {expected:,.0f}"
    found = (
        f"In {counted(count, 'case')}, {_surprise(witnesses, level, numeric)}. "
        f"Luck alone could explain {luck}."
    )
    if too_many:
        return f"Some recorded outcomes are worth re-checking. {found} They may also be real exceptions."
    return f"No clear sign of wrongly recorded outcomes. {found}"


@note
def not_searched(models: Sequence[str], reason: Message) -> str:
    return f"Weak spots of {listed(models)}. {for_each(models, reason)}"


@note
def not_shuffled(models: Sequence[str], reason: Message) -> str:
    return f"Which columns matter to {listed(models)}. {for_each(models, reason)}"


@note
def labels_unchecked(reason: Message) -> str:
    return f"Whether recorded outcomes look wrong. {reason}"
