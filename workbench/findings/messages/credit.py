"""What the back-test by grade and the stability of the population show."""

from collections.abc import Sequence

from workbench.domain.estimate import Estimate
from workbench.domain.message import caution, good, note, problem
from workbench.domain.number_format import shown, shown_estimate
from workbench.domain.wording import listed


def _grades(names: Sequence[str]) -> str:
    return f"grade{'s' * (len(names) > 1)} {listed(names)}"


@problem
def grades_understated(
    model: str, grades: Sequence[str], worst: str, stated: float, observed: Estimate
) -> str:
    where = f"In {worst} it" if len(grades) > 1 else "It"
    return (
        f"{model} understates the risk in {_grades(grades)}. {where} states {shown(stated, 'share')}, "
        f"against {shown_estimate(observed, 'share')} observed."
    )


@caution
def grades_out_of_order(model: str, grades: Sequence[str]) -> str:
    return f"For {model}, the rate in {_grades(grades)} is below that of the next safer grade."


@good
def grades_hold(model: str, count: int) -> str:
    return f"None of the {count} grades of {model} is shown to understate its risk."


@note
def review_grades() -> str:
    return "Set the chances of those grades again, and add a margin to them until then."


@note
def merge_grades() -> str:
    return "Look for overrides or a segment that is scored wrongly there, or merge the grades."


@caution
def score_moved(model: str, reference: str, psi: Estimate) -> str:
    return f"The scores of {model} have moved since {reference}: PSI {shown_estimate(psi, 'index')}."


@good
def score_stable(model: str, reference: str) -> str:
    return f"The scores of {model} are stable since {reference}."


@caution
def inputs_moved(columns: Sequence[str], reference: str, limit: float) -> str:
    which = f"The inputs {listed(columns)} have" if len(columns) > 1 else f"The input {columns[0]} has"
    return f"{which} moved since {reference}: PSI over {limit:g}."


@note
def look_into_move() -> str:
    return "Find out whether the people changed or the way that they are recorded, and check the cut-off."
