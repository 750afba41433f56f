"""A copy of a study for mailing: its results, with only the columns that they need or the user chooses."""

from workbench.workspace.report.reduced_copy.contents import Contents, contents
from workbench.workspace.report.reduced_copy.writing import save_reduced

__all__ = ["Contents", "contents", "save_reduced"]
