"""Flaws in the test itself: leakage of the outcome, and duplicate rows."""

from workbench.domain.message import caution
from workbench.domain.number_format import shown
from workbench.domain.wording import quoted

_HARMLESS = "So few hardly matter."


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


@caution
def repeated_rows(count: int, total: int, apart_from: str | None, serious: bool) -> str:
    harm = "If they are copies, the same evidence is counted again and the ranges are too narrow."
    return (
        f"{count:,} of {total:,} rows {'repeats' if count == 1 else 'repeat'} an earlier row"
        f"{f' in all but {quoted(apart_from)}' if apart_from else ''}. {harm if serious else _HARMLESS}"
    )


@caution
def cases_in_training(count: int, total: int, serious: bool) -> str:
    harm = "A model does better on cases that it was trained on than it will in use."
    return (
        f"{count:,} of {total:,} cases also {'appears' if count == 1 else 'appear'} in the training file. "
        f"{harm if serious else _HARMLESS}"
    )
