"""A review's set-up without its cases, as it is kept in a `.review` file."""

from typing import Literal

from workbench.domain.frozen import Frozen
from workbench.domain.rating.rubric import Rubric
from workbench.domain.setup import Setup
from workbench.domain.table import ReadOptions

SUFFIX = ".review"


class ReviewTemplate(Frozen):
    """Of a model that is no saved column, `setup` holds only the name and how its scores are read."""

    format: Literal["workbench-review-template"] = "workbench-review-template"
    version: Literal[1] = 1
    setup: Setup
    judged: bool = False
    """A judge marked the answers. It is not kept, so whoever applies the template is told."""
    rubric: Rubric | None = None
    reading: ReadOptions = ReadOptions()
    """How the file of cases was read."""
