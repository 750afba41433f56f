"""Where each model does worst, whether that is its fault, and what to do about it."""

from collections.abc import Iterator, Mapping

from workbench.domain.finding import Finding, worded
from workbench.domain.number_format import shown, shown_estimate
from workbench.domain.selection import Picked, Selection
from workbench.domain.wording import amount, counted, listed
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.weak_spots.confirmed_slices import WeakSpot, weak_spots
from workbench.results.weak_spots.importance import importances, most_important_column
from workbench.results.weak_spots.label_errors import suspected_labels

TOPIC = "weak-spot"
MOST_TO_RECHECK = 200
_MOST_FOR_A_PERSON = 0.25
_FEW_IN_TRAINING = 100
_RARER_IN_TRAINING = 0.5


def _named(who: ModelEntry) -> str:
    return f"the {who.title.lower()}" if who.baseline else who.title


def _evidence(spot: WeakSpot) -> str:
    inside, rest = shown_estimate(spot.inside, spot.unit), shown(spot.rest.value or 0, spot.unit)
    cases = counted(spot.inside.n, "held-out case")
    if spot.unit == "share":
        return f"It is wrong in {inside} of {cases} there, against {rest} of the rest."
    return f"Its {spot.loss} is {inside} in {cases} there, against {rest} in the rest."


def _fault(spot: WeakSpot, kind: str) -> str:
    figure = spot.signs[kind].figure
    value = shown(figure.value or 0, spot.unit)
    if kind == "unanswered":
        return f"It gives no usable answer for {shown(figure.value or 0, 'share')} of them."
    if kind == "chances":
        return f"Its chances give too little warning: from them, {value} would be expected."
    if kind == "bias":
        return (
            f"It predicts too {'much' if spot.shift > 0 else 'little'} there, typically by "
            f"{amount(abs(spot.shift))}."
        )
    assert spot.rival
    return f"On the same cases, {_named(spot.rival)} does clearly better, at {value}."


def _no_fault(spot: WeakSpot) -> tuple[str, bool]:
    """Why it is no caution, and whether anything shows that the cases are hard in themselves."""
    rival, chances = spot.signs.get("rival"), spot.signs.get("chances")
    said = []
    if rival and spot.rival and spot.rival_suffers:
        value = shown(rival.figure.value or 0, spot.unit)
        said.append(f"These cases are also harder for {_named(spot.rival)}, at {value}.")
    # A sign that looked large but was not beyond chance clears the model no more than it accuses it.
    foreseen = chances is not None and (chances.figure.value or 0) >= (spot.inside.low or 0)
    if chances and foreseen:
        value = shown(chances.figure.value or 0, spot.unit)
        said.append(f"Its own chances give warning: from them, {value} would be expected.")
    if not said:
        return (
            "These cases cannot show whether that is its fault, or the cases are hard for any model.",
            False,
        )
    return " ".join(said), True


def _cause(evaluation: Evaluation, spot: WeakSpot) -> tuple[str, str]:
    """The likely kind of cause, and the lasting remedy for it."""
    if evaluation.task.language:
        if "unanswered" in spot.faults:
            return "unusable replies", "Read some: they may be cut off, refused or in an unexpected form."
        cause = "a kind of case that it handles poorly" if "rival" in spot.faults else "miscalibration"
        return cause, "Read some of its replies there, and try another prompt on fresh cases."
    if "unanswered" in spot.faults:
        return "inputs that it cannot handle", "Ask its maker to make it accept such cases."
    if spot.disputed and "rival" not in spot.faults:
        return "doubtful labels", "Re-check the recorded outcomes of these cases."
    if spot.training:
        count, size = spot.training
        share, now = count / size, spot.cases / len(evaluation.cases)
        if share < _RARER_IN_TRAINING * now:
            shares = f"{shown(share, 'share')} of the training file and {shown(now, 'share')} of these cases"
            return "shift", f"Such cases are {shares}: retrain it on cases like today’s."
        if count < _FEW_IN_TRAINING:
            return "too few cases", f"The training file holds {counted(count, 'such case')}: collect more."
    if all(evaluation.setup.column(name).kind == "date" for name in spot.columns):
        return "shift", "Find out what changed in that period, and whether it will come again."
    lean = most_important_column(evaluation, spot.model.name)
    if lean and spot.columns == (lean.column,):
        remedy = f"It leans on {lean.column} more than on any other column: ask how it treats these values."
        return "one fragile column", remedy
    if "rival" in spot.faults:
        return (
            "a pattern that it has not learnt",
            "Ask its maker to check its training records for such cases.",
        )
    return "miscalibration", "Ask its maker to recalibrate or retrain it for such cases."


