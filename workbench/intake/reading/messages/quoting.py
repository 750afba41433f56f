"""Cells and rows as messages name them. A cell that is withheld arrives as None."""

from collections.abc import Sequence

from workbench.domain.wording import counted, listed, quoted, shortened


def shown(cell: str | None) -> str:
    return quoted(cell and shortened(cell, 40))


def row_shown(cells: Sequence[str] | None) -> str:
    return listed((shown(cell) for cell in cells if cell), most=4) if cells else shown(None)


def cells_in_rows(cells: Sequence[str], rows: Sequence[int]) -> str:
    return listed(f"{shown(cell)} in row {row:,}" for cell, row in zip(cells, rows, strict=True))


def rows_named(first: Sequence[int], count: int) -> str:
    """Such as "row 4", "rows 4 and 9" or "120 rows, from row 4 on"."""
    if count > len(first):
        return f"{counted(count, 'row')}, from row {first[0]:,} on"
    return ("row " if count == 1 else "rows ") + listed(f"{number:,}" for number in first)
