"""The dialog in which questions are typed or pasted, for a study with no file."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem, QWidget

from workbench.domain.table import Table
from workbench.intake import typed_questions
from workbench.ui.widgets.basics import button, named, row
from workbench.ui.widgets.forms import Dialog

_TITLES = ("Question", "Expected answer (optional)", "Document to answer from (optional)")
_SPARE_ROWS = 10


class _Grid(QTableWidget):
    def __init__(self) -> None:
        super().__init__(_SPARE_ROWS, len(_TITLES))
        self.setHorizontalHeaderLabels(_TITLES)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.setCurrentCell(0, 0)
        self.cellChanged.connect(lambda at, _: self.setRowCount(max(self.rowCount(), at + _SPARE_ROWS)))

    def put(self, rows: Sequence[Sequence[str]], top: int = 0, left: int = 0) -> None:
        self.setRowCount(max(self.rowCount(), top + len(rows)))
        for down, cells in enumerate(rows):
            for across, text in enumerate(cells[: len(_TITLES) - left]):
                self.setItem(top + down, left + across, QTableWidgetItem(text))

    def paste(self) -> None:
        text, top, left = QGuiApplication.clipboard().text(), self.currentRow(), self.currentColumn()
        if left == len(_TITLES) - 1:  # A document has paragraphs, and may serve several questions.
            for at in {top} | {each.row() for each in self.selectedIndexes()}:
                self.put([[text]], at, left)
        else:
            self.put(typed_questions.pasted(text), top, left)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.paste()
        elif event.matches(QKeySequence.StandardKey.Delete):
            for item in self.selectedItems():
                item.setText("")
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):  # It would close the dialog.
            self.setCurrentCell(self.currentRow() + 1, self.currentColumn())
        else:
            super().keyPressEvent(event)

    def rows(self) -> list[list[str]]:
        cells = ((self.item(at, n) for n in range(len(_TITLES))) for at in range(self.rowCount()))
        return [[item.text() if item else "" for item in each] for each in cells]


class QuestionsDialog(Dialog):
    def __init__(
        self, parent: QWidget, use: Callable[[Table], object], rows: Sequence[Sequence[str]] = ()
    ) -> None:
        self.grid = named(_Grid(), "Questions")
        self.grid.put(rows)
        self.grid.setMinimumHeight(360)

        def apply() -> None:
            self.grid.setFocus()  # Ends the typing in a cell.
            use(typed_questions.as_table(self.grid.rows()))

        super().__init__(
            parent,
            "Your questions",
            "Type them, or paste a list or rows from a spreadsheet.",
            self.grid,
            row(button("Paste", self.grid.paste), None),
            apply=apply,
        )
        self.setMinimumWidth(940)
