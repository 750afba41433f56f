"""Reading users' files into typed tables.

Text files, sheets and JSON are first brought to a grid of texts (`delimited`, `workbooks`, `json_records`).
`layout` cuts the cases out of the grid, and `columns` gives each column its type. Parquet and DataFrames
have types already, and go through `frames`, as do other evaluation tools' `logs`.
"""

from workbench.intake.reading.columns import as_numbers
from workbench.intake.reading.files import SUFFIXES, read_table
from workbench.intake.reading.frames import from_frame

__all__ = ["SUFFIXES", "as_numbers", "from_frame", "read_table"]
