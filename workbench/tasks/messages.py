"""Why outcomes or answers cannot be scored, why a figure is missing, and notes on a model's answers."""

from collections.abc import Sequence
from typing import Literal

from workbench.domain.message import Private, caution, note, problem
from workbench.domain.wording import counted, listed, quoted, shortened


def _named(labels: Sequence[str] | None, otherwise: str = "") -> str:
    return otherwise if labels is None else listed(map(quoted, labels))


# The outcome does not suit the task.


@problem
def no_outcome_column() -> str:
    return "Choose the column that holds the true outcome."


@problem
def outcome_empty(column: str) -> str:
    return f"The outcome column {quoted(column)} is empty."


@problem
def unknown_task(task: str, known: Sequence[str]) -> str:
    handled = listed(known, most=len(known), last="or")
    return f"This version cannot evaluate the task {quoted(task)}. It handles {handled}."


@problem
def setting_missing(title: str, flags: str) -> str:
    return f"This kind of outcome needs {quoted(title)}. Fill it in on the Cases page."


@problem
def setting_of_another_task(flag: str, task: str) -> str:
    return f"{flag} does not apply to the task {quoted(task)}. Leave it out, or choose another with --task."


@problem
def not_an_outcome(role: str, label: str, column: str | None, outcomes: Sequence[str]) -> str:
    """`role` is what the user chose the label as, such as "positive outcome"."""
    return (
        f"The {role} {quoted(label)} is not in the column {quoted(column)}, which holds {_named(outcomes)}."
    )


@problem
def one_outcome(column: str | None, outcome: Private[str] = None) -> str:
    same = "the same" if outcome is None else quoted(outcome)
    return f"Every outcome in {quoted(column)} is {same}, so there is nothing to predict."


@problem
def not_two_outcomes(
    column: str | None,
    count: int,
    outcomes: Private[Sequence[str]],
    flags: str = "If one means that the outcome is not known, give it as --missing VALUE.",
) -> str:
    which = "" if outcomes is None else f": {_named(outcomes)}"
    return f"A yes/no task needs two outcomes, but {quoted(column)} has {count:,}{which}."


@problem
def which_is_positive(column: str | None, outcomes: Sequence[str]) -> str:
    return f"Which outcome in {quoted(column)} is looked for: {listed(map(quoted, outcomes), last='or')}?"


@problem
def too_many_classes(column: str | None, count: int) -> str:
    return (
        f"{quoted(column)} has {count:,} different values, too many to be classes. "
        "Choose the column that holds the true outcome."
    )


@problem
def outcome_not_a_number(column: str | None, case: int, value: Private[str]) -> str:
    return (
        f"The outcome {quoted(column)} must be a number for this kind of task, "
        f"but case {case:,} has {quoted(value)}."
    )


@problem
def outcome_holds_no_number(column: str | None, case: int, value: Private[str]) -> str:
    return (
        f"The outcome {quoted(column)} must hold a number for this kind of task, "
        f"but case {case:,} has {quoted(value and shortened(value, 40))}."
    )


@problem
def prompt_columns_missing(columns: Sequence[str]) -> str:
    return f"The cases lack {_named(columns)}, which the prompt needs."


# A model's answers do not suit the task.


@problem
def labels_unmatched(labels: Private[Sequence[str]], outcomes: Sequence[str]) -> str:
    return (
        f"It answers {_named(labels, 'with labels of its own')}, but the outcomes are {_named(outcomes)}. "
        "Say which outcome each of its answers means."
    )


@problem
def no_labels_or_scores() -> str:
    return "It gave neither labels nor scores."


@problem
def scores_as_labels(example: Private[str], remedy: Literal["column", "setting", "team"]) -> str:
    remedies = {
        "column": "Add the column as scores instead.",
        "setting": "If they are scores, choose “scores” under “What its answers are” in its settings "
        "(answers=scores).",
        "team": "Ask its team to make it give one of the outcomes, or its numbers as scores.",
    }
    such_as = "" if example is None else f" such as {example}"
    return f"Its predictions are numbers{such_as}, not one of the two outcomes. {remedies[remedy]}"


@problem
def one_number_for_classes(classes: int) -> str:
    return (
        f"It gives one number per case, which cannot choose among {classes:,} classes. "
        "If the outcome is a quantity, set the kind of task to a number (regression)."
    )


@problem
def classes_for_a_number() -> str:
    return "It gives classes, but this study's outcome is a number."


