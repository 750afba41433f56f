"""The finders of open questions. A finder may yield a question that has its answer: it is then not open."""

from collections.abc import Callable, Iterable

from workbench.domain.cases import Cases
from workbench.domain.open_question import ONLY_VERDICTS, OpenQuestion
from workbench.results.evaluation import Evaluation
from workbench.results.questions import (
    absent_groups,
    answer_origins,
    at_risk,
    band_ends,
    blank_outcomes,
    clusters,
    confidence_or_chance,
    curbed_outcomes,
    follow_up,
    forecast_horizon,
    groups,
    joined_rows,
    known_beforehand,
    made_up_rows,
    matching_rows,
    missing_codes,
    model_answers,
    model_inputs,
    model_reading,
    named_as_answers,
    ordered_classes,
    other_files,
    percents,
    repeated_units,
    reversed_leads,
    seen_outcomes,
    seen_units,
    selected_cases,
    stacked_models,
    tag_sets,
    time_units,
    training_values,
    translations,
    unchecked_judge,
    unfinished_runs,
    unripe_outcomes,
    unstressed_inputs,
    weights,
)

ABOUT_CASES: tuple[Callable[[Cases], Iterable[OpenQuestion]], ...] = (
    weights.in_cases,
    follow_up.in_cases,
    missing_codes.in_cases,
    blank_outcomes.in_cases,
    percents.in_cases,
    tag_sets.in_cases,
    confidence_or_chance.in_cases,
    groups.blank_groups,
    stacked_models.in_cases,
    translations.in_cases,
)
"""These need no run, and must cope with a study that is not yet set up."""

ABOUT_RESULTS: tuple[Callable[[Evaluation], Iterable[OpenQuestion]], ...] = (
    missing_codes.in_answers,
    percents.in_answers,
    tag_sets.in_answers,
    model_inputs.about_inputs,
    model_answers.about_answers,
    model_reading.questions,
    ordered_classes.in_answers,
    matching_rows.questions,
    seen_units.questions,
    repeated_units.questions,
    joined_rows.questions,
    made_up_rows.questions,
    weights.in_results,
    seen_outcomes.questions,
    unripe_outcomes.questions,
    time_units.questions,
    at_risk.questions,
    selected_cases.questions,
    answer_origins.questions,
    curbed_outcomes.questions,
    unfinished_runs.questions,
    named_as_answers.questions,
    unstressed_inputs.questions,
    groups.favourable_decision,
    groups.blanks_fare_worse,
    band_ends.questions,
    absent_groups.questions,
    known_beforehand.questions,
    training_values.questions,
    forecast_horizon.questions,
    translations.in_results,
    clusters.questions,
    unchecked_judge.questions,
)
"""These are given the evaluation with nothing withheld."""


def about_cases(cases: Cases) -> tuple[OpenQuestion, ...]:
    """The questions, open or answered, that need no run."""
    if cases.setup.review.reduced_from:
        return ()
    return tuple(question for finder in ABOUT_CASES for question in finder(cases))


def find_questions(evaluation: Evaluation) -> tuple[OpenQuestion, ...]:
    """Every question, open or answered."""
    if evaluation.setup.review.reduced_from:  # It was made with none open, and lacks the columns to tell.
        return ()
    later = (question for finder in ABOUT_RESULTS for question in finder(evaluation))
    found = *about_cases(evaluation.cases), *later
    found = *found, *reversed_leads.questions(evaluation, found)
    return *found, *other_files.questions(evaluation, found, find_questions)


def after_marking(found: Iterable[OpenQuestion], evaluation: Evaluation) -> tuple[OpenQuestion, ...]:
    """A person's marks can raise or end the doubt about the judge. The others are not looked for again."""
    others = (each for each in found if each.withholds != ONLY_VERDICTS)
    return *others, *unchecked_judge.questions(evaluation)