def _tried(spot: WeakSpot) -> str:
    """A remedy that needs no new model, with what it gained on the held-out cases."""
    kind = next((each for each in ("rival", "bias") if each in spot.faults), None)
    if kind is None:
        if spot.inside.n > _MOST_FOR_A_PERSON * spot.overall.n:
            return ""
        share = shown(spot.inside.n / spot.overall.n, "share")
        before, after = shown(spot.overall.value or 0, spot.unit), shown_estimate(spot.rest, spot.unit)
        return (
            f"Send these cases, {share} of all, to a person: on the held-out cases that the model keeps, "
            f"its {spot.loss} falls from {before} to {after}."
        )
    if kind == "rival" and spot.rival:
        remedy = f"Use {_named(spot.rival)} for these cases"
    else:
        remedy = f"{'Subtract' if spot.shift > 0 else 'Add'} {amount(abs(spot.shift))} for these cases"
    gain = shown_estimate(spot.signs[kind].gain, spot.unit, gap=True)
    return f"{remedy}: on the held-out ones, that lowers the {spot.loss} by {gain}."


def of_spot(evaluation: Evaluation, spot: WeakSpot) -> Finding:
    title, evidence, tried = spot.model.title, _evidence(spot), _tried(spot)
    if tried and (groups := [name for name in spot.columns if name in evaluation.setup.groups]):
        tried += f" First check that cases may be treated differently by {listed(groups)}."
    if spot.faults:
        cause, remedy = _cause(evaluation, spot)
        reasons = " ".join(_fault(spot, kind) for kind in spot.faults)
        text = f"{title} has a weak spot, which goes with cases where {spot.words}. {evidence} {reasons}"
        return worded(
            TOPIC,
            "caution",
            text,
            spot.model.name,
            spot.selection,
            cause=cause,
            advice=f"{tried} {remedy}".strip(),
        )
    reasons, hard = _no_fault(spot)
    text = f"For {title}, worse answers go with cases where {spot.words}. {evidence} {reasons}"
    if hard:
        advice = tried or "Look for further information that would tell such cases apart."
    else:
        advice = f"{tried} To tell which it is, add another model or turn the simple methods on.".strip()
        advice = tried if spot.rival else advice
    return worded(
        TOPIC, "note", text, spot.model.name, spot.selection, cause="hard cases" * hard, advice=advice
    )


def _none_found(models: list[ModelEntry], held_out: int) -> Finding:
    names = listed((each.title for each in models), most=12, last="or")
    text = (
        f"No slice was found in which {names} does clearly worse. With "
        f"{counted(held_out, 'held-out case')}, a small or mild one could still be missed."
    )
    return worded(TOPIC, "note", text, models[0].name if len(models) == 1 else None)


def of_model(evaluation: Evaluation, model: ModelEntry) -> Iterator[Finding]:
    found = weak_spots(evaluation)
    yield from (of_spot(evaluation, spot) for spot in found.of(model))
    if model in found.searched and not found.of(model):
        yield _none_found([model], found.halves[1])


def of_models(evaluation: Evaluation) -> list[Finding]:
    """Every slice of every model, cautions first."""
    found = weak_spots(evaluation)
    said = [of_spot(evaluation, spot) for spot in found.spots]
    if clean := [model for model in found.searched if not found.of(model)]:
        said.append(_none_found(clean, found.halves[1]))
    return sorted(said, key=lambda each: each.level != "caution")


