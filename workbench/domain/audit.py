"""What the user has said in auditing the evaluation itself. None of it changes a model's answers."""

from typing import Annotated, Literal

from pydantic import Field

from workbench.domain.frozen import Frozen
from workbench.domain.table_ref import TableRef

Dimension = Literal["comprehensiveness", "consistency", "correctness", "intelligibility", "longevity"]
Area = Literal["people", "process", "technology"]
AxisName = Literal["welfare", "improvability", "variance"]
Share = Annotated[float, Field(ge=0, le=1)]


class OwnSafeguard(Frozen):
    """A mitigation that the user has added to a failure mode of their own."""

    question: str = Field(min_length=1)
    severity_reduction: Share = 0.0
    likelihood_reduction: Share = 0.0
    adopted: bool | None = None


class OwnMode(Frozen):
    """A failure mode of the user's own, which is scored apart from the catalogue."""

    description: str = Field(min_length=1)
    dimension: Dimension
    area: Area
    severity: float = Field(gt=0, le=1)
    safeguards: tuple[OwnSafeguard, ...] = ()


class Source(Frozen):
    """Where one axis of the item audit gets its figures."""

    kind: Literal["groups", "column", "ratings", "file"]
    name: str
    """A column of the cases, a measure of the panel's, or a column of `table`."""
    levels: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)
    """The slider of each group. One that is not named stands at 1."""
    table: TableRef | None = None
    ids: tuple[str, ...] = ()
    """The columns that match the rows of `table` to the cases. With none, they match by order."""
    ordered_as: str = ""
    """The fingerprint of the cases whose order that is."""
    inverse: bool = False
    """The figures are costs of a fixed gain."""


class Parallel(Frozen):
    """Versions of the same items, such as translations: rows of the cases, or further files."""

    item: str
    version: str | None = None
    files: tuple[TableRef, ...] = ()
    reference: str | None = None
    """The version that the others are held against. None leaves it to be guessed."""
    columns: tuple[str, ...] | None = None
    """What must be the same in every version. None: the outcome, and columns of a few shared labels."""


class Audit(Frozen):
    """The answers to the risk review, and the settings of the item audit."""

    answers: dict[int, bool] = Field(default_factory=dict)
    """Whether each mitigation is adopted, by its number in the BenchRisk catalogue."""
    chatbot: bool | None = None
    """Whether the whole catalogue applies. None leaves it to be guessed from the task."""
    own_modes: tuple[OwnMode, ...] = ()
    sources: dict[AxisName, Source] = Field(default_factory=dict)
    series: dict[str, Annotated[int, Field(ge=1)]] = Field(default_factory=dict)
    """Each model's step in a series of rising effort. Models on one step differ only by seed."""
    aversion: float = Field(default=1.0, ge=0)
    parallel: Parallel | None = None

    @property
    def tables(self) -> list[TableRef]:
        imported = [source.table for source in self.sources.values() if source.table]
        return [*imported, *(self.parallel.files if self.parallel else ())]
