"""Flaws in the test itself: leakage of the outcome, and duplicate rows."""

from workbench.domain.message import caution, note, problem
from workbench.domain.number_format import Unit, shown
from workbench.domain.wording import counted, quoted


@caution
def leaks_outcome(column: str, reached: float, numeric: bool) -> str:
    figure = f"R² of {shown(reached, 'index')}" if numeric else f"{shown(reached, 'share')} balanced accuracy"
    return (
        f"The column {quoted(column)} alone gives away the outcome ({figure}), "
        "so it may be known only afterwards."
    )


@caution
def restates_score(column: str, score: str) -> str:
    return f"The column {quoted(column)} only restates the score {quoted(score)} in ranges."


@note
def is_it_known_beforehand(column: str) -> str:
    return f"Is {quoted(column)} known at the time of the prediction?"


@note
def baselines_would_use(measure: str, figure: float | None, unit: Unit) -> str:
    reached = "" if figure is None else f", and their {measure} would be about {shown(figure, unit)}"
    return f"The simple methods are given it{reached}."


@note
def baselines_go_without() -> str:
    return "The simple methods go without it, and a model that reads it meets no criterion."


@note
def copies_left_out(count: int, total: int) -> str:
    verb = "is a copy of another, and counts" if count == 1 else "are copies of others, and count"
    return f"{count:,} of the {total:,} rows {verb} only once."


@note
def repeats_joined(count: int, total: int) -> str:
    return f"{count:,} of the {total:,} rows repeat a case with another answer, and add little evidence."


@note
def trained_on_left_out(count: int, total: int) -> str:
    verb = "is" if count == 1 else "are"
    where = "in the training file or marked for training"
    return f"{count:,} of the {total:,} rows {verb} {where}, and left out of every figure."


@problem
def no_fresh_cases() -> str:
    return "Every case is in the training file. Supply cases that the models were not trained on."


@note
def are_they_copies() -> str:
    return "Are the rows that are equal copies of one case?"


@note
def were_they_trained_on() -> str:
    return "Are the cases that equal a row of the training file the very cases that were trained on?"


@note
def more_than_chance(count: int, total: int, by_chance: int, copies: bool) -> str:
    twin = "an earlier row, ids and dates aside" if copies else "a row of that file"
    usual = f"would give about {by_chance:,}" if 0 < by_chance < count else "hardly explains it"
    return f"{count:,} of {total:,} rows equal {twin}. Chance {usual}."


@note
def figures_rest_on(cases: int) -> str:
    return f"The figures rest on {counted(cases, 'case')}."
