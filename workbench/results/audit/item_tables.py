"""The item audit as tables of text, and as a table of numbers to save."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from workbench.analysis.audit.item_statistics import Figures
from workbench.domain.message import Message
from workbench.domain.number_format import shown
from workbench.results.audit.items import ItemAudit
from workbench.results.audit.messages import items as messages
from workbench.results.tables import Cell, Grid, cell

RANKS = (
    "Rank 1 is best: most welfare, most improvable, least noisy. Brackets give the 95% range of the rank; "
    "for figures that you set or import, they show only ties."
)


def _ranked(audit: ItemAudit) -> dict[str, tuple[Figures, Figures]]:
    """The figures and ranks of each column."""
    found = {each.name.title(): (each.figures, each.ranks) for each in audit.present if each.figures}
    if audit.suggestion and audit.weight_ranks:
        found["Suggested weight"] = audit.suggestion.weights, audit.weight_ranks
    return found


class ItemLines:
    """Cells are made only when they are asked for, since there may be a million items."""

    def __init__(self, audit: ItemAudit) -> None:
        self.audit, self._columns = audit, list(_ranked(audit).values())
        self.ranked = tuple(_ranked(audit))
        self.header = ("Item", *["Outdone by"] * (not audit.no_frontier), *self.ranked)
        self._first = len(self.header) - len(self._columns)

    def cell(self, row: int, column: int, *, as_rank: bool = False) -> Cell:
        if column == 0:
            return Cell(self.audit.subject.name(row, 160))
        if column < self._first:
            count = int(self.audit.dominated_by[row])
            return Cell("not compared" if count < 0 else f"{count:,}" if count else "None")
        figures, ranks = self._columns[column - self._first]
        if np.isnan(figures.value[row]):
            return Cell("missing")
        rank, low, high = (f"{each[row]:,.0f}" for each in (ranks.value, ranks.low, ranks.high))
        place = f"{rank} ({low} to {high})" if low != high else rank
        return Cell(place) if as_rank else Cell(shown(float(figures.value[row]), "amount"), f"rank {place}")

    def order(self, column: int | None) -> np.ndarray:
        """The best first, by one column or else by all."""
        if column == 0:
            return np.arange(self.audit.size)
        if column is None or column < self._first:
            return self.audit.order
        return np.argsort(self._columns[column - self._first][1].value, kind="stable")

    def grid(self, rows: Iterable[int]) -> Grid:
        columns = range(len(self.header))
        return Grid(self.header, tuple(tuple(self.cell(int(row), each) for each in columns) for row in rows))


def items_frame(audit: ItemAudit) -> pd.DataFrame:
    """The item audit with one row for each item, for export."""
    named_by = audit.subject.setup.only("id")
    columns: dict[str, object] = {"row": np.arange(audit.size) + 1}
    if named_by:
        columns["id"] = audit.subject.cases.frame[named_by].to_numpy()
    if not audit.no_frontier:
        columns["dominated_by"] = pd.Series(audit.dominated_by, dtype="Int64").mask(audit.dominated_by < 0)
    for title, (figures, ranks) in _ranked(audit).items():
        name = title.lower().replace(" ", "_")
        columns[name] = figures.value
        for ending, values in (("rank", ranks.value), ("rank_low", ranks.low), ("rank_high", ranks.high)):
            columns[f"{name}_{ending}"] = pd.Series(values).astype("Int64")
    return pd.DataFrame(columns)


def weights_grid(audit: ItemAudit) -> Grid:
    """A row per model; needs `audit.weightings`."""
    evaluation, weightings = audit.subject.evaluation, audit.weightings
    assert evaluation
    rows = []
    for who in weightings[0].estimates:
        cells = [Cell(who.title)]
        for each in weightings:
            made, place = cell(each.estimates[who], evaluation.main.unit), each.places.get(who)
            after = f"rank {place}" if place and len(each.places) > 1 else ""
            cells.append(Cell(made.text, made.detail, made.note, made.tip, after))
        rows.append(tuple(cells))
    rows.append((Cell("Items with any weight"), *(Cell(f"{(w.weights > 0).sum():,}") for w in weightings)))
    rows.append((Cell("Worth in equal items"), *(Cell(f"{w.effective_size:,.0f}") for w in weightings)))
    if suggestion := audit.suggestion:
        lost = (Cell(shown(round(suggestion.loss(each.weights), 12), "share")) for each in weightings)
        rows.append((Cell("Benefit forgone"), *lost))
    return Grid(("Model", *(each.title for each in weightings)), tuple(rows))


def weights_notes(audit: ItemAudit) -> list[Message]:
    """What the table of weights must not be read without."""
    settings, notes = audit.subject.setup.audit, [messages.effective_items()]
    if left_out := int((audit.weightings[0].weights == 0).sum()):
        notes.append(messages.weightless_items(left_out))
    if (welfare := settings.sources.get("welfare")) and welfare.kind == "ratings":
        notes.append(messages.rated_welfare_flatters())
    if not audit.suggestion:
        return [*notes, audit.no_suggestion]
    notes.append(messages.benefit_forgone(settings.aversion))
    if not audit.axes["welfare"].figures:
        notes.append(messages.welfare_taken_as_equal())
    if "improvability" not in settings.sources:
        notes.append(messages.own_weights_flatter())
    return notes