@problem
def range_swapped() -> str:
    return "The low end of its range is above the high end. The two columns may be swapped."


@problem
def scores_for_written_answers() -> str:
    return "It gives scores, but this study needs written answers."


@problem
def code_not_run() -> str:
    return "Its code has not been run against the tests. Turn that on, and run the study."


@problem
def scorer_missing(scorer: str) -> str:
    return f"The scorer {quoted(scorer)} is not on this computer. Ask for that plugin."


@problem
def scorer_failed(scorer: str, error: Private[str]) -> str:
    return f"The plugin {quoted(scorer)} failed" + ("." if error is None else f": {shortened(error, 200)}")


# Notes on answers that could be scored.


@caution
def label_map_unused() -> str:
    return "Its labels already are the outcomes, so the meanings given for labels are not applied to it."


@caution
def strays_unanswered(labels: Private[Sequence[str]]) -> str:
    return (
        f"It answers {_named(labels, 'with another label')} for some cases, which is neither outcome. "
        "These count as unanswered."
    )


@caution
def strays_wrong(labels: Private[Sequence[str]]) -> str:
    return (
        f"It answers {_named(labels, 'with other labels')}, which no case has as its outcome. "
        "These count as wrong."
    )


@caution
def scores_are_decisions() -> str:
    return "Its scores are all 0 or 1, so they are read as decisions rather than as chances."


@caution
def threshold_unused() -> str:
    return "It gives no scores, so its cut-off is not used."


@note
def confidence_read_as(outcome: str | None) -> str:
    return f"Its confidence is read as the chance of {quoted(outcome) if outcome else 'its own answer'}."


@caution
def confidence_out_of_range() -> str:
    return "Its confidence does not lie between 0 and 1, so it cannot be read as a chance."


@caution
def some_without_range(cases: int) -> str:
    return f"It gives no range for {counted(cases, 'case')}, which its coverage leaves out."


# What a model does not give, so that a measure has no figure.


@note
def not_given() -> str:
    return "The model does not give what this measure needs."


@note
def labels_only() -> str:
    return "It gives labels only, with no chances or confidence."


@note
def no_threshold() -> str:
    return "Its scores are not probabilities and it has no cut-off, so it makes no yes/no decisions."


@note
def scores_not_probabilities() -> str:
    return "Its scores rank cases but are not probabilities."


@note
def no_class_probabilities() -> str:
    return "It does not give a probability for each class."


@note
def no_range() -> str:
    return "It gives no range around its predictions."


@note
def open_answers() -> str:
    return "Open answers have no single right wording, so they need ratings or a judge."


@note
def no_text_probability() -> str:
    return "It does not give the probability of a text."


@note
def no_log_probabilities() -> str:
    return "It gives no log-probabilities or other confidence."


@note
def confidence_not_asked() -> str:
    return "No confidence was asked of it."


@note
def confidence_incomplete(missing: int, answers: int) -> str:
    return f"It gives no confidence for {missing:,} of its {answers:,} answers."


# Notes on a figure.


@note
def no_scored_cases() -> str:
    return "There are no such cases with a true outcome and an answer."


@note
def no_such_cases() -> str:
    return "There are no such cases."


@note
def no_case_of_class(label: str) -> str:
    return f"None of these cases is {quoted(label)}."


@note
def no_answered_case_of_class(label: str) -> str:
    return f"None of the answered cases here is {quoted(label)}."


@note
def class_never_predicted(label: str) -> str:
    return f"It calls none of these cases {quoted(label)}."


@note
def no_twins() -> str:
    return "No case has a twin."


@note
def only_under_its_scenario() -> str:
    return "It is measured only on the requests that its own scenario makes."


@note
def language_unclear() -> str:
    return "The replies are too short to tell their language."


@note
def unanswered_count_as_wrong(cases: int) -> str:
    return f"Counts {counted(cases, 'unanswered case')} as wrong."


@note
def unanswered_left_out(cases: int) -> str:
    return f"Leaves out {counted(cases, 'unanswered case')}."


@note
def depends_on_tokenizer() -> str:
    return "Comparable only between models that split words alike."


@note
def stray_answer(answer: Private[str]) -> str:
    """A model's own words, which may repeat a case."""
    return answer or "something else"


@note
def favourable_unknown(flags: str) -> str:
    return "Which decision benefits the person? Choose it on the Cases page."
