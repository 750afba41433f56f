"""Where each model does worst, whether that is its fault, and what to do about it."""

from collections.abc import Callable, Iterator, Mapping

from workbench.domain.finding import Finding, with_details
from workbench.domain.message import NO_MESSAGE, Message, joined
from workbench.domain.selection import Picked, Selection
from workbench.domain.wording import counted
from workbench.findings.messages import advice as general
from workbench.findings.messages import weak_spot_advice as advice
from workbench.findings.messages import weak_spots as messages
from workbench.intake.column_guesses import names_a_protected_trait
from workbench.results.evaluation import Evaluation, ModelEntry
from workbench.results.weak_spots.confirmed_slices import WeakSpot, weak_spots
from workbench.results.weak_spots.importance import importances, most_important_column
from workbench.results.weak_spots.label_errors import suspected_labels

TOPIC = "weak-spot"
MOST_TO_RECHECK = 200
_MOST_FOR_A_PERSON = 0.25
_FEW_IN_TRAINING = 100
_RARER_IN_TRAINING = 0.5


def _fault(spot: WeakSpot, kind: str) -> Message:
    figure = spot.signs[kind].figure
    if kind == "unanswered":
        return messages.often_unanswered(figure)
    if kind == "chances":
        return messages.chances_do_not_warn(figure, spot.unit)
    if kind == "bias":
        return messages.predictions_shifted(spot.shift)
    assert spot.rival
    return messages.rival_does_better(spot.rival, figure, spot.unit)


def _no_fault(spot: WeakSpot) -> Iterator[Message]:
    """Whatever shows that the cases are hard in themselves."""
    rival, chances = spot.signs.get("rival"), spot.signs.get("chances")
    if rival and spot.rival and spot.rival_suffers:
        yield messages.rival_suffers_too(spot.rival, rival.figure, spot.unit)
    # A sign that looked large but was not beyond chance clears the model no more than it accuses it.
    if chances and (chances.figure.value or 0) >= (spot.inside.low or 0):
        yield messages.chances_warn(chances.figure, spot.unit)


def _is_protected(evaluation: Evaluation, spot: WeakSpot) -> bool:
    """By a column such as sex or age, whether or not it was chosen as a group."""
    columns = map(evaluation.setup.column, spot.columns)
    return any(not each.breakdown if each.group else names_a_protected_trait(each.name) for each in columns)


def _cause(evaluation: Evaluation, spot: WeakSpot) -> tuple[Message, Message]:
    """The likely kind of cause, and the lasting remedy for it."""
    if evaluation.task.language:
        if "unanswered" in spot.faults:
            return advice.unusable_replies(), advice.read_unusable_replies()
        cause = advice.poorly_handled() if "rival" in spot.faults else general.miscalibration()
        return cause, advice.try_another_prompt()
    if "unanswered" in spot.faults:
        return advice.unhandled_inputs(), advice.have_them_accepted()
    if spot.disputed and "rival" not in spot.faults:
        return advice.doubtful_labels(), advice.recheck_slice()
    if spot.training:
        count, size = spot.training
        share, now = count / size, spot.cases / len(evaluation.cases)
        if share < _RARER_IN_TRAINING * now:
            return advice.shift(), advice.retrain_on_todays(share, now)
        if count < _FEW_IN_TRAINING:
            return general.too_few_cases(), advice.collect_more(count)
    if all(evaluation.setup.column(name).kind == "date" for name in spot.columns):
        return advice.shift(), advice.look_into_period()
    most = most_important_column(evaluation, spot.model.name)
    if most and spot.columns == (most.column,):
        return advice.one_fragile_column(), advice.ask_about_column(most.column)
    if "rival" in spot.faults:
        return advice.pattern_not_learnt(), advice.check_training_records()
    remedy = advice.retrain_for_everyone if _is_protected(evaluation, spot) else advice.recalibrate_for_slice
    return general.miscalibration(), remedy()


def _tried(spot: WeakSpot) -> Message:
    """A remedy that needs no new model, with what it gained on the held-out cases."""
    if "rival" in spot.faults and spot.rival:
        return advice.use_rival(spot.rival, spot.loss, spot.unit, spot.signs["rival"].gain)
    if "bias" in spot.faults:
        return advice.correct_shift(spot.shift, "root mean square error", spot.unit, spot.signs["bias"].gain)
    if spot.portion > _MOST_FOR_A_PERSON:
        return NO_MESSAGE
    return advice.send_to_a_person(spot.portion, spot.loss, spot.unit, spot.overall, spot.rest)


