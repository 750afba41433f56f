"""How a model's scores were spread in a fixed reference, against which later scores are held."""

from typing import Literal

from workbench.domain.frozen import Frozen

Reference = Literal["development", "first", "previous"]
"""The training file, the study's first review, or the latest review of other cases."""


class Bins(Frozen):
    """Each ends at one of `edges`. A value in `common` is a bin by itself, and so are blanks."""

    edges: tuple[float, ...]
    common: tuple[float, ...] = ()


class Mix(Frozen):
    """The share of some cases in each bin, and how many independent cases they are worth."""

    shares: tuple[float, ...]
    size: float
    size_apart: float
    """If no rows went together."""
    rows: int


class Gini(Frozen):
    """With its range, taking a higher score to mean `outcome`, whichever way the study reads the score."""

    value: float
    low: float
    high: float
    rows: int
    outcome: str


class GroupMix(Frozen):
    """Of one group of the reference, in bins of its own."""

    column: str
    group: str
    bins: Bins
    mix: Mix


class InputPsi(Frozen):
    """The figure of the input that moved most, as a reduced copy keeps it in place of the inputs."""

    column: str
    value: float
    low: float
    high: float
    rows: int


class ScoreMix(Frozen):
    """Kept with a run, so that the figure needs neither the model nor the reference's cases again."""

    bins: Bins
    mix: Mix
    positive: str | None = None
    """The outcome that the scores spoke of, where they depend on that."""
    gini: Gini | None = None
    groups: tuple[GroupMix, ...] = ()
