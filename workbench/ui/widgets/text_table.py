"""A table of passages of text, each shown on several lines."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent

from workbench.ui.widgets.tables import Cells, Index, Table


class _Lines(Cells):
    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return " ".join(self.cell(index.row(), index.column())[0][:900].split())
        return super().data(index, role)


class TextTable(Table):
    """`widths` are the columns' shares of the room."""

    def __init__(self, name: str, lines: int = 3) -> None:
        super().__init__(name, _Lines())
        self._widths: Sequence[float] = ()
        self.setWordWrap(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().lineSpacing() * lines + 14)

    def show_passages(
        self, header: Sequence[str], rows: Sequence[Sequence[str]], widths: Sequence[float], flagged: int = 0
    ) -> None:
        """The first cell of the first `flagged` rows is flagged."""
        self._widths = widths[: len(header)]
        self.cells.load(header, len(rows), lambda line, at: (rows[line][at], line < flagged and at == 0))
        self._share_room()

    def _share_room(self) -> None:
        for place, width in enumerate(self._widths[:-1]):
            self.setColumnWidth(place, int(self.viewport().width() * width / sum(self._widths)))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_room()