def of_spot(evaluation: Evaluation, spot: WeakSpot) -> Finding:
    # Each of those remedies treats the slice apart from everyone else.
    step = NO_MESSAGE if _is_protected(evaluation, spot) else _tried(spot)
    if spot.faults:
        cause, remedy = _cause(evaluation, spot)
        reasons, step = [_fault(spot, kind) for kind in spot.faults], joined(step, remedy)
    elif reasons := list(_no_fault(spot)):
        cause, step = advice.hard_cases(), step or general.look_for_information()
    else:
        cause, reasons = NO_MESSAGE, [messages.fault_unknown()]
        step = step if spot.rival else joined(step, advice.add_a_rival())
    claim = messages.weak_spot if spot.faults else messages.worse_slice
    evidence = messages.evidence(spot.loss, spot.unit, spot.inside, spot.rest)
    message = with_details(claim(spot.model.title, spot.words), evidence, *reasons)
    return Finding(TOPIC, message, spot.model.name, spot.selection, cause=cause, advice=step)


def _none_found(models: list[ModelEntry], held_out: int) -> Finding:
    message = messages.no_slice_found([each.title for each in models], held_out)
    return Finding(TOPIC, message, models[0].name if len(models) == 1 else None)


def of_model(evaluation: Evaluation, model: ModelEntry) -> Iterator[Finding]:
    """Each of its slices, or that none was found."""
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
    return sorted(said, key=lambda each: not each.is_concern)


def of_columns(evaluation: Evaluation) -> Iterator[Finding]:
    """The column that each model needs most, and any group column that sways it."""
    for model in evaluation.models:
        columns, said = importances(evaluation, model.name).columns, []
        if most := most_important_column(evaluation, model.name):
            said.append(messages.most_important(model.title, most.column, evaluation.main, most.loss))
            if close := [e.column for e in columns[1:] if (e.loss.high or 0) >= (most.loss.value or 0)]:
                said.append(messages.about_as_important(close))
        elif any(each.loss.defined for each in columns):
            said.append(messages.none_important(model.title))
        said += [
            messages.uses_group_column(model.title, each.column, each.changed)
            for each in columns
            if each.column in evaluation.setup.protected and each.changed.value
        ]
        if said:
            yield Finding(TOPIC, joined(*said), model.name)


def of_outcomes(evaluation: Evaluation) -> Finding | None:
    """None where the check cannot be made."""
    checked = suspected_labels(evaluation)
    if (found := checked.found) is None:
        return None
    test = checked.witnesses, found.level, evaluation.task.numeric
    if not len(found.rows):
        return Finding(TOPIC, messages.no_surprising_label(*test))
    rows = tuple(found.rows[:MOST_TO_RECHECK].tolist())
    wording = f"the {counted(len(rows), 'case')} whose outcome is most worth re-checking"
    selection = Selection(clauses=(Picked(rows=rows, wording=wording),))
    message = messages.surprising_labels(len(found.rows), found.expected, found.too_many, *test)
    if not found.too_many:
        return Finding(TOPIC, message, None, selection)
    cause, step = advice.doubtful_labels(), advice.recheck_most_surprising()
    return Finding(TOPIC, message.with_severity("caution"), None, selection, cause=cause, advice=step)


def _by_reason(
    kind: Callable[[list[str], Message], Message], reasons: Mapping[ModelEntry, Message]
) -> Iterator[Finding]:
    for reason in dict.fromkeys(reasons.values()):
        names = [model.title for model, own in reasons.items() if own == reason]
        yield Finding("untested", kind(names, reason))


def unsearched(evaluation: Evaluation) -> Iterator[Finding]:
    return _by_reason(messages.not_searched, weak_spots(evaluation).untested)


def untested(evaluation: Evaluation) -> Iterator[Finding]:
    """Which of these checks could not be made, and why."""
    working = [model for model in evaluation.models if evaluation.supplied.scored(model.name)]
    yield from unsearched(evaluation)
    unshuffled = {
        model: reason for model in working if (reason := importances(evaluation, model.name).reason)
    }
    yield from _by_reason(messages.not_shuffled, unshuffled)
    if working and (reason := suspected_labels(evaluation).reason):
        yield Finding("untested", messages.labels_unchecked(reason))


def findings(evaluation: Evaluation) -> Iterator[Finding]:
    """Every caution, and one note for a model that has none. The Weak spots tab lists the other notes."""
    for model in evaluation.models:
        found = list(of_model(evaluation, model))
        yield from [each for each in found if each.is_concern] or found[:1]
    if (outcomes := of_outcomes(evaluation)) and outcomes.is_concern:
        yield outcomes
    yield from unsearched(evaluation) if evaluation.task.language else untested(evaluation)
