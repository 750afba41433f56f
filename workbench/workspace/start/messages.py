"""Why a study cannot be set up as it was asked for."""

from collections.abc import Sequence
from pathlib import Path

from workbench.domain.message import Private, problem
from workbench.domain.wording import counted, listed, quoted


@problem
def unknown_main_measure(measure: str | None, known: Sequence[str]) -> str:
    return f"The main measure must be {listed(known, last='or')}, not {quoted(measure)}."


@problem
def unknown_meaning(label: str, meaning: str, outcomes: Sequence[str]) -> str:
    return (
        f"{quoted(label)} cannot mean {quoted(meaning)}: "
        f"the outcomes are {listed(map(quoted, outcomes)) or 'numbers'}."
    )


@problem
def in_two_files(column: str, joined: str) -> str:
    return (
        f"Two files have {quoted(column)}, with different values. The joined one is now {quoted(joined)}: "
        "name that as the model, or ignore it."
    )


@problem
def empty_answers(column: str) -> str:
    return f"The column {quoted(column)} is empty, so it holds no answers."


@problem
def no_outcome(columns: Sequence[str]) -> str:
    return (
        "Name the column that holds the true outcome. "
        f"The columns are {listed(map(quoted, columns), most=25)}. "
        "Only open answers, of the task text-answer, need none."
    )


@problem
def unknown_task(task: str, known: Sequence[str]) -> str:
    return f"The task must be {listed(known, most=len(known), last='or')}, not {quoted(task)}."


@problem
def positive_unsuited() -> str:
    return "Only a yes/no task has a positive outcome."


@problem
def favourable_unsuited() -> str:
    return "A favourable decision needs outcomes that are classes, not numbers or text."


@problem
def confidence_unsuited() -> str:
    return "Confidence and probabilities need outcomes that are classes, not numbers."


@problem
def range_unsuited() -> str:
    return "A range around the predictions needs outcomes that are numbers, not classes."


@problem
def outcome_has_role(column: str) -> str:
    return f"{quoted(column)} is the true outcome, so it cannot have another role as well."


@problem
def once_per_prediction(what: str, given: int, wanted: int) -> str:
    return f"Give {what} once for each column of predictions, or not at all. You gave {given} for {wanted}."


@problem
def reversed_not_scored(column: str) -> str:
    return f"{quoted(column)} is marked as reversed, but it is not among the scores."


@problem
def threshold_unsuited() -> str:
    return "A threshold needs a yes/no outcome and a score to apply to."


@problem
def threshold_count(given: int, scores: int) -> str:
    return (
        "Give one threshold for all scores, or one for each. "
        f"You gave {given} for {counted(scores, 'score')}."
    )


@problem
def threshold_not_finite() -> str:
    return "A threshold must be an ordinary number."


@problem
def unknown_part(part: str, known: Sequence[str]) -> str:
    return f"No scenario here has a part named {quoted(part)}. They have: {listed(known, most=20) or 'none'}."


@problem
def part_unsuited(part: str, kinds: Sequence[str]) -> str:
    return f"The part {quoted(part)} needs an input column of the kind {listed(kinds, last='or')}."


@problem
def parts_needed(scenario: str, parts: Sequence[str]) -> str:
    return f"Say which columns play the parts of {quoted(scenario)}: {listed(parts)}."


@problem
def unknown_sample(name: str, known: Sequence[str]) -> str:
    return f"There is no sample named {quoted(name)}. Choose {listed(known, last='or')}."


@problem
def no_sample_folder(folder: Private[Path], reason: Private[str]) -> str:
    return f"The sample's folder, {quoted(folder)}, cannot be made{f': {reason}' if reason else ''}."


@problem
def protected_and_breakdown(column: str) -> str:
    return f"{quoted(column)} is given both as a protected group and as a breakdown. Choose one."


@problem
def output_without_scores(scores: str, column: str) -> str:
    return f"{quoted(column)} is given as an output of {quoted(scores)}, which is not among the scores."


@problem
def weight_has_role(column: str) -> str:
    return f"{quoted(column)} is the sampling weight, so it can have no other role."
