"""A column's type in the user's own DataFrame or Parquet file, on which a model's code may rely."""

from workbench.domain.frozen import Frozen


class ColumnType(Frozen):
    """The type that a column had in the user's own DataFrame, which a pipeline may need."""

    dtype: str
    """As pandas names it, or "date" for Python's dates."""
    categories: tuple[bool | int | float, ...] = ()
    """In their order, where they are not words. Words keep theirs in the table."""
    ordered: bool = False


PERCENTAGE = ColumnType(dtype="percentage")
"""A sheet's numbers that it shows with a percent sign. Any program that read the sheet met plain numbers."""

LABELLED = ColumnType(dtype="labelled")
"""Codes with value labels, from SPSS, Stata or SAS. The column's text is the labels."""
