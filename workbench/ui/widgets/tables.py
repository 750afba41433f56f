"""Tables that make only the cells in view, and copy as text that a spreadsheet will not run."""

from collections.abc import Callable, Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QIcon, QKeyEvent, QKeySequence, QPixmap
from PySide6.QtWidgets import QApplication, QMenu, QTableView

from workbench.domain.message import in_full
from workbench.domain.wording import shortened
from workbench.report.spreadsheet import defused
from workbench.results.tables import Grid
from workbench.ui import theme
from workbench.ui.widgets.basics import Worded, add_item, tip

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
_ROOT = QModelIndex()
_MOST_COPIED = 10_000
_ROWS_MEASURED = 25


class Cells(QAbstractTableModel):
    """A table model that asks a function for each cell."""

    def __init__(self) -> None:
        super().__init__()
        self.header: Sequence[str] = ()
        self.lines = 0
        self._cell: Callable[[int, int], tuple[str, bool]] = lambda line, column: ("", False)
        self.hint: Callable[[int, int], str] | None = None
        self.thumbnails: dict[str, bytes] = {}

    def load(self, header: Sequence[str], lines: int, cell: Callable[[int, int], tuple[str, bool]]) -> None:
        self.beginResetModel()
        self.header, self.lines, self._cell = header, lines, cell
        self.endResetModel()

    def cell(self, line: int, column: int) -> tuple[str, bool]:
        """A cell's text, with any message in full, and whether to flag it."""
        text, flagged = self._cell(line, column)
        return in_full(text), flagged

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.lines

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal and role in (Role.DisplayRole, Role.ToolTipRole):
            text = self.header[section]
            return shortened(text, 60) if role == Role.DisplayRole else tip(text)
        return None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role not in _ROLES_SERVED or (role == Role.DecorationRole and not self.thumbnails):
            return None
        text, flagged = self.cell(index.row(), index.column())
        if role == Role.ForegroundRole:
            return theme.colour("problem") if flagged else None
        if role == Role.ToolTipRole:
            return tip(self.hint(index.row(), index.column()) if self.hint else text)
        image = self.thumbnails.get(text)
        if role == Role.DecorationRole:
            picture = QPixmap()
            return QIcon(picture) if image and picture.loadFromData(image) else None
        return text.replace("\\", "/").rpartition("/")[2] if image else shortened(text, 300)


_ROLES_SERVED = {
    int(role) for role in (Role.DisplayRole, Role.ForegroundRole, Role.ToolTipRole, Role.DecorationRole)
}


def plain_rows(table: QTableView, name: str) -> None:
    table.setAccessibleName(name)
    table.setShowGrid(False)
    table.setWordWrap(False)
    table.setTabKeyNavigation(False)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    table.verticalHeader().hide()
    table.verticalHeader().setDefaultSectionSize(27)
    header = table.horizontalHeader()
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    header.setHighlightSections(False)
    header.setTextElideMode(Qt.TextElideMode.ElideRight)


class Table(QTableView, Worded):
    _grid: Grid | None = None

    def __init__(self, name: str, cells: Cells | None = None) -> None:
        super().__init__()
        self.cells = cells or Cells()
        self.cells.setParent(self)
        self.setModel(self.cells)
        plain_rows(self, name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.horizontalHeader().setStretchLastSection(True)

    def show_thumbnails(self, thumbnails: dict[str, bytes]) -> None:
        self.cells.thumbnails = thumbnails
        self.verticalHeader().setDefaultSectionSize(46 if thumbnails else 27)
        self.setIconSize(QSize(40, 40))

    def fit_columns(self, widest: int = 300) -> None:
        cells, width_of = self.cells, self.fontMetrics().horizontalAdvance
        lines = sorted({*range(cells.lines)[:_ROWS_MEASURED], *range(cells.lines)[-_ROWS_MEASURED:]})
        for column in range(min(len(cells.header), 80)):
            texts = [cells.cell(line, column)[0] for line in lines]
            if texts and texts[0] in cells.thumbnails:
                self.setColumnWidth(column, 170)
            else:
                needed = max(width_of(text[:120]) for text in (cells.header[column], *texts))
                self.setColumnWidth(column, min(needed + 30, widest))

    def show_grid(self, grid: Grid) -> None:
        """A small table of figures, at its full height."""

        def text(line: int, column: int) -> tuple[str, bool]:
            cell = grid.rows[line][column]
            parts = cell.text, cell.detail and f" ({in_full(cell.detail)})", cell.after and f", {cell.after}"
            return self.words("".join(map(in_full, parts))) + " *" * bool(cell.note), False

        self._grid = grid
        self.cells.load([*map(self.words, grid.header)], len(grid.rows), text)
        self.cells.hint = lambda r, c: "\n".join(
            filter(None, (text(r, c)[0], in_full(grid.rows[r][c].note), in_full(grid.rows[r][c].tip)))
        )
        self.fit_columns(420)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(27 * len(grid.rows) + self.horizontalHeader().sizeHint().height() + 14)

    def _show_again(self) -> None:
        if self._grid:
            self.show_grid(self._grid)

    def as_text(self, lines: Sequence[int]) -> str:
        cells = self.cells
        rows = [cells.header, *([cells.cell(line, c)[0] for c in range(len(cells.header))] for line in lines)]
        return "".join("\t".join(defused(" ".join(text.split())) for text in row) + "\n" for row in rows)

    def selected_lines(self, most: int) -> list[int]:
        chosen = self.selectionModel().selection()
        spans = sorted((part.top(), part.bottom()) for part in map(chosen.at, range(chosen.count())))
        lines = (line for top, bottom in spans for line in range(top, min(bottom + 1, top + most)))
        return list(dict.fromkeys(lines))[:most]

    def copy(self, *, everything: bool = False) -> None:
        chosen = [] if everything else self.selected_lines(_MOST_COPIED)
        QApplication.clipboard().setText(self.as_text(chosen or range(min(self.cells.lines, _MOST_COPIED))))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Off: Qt would read every row of a million."""

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if self.selectionModel().hasSelection():
            add_item(menu, "Copy selected rows", self.copy)
        whole = "Copy table" if self.cells.lines <= _MOST_COPIED else f"Copy the first {_MOST_COPIED:,} rows"
        add_item(menu, whole, lambda: self.copy(everything=True))
        menu.popup(event.globalPos())