def of_columns(evaluation: Evaluation) -> Iterator[Finding]:
    """The column that each model needs most, and any group column that sways it."""
    main = evaluation.main
    for model in evaluation.models:
        leans, said = importances(evaluation, model.name).columns, []
        if most := most_important_column(evaluation, model.name):
            loss = shown_estimate(most.loss, main.unit, gap=True)
            said.append(
                f"Shuffling {most.column} costs {model.title} most: {main.words.inline} worsens by {loss}."
            )
            if close := [
                each.column for each in leans[1:] if (each.loss.high or 0) >= (most.loss.value or 0)
            ]:
                said.append(f"It may lean as much on {listed(close, most=4, last='or')}.")
        elif any(each.loss.defined for each in leans):
            said.append(f"No one column is clearly needed by {model.title}.")
        said += [
            f"{model.title} uses the group column {each.column}: shuffling it changes "
            f"{shown_estimate(each.changed, 'share')} of its answers."
            for each in leans
            if each.column in evaluation.setup.groups and each.changed.value
        ]
        if said:
            yield worded(TOPIC, "note", " ".join(said), model.name)


def of_outcomes(evaluation: Evaluation) -> Finding | None:
    """None where the check cannot be made."""
    checked = suspected_labels(evaluation)
    if (found := checked.found) is None:
        return None
    names, count = listed(map(_named, checked.witnesses)), len(found.rows)
    if evaluation.task.numeric:
        what = (
            f"the outcome lies over {found.level:g} times an ordinary large miss away from what {names} "
            "predict"
        )
    else:
        what = (
            f"{names} are each at least {1 - found.level:.0%} sure of another outcome than the recorded one"
        )
    if not count:
        return worded(TOPIC, "note", f"No recorded outcome looks wrong: there is no case in which {what}.")
    rows = tuple(found.rows[:MOST_TO_RECHECK].tolist())
    wording = f"the {counted(len(rows), 'case')} whose outcome is most worth re-checking"
    selection = Selection(clauses=(Picked(rows=rows, wording=wording),))
    luck = "less than one" if found.expected < 1 else f"about {found.expected:,.0f}"
    evidence = f"In {counted(count, 'case')}, {what}. Luck alone could explain {luck}."
    if not found.too_many:
        return worded(
            TOPIC, "note", f"No clear sign of wrongly recorded outcomes. {evidence}", None, selection
        )
    advice = (
        "Check the most surprising of them against the original records. Correct only those found to be "
        "wrong, then run again: dropping them unchecked would flatter the models."
    )
    text = f"Some recorded outcomes are worth re-checking. {evidence} They may also be real exceptions."
    return worded(TOPIC, "caution", text, None, selection, cause="doubtful labels", advice=advice)


def _by_reason(start: str, reasons: Mapping[ModelEntry, str]) -> Iterator[Finding]:
    for reason in dict.fromkeys(reasons.values()):
        names = [model.title for model, own in reasons.items() if own == reason]
        each = "For each: " * (len(names) > 1 and reason.startswith("It"))
        yield worded("untested", "note", f"{start} {listed(names)}. {each}{reason}")


def unsearched(evaluation: Evaluation) -> Iterator[Finding]:
    return _by_reason("Weak spots of", weak_spots(evaluation).untested)


def untested(evaluation: Evaluation) -> Iterator[Finding]:
    working = [model for model in evaluation.models if evaluation.supplied.scored(model.name)]
    yield from unsearched(evaluation)
    unshuffled = {
        model: reason for model in working if (reason := importances(evaluation, model.name).reason)
    }
    yield from _by_reason("Which columns matter to", unshuffled)
    if working and (reason := suspected_labels(evaluation).reason):
        yield worded("untested", "note", f"Whether recorded outcomes look wrong. {reason}")


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    """Every caution, and one note for a model that has none. The Weak spots tab lists the other notes."""
    for model in evaluation.models:
        found = list(of_model(evaluation, model))
        yield from [each for each in found if each.level == "caution"] or found[:1]
    if (outcomes := of_outcomes(evaluation)) and outcomes.level == "caution":
        yield outcomes
    yield from unsearched(evaluation) if evaluation.task.language else untested(evaluation)
