"""Looking for small changes that make a model wrong."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from workbench.sdk.perturbations import ColumnProfile, Draws
from workbench.sdk.plugin import Plugin, Setting

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd


class Target(Protocol):
    """The model under attack. A row's index says which case it is a version of, and may repeat."""

    def ask(self, versions: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """Per row: whether the model is fooled, and how firmly it holds the right answer.

        Firmness has no fixed scale, and only lower is better for the attack. It is the same for all rows
        where a model gives labels only, and infinite where it gives no answer.
        """

    def gradient(self, versions: pd.DataFrame) -> pd.DataFrame | None:
        """How firmness rises with each number column, up to a positive factor per row; None if unknown."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Found:
    """What a search came up with, for each case that it was given."""

    cases: pd.DataFrame
    """The smallest change found that fools the model, or else the case unchanged."""
    sizes: np.ndarray
    """The least `amount` that allows each change; infinite where none was found."""
    method: str
    """How it searched, in a few words for the report."""


class Search(Plugin):
    """A scenario step that attacks each model in turn. The slider is how far a case may be changed."""

    kinds: tuple[str, ...] = ("number",)
    settings: tuple[Setting, ...] = ()
    maximum: float = 1.0
    default: float = 0.25

    def search(
        self,
        target: Target,
        cases: pd.DataFrame,
        profiles: Sequence[ColumnProfile],
        amount: float,
        settings: Mapping[str, Any],
        draws: Draws,
    ) -> Found:
        """`cases` holds only the columns that may change, one for each profile, and only cases that the
        model now gets right. Changed values must be valid, and all randomness must come from `draws`.
        """
        raise NotImplementedError

    def describe(self, amount: float, profiles: Sequence[ColumnProfile]) -> str:
        return f"{amount / self.maximum:.0%} of full strength"
