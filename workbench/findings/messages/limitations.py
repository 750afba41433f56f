"""What went wrong, what is doubtful about the test itself, and what it does not cover."""

from collections.abc import Sequence

from workbench.domain.message import Message, Private, caution, note, problem
from workbench.domain.wording import counted, listed, quoted
from workbench.findings.messages.phrases import for_each


@problem
def model_failed(model: str, reason: Message) -> str:
    return f"{model} could not be evaluated. {reason}"


@problem
def models_failed(models: Sequence[str]) -> str:
    return f"{listed(models)} could not be evaluated."


@caution
def not_run_again(model: str, reason: Message) -> str:
    return f"{model} was not run again, so its earlier answers are shown. {reason}"


@problem
def breakdown(name: str, reason: Message) -> str:
    """Of a model or a scenario."""
    return f"{name}: {reason}"


@problem
def unanswered(model: str, count: int, cases: int, error: Private[str]) -> str:
    own = f" Its own message was: {error}" if error else ""
    return f"{model} gave no usable answer for {count:,} of {counted(cases, 'case')}.{own}"


@caution
def about_model(model: str, remark: Message) -> str:
    return f"{model}: {remark}"


@caution
def suspect_column_withheld(column: str, doubt: Message) -> str:
    return f"{doubt} It is left out of the simple methods."


@caution
def suspect_column_used(column: str, doubt: Message) -> str:
    return f"{doubt} It is still used as an input."


@caution
def no_outcome(cases: int, decides: bool = False) -> str:
    verb = "is" if cases == 1 else "are"
    but = ", other than rates of decisions" * decides
    return f"{counted(cases, 'case')} with no true outcome {verb} left out of the figures{but}."


@caution
def few_cases(cases: int) -> str:
    return f"With only {counted(cases, 'case')}, every figure is very uncertain."


@note
def clustered_rows(columns: Sequence[str], clusters: int) -> str:
    size = (
        f"It has {counted(clusters, 'different value')}" if len(columns) == 1 else f"That leaves {clusters:,}"
    )
    return (
        f"Rows with the same {listed(map(quoted, columns), last='or')} are not counted as separate "
        f"evidence. {size}."
    )


@note
def taken_for_answers(columns: Sequence[str]) -> str:
    return (
        f"Taken for a model’s answers, and so not used by the simple methods: {listed(map(quoted, columns))}."
    )


@note
def group_set_aside(column: str, group: str, cases: int, reason: str) -> str:
    which = f"{quoted(group)} ({counted(cases, 'case')})" if cases >= 5 else "a group of under five"
    return f"By {column}, the reviewer has left {which} out of comparisons and criteria: {quoted(reason)}"


@note
def group_not_recorded(column: str, cases: int) -> str:
    return f"For {counted(cases, 'case')}, {column} is not recorded. They are shown, but not compared."


@note
def about_training_file(remark: Message) -> str:
    return f"Training file: {remark}"


@note
def no_criteria() -> str:
    return "Whether the models are good enough for your purpose: no criteria are set."


@note
def no_baselines() -> str:
    return "Whether a simple method would do as well: these were left out."


@note
def absent_classes(classes: Sequence[str]) -> str:
    return f"The outcome {listed(map(quoted, classes), last='or', most=8)}: no case has it."


@note
def no_groups() -> str:
    return "Whether groups are served differently: no column is chosen as a protected group."


@note
def no_impact_ratios() -> str:
    return "Impact ratios: nobody has said which decision benefits the person."


@note
def one_group(column: str) -> str:
    return f"Differences by {column}: there is only one group to compare."


@note
def no_scenarios() -> str:
    return "How the models cope with errors in their inputs: no scenario was run."


@note
def no_calibration(models: Sequence[str], reason: Message) -> str:
    return f"Calibration of {listed(models)}. {for_each(models, reason)}"


@note
def no_error_rates(models: Sequence[str], reason: Message) -> str:
    return f"Error rates of {listed(models)}. {for_each(models, reason)}"


@note
def overlap_with_training() -> str:
    return "Whether the models were trained on any of these cases, which would flatter them."


@note
def population_in_use(others_tried: bool) -> str:
    tail = "" if others_tried else " No other population was tried."
    return f"Whether these cases resemble those that the models will meet in use.{tail}"


@note
def no_attacks(traps_tried: bool) -> str:
    return f"Deliberate manipulation of the inputs{', beyond the ready-made traps' * traps_tried}."


@note
def no_costs() -> str:
    return "What the models cost to run, in time, memory and energy."
