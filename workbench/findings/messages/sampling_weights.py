"""That a study's figures are weighted."""

from workbench.domain.message import note
from workbench.domain.wording import counted, quoted


@note
def weighted_by(column: str, rows: int, total: int) -> str:
    stand = f": {counted(rows, 'row')} stand for {counted(total, 'case')}" * (total > rows)
    return f"Figures are weighted by {quoted(column)}{stand}."
