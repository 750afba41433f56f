"""Notes on figures that allow for marks which a person checked."""

from workbench.domain.message import caution, note
from workbench.domain.wording import counted


@note
def corrected_by_checks(count: int) -> str:
    return f"Corrected by {counted(count, 'mark')} that a person checked at random."


@note
def takes_judges_word() -> str:
    return "It takes the word of a judge that nobody has checked."


@caution
def check_more_marks() -> str:
    return "It depends on how often the marks are mistaken. Check more of them under Answers."


@note
def widened_by_checks() -> str:
    return "The range allows for as many mistaken marks as the checks of this model’s other answers do."
