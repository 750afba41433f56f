"""The count of cases from file to figure, and who is in the data."""

from collections.abc import Iterator

from workbench.report import blocks
from workbench.report.blocks import Block
from workbench.report.sections import in_fours
from workbench.results.evaluation import Evaluation
from workbench.results.participants.case_flow import flow_grid
from workbench.results.participants.characteristics import TITLE, characteristics


def flow(evaluation: Evaluation) -> Iterator[Block]:
    if evaluation.models:
        yield blocks.heading("Every row accounted for", 2)
        yield from (
            blocks.table(flow_grid(evaluation.supplied, each)) for each in in_fours(evaluation.models)
        )


def section(evaluation: Evaluation) -> Iterator[Block]:
    caption, grid = characteristics(evaluation)
    if grid.rows:
        yield blocks.heading(TITLE)
        yield blocks.paragraph(caption, "before")
        yield blocks.table(grid)
