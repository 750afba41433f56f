"""How a results table that was printed differs from today's, and which corrections account for that."""

import io
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.report.spreadsheet import as_csv
from workbench.results.evaluation import Evaluation
from workbench.results.results_table import results_table
from workbench.workspace.report.verifying.method_changes import VERDICT, Figure, MethodChange

_KEYS, _NUMBERS = list(Figure._fields), ["value", "low", "high", "p", "n"]
Cell = float | str | bool


@dataclass(frozen=True)
class Difference:
    figure: Figure
    cells: dict[str, tuple[Cell, Cell]]
    """As printed and as now, by column. Under "row" instead: whether each table has the figure at all."""
    why: tuple[str, ...]
    """The corrections that account for it. Where they do not account for all of it, there are none."""


def read_results(text: str) -> pd.DataFrame:
    numbers = {name: [""] for name in ("strength", *_NUMBERS)}
    kinds = dict.fromkeys((*_KEYS, "verdict"), str) | dict.fromkeys(numbers, float)
    table = pd.read_csv(io.StringIO(text), dtype=kinds, keep_default_na=False, na_values=numbers)[list(kinds)]
    return table.assign(repeat=table.groupby(_KEYS).cumcount())


def differences(
    printed: pd.DataFrame, evaluation: Evaluation, changes: Sequence[MethodChange]
) -> list[Difference]:
    """`changes` are those made since it was printed that bear on this study."""
    own = read_results(as_csv(results_table(evaluation)))
    # A later release may add measures, which an older report cannot be blamed for lacking.
    own = own[own.metric.isin(printed.metric)]
    both = printed.merge(own, "outer", [*_KEYS, "repeat"], suffixes=("", "_now"), indicator="side")
    wrong = {
        name: ~np.isclose(both[name], both[f"{name}_now"], rtol=1e-7, atol=1e-10, equal_nan=True)
        for name in _NUMBERS
    }
    wrong["verdict"] = (both.verdict != both.verdict_now).to_numpy()
    places = np.flatnonzero(np.logical_or.reduce([*wrong.values(), both.side != "both"]))
    found = []
    for place, row in zip(places, both.iloc[places].to_dict("records"), strict=True):
        figure = Figure(*(row[name] for name in _KEYS))
        cells: dict[str, tuple[Cell, Cell]] = {
            "row": (row["side"] == "left_only", row["side"] == "right_only")
        }
        if row["side"] == "both":
            cells = {name: (row[name], row[f"{name}_now"]) for name in wrong if wrong[name][place]}
        causes = [
            each for each in changes if each.touches & cells.keys() and each.figures(figure, evaluation)
        ]
        # A verdict follows its numbers, so it needs a cause of its own only where they stand still.
        left = set(cells.keys() - VERDICT or VERDICT).difference(*(each.touches for each in causes))
        found.append(Difference(figure, cells, () if left else tuple(each.why for each in causes)))
    return found
