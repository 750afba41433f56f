"""Why an order of classes cannot be used."""

from collections.abc import Sequence

from workbench.domain.message import Private, problem
from workbench.domain.wording import counted, listed, quoted, shortened


@problem
def too_few_levels() -> str:
    return "The order needs at least two levels, lowest first, with commas between them."


@problem
def level_repeated(level: str) -> str:
    return f"The order names {quoted(level)} twice."


def _unknown(level: str | None, row: int, count: int, levels: Sequence[str]) -> str:
    what = "a level" if level is None else quoted(shortened(level, 40)) + ","
    others = f" {counted(count, 'row')} in all have such a level." * (count > 1)
    return (
        f"has {what} which is not in the order, in row {row:,} (not counting the header).{others} "
        f"The order is {listed(map(quoted, levels), most=12)}."
    )


@problem
def unknown_level(column: str, level: Private[str], row: int, count: int, levels: Sequence[str]) -> str:
    return f"{quoted(column)} {_unknown(level, row, count, levels)} Add the level, or correct the file."


@problem
def unknown_level_answered(level: Private[str], row: int, count: int, levels: Sequence[str]) -> str:
    return f"Its answer {_unknown(level, row, count, levels)} Add the level, or match the label to one."
