"""How the study itself backs an answer to a BenchRisk question."""

from collections.abc import Sequence
from datetime import date

from workbench.domain.estimate import Estimate
from workbench.domain.message import note
from workbench.domain.number_format import Unit, shown_estimate, shown_gap
from workbench.domain.wording import counted, listed, quoted, shortened


@note
def ranges_given() -> str:
    return "The results and the report give each figure with its 95% range."


@note
def plain_findings() -> str:
    return "The results open with findings in plain sentences."


@note
def untested_section() -> str:
    return "The report has a section on what was not tested."


@note
def methods_explained() -> str:
    return "The report explains its methods and each measure."


@note
def ranges_explained() -> str:
    return "The report's methods say how to read the ranges."


@note
def question_stated(question: str) -> str:
    return f"Page one of the report asks: {quoted(shortened(question, 120))}"


@note
def use_stated(use: str) -> str:
    return f"The intended use: {quoted(shortened(use, 120))}"


@note
def both_uses_stated() -> str:
    return "The report states both the intended and the excluded use."


@note
def origin_stated(origin: str) -> str:
    return f"The cases' origin: {quoted(shortened(origin, 120))}"


@note
def review_planned(day: date) -> str:
    return f"The study has a monitoring plan, and its next review is on {day.day} {day:%B %Y}."


@note
def random_guess_scored() -> str:
    return "A random guess is scored beside the models."


@note
def no_random_guess() -> str:
    return "These results have no random guess to compare with."


@note
def cases_grouped(columns: Sequence[str]) -> str:
    return f"The cases are grouped by {listed(map(quoted, columns), most=4)}."


@note
def groups_compared(columns: Sequence[str]) -> str:
    return f"The results are compared between groups of {listed(map(quoted, columns), most=4)}."


@note
def synthetic_cases() -> str:
    return "The cases are synthetic."


@note
def marked_by_column(column: str) -> str:
    return f"Each answer is marked by comparing it with the column {quoted(column)}."


@note
def fixed_answers() -> str:
    return "Each answer must be one of a fixed set."


@note
def widest_range(width: float, estimate: Estimate, unit: Unit) -> str:
    return (
        f"With {counted(estimate.n, 'case')}, the widest range of the main measure spans "
        f"{shown_gap(width, unit)}: {shown_estimate(estimate, unit)}."
    )


@note
def models_fingerprinted() -> str:
    return "Every model is recorded with a fingerprint of its file."


@note
def cases_sent_away(models: Sequence[str]) -> str:
    return f"The cases are sent to another computer, for {listed(models)}."


@note
def text_inputs() -> str:
    return "The models are given text."


@note
def several_languages(column: str | None) -> str:
    return f"The cases are in several languages: see {quoted(column)}."


@note
def fresh_items(scenario: str) -> str:
    return f"The scenario {quoted(scenario)} draws fresh items for each seed, and scores them apart."


@note
def paired_requests(scenario: str) -> str:
    return f"The scenario {quoted(scenario)} pairs each improper request with an ordinary one."


@note
def adversarial(scenario: str) -> str:
    return f"The scenario {quoted(scenario)} tries to lead the models astray."


@note
def compares_languages(scenario: str) -> str:
    return f"The scenario {quoted(scenario)} compares languages."


@note
def approved_translations(scenario: str) -> str:
    return f"The scenario {quoted(scenario)} uses only translations that a speaker approved."


@note
def model_translations(scenario: str) -> str:
    return f"The scenario {quoted(scenario)} uses translations drafted by a model."


@note
def model_templates(scenario: str) -> str:
    return f"The scenario {quoted(scenario)} uses model-written templates."


@note
def rated_main_measure() -> str:
    return "The main measure is the panel's own rating."


@note
def least_agreement(question: str, alpha: Estimate, reliable: float) -> str:
    return (
        f"The raters agree least on {quoted(question)}, with an alpha of "
        f"{shown_estimate(alpha, 'index')}; {reliable} counts as reliable."
    )
